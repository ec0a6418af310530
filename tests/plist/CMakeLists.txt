if(NOT TARGET larder_plist)
  return()
endif()

larder_add_test(plist SOURCES test_plist.c LINK larder_plist_internal larder_test_support
  ARGS plist)
if(CMAKE_CROSSCOMPILING)
  return()
endif()

add_executable(plist_convert convert.c)
larder_configure_target(plist_convert)
target_link_libraries(plist_convert PRIVATE larder::plist)
larder_add_python_test(plist_files SCRIPT test_files.py
  ENVIRONMENT "PLIST_CONVERT=$<TARGET_FILE:plist_convert>")

if(COMMAND larder_add_fuzzer)
  larder_add_fuzzer(plist SOURCES fuzz_plist.c SEEDS seeds.py LINK larder_plist_internal)
endif()
