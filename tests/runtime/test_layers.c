/* The order of layers, the live fallback, and loose files. */
#include "served.h"

#include "seam.h"

TEST(a_layer_outranks_search_paths_and_resolutions)
{
    mount_files("back", LIST("res/hd/a.png", "b.png"));
    mount_files("front", LIST("a.png"));
    set_search_paths(LIST("res"));
    set_resolutions(LIST("hd"));
    expect_finds("a.png", "front:a.png");
    expect_finds("b.png", "back:b.png");
}

TEST(a_layer_may_go_behind_the_others_but_not_behind_the_root)
{
    put_files("root", LIST("a.png", "b.png"));
    put_files("behind", LIST("a.png", "b.png"));
    mount_files("pack", LIST("a.png"));
    const larder_mount_options options = {.behind = true};
    expect_ok(larder_mount(game.context, scratch_path("behind"), &options, NULL, &game.error));
    expect_finds("a.png", "pack:a.png");
    expect_finds("b.png", "behind:b.png");
}

TEST(an_update_directory_comes_and_goes_with_no_purge)
{
    mount_files("pack", LIST("a.png"));
    expect_finds("a.png", "pack:a.png");
    const larder_layer update = mount_directory("update", LIST("a.png"));
    expect_finds("a.png", "update:a.png");
    unmount(update);
    expect_finds("a.png", "pack:a.png");
}

TEST(any_layer_can_be_unmounted_but_only_once)
{
    mount_files("back", LIST("a.png", "b.png"));
    const larder_layer middle = mount_files("middle", LIST("a.png", "b.png"));
    mount_files("front", LIST("a.png"));
    unmount(middle);
    expect_finds("a.png", "front:a.png");
    expect_finds("b.png", "back:b.png");

    assert_int_not_equal(mount_files("later", LIST("c.png")), middle);
    expect_status(larder_unmount(game.context, middle, NULL, NULL, &game.error),
                  LARDER_INVALID_ARGUMENT);
    expect_status(larder_unmount(game.context, 0, NULL, NULL, &game.error),
                  LARDER_INVALID_ARGUMENT);
}

TEST(a_hundred_layers_keep_their_order)
{
    enum { COUNT = 100 };
    larder_layer layers[COUNT];
    for (int i = 0; i < COUNT; i++) {
        layers[i] = mount_files(text_of("%d", i), LIST("a.png", text_of("%d.png", i)));
    }
    expect_finds("0.png", "0:0.png");
    for (int i = COUNT - 1; i >= 0; i--) {
        expect_finds("a.png", text_of("%d:a.png", i));
        unmount(layers[i]);
    }
}

TEST(the_live_fallback_stands_last_first_or_nowhere)
{
    put_files("root", LIST("a.png", "live.png"));
    mount_files("pack", LIST("hd/a.png", "packed.png"));
    set_resolutions(LIST("hd"));
    expect_finds("a.png", "pack:hd/a.png");
    expect_finds("live.png", "root:live.png");

    set_live(LARDER_LIVE_FIRST);
    assert_int_equal(larder_live_fallback(game.context), LARDER_LIVE_FIRST);
    expect_finds("a.png", "root:a.png");
    expect_finds("packed.png", "pack:packed.png");
    mount_files("later", LIST("a.png"));
    expect_finds("a.png", "root:a.png");

    set_live(LARDER_LIVE_OFF);
    expect_finds("a.png", "later:a.png");
    expect_misses("live.png");
    expect_misses(scratch_path("root/live.png"));
    expect_status(larder_set_live_fallback(game.context, (larder_live)3, &game.error),
                  LARDER_INVALID_ARGUMENT);
}

TEST(a_directory_does_not_hide_a_file_behind_it)
{
    mount_files("back", LIST("a", "b"));
    mount_files("front", LIST("a/x.png"));
    mount_directory("mod", LIST("b/x.png"));
    expect_finds("a", "back:a");
    expect_finds("b", "back:b");
}

TEST(a_failing_directory_is_reported_and_not_passed_over)
{
    mount_files("pack", LIST("a.png"));
    mount_directory("mod", LIST("b.png"));
    fault_arm(&seam.reads, 1, true);
    larder_asset asset;
    const larder_status status = larder_resolve(game.context, "a.png", &asset, &game.error);
    const bool exists = larder_exists(game.context, "a.png", &game.error);
    fault_arm(&seam.reads, 0, false);
    expect_status(status, LARDER_IO_ERROR);
    assert_false(exists);
    expect_finds("a.png", "pack:a.png");
}

TEST(a_loose_file_keeps_its_rank_with_the_live_fallback_off)
{
    put_text("root/hd/a.ogg", "ranked:hd/a.ogg");
    put_text("root/b.ogg", "ranked:b.ogg");
    set_live(LARDER_LIVE_OFF);
    const larder_layer layer = mount_fixture("ranked.lpak");
    expect_finds("a.ogg", "ranked:hd/a.ogg");
    assert_int_equal(asset_named("a.ogg").origin, LARDER_ORIGIN_LOOSE);
    assert_int_equal(asset_named("a.ogg").layer, layer);
    expect_finds("b.ogg", "ranked:hd/b.ogg");
}

TEST(a_loose_file_that_was_not_shipped_fails_by_its_path)
{
    mount_fixture("ranked.lpak");
    larder_bytes bytes;
    expect_status(larder_load(game.context, "a.ogg", &bytes, &game.error), LARDER_NOT_FOUND);
    expect_message("hd/a.ogg");
}
