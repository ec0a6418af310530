# The loading queue and remote packs, mostly on a transport in memory. test_example.py,
# tests/cli/test_urls.py and tests/web have real servers.
include(../support/Suites.cmake)
if(NOT TARGET larder_remote_internal OR APPLE OR MSVC) # as in tests/runtime
  return()
endif()

set(suites cache queue remote remote_queue sweeps)
set(libraries larder_remote_internal)
if(NOT EMSCRIPTEN)
  list(APPEND suites threads)
endif()
if(TARGET larder_crypto_internal)
  list(APPEND suites sealed)
  list(APPEND libraries larder_crypto_internal)
endif()

larder_add_suites(loading SUITES ${suites} FIXTURE_SCRIPT make_fixtures.py
  SOURCES host.c results.c ../runtime/seam.c LINK ${libraries})
larder_wrap_calls(test_loading ../runtime/seam.c)
if(threads IN_LIST suites)
  set_tests_properties(loading_threads PROPERTIES LABELS threads)
endif()

if(TARGET larder::http AND UNIX AND NOT CMAKE_CROSSCOMPILING)
  set(page "${PROJECT_SOURCE_DIR}/docs/reference/remote.md")
  set(extract "${PROJECT_SOURCE_DIR}/tests/runtime/extract_examples.py")
  add_custom_command(OUTPUT remote_example.c DEPENDS "${extract}" "${page}" VERBATIM
    COMMAND Python3::Interpreter "${extract}" "${page}" remote_example.c)
  add_executable(remote_example remote_example.c)
  larder_configure_target(remote_example)
  target_link_libraries(remote_example PRIVATE larder::remote larder::http)
  larder_add_python_test(loading_example SCRIPT test_example.py ARGS $<TARGET_FILE:remote_example>
    LABELS threads)
endif()
