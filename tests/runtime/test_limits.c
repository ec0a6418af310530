/* Each limit, just under and just over, within a cap on memory. */
#include "support/suite.h"

enum { CAP = 8 * 1024 * 1024 };

/* Parts of 99 bytes, which any disk can hold. */
static const char *name_of_length(size_t length)
{
    const size_t parts = (length - 1) / 100;
    return text_of("%s%s", repeated(text_of("%s/", repeated("d", 99)), parts),
                   repeated("f", length - 100 * parts));
}

static larder_strings numbered(size_t count)
{
    const char **items = scratch_memory(count * sizeof *items);
    for (size_t i = 0; i < count; i++) {
        items[i] = text_of("%zu", i);
    }
    return (larder_strings){items, count};
}

TEST(a_name_may_have_1024_bytes)
{
    game.heap.cap = CAP;
    const char *longest = name_of_length(LARDER_MAX_NAME);
    const larder_layer pack = mount_files("pack", LIST(longest));
    expect_finds(longest, text_of("pack:%s", longest));
    expect_finds(scratch_path(text_of("root/%s", longest)), text_of("pack:%s", longest));
    unmount(pack);
    put_files("root", LIST(longest));
    expect_finds(longest, text_of("root:%s", longest));
}

TEST(a_longer_name_is_refused)
{
    mount_files("pack", LIST("a.png"));
    const size_t lengths[] = {LARDER_MAX_NAME + 1, LARDER_MAX_FULL_PATH, 100000};
    for (size_t i = 0; i < LARDER_COUNT(lengths); i++) {
        const char *name = name_of_length(lengths[i]);
        larder_asset asset;
        expect_status(larder_resolve(game.context, name, &asset, &game.error), LARDER_OVER_LIMIT);
        expect_message("f: over the limit of 1024 bytes");
        expect_status(larder_resolve_many(game.context, &(larder_name){name, lengths[i]}, 1, &asset,
                                          &game.error),
                      LARDER_OVER_LIMIT);
        larder_listing listing;
        expect_status(larder_list(game.context, name, &listing, &game.error), LARDER_OVER_LIMIT);
        expect_status(larder_add_search_path(game.context, name, LARDER_BACK, &game.error),
                      LARDER_OVER_LIMIT);
        expect_status(larder_add_resolution(game.context, name, LARDER_BACK, &game.error),
                      LARDER_OVER_LIMIT);
        expect_status(
            larder_set_aliases(game.context, &(larder_alias){"hero", name}, 1, &game.error),
            LARDER_OVER_LIMIT);
        expect_status(
            larder_set_aliases(game.context, &(larder_alias){name, "a.png"}, 1, &game.error),
            LARDER_OVER_LIMIT);
    }
}

TEST(a_path_longer_than_any_buffer_is_refused_by_every_call)
{
    const char *name = name_of_length(LARDER_MAX_FULL_PATH);
    const char *absolute = scratch_path(name);
    larder_asset asset;
    larder_path path;
    larder_context *context = NULL;
    expect_status(larder_resolve(game.context, absolute, &asset, &game.error), LARDER_OVER_LIMIT);
    expect_status(larder_mount(game.context, name, NULL, NULL, &game.error), LARDER_OVER_LIMIT);
    expect_status(larder_set_root(game.context, absolute, &game.error), LARDER_OVER_LIMIT);
    expect_status(larder_open(&(larder_options){.root = absolute}, &context, &game.error),
                  LARDER_OVER_LIMIT);
    expect_status(larder_add_search_path(game.context, absolute, LARDER_BACK, &game.error),
                  LARDER_OVER_LIMIT);
    expect_status(larder_relative_name(game.context, name, "maps/one.tmx", &path, &game.error),
                  LARDER_OVER_LIMIT);
    expect_status(larder_write_text(game.context, name, "", &game.error), LARDER_OVER_LIMIT);
    expect_status(larder_set_writable_directory(game.context, absolute, &game.error),
                  LARDER_OVER_LIMIT);
}

TEST(a_candidate_that_grows_too_long_is_passed_over)
{
    const char *longest = name_of_length(LARDER_MAX_NAME);
    mount_files("pack", LIST(longest));
    set_live(LARDER_LIVE_FIRST);
    set_search_paths(LIST(longest));
    set_resolutions(LIST(longest));
    expect_finds(longest, text_of("pack:%s", longest));
}

TEST(there_may_be_256_search_paths_and_64_resolutions)
{
    game.heap.cap = CAP;
    const pack_recipe recipe = {.place = "pack",
                                .paths = LIST("255/63/a.png", "a.png", "b.png"),
                                .search_paths = numbered(LARDER_MAX_SEARCH_PATHS),
                                .resolutions = numbered(LARDER_MAX_RESOLUTIONS)};
    const larder_layer layer = mount_recipe(&recipe);
    expect_finds("a.png", "pack:255/63/a.png");
    expect_finds("b.png", "pack:b.png");

    unmount(layer);
    mount_files("bare", recipe.paths);
    set_search_paths(recipe.search_paths);
    set_resolutions(recipe.resolutions);
    expect_finds("a.png", "bare:255/63/a.png");
    expect_finds("b.png", "bare:b.png");
}

TEST(one_more_is_refused_and_changes_nothing)
{
    set_search_paths(numbered(LARDER_MAX_SEARCH_PATHS));
    expect_status(larder_add_search_path(game.context, "more", LARDER_FRONT, &game.error),
                  LARDER_OVER_LIMIT);
    expect_message("256");
    const larder_strings paths = numbered(LARDER_MAX_SEARCH_PATHS + 1);
    expect_status(larder_set_search_paths(game.context, paths.items, paths.count, &game.error),
                  LARDER_OVER_LIMIT);
    assert_string_equal(larder_search_paths(game.context).items[0], "0");

    set_resolutions(numbered(LARDER_MAX_RESOLUTIONS));
    expect_status(larder_add_resolution(game.context, "more", LARDER_BACK, &game.error),
                  LARDER_OVER_LIMIT);
    expect_message("64");
    assert_int_equal(larder_resolutions(game.context).count, LARDER_MAX_RESOLUTIONS + 1);
}

TEST(only_distinct_entries_count)
{
    for (int i = 0; i < 1000; i++) {
        expect_ok(
            larder_add_search_path(game.context, i % 2 ? "a" : "b", LARDER_FRONT, &game.error));
    }
    expect_strings(larder_search_paths(game.context), "a|b|");
}

TEST(an_index_is_not_built_with_more_rules_than_that)
{
    const pack_recipe recipes[] = {
        {.place = "", .search_paths = numbered(LARDER_MAX_SEARCH_PATHS + 1)},
        {.place = "", .resolutions = numbered(LARDER_MAX_RESOLUTIONS + 1)}};
    for (size_t i = 0; i < LARDER_COUNT(recipes); i++) {
        larder_bytes pack;
        expect_status(build_pack(&recipes[i], &pack, &game.error), LARDER_OVER_LIMIT);
    }
}
