/* The four ways to mount a pack, and what each refuses. */
#include "served.h"

#include "common/bytes.h"
#include "common/hash.h"
#include "damage.h"
#include "descriptors.h"
#include "support/memory_reader.h"

static larder_status mount_bytes(larder_bytes pack)
{
    const larder_mount_options options = {.label = "download"};
    return larder_mount_memory(game.context, pack.data, pack.size, &options, NULL, &game.error);
}

/* The fixture v1.lpak with other bytes on both sides, as in an APK. */
static larder_range embed_pack(size_t offset)
{
    const larder_bytes pack = file_bytes(fixture_path("v1.lpak"));
    char *outer = scratch_memory(offset + pack.size + 5000);
    memcpy(outer + offset, pack.data, pack.size);
    put_bytes(text_of("%zu.apk", offset), outer, offset + pack.size + 5000);
    return (larder_range){open_descriptor(scratch_path(text_of("%zu.apk", offset))), offset,
                          pack.size};
}

TEST(a_relative_path_starts_at_the_root)
{
    const larder_bytes pack = file_bytes(fixture_path("v1.lpak"));
    put_bytes("root/packs/game.lpak", pack.data, pack.size);
    put_files("root/dlc", LIST("a.png"));
    mount_path("packs\\game.lpak");
    mount_path("dlc/");
    expect_finds("player", "v1:hero.png");
    expect_finds("a.png", "root/dlc:a.png");
}

TEST(memory_may_lie_at_any_alignment)
{
    const larder_bytes pack = file_bytes(fixture_path("small/plain.lpak"));
    for (size_t shift = 1; shift < 16; shift += 2) {
        char *memory = (char *)scratch_memory(pack.size + shift) + shift;
        memcpy(memory, pack.data, pack.size);
        reopen_game();
        expect_ok(mount_bytes((larder_bytes){memory, pack.size}));
        expect_finds("hero", "old:res/hd/a.png");
    }
}

TEST(a_range_may_start_anywhere_and_its_descriptor_may_be_closed)
{
    const size_t offsets[] = {0, 4, 4097, 70001};
    for (size_t i = 0; i < LARDER_COUNT(offsets); i++) {
        const larder_range range = embed_pack(offsets[i]);
        reopen_game();
        expect_ok(larder_mount_range(game.context, &range, NULL, NULL, &game.error));
        close(range.descriptor);
        expect_same_as("level.bin", fixture_path("v1/level.bin"));

        const larder_asset asset = asset_named("level.bin");
        larder_range inner;
        expect_ok(larder_open_range(game.context, &asset, &inner, &game.error));
        assert_memory_equal(take_range(&inner).data, file_bytes(fixture_path("v1/level.bin")).data,
                            (size_t)asset.size);
    }
}

TEST(a_range_past_its_file_is_refused)
{
    const larder_range good = embed_pack(100);
    const larder_range ranges[] = {{good.descriptor, 100, good.size + 5001},
                                   {good.descriptor, UINT64_MAX - 10, good.size},
                                   {good.descriptor, 100, UINT64_MAX},
                                   {-1, 0, good.size}};
    for (size_t i = 0; i < LARDER_COUNT(ranges); i++) {
        assert_int_not_equal(larder_mount_range(game.context, &ranges[i], NULL, NULL, &game.error),
                             LARDER_OK);
    }
    close(good.descriptor);
}

TEST(a_reader_serves_only_the_index_until_a_file_is_read)
{
    memory_reader source = {.bytes = file_bytes(fixture_path("v1.lpak"))};
    const larder_reader reader = reader_of(&source);
    larder_layer layer = 0;
    expect_ok(larder_mount_reader(game.context, &reader, NULL, &layer, &game.error));
    const size_t at_mount = source.bytes_read;
    assert_true(at_mount < 8192);
    assert_string_equal(asset_named("player").path, "hero.png");
    assert_int_equal(source.bytes_read, at_mount);
    expect_finds("player", "v1:hero.png");

    unmount(layer);
    assert_int_equal(source.closes, 0);
    larder_reclaim(game.context);
    assert_int_equal(source.closes, 1);
}

