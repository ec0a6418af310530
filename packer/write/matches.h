/* Finding the repeats in a block that common/format/lz.h can spell. */
#ifndef LARDER_PACKER_WRITE_MATCHES_H
#define LARDER_PACKER_WRITE_MATCHES_H

#include "../../common/format/lz.h"

enum { MOST_MATCH_EFFORT = 3 };

typedef struct lz_match {
    uint32_t start;
    uint32_t source;
    uint32_t length;
} lz_match;

typedef struct match_list {
    const lz_match *items; /* in order, and none overlaps the next */
    size_t count;
} match_list;

typedef struct match_finder match_finder;

/* The effort is from 1 to MOST_MATCH_EFFORT. Release the result with free(). */
match_finder *match_finder_new(int effort);
/* Takes at most LARDER_MAX_BLOCK. The list depends on nothing else, and lasts until the next call.
 */
match_list match_finder_search(match_finder *finder, const uint8_t *bytes, size_t size);

#endif
