# Finds the libraries that Larder uses, each as the target larder_deps::NAME.
#
# LARDER_<NAME>_LIBRARY, a file or a target, and LARDER_<NAME>_INCLUDE_DIR come first. Then comes
# the library's own CMake package, and last its files, with the flags of the pkg-config file that
# lies beside them. Every step follows CMAKE_FIND_ROOT_PATH, which pkg-config alone would not.
include_guard(GLOBAL)

# Sets a variable for each keyword below, in lower case, to what is known of one dependency.
#
#   HEADER, LIBRARIES   its files; without LIBRARIES, only the header is used
#   MODULE              pkg-config's name for it
#   PACKAGE, TARGETS    its CMake package, and the targets that may come from that
#   STATIC              the macro that its header needs when the library is static
#   LEAST               the oldest version that will do, and the prefix of the macros that tell it
#   DEBIAN, BREW, VCPKG its name in each package manager
function(_larder_describe_dependency name)
  set(_archive HEADER archive.h LIBRARIES archive archive_static MODULE libarchive
    PACKAGE LibArchive TARGETS LibArchive::LibArchive STATIC LIBARCHIVE_STATIC
    DEBIAN libarchive-dev BREW libarchive VCPKG libarchive)
  set(_cmocka HEADER cmocka.h LIBRARIES cmocka cmocka-static MODULE cmocka
    DEBIAN libcmocka-dev BREW cmocka VCPKG cmocka)
  set(_curl HEADER curl/curl.h LIBRARIES curl libcurl MODULE libcurl
    PACKAGE CURL TARGETS CURL::libcurl STATIC CURL_STATICLIB
    DEBIAN libcurl4-openssl-dev BREW curl VCPKG curl)
  set(_expat HEADER expat.h LIBRARIES expat libexpat MODULE expat
    PACKAGE expat TARGETS expat::expat STATIC XML_STATIC
    DEBIAN libexpat1-dev BREW expat VCPKG expat)
  set(_iconv HEADER iconv.h MODULE iconv PACKAGE Iconv TARGETS Iconv::Iconv
    DEBIAN libc6-dev BREW libiconv VCPKG libiconv)
  if(WIN32 OR APPLE) # Elsewhere it is part of the C library.
    list(APPEND _iconv LIBRARIES iconv libiconv)
  endif()
  set(_jansson HEADER jansson.h LIBRARIES jansson MODULE jansson
    PACKAGE jansson TARGETS jansson::jansson
    DEBIAN libjansson-dev BREW jansson VCPKG jansson)
  set(_physfs HEADER physfs.h LIBRARIES physfs MODULE physfs
    PACKAGE PhysFS TARGETS PhysFS::PhysFS PhysFS::PhysFS-static physfs physfs-static
    STATIC PHYSFS_STATIC DEBIAN libphysfs-dev BREW physfs VCPKG physfs)
  set(_plist HEADER plist/plist.h LIBRARIES plist-2.0 plist MODULE libplist-2.0
    PACKAGE libplist unofficial-libplist TARGETS libplist::libplist unofficial::libplist::libplist
    STATIC LIBPLIST_STATIC DEBIAN libplist-dev BREW libplist VCPKG libplist)
  set(_png HEADER png.h LIBRARIES png png16 libpng16 MODULE libpng
    PACKAGE PNG TARGETS PNG::PNG DEBIAN libpng-dev BREW libpng VCPKG libpng)
  set(_sodium HEADER sodium.h LIBRARIES sodium libsodium MODULE libsodium
    PACKAGE libsodium unofficial-sodium TARGETS libsodium::libsodium unofficial-sodium::sodium
    STATIC SODIUM_STATIC DEBIAN libsodium-dev BREW libsodium VCPKG libsodium)
  set(_utf8proc HEADER utf8proc.h LIBRARIES utf8proc utf8proc_static MODULE libutf8proc
    PACKAGE utf8proc TARGETS utf8proc::utf8proc STATIC UTF8PROC_STATIC
    DEBIAN libutf8proc-dev BREW utf8proc VCPKG utf8proc)
  set(_xxhash HEADER xxhash.h MODULE libxxhash LEAST 0.8.0 XXH_VERSION
    DEBIAN libxxhash-dev BREW xxhash VCPKG xxhash)
  set(_zip HEADER zip.h LIBRARIES zip MODULE libzip
    PACKAGE libzip TARGETS libzip::zip
    DEBIAN libzip-dev BREW libzip VCPKG libzip)
  set(_zlib HEADER zlib.h LIBRARIES z zlib MODULE zlib
    PACKAGE ZLIB TARGETS ZLIB::ZLIB DEBIAN zlib1g-dev BREW zlib VCPKG zlib)
  set(_zstd HEADER zstd.h LIBRARIES zstd libzstd zstd_static MODULE libzstd LEAST 1.4.0 ZSTD_VERSION
    PACKAGE zstd TARGETS zstd::libzstd zstd::libzstd_shared zstd::libzstd_static
    DEBIAN libzstd-dev BREW zstd VCPKG zstd)
  if(NOT DEFINED _${name})
    message(FATAL_ERROR "Larder knows no dependency called ${name}")
  endif()
  set(keywords HEADER LIBRARIES MODULE PACKAGE TARGETS STATIC LEAST DEBIAN BREW VCPKG)
  cmake_parse_arguments(fact "" "" "${keywords}" ${_${name}})
  foreach(keyword IN LISTS keywords)
    string(TOLOWER ${keyword} variable)
    set(${variable} "${fact_${keyword}}" PARENT_SCOPE)
  endforeach()
