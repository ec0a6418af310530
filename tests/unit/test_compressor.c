/* Compressing blocks, and decoding them again. */
#include "support/random.h"
#include "support/testing.h"

#include "common/compiler.h"
#include "common/format/format.h"
#include "packer/write/compressor.h"
#include "packer/write/lz_write.h"

#include <zstd.h>

enum { ROUNDS = 150 };

/* Of its exact size, so that a sanitizer sees whatever runs past the end. */
typedef struct sample {
    uint8_t *bytes;
    size_t size;
} sample;

static sample room_for(size_t size)
{
    uint8_t *const bytes = malloc(size + (size == 0));
    assert_non_null(bytes);
    return (sample){bytes, size};
}

static sample noise(uint64_t *seed, size_t size, size_t alphabet)
{
    const sample made = room_for(size);
    for (size_t i = 0; i < size; i++) {
        made.bytes[i] = (uint8_t)random_below(seed, alphabet);
    }
    return made;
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

static sample random_sample(uint64_t *seed)
{
    static const size_t limits[] = {48, 300, 2000, LZ_FARTHEST + 40, LARDER_MAX_BLOCK};
    const size_t limit = limits[random_below(seed, LARDER_COUNT(limits))];
    return mixture(seed, limit - random_below(seed, random_below(seed, 2) ? limit : 17));
}

static sample copy_of(const uint8_t *bytes, size_t size)
{
    const sample made = room_for(size);
    memcpy(made.bytes, bytes, size);
    return made;
}

/* Gives whether the parts were sound. If so, they must stand for `expected`, unless that has only a
 * size. */
static bool decodes(larder_lz_parts parts, sample expected)
{
    const sample literals = copy_of(parts.literals, parts.literals_size);
    const sample records = copy_of(parts.records, parts.records_size);
    const sample out = room_for(expected.size);
    parts.literals = literals.bytes;
    parts.records = records.bytes;
    const bool sound = larder_lz_decode(&parts, out.bytes, out.size);
    if (sound && expected.bytes != NULL) {
        assert_memory_equal(out.bytes, expected.bytes, out.size);
    }
    free(literals.bytes);
    free(records.bytes);
    free(out.bytes);
    return sound;
}

static lz_parts_room room;

static void parts_decode_only_whole_and_to_their_own_size(void **state)
{
    (void)state;
    uint64_t seed = 1;
    size_t match_count = 0;
    for (int round = 0; round < ROUNDS; round++) {
        const sample given = random_sample(&seed);
        match_finder *const finder = match_finder_new(1 + round % MOST_MATCH_EFFORT);
        const match_list matches = match_finder_search(finder, given.bytes, given.size);
        const larder_lz_parts parts = lz_write_parts(matches, given.bytes, given.size, &room);
        assert_true(decodes(parts, given));
        assert_false(decodes(parts, (sample){NULL, given.size - 1}));
        assert_false(decodes(parts, (sample){NULL, given.size + 1}));

        larder_lz_parts altered = parts;
        altered.literals_size = random_below(&seed, parts.literals_size);
        assert_false(decodes(altered, given));
        altered = parts;
        altered.records_size += parts.records_size > 0 && round % 2 == 0 ? SIZE_MAX : 1;
        assert_false(decodes(altered, given));

        match_count += matches.count;
        free(finder);
        free(given.bytes);
    }
    assert_true(match_count > 10000);
}

static void a_match_cannot_reach_before_the_block(void **state)
{
    (void)state;
    static const uint8_t zeroes[400];
    /* The first is in the middle of a long block, and the second at its end. */
    for (uint32_t start = 100; start < sizeof zeroes; start += 290) {
        for (uint32_t excess = 0; excess <= 1; excess++) {
            const lz_match matches[] = {{start, 0 - excess, 5}, {start + 5, 0, 5}};
            const larder_lz_parts parts =
                lz_write_parts((match_list){matches, 2}, zeroes, sizeof zeroes, &room);
            assert_int_equal(decodes(parts, (sample){NULL, sizeof zeroes}), excess == 0);
        }
    }
}

static void expect_stands_for(larder_codec codec, sample stored, sample given)
{
    const sample scratch = room_for(LZ_PART_ROOM);
    larder_lz_parts parts;
    if (codec == LARDER_CODEC_LZ) {
        assert_true(larder_lz_split(stored.bytes, stored.size, &parts));
        if (parts.literals_are_zstd) {
            parts.literals_size =
                ZSTD_decompress(scratch.bytes, scratch.size, parts.literals, parts.literals_size);
            parts.literals = scratch.bytes;
        }
        assert_true(decodes(parts, given));
    } else {
        if (codec == LARDER_CODEC_ZSTD) {
            stored.size = ZSTD_decompress(scratch.bytes, scratch.size, stored.bytes, stored.size);
            stored.bytes = scratch.bytes;
        }
        assert_int_equal(stored.size, given.size);
        assert_memory_equal(stored.bytes, given.bytes, given.size);
    }
    free(scratch.bytes);
}

/* Gives what is stored, having checked that it stands for the sample. */
static sample compress(compressor *packer, sample given)
{
    larder_block block = {.size = (uint32_t)given.size};
    sample stored = copy_of(given.bytes, given.size);
    compressor_compress(packer, &block, stored.bytes);
    stored.size = block.stored_size;
    assert_int_equal(larder_is_compressed(block.codec), stored.size * 100 <= given.size * 97);
    expect_stands_for(block.codec, stored, given);
    return stored;
}

static void a_block_is_right_and_owes_nothing_to_earlier_ones(void **state)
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

static void a_quick_level_gives_zstd_only_a_large_block_of_repeats(void **state)
{
    (void)state;
    static const struct {
        size_t size, fresh_in_100;
        larder_codec codec;
    } cases[] = {
        {100000, 2, LARDER_CODEC_ZSTD}, {100000, 40, LARDER_CODEC_LZ}, {9000, 2, LARDER_CODEC_LZ}};
    uint64_t seed = 4;
    compressor *const packer = compressor_open(MOST_MATCH_EFFORT);
    for (size_t i = 0; i < LARDER_COUNT(cases); i++) {
        const sample given = noise(&seed, cases[i].size, 256);
        for (size_t at = 100; at < given.size; at++) {
            given.bytes[at] = given.bytes[at % 100 < cases[i].fresh_in_100 ? at : at - 100];
        }
        larder_block block = {.size = (uint32_t)given.size};
        compressor_compress(packer, &block, given.bytes);
        assert_int_equal(block.codec, cases[i].codec);
        free(given.bytes);
    }
    compressor_close(packer);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(parts_decode_only_whole_and_to_their_own_size),
        cmocka_unit_test(a_match_cannot_reach_before_the_block),
        cmocka_unit_test(a_block_is_right_and_owes_nothing_to_earlier_ones),
        cmocka_unit_test(what_never_repeats_shrinks_only_for_a_small_alphabet),
        cmocka_unit_test(a_quick_level_gives_zstd_only_a_large_block_of_repeats),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
