/* Compressing blocks, and reusing those of the earlier pack. */
#include "encoder.h"

#include <string.h>

#define ZSTD_STATIC_LINKING_ONLY /* for ZSTD_c_literalCompressionMode */
#include <zstd.h>

#include "../input.h"
#include "../stored.h"
#include "number_table.h"

enum {
    LEAST_PERCENT_SAVED = 3,
    LAST_QUICK_LEVEL = 3,
    SMALL_BLOCK = 16 * 1024,
    LONG_MATCH = 7,
    LEAST_PERCENT_SAVED_BY_HUFFMAN = 12,
    SCRATCH_SIZE = ZSTD_COMPRESSBOUND(LARDER_MAX_BLOCK)
};

typedef struct workspace {
    ZSTD_CCtx *zstd;
    larder_decoder decoder;
    uint8_t *scratch; /* room for two frames */
} workspace;

struct pack_encoder {
    int level;
    cli_pack earlier;
    number_table earlier_blocks; /* by the hash of their decoded bytes */
    size_t thread_count;
    workspace workspaces[];
};

/* ---- The earlier pack ------------------------------------------------------------------------ */

typedef struct block_key {
    const larder_index *index;
    const larder_block *block;
} block_key;

static bool has_same_hash(const void *key, uint32_t number)
{
    const block_key *const sought = key;
    larder_block block;
    return larder_index_block(sought->index, number, &block) && block.hash == sought->block->hash &&
           block.size == sought->block->size;
}

static uint32_t *slot_for(const pack_encoder *encoder, const larder_block *block)
{
    const block_key key = {&encoder->earlier.pack->index, block};
    return number_table_slot(&encoder->earlier_blocks, block->hash, has_same_hash, &key);
}

/* An altered zstd frame can still decode to the right bytes. Only the zip's CRC shows that it is no
 * longer the frame that a clean pack would hold. */
static bool is_reusable(const cli_arguments *arguments, const larder_pack *pack)
{
    larder_index_plan now;
    larder_error ignored;
    encoder_describe(arguments, &now);
    return pack->index.zstd_version == now.zstd_version && pack->index.level == now.level &&
           (pack->trailer.features & LARDER_FEATURE_PATCH) == 0 &&
           stored_check_container(pack, &ignored) == LARDER_OK;
}

static void open_earlier(pack_encoder *encoder, const cli_arguments *arguments)
{
    larder_error ignored;
    if (cli_pack_open(arguments, arguments->output, &encoder->earlier, &ignored) != LARDER_OK ||
        !is_reusable(arguments, encoder->earlier.pack)) {
        cli_pack_close(&encoder->earlier);
        return;
    }
    const larder_index *const index = &encoder->earlier.pack->index;
    encoder->earlier_blocks = number_table_for(index->block_count);
    for (uint32_t i = 0; i < index->block_count; i++) {
        larder_block block;
        /* A raw block spares the attempt to compress it. One kept raw never had that attempt. */
        if (larder_index_block(index, i, &block) && block.codec != LARDER_CODEC_KEPT) {
            *slot_for(encoder, &block) = i;
        }
    }
}

