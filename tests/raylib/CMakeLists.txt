# No package has raylib, so the adapter runs on a stand-in. test_raylib.c uses nothing but raylib's
# own interface, and passes unchanged on the real library.
if(NOT TARGET larder::raylib OR NOT UNIX OR CMAKE_CROSSCOMPILING)
  return()
endif()

larder_add_python_test(raylib_fixtures SCRIPT make_fixtures.py
  ARGS "${CMAKE_CURRENT_BINARY_DIR}/fixtures"
  ENVIRONMENT "PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/report" SETS_UP raylib)

foreach(version 5 6)
  larder_add_test(adapter_raylib_${version} SOURCES test_raylib.c other_file.c stand-in/raylib.c
    ARGS raylib LINK larder_test_support FIXTURES raylib)
  target_include_directories(test_adapter_raylib_${version} PRIVATE stand-in)
  target_compile_definitions(test_adapter_raylib_${version} PRIVATE RAYLIB_VERSION_MAJOR=${version})
  set_tests_properties(adapter_raylib_${version} PROPERTIES RESOURCE_LOCK scratch/raylib)
endforeach()
