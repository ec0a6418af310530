# Larder as another project meets it. An instrumented library would not link there.
if(NOT TARGET larder_cli OR NOT LARDER_INSTALL OR NOT UNIX OR CMAKE_CROSSCOMPILING
   OR LARDER_SANITIZE OR LARDER_COVERAGE)
  return()
endif()

set(prefix "${CMAKE_CURRENT_BINARY_DIR}/install prefix")
add_test(NAME package_clean COMMAND "${CMAKE_COMMAND}" -E rm -rf "${prefix}")
add_test(NAME package_install
  COMMAND "${CMAKE_COMMAND}" --install "${PROJECT_BINARY_DIR}" --config $<CONFIG> --prefix "${prefix}")
set_tests_properties(package_clean package_install PROPERTIES LABELS package FIXTURES_SETUP installed)
set_tests_properties(package_install PROPERTIES DEPENDS package_clean)

set(suites build_step fetch_content installed nothing_installed)
if(TARGET pantry)
  list(APPEND suites sample_game)
endif()
foreach(suite IN LISTS suites)
  larder_add_python_test(package_${suite} SCRIPT test_${suite}.py LABELS package FIXTURES installed
    ENVIRONMENT "LARDER_PREFIX=${prefix}" "LARDER_BUILD=${PROJECT_BINARY_DIR}"
                "CMAKE=${CMAKE_COMMAND}" "CPACK=${CMAKE_CPACK_COMMAND}" "CC=${CMAKE_C_COMPILER}"
                "LARDER_SOURCES=${LARDER_SOURCES}"
                "PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/http:${PROJECT_SOURCE_DIR}/tests/report")
endforeach()
foreach(suite conan recipes)
  larder_add_python_test(package_${suite} SCRIPT test_${suite}.py LABELS package)
endforeach()

if(LARDER_BUILD_SAMPLES)
  add_test(NAME sample_basic COMMAND basic WORKING_DIRECTORY /)
  set_tests_properties(sample_basic PROPERTIES PASS_REGULAR_EXPRESSION
    "^Welcome.*title.png +res/ui/hd/logo.png.*res/ui/sd/button.png.*res/ui/sd/logo.png")
  add_test(NAME sample_load_all COMMAND load_all "$<TARGET_PROPERTY:basic,BINARY_DIR>/game.lpak")
  set_tests_properties(sample_load_all PROPERTIES PASS_REGULAR_EXPRESSION
    "^Loaded and checked [1-9][0-9] files, [0-9]+ bytes.\n$")
endif()
