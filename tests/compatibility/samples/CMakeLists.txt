# Builds a release's samples as a project of their own, on today's installed package.
#
#   RELEASE   that release's source
cmake_minimum_required(VERSION 3.21...3.31)
project(samples LANGUAGES C)
enable_testing()
find_package(larder 1.0 REQUIRED COMPONENTS runtime crypto http update larder)
find_package(Python3 REQUIRED COMPONENTS Interpreter)

# What the samples took from the release's own build.
set(PROJECT_SOURCE_DIR "${RELEASE}")
set(LARDER_BUILD_TESTS ON)
add_executable(larder_cli ALIAS larder::larder)

function(larder_configure_target target)
  target_compile_options(${target} PRIVATE -std=c11 -Wall -Wextra -Werror)
endfunction()

function(larder_add_python_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" SCRIPT "ARGS;ENVIRONMENT")
  cmake_path(ABSOLUTE_PATH arg_SCRIPT)
  add_test(NAME ${name} COMMAND Python3::Interpreter -B "${arg_SCRIPT}" ${arg_ARGS})
  set_tests_properties(${name} PROPERTIES
    ENVIRONMENT "LARDER=$<TARGET_FILE:larder::larder>;${arg_ENVIRONMENT}")
endfunction()

foreach(sample basic bundles sdl update)
  if(EXISTS "${RELEASE}/samples/${sample}")
    add_subdirectory("${RELEASE}/samples/${sample}" ${sample})
  endif()
endforeach()
