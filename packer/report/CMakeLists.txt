larder_require(sodium)
target_link_libraries(larder_packer PUBLIC larder_deps::sodium)

include(embed.cmake)
larder_embed_page("${CMAKE_CURRENT_SOURCE_DIR}/page" "${CMAKE_CURRENT_BINARY_DIR}/template.c")
target_sources(larder_packer PRIVATE
  file_data.c packed_sizes.c page.c shrink_png.c thumbnails.c variants.c
  "${CMAKE_CURRENT_BINARY_DIR}/template.c")
