# Builds, for scripts/cross, the libraries that no package offers for a target. Each is a plain list
# of C files from Debian's source, which is far quicker than its own build.
#
#   SOURCES    the directory in which `apt-get source` unpacked them; all that are there are built
cmake_minimum_required(VERSION 3.21...3.31)
project(libraries LANGUAGES C)

add_compile_options(-w)

# library(NAME FILES glob... HEADERS file... [INCLUDES directory...] [DEFINES macro...]), with paths
# from `top`.
function(library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "FILES;HEADERS;INCLUDES;DEFINES")
  foreach(kind FILES HEADERS INCLUDES)
    list(TRANSFORM arg_${kind} PREPEND "${top}/")
  endforeach()
  file(GLOB_RECURSE files ${arg_FILES})
  add_library(${name} STATIC ${files})
  target_include_directories(${name} PRIVATE ${arg_INCLUDES})
  target_compile_definitions(${name} PRIVATE ${arg_DEFINES})
  install(TARGETS ${name} DESTINATION lib)
  foreach(header IN LISTS arg_HEADERS)
    if(IS_DIRECTORY "${header}")
      install(DIRECTORY "${header}" DESTINATION include)
    else()
      install(FILES "${header}" DESTINATION include)
    endif()
  endforeach()
endfunction()

file(GLOB top "${SOURCES}/cmocka-*")
if(top)
  library(cmocka FILES src/cmocka.c HEADERS include/cmocka.h INCLUDES include
    DEFINES HAVE_INTTYPES_H HAVE_MALLOC_H HAVE_SIGNAL_H HAVE_STRINGS_H)
endif()

file(GLOB top "${SOURCES}/libzstd-*")
if(top)
  library(zstd FILES lib/common/*.c lib/decompress/*.c HEADERS lib/zstd.h lib/zstd_errors.h
    DEFINES ZSTD_DISABLE_ASM)
endif()

file(GLOB top "${SOURCES}/libplist-*")
if(top)
  library(plist FILES src/*.c libcnary/node*.c HEADERS include/plist
    INCLUDES include src libcnary/include
    DEFINES __LITTLE_ENDIAN__=1 _GNU_SOURCE
            "$<IF:$<PLATFORM_ID:Windows>,WIN32,HAVE_MEMMEM;HAVE_STRPTIME;HAVE_GMTIME_R;HAVE_LOCALTIME_R>")
endif()

file(GLOB top "${SOURCES}/libsodium-*")
if(top)
  file(COPY "${top}/builds/msvc/version.h" DESTINATION "${top}/src/libsodium/include/sodium")
  library(sodium FILES src/libsodium/*.c
    HEADERS src/libsodium/include/sodium.h src/libsodium/include/sodium
    INCLUDES src/libsodium/include/sodium DEFINES CONFIGURED NATIVE_LITTLE_ENDIAN)
endif()

file(GLOB top "${SOURCES}/utf8proc-*")
if(top)
  library(utf8proc FILES utf8proc.c HEADERS utf8proc.h DEFINES UTF8PROC_STATIC)
endif()

file(GLOB top "${SOURCES}/jansson-*")
if(top)
  file(TOUCH "${top}/src/jansson_private_config.h")
  library(jansson FILES src/*.c HEADERS src/jansson.h android/jansson_config.h INCLUDES src android
    DEFINES HAVE_STDINT_H HAVE_UNISTD_H)
endif()
