/* The codec of the quick levels, which docs/internals/format.md specifies.
 *
 * It is LZ77 with nothing to decode but records of one width: each is a match and the count of the
 * literals after it, both short enough, as a rule, for one copy of a fixed size. That is over twice
 * as fast as zstd, whose entropy coder is kept for the literals of the blocks where it pays.
 *
 * Why not LZ4: games built on 1.0 read only this, so its decoder would stay in any case, and LZ4HC
 * is no better. These are wesnoth's 39.0 MB of .mo, .cfg, .lua and .map files, cut as a pack cuts
 * them, on one thread in one run, with LZ4 1.9.4 and zstd 1.5.4. Times are relative.
 *
 *                                    MB   packing  decoding
 *     level 3, with plain literals  18.1    1        1
 *     LZ4                           21.5    0.24     1.04
 *     LZ4HC, level 3                17.9    1.3      1.03
 *     LZ4HC, level 9                17.3    3.1      1.02
 *     zstd, level 3                 14.1    0.70     3.3
 *
 * Putting the literals through zstd then saves more than LZ4HC does. */
#ifndef LARDER_COMMON_FORMAT_LZ_H
#define LARDER_COMMON_FORMAT_LZ_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    /* Twice the stored size of the literals, plus 1 if they are a zstd frame. Records follow them.
     */
    LZ_HEADER_SIZE = 3,

    LZ_SHORTEST = 5,
    LZ_NEAREST = 16, /* so that a copy of that size never overlaps itself */
    LZ_FIRST_WIDTH = 8,
    LZ_LAST_WIDTH = 16,
    LZ_FARTHEST = LZ_NEAREST + (1 << LZ_LAST_WIDTH) - 1,

    /* The fields of a record, from its lowest bit: the length, the count and the distance. */
    LZ_COUNT_SHIFT = 4,
    LZ_DISTANCE_SHIFT = 8,
    LZ_FULL_FIELD = 15, /* a length or count to which a number among the literals is added */

    LZ_LONG_NUMBER = 255, /* stands before a number of three bytes */
    LZ_LONG_NUMBER_SIZE = 4
};

/* A distance takes no more bits than the match's position in the block does. This is the position
 * from which it takes more than `width`. */
static inline size_t larder_lz_width_end(unsigned width)
{
    return width < LZ_LAST_WIDTH ? (size_t)1 << width : SIZE_MAX;
}

typedef struct larder_lz_parts {
    const uint8_t *literals;
    size_t literals_size;
    bool literals_are_zstd;
    const uint8_t *records;
    size_t records_size;
} larder_lz_parts;

/* Both are false if the block is damaged. Between them, the caller decompresses the literals. */
bool larder_lz_split(const uint8_t *stored, size_t size, larder_lz_parts *parts);
bool larder_lz_decode(const larder_lz_parts *parts, uint8_t *out, size_t size);

#endif
