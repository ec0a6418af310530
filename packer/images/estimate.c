/* A rough model of zstd: each block is split into literals and matches, and priced by the entropy
 * of the literals, and of the matches' lengths and distances. Nothing is written. */
#include "estimate.h"

#include "../../common/bytes.h"
#include "../support/allocate.h"
#include "../write/cut.h"

enum {
    BIT = 256,              /* prices are in fractions of a bit */
    MATCH_PRICE = 8 * BIT,  /* beside the bits of its distance */
    REPEAT_PRICE = 6 * BIT, /* of a match at a recent distance */
    SYMBOL_PRICE = 3 * BIT, /* in the description of a code */
    FRAME_SIZE = 28,        /* of a frame's headers, in bytes */
    RECORD_SIZE = 32,       /* of a block, in the index */
    SYMBOLS = 256,

    SHORTEST = 3,
    RECENT_DISTANCES = 3,
    MOST_HASH_BITS = 15,
    TABLES = 4,
    LOOK_AHEAD = 16,
    PRICED_LENGTH = 32,   /* of a match; what lies beyond would cost about a bit a byte */
    REMEMBERED_TAIL = 24, /* of a match, as places where later ones may start */
    LITERALS_TO_HURRY = 512,
    MANY_MATCHES = 1024,
    CHANCE_LENGTH = 8 /* matches that are shorter on average are those of noise */
};

typedef struct histogram {
    uint32_t counts[SYMBOLS];
} histogram;

typedef struct block_model {
    const uint8_t *bytes;
    uint32_t size;
    unsigned hash_bits;
    uint32_t recent[RECENT_DISTANCES];
    uint32_t literal_prices[SYMBOLS]; /* a first guess, by which matches are taken or left */
    histogram literals, runs, lengths, distances;
    uint64_t plain_bits;
    uint32_t unseen; /* the first position that has not been searched from */
    uint32_t latest[TABLES][1 << MOST_HASH_BITS];
} block_model;

typedef struct model_match {
    uint32_t length;
    uint32_t distance;
    int32_t gain;
} model_match;

/* ---- Entropy --------------------------------------------------------------------------------- */

static uint32_t whole_log2(uint32_t value)
{
    uint32_t log = 0;
    for (uint32_t step = 16; step > 0; step /= 2) {
        log += (value >> (log + step) != 0) * step;
    }
    return log;
}

/* In BITs. A parabola stands for the curve between two powers of two. */
static uint32_t fine_log2(uint32_t value)
{
    const uint32_t whole = whole_log2(value);
    const uint32_t part = (uint32_t)((uint64_t)value * BIT >> whole) - BIT;
    return whole * BIT + part + part * (BIT - part) * 11 / (32 * BIT);
}

static uint32_t total_of(const histogram *symbols)
{
    uint32_t total = 0;
    for (size_t i = 0; i < SYMBOLS; i++) {
        total += symbols->counts[i];
    }
    return total;
}

/* Of the symbols at their entropy, and of their code; or `plain_price` for each if that is less. */
static uint64_t entropy_price(const histogram *symbols, uint32_t plain_price)
{
    const uint32_t total = total_of(symbols);
    uint64_t price = 0;
    for (size_t i = 0; i < SYMBOLS; i++) {
        const uint32_t count = symbols->counts[i];
        if (count > 0) {
            price += (uint64_t)count * (fine_log2(total) - fine_log2(count)) + SYMBOL_PRICE;
        }
    }
    const uint64_t plain = (uint64_t)total * plain_price;
    return price < plain ? price : plain;
}

static int compare_counts(const void *left, const void *right)
{
    const uint32_t a = *(const uint32_t *)left;
    const uint32_t b = *(const uint32_t *)right;
    return (a > b) - (a < b);
}

