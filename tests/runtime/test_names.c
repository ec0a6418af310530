/* How a name becomes candidates: separators, dots, aliases and absolute names. */
#include "served.h"

static void check_what_is_no_file(void)
{
    set_aliases(LIST("", "a.png"));
    expect_misses("");
    expect_misses("ui");
    expect_misses("ui/");
    expect_misses("a.png/");
    expect_misses("a.png\\");
    expect_misses("a.png/.");
    expect_misses("a.png/x/..");
    expect_misses(".");
    expect_misses("..");
    expect_misses("a.png/b.png");
    expect_misses("a.png ");
}

TEST(some_names_are_no_file)
{
    packed_and_loose(LIST("a.png", "ui/b.png"), check_what_is_no_file);
}

static void check_collapsing(void)
{
    set_search_paths(LIST("res"));
    expect_finds("ui\\b.png", "root:res/ui/b.png");
    expect_finds(".\\ui//.//b.png", "root:res/ui/b.png");
    expect_finds("missing/../a.png", "root:res/a.png");
    expect_finds("../a.png", "root:a.png");
    expect_misses("../../a.png");
    /* It is there on disk, but only by climbing out. */
    expect_misses("../../root/a.png");
}

TEST(dots_and_separators_collapse_as_text)
{
    packed_and_loose(LIST("a.png", "res/a.png", "res/ui/b.png"), check_collapsing);
}

static void check_candidate_order(void)
{
    set_search_paths(LIST("first", "second"));
    set_resolutions(LIST("hd", "sd"));
    expect_finds("a.png", "root:first/a.png");
    expect_finds("ui/b.png", "root:second/ui/sd/b.png");
    assert_string_equal(asset_named("a.png").resolution, "");
    assert_string_equal(asset_named("ui/b.png").resolution, "sd");
}

TEST(the_resolution_goes_before_the_base_and_ranks_below_the_search_path)
{
    packed_and_loose(LIST("first/a.png", "second/hd/a.png", "first/hd/ui/b.png",
                          "second/ui/sd/b.png", "second/ui/b.png"),
                     check_candidate_order);
}

static void check_aliases(void)
{
    set_resolutions(LIST("hd"));
    set_aliases(
        LIST("hero", "ui\\b.png", "chain", "hero", "a.png", "missing.png", "ui/b.png", "c.png"));
    expect_finds("hero", "root:ui/hd/b.png");
    expect_finds("ui/b.png", "root:c.png");
    expect_misses("chain");
    expect_misses("a.png");
    expect_misses("./hero");
    expect_finds("./a.png", "root:a.png");
    expect_finds("ui\\b.png", "root:ui/hd/b.png");
}

TEST(an_alias_applies_once_to_the_name_as_typed)
{
    packed_and_loose(LIST("a.png", "c.png", "ui/hd/b.png"), check_aliases);
}

static void check_absolute_names(void)
{
    const char *full = scratch_path("root/a.png");
    set_search_paths(LIST("res"));
    set_resolutions(LIST("hd"));
    set_aliases(LIST(full, "b.png", "a.png", "b.png"));
    expect_finds(full, "root:a.png");
    expect_finds(scratch_path("root//res/.\\../a.png"), "root:a.png");
    expect_finds(scratch_path("elsewhere/../root/a.png"), "root:a.png");
    expect_misses(scratch_path("root/b.png"));
    expect_misses(scratch_path("root/a.png/"));
    expect_misses(scratch_path("root/res"));
    expect_misses(scratch_path("root"));
}

TEST(an_absolute_name_in_the_root_is_exactly_that_path)
{
    packed_and_loose(LIST("a.png", "hd/a.png", "res/a.png", "res/b.png"), check_absolute_names);
}

TEST(a_name_needs_no_terminator)
{
    mount_files("pack", LIST("a.png"));
    put_files("root", LIST("b.png"));
    larder_asset asset;
    expect_ok(larder_resolve_n(game.context, "a.png and more", 5, &asset, &game.error));
    assert_string_equal(asset.path, "a.png");
    expect_ok(larder_resolve_n(game.context, "b.png and more", 5, &asset, &game.error));
    assert_string_equal(asset.path, "b.png");
    expect_status(larder_resolve_n(game.context, "a.png", 4, &asset, &game.error),
                  LARDER_NOT_FOUND);
}

TEST(a_zero_byte_does_not_end_a_name)
{
    mount_files("pack", LIST("a.png"));
    put_files("root", LIST("b.png"));
    larder_asset asset;
    expect_status(larder_resolve_n(game.context, "a.png\0x", 7, &asset, &game.error),
                  LARDER_NOT_FOUND);
    expect_status(larder_resolve_n(game.context, "b.png\0x", 7, &asset, &game.error),
                  LARDER_NOT_FOUND);
}

/* Names are hashed and compared in strides, so each length takes its own way. */
TEST(names_of_every_length_match_in_whole)
{
    enum { LONGEST = 300 };
    const char *paths[LONGEST];
    for (size_t i = 0; i < LONGEST; i++) {
        paths[i] = repeated("n", i + 1);
    }
    mount_files("pack", (larder_strings){paths, LONGEST});
    set_live(LARDER_LIVE_OFF);
    for (size_t i = 0; i < LONGEST; i++) {
        /* An exact copy, so that AddressSanitizer sees a read past either end. */
        char *name = memcpy(scratch_memory(i + 1), paths[i], i + 1);
        larder_asset asset;
        expect_ok(larder_resolve_n(game.context, name, i + 1, &asset, &game.error));
        assert_string_equal(asset.path, paths[i]);
        name[i / 2] = 'm';
        expect_status(larder_resolve_n(game.context, name, i + 1, &asset, &game.error),
                      LARDER_NOT_FOUND);
    }
}

TEST(a_miss_names_the_name)
{
    larder_asset asset;
    expect_status(larder_resolve(game.context, "100%s.png", &asset, &game.error), LARDER_NOT_FOUND);
    assert_string_equal(game.error.file, "100%s.png");
    expect_message("100%s.png: ");
    assert_int_equal(larder_resolve(game.context, "a.png", &asset, NULL), LARDER_NOT_FOUND);
}

static void check_batch(void)
{
    enum { COUNT = 101 };
    const char *const kinds[] = {
        "a.png", "missing.png", "hero", "./ui\\b.png", "", "ui", scratch_path("root/a.png")};
    set_resolutions(LIST("hd"));
    set_aliases(LIST("hero", "ui/b.png"));
    larder_name names[COUNT];
    for (size_t i = 0; i < COUNT; i++) {
        const char *name = kinds[i % LARDER_COUNT(kinds)];
        names[i] = (larder_name){name, strlen(name)};
    }
    larder_asset assets[COUNT];
    expect_ok(larder_resolve_many(game.context, names, COUNT, assets, &game.error));
    for (size_t i = 0; i < COUNT; i++) {
        if (!larder_exists(game.context, names[i].text, NULL)) {
            assert_null(assets[i].path);
            continue;
        }
        const larder_asset single = asset_named(names[i].text);
        assert_string_equal(assets[i].path, single.path);
        assert_string_equal(assets[i].resolution, single.resolution);
        assert_int_equal(assets[i].key, single.key);
        assert_int_equal(assets[i].size, single.size);
    }
    larder_prefetch(game.context, assets, COUNT);
    expect_ok(larder_resolve_many(game.context, NULL, 0, NULL, &game.error));
}

TEST(a_batch_answers_as_single_lookups_do)
{
    packed_and_loose(LIST("a.png", "hd/a.png", "ui/b.png"), check_batch);
}
