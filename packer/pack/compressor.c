/* The quick levels are for loading fast: they find their own matches, and leave zstd to encode
 * them. The others are for size, and leave it all to zstd. */
#include "compressor.h"

#include <string.h>

#include "../allocate.h"
#include "matches.h"

enum {
    LEAST_PERCENT_SAVED = 3,

    /* What Huffman codes must save to be worth their time: for their table, and for each byte. */
    HUFFMAN_TABLE_PRICE = 600,
    HUFFMAN_PERCENT_PRICE = 11,

    FRAME_ROOM = ZSTD_COMPRESSBOUND(LARDER_MAX_BLOCK)
};

struct compressor {
    int level;
    ZSTD_CCtx *zstd;
    match_finder *finder; /* NULL above the quick levels */
    uint8_t frames[2][FRAME_ROOM];
};

typedef struct frame {
    const uint8_t *bytes;
    size_t size;
} frame;

compressor *compressor_open(int level)
{
    compressor *const self = cli_allocate(1, sizeof *self);
    ZSTD_CCtx *const zstd = self->zstd = cli_require(ZSTD_createCCtx());
    self->level = level;
    (void)ZSTD_CCtx_setParameter(zstd, ZSTD_c_compressionLevel, level);
    if (level <= MOST_MATCH_EFFORT) {
        self->finder = match_finder_new(level);
        /* From this strategy on, zstd weighs a code table of its own against the ready-made one,
         * which a small block decodes sooner. Its tables for searching go unused. */
        (void)ZSTD_CCtx_setParameter(zstd, ZSTD_c_strategy, ZSTD_lazy);
        (void)ZSTD_CCtx_setParameter(zstd, ZSTD_c_hashLog, ZSTD_HASHLOG_MIN);
        (void)ZSTD_CCtx_setParameter(zstd, ZSTD_c_chainLog, ZSTD_CHAINLOG_MIN);
    }
    return self;
}

void compressor_close(compressor *self)
{
    (void)ZSTD_freeCCtx(self->zstd);
    free(self->finder);
    free(self);
}

/* With room for the worst case, zstd can only have run out of memory. */
static frame require_frame(uint8_t *bytes, size_t size)
{
    return (frame){cli_require(ZSTD_isError(size) ? NULL : bytes), size};
}

static frame encode_matches(compressor *self, match_list matches, bool huffman,
                            const uint8_t *bytes, size_t size)
{
    enum { ALWAYS = 1, NEVER = 2 }; /* their names differ between zstd's versions */
    uint8_t *const room = self->frames[huffman];
    (void)ZSTD_CCtx_reset(self->zstd, ZSTD_reset_session_only);
    (void)ZSTD_CCtx_setParameter(self->zstd, ZSTD_c_literalCompressionMode,
                                 huffman ? ALWAYS : NEVER);
    return require_frame(room, ZSTD_compressSequences(self->zstd, room, FRAME_ROOM, matches.items,
                                                      matches.count, bytes, size));
}

/* Whether two bytes picked from a sample are equal hardly more often than in noise. Huffman codes
 * could then save nothing, and most of a game's bytes are of that kind. */
static bool looks_like_noise(const uint8_t *bytes, size_t size)
{
    enum { SAMPLES = 512 };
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

static bool saves_enough(size_t stored_size, size_t size)
{
    return stored_size * 100 <= size * (100 - LEAST_PERCENT_SAVED);
}

/* Huffman-coding the literals of text saves a twentieth of its size and makes it a third slower to
 * decode, so it is kept for data that repeats little but has a skewed alphabet, such as sound
 * samples or base64. */
static frame quick_frame(compressor *self, const uint8_t *bytes, size_t size)
{
    const match_list matches = match_finder_search(self->finder, bytes, size);
    const frame plain = saves_enough(size - matches.matched_bytes, size)
                            ? encode_matches(self, matches, false, bytes, size)
                            : (frame){bytes, size};
    const size_t price = HUFFMAN_TABLE_PRICE + size * HUFFMAN_PERCENT_PRICE / 100;
    if (plain.size <= size / 2 || plain.size <= price ||
        looks_like_noise(plain.bytes, plain.size)) {
        return plain;
    }
    const frame coded = encode_matches(self, matches, true, bytes, size);
    return coded.size + price < plain.size ? coded : plain;
}

static frame small_frame(compressor *self, const uint8_t *bytes, size_t size)
{
    uint8_t *const room = self->frames[0];
    return require_frame(room, ZSTD_compress2(self->zstd, room, FRAME_ROOM, bytes, size));
}

void compressor_compress(compressor *self, larder_block *block, uint8_t *bytes)
{
    const frame made = (self->finder != NULL ? quick_frame : small_frame)(self, bytes, block->size);
    block->codec = LARDER_CODEC_RAW;
    block->stored_size = block->size;
    if (saves_enough(made.size, block->size)) {
        block->codec = LARDER_CODEC_ZSTD;
        block->stored_size = (uint32_t)made.size;
        memcpy(bytes, made.bytes, made.size);
    }
}
