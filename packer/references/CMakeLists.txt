# What needs what. Each folder uses only those that are listed before it.
larder_require(expat zlib)

file(GLOB sources CONFIGURE_DEPENDS text/*.c syntax/*.c formats/*.c graph/*.c code/*.c)
target_sources(larder_packer PRIVATE ${sources})
target_link_libraries(larder_packer PUBLIC larder_plist_internal larder_deps::expat larder_deps::zlib)
