/* A lazy search through rows of the latest positions at which the same five bytes may have been. */
#include "matches.h"

#include "../../common/bytes.h"
#include "../../common/compiler.h"
#include "../../common/format/format.h"
#include "../../common/simd.h"
#include "../support/allocate.h"

enum {
    ROW_LENGTH = 4,
    BYTES_PER_ROW = 4, /* of the block, or of the part of it that a match can reach */
    MOST_ROW_BITS = 14,
    LONG_ENOUGH = 8, /* to take a match without asking whether the next position has a better one */
    RECORD_SIZE = (LZ_DISTANCE_SHIFT + LZ_LAST_WIDTH) / 8,
    POSITION_BITS = 18,
    STEP = 16,          /* of a comparison, which may read that far ahead */
    LONGEST_STRIDE = 31 /* a prime, so that it falls on every field of a table in turn */
};

_Static_assert(LARDER_MAX_BLOCK == 1 << POSITION_BITS,
               "a tag takes the bits that a position leaves");

/* Latest first. Each is a position below a tag, which is more of the hash and rules most of them
 * out without a look at their bytes. An unused one is position 0, which is as good as any. */
typedef struct row {
    uint32_t sources[ROW_LENGTH];
} row;

struct match_finder {
    int effort;
    row rows[1 << MOST_ROW_BITS];
    lz_match matches[LARDER_MAX_BLOCK / LZ_SHORTEST];
};

typedef struct search {
    const uint8_t *bytes;
    uint32_t size;
    row *rows;
    unsigned row_shift;
    uint32_t unfiled; /* the next position to enter its row */
} search;

match_finder *match_finder_new(int effort)
{
    match_finder *const finder = cli_allocate(1, sizeof *finder);
    finder->effort = effort;
    return finder;
}

LARDER_INLINE uint32_t hash_at(const search *self, uint32_t at)
{
    const uint64_t start = larder_get64(self->bytes + at) << (64 - 8 * LZ_SHORTEST);
    return (uint32_t)(start * UINT64_C(0x9E3779B97F4A7C15) >> 32);
}

LARDER_INLINE uint32_t tag_of(uint32_t hash)
{
    return hash << POSITION_BITS;
}

/* The position, if the tag is this hash's. Otherwise it lies past any block, and so out of reach.
 */
LARDER_INLINE uint32_t source_for(uint32_t tagged, uint32_t hash)
{
    return tagged ^ tag_of(hash);
}

LARDER_INLINE bool is_in_reach(uint32_t source, uint32_t at)
{
    return at - source - LZ_NEAREST <= LZ_FARTHEST - LZ_NEAREST;
}

/* A position enters its row only once it is far enough behind to be the source of a match. */
LARDER_INLINE void catch_up(search *self, uint32_t at, uint32_t stride)
{
    for (; self->unfiled + LZ_NEAREST <= at; self->unfiled += stride) {
        const uint32_t hash = hash_at(self, self->unfiled);
        uint32_t *const sources = self->rows[hash >> self->row_shift].sources;
        for (size_t i = ROW_LENGTH - 1; i > 0; i--) {
            sources[i] = sources[i - 1];
        }
        sources[0] = tag_of(hash) | self->unfiled;
    }
}

/* How many of the next STEP bytes are equal. */
LARDER_INLINE uint32_t equal_in_step(const uint8_t *a, const uint8_t *b)
{
    const uint64_t unequal =
        larder_lane_mask(larder_lanes_same(larder_lanes_load(a), larder_lanes_load(b))) ^
        larder_all_lanes();
    return unequal != 0 ? (uint32_t)larder_first_lane(unequal) : STEP;
}

LARDER_INLINE uint32_t match_length(const search *self, uint32_t source, uint32_t at)
{
    uint32_t length = 0;
    uint32_t more;
    do {
        more = equal_in_step(self->bytes + source + length, self->bytes + at + length);
        length += more;
    } while (more == STEP && at + length + STEP <= self->size);
    return length;
}

LARDER_INLINE lz_match longest_match(search *self, uint32_t at, uint32_t stride)
{
    catch_up(self, at, stride);
    const uint32_t hash = hash_at(self, at);
    const row *const home = &self->rows[hash >> self->row_shift];
    bool promising = false;
    for (size_t i = 0; i < ROW_LENGTH; i++) {
        promising |= is_in_reach(source_for(home->sources[i], hash), at);
    }
    if (!promising) {
        return (lz_match){0};
    }
    /* From here on, a comparison in vain costs less than a branch that is mispredicted. */
    uint64_t best = 0; /* the length above the source, so the nearest of equals wins */
    for (size_t i = 0; i < ROW_LENGTH; i++) {
        uint32_t source = source_for(home->sources[i], hash);
        source = is_in_reach(source, at) ? source : at - LZ_NEAREST;
        const uint64_t merit = (uint64_t)match_length(self, source, at) << 32 | source;
        best = merit > best ? merit : best;
    }
    return (lz_match){at, (uint32_t)best, (uint32_t)(best >> 32)};
}

/* Most of a game's bytes are compressed already, so the search hurries while it finds nothing. */
static uint32_t stride_after(uint32_t literal_count, int effort)
{
    const uint32_t stride = 1 + (literal_count >> 2 * effort);
    return stride < LONGEST_STRIDE ? stride : LONGEST_STRIDE;
}

static search begin_search(match_finder *finder, const uint8_t *bytes, size_t size)
{
    unsigned row_bits = 1;
    while (row_bits < MOST_ROW_BITS && (size_t)BYTES_PER_ROW << row_bits < size) {
        row_bits++;
    }
    memset(finder->rows, 0, sizeof(row) << row_bits);
    return (search){bytes, (uint32_t)size, finder->rows, 32 - row_bits, 0};
}

/* A later position may have a longer match, which is worth the literals before it. */
LARDER_INLINE lz_match put_off(search *self, lz_match found)
{
    while (found.length < LONG_ENOUGH && found.start + STEP < self->size) {
        const lz_match later = longest_match(self, found.start + 1, 1);
        if (later.length <= found.length) {
            break;
        }
        found = later;
    }
    return found;
}

LARDER_INLINE lz_match grow_backwards(const search *self, lz_match found, uint32_t limit)
{
    while (found.start > limit && found.source > 0 &&
           self->bytes[found.start - 1] == self->bytes[found.source - 1]) {
        found = (lz_match){found.start - 1, found.source - 1, found.length + 1};
    }
    return found;
}

match_list match_finder_search(match_finder *finder, const uint8_t *bytes, size_t size)
{
    search self = begin_search(finder, bytes, size);
    lz_match *const matches = finder->matches;
    size_t count = 0;
    uint32_t covered = 0;
    for (uint32_t at = LZ_NEAREST; at + STEP <= size;) {
        const uint32_t stride = stride_after(at - covered, finder->effort);
        lz_match found = longest_match(&self, at, stride);
        if (found.length < LZ_SHORTEST) {
            at += stride;
            continue;
        }
        found = grow_backwards(&self, put_off(&self, found), covered);
        if (count > 0 && found.start == covered) {
            /* It replaces the match before it if it can leave less of that than a record takes. */
            const lz_match wider = grow_backwards(&self, found, matches[count - 1].start);
            if (wider.start - matches[count - 1].start < RECORD_SIZE) {
                found = wider;
                count--;
            }
        }
        matches[count++] = found;
        covered = at = found.start + found.length;
    }
    return (match_list){matches, count};
}
