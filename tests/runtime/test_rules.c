/* Setting, adding to and reading the rules, and which of them come from packs. */
#include "served.h"

static void add_search_path(const char *path, larder_end end)
{
    expect_ok(larder_add_search_path(game.context, path, end, &game.error));
}

static void add_resolution(const char *directory, larder_end end)
{
    expect_ok(larder_add_resolution(game.context, directory, end, &game.error));
}

static larder_layer mount_first_pack(void)
{
    return mount_recipe(
        &(pack_recipe){.place = "first",
                       .paths = LIST("a.png", "res/a.png", "res/hd/a.png", "res/sd/a.png",
                                     "res/xl/a.png", "new/a.png"),
                       .search_paths = LIST("res"),
                       .resolutions = LIST("hd", "sd"),
                       .aliases = LIST("hero", "a.png", "boss", "a.png", "later", "b.png")});
}

static larder_layer mount_second_pack(void)
{
    return mount_recipe(&(pack_recipe){.place = "second",
                                       .paths = LIST("b.png", "dlc/xl/b.png"),
                                       .search_paths = LIST("dlc"),
                                       .resolutions = LIST("xl"),
                                       .aliases = LIST("boss", "b.png", "earlier", "a.png"),
                                       .ignore_case = true});
}

TEST(the_rules_start_as_the_root_and_no_resolution)
{
    expect_strings(larder_search_paths(game.context), "");
    assert_int_equal(larder_search_paths(game.context).count, 1);
    assert_int_equal(larder_resolutions(game.context).count, 1);
    assert_false(larder_ignores_case(game.context));
    assert_null(larder_alias_target(game.context, "hero"));
}

TEST(setting_a_list_appends_the_empty_entry_unless_it_is_there)
{
    set_search_paths(LIST("a", "b"));
    expect_strings(larder_search_paths(game.context), "a|b|");
    set_search_paths(LIST("a", "", "b"));
    expect_strings(larder_search_paths(game.context), "a||b");
    set_resolutions(LIST("hd"));
    expect_strings(larder_resolutions(game.context), "hd|");
    set_resolutions(LIST("", "hd"));
    expect_strings(larder_resolutions(game.context), "|hd");
    set_resolutions((larder_strings){NULL, 0});
    assert_int_equal(larder_resolutions(game.context).count, 1);
}

TEST(lists_are_cleaned_and_hold_each_entry_once)
{
    set_search_paths(LIST("res/", "./res", "a\\b//", "x/../y", ".", scratch_path("root/in/")));
    expect_strings(larder_search_paths(game.context), "res|a/b|y||in");
    set_resolutions(LIST("hd/", "hd", "ipad\\hd"));
    expect_strings(larder_resolutions(game.context), "hd|ipad/hd|");
}

static void check_adding(void)
{
    expect_finds("a.png", "root:a.png");
    add_search_path("back", LARDER_BACK);
    add_resolution("sd", LARDER_BACK);
    expect_finds("a.png", "root:a.png");
    add_resolution("hd", LARDER_FRONT);
    expect_finds("a.png", "root:hd/a.png");
    add_search_path("front", LARDER_FRONT);
    expect_finds("a.png", "root:front/sd/a.png");
    expect_strings(larder_search_paths(game.context), "front||back");
    expect_strings(larder_resolutions(game.context), "hd||sd");
}

TEST(adding_goes_to_the_very_front_or_back_and_holds_at_once)
{
    packed_and_loose(LIST("a.png", "hd/a.png", "sd/a.png", "back/a.png", "front/sd/a.png"),
                     check_adding);
}

TEST(adding_what_is_there_only_moves_it_forward)
{
    set_search_paths(LIST("a", "b"));
    add_search_path("a", LARDER_BACK);
    expect_strings(larder_search_paths(game.context), "a|b|");
    add_search_path("b/", LARDER_FRONT);
    expect_strings(larder_search_paths(game.context), "b|a|");
}

TEST(rules_come_from_the_earliest_pack_still_mounted)
{
    const larder_layer first = mount_first_pack();
    const larder_layer second = mount_second_pack();
    expect_strings(larder_search_paths(game.context), "res|");
    expect_strings(larder_resolutions(game.context), "hd|sd|");
    assert_false(larder_ignores_case(game.context));
    expect_finds("b.png", "second:b.png");

    unmount(first);
    expect_finds("B.png", "second:dlc/xl/b.png");
    unmount(second);
    expect_strings(larder_search_paths(game.context), "");
    assert_false(larder_ignores_case(game.context));
}

TEST(the_earliest_pack_is_by_time_and_not_by_place)
{
    mount_directory("mod", LIST("c.png"));
    mount_first_pack();
    const larder_bytes pack =
        pack_of(&(pack_recipe){.place = "late", .search_paths = LIST("late")});
    const larder_mount_options behind = {.behind = true};
    expect_ok(larder_mount_memory(game.context, pack.data, pack.size, &behind, NULL, &game.error));
    expect_strings(larder_search_paths(game.context), "res|");
}

TEST(each_kind_that_the_game_sets_stays_its_own)
{
    set_resolutions(LIST("sd"));
    expect_ok(larder_set_ignore_case(game.context, false, &game.error));
    const larder_layer first = mount_first_pack();
    expect_finds("a.png", "first:res/sd/a.png");

    mount_second_pack();
    unmount(first);
    expect_strings(larder_search_paths(game.context), "dlc|");
    expect_strings(larder_resolutions(game.context), "sd|");
    assert_false(larder_ignores_case(game.context));
}

