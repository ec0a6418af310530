/* What calls cost: allocations, locks and system calls, and memory that stays flat. */
#include "served.h"

#include "seam.h"

static void expect_free_lookups(larder_strings names, larder_status status)
{
    fault_arm(&game.heap.fault, 0, false);
    fault_arm(&seam.reads, 0, false);
    fault_arm(&seam.locks, 0, false);
    for (size_t i = 0; i < names.count; i++) {
        const larder_name name = {names.items[i], strlen(names.items[i])};
        larder_asset asset;
        expect_status(larder_resolve(game.context, name.text, &asset, &game.error), status);
        expect_ok(larder_resolve_many(game.context, &name, 1, &asset, &game.error));
    }
    assert_int_equal(game.heap.fault.calls, 0);
    assert_int_equal(seam.reads.calls, 0);
    assert_int_equal(seam.locks.calls, 0);
}

TEST(a_packed_lookup_takes_no_lock_allocation_or_system_call)
{
    const larder_strings names =
        LIST("hero.png", "player", "./maps\\one.tmx", "same.ogg", scratch_path("root/hero.png"));
    mount_fixture("v1.lpak");
    expect_free_lookups(names, LARDER_OK);
    mount_fixture("unicode.lpak");
    expect_free_lookups(LIST("nai\xCC\x88ve.txt"), LARDER_OK);
    mount_fixture("v2.patch.lpak");
    expect_free_lookups(names, LARDER_OK);
    set_search_paths(LIST("never", "seen"));
    set_aliases(LIST("player", "hero.png"));
    expect_free_lookups(names, LARDER_OK);
}

TEST(nor_does_a_miss_with_the_live_fallback_off)
{
    mount_fixture("v1.lpak");
    set_live(LARDER_LIVE_OFF);
    expect_free_lookups(LIST("missing.png", "maps", "../a.png", "HERO.png"), LARDER_NOT_FOUND);
    expect_ok(larder_set_ignore_case(game.context, true, &game.error));
    expect_free_lookups(LIST("missing.png"), LARDER_NOT_FOUND);
    expect_free_lookups(LIST("HERO.png", "Maps/One.tmx"), LARDER_OK);
}

TEST(mounting_takes_little_memory_and_no_decoder)
{
    enum { COUNT = 20000 };
    const char **paths = scratch_memory(COUNT * sizeof *paths);
    for (int i = 0; i < COUNT; i++) {
        paths[i] = text_of("art/%d.png", i);
    }
    game.heap.cap = game.heap.bytes + 64 * 1024;
    mount_files("pack", (larder_strings){paths, COUNT});
    expect_finds("art/19999.png", "pack:art/19999.png");
}

TEST(a_file_takes_the_size_of_its_index_unless_it_is_mapped)
{
    enum { COUNT = 20000 };
    const larder_index_plan plan = {.files = numbered_files(COUNT), .file_count = COUNT};
    larder_bytes pack;
    expect_ok(build_pack_from_plan(&plan, (larder_bytes){"", 0}, &pack, &game.error));
    put_bytes("index.lpak", scratch_adopt(pack.data), pack.size);
    game.heap.cap = game.heap.bytes + pack.size + 64 * 1024;
    mount_path(scratch_path("index.lpak"));
    assert_true(larder_exists(game.context, "0019999", &game.error));
#ifndef __EMSCRIPTEN__
    reopen_game();
    game.heap.cap = game.heap.bytes + 64 * 1024;
    expect_ok(larder_mount(game.context, scratch_path("index.lpak"),
                           &(larder_mount_options){.map = true}, NULL, &game.error));
#endif
}

TEST(setting_what_is_set_costs_nothing)
{
    size_t settled = 0;
    for (int round = 0; round < 10; round++) {
        set_search_paths(LIST("res"));
        set_resolutions(LIST("hd", "sd"));
        set_aliases(LIST("hero", "a.png"));
        set_live(LARDER_LIVE_FIRST);
        expect_ok(larder_add_search_path(game.context, "res", LARDER_FRONT, &game.error));
        expect_ok(larder_set_ignore_case(game.context, true, &game.error));
        expect_ok(larder_set_root(game.context, scratch_path("root"), &game.error));
        settled = round == 0 ? game.heap.bytes : settled;
        assert_int_equal(game.heap.bytes, settled);
    }
}

static void play_a_level(int level)
{
    const larder_layer pack = mount_fixture("v1.lpak");
    mount_fixture("v2.patch.lpak");
    const larder_layer mod = mount_path(scratch_path("mod"));
    set_resolutions(LIST(text_of("r%03d", level)));
    set_aliases(LIST(text_of("a%03d", level), "a.png"));
    expect_finds(text_of("a%03d", level), "mod:a.png");
    expect_finds("maps/one.tmx", "v2:maps/one.tmx");
    larder_refresh(game.context);
    unmount(mod);
    unmount(pack);
}

TEST(reclaiming_keeps_memory_flat)
{
    put_files("mod", LIST("a.png"));
    size_t settled = 0;
    for (int level = 0; level < 100; level++) {
        play_a_level(level);
        larder_reclaim(game.context);
        settled = level == 1 ? game.heap.bytes : settled;
        assert_true(level < 1 || game.heap.bytes <= settled);
    }
}

TEST(looking_up_and_reading_again_and_again_keeps_nothing)
{
    mount_game();
    set_live(LARDER_LIVE_LAST);
    mount_directory("mod", LIST("a.png"));
    size_t settled = 0;
    for (int round = 0; round < 50; round++) {
        expect_same_as("text.txt", fixture_path("game/text.txt"));
        expect_finds("a.png", "mod:a.png");
        expect_misses(text_of("%d.png", round));
        settled = round == 0 ? game.heap.bytes : settled;
        assert_int_equal(game.heap.bytes, settled);
    }
}

TEST(what_is_in_force_outlasts_a_reclaim)
{
    mount_fixture("v1.lpak");
    mount_fixture("v2.patch.lpak");
    mount_directory("mod", LIST("sd/a.png"));
    set_aliases(LIST("hero", "a.png"));
    set_resolutions(LIST("sd"));
    for (int round = 0; round < 2; round++) {
        expect_finds("hero", "mod:sd/a.png");
        expect_finds("maps/one.tmx", "v2:maps/one.tmx");
        larder_reclaim(game.context);
    }
}
