add_executable(update_simulation simulation.c world.c)
larder_configure_target(update_simulation)
target_include_directories(update_simulation PRIVATE
  "${PROJECT_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}/tests")
target_link_libraries(update_simulation PRIVATE larder_update_internal larder_crypto_internal)
larder_wrap_calls(update_simulation world.c)

larder_add_python_test(update_simulation_fixtures SCRIPT make_fixtures.py
  ARGS "${CMAKE_CURRENT_BINARY_DIR}/fixtures"
  ENVIRONMENT "PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/support"
  SETS_UP update_simulation)
add_test(NAME update_simulation COMMAND update_simulation 60)
set_tests_properties(update_simulation PROPERTIES FIXTURES_REQUIRED update_simulation)
