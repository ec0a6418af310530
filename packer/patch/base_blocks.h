/* The blocks that a base pack stores, found by their bytes. */
#ifndef LARDER_PACKER_PATCH_BASE_BLOCKS_H
#define LARDER_PACKER_PATCH_BASE_BLOCKS_H

#include "compared.h"

typedef struct cli_base_blocks {
    const compared_pack *base;
    struct cli_base_block *sorted;
    size_t count;
    larder_decoder decoder;
    uint8_t *bytes;
} cli_base_blocks;

/* Close it after a failure too. */
larder_status cli_base_blocks_open(cli_base_blocks *blocks, const compared_pack *base,
                                   larder_error *error);
void cli_base_blocks_close(cli_base_blocks *blocks);

/* If the base stores these decoded bytes, turns `block`, which has their size and hash, into a
 * LARDER_CODEC_BASE reference to them. */
larder_status cli_refer_to_base(cli_base_blocks *blocks, const uint8_t *bytes, larder_block *block,
                                larder_error *error);

#endif
