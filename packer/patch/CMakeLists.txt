target_sources(larder_packer PRIVATE
  apply.c base_blocks.c compared.c changes.c file_reader.c delta.c delta_blocks.c delta_parts.c
  matcher.c make_patch.c similar.c)
target_link_libraries(larder_packer PUBLIC larder_delta_internal)
