/* Any allocation, read or write may fail. */
#include "sweep.h"

#include "damage.h"
#include "seam.h"
#include "support/memory_reader.h"
#include "support/zip_builder.h"

#include <larder/inspect.h>
#include <larder/zip.h>

static const fault_kind allocation = {&game.heap.fault, LARDER_NO_MEMORY};
static const fault_kind disk_read = {&seam.reads, LARDER_IO_ERROR};
static const fault_kind disk_write = {&seam.writes, LARDER_DISK_FULL};

static larder_layer base;
static memory_reader reader_source;

/* ---- States to start from -------------------------------------------------------------------- */

static void with_nothing(void)
{
}

static void with_a_pack(void)
{
    base = mount_fixture("small/plain.lpak");
}

static void with_a_patch(void)
{
    with_a_pack();
    mount_fixture("small/plain.patch.lpak");
}

static void with_literals_in_zstd(void)
{
    mount_fixture("digits.lpak");
}

static void with_live_files(void)
{
    set_live(LARDER_LIVE_LAST);
    mount_path(scratch_path("mod"));
    set_aliases(LIST("hero", "res/a.png"));
    expect_ok(larder_set_ignore_case(game.context, true, &game.error));
}

static void with_an_old_save(void)
{
    delete_tree("cache");
    put_text("saves/a.sav", "old");
    with_a_pack();
    mount_path(scratch_path("saves"));
}

static void while_recording(void)
{
    with_a_pack();
    expect_ok(larder_record(game.context, true, &game.error));
    asset_named("hero");
}

/* ---- Changes --------------------------------------------------------------------------------- */

static larder_status mount_pack(void)
{
    return larder_mount(game.context, fixture_path("small/plain.lpak"), NULL, NULL, &game.error);
}

static larder_status mount_patch(void)
{
    path_log log = {0};
    const larder_mount_options options = {.on_change = log_path, .user = &log};
    const larder_status status = larder_mount(game.context, fixture_path("small/plain.patch.lpak"),
                                              &options, NULL, &game.error);
    assert_true(status == LARDER_OK || log.count == 0);
    return status;
}

static larder_status mount_reader(void)
{
    const larder_reader reader = reader_of(&reader_source);
    return larder_mount_reader(game.context, &reader, NULL, NULL, &game.error);
}

static larder_status mount_mod(void)
{
    return larder_mount(game.context, scratch_path("mod"), NULL, NULL, &game.error);
}
static larder_status unmount_base(void)
{
    return larder_unmount(game.context, base, NULL, NULL, &game.error);
}
static larder_status roll_back(void)
{
    return larder_remove_patch(game.context, base, NULL, NULL, &game.error);
}
static larder_status change_search_paths(void)
{
    return larder_set_search_paths(game.context, LIST(scratch_path("mod"), "x").items, 2,
                                   &game.error);
}
static larder_status add_search_path(void)
{
    return larder_add_search_path(game.context, "res/hd", LARDER_FRONT, &game.error);
}
static larder_status change_resolutions(void)
{
    return larder_set_resolutions(game.context, LIST("sd").items, 1, &game.error);
}
static larder_status add_resolution(void)
{
    return larder_add_resolution(game.context, "", LARDER_FRONT, &game.error);
}
static larder_status change_aliases(void)
{
    return larder_set_aliases(game.context, &(larder_alias){"hero", "long.txt"}, 1, &game.error);
}
static larder_status ignore_case(void)
{
    return larder_set_ignore_case(game.context, true, &game.error);
}
static larder_status go_live(void)
{
    return larder_set_live_fallback(game.context, LARDER_LIVE_FIRST, &game.error);
}
static larder_status move_root(void)
{
    return larder_set_root(game.context, scratch_path("mod"), &game.error);
}
static larder_status move_saves(void)
{
    return larder_set_writable_directory(game.context, scratch_path("mod"), &game.error);
}
static larder_status record(void)
{
    return larder_record(game.context, true, &game.error);
}
static larder_status write_trace(void)
{
    return larder_write_trace(game.context, "trace.txt", &game.error);
}
static larder_status write_save(void)
{
    return larder_write_text(game.context, "a.sav", "the new save", &game.error);
}

