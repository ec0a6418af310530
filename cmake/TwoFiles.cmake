# Makes larder.c and larder.h in LARDER_TWO_FILES_DIR, as scripts/amalgamate does, and installs them.

find_package(Python3 REQUIRED COMPONENTS Interpreter)
larder_get_source(xxhash)
larder_get_source(zlib)
larder_get_source(zstd)

set(LARDER_TWO_FILES_DIR "${PROJECT_BINARY_DIR}/two-files")
set(two_files "${LARDER_TWO_FILES_DIR}/larder.c" "${LARDER_TWO_FILES_DIR}/larder.h")
file(GLOB_RECURSE joined CONFIGURE_DEPENDS common/*.[ch] runtime/*.[ch])
add_custom_command(OUTPUT ${two_files}
  COMMAND Python3::Interpreter -B "${PROJECT_SOURCE_DIR}/scripts/amalgamate.py"
          "${LARDER_SOURCES}" "${LARDER_TWO_FILES_DIR}"
  DEPENDS scripts/amalgamate.py LICENSE ${joined} VERBATIM)
add_custom_target(larder_two_files ALL DEPENDS ${two_files})

if(LARDER_INSTALL)
  install(FILES ${two_files} DESTINATION "${CMAKE_INSTALL_DATADIR}/larder")
  larder_needed_to_install(larder_two_files)
endif()
