/* Every way to read a whole file, on every way that it can be stored. */
#include "served.h"

#include "common/hash.h"
#include "descriptors.h"
#include "seam.h"
#include "support/memory_reader.h"

static void check_load(const char *name, larder_bytes expected)
{
    uint64_t size = 1;
    expect_ok(larder_size(game.context, name, &size, &game.error));
    assert_int_equal(size, expected.size);
    assert_true(larder_exists(game.context, name, NULL));
    check_bytes(HERE, name, expected);
}

TEST(into_a_new_allocation)
{
    for_each_game_file_served_each_way(check_load);
}

static void check_read(const char *name, larder_bytes expected)
{
    const larder_asset asset = asset_named(name);
    char *buffer = scratch_memory(expected.size);
    size_t size = 1;
    if (expected.size > 0) {
        expect_status(
            larder_read(game.context, &asset, buffer, expected.size - 1, &size, &game.error),
            LARDER_BUFFER_TOO_SMALL);
        expect_message(name);
        assert_int_equal(size, expected.size);
    }
    expect_ok(larder_read(game.context, &asset, buffer, expected.size, NULL, &game.error));
    assert_true(memcmp(buffer, expected.data, expected.size) == 0);
}

TEST(into_the_callers_buffer)
{
    for_each_game_file_served_each_way(check_read);
}

typedef struct growing_buffer {
    larder_bytes bytes;
    int calls;
    bool refuses;
} growing_buffer;

static void *grow(void *user, size_t size)
{
    growing_buffer *buffer = user;
    buffer->calls++;
    buffer->bytes = (larder_bytes){scratch_memory(size), size};
    return buffer->refuses || size == 0 ? NULL : buffer->bytes.data;
}

static void check_read_into(const char *name, larder_bytes expected)
{
    const larder_asset asset = asset_named(name);
    growing_buffer buffer = {0};
    expect_ok(larder_read_into(game.context, &asset, grow, &buffer, &game.error));
    assert_int_equal(buffer.calls, 1);
    assert_int_equal(buffer.bytes.size, expected.size);
    assert_true(memcmp(buffer.bytes.data, expected.data, expected.size) == 0);

    buffer.refuses = true;
    expect_status(larder_read_into(game.context, &asset, grow, &buffer, &game.error),
                  expected.size ? LARDER_NO_MEMORY : LARDER_OK);
}

TEST(into_a_buffer_that_the_caller_grows)
{
    for_each_game_file_served_each_way(check_read_into);
}

static void check_content_hash(const char *name, larder_bytes expected)
{
    const larder_asset asset = asset_named(name);
    const larder_hash right = content_hash_of(expected.data, expected.size);
    larder_hash hash;
    expect_ok(larder_content_hash(game.context, &asset, &hash, &game.error));
    assert_memory_equal(&hash, &right, sizeof hash);
    larder_prefetch(game.context, &asset, 1);
}

TEST(as_a_content_hash)
{
    for_each_game_file_served_each_way(check_content_hash);
}

static void check_real_path(const char *name, larder_bytes expected)
{
    const larder_asset asset = asset_named(name);
    larder_path path;
    expect_ok(larder_real_path(game.context, &asset, &path, &game.error));
    const larder_bytes found = file_bytes(path.text);
    assert_int_equal(found.size, expected.size);
    assert_true(memcmp(found.data, expected.data, expected.size) == 0);
    assert_string_equal(larder_extension(path.text), larder_extension(name));
    if (asset.origin != LARDER_ORIGIN_PACKED) {
        assert_string_equal(path.text, fixture_path(text_of("game/%s", name)));
    }
    delete_tree("cache");
}

TEST(as_a_real_file)
{
    for_each_game_file_served_each_way(check_real_path);
}

static const char *real_path_of(const char *name)
{
    const larder_asset asset = asset_named(name);
    larder_path path;
    expect_ok(larder_real_path(game.context, &asset, &path, &game.error));
    return text_of("%s", path.text);
}

TEST(a_file_is_extracted_once_under_its_content_hash)
{
    mount_game();
    const larder_bytes text = game_file("text.txt");
    const larder_hash hash = content_hash_of(text.data, text.size);
    char hex[LARDER_HASH_HEX_SIZE];
    larder_hash_hex(&hash, hex);
    const char *path = real_path_of("text.txt");
    expect_holds(path, scratch_path("cache/"));
    expect_holds(path, hex);

    mount_game();
    fault_arm(&seam.writes, 0, false);
    assert_string_equal(real_path_of("text.txt"), path);
    assert_int_equal(seam.writes.calls, 0);
}