static larder_status extract(void)
{
    larder_asset asset;
    larder_path path;
    larder_status status = larder_resolve(game.context, "long.txt", &asset, &game.error);
    if (status == LARDER_OK) {
        status = larder_real_path(game.context, &asset, &path, &game.error);
    }
    if (status == LARDER_OK) {
        /* The sweep is over, and must not fail the test's own reading. */
        seam.reads.failing_call = 0;
        assert_string_equal(file_bytes(path.text).data, repeated("larder\n", 40));
    }
    return status;
}

static void put_live_files(void)
{
    put_files("mod", LIST("long.txt", "res/a.png"));
    put_files("root", LIST("live.txt"));
}

/* ---- The sweeps ------------------------------------------------------------------------------ */

TEST(any_allocation_of_open)
{
    close_game();
    larder_status status = LARDER_NO_MEMORY;
    for (size_t nth = 1; status != LARDER_OK; nth++) {
        assert_int_equal(game.heap.blocks, 0);
        fault_arm(&game.heap.fault, nth, false);
        status = larder_open(&game.options, &game.context, &game.error);
        expect_status(status, fault_has_struck(&game.heap.fault) ? LARDER_NO_MEMORY : LARDER_OK);
    }
}

static larder_status mount_under_a_path(void)
{
    const larder_mount_options options = {.struct_size = sizeof options, .mount_point = "dlc"};
    return larder_mount(game.context, fixture_path("small/plain.lpak"), &options, NULL,
                        &game.error);
}

static larder_status replace_base(void)
{
    const larder_mount_options options = {.struct_size = sizeof options, .replace = base};
    return larder_mount(game.context, fixture_path("v1.lpak"), &options, NULL, &game.error);
}

TEST(any_allocation_of_a_change)
{
    put_live_files();
    reader_source.bytes = small_pack("plain");
    larder_status (*const changes[])(void) = {
        mount_pack,     mount_patch,         mount_reader,    mount_mod,          unmount_base,
        roll_back,      change_search_paths, add_search_path, change_resolutions, add_resolution,
        change_aliases, ignore_case,         go_live,         move_root,          move_saves,
        record,         mount_under_a_path,  replace_base};
    size_t calls = 0;
    for (size_t i = 0; i < LARDER_COUNT(changes); i++) {
        calls += sweep_change(allocation, with_a_patch, changes[i]);
    }
    assert_true(calls >= LARDER_COUNT(changes));
    sweep_change(allocation, with_a_pack, mount_patch);
}

TEST(any_allocation_of_a_write)
{
    sweep_change(allocation, with_an_old_save, write_save);
    sweep_change(allocation, with_an_old_save, extract);
    assert_true(sweep_change(allocation, while_recording, write_trace) > 0);
}

TEST(a_refresh_works_without_memory)
{
    with_an_old_save();
    expect_finds("hero", "old:res/hd/a.png");
    put_files("saves", LIST("res/a.png"));
    fault_arm(&game.heap.fault, 1, true);
    larder_refresh(game.context);
    fault_arm(&game.heap.fault, 0, false);
    expect_finds("hero", "saves:res/a.png");
}

TEST(a_trace_that_lost_a_name_says_so)
{
    while_recording();
    fault_arm(&game.heap.fault, 1, true);
    asset_named("long.txt");
    fault_arm(&game.heap.fault, 0, false);
    expect_status(write_trace(), LARDER_NO_MEMORY);
}

static void with_a_base_and_no_cache(void)
{
    delete_tree("cache");
    mount_fixture("v1.lpak");
}

static larder_status mount_carrying_patch(void)
{
    return larder_mount(game.context, fixture_path("v2.patch.lpak"), NULL, NULL, &game.error);
}

TEST(a_patch_whose_loose_files_cannot_be_extracted_is_not_mounted)
{
    assert_true(sweep_change(disk_write, with_a_base_and_no_cache, mount_carrying_patch) > 2);
    assert_true(sweep_change(allocation, with_a_base_and_no_cache, mount_carrying_patch) > 2);
}

