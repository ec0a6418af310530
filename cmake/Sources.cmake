# The pinned sources of xxHash, zlib and zstd, for a build that lacks one and for the two files.
#
# As a script, it gets them all: cmake -DLARDER_SOURCES=DIRECTORY -P Sources.cmake

set(LARDER_XXHASH_URL https://github.com/Cyan4973/xxHash/archive/v0.8.3.tar.gz
  CACHE STRING "Where to get xxHash's source")
set(LARDER_XXHASH_SHA256 aae608dfe8213dfd05d909a57718ef82f30722c392344583d3f39050c7f29a80
  CACHE STRING "What that archive must hash to")
set(LARDER_ZLIB_URL https://github.com/madler/zlib/releases/download/v1.3.1/zlib-1.3.1.tar.gz
  CACHE STRING "Where to get zlib's source")
set(LARDER_ZLIB_SHA256 9a93b2b7dfdac77ceba5a558a580e74667dd6fede4585b91eefb60f03b72df23
  CACHE STRING "What that archive must hash to")
set(LARDER_ZSTD_URL https://github.com/facebook/zstd/releases/download/v1.5.7/zstd-1.5.7.tar.gz
  CACHE STRING "Where to get zstd's source")
set(LARDER_ZSTD_SHA256 eb33e51f49a15e023950cd7825ca74a4a2b43db8354825ac24fc1b7ee09e6fa3
  CACHE STRING "What that archive must hash to")
mark_as_advanced(LARDER_XXHASH_URL LARDER_XXHASH_SHA256 LARDER_ZLIB_URL LARDER_ZLIB_SHA256
  LARDER_ZSTD_URL LARDER_ZSTD_SHA256)

# larder_get_source(NAME [REMEDY]) unpacks one as LARDER_SOURCES/NAME, unless that is there already.
function(larder_get_source name)
  set(directory "${LARDER_SOURCES}/${name}")
  if(EXISTS "${directory}")
    return()
  endif()
  string(TOUPPER "LARDER_${name}" prefix)
  set(url "${${prefix}_URL}")
  set(remedy "Unpack ${url} as ${directory}. ${ARGN}")
  if(NOT LARDER_DOWNLOAD OR FETCHCONTENT_FULLY_DISCONNECTED)
    message(FATAL_ERROR "Larder needs ${name}, and may not download it. ${remedy}")
  endif()

  message(NOTICE "Larder is downloading ${name} from ${url} (LARDER_DOWNLOAD=OFF forbids this)")
  set(scratch "${directory}.download")
  file(REMOVE_RECURSE "${scratch}")
  file(DOWNLOAD "${url}" "${scratch}/archive" STATUS status TLS_VERIFY ON INACTIVITY_TIMEOUT 60)
  list(POP_FRONT status code)
  if(NOT code EQUAL 0)
    message(FATAL_ERROR "Larder could not download ${name}: ${status}. ${remedy}")
  endif()
  file(SHA256 "${scratch}/archive" hash)
  string(TOLOWER "${${prefix}_SHA256}" wanted)
  if(NOT hash STREQUAL wanted)
    message(FATAL_ERROR "${url} has the SHA-256 ${hash}, but ${prefix}_SHA256 is ${wanted}")
  endif()
  # zstd's tests hold symbolic links, which Windows may refuse to make.
  set(wanted_xxhash */xxhash.h)
  set(wanted_zlib */*.c */*.h)
  set(wanted_zstd */lib)
  file(ARCHIVE_EXTRACT INPUT "${scratch}/archive" DESTINATION "${scratch}/unpacked"
       PATTERNS */LICENSE ${wanted_${name}})
  larder_glob(top "${scratch}/unpacked" *)
  file(RENAME "${top}" "${directory}")
  file(REMOVE_RECURSE "${scratch}")
endfunction()

# file(GLOB) below a directory whose own name is no pattern.
function(larder_glob variable directory)
  string(REGEX REPLACE "([[*?])" "[\\1]" directory "${directory}")
  list(TRANSFORM ARGN PREPEND "${directory}/")
  file(GLOB found ${ARGN})
  set(${variable} "${found}" PARENT_SCOPE)
endfunction()

if(CMAKE_SCRIPT_MODE_FILE)
  if(NOT DEFINED LARDER_DOWNLOAD)
    set(LARDER_DOWNLOAD ON)
  endif()
  larder_get_source(xxhash)
  larder_get_source(zlib)
  larder_get_source(zstd)
endif()