TEST(a_reader_is_closed_when_the_mount_fails)
{
    memory_reader source = {.bytes = game_file("text.txt")};
    const larder_reader reader = reader_of(&source);
    expect_status(larder_mount_reader(game.context, &reader, NULL, NULL, &game.error),
                  LARDER_NOT_A_PACK);
    assert_int_equal(source.closes, 1);
    const larder_mount_options senseless = {.struct_size = 1};
    expect_status(larder_mount_reader(game.context, &reader, &senseless, NULL, &game.error),
                  LARDER_INVALID_ARGUMENT);
    assert_int_equal(source.closes, 2);
}

TEST(a_reader_needs_no_close)
{
    memory_reader source = {.bytes = file_bytes(fixture_path("v1.lpak"))};
    larder_reader reader = reader_of(&source);
    reader.close = NULL;
    expect_ok(larder_mount_reader(game.context, &reader, NULL, NULL, &game.error));
    close_game();
}

TEST(each_wrong_file_has_its_own_status_and_changes_nothing)
{
    mount_files("pack", LIST("a.png"));
    const uint64_t generation = larder_generation(game.context);

    expect_status(larder_mount(game.context, "missing.lpak", NULL, NULL, &game.error),
                  LARDER_NOT_FOUND);
    expect_message("missing.lpak");
    expect_status(
        larder_mount(game.context, fixture_path("game/text.txt"), NULL, NULL, &game.error),
        LARDER_NOT_A_PACK);
    expect_message("text.txt");
    const larder_bytes pack = file_bytes(fixture_path("v1.lpak"));
    expect_status(mount_bytes((larder_bytes){pack.data, pack.size / 2}), LARDER_TRUNCATED);
    expect_message("download");
    expect_status(mount_bytes(file_bytes(fixture_path("small/encrypted.lpak"))), LARDER_WRONG_KEY);
    assert_int_not_equal(
        larder_mount(game.context, fixture_path("game/empty.txt"), NULL, NULL, NULL), LARDER_OK);

    assert_int_equal(larder_generation(game.context), generation);
    expect_finds("a.png", "pack:a.png");
}

/* The offsets are those of the trailer in docs/internals/format.md. */
static larder_status mount_with_trailer_bytes(size_t offset, const char *text)
{
    enum { CHECK_OFFSET = 160 };
    const larder_bytes pack = small_pack("plain");
    const larder_trailer fields = trailer_of(pack);
    uint8_t *trailer = (uint8_t *)pack.data + fields.index_offset + fields.index_size;
    memcpy(trailer + offset, text, strlen(text) + 1);
    larder_put64(trailer + CHECK_OFFSET, larder_hash64(trailer, CHECK_OFFSET));
    return mount_bytes(pack);
}

TEST(a_feature_or_a_version_from_the_future_is_refused_by_name)
{
    enum { FEATURES_OFFSET = 24, VERSION_OFFSET = 88 };
    expect_status(mount_with_trailer_bytes(FEATURES_OFFSET, "holograms"), LARDER_UNSUPPORTED);
    expect_message("holograms");
    expect_status(mount_with_trailer_bytes(VERSION_OFFSET, "\x02"), LARDER_UNSUPPORTED);
    expect_message("version 2");
}

TEST(a_pack_may_be_empty)
{
    mount_recipe(&(pack_recipe){.place = "empty"});
    expect_misses("a.png");
    expect_list("", "");
}

TEST(a_game_is_told_the_paths_that_a_pack_brings_and_takes_away)
{
    const larder_bytes pack =
        pack_of(&(pack_recipe){.place = "dlc", .paths = LIST("a.png", "ui/b.png")});
    path_log log = {0};
    const larder_mount_options options = {
        .struct_size = sizeof options, .on_change = log_path, .user = &log};
    larder_layer layer = 0;
    expect_ok(
        larder_mount_memory(game.context, pack.data, pack.size, &options, &layer, &game.error));
    assert_string_equal(logged_paths(&log), "a.png|ui/b.png");
    expect_ok(larder_unmount(game.context, layer, log_path, &log, &game.error));
    assert_string_equal(logged_paths(&log), "a.png|ui/b.png");
}
