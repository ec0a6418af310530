/* Reusing the blocks of the earlier pack, and giving the rest to a compressor for each thread. */
#include "encoder.h"

#include <string.h>

#include <zstd.h>

#include "../support/number_table.h"
#include "../support/stored.h"
#include "compressor.h"

typedef struct workspace {
    compressor *compressor;
    larder_decoder decoder;
    uint8_t *scratch; /* for a decoded block */
} workspace;

struct pack_encoder {
    int level;
    cli_pack earlier; /* without its index */
    int earlier_level;
    larder_block *earlier_blocks;
    number_table by_hash; /* of their decoded bytes */
    size_t thread_count;
    workspace workspaces[];
};

/* ---- The earlier pack ------------------------------------------------------------------------ */

typedef struct block_key {
    const larder_block *blocks;
    const larder_block *block;
} block_key;

static bool has_same_hash(const void *key, uint32_t number)
{
    const block_key *const sought = key;
    return sought->blocks[number].hash == sought->block->hash &&
           sought->blocks[number].size == sought->block->size;
}

static uint32_t *slot_for(const pack_encoder *encoder, const larder_block *block)
{
    const block_key key = {encoder->earlier_blocks, block};
    return number_table_slot(&encoder->by_hash, block->hash, has_same_hash, &key);
}

/* An altered block can still decode to the right bytes. Only the zip's CRC shows that it is no
 * longer the block that a clean pack would hold. */
static bool is_reusable(const encoder_options *options, const larder_pack *pack)
{
    larder_index_plan now;
    larder_error ignored;
    encoder_describe(options->level, &now);
    return pack->index.zstd_version == now.zstd_version &&
           (pack->index.level == now.level || now.level == LEVEL_TO_COME) &&
           (pack->trailer.features & LARDER_FEATURE_PATCH) == 0 &&
           stored_check_container(pack, &ignored) == LARDER_OK;
}

static void open_earlier(pack_encoder *encoder, const encoder_options *options)
{
    larder_error ignored;
    if (cli_pack_open(&options->keys, options->earlier, &encoder->earlier, &ignored) != LARDER_OK) {
        return;
    }
    larder_pack *const pack = encoder->earlier.pack;
    encoder->earlier_level = pack->index.level;
    if (!is_reusable(options, pack)) {
        cli_pack_close(&encoder->earlier);
        return;
    }
    encoder->earlier_blocks = cli_allocate(pack->index.block_count, sizeof(larder_block));
    encoder->by_hash = number_table_for(pack->index.block_count);
    for (uint32_t i = 0; i < pack->index.block_count; i++) {
        larder_block *const block = &encoder->earlier_blocks[i];
        /* A raw block spares the attempt to compress it. One kept raw never had that attempt. */
        if (larder_index_block(&pack->index, i, block) && block->codec != LARDER_CODEC_KEPT) {
            *slot_for(encoder, block) = i;
        }
    }
    /* The rest of the index is many times that size. */
    free(pack->index_copy);
    pack->index_copy = NULL;
    pack->index = (larder_index){0};
}

static bool reuse(const pack_encoder *encoder, workspace *own, larder_block *block, uint8_t *bytes)
{
    const uint32_t number = *slot_for(encoder, block);
    if (number == NO_NUMBER) {
        return false;
    }
    const larder_block_ref ref = {encoder->earlier.pack, number, encoder->earlier_blocks[number],
                                  ""};
    if (larder_block_read(&ref, &own->decoder, own->scratch, NULL) != LARDER_OK ||
        memcmp(own->scratch, bytes, block->size) != 0) {
        return false;
    }
    size_t size = block->size;
    if (larder_is_compressed(ref.block.codec)) {
        const uint8_t *stored = NULL;
        if (larder_block_read_stored(&ref, &own->decoder, &stored, &size, NULL) != LARDER_OK ||
            size > block->size) {
            return false;
        }
        memcpy(bytes, stored, size);
    }
    block->codec = ref.block.codec;
    block->stored_size = (uint32_t)size;
    return true;
}

/* ---- Encoding -------------------------------------------------------------------------------- */

void encoder_describe(int level, larder_index_plan *plan)
{
    plan->zstd_version = (uint32_t)COMPRESSOR_REVISION << 24 | ZSTD_versionNumber();
    plan->level = level;
}

pack_encoder *encoder_open(const encoder_options *options)
{
    const size_t threads = (size_t)options->jobs;
    pack_encoder *const encoder = cli_allocate(1, sizeof *encoder + threads * sizeof(workspace));
    encoder->level = options->level;
    encoder->thread_count = threads;
    open_earlier(encoder, options);
    return encoder;
}

int encoder_earlier_level(const pack_encoder *encoder)
{
    return encoder->earlier_level;
}

void encoder_set_level(pack_encoder *encoder, int level)
{
    encoder->level = level;
    if (level != encoder->earlier_level) {
        cli_pack_close(&encoder->earlier);
    }
}

void encoder_close(pack_encoder *encoder)
{
    for (size_t i = 0; i < encoder->thread_count; i++) {
        workspace *const own = &encoder->workspaces[i];
        if (own->compressor != NULL) {
            compressor_close(own->compressor);
            larder_decoder_release(&own->decoder);
            free(own->scratch);
        }
    }
    free(encoder->earlier_blocks);
    free(encoder->by_hash.slots);
    cli_pack_close(&encoder->earlier);
    free(encoder);
}

void encoder_encode(pack_encoder *encoder, size_t thread, larder_block *block, uint8_t *bytes,
                    bool *reused)
{
    workspace *const own = &encoder->workspaces[thread];
    if (own->compressor == NULL) {
        own->compressor = compressor_open(encoder->level);
        own->decoder.allocator = &cli_allocator;
        own->scratch = cli_allocate(LARDER_MAX_BLOCK, 1);
    }
    *reused = encoder->earlier.pack != NULL && reuse(encoder, own, block, bytes);
    if (!*reused) {
        compressor_compress(own->compressor, block, bytes);
    }
}
