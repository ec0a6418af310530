# The build's options. Each adapter declares its own LARDER_WITH_<ADAPTER> beside its sources.

set(LARDER_HOST_COMMAND "" CACHE FILEPATH "A larder that runs on this machine, for cross builds")

option(LARDER_DOWNLOAD "Download xxHash, zlib and zstd where they are missing or too old" ON)
set(LARDER_SOURCES "${PROJECT_BINARY_DIR}/sources" CACHE PATH
  "Where those are unpacked, as xxhash/, zlib/ and zstd/")
set(LARDER_WITHOUT "" CACHE STRING "Libraries to take for missing, such as curl")
option(LARDER_PREFER_STATIC "Link a dependency's static library where it has both kinds" OFF)

set(default ON)
if(CMAKE_CROSSCOMPILING OR LARDER_HOST_COMMAND)
  set(default OFF)
endif()
option(LARDER_BUILD_PACKER "Build the larder command" ${default})

if(LARDER_BUILD_PACKER)
  larder_find_all(advice archive expat iconv jansson plist png sodium utf8proc zlib zstd)
  set(advice_head "libraries that were not found. One of these installs them:\n")
  if(advice AND PROJECT_IS_TOP_LEVEL)
    message(FATAL_ERROR "The larder command needs ${advice_head}${advice}"
      "The runtime alone (-DLARDER_BUILD_PACKER=OFF) needs nothing installed.")
  elseif(advice)
    message(NOTICE "Larder builds its runtime, but not its command, which needs ${advice_head}"
      "${advice}A larder on the PATH packs as well; -DLARDER_BUILD_PACKER=OFF silences this.")
    set(LARDER_BUILD_PACKER OFF) # Not in the cache, so that the next configure looks again.
  endif()
endif()

option(LARDER_WITH_PLIST "Build larder::plist, which needs libplist" OFF)
option(LARDER_WITH_CRYPTO "Build larder::crypto, which needs libsodium" OFF)
option(LARDER_WITH_UPDATE_URL "Build larder::update_url, which needs libcurl and libsodium" OFF)
if(LARDER_WITH_UPDATE_URL)
  set(LARDER_WITH_UPDATE ON)
  set(LARDER_WITH_HTTP ON)
  set(LARDER_WITH_CRYPTO ON)
endif()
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
set(LARDER_NOTICES "" CACHE PATH "A directory of the licences of libraries that a package holds")
option(LARDER_BUILD_TWO_FILES "Make larder.c and larder.h, to test and install; needs Python 3" OFF)
option(LARDER_PORTABLE "Use plain C in place of SSE2 or NEON" OFF)
option(LARDER_WERROR "Treat warnings as errors" OFF)
option(LARDER_COVERAGE "Count the lines that run, for gcov" OFF)
set(LARDER_SANITIZE "" CACHE STRING "Sanitizers, such as address,undefined or thread")
