if(NOT TARGET larder_update_internal)
  return()
endif()
include(../support/Suites.cmake)

set(suites releases sharing)
set(sources player.c)
set(libraries larder_update_internal)
if(TARGET larder_crypto_internal)
  file(COPY ../packs/update-1 ../packs/format-1/test-only.public DESTINATION kept
       NO_SOURCE_PERMISSIONS)
  list(APPEND suites kept)
  list(APPEND libraries larder_crypto_internal)
endif()
if(NOT APPLE AND NOT MSVC) # Their linkers cannot put the tests between the runtime and the disk.
  list(APPEND suites failures)
  list(APPEND sources ../runtime/seam.c)
endif()

larder_add_suites(update SUITES ${suites} FIXTURE_SCRIPT make_fixtures.py
  SOURCES ${sources} LINK ${libraries})
if(failures IN_LIST suites)
  larder_wrap_calls(test_update ../runtime/seam.c test_failures.c)
endif()
set_tests_properties(update_releases PROPERTIES LABELS threads)

if(CMAKE_SYSTEM_NAME STREQUAL "Linux" AND TARGET larder_crypto_internal AND NOT CMAKE_CROSSCOMPILING)
  add_subdirectory(simulation)
endif()

if(COMMAND larder_add_fuzzer)
  larder_add_fuzzer(manifest SOURCES fuzz_manifest.c SEEDS manifest_seeds.py
    LINK larder_update_internal)
endif()

if(TARGET larder_cli AND TARGET larder::update_url AND UNIX AND NOT CMAKE_CROSSCOMPILING)
  add_executable(test_served served_game.c)
  larder_configure_target(test_served)
  target_include_directories(test_served PRIVATE "${PROJECT_SOURCE_DIR}")
  target_link_libraries(test_served PRIVATE larder::update_url larder_internal)
  larder_add_python_test(update_served SCRIPT test_served.py
    ARGS $<TARGET_FILE:test_served> ENVIRONMENT "PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/http")
endif()
