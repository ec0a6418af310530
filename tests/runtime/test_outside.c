/* Names and search paths outside the root. */
#include "support/suite.h"

#include "common/hash.h"

/* `path` is from the scratch directory's "outside". */
static void expect_outside(const char *name, const char *path)
{
    const char *full = scratch_path(text_of("outside/%s", path));
    const larder_asset asset = asset_named(name);
    assert_string_equal(asset.path, full);
    assert_int_equal(asset.key, larder_hash64(full, strlen(full)));
    assert_int_equal(asset.origin, LARDER_ORIGIN_OUTSIDE);
    larder_path full_path;
    larder_full_path(game.context, &asset, &full_path);
    assert_string_equal(full_path.text, full);
    expect_text(name, text_of("outside:%s", path));
}

TEST(an_absolute_name_is_that_file_on_disk)
{
    put_files("outside", LIST("a.png", "hd/a.png"));
    set_resolutions(LIST("hd"));
    set_live(LARDER_LIVE_OFF);
    expect_outside(scratch_path("outside/a.png"), "a.png");
    expect_outside(scratch_path("root/../outside/missing/.././a.png"), "a.png");
    expect_misses(scratch_path("outside/b.png"));
    expect_misses(scratch_path("outside/hd"));
}

TEST(a_directory_whose_name_starts_like_the_root_is_outside)
{
    put_files("root2", LIST("a.png"));
    mount_files("pack", LIST("2/a.png", "a.png"));
    expect_text(scratch_path("root2/a.png"), "root2:a.png");
}

TEST(a_search_path_inside_the_root_is_the_relative_one)
{
    mount_files("pack", LIST("res/a.png", "a.png"));
    set_search_paths(LIST(scratch_path("root/res")));
    expect_finds("a.png", "pack:res/a.png");
    set_search_paths(LIST(scratch_path("root"), "res"));
    expect_finds("a.png", "pack:a.png");
    expect_strings(larder_search_paths(game.context), "|res");
}

TEST(a_search_path_in_front_overrides_packed_files)
{
    put_files("outside", LIST("a.png", "ui/hd/b.png"));
    mount_files("pack", LIST("hd/a.png", "ui/b.png", "c.png"));
    set_resolutions(LIST("hd"));
    expect_finds("a.png", "pack:hd/a.png");

    expect_ok(
        larder_add_search_path(game.context, scratch_path("outside/"), LARDER_FRONT, &game.error));
    expect_outside("a.png", "a.png");
    expect_outside("ui\\b.png", "ui/hd/b.png");
    assert_string_equal(asset_named("ui/b.png").resolution, "hd");
    expect_finds("c.png", "pack:c.png");

    set_search_paths(LIST(""));
    expect_finds("a.png", "pack:hd/a.png");
}

TEST(a_search_path_outside_splits_the_list)
{
    put_files("outside", LIST("a.png", "b.png", "c.png"));
    put_files("root", LIST("before/a.png"));
    mount_files("back", LIST("before/b.png", "after/d.png"));
    mount_files("front", LIST("after/a.png", "after/b.png", "after/c.png"));
    set_search_paths(LIST("before", scratch_path("outside"), "after"));
    expect_finds("a.png", "root:before/a.png");
    expect_finds("b.png", "back:before/b.png");
    expect_outside("c.png", "c.png");
    expect_finds("d.png", "back:after/d.png");
}

TEST(a_search_path_outside_works_with_the_live_fallback_off)
{
    put_files("outside", LIST("one/a.png", "two/a.png", "two/b.png"));
    set_live(LARDER_LIVE_OFF);
    set_search_paths(
        LIST(scratch_path("missing"), scratch_path("outside/one"), scratch_path("outside/two")));
    expect_outside("a.png", "one/a.png");
    expect_outside("b.png", "two/b.png");
}

TEST(an_alias_reaches_a_search_path_outside)
{
    put_files("outside", LIST("a.png"));
    mount_recipe(
        &(pack_recipe){.place = "pack", .paths = LIST("a.png"), .aliases = LIST("hero", "a.png")});
    set_search_paths(LIST(scratch_path("outside")));
    expect_outside("hero", "a.png");
}

TEST(a_file_of_the_root_keeps_its_key_when_reached_from_outside)
{
    put_files("root", LIST("a.png"));
    set_search_paths(LIST(scratch_path("")));
    expect_finds("root/a.png", "root:a.png");
}

TEST(ignoring_case_reaches_a_search_path_outside)
{
    put_files("outside", LIST("UI/Logo.png"));
    set_search_paths(LIST(scratch_path("outside")));
    expect_misses("ui/logo.png");
    expect_ok(larder_set_ignore_case(game.context, true, &game.error));
    expect_outside("ui/logo.png", "UI/Logo.png");
}
