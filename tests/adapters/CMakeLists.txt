# The adapters, each against its real library. The two engines cannot be installed, so their classes
# derive from the stand-in in mock/.
include(../support/Suites.cmake)

option(LARDER_TEST_ALL_ADAPTERS "Fail if the library for an adapter's tests is missing" OFF)

function(leave_out what)
  if(LARDER_TEST_ALL_ADAPTERS)
    message(FATAL_ERROR "The adapters' tests need ${what}")
  endif()
  message(STATUS "Leaving out the tests that need ${what}")
endfunction()

larder_add_python_test(adapters_fixtures SCRIPT make_fixtures.py
  ARGS "${CMAKE_CURRENT_BINARY_DIR}/fixtures"
  ENVIRONMENT "PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/support"
  SETS_UP adapters)

# test_SUITE.c as a program of its own, since the versions of a library cannot share one.
function(add_adapter_test name suite)
  larder_add_test(adapter_${name} SOURCES test_${suite}.c ARGS ${suite}
    LINK larder_test_support ${ARGN} FIXTURES adapters)
  set_tests_properties(adapter_${name} PROPERTIES RESOURCE_LOCK scratch/${suite})
endfunction()

if(TARGET larder::fileutils)
  larder_add_suites(adapter SUITES fileutils fileutils_scenarios
    SOURCES engine.c LINK larder_fileutils_internal)
  set_tests_properties(adapter_fileutils PROPERTIES FIXTURES_REQUIRED adapters)
  set_tests_properties(adapter_fileutils_scenarios PROPERTIES FIXTURES_REQUIRED conformance)
  if(NOT APPLE AND NOT MSVC) # as in tests/runtime
    target_sources(test_adapter PRIVATE test_fileutils_failures.c ../runtime/seam.c)
    larder_wrap_calls(test_adapter ../runtime/seam.c)
    add_test(NAME adapter_fileutils_failures COMMAND test_adapter fileutils_failures)
  endif()
endif()

if(CMAKE_CROSSCOMPILING)
  return()
endif()

# ---- The C++ classes ----

include(CheckLanguage)
check_language(CXX)
if(CMAKE_CXX_COMPILER AND UNIX)
  enable_language(CXX)
  find_package(Threads REQUIRED)
  function(add_class_test name standard definition)
    larder_add_test(${name} SOURCES test_class.cpp test_changes.cpp
      LINK larder_fileutils_internal larder_test_support Threads::Threads
      LABELS threads FIXTURES adapters)
    target_include_directories(test_${name} PRIVATE mock)
    target_compile_definitions(test_${name} PRIVATE ${definition})
    set_target_properties(test_${name} PROPERTIES CXX_STANDARD ${standard})
  endfunction()
  if(TARGET larder::cocos)
    add_class_test(adapter_cocos_3_13 11 COCOS2D_VERSION=0x00031300)
    add_class_test(adapter_cocos_4_0 11 COCOS2D_VERSION=0x00040000)
    if(TARGET larder::update_url) # The others show that a game without updates need not link it.
      target_sources(test_adapter_cocos_4_0 PRIVATE test_updates.cpp)
      target_compile_definitions(test_adapter_cocos_4_0 PRIVATE TEST_UPDATES)
      target_link_libraries(test_adapter_cocos_4_0 PRIVATE larder_update_url_internal)
      larder_add_python_test(adapter_cocos_updates SCRIPT test_updates.py
        ARGS $<TARGET_FILE:test_adapter_cocos_4_0> LABELS threads
        ENVIRONMENT "PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/support:${PROJECT_SOURCE_DIR}/tests/http")
      set_tests_properties(adapter_cocos_4_0 adapter_cocos_updates
        PROPERTIES RESOURCE_LOCK scratch/cocos40000)
    endif()
  endif()
  if(TARGET larder::axmol)
    add_class_test(adapter_axmol 17 MOCK_AXMOL)
  endif()
else()
  leave_out("a C++ compiler")
endif()

# ---- Real libraries ----

if(TARGET larder::physfs)
  larder_require(physfs)
  find_package(Threads REQUIRED)
  add_adapter_test(physfs physfs larder_physfs_internal larder_deps::physfs Threads::Threads)
  set_tests_properties(adapter_physfs PROPERTIES LABELS threads)
else()
  leave_out(PhysicsFS)
endif()

find_package(PkgConfig QUIET)

# Makes PkgConfig::MODULE, or says that its tests are left out.
function(find_module module)
  if(PkgConfig_FOUND)
    pkg_check_modules(${module} QUIET IMPORTED_TARGET ${module})
  endif()
  if(NOT TARGET PkgConfig::${module})
    leave_out(${module})
  endif()
endfunction()

if(TARGET larder::lua)
  foreach(module lua5.1 lua5.2 lua5.3 lua5.4 luajit)
    find_module(${module})
    if(TARGET PkgConfig::${module})
      add_adapter_test(${module} lua PkgConfig::${module})
    endif()
  endforeach()
endif()

if(TARGET larder::sdl2)
  find_module(sdl2)
  if(TARGET PkgConfig::sdl2)
    add_adapter_test(sdl2 sdl PkgConfig::sdl2)
  endif()
endif()

if(TARGET larder::sdl3)
  find_package(SDL3 QUIET CONFIG)
  if(SDL3_FOUND)
    add_adapter_test(sdl3 sdl SDL3::SDL3)
    target_compile_definitions(test_adapter_sdl3 PRIVATE TEST_SDL3)
  else()
    leave_out(SDL3)
  endif()
endif()
