# The core is compiled file by file, so that a game links only what it calls.
set(system posix)
if(WIN32)
  set(system windows)
endif()
file(STRINGS unity.c parts REGEX "^#include \"[a-z]+/")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS unity.c)
list(TRANSFORM parts REPLACE "^#include \"([a-z]+)/.+" "\\1/*.c")
list(REMOVE_DUPLICATES parts)
file(GLOB sources CONFIGURE_DEPENDS
  ${parts} ../common/*.c ../common/format/*.c ../common/platform/${system}_*.c)
# The core's headers are those named after one of its parts, and two more.
list(TRANSFORM parts REPLACE "(.+)/.+" "include/larder/\\1.h" OUTPUT_VARIABLE headers)
file(GLOB headers CONFIGURE_DEPENDS include/larder/larder.h include/larder/transport.h ${headers})

set(threads "")
set(packages "")
if(NOT WIN32 AND NOT EMSCRIPTEN)
  find_package(Threads REQUIRED)
  set(threads Threads::Threads)
  set(packages Threads)
endif()

include(../cmake/CoreLibraries.cmake)
larder_add_library(runtime
  DESCRIPTION "Finds and reads a game's assets"
  SOURCES ${sources} ${core_objects}
  HEADERS ${headers}
  INCLUDES "${core_includes}"
  DEPENDS ${core_dependencies}
  LINK ${threads}
  PACKAGES ${packages})

add_library(larder_internal INTERFACE)
target_link_libraries(larder_internal INTERFACE larder_runtime_internal)
target_include_directories(larder_internal INTERFACE "${core_includes}")

# Each optional library returns early when it is not wanted.
larder_add_subdirectories()