TEST(setting_what_a_pack_gave_still_makes_it_the_games_own)
{
    const larder_layer first = mount_first_pack();
    set_search_paths(LIST("res"));
    expect_ok(larder_set_ignore_case(game.context, false, &game.error));
    mount_second_pack();
    unmount(first);
    expect_strings(larder_search_paths(game.context), "res|");
    assert_false(larder_ignores_case(game.context));
}

TEST(adding_starts_from_the_list_of_the_pack)
{
    const larder_layer first = mount_first_pack();
    add_search_path("new", LARDER_FRONT);
    expect_finds("a.png", "first:new/a.png");
    unmount(first);
    expect_strings(larder_search_paths(game.context), "new|res|");
}

TEST(any_order_holds_without_repacking)
{
    mount_first_pack();
    expect_finds("a.png", "first:res/hd/a.png");
    set_resolutions(LIST("sd", "hd"));
    expect_finds("a.png", "first:res/sd/a.png");
    set_resolutions(LIST("", "hd"));
    expect_finds("hero", "first:res/a.png");
    set_resolutions(LIST("xl", "hd"));
    expect_finds("hero", "first:res/xl/a.png");
    set_search_paths(LIST("", "res"));
    expect_finds("hero", "first:a.png");
    set_search_paths(LIST("nowhere", "new"));
    expect_finds("hero", "first:new/a.png");
}

TEST(aliases_come_from_every_pack_and_reach_every_layer)
{
    mount_first_pack();
    const larder_layer second = mount_second_pack();
    expect_finds("boss", "second:b.png");
    expect_finds("later", "second:b.png");
    expect_finds("earlier", "first:res/hd/a.png");
    assert_string_equal(larder_alias_target(game.context, "boss"), "b.png");

    unmount(second);
    expect_finds("boss", "first:res/hd/a.png");
    expect_misses("earlier");
    put_files("root", LIST("b.png"));
    expect_finds("later", "root:b.png");
}

TEST(an_alias_of_a_back_pack_hides_a_file_of_a_front_one)
{
    mount_first_pack();
    mount_files("front", LIST("hero"));
    expect_finds("hero", "first:res/hd/a.png");
}

TEST(the_games_dictionary_replaces_those_of_all_packs)
{
    mount_recipe(&(pack_recipe){
        .place = "pack", .paths = LIST("a.png", "b.png"), .aliases = LIST("b.png", "a.png")});
    expect_finds("b.png", "pack:a.png");
    set_aliases(LIST("twice", "a.png", "twice", "b.png"));
    expect_finds("b.png", "pack:b.png");
    expect_finds("twice", "pack:b.png");

    mount_second_pack();
    expect_misses("earlier");
    set_aliases((larder_strings){NULL, 0});
    expect_misses("twice");
    expect_misses("earlier");
}

TEST(rules_are_copied)
{
    char path[] = "res";
    char target[] = "a.png";
    mount_files("pack", LIST("res/a.png"));
    set_search_paths(LIST(path));
    set_aliases(LIST("hero", target));
    path[0] = 'x';
    target[0] = 'x';
    expect_finds("hero", "pack:res/a.png");
}

TEST(a_search_path_that_climbs_out_finds_nothing)
{
    put_files("beside", LIST("a.png"));
    set_search_paths(LIST("../beside"));
    expect_misses("a.png");
}

/* Each name has its own three of thirty resolutions: more shapes than an index holds. */
TEST(names_beyond_the_last_shape_are_ranked_all_the_same)
{
    enum { RESOLUTIONS = 30, NAMES = 4060 };
    const char *order[RESOLUTIONS];
    const char *reversed[RESOLUTIONS];
    for (int i = 0; i < RESOLUTIONS; i++) {
        order[i] = reversed[RESOLUTIONS - 1 - i] = text_of("r%02d", i);
    }
    const char **const paths = scratch_memory(3 * NAMES * sizeof *paths);
    size_t count = 0;
    for (int a = 0; a < RESOLUTIONS; a++) {
        for (int b = a + 1; b < RESOLUTIONS; b++) {
            for (int c = b + 1; c < RESOLUTIONS; c++, count += 3) {
                paths[count] = text_of("%s/%u", order[a], (unsigned)count);
                paths[count + 1] = text_of("%s/%u", order[b], (unsigned)count);
                paths[count + 2] = text_of("%s/%u", order[c], (unsigned)count);
            }
        }
    }
    mount_recipe(&(pack_recipe){
        .place = "pack", .paths = {paths, count}, .resolutions = {order, RESOLUTIONS}});
    for (size_t winner = 0; winner < 3; winner += 2) {
        for (size_t first = 0; first < count; first += 3) {
            assert_string_equal(asset_named(strchr(paths[first], '/') + 1).path,
                                paths[first + winner]);
        }
        set_resolutions((larder_strings){reversed, RESOLUTIONS});
    }
}

TEST(a_set_alias_follows_the_base_when_that_is_replaced)
{
    const larder_layer layer = mount_files("first", LIST("b.png"));
    set_aliases(LIST("hero", "b.png", "x", "y"));
    const larder_bytes next = pack_of(&(pack_recipe){.place = "second", .paths = LIST("c.png")});
    expect_ok(larder_mount_memory(game.context, next.data, next.size,
                                  &(larder_mount_options){.replace = layer}, NULL, &game.error));
    assert_int_equal(try_load("hero"), LARDER_NOT_FOUND);
}
