# How tests are declared.

larder_require(cmocka)
find_package(Python3 REQUIRED COMPONENTS Interpreter)

# Both kinds of test take these, and find the host's larder in the environment variable LARDER.
#
#   ARGS          its command line
#   LABELS        for `ctest -L`; "threads" puts it among those that run under ThreadSanitizer
#   ENVIRONMENT   more NAME=value pairs
#   FIXTURES      CTest fixtures that it needs; SETS_UP those that it provides
#
# Exit status 77 reports the test as skipped.
set(LARDER_TEST_KEYWORDS ARGS LABELS ENVIRONMENT FIXTURES SETS_UP)

# larder_add_test(NAME SOURCES file... [LINK target...] ...) builds the cmocka program test_NAME
# against larder_internal, and runs it through the emulator in a cross build.
function(larder_add_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LINK;${LARDER_TEST_KEYWORDS}")
  add_executable(test_${name} ${arg_SOURCES})
  larder_configure_target(test_${name})
  target_link_libraries(test_${name} PRIVATE ${arg_LINK} larder_internal larder_deps::cmocka)
  _larder_register_test(${name} test_${name})
endfunction()

# larder_add_python_test(NAME SCRIPT file ...) runs a script on the host.
function(larder_add_python_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" SCRIPT "${LARDER_TEST_KEYWORDS}")
  cmake_path(ABSOLUTE_PATH arg_SCRIPT)
  _larder_register_test(${name} "${Python3_EXECUTABLE}" -B "${arg_SCRIPT}")
endfunction()

function(_larder_register_test name)
  larder_host_command(larder)
  add_test(NAME ${name} COMMAND ${ARGN} ${arg_ARGS})
  set_tests_properties(${name} PROPERTIES
    ENVIRONMENT "LARDER=${larder};${arg_ENVIRONMENT}"
    LABELS "${arg_LABELS}"
    FIXTURES_REQUIRED "${arg_FIXTURES}"
    FIXTURES_SETUP "${arg_SETS_UP}"
    SKIP_RETURN_CODE 77
    TIMEOUT 600)
endfunction()