endfunction()

# The next three read the description and the `prefix` of larder_find, and set its `link`,
# `includes` and `definitions`.

# The system's own CMake packages are passed over. Some stop the configure for want of a program
# that nobody needs, as Debian's libzip does, and all have pkg-config files.
function(_larder_find_package)
  list(POP_FRONT least version)
  set(mode CONFIG NO_CMAKE_SYSTEM_PATH NO_SYSTEM_ENVIRONMENT_PATH)
  if(VCPKG_TOOLCHAIN) # It gives some libraries through CMake's find modules, which it extends.
    set(mode "")
  endif()
  foreach(candidate IN LISTS package)
    find_package(${candidate} QUIET ${mode})
    mark_as_advanced(${candidate}_DIR)
    foreach(target IN LISTS targets)
      if(${candidate}_FOUND AND TARGET ${target} AND NOT "${${candidate}_VERSION}" VERSION_LESS "${version}")
        set(link ${target} PARENT_SCOPE)
        return()
      endif()
    endforeach()
  endforeach()
endfunction()

# An engine's own copy of a header may be years old, so it is not taken on its name alone.
function(_larder_forget_if_too_old)
  set(path "${${prefix}_INCLUDE_DIR}/${header}")
  list(POP_FRONT least version macro)
  if(NOT version OR NOT EXISTS "${path}")
    return()
  endif()
  file(STRINGS "${path}" found REGEX "^# *define +${macro}_(MAJOR|MINOR|RELEASE) +[0-9]+")
  list(TRANSFORM found REPLACE "^[^0-9]+([0-9]+).*" "\\1")
  list(JOIN found . found)
  if("${found}" VERSION_LESS version)
    message(STATUS "Larder passes over ${path}, which is older than ${version}")
    unset(${prefix}_INCLUDE_DIR CACHE)
    unset(${prefix}_LIBRARY CACHE)
    set(too_old TRUE PARENT_SCOPE)
  endif()
endfunction()

# A static library needs a macro, and the libraries that it calls in turn.
function(_larder_add_static_needs)
  set(definitions ${static} PARENT_SCOPE)
  cmake_path(GET link PARENT_PATH directory)
  if(NOT PKG_CONFIG_EXECUTABLE OR NOT EXISTS "${directory}/pkgconfig/${module}.pc")
    return()
  endif()
  cmake_path(CONVERT "$ENV{PKG_CONFIG_PATH}" TO_CMAKE_PATH_LIST search)
  cmake_path(CONVERT "${directory}/pkgconfig;${search}" TO_NATIVE_PATH_LIST search)
  execute_process(
    COMMAND "${CMAKE_COMMAND}" -E env "PKG_CONFIG_PATH=${search}"
            "${PKG_CONFIG_EXECUTABLE}" --static --libs ${module}
    OUTPUT_VARIABLE flags)
  separate_arguments(flags UNIX_COMMAND "${flags}")
  string(REPLACE "-framework;" "-framework " flags "${flags}")
  set(hints "${directory}")
  foreach(flag IN LISTS flags)
    set(file NOTFOUND)
    if(flag MATCHES "^-L(.+)")
      list(APPEND hints "${CMAKE_MATCH_1}")
      continue()
    elseif(flag MATCHES "^-l(.+)" AND NOT flag MATCHES "^-l(c|m|dl|rt|pthread)$") # libc stays shared
      string(SUBSTRING "${flag}" 2 -1 needed)
      find_library(file ${needed} HINTS ${hints} NO_CACHE)
    endif()
    if(file)
      set(flag "${file}")
    endif()
    list(APPEND link "${flag}")
  endforeach()
  set(link "${link}" PARENT_SCOPE)