TEST(the_copies_of_versions_that_are_no_longer_mounted_go)
{
    mount_files("base", LIST("a.mp4", "b.mp4"));
    const char *const of_base = real_path_of("a.mp4");
    const char *const of_other = real_path_of("b.mp4");
    const char *previous = scratch_path("none");
    for (int version = 0; version < 5; version++) {
        const larder_layer mod = mount_files(text_of("v%d", version), LIST("a.mp4"));
        const char *const path = real_path_of("a.mp4");
        assert_string_equal(file_bytes(path).data, text_of("v%d:a.mp4", version));
        assert_true(path_exists(of_base) && path_exists(of_other) && !path_exists(previous));
        previous = path;
        unmount(mod);
    }
}

TEST(an_extracted_file_that_was_cut_short_is_made_again)
{
    mount_game();
    const char *path = real_path_of("text.txt");
    put_text(path + strlen(scratch_path("")), "cut");
    expect_same_as("text.txt", real_path_of("text.txt"));
}

TEST(a_pack_that_cannot_be_mapped_is_read_and_has_no_view)
{
    seam.cannot_map = true;
    expect_ok(larder_mount(game.context, fixture_path("game.lpak"),
                           &(larder_mount_options){.map = true}, NULL, &game.error));
    const larder_asset asset = asset_named("kept.raw");
    const void *data;
    expect_status(larder_view(game.context, &asset, &data, &game.error), LARDER_NOT_RAW);
    seam.cannot_map = false;
    expect_same_as("kept.raw", fixture_path("game/kept.raw"));
}

static const void *view_of(const char *name)
{
    const larder_asset asset = asset_named(name);
    const void *data = NULL;
    expect_ok(larder_view(game.context, &asset, &data, &game.error));
    assert_true(asset.size == 0 || memcmp(data, game_file(name).data, (size_t)asset.size) == 0);
    return data;
}

TEST(a_view_borrows_a_raw_asset_in_place)
{
    const larder_bytes pack = file_bytes(fixture_path("game.lpak"));
    larder_layer layer = 0;
    expect_ok(larder_mount_memory(game.context, pack.data, pack.size, NULL, &layer, &game.error));
    const size_t offset = (size_t)((const char *)view_of("kept.raw") - pack.data);
    assert_true(offset < pack.size);
    assert_int_equal(offset % 16, 0);
    view_of("noise.bin");
    view_of("empty.txt");
}

TEST(what_is_not_raw_in_memory_has_no_view)
{
    mount_game();
    const char *const names[] = {"text.txt", "mixed.bin", "sounds/click.ogg"};
    for (size_t i = 0; i < LARDER_COUNT(names); i++) {
        const larder_asset asset = asset_named(names[i]);
        const void *data = NULL;
        expect_status(larder_view(game.context, &asset, &data, &game.error), LARDER_NOT_RAW);
        expect_message(names[i]);
    }
}

static void check_range(const char *name, larder_bytes expected)
{
    const larder_asset asset = asset_named(name);
    const bool compressed =
        asset.origin == LARDER_ORIGIN_PACKED && (strstr(name, "text") || strstr(name, "mixed"));
    larder_range range;
    expect_status(larder_open_range(game.context, &asset, &range, &game.error),
                  compressed ? LARDER_NOT_RAW : LARDER_OK);
    if (!compressed) {
        assert_int_equal(range.size, expected.size);
        assert_true(memcmp(take_range(&range).data, expected.data, expected.size) == 0);
    }
}

TEST(a_raw_or_loose_asset_is_a_range_of_a_descriptor)
{
    mount_game();
    for_each_game_file(check_range);
    expect_ok(larder_mount(game.context, fixture_path("game.lpak"),
                           &(larder_mount_options){.map = true}, NULL, &game.error));
    for_each_game_file(check_range);
    set_live(LARDER_LIVE_FIRST);
    for_each_game_file(check_range);
}

TEST(a_pack_in_memory_has_no_descriptor)
{
    mount_files("pack", LIST("a.png"));
    const larder_asset asset = asset_named("a.png");
    larder_range range;
    expect_status(larder_open_range(game.context, &asset, &range, &game.error), LARDER_NOT_RAW);
}

