/* Sizes past 4 GiB, real and only claimed, within a cap on memory. */
#include "support/suite.h"

#include "common/hash.h"

enum { CAP = 16 * 1024 * 1024, BLOCK_COUNT = 20 * 1024 };
#define FIVE_GIB ((uint64_t)BLOCK_COUNT * LARDER_MAX_BLOCK)

/* The one file of a pack that is only a formula. Blocks repeat every third time, which 4 GiB is no
 * multiple of, so an offset cut to 32 bits reads other bytes. */
static uint8_t imagined_byte(uint64_t offset)
{
    return (uint8_t)(offset / LARDER_MAX_BLOCK % 3 + offset);
}

/* `user` is what follows the file: the index and the trailer. */
static larder_status read_imagined(void *user, uint64_t offset, void *buffer, size_t size)
{
    const larder_bytes *tail = user;
    uint8_t *out = buffer;
    for (uint64_t at = offset; at < offset + size; at++) {
        *out++ = at < FIVE_GIB ? imagined_byte(at) : (uint8_t)tail->data[at - FIVE_GIB];
    }
    return LARDER_OK;
}

static larder_block *imagined_blocks(void)
{
    uint64_t hashes[3];
    uint8_t *bytes = scratch_memory(LARDER_MAX_BLOCK);
    for (size_t i = 0; i < 3; i++) {
        read_imagined(NULL, i * LARDER_MAX_BLOCK, bytes, LARDER_MAX_BLOCK);
        hashes[i] = larder_hash64(bytes, LARDER_MAX_BLOCK);
    }
    larder_block *blocks = scratch_memory(BLOCK_COUNT * sizeof *blocks);
    for (size_t i = 0; i < BLOCK_COUNT; i++) {
        const uint64_t start = (uint64_t)i * LARDER_MAX_BLOCK;
        blocks[i] = (larder_block){
            start, start, hashes[i % 3], LARDER_MAX_BLOCK, LARDER_MAX_BLOCK, LARDER_CODEC_RAW};
    }
    return blocks;
}

static void mount_imagined_pack(void)
{
    const larder_file file = {
        .path = "huge.bin", .path_length = 8, .size = FIVE_GIB, .block_count = BLOCK_COUNT};
    const larder_index_plan plan = {
        .files = &file, .file_count = 1, .blocks = imagined_blocks(), .block_count = BLOCK_COUNT};
    larder_bytes *tail = scratch_memory(sizeof *tail);
    expect_ok(build_pack_from_plan(&plan, (larder_bytes){0}, tail, &game.error));
    scratch_adopt(tail->data);

    const size_t index_size = tail->size - LARDER_TRAILER_SIZE - ZIP_END_SIZE;
    const larder_trailer trailer = {.index_offset = FIVE_GIB,
                                    .index_size = index_size,
                                    .index_hash = larder_hash64(tail->data, index_size)};
    larder_trailer_encode(&trailer, (uint8_t *)tail->data + index_size);
    const larder_reader reader = {FIVE_GIB + tail->size, read_imagined, NULL, tail};
    expect_ok(larder_mount_reader(game.context, &reader, NULL, NULL, &game.error));
}

TEST(an_asset_of_five_gibibytes_streams_from_a_pack_as_large)
{
    game.heap.cap = CAP;
    mount_imagined_pack();
    assert_int_equal(asset_named("huge.bin").size, FIVE_GIB);
    larder_stream *stream = stream_named("huge.bin");
    assert_int_equal(larder_stream_size(stream), FIVE_GIB);

    const uint64_t offsets[] = {FIVE_GIB - 16, ((uint64_t)1 << 32) - 8, ((uint64_t)1 << 31) - 8, 0};
    for (size_t i = 0; i < LARDER_COUNT(offsets); i++) {
        uint8_t actual[16];
        uint8_t expected[16];
        size_t count = 0;
        expect_ok(larder_stream_seek(stream, (int64_t)offsets[i], LARDER_SEEK_SET, &game.error));
        expect_ok(larder_stream_read(stream, actual, sizeof actual, &count, &game.error));
        read_imagined(NULL, offsets[i], expected, sizeof expected);
        assert_memory_equal(actual, expected, sizeof actual);
        assert_int_equal(larder_stream_tell(stream), offsets[i] + sizeof actual);
    }
    larder_stream_close(stream);

    larder_bytes bytes;
    const larder_status status = larder_load(game.context, "huge.bin", &bytes, &game.error);
    assert_true(status == LARDER_NO_MEMORY || status == LARDER_OVER_LIMIT);
}

static void *never_grow(void *user, size_t size)
{
    *(size_t *)user = size;
    return NULL;
}

/* Its one block is a zstd frame of one run, which gives 128 KiB of 'a'. */
static void mount_claim(uint64_t file_size, uint32_t block_size)
{
    static char frame[] = "\x28\xB5\x2F\xFD\x00\x38\x03\x00\x10"
                          "a";
    const larder_block block = {
        .stored_size = sizeof frame - 1, .size = block_size, .codec = LARDER_CODEC_ZSTD};
    const larder_file file = {
        .path = "bomb", .path_length = 4, .size = file_size, .block_count = 1};
    const larder_index_plan plan = {
        .files = &file, .file_count = 1, .blocks = &block, .block_count = 1};
    larder_bytes pack = {0};
    expect_ok(
        build_pack_from_plan(&plan, (larder_bytes){frame, sizeof frame - 1}, &pack, &game.error));
    scratch_adopt(pack.data);
    reopen_game();
    expect_ok(larder_mount_memory(game.context, pack.data, pack.size, NULL, NULL, &game.error));
}

/* Damage may be seen at the lookup or at the read, but before the game is asked for the room. */
static void expect_claim_refused(uint64_t file_size, uint32_t block_size)
{
    mount_claim(file_size, block_size);
    larder_bytes bytes;
    expect_status(larder_load(game.context, "bomb", &bytes, &game.error), LARDER_DAMAGED);
    larder_asset asset;
    if (larder_resolve(game.context, "bomb", &asset, NULL) == LARDER_OK) {
        size_t asked = 0;
        assert_int_not_equal(larder_read_into(game.context, &asset, never_grow, &asked, NULL),
                             LARDER_OK);
        assert_true(asked <= LARDER_MAX_BLOCK);
    }
}

TEST(a_claim_of_a_huge_decoded_size_is_damage)
{
    enum { TRUE_SIZE = 128 * 1024 };
    game.heap.cap = CAP;
    game.options.skip_checks = true;
    mount_claim(TRUE_SIZE, TRUE_SIZE);
    expect_text("bomb", repeated("a", TRUE_SIZE));

    expect_claim_refused(FIVE_GIB, TRUE_SIZE);
    expect_claim_refused(UINT64_MAX, TRUE_SIZE);
    expect_claim_refused(((uint64_t)1 << 32) + TRUE_SIZE, TRUE_SIZE);
    expect_claim_refused(UINT32_MAX, UINT32_MAX);
    expect_claim_refused(LARDER_MAX_BLOCK + 1, LARDER_MAX_BLOCK + 1);
    /* The frame gives less than is claimed, and then more. */
    expect_claim_refused(LARDER_MAX_BLOCK, LARDER_MAX_BLOCK);
    expect_claim_refused(10, 10);
}
