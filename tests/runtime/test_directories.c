/* Directories: testing, listing and walking, merged over layers and search paths. */
#include "served.h"

static void check_listing(void)
{
    /* '-' and '.' sort before '/', and '0' after it. */
    expect_list("", "Z.png|ui/|ui-old/|ui.png|ui0");
    expect_list("ui", "a.png|deep/|hd/");
    expect_list(".\\ui//hd/../", "a.png|deep/|hd/");
    expect_list(scratch_path("root/ui/"), "a.png|deep/|hd/");
    expect_walk("ui/", "a.png|deep/|deep/er/|deep/er/b.png|hd/|hd/a.png");
}

static void check_walk_order(void)
{
    expect_walk("", "ui/|ui-old/|ui-old/a.png|ui.png|ui/a.png|ui0");
}

TEST(a_listing_is_sorted_and_has_each_entry_once)
{
    packed_and_loose(LIST("ui/hd/a.png", "ui/a.png", "ui/deep/er/b.png", "ui.png", "ui0",
                          "ui-old/a.png", "Z.png"),
                     check_listing);
}

TEST(a_walk_is_in_byte_order)
{
    packed_and_loose(LIST("ui/a.png", "ui.png", "ui0", "ui-old/a.png"), check_walk_order);
}

static void check_what_is_a_directory(void)
{
    const char *const directories[] = {
        "", ".", "ui", "ui/", "ui\\hd", "ui/hd/..", scratch_path("root"), scratch_path("root/ui")};
    for (size_t i = 0; i < LARDER_COUNT(directories); i++) {
        assert_true(larder_is_directory(game.context, directories[i], NULL));
    }
    const char *const others[] = {
        "u", "ui/h", "hd", "ui/hd/a.png", "ui/hd/a.png/", "..", "missing", scratch_path("missing")};
    for (size_t i = 0; i < LARDER_COUNT(others); i++) {
        assert_false(larder_is_directory(game.context, others[i], &game.error));
        assert_int_equal(game.error.status, LARDER_NOT_FOUND);
        larder_listing listing = {(larder_entry *)&game, 1};
        expect_status(larder_list(game.context, others[i], &listing, &game.error),
                      LARDER_NOT_FOUND);
        assert_true(listing.entries == NULL && listing.count == 0);
        expect_status(larder_walk(game.context, others[i], &listing, &game.error),
                      LARDER_NOT_FOUND);
    }
}

TEST(a_file_or_a_missing_name_is_no_directory)
{
    packed_and_loose(LIST("ui/hd/a.png"), check_what_is_a_directory);
}

TEST(a_relative_directory_merges_layers_and_search_paths)
{
    put_files("root", LIST("ui/live.png", "ui/all.png"));
    put_files("outside", LIST("ui/outside.png", "only/a.png"));
    mount_files("back", LIST("res/ui/back.png", "res/ui/all.png", "res/ui/sub/a.png"));
    mount_files("front", LIST("ui/front.png", "ui/all.png", "ui/sub/b.png"));
    mount_directory("mod", LIST("res/ui/mod.png"));
    set_search_paths(LIST(scratch_path("outside"), "res"));

    expect_list("ui", "all.png|back.png|front.png|live.png|mod.png|outside.png|sub/");
    expect_walk("ui/sub", "a.png|b.png");
    assert_true(larder_is_directory(game.context, "only", NULL));
    expect_list(scratch_path("root/ui"), "all.png|front.png|live.png|sub/");
    expect_list(scratch_path("outside"), "only/|ui/");
    set_live(LARDER_LIVE_OFF);
    expect_list(scratch_path("root/ui"), "all.png|front.png|sub/");
}

TEST(resolutions_and_aliases_play_no_part)
{
    mount_recipe(&(pack_recipe){.place = "pack",
                                .paths = LIST("ui/hd/a.png"),
                                .resolutions = LIST("hd"),
                                .aliases = LIST("ui/hero", "ui/a.png")});
    expect_list("ui", "hd/");
}

TEST(a_name_that_is_a_file_here_and_a_directory_there_is_listed_as_both)
{
    mount_files("back", LIST("a/b.png"));
    mount_files("front", LIST("a"));
    expect_list("", "a|a/");
}

TEST(an_empty_directory_lists_nothing)
{
    put_directory("root/empty");
    expect_list("empty", "");
    expect_walk("", "empty/");
}

TEST(loose_files_are_listed)
{
    mount_game();
    expect_list("sounds", "click.ogg");
}

static void check_ignoring_case(void)
{
    expect_ok(larder_set_ignore_case(game.context, true, &game.error));
    assert_true(larder_is_directory(game.context, "ui/hd", NULL));
    expect_list("ui/hd", "A.png");
}

TEST(ignoring_case_holds_for_directories)
{
    packed_and_loose(LIST("UI/HD/A.png"), check_ignoring_case);
}

TEST(listing_a_packed_directory_costs_its_entries_and_not_the_packs)
{
    enum { COUNT = 5000 };
    const char **paths = scratch_memory(COUNT * sizeof *paths);
    for (int i = 0; i < COUNT; i++) {
        paths[i] = text_of("%s/%d.png", i % 2 ? "many" : "more", i);
    }
    mount_files("pack", (larder_strings){paths, COUNT});
    game.heap.cap = game.heap.bytes + 32 * 1024;
    expect_list("", "many/|more/");
}
