# The runtime, through its public headers. All of it also runs in cross builds, but for the suites
# that are added below.
include(../support/Suites.cmake)

set(suites
  case context damage directories failures guide huge inspect keys layers limits loose memory
  mods mount names outside patches paths property read real_directories remembered rules
  saves_in_root streams unicode virtual_root write)
set(libraries "")
if(NOT EMSCRIPTEN)
  list(APPEND suites threads)
endif()
if(NOT WIN32 AND NOT EMSCRIPTEN)
  list(APPEND suites posix_files posix_lifetimes posix_overwrites posix_reclaiming posix_saves)
endif()
if(TARGET larder_crypto_internal)
  list(APPEND suites trust)
  list(APPEND libraries larder_crypto_internal)
endif()
if(CMAKE_SYSTEM_NAME STREQUAL "Linux" AND NOT LARDER_PORTABLE AND
   NOT CMAKE_CROSSCOMPILING AND NOT LARDER_SANITIZE AND NOT LARDER_COVERAGE)
  list(APPEND suites huge_asset many_files) # Each takes several seconds as it is.
endif()

# These linkers cannot put seam.c between the runtime and the platform.
if(APPLE OR MSVC)
  return()
endif()

set(guide "${PROJECT_SOURCE_DIR}/docs/reference/runtime.md")
add_custom_command(OUTPUT guide_examples.h DEPENDS extract_examples.py "${guide}" VERBATIM
  COMMAND Python3::Interpreter "${CMAKE_CURRENT_SOURCE_DIR}/extract_examples.py" "${guide}"
          guide_examples.h)
add_custom_target(guide_examples DEPENDS guide_examples.h)

larder_add_suites(runtime SUITES ${suites} FIXTURE_SCRIPT make_fixtures.py
  SOURCES damage.c seam.c served.c sweep.c LINK ${libraries})
add_dependencies(test_runtime guide_examples)
target_include_directories(test_runtime PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
larder_wrap_calls(test_runtime seam.c)
foreach(suite IN ITEMS threads posix_lifetimes posix_overwrites posix_reclaiming)
  if(suite IN_LIST suites)
    set_tests_properties(runtime_${suite} PROPERTIES LABELS threads)
  endif()
endforeach()
if(TARGET larder_zip_internal) # The property test then mounts zips too.
  target_link_libraries(test_runtime PRIVATE larder_zip_internal)
  target_compile_definitions(test_runtime PRIVATE LARDER_HAS_ZIP)
endif()
if(TARGET larder_plist_internal)
  target_link_libraries(test_runtime PRIVATE larder_plist_internal)
  target_compile_definitions(test_runtime PRIVATE LARDER_HAS_PLIST)
endif()
if(huge_asset IN_LIST suites)
  larder_add_python_test(runtime_huge_pack SCRIPT make_huge_pack.py ARGS huge.lpak
    ENVIRONMENT "PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/support" SETS_UP huge_pack)
  set_tests_properties(runtime_huge_asset PROPERTIES FIXTURES_REQUIRED huge_pack)
endif()
