option(LARDER_WITH_ZIP "Build larder::zip, which needs zlib or gets its source" OFF)
if(NOT LARDER_WITH_ZIP AND NOT LARDER_BUILD_PACKER) # The command mounts zips.
  return()
endif()

set(sources archive.c code_page.c member.c zip_layer.c)
set(zlib DEPENDS zlib)
_larder_find_or_get(zlib)
if(from_source)
  set(inflater adler32.c crc32.c inffast.c inflate.c inftrees.c zutil.c)
  list(TRANSFORM inflater PREPEND "${LARDER_SOURCES}/zlib/")
  add_library(larder_zlib OBJECT ${inflater})
  larder_compile_as_library(larder_zlib)
  # Before 1.3.1, zlib takes a current macOS for the classic one, and defines fdopen away.
  target_compile_definitions(larder_zlib PRIVATE fdopen=fdopen)
  add_compile_definitions(Z_PREFIX) # The game may link a zlib of its own.
  list(APPEND sources $<TARGET_OBJECTS:larder_zlib>)
  set(zlib INCLUDES "${LARDER_SOURCES}/zlib")
endif()

larder_add_library(zip
  DESCRIPTION "Plain zips as Larder's layers"
  SOURCES ${sources}
  HEADERS ../include/larder/zip.h
  USES runtime
  ${zlib})