/* The same in a Huffman code, whose bits are the sum of the inner nodes of its tree. */
static uint64_t huffman_price(const histogram *symbols)
{
    uint32_t leaves[SYMBOLS];
    uint32_t nodes[SYMBOLS] = {0};
    size_t count = 0;
    for (size_t i = 0; i < SYMBOLS; i++) {
        leaves[count] = symbols->counts[i];
        count += symbols->counts[i] > 0;
    }
    qsort(leaves, count, sizeof *leaves, compare_counts);
    uint64_t price = count * SYMBOL_PRICE;
    for (size_t made = 0, leaf = 0, node = 0; made + 1 < count; made++) {
        for (size_t child = 0; child < 2; child++) {
            const bool is_leaf = leaf < count && (node == made || leaves[leaf] <= nodes[node]);
            nodes[made] += is_leaf ? leaves[leaf++] : nodes[node++];
        }
        price += (uint64_t)nodes[made] * BIT;
    }
    const uint64_t plain = (uint64_t)total_of(symbols) * 8 * BIT;
    return price < plain ? price : plain;
}

/* Flat areas will be matches, so their bytes do not count. */
static void guess_literal_prices(block_model *self)
{
    histogram seen = {{0}};
    for (uint32_t at = 12; at + 8 <= self->size; at += 8) {
        if (larder_get64(self->bytes + at) != larder_get64(self->bytes + at - 12)) {
            for (uint32_t i = at; i < at + 8; i++) {
                seen.counts[self->bytes[i]]++;
            }
        }
    }
    const uint32_t of_total = fine_log2(total_of(&seen) + SYMBOLS);
    for (size_t i = 0; i < SYMBOLS; i++) {
        const uint32_t price = of_total - fine_log2(seen.counts[i] + 1);
        self->literal_prices[i] = price > BIT ? price : BIT;
    }
}

/* ---- Matches --------------------------------------------------------------------------------- */

/* Where the latest positions are noted that start like this one for 3, 4, 8 and 16 bytes. */
LARDER_INLINE void find_slots(block_model *self, uint32_t at, uint32_t *slots[TABLES])
{
    const uint64_t odd = UINT64_C(0x9E3779B97F4A7C15);
    const uint64_t start = larder_get64(self->bytes + at);
    const uint64_t keys[TABLES] = {start << 40, start << 32, start,
                                   start * odd + larder_get64(self->bytes + at + 8)};
    for (size_t i = 0; i < TABLES; i++) {
        slots[i] = &self->latest[i][keys[i] * odd >> (64 - self->hash_bits)];
    }
}

static void remember(block_model *self, uint32_t at)
{
    uint32_t *slots[TABLES];
    find_slots(self, at, slots);
    for (size_t i = 0; i < TABLES; i++) {
        *slots[i] = at;
    }
}

static int32_t gain_of(const block_model *self, uint32_t at, uint32_t length, uint32_t price)
{
    uint32_t saved = length > PRICED_LENGTH ? (length - PRICED_LENGTH) * BIT : 0;
    for (uint32_t i = 0; i < length && i < PRICED_LENGTH; i++) {
        saved += self->literal_prices[self->bytes[at + i]];
    }
    return (int32_t)saved - (int32_t)price;
}

LARDER_INLINE void consider(const block_model *self, uint32_t at, uint32_t distance, bool is_recent,
                            model_match *best)
{
    const uint8_t *const here = self->bytes + at;
    const uint8_t *const there = here - distance;
    const uint32_t most = self->size - at;
    if ((larder_get32(here) ^ larder_get32(there)) << 8 != 0 || best->length == most ||
        here[best->length] != there[best->length]) {
        return;
    }
    uint32_t length = SHORTEST;
    while (length + 8 <= most && larder_get64(here + length) == larder_get64(there + length)) {
        length += 8;
    }
    while (length < most && here[length] == there[length]) {
        length++;
    }
    const int32_t gain = gain_of(
        self, at, length, is_recent ? REPEAT_PRICE : MATCH_PRICE + whole_log2(distance) * BIT);
    if (gain > best->gain) {
        *best = (model_match){length, distance, gain};
    }
}

static model_match best_match(block_model *self, uint32_t at)
{
    model_match best = {0};
    for (size_t i = 0; i < RECENT_DISTANCES; i++) {
        if (self->recent[i] <= at) {
            consider(self, at, self->recent[i], true, &best);
        }
    }
    uint32_t *slots[TABLES];
    find_slots(self, at, slots);
    for (size_t i = 0; i < TABLES; i++) {
        consider(self, at, at - *slots[i], false, &best);
        *slots[i] = at;
    }
    self->unseen = at + 1;
    return best;
}

