# Each directory is a sample, and returns early when what it shows is not being built.
file(GLOB samples CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(sample IN LISTS samples)
  cmake_path(GET sample PARENT_PATH directory)
  add_subdirectory("${directory}")
endforeach()
