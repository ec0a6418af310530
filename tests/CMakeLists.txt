set(LARDER_TEST_FLAGS "" CACHE STRING "Compiler options for the tests' own code, such as -O0")
add_compile_options(${LARDER_TEST_FLAGS})

# Each directory is a suite, and returns early when what it tests is not being built. The benchmark
# has an option of its own, and two_files links the others' programs again.
larder_add_subdirectories(bench two_files)
add_subdirectory(two_files)

# `ctest -L zip` runs the tests of tests/zip.
get_directory_property(suites SUBDIRECTORIES)
foreach(suite IN LISTS suites)
  cmake_path(GET suite FILENAME name)
  set_property(DIRECTORY "${suite}" PROPERTY LABELS ${name})
endforeach()
