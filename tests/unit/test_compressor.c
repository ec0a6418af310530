/* The packer's own search for matches, and the frames that come of it. */
#include "support/random.h"
#include "support/testing.h"

#include "common/compiler.h"
#include "common/format.h"
#include "packer/pack/compressor.h"
#include "packer/pack/matches.h"

#include <stdlib.h>

enum { ROUNDS = 150 };

/* Of its exact size, so that a sanitizer sees a comparison that runs past the end. */
typedef struct sample {
    uint8_t *bytes;
    size_t size;
} sample;

static sample noise(uint64_t *seed, size_t size, size_t alphabet)
{
    uint8_t *const bytes = malloc(size);
    assert_non_null(bytes);
    for (size_t i = 0; i < size; i++) {
        bytes[i] = (uint8_t)random_below(seed, alphabet);
    }
    return (sample){bytes, size};
}

/* Noise with repeats of every length and distance, overlapping ones too. */
static sample mixture(uint64_t *seed, size_t size)
{
    const sample made = noise(seed, size, (size_t)1 << random_below(seed, 9));
    const size_t longest = (size_t)1 << random_below(seed, 18);
    for (size_t at = 1; at < size; at += random_below(seed, longest)) {
        const size_t distance = 1 + random_below(seed, random_below(seed, 2) || at < 20 ? at : 20);
        for (size_t left = 1 + random_below(seed, longest); left > 0 && at < size; left--, at++) {
            made.bytes[at] = made.bytes[at - distance];
        }
    }
    return made;
}

/* zstd cuts a frame into blocks of half the largest size. */
static sample random_sample(uint64_t *seed)
{
    static const size_t limits[] = {48, 2000, LARDER_MAX_BLOCK / 2 + 8, LARDER_MAX_BLOCK};
    const size_t limit = limits[random_below(seed, LARDER_COUNT(limits))];
    return mixture(seed, limit - random_below(seed, random_below(seed, 2) ? limit : 17));
}

static void matches_are_true_and_quick_to_decode(void **state)
{
    (void)state;
    uint64_t seed = 1;
    size_t total = 0;
    for (int round = 0; round < ROUNDS; round++) {
        const sample given = random_sample(&seed);
        match_finder *const finder = match_finder_new(1 + round % MOST_MATCH_EFFORT);
        const match_list list = match_finder_search(finder, given.bytes, given.size);
        size_t at = 0;
        size_t matched = 0;
        for (const ZSTD_Sequence *match = list.items; match < list.items + list.count; match++) {
            at += match->litLength;
            assert_in_range(match->offset, NEAREST_MATCH, at);
            assert_in_range(match->matchLength, SHORTEST_MATCH, given.size - at);
            assert_memory_equal(given.bytes + at, given.bytes + at - match->offset,
                                match->matchLength);
            at += match->matchLength;
            matched += match->matchLength;
        }
        assert_int_equal(list.matched_bytes, matched);
        total += list.count;
        free(finder);
        free(given.bytes);
    }
    assert_true(total > 10000);
}

/* Gives what is stored, having checked that it stands for the sample. */
static sample compress(compressor *packer, sample given)
{
    larder_block block = {.size = (uint32_t)given.size};
    uint8_t *const stored = malloc(given.size);
    uint8_t *const decoded = malloc(given.size);
    assert_true(stored != NULL && decoded != NULL);
    memcpy(stored, given.bytes, given.size);
    compressor_compress(packer, &block, stored);
    if (block.codec == LARDER_CODEC_ZSTD) {
        assert_true((size_t)block.stored_size * 100 <= given.size * 97);
        assert_int_equal(ZSTD_decompress(decoded, given.size, stored, block.stored_size),
                         given.size);
    } else {
        assert_int_equal(block.stored_size, given.size);
        memcpy(decoded, stored, given.size);
    }
    assert_memory_equal(decoded, given.bytes, given.size);
    free(decoded);
    return (sample){stored, block.stored_size};
}

static void a_frame_is_right_and_owes_nothing_to_earlier_ones(void **state)
{
    (void)state;
    uint64_t seed = 2;
    for (int level = 1; level <= MOST_MATCH_EFFORT + 1; level++) {
        compressor *const used = compressor_open(level);
        for (int round = 0; round < ROUNDS / 2; round++) {
            const sample given = random_sample(&seed);
            compressor *const unused = compressor_open(level);
            const sample first = compress(unused, given);
            const sample later = compress(used, given);
            assert_int_equal(first.size, later.size);
            assert_memory_equal(first.bytes, later.bytes, first.size);
            compressor_close(unused);
            free(first.bytes);
            free(later.bytes);
            free(given.bytes);
        }
        compressor_close(used);
    }
}

static void what_never_repeats_shrinks_only_for_a_small_alphabet(void **state)
{
    (void)state;
    static const struct {
        size_t alphabet, least_percent, most_percent;
    } cases[] = {{256, 100, 100}, {200, 100, 100}, {64, 75, 76}, {1, 0, 0}};
    uint64_t seed = 3;
    compressor *const packer = compressor_open(MOST_MATCH_EFFORT);
    for (size_t i = 0; i < LARDER_COUNT(cases); i++) {
        const sample given = noise(&seed, 100000, cases[i].alphabet);
        const sample stored = compress(packer, given);
        assert_in_range(stored.size / 1000, cases[i].least_percent, cases[i].most_percent);
        free(stored.bytes);
        free(given.bytes);
    }
    compressor_close(packer);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(matches_are_true_and_quick_to_decode),
        cmocka_unit_test(a_frame_is_right_and_owes_nothing_to_earlier_ones),
        cmocka_unit_test(what_never_repeats_shrinks_only_for_a_small_alphabet),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
