target_sources(larder_packer PRIVATE base_blocks.c carry.c catalog.c changes.c patch.c)
