if(NOT TARGET larder_zip_internal OR NOT TARGET larder_crypto_internal)
  return()
endif()
include(../support/Suites.cmake)

larder_add_suites(mods SUITES folder fitting FIXTURE_SCRIPT make_mods.py
  LINK larder_zip_internal larder_crypto_internal)

if(TARGET larder_cli AND NOT CMAKE_CROSSCOMPILING)
  larder_add_python_test(mods_check SCRIPT test_check.py
    ENVIRONMENT "PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/cli")
endif()
