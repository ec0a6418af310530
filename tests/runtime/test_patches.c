/* Patches in a running game. make_fixtures.py tells what each version changes. */
#include "support/suite.h"

#include "runtime/mount/edit.h"
#include "runtime/mount/mount.h"

#include <larder/inspect.h>

static larder_layer mount_base(const char *pack)
{
    put_text("root/same.ogg", "v1:same.ogg");
    put_text("root/tune.ogg", "v1:tune.ogg");
    set_live(LARDER_LIVE_OFF);
    return mount_fixture(pack);
}

static const char *changes_of(const char *patch)
{
    path_log log = {0};
    const larder_mount_options options = {.on_change = log_path, .user = &log};
    expect_ok(larder_mount(game.context, fixture_path(patch), &options, NULL, &game.error));
    return logged_paths(&log);
}

static void expect_version_1(void)
{
    expect_finds("maps/one.tmx", "v1:maps/one.tmx");
    expect_finds("player", "v1:hero.png");
    expect_finds("ex", "v1:gone.txt");
    expect_finds("tune.ogg", "v1:tune.ogg");
    expect_same_as("level.bin", fixture_path("v1/level.bin"));
    expect_list("", "gone.txt|hero.png|level.bin|maps/|old/|same.ogg|tune.ogg");
}

static void expect_version_2(void)
{
    expect_finds("maps/one.tmx", "v2:maps/one.tmx");
    expect_finds("player", "v1:maps/tiles.png");
    expect_finds("hero.png", "v2:hd/hero.png");
    expect_misses("gone.txt");
    expect_misses("old/name.txt");
    assert_null(larder_alias_target(game.context, "ex"));
    expect_text("new/name.txt", "v1:old/name.txt");
    expect_finds("same.ogg", "v1:same.ogg");
    expect_finds("tune.ogg", "v2:tune.ogg");
    expect_same_as("level.bin", fixture_path("v2/level.bin"));
    expect_list("", "hd/|hero.png|level.bin|maps/|new/|same.ogg|tune.ogg");
}

TEST(a_patch_joins_the_layer_of_its_base)
{
    const larder_layer base = mount_base("v1.lpak");
    expect_version_1();
    assert_int_equal(mount_fixture("v2.patch.lpak"), base);
    expect_version_2();
    assert_int_equal(asset_named("maps/one.tmx").layer, base);
    unmount(base);
    expect_misses("maps/one.tmx");
}

TEST(a_patch_fits_its_base_however_that_was_stored)
{
    mount_base("v1-repacked.lpak");
    mount_fixture("v2.patch.lpak");
    expect_version_2();
}

static void note_id(void *user, const larder_layer_info *info)
{
    if (info->is_pack) {
        *(larder_hash *)user = info->id;
    }
}

TEST(a_patched_layer_has_the_id_of_the_new_pack)
{
    larder_hash ids[2] = {0};
    mount_fixture("v2.lpak");
    larder_each_layer(game.context, note_id, &ids[0]);
    reopen_game();
    mount_base("v1.lpak");
    mount_fixture("v2.patch.lpak");
    larder_each_layer(game.context, note_id, &ids[1]);
    assert_memory_equal(&ids[0], &ids[1], sizeof ids[0]);
}

TEST(a_patch_stays_behind_the_layers_in_front_of_its_base)
{
    mount_base("v1.lpak");
    mount_files("mod", LIST("maps/one.tmx"));
    mount_fixture("v2.patch.lpak");
    expect_finds("maps/one.tmx", "mod:maps/one.tmx");
}

TEST(a_newer_patch_replaces_an_older_one_and_brings_its_rules)
{
    mount_base("v1.lpak");
    mount_files("later", LIST("a.png"));
    mount_fixture("v2.patch.lpak");
    mount_fixture("v3.patch.lpak");
    expect_finds("maps/one.tmx", "v3:maps/one.tmx");
    expect_finds("player", "v1:hero.png");
    expect_finds("gone.txt", "v1:gone.txt");
    expect_finds("BONUS.txt", "v3:extra/bonus.txt");
    mount_fixture("v2.patch.lpak");
    expect_strings(larder_search_paths(game.context), "");
}

TEST(each_step_tells_the_paths_that_it_changes)
{
    const larder_layer base = mount_base("v1.lpak");
    /* A new resolution moves "hero.png", and the alias "player" moves to maps/tiles.png. */
    assert_string_equal(changes_of("v2.patch.lpak"),
                        "gone.txt|hd/hero.png|hero.png|level.bin|maps/one.tmx|maps/tiles.png|new/"
                        "name.txt|old/name.txt|tune.ogg");
    /* What only the older patch had changed goes back, and so changes too. */
    assert_string_equal(changes_of("v3.patch.lpak"),
                        "extra/bonus.txt|gone.txt|hd/hero.png|hero.png|level.bin|maps/one.tmx|maps/"
                        "tiles.png|new/name.txt|old/name.txt|tune.ogg");
    assert_string_equal(changes_of("v3.patch.lpak"), "");

    path_log log = {0};
    expect_ok(larder_remove_patch(game.context, base, log_path, &log, &game.error));
    assert_string_equal(logged_paths(&log), "extra/bonus.txt|maps/one.tmx");
    expect_version_1();
}

