# How Larder's own targets are compiled, and how its libraries are made and installed.

# larder_configure_target(TARGET) sets the language, and the warnings and instrumentation that the
# options ask for. Every target of the project goes through it.
function(larder_configure_target target)
  set_target_properties(${target} PROPERTIES
    C_STANDARD 11 C_STANDARD_REQUIRED ON C_EXTENSIONS OFF CXX_EXTENSIONS OFF)
  if(LARDER_PORTABLE)
    target_compile_definitions(${target} PRIVATE LARDER_PORTABLE)
  endif()
  if(MSVC)
    target_compile_options(${target} PRIVATE /utf-8)
  endif()

  if(PROJECT_IS_TOP_LEVEL AND MSVC)
    target_compile_options(${target} PRIVATE /W4 $<$<BOOL:${LARDER_WERROR}>:/WX>)
  elseif(PROJECT_IS_TOP_LEVEL)
    target_compile_options(${target} PRIVATE
      -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Wvla -Wformat=2 -Wundef
      "$<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes;-Wmissing-prototypes>"
      $<$<BOOL:${LARDER_WERROR}>:-Werror>)
  endif()

  if(LARDER_SANITIZE)
    target_compile_options(${target} PRIVATE
      -fsanitize=${LARDER_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
    target_link_options(${target} PUBLIC -fsanitize=${LARDER_SANITIZE})
  endif()
  if(LARDER_COVERAGE)
    target_compile_options(${target} PRIVATE --coverage -fprofile-update=atomic)
    target_link_options(${target} PUBLIC --coverage)
  endif()
endfunction()

function(larder_compile_as_library target)
  set_target_properties(${target} PROPERTIES
    C_VISIBILITY_PRESET hidden CXX_VISIBILITY_PRESET hidden)
  if(NOT EMSCRIPTEN AND (BUILD_SHARED_LIBS OR NOT DEFINED CMAKE_POSITION_INDEPENDENT_CODE))
    # Many games are shared objects themselves, as all are on Android.
    set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  endif()
endfunction()

# Inside a game's debug build, what is compiled in this directory is optimised all the same.
macro(larder_optimise_directory)
  if(NOT PROJECT_IS_TOP_LEVEL)
    if(MSVC) # It refuses to optimise beside its checks at run time.
      string(REGEX REPLACE "[-/](Od|Ob0|RTC[1csu]+)" "" CMAKE_C_FLAGS_DEBUG "${CMAKE_C_FLAGS_DEBUG}")
    endif()
    add_compile_options("$<$<OR:$<CONFIG:Debug>,$<CONFIG:>>:-O2>")
  endif()
endmacro()

# Adds each directory here that has a CMakeLists.txt, but for those named.
function(larder_add_subdirectories)
  file(GLOB lists CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" */CMakeLists.txt)
  foreach(list IN LISTS lists)
    cmake_path(GET list PARENT_PATH directory)
    if(NOT directory IN_LIST ARGN)
      add_subdirectory(${directory})
    endif()
  endforeach()
endfunction()

# larder_add_library(NAME DESCRIPTION text [SOURCES file...] [HEADERS file...]
#                    [INCLUDES directory...] [USES library...] [DEPENDS dependency...]
#                    [LINK target...] [PACKAGES package...] [MODULES module...])
#
# Makes larder_NAME and its alias larder::NAME: static, shared with BUILD_SHARED_LIBS, or
# header-only without SOURCES. With SOURCES there is also larder_NAME_internal, which is always
# static and so hides nothing, for the packer and the unit tests.
#
#   HEADERS    installed into include/larder
#   INCLUDES   directories that are searched before any other
#   USES       Larder's other libraries that it calls, such as runtime
#   DEPENDS    names from LarderDependencies.cmake, linked privately
#   LINK       other targets, linked publicly; PACKAGES are what find_package needs to bring them,
#              and MODULES their pkg-config names
function(larder_add_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" DESCRIPTION
    "SOURCES;HEADERS;INCLUDES;USES;DEPENDS;LINK;PACKAGES;MODULES")
  larder_require(${arg_DEPENDS})
  set(target larder_${name})
  list(TRANSFORM arg_USES PREPEND larder_ OUTPUT_VARIABLE used)
  list(TRANSFORM used APPEND _internal OUTPUT_VARIABLE used_internally)
  set(file_name larder-${name})
  if(name STREQUAL "runtime")
    set(file_name larder)
  endif()

  if(NOT arg_SOURCES)
    add_library(${target} INTERFACE)
    target_link_libraries(${target} INTERFACE ${used} ${arg_LINK})
  elseif(BUILD_SHARED_LIBS)
    _larder_compile_library(${target}_internal STATIC ${used_internally})
    set_target_properties(${target}_internal PROPERTIES EXCLUDE_FROM_ALL ON)
    _larder_compile_library(${target} SHARED ${used})
    # The helpers that the libraries share are not exported, so each takes those that it calls.
    target_link_libraries(${target} PRIVATE "$<BUILD_INTERFACE:${used_internally}>")
    set_target_properties(${target} PROPERTIES
      OUTPUT_NAME ${file_name} DEFINE_SYMBOL LARDER_BUILDING_SHARED
      VERSION ${PROJECT_VERSION} SOVERSION ${LARDER_ABI_VERSION})
  else()
    _larder_compile_library(${target} STATIC ${used})
    set_target_properties(${target} PROPERTIES OUTPUT_NAME ${file_name})
    add_library(${target}_internal INTERFACE)
    target_link_libraries(${target}_internal INTERFACE ${target})
  endif()
  add_library(larder::${name} ALIAS ${target})
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${name})
  if(LARDER_INSTALL)
    _larder_install_library()
  endif()
endfunction()

# One compiled form of the library that larder_add_library is making; it reads that call's `arg_*`.
function(_larder_compile_library target type)
  add_library(${target} ${type} ${arg_SOURCES})
  larder_configure_target(${target})
  larder_compile_as_library(${target})
  target_include_directories(${target} PUBLIC
    "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/runtime/include>"
    "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>")
  target_link_libraries(${target} PUBLIC ${ARGN} ${arg_LINK})
  list(TRANSFORM arg_DEPENDS PREPEND larder_deps::)
  target_link_libraries(${target} PRIVATE ${arg_DEPENDS})
  target_include_directories(${target} BEFORE PRIVATE ${arg_INCLUDES})
endfunction()
