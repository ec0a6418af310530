# The build's options. Each adapter declares its own LARDER_WITH_<ADAPTER> beside its sources.

set(LARDER_HOST_COMMAND "" CACHE FILEPATH "A larder that runs on this machine, for cross builds")

set(default ON)
if(CMAKE_CROSSCOMPILING OR LARDER_HOST_COMMAND)
  set(default OFF)
endif()
option(LARDER_BUILD_PACKER "Build the larder command" ${default})

option(LARDER_WITH_PLIST "Build larder::plist, which needs libplist" OFF)
option(LARDER_WITH_CRYPTO "Build larder::crypto, which needs libsodium" OFF)
if(LARDER_BUILD_PACKER) # It is built on both.
  set(LARDER_WITH_PLIST ON)
  set(LARDER_WITH_CRYPTO ON)
endif()

# Samples and tests make packs, so they need a command that runs here.
set(default OFF)
if(PROJECT_IS_TOP_LEVEL AND (LARDER_HOST_COMMAND OR (LARDER_BUILD_PACKER AND NOT CMAKE_CROSSCOMPILING)))
  set(default ON)
endif()
option(LARDER_BUILD_SAMPLES "Build the samples" ${default})

if(default AND NOT DEFINED LARDER_BUILD_TESTS)
  larder_find(cmocka)
  find_package(Python3 QUIET COMPONENTS Interpreter)
  if(NOT TARGET larder_deps::cmocka OR NOT Python3_FOUND)
    message(STATUS "Leaving out the tests, which need cmocka and Python 3")
    set(default OFF)
  endif()
endif()
option(LARDER_BUILD_TESTS "Build the tests" ${default})

option(LARDER_BUILD_BENCH "Build the program behind scripts/bench" OFF)
option(LARDER_INSTALL "Make install rules" ${PROJECT_IS_TOP_LEVEL})
option(LARDER_PORTABLE "Use plain C in place of SSE2 or NEON" OFF)
option(LARDER_WERROR "Treat warnings as errors" OFF)
option(LARDER_COVERAGE "Count the lines that run, for gcov" OFF)
set(LARDER_SANITIZE "" CACHE STRING "Sanitizers, such as address,undefined or thread")
