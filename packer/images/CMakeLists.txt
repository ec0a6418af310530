larder_require(png zlib)
target_sources(larder_packer PRIVATE choose.c decode.c estimate.c write_png.c write_pvr.c)
target_link_libraries(larder_packer PUBLIC larder_deps::png larder_deps::zlib)