static void reload_the_map(void *user, const char *path)
{
    if (strcmp(path, "maps/one.tmx") == 0) {
        expect_finds(path, "v2:maps/one.tmx");
        larder_refresh(game.context);
        *(bool *)user = true;
    }
}

TEST(a_game_may_reload_while_it_is_told)
{
    mount_base("v1.lpak");
    bool reloaded = false;
    const larder_mount_options options = {.on_change = reload_the_map, .user = &reloaded};
    expect_ok(
        larder_mount(game.context, fixture_path("v2.patch.lpak"), &options, NULL, &game.error));
    assert_true(reloaded);
}

TEST(rolling_back_needs_a_mounted_layer)
{
    const larder_layer base = mount_base("v1.lpak");
    expect_ok(larder_remove_patch(game.context, base, NULL, NULL, &game.error));
    expect_version_1();
    expect_status(larder_remove_patch(game.context, base + 1, NULL, NULL, &game.error),
                  LARDER_INVALID_ARGUMENT);
}

TEST(a_patch_for_another_base_is_refused)
{
    const char *patch = fixture_path("v3.patch.lpak");
    expect_status(larder_mount(game.context, patch, NULL, NULL, &game.error), LARDER_WRONG_BASE);
    mount_base("v2.lpak");
    expect_status(larder_mount(game.context, patch, NULL, NULL, &game.error), LARDER_WRONG_BASE);
    expect_message("v3.patch.lpak");
    expect_finds("maps/one.tmx", "v2:maps/one.tmx");
}

TEST(a_download_cut_short_leaves_the_game_on_the_patch_that_it_had)
{
    mount_base("v1.lpak");
    mount_fixture("v2.patch.lpak");
    const larder_bytes patch = file_bytes(fixture_path("v3.patch.lpak"));
    for (size_t size = 1; size < patch.size; size++) {
        expect_status(larder_mount_memory(game.context, patch.data, size, NULL, NULL, &game.error),
                      LARDER_TRUNCATED);
    }
    expect_version_2();
}

TEST(a_carried_loose_file_becomes_a_verified_copy)
{
    mount_base("v1.lpak");
    mount_fixture("v2.patch.lpak");
    const larder_asset asset = asset_named("tune.ogg");
    assert_int_equal(asset.origin, LARDER_ORIGIN_LOOSE);
    larder_path path;
    expect_ok(larder_real_path(game.context, &asset, &path, &game.error));
    expect_holds(path.text, scratch_path("cache/"));
    assert_string_equal(file_bytes(path.text).data, "v2:tune.ogg");

    larder_path full;
    larder_full_path(game.context, &asset, &full);
    assert_string_equal(full.text, path.text);
    expect_finds(full.text, "v2:tune.ogg");

    /* The same size, so only its hash tells. */
    put_text(path.text + strlen(scratch_path("")), "v2:tune.bad");
    reopen_game();
    mount_base("v1.lpak");
    mount_fixture("v2.patch.lpak");
    const larder_asset again = asset_named("tune.ogg");
    expect_ok(larder_real_path(game.context, &again, &path, &game.error));
    assert_string_equal(file_bytes(path.text).data, "v2:tune.ogg");
}

static void expect_stream_of(larder_stream *stream, const char *fixture)
{
    const larder_bytes file = file_bytes(fixture_path(fixture));
    char *buffer = scratch_memory(file.size + 1);
    size_t count = 0;
    expect_ok(larder_stream_read(stream, buffer, file.size + 1, &count, &game.error));
    assert_int_equal(count, file.size);
    assert_true(memcmp(buffer, file.data, count) == 0);
    larder_stream_close(stream);
}

TEST(a_stream_keeps_the_version_that_it_opened)
{
    const larder_layer base = mount_base("v1.lpak");
    larder_stream *first = stream_named("level.bin");
    mount_fixture("v2.patch.lpak");
    larder_stream *second = stream_named("level.bin");
    mount_fixture("v3.patch.lpak");
    unmount(base);
    larder_reclaim(game.context);
    expect_stream_of(first, "v1/level.bin");
    expect_stream_of(second, "v2/level.bin");
}

