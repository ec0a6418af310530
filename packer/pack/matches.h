/* Finding the repeats in a block that are worth their time to decode.
 *
 * zstd's own search aims at size alone. But its decoder spends about as long on a match of four
 * bytes as on one of forty, and much longer on one that overlaps its own output. Leaving both kinds
 * out makes an ordinary zstd frame that is a little larger and decodes a quarter faster. */
#ifndef LARDER_PACKER_PACK_MATCHES_H
#define LARDER_PACKER_PACK_MATCHES_H

#include <stddef.h>
#include <stdint.h>

#define ZSTD_STATIC_LINKING_ONLY /* for ZSTD_Sequence */
#include <zstd.h>

enum {
    MOST_MATCH_EFFORT = 3,
    SHORTEST_MATCH = 6,
    NEAREST_MATCH = 16 /* the decoder copies that many bytes at a time */
};

typedef struct match_list {
    const ZSTD_Sequence *items; /* the bytes after the last one are literals */
    size_t count;
    size_t matched_bytes;
} match_list;

typedef struct match_finder match_finder;

/* The effort is from 1 to MOST_MATCH_EFFORT. Release the result with free(). */
match_finder *match_finder_new(int effort);
/* The list depends on these bytes alone, at most LARDER_MAX_BLOCK, and lasts until the next call.
 */
match_list match_finder_search(match_finder *finder, const uint8_t *bytes, size_t size);

#endif