/* Moves a match's start: on while that finds a better one, and back while the bytes allow it. */
static uint32_t settle(block_model *self, uint32_t at, uint32_t covered, model_match *found)
{
    while (found->length < 2 * PRICED_LENGTH && at + 1 + LOOK_AHEAD <= self->size) {
        const model_match later = best_match(self, at + 1);
        if (later.gain <= found->gain) {
            break;
        }
        *found = later;
        at++;
    }
    for (; at > covered && at > found->distance &&
           self->bytes[at - 1] == self->bytes[at - 1 - found->distance];
         at--) {
        found->length++;
    }
    return at;
}

/* A small number is a symbol. Of a larger one, the bits below the first are written plainly. */
static void count_number(block_model *self, histogram *symbols, uint32_t number, uint32_t small)
{
    const uint32_t bits = number < small ? 0 : whole_log2(number);
    symbols->counts[number < small ? number : small + bits]++;
    self->plain_bits += bits;
}

static void count_match(block_model *self, uint32_t run, model_match found)
{
    uint32_t age = 0;
    while (age < RECENT_DISTANCES && self->recent[age] != found.distance) {
        age++;
    }
    count_number(self, &self->runs, run, 16);
    count_number(self, &self->lengths, found.length, 36);
    count_number(self, &self->distances,
                 age < RECENT_DISTANCES ? age : found.distance + RECENT_DISTANCES,
                 RECENT_DISTANCES);
    for (age -= age == RECENT_DISTANCES; age > 0; age--) {
        self->recent[age] = self->recent[age - 1];
    }
    self->recent[0] = found.distance;
}

static void count_literals(block_model *self, uint32_t from, uint32_t to)
{
    for (uint32_t at = from; at < to; at++) {
        self->literals.counts[self->bytes[at]]++;
    }
}

static void split(block_model *self)
{
    uint32_t covered = 0;
    for (uint32_t at = 1; at + LOOK_AHEAD <= self->size;) {
        model_match found = best_match(self, at);
        if (found.length == 0) {
            at += 1 + (at - covered) / LITERALS_TO_HURRY;
            continue;
        }
        at = settle(self, at, covered, &found);
        count_literals(self, covered, at);
        count_match(self, at - covered, found);
        covered = at + found.length;
        at = covered > self->unseen + REMEMBERED_TAIL ? covered - REMEMBERED_TAIL : self->unseen;
        for (; at < covered && at + LOOK_AHEAD <= self->size; at++) {
            remember(self, at);
        }
    }
    count_literals(self, covered, self->size);
}

static uint64_t estimate_block(block_model *self, const uint8_t *bytes, uint32_t size)
{
    const unsigned size_bits = whole_log2(size) + 1;
    memset(self, 0, offsetof(block_model, latest));
    self->bytes = bytes;
    self->size = size;
    self->hash_bits = size_bits < MOST_HASH_BITS ? size_bits : MOST_HASH_BITS;
    for (size_t i = 0; i < TABLES; i++) {
        memset(self->latest[i], 0, sizeof(uint32_t) << self->hash_bits);
    }
    memcpy(self->recent, (const uint32_t[]){1, 4, 8}, sizeof self->recent);
    guess_literal_prices(self);
    split(self);

    uint64_t price = entropy_price(&self->runs, 5 * BIT) + entropy_price(&self->lengths, 6 * BIT) +
                     entropy_price(&self->distances, 5 * BIT) + self->plain_bits * BIT;
    const uint32_t matches = total_of(&self->runs);
    if (matches >= MANY_MATCHES && size - total_of(&self->literals) >= matches * CHANCE_LENGTH) {
        price -= price / 16; /* what zstd's fuller search is measured to save */
    }
    price += huffman_price(&self->literals);
    const uint64_t packed = FRAME_SIZE + price / BIT / 8;
    return RECORD_SIZE + (packed * 100 <= (uint64_t)size * 97 ? packed : size);
}

uint64_t estimate_packed_size(const uint8_t *bytes, size_t size)
{
    block_model *const model = cli_require(malloc(sizeof *model));
    uint64_t total = 0;
    for (size_t start = 0; start < size;) {
        const size_t length = larder_cut_block(bytes + start, size - start);
        total += estimate_block(model, bytes + start, (uint32_t)length);
        start += length;
    }
    free(model);
    return total;
}
