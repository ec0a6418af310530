target_sources(larder_packer PRIVATE review.c)
