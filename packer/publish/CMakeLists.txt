target_sources(larder_packer PRIVATE publish.c folder.c)
target_link_libraries(larder_packer PUBLIC larder_update_internal)