endfunction()

function(_larder_find_files)
  find_package(PkgConfig QUIET)
  if(PKG_CONFIG_FOUND AND NOT CMAKE_CROSSCOMPILING AND NOT ${prefix}_INCLUDE_DIR)
    foreach(place includedir libdir)
      execute_process(COMMAND "${PKG_CONFIG_EXECUTABLE}" --variable=${place} ${module}
        OUTPUT_VARIABLE ${place} OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
    endforeach()
  endif()
  if(LARDER_PREFER_STATIC)
    list(PREPEND CMAKE_FIND_LIBRARY_SUFFIXES .a)
  endif()
  # Homebrew keeps a library that macOS has too, such as libarchive, off the search paths.
  set(kegs /opt/homebrew/opt/${brew} /usr/local/opt/${brew})
  find_path(${prefix}_INCLUDE_DIR ${header} HINTS "${includedir}" PATHS ${kegs}
            PATH_SUFFIXES include DOC "The directory that holds ${header}")
  if(libraries)
    cmake_path(GET ${prefix}_INCLUDE_DIR PARENT_PATH home)
    find_library(${prefix}_LIBRARY NAMES ${libraries} NAMES_PER_DIR HINTS "${libdir}" "${home}/lib"
                 DOC "The ${name} library")
  endif()
  mark_as_advanced(${prefix}_INCLUDE_DIR ${prefix}_LIBRARY)
  set(too_old FALSE)
  _larder_forget_if_too_old()
  if(too_old OR NOT ${prefix}_INCLUDE_DIR OR (libraries AND NOT ${prefix}_LIBRARY))
    return()
  endif()

  set(link "${${prefix}_LIBRARY}")
  if(link MATCHES "(\\.a|_static\\.lib)$" AND NOT link MATCHES "\\.dll\\.a$")
    _larder_add_static_needs()
  endif()
  set(link "${link}" PARENT_SCOPE)
  set(includes "${${prefix}_INCLUDE_DIR}" PARENT_SCOPE)
  set(definitions "${definitions}" PARENT_SCOPE)
endfunction()

# larder_find(NAME) makes larder_deps::NAME in this directory if the library is there.
function(larder_find name)
  if(TARGET larder_deps::${name} OR ",${LARDER_WITHOUT}," MATCHES ",${name},")
    return()
  endif()
  _larder_describe_dependency(${name})
  string(TOUPPER "LARDER_${name}" prefix)
  foreach(variable link includes definitions includedir libdir)
    set(${variable} "")
  endforeach()

  if(TARGET "${${prefix}_LIBRARY}")
    set(link "${${prefix}_LIBRARY}")
    if(${prefix}_INCLUDE_DIR)
      set(includes "${${prefix}_INCLUDE_DIR}")
    endif()
  elseif(NOT ${prefix}_LIBRARY)
    _larder_find_package()
  endif()
  if(NOT link)
    _larder_find_files()
  endif()
  if(link OR includes)
    add_library(larder_deps::${name} INTERFACE IMPORTED)
    set_target_properties(larder_deps::${name} PROPERTIES
      INTERFACE_LINK_LIBRARIES "${link}"
      INTERFACE_INCLUDE_DIRECTORIES "${includes}"
      INTERFACE_COMPILE_DEFINITIONS "${definitions}")
  endif()
endfunction()

# larder_find_all(VARIABLE NAME...) finds each, and gives the lines that would install those that
# are missing: nothing, if none is.
function(larder_find_all variable)
  set(advice "")
  foreach(manager debian brew vcpkg)
    set(for_${manager} "")
  endforeach()
  foreach(name IN LISTS ARGN)
    larder_find(${name})
    if(NOT TARGET larder_deps::${name})
      _larder_describe_dependency(${name})
      foreach(manager debian brew vcpkg)
        string(APPEND for_${manager} " ${${manager}}")
      endforeach()
      string(CONCAT advice
        "  apt install${for_debian}\n  brew install${for_brew}\n  vcpkg install${for_vcpkg}\n")
    endif()
  endforeach()
  set(${variable} "${advice}" PARENT_SCOPE)
endfunction()

# larder_require(NAME...) is larder_find, but stops and says what to install.
function(larder_require)
  larder_find_all(advice ${ARGN})
  if(advice)
    message(FATAL_ERROR "Larder needs libraries that were not found. One of these installs them:\n"
      "${advice}Or name each with LARDER_<NAME>_INCLUDE_DIR and LARDER_<NAME>_LIBRARY.")
  endif()
endfunction()
