if(NOT TARGET larder_packer)
  return()
endif()

larder_add_test(images_property SOURCES test_property.c judge.c LINK larder_packer larder_test_parts)
if(COMMAND larder_add_fuzzer)
  larder_add_fuzzer(images SOURCES fuzz_images.c judge.c SEEDS seeds.py LINK larder_packer)
endif()