TEST(any_allocation_of_a_read)
{
    put_live_files();
    assert_true(sweep_reads(allocation, with_a_patch) > 0);
    assert_true(sweep_reads(allocation, with_literals_in_zstd) > 0);
    assert_true(sweep_reads(allocation, with_live_files) > 0);
    assert_true(sweep_reads(allocation, while_recording) > 0);
}

TEST(any_read_of_the_disk)
{
    put_live_files();
    assert_true(sweep_change(disk_read, with_nothing, mount_pack) > 2);
    assert_true(sweep_change(disk_read, with_a_pack, mount_patch) > 2);
    assert_true(sweep_change(disk_read, with_a_pack, mount_mod) > 0);
    assert_true(sweep_change(disk_read, with_an_old_save, extract) > 0);
    assert_true(sweep_reads(disk_read, with_a_patch) > 0);
    assert_true(sweep_reads(disk_read, with_live_files) > 0);
}

static void with_a_reader(void)
{
    expect_ok(mount_reader());
}

TEST(any_read_of_the_games_reader)
{
    const fault_kind read = {&reader_source.fault, LARDER_IO_ERROR};
    reader_source.bytes = small_pack("plain");
    assert_true(sweep_change(read, with_nothing, mount_reader) > 0);
    assert_true(sweep_reads(read, with_a_reader) > 0);
}

TEST(any_write_may_find_the_disk_full)
{
    assert_true(sweep_change(disk_write, with_an_old_save, write_save) > 2);
    assert_true(sweep_change(disk_write, with_an_old_save, extract) > 2);
    assert_true(sweep_change(disk_write, while_recording, write_trace) > 2);
}

static larder_status mount_verified(const char *fixture)
{
    const larder_mount_options options = {.struct_size = sizeof options, .verify = true};
    return larder_mount(game.context, fixture_path(fixture), &options, NULL, &game.error);
}

static larder_status mount_verified_pack(void)
{
    return mount_verified("small/plain.lpak");
}

static larder_status mount_verified_patch(void)
{
    return mount_verified("small/plain.patch.lpak");
}

static void with_a_pack_under_a_path(void)
{
    expect_ok(mount_under_a_path());
    set_search_paths(LIST("dlc"));
}

static void with_a_patch_under_a_path(void)
{
    with_a_pack_under_a_path();
    expect_ok(mount_patch());
}

TEST(any_allocation_or_read_of_a_mount_with_options)
{
    const fault_kind kinds[] = {allocation, disk_read};
    for (size_t i = 0; i < LARDER_COUNT(kinds); i++) {
        assert_true(sweep_change(kinds[i], with_nothing, mount_verified_pack) > 2);
        assert_true(sweep_change(kinds[i], with_a_pack, mount_verified_patch) > 2);
        assert_true(sweep_change(kinds[i], with_a_pack_under_a_path, mount_patch) > 2);
        assert_true(sweep_reads(kinds[i], with_a_patch_under_a_path) > 0);
    }
    assert_true(sweep_change(disk_read, with_nothing, mount_under_a_path) > 2);
    assert_true(sweep_change(disk_read, with_a_patch, replace_base) > 2);
}

#ifdef LARDER_HAS_ZIP

static larder_status mount_zip(void)
{
    larder_accept_zips(game.context);
    return larder_mount(game.context, scratch_path("mod.zip"), NULL, NULL, &game.error);
}

static void with_a_zip(void)
{
    expect_ok(mount_zip());
}

static larder_status mount_pack_where_zips_are_accepted(void)
{
    larder_accept_zips(game.context);
    return mount_pack();
}

TEST(any_allocation_or_read_of_a_zip)
{
    const larder_bytes zip =
        build_zip(&(pack_recipe){.place = "zip", .paths = LIST("long.txt", "res/a.png")});
    put_bytes("mod.zip", scratch_adopt(zip.data), zip.size);
    const fault_kind kinds[] = {allocation, disk_read};
    for (size_t i = 0; i < LARDER_COUNT(kinds); i++) {
        assert_true(sweep_change(kinds[i], with_a_pack, mount_zip) > 2);
        assert_true(sweep_reads(kinds[i], with_a_zip) > 0);
    }
    assert_true(sweep_change(disk_read, with_nothing, mount_pack_where_zips_are_accepted) > 2);
}

#endif
