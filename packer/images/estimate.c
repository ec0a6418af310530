/* A rough model of zstd: each block is split into literals and matches, and priced by the entropy
 * of the literals, and of the matches' lengths and distances. Nothing is written. */
#include "estimate.h"

#include "../../common/bytes.h"
#include "../support/allocate.h"
#include "../write/cut.h"

enum {
    BIT = 256, /* prices are in fractions of a bit */
    SHORTEST = 4,
    MOST_HASH_BITS = 15,
    RECENT_DISTANCES = 3,
    MATCH_PRICE = 9 * BIT,  /* beside the bits of its distance */
    SURELY_WORTH_IT = 32,   /* a length */
    BLOCK_PRICE = 32 + 20,  /* bytes: its record in the index, and the headers of its frame */
    SYMBOL_PRICE = 3 * BIT, /* in the description of a code */
    SYMBOLS = 256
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
    uint32_t latest[1 << MOST_HASH_BITS][2]; /* positions, by the hash of their first bytes */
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

/* Of all the symbols and their code, or of `plain_price` for each if that is less. */
static uint64_t price_of(const histogram *symbols, uint32_t least_price, uint32_t plain_price)
{
    const uint32_t total = total_of(symbols);
    uint64_t price = 0;
    for (size_t i = 0; i < SYMBOLS; i++) {
        const uint64_t count = symbols->counts[i];
        if (count > 0) {
            const uint32_t each = fine_log2(total) - fine_log2((uint32_t)count);
            price += count * (each > least_price ? each : least_price) + SYMBOL_PRICE;
        }
    }
    const uint64_t plain = (uint64_t)total * plain_price;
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
        self->literal_prices[i] = of_total - fine_log2(seen.counts[i] + 1);
    }
}

/* ---- Matches --------------------------------------------------------------------------------- */

static uint32_t *latest_like(block_model *self, uint32_t at)
{
    const uint32_t hash = larder_get32(self->bytes + at) * UINT32_C(0x9E3779B1);
    return self->latest[hash >> (32 - self->hash_bits)];
}

static void remember(uint32_t *latest, uint32_t at)
{
    latest[1] = latest[0];
    latest[0] = at;
}

static void consider(const block_model *self, uint32_t at, uint32_t distance, bool is_recent,
                     model_match *best)
{
    const uint8_t *const here = self->bytes + at;
    const uint8_t *const there = here - distance;
    const uint32_t most = self->size - at;
    uint32_t length = SHORTEST;
    while (length + 8 <= most && larder_get64(here + length) == larder_get64(there + length)) {
        length += 8;
    }
    while (length < most && here[length] == there[length]) {
        length++;
    }
    if (length <= best->length) {
        return;
    }
    int32_t gain = -(int32_t)(MATCH_PRICE + (is_recent ? 0 : whole_log2(distance) * BIT));
    for (uint32_t i = 0; i < length && i < SURELY_WORTH_IT; i++) {
        gain += (int32_t)self->literal_prices[here[i]];
    }
    gain += length > SURELY_WORTH_IT ? (int32_t)(length - SURELY_WORTH_IT) * BIT : 0;
    if (gain > best->gain) {
        *best = (model_match){length, distance, gain};
    }
}

static model_match best_match(block_model *self, uint32_t at)
{
    const uint32_t start = larder_get32(self->bytes + at);
    uint32_t *const latest = latest_like(self, at);
    model_match best = {0};
    for (size_t i = 0; i < RECENT_DISTANCES; i++) {
        if (self->recent[i] <= at && larder_get32(self->bytes + at - self->recent[i]) == start) {
            consider(self, at, self->recent[i], true, &best);
        }
    }
    for (size_t i = 0; i < 2; i++) {
        if (latest[i] < at && larder_get32(self->bytes + latest[i]) == start) {
            consider(self, at, at - latest[i], false, &best);
        }
    }
    remember(latest, at);
    return best;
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

static void split(block_model *self)
{
    uint32_t covered = 0;
    uint32_t at = 1;
    while (at + SHORTEST <= self->size) {
        model_match found = best_match(self, at);
        if (found.length == 0) {
            at++;
            continue;
        }
        for (; at > covered && at > found.distance &&
               self->bytes[at - 1] == self->bytes[at - 1 - found.distance];
             at--) {
            found.length++;
        }
        count_match(self, at - covered, found);
        for (; covered < at; covered++) {
            self->literals.counts[self->bytes[covered]]++;
        }
        covered += found.length;
        for (at = found.length > 12 ? covered - 12 : at + 1; at < covered; at++) {
            if (at + SHORTEST <= self->size) {
                remember(latest_like(self, at), at);
            }
        }
    }
    for (; covered < self->size; covered++) {
        self->literals.counts[self->bytes[covered]]++;
    }
}

static uint64_t estimate_block(block_model *self, const uint8_t *bytes, uint32_t size)
{
    const unsigned size_bits = whole_log2(size) + 1;
    memset(self, 0, offsetof(block_model, latest));
    self->bytes = bytes;
    self->size = size;
    self->hash_bits = size_bits < MOST_HASH_BITS ? size_bits : MOST_HASH_BITS;
    memset(self->latest, 0, sizeof self->latest[0] << self->hash_bits);
    memcpy(self->recent, (const uint32_t[]){1, 4, 8}, sizeof self->recent);
    guess_literal_prices(self);
    split(self);

    const uint64_t price = price_of(&self->literals, BIT, 8 * BIT) +
                           price_of(&self->runs, 0, 4 * BIT) +
                           price_of(&self->lengths, 0, 5 * BIT) +
                           price_of(&self->distances, 0, 5 * BIT) + self->plain_bits * BIT;
    const uint64_t packed = price / BIT / 8;
    return BLOCK_PRICE + (packed < size ? packed : size);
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
