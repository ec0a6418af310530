/* Sorting a base's blocks by hash, and confirming a match on the bytes. */
#include "base_blocks.h"

#include <string.h>

typedef struct cli_base_block {
    uint64_t hash;
    uint64_t place; /* a file's number << 32 | its nth block: the same in every pack with this id */
} cli_base_block;

static int by_hash(const void *left, const void *right)
{
    const cli_base_block *const a = left;
    const cli_base_block *const b = right;
    return (a->hash > b->hash) - (a->hash < b->hash);
}

static int by_hash_then_place(const void *left, const void *right)
{
    const cli_base_block *const a = left;
    const cli_base_block *const b = right;
    const int order = by_hash(a, b);
    return order != 0 ? order : (a->place > b->place) - (a->place < b->place);
}

/* Leaves the first block of each hash, so that a search has one answer. */
static void sort_distinct(cli_base_blocks *blocks)
{
    cli_base_block *const sorted = blocks->sorted;
    qsort(sorted, blocks->count, sizeof *sorted, by_hash_then_place);
    size_t distinct = 0;
    for (size_t i = 0; i < blocks->count; i++) {
        if (distinct == 0 || sorted[distinct - 1].hash != sorted[i].hash) {
            sorted[distinct++] = sorted[i];
        }
    }
    blocks->count = distinct;
}

larder_status cli_base_blocks_open(cli_base_blocks *blocks, const compared_pack *base,
                                   larder_error *error)
{
    const size_t capacity = base->pack->index.block_count;
    *blocks = (cli_base_blocks){.base = base,
                                .sorted = cli_allocate(capacity, sizeof(cli_base_block)),
                                .decoder = {.allocator = &cli_allocator},
                                .bytes = cli_allocate(LARDER_MAX_BLOCK, 1)};
    for (uint32_t number = 0; number < base->file_count; number++) {
        const larder_file *const file = &base->files[number];
        if (cli_find_content(base, file) != file) {
            continue;
        }
        for (uint32_t nth = 0; nth < file->block_count; nth++) {
            larder_block_ref ref;
            if (blocks->count == capacity ||
                larder_file_block(base->pack, file, nth, &ref, error) != LARDER_OK) {
                return larder_pack_damaged(base->pack, error);
            }
            blocks->sorted[blocks->count++] =
                (cli_base_block){ref.block.hash, (uint64_t)number << 32 | nth};
        }
    }
    sort_distinct(blocks);
    return LARDER_OK;
}

void cli_base_blocks_close(cli_base_blocks *blocks)
{
    free(blocks->sorted);
    free(blocks->bytes);
    larder_decoder_release(&blocks->decoder);
}

larder_status cli_refer_to_base(cli_base_blocks *blocks, const uint8_t *bytes, larder_block *block,
                                larder_error *error)
{
    const cli_base_block sought = {.hash = block->hash};
    const cli_base_block *const found =
        bsearch(&sought, blocks->sorted, blocks->count, sizeof sought, by_hash);
    if (found == NULL) {
        return LARDER_OK;
    }
    larder_block_ref ref;
    const larder_file *const file = &blocks->base->files[found->place >> 32];
    larder_status status =
        larder_file_block(blocks->base->pack, file, (uint32_t)found->place, &ref, error);
    if (status != LARDER_OK || ref.block.size != block->size) {
        return status;
    }
    status = larder_block_read(&ref, &blocks->decoder, blocks->bytes, error);
    if (status == LARDER_OK && memcmp(bytes, blocks->bytes, block->size) == 0) {
        block->codec = LARDER_CODEC_BASE;
        block->offset = found->place;
        block->stored_size = 0;
    }
    return status;
}
