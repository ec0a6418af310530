# cpack runs this to put the two files into a package whose build did not make them. So only those
# who make packages need Python 3 and the libraries' sources.

set(staged "${CPACK_TEMPORARY_DIRECTORY}/${CPACK_PACKAGING_INSTALL_PREFIX}")
find_program(python NAMES python3 python)
execute_process(COMMAND "${CMAKE_COMMAND}" ${CPACK_LARDER_SOURCE_OPTIONS}
                        -P "${CMAKE_CURRENT_LIST_DIR}/Sources.cmake" RESULT_VARIABLE failed)
if(python AND NOT failed)
  execute_process(COMMAND "${python}" -B "${CMAKE_CURRENT_LIST_DIR}/../scripts/amalgamate.py"
    "${CPACK_LARDER_SOURCES}" "${staged}/${CPACK_LARDER_DATA_DIRECTORY}"
    RESULT_VARIABLE failed)
endif()
if(failed OR NOT python)
  message(WARNING "The package lacks larder.c and larder.h. They need Python 3, and the sources "
    "that `scripts/sources ${CPACK_LARDER_SOURCES}` gets.")
endif()