static bool reuse(const pack_encoder *encoder, workspace *own, larder_block *block, uint8_t *bytes)
{
    larder_block_ref ref = {.pack = encoder->earlier.pack, .path = ""};
    ref.number = *slot_for(encoder, block);
    if (!larder_index_block(&ref.pack->index, ref.number, &ref.block) ||
        larder_block_read(&ref, &own->decoder, own->scratch, NULL) != LARDER_OK ||
        memcmp(own->scratch, bytes, block->size) != 0) {
        return false;
    }
    size_t size = block->size;
    if (ref.block.codec == LARDER_CODEC_ZSTD) {
        const uint8_t *stored = NULL;
        if (larder_block_fetch(&ref, &own->decoder, &stored, &size, NULL) != LARDER_OK ||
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

void encoder_describe(const cli_arguments *arguments, larder_index_plan *plan)
{
    plan->zstd_version = ZSTD_versionNumber();
    plan->level = arguments->level;
}

pack_encoder *encoder_open(const cli_arguments *arguments)
{
    const size_t threads = (size_t)arguments->jobs;
    pack_encoder *const encoder = cli_allocate(1, sizeof *encoder + threads * sizeof(workspace));
    encoder->level = arguments->level;
    encoder->thread_count = threads;
    open_earlier(encoder, arguments);
    return encoder;
}

void encoder_close(pack_encoder *encoder)
{
    for (size_t i = 0; i < encoder->thread_count; i++) {
        workspace *const own = &encoder->workspaces[i];
        if (own->zstd != NULL) {
            (void)ZSTD_freeCCtx(own->zstd);
            larder_decoder_release(&own->decoder);
            free(own->scratch);
        }
    }
    free(encoder->earlier_blocks.slots);
    cli_pack_close(&encoder->earlier);
    free(encoder);
}

static size_t make_frame(ZSTD_CCtx *zstd, int level, bool huffman, const larder_block *block,
                         const uint8_t *bytes, uint8_t *frame)
{
    enum { AS_THE_LEVEL_HAS_IT = 0, NEVER = 2 }; /* their names differ between zstd's versions */
    (void)ZSTD_CCtx_setParameter(zstd, ZSTD_c_compressionLevel, level);
    (void)ZSTD_CCtx_setParameter(zstd, ZSTD_c_literalCompressionMode,
                                 huffman ? AS_THE_LEVEL_HAS_IT : NEVER);
    /* Short matches save a small file a few bytes, and are most of the time it takes to decode. */
    (void)ZSTD_CCtx_setParameter(zstd, ZSTD_c_minMatch,
                                 !huffman && block->size < SMALL_BLOCK ? LONG_MATCH
                                                                       : AS_THE_LEVEL_HAS_IT);
    const size_t size = ZSTD_compress2(zstd, frame, SCRATCH_SIZE, bytes, block->size);
    /* With room for the worst case, zstd can only have run out of memory. */
    (void)cli_require(ZSTD_isError(size) ? NULL : frame);
    return size;
}

/* Whether two bytes picked from a sample are equal hardly more often than in noise. Huffman codes
 * could then save nothing, and most of a game's bytes are of that kind. */
static bool looks_like_noise(const uint8_t *bytes, size_t size)
{
    enum { SAMPLES = 1024 };
    uint32_t counts[256] = {0};
    const size_t step = size / SAMPLES | 1;
    uint64_t taken = 0;
    uint64_t equal_pairs = 0;
    for (size_t at = 0; at < size; at += step, taken++) {
        equal_pairs += counts[bytes[at]]++;
    }
    const uint64_t pairs = taken * (taken - 1) / 2;
    return equal_pairs * 256 < pairs * 3 / 2;
}

/* The low levels are for loading fast. Huffman-coding the literals of text saves a twentieth of its
 * size and makes it a third slower to decode, so there it is kept for data that repeats little but
 * has a skewed alphabet, such as sound samples or base64. */
static const uint8_t *best_frame(int level, workspace *own, const larder_block *block,
                                 const uint8_t *bytes, size_t *size)
{
    const bool quick = level <= LAST_QUICK_LEVEL;
    *size = make_frame(own->zstd, level, !quick, block, bytes, own->scratch);
    if (quick && *size > block->size / 2 && !looks_like_noise(own->scratch, *size)) {
        uint8_t *const coded = own->scratch + SCRATCH_SIZE;
        const size_t coded_size = make_frame(own->zstd, level, true, block, bytes, coded);
        if (coded_size + (size_t)block->size * LEAST_PERCENT_SAVED_BY_HUFFMAN / 100 < *size) {
            *size = coded_size;
            return coded;
        }
    }
    return own->scratch;
}

static void compress(int level, workspace *own, larder_block *block, uint8_t *bytes)
{
    size_t size;
    const uint8_t *const packed = best_frame(level, own, block, bytes, &size);
    const bool saves_enough = size * 100 <= (size_t)block->size * (100 - LEAST_PERCENT_SAVED);
    block->codec = saves_enough ? LARDER_CODEC_ZSTD : LARDER_CODEC_RAW;
    block->stored_size = saves_enough ? (uint32_t)size : block->size;
    if (saves_enough) {
        memcpy(bytes, packed, size);
    }
}

void encoder_encode(pack_encoder *encoder, size_t thread, larder_block *block, uint8_t *bytes,
                    bool *reused)
{
    workspace *const own = &encoder->workspaces[thread];
    if (own->zstd == NULL) {
        own->zstd = cli_require(ZSTD_createCCtx());
        own->decoder.allocator = &cli_allocator;
        own->scratch = cli_allocate(SCRATCH_SIZE, 2);
    }
    *reused = encoder->earlier.pack != NULL && reuse(encoder, own, block, bytes);
    if (!*reused) {
        compress(encoder->level, own, block, bytes);
    }
}