TEST(a_file_spread_over_base_and_patch_has_no_view)
{
    mount_base("v1.lpak");
    mount_fixture("v2.patch.lpak");
    const larder_asset asset = asset_named("level.bin");
    const void *data = NULL;
    expect_status(larder_view(game.context, &asset, &data, &game.error), LARDER_NOT_RAW);
    larder_range range;
    expect_status(larder_open_range(game.context, &asset, &range, &game.error), LARDER_NOT_RAW);
    larder_prefetch(game.context, &asset, 1);
}

static larder_status mount_pair(const char *pack, const char *patch)
{
    return larder_mount_pair(game.context, fixture_path(pack), fixture_path(patch),
                             &(larder_mount_options){0}, &game.error);
}

TEST(a_pack_is_mounted_with_its_own_patch_or_not_at_all)
{
    expect_status(mount_pair("v1.lpak", "small/plain.patch.lpak"), LARDER_WRONG_BASE);
    expect_status(mount_pair("v1.lpak", "v1.lpak"), LARDER_WRONG_BASE);
    expect_status(mount_pair("v2.patch.lpak", "v2.patch.lpak"), LARDER_WRONG_BASE);
    expect_status(mount_pair("v1.lpak", "absent.lpak"), LARDER_NOT_FOUND);
    expect_list("", "");
    expect_ok(mount_pair("small/plain.lpak", "small/plain.patch.lpak"));
    const char *const together = listed(larder_walk, "");
    reopen_game();
    mount_fixture("small/plain.lpak");
    assert_string_not_equal(listed(larder_walk, ""), together);
    mount_fixture("small/plain.patch.lpak");
    expect_walk("", together);
}

static larder_status mount_with(const char *fixture, larder_mount_options options)
{
    return larder_mount(game.context, fixture_path(fixture), &options, NULL, &game.error);
}

TEST(a_pair_honours_its_options)
{
    const larder_mount_options options = {.mount_point = "old", .label = "one", .verify = true};
    expect_ok(larder_mount_pair(game.context, fixture_path("v1.lpak"),
                                fixture_path("v2.patch.lpak"), &options, &game.error));
    expect_list("", "old/");
    expect_text("old/maps/one.tmx", "v2:maps/one.tmx");

    const larder_bytes pack = file_bytes(fixture_path("v1.lpak"));
    pack.data[pack.size / 2] ^= 1;
    put_bytes("bad.lpak", pack.data, pack.size);
    expect_status(larder_mount_pair(game.context, scratch_path("bad.lpak"),
                                    fixture_path("v2.patch.lpak"), &options, &game.error),
                  LARDER_DAMAGED);
    expect_message("one: ");
}

TEST(a_patch_that_cannot_stay_where_it_is_told_to_is_refused)
{
    mount_base("v1.lpak");
    expect_status(mount_with("v2.patch.lpak", (larder_mount_options){.mount_point = "mods/x"}),
                  LARDER_INVALID_ARGUMENT);
    expect_message("outside the mount point mods/x/");
    expect_status(mount_with("v2.patch.lpak", (larder_mount_options){.behind = true}),
                  LARDER_INVALID_ARGUMENT);
    expect_version_1();
}

TEST(a_mount_point_tells_which_copy_of_a_pack_is_patched)
{
    expect_ok(mount_with("v1.lpak", (larder_mount_options){.mount_point = "a", .behind = true}));
    expect_ok(mount_with("v1.lpak", (larder_mount_options){.mount_point = "b"}));
    expect_ok(
        mount_with("v2.patch.lpak", (larder_mount_options){.mount_point = "a", .behind = true}));
    expect_text("a/maps/one.tmx", "v2:maps/one.tmx");
    expect_text("b/maps/one.tmx", "v1:maps/one.tmx");
}

TEST(a_held_layer_takes_a_patch_only_by_name)
{
    const larder_layer base = mount_base("v1.lpak");
    larder_hold_layer(game.context, base);
    expect_ok(mount_with("v2.patch.lpak", (larder_mount_options){.replace = base}));
    expect_status(mount_with("v3.patch.lpak", (larder_mount_options){0}), LARDER_BUSY);
    expect_version_2();
}

TEST(a_directory_tells_its_files_and_has_its_label)
{
    put_files("mod", LIST("a.png", "ui/b.png"));
    path_log log = {0};
    larder_layer layer;
    const larder_mount_options options = {
        .on_change = log_path, .user = &log, .mount_point = "m", .label = "Hats"};
    expect_ok(larder_mount(game.context, scratch_path("mod"), &options, &layer, &game.error));
    assert_string_equal(logged_paths(&log), "m/a.png|m/ui/b.png");
    larder_bytes text;
    expect_ok(larder_explain(game.context, "m/a.png", &text, &game.error));
    expect_holds(text.data, "Hats");
    larder_free(game.context, text.data);
    expect_ok(larder_unmount(game.context, layer, log_path, &log, &game.error));
    assert_string_equal(logged_paths(&log), "m/a.png|m/ui/b.png");
}
