if(NOT TARGET larder_zip_internal)
  return()
endif()
include(../support/Suites.cmake)

larder_add_suites(zip SUITES zips FIXTURE_SCRIPT make_zips.py LINK larder_zip_internal)
set_tests_properties(zip_zips PROPERTIES LABELS threads)

if(TARGET larder_cli AND NOT CMAKE_CROSSCOMPILING)
  larder_add_python_test(zip_command SCRIPT test_command.py
    ENVIRONMENT "PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/cli")
endif()
