/* What is remembered of live directories, for how long, and the counter that tells a cache. */
#include "support/suite.h"

#include "seam.h"

static larder_layer spare;

static void refresh(void)
{
    larder_refresh(game.context);
}

static void change_search_paths(void)
{
    expect_ok(larder_add_search_path(game.context, "new", LARDER_BACK, &game.error));
}

static void change_resolutions(void)
{
    set_resolutions(LIST("hd"));
}

static void change_aliases(void)
{
    set_aliases(LIST("hero", "a.png"));
}

static void change_case(void)
{
    expect_ok(larder_set_ignore_case(game.context, true, &game.error));
}

static void change_live(void)
{
    set_live(LARDER_LIVE_OFF);
}

static void change_root(void)
{
    expect_ok(larder_set_root(game.context, scratch_path("saves"), &game.error));
}

static void mount_another(void)
{
    mount_files("other", LIST("other.png"));
}

static void unmount_another(void)
{
    unmount(spare);
}

static void write_a_save(void)
{
    expect_ok(larder_write_text(game.context, "new.txt", "", &game.error));
}

static void rename_a_save(void)
{
    expect_ok(larder_rename(game.context, "save.txt", "moved.txt", &game.error));
}

static void remove_a_save(void)
{
    expect_ok(larder_remove(game.context, "save.txt", &game.error));
}

static void remove_a_tree(void)
{
    expect_ok(larder_remove_tree(game.context, "slot", &game.error));
}

TEST(each_change_ends_what_was_remembered)
{
    void (*const changes[])(void) = {
        refresh,       change_search_paths, change_resolutions, change_aliases,  change_case,
        change_live,   change_root,         mount_another,      unmount_another, write_a_save,
        rename_a_save, remove_a_save,       remove_a_tree};
    for (size_t i = 0; i < LARDER_COUNT(changes); i++) {
        reopen_game();
        put_files("saves", LIST("save.txt", "slot/save.txt"));
        delete_tree("mod");
        spare = mount_files("spare", LIST("spare.png"));
        mount_files("pack", LIST("a.png"));
        mount_directory("mod", LIST("b.png"));
        expect_finds("a.png", "pack:a.png");

        put_files("mod", LIST("a.png"));
        expect_finds("a.png", "pack:a.png");
        const uint64_t before = larder_generation(game.context);
        changes[i]();
        assert_true(larder_generation(game.context) > before);
        expect_finds("a.png", "mod:a.png");
    }
}

TEST(a_remembered_answer_does_not_ask_the_disk)
{
    enum { COUNT = 200 };
    const char *paths[COUNT];
    for (int i = 0; i < COUNT; i++) {
        paths[i] = text_of("%d.png", i);
    }
    mount_files("pack", (larder_strings){paths, COUNT});
    mount_directory("mod", LIST("7.png"));
    for (int round = 0; round < 2; round++) {
        fault_arm(&seam.reads, 0, false);
        for (int i = 0; i < COUNT; i++) {
            assert_string_equal(asset_named(paths[i]).path, paths[i]);
        }
    }
    assert_int_equal(seam.reads.calls, 0);
    expect_finds("7.png", "mod:7.png");
}

TEST(a_miss_is_never_remembered)
{
    expect_misses("a.png");
    put_files("root", LIST("a.png"));
    expect_finds("a.png", "root:a.png");
}

TEST(a_file_that_is_gone_fails_to_load_and_then_misses)
{
    put_files("root", LIST("a.png"));
    expect_finds("a.png", "root:a.png");
    delete_tree("root/a.png");
    larder_bytes bytes;
    expect_status(larder_load(game.context, "a.png", &bytes, &game.error), LARDER_NOT_FOUND);
    larder_refresh(game.context);
    expect_misses("a.png");
}

TEST(a_file_that_changed_size_is_still_read_whole)
{
    put_text("root/a.txt", "short");
    const larder_asset asset = asset_named("a.txt");
    put_text("root/a.txt", "rather longer");
    expect_text("a.txt", "rather longer");

    char buffer[5];
    size_t size = 0;
    expect_status(larder_read(game.context, &asset, buffer, sizeof buffer, &size, &game.error),
                  LARDER_BUFFER_TOO_SMALL);
    assert_int_equal(size, 13);
    put_text("root/a.txt", "x");
    expect_text("a.txt", "x");
}

TEST(reading_leaves_the_generation_alone)
{
    put_files("root", LIST("a.png"));
    const uint64_t before = larder_generation(game.context);
    expect_finds("a.png", "root:a.png");
    expect_misses("b.png");
    expect_list("", "a.png");
    assert_int_equal(larder_generation(game.context), before);
}

TEST(a_live_answer_is_lent_past_a_refresh)
{
    put_files("root", LIST("hd/a.png"));
    set_resolutions(LIST("hd"));
    const larder_asset asset = asset_named("a.png");
    larder_refresh(game.context);
    set_resolutions(LIST("sd"));
    assert_string_equal(asset.path, "hd/a.png");
    assert_string_equal(asset.resolution, "hd");
}
