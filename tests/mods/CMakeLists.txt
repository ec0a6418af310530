if(NOT TARGET larder_zip_internal OR NOT TARGET larder_crypto_internal)
  return()
endif()
include(../support/Suites.cmake)

set(page "${PROJECT_SOURCE_DIR}/docs/reference/mods.md")
set(extractor "${PROJECT_SOURCE_DIR}/tests/runtime/extract_examples.py")
add_custom_command(OUTPUT mods_examples.h DEPENDS "${extractor}" "${page}" VERBATIM
  COMMAND Python3::Interpreter "${extractor}" "${page}" mods_examples.h)
add_custom_target(mods_examples DEPENDS mods_examples.h)
if(TARGET guide_examples)
  add_dependencies(guide_examples mods_examples)
endif()

larder_add_suites(mods SUITES folder fitting FIXTURE_SCRIPT make_mods.py
  LINK larder_zip_internal larder_crypto_internal)
add_dependencies(test_mods mods_examples)
target_include_directories(test_mods PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")

if(TARGET larder_cli AND NOT CMAKE_CROSSCOMPILING)
  larder_add_python_test(mods_check SCRIPT test_check.py
    ENVIRONMENT "PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/cli")
endif()
