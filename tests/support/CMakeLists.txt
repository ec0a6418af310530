# larder_test_support is what the runtime's tests share. larder_test_parts is the half without
# cmocka, which the fuzz targets use too.
add_library(larder_test_parts STATIC EXCLUDE_FROM_ALL
  counting_heap.c memory_reader.c model.c pack_builder.c survey.c zip_builder.c)
larder_configure_target(larder_test_parts)
target_include_directories(larder_test_parts PUBLIC .. "${PROJECT_SOURCE_DIR}")
target_link_libraries(larder_test_parts PUBLIC larder_internal)

add_library(larder_test_support STATIC EXCLUDE_FROM_ALL expect.c game.c reclaiming.c scratch.c suite.c)
larder_configure_target(larder_test_support)
target_link_libraries(larder_test_support PUBLIC larder_test_parts larder_deps::cmocka)