TEST(a_missing_file_or_a_directory_has_no_size_and_no_bytes)
{
    mount_game();
    const char *const names[] = {"missing.txt", "twin", "sounds/"};
    for (size_t i = 0; i < LARDER_COUNT(names); i++) {
        uint64_t size = 0;
        expect_status(larder_size(game.context, names[i], &size, &game.error), LARDER_NOT_FOUND);
        larder_bytes bytes = {(char *)&size, 1};
        expect_status(larder_load(game.context, names[i], &bytes, &game.error), LARDER_NOT_FOUND);
        assert_true(bytes.data == NULL && bytes.size == 0);
        assert_false(larder_exists(game.context, names[i], &game.error));
        assert_int_equal(game.error.status, LARDER_NOT_FOUND);
    }
}

TEST(the_asset_of_a_miss_cannot_be_read)
{
    larder_asset asset;
    expect_ok(
        larder_resolve_many(game.context, &(larder_name){"a.png", 5}, 1, &asset, &game.error));
    char buffer[8];
    larder_stream *stream = NULL;
    expect_status(larder_read(game.context, &asset, buffer, sizeof buffer, NULL, &game.error),
                  LARDER_INVALID_ARGUMENT);
    expect_status(larder_stream_open(game.context, &asset, &stream, &game.error),
                  LARDER_INVALID_ARGUMENT);
}

TEST(an_asset_loads_without_being_sought_again)
{
    mount_files("pack", LIST("a.png", "hd/a.png"));
    const larder_asset asset = asset_named("a.png");
    set_resolutions(LIST("hd"));
    larder_bytes bytes;
    expect_ok(larder_load_asset(game.context, &asset, &bytes, &game.error));
    assert_string_equal(bytes.data, "pack:a.png");
    larder_free(game.context, bytes.data);
}

TEST(an_asset_can_be_read_after_its_pack_is_unmounted)
{
    const larder_layer layer = mount_fixture("v1.lpak");
    const larder_asset asset = asset_named("player");
    unmount(layer);
    char buffer[32] = "";
    expect_ok(larder_read(game.context, &asset, buffer, sizeof buffer, NULL, &game.error));
    assert_string_equal(buffer, "v1:hero.png");
    assert_string_equal(asset.path, "hero.png");
}

TEST(a_reader_is_asked_for_neighbouring_blocks_at_once)
{
    memory_reader pack = {.bytes = file_bytes(fixture_path("game.lpak"))};
    const larder_reader reader = reader_of(&pack);
    expect_ok(larder_mount_reader(game.context, &reader, NULL, NULL, &game.error));
    const char *const names[] = {"noise.bin", "mixed.bin", "kept.raw", "long.txt"};
    for (size_t i = 0; i < LARDER_COUNT(names); i++) {
        fault_arm(&pack.fault, 0, false);
        check_bytes(HERE, names[i], game_file(names[i]));
        assert_in_range(pack.fault.calls, 1, 1 + game_file(names[i]).size / (4 << 20));
    }
    close_game();
}

static larder_status reader_says;

static larder_status read_or_complain(void *pack, uint64_t offset, void *buffer, size_t size)
{
    memcpy(buffer, (const char *)pack + offset, size);
    return reader_says;
}

TEST(a_readers_failure_does_not_pass_for_an_answer_about_the_asset)
{
    const larder_bytes pack = file_bytes(fixture_path("game.lpak"));
    const larder_reader reader = {pack.size, read_or_complain, NULL, pack.data};
    reader_says = LARDER_OK;
    expect_ok(larder_mount_reader(game.context, &reader, NULL, NULL, &game.error));
    const larder_status misleading[] = {LARDER_NOT_FOUND, LARDER_BUFFER_TOO_SMALL, LARDER_NOT_RAW,
                                        LARDER_NOT_A_PACK, LARDER_WRONG_BASE};
    larder_bytes bytes;
    for (size_t i = 0; i < LARDER_COUNT(misleading); i++) {
        reader_says = misleading[i];
        expect_status(larder_load(game.context, "text.txt", &bytes, &game.error), LARDER_IO_ERROR);
        expect_message(larder_status_text(reader_says));
        expect_status(larder_mount_reader(game.context, &reader, NULL, NULL, &game.error),
                      LARDER_IO_ERROR);
    }
    reader_says = LARDER_NO_MEMORY;
    expect_status(larder_load(game.context, "text.txt", &bytes, &game.error), LARDER_NO_MEMORY);
}
