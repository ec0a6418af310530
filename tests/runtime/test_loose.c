/* A loose file is the one that its layer means. */
#include "support/suite.h"

#include <larder/queue.h>
#include <larder/watch.h>

static const char *const dlc_names[] = {"longer", "twin"};

static larder_layer ship(const char *name, const char *folder, const char *mount_point)
{
    const char *const pack = text_of("%s/%s.lpak", folder, name);
    put_fixture(pack, text_of("loose/%s.lpak", name));
    larder_layer layer;
    expect_ok(larder_mount(game.context, scratch_path(pack),
                           &(larder_mount_options){.mount_point = mount_point}, &layer,
                           &game.error));
    return layer;
}

static void start_with_the_base(void)
{
    close_game(); /* or Windows keeps the folder of a mounted pack */
    delete_tree("root");
    put_text("root/m.ogg", "base:m.ogg");
    reopen_game();
    set_live(LARDER_LIVE_OFF);
    ship("base", "root", NULL);
}

static void expect_file_at(const char *name, const char *place, const char *text)
{
    expect_text(name, text);
    const larder_asset asset = asset_named(name);
    larder_path path;
    expect_ok(larder_real_path(game.context, &asset, &path, &game.error));
    assert_string_equal(path.text, scratch_path(place));
    larder_full_path(game.context, &asset, &path);
    assert_string_equal(path.text, scratch_path(place));
    assert_true(asset_named(path.text).key == asset.key);
    expect_text(path.text, text);
}

TEST(that_of_a_dlc_lies_beside_its_pack)
{
    for (size_t i = 0; i < LARDER_COUNT(dlc_names); i++) {
        start_with_the_base();
        const char *const text = text_of("%s:m.ogg", dlc_names[i]);
        put_text("root/dlc/m.ogg", text);
        const larder_layer dlc = ship(dlc_names[i], "root/dlc", NULL);
        expect_file_at("m.ogg", "root/dlc/m.ogg", text);
        put_text("root/dlc/m.ogg", "edited by hand");
        expect_text("m.ogg", "edited by hand");
        unmount(dlc);
        expect_file_at("m.ogg", "root/m.ogg", "base:m.ogg");
    }
}

TEST(under_a_mount_point_it_lies_beside_its_pack_or_under_that_path)
{
    start_with_the_base();
    ship("longer", "elsewhere", "mods/x");
    put_text("root/mods/x/m.ogg", "under the root");
    expect_file_at("mods/x/m.ogg", "root/mods/x/m.ogg", "under the root");
    put_text("elsewhere/m.ogg", "longer:m.ogg");
    expect_file_at("mods/x/m.ogg", "elsewhere/m.ogg", "longer:m.ogg");
}

TEST(a_stale_file_beside_the_pack_gives_way_to_the_right_one_under_the_root)
{
    put_text("root/m.ogg", "base:m.ogg");
    put_text("build/m.ogg", "from an older build");
    ship("base", "build", NULL);
    expect_file_at("m.ogg", "root/m.ogg", "base:m.ogg");
}

static void note_status(void *status, larder_loaded *loaded)
{
    *(larder_status *)status = loaded->status;
}

static larder_status status_in_queue(const char *name)
{
    larder_status status = LARDER_CANCELLED;
    larder_queue *queue;
    expect_ok(larder_queue_open(game.context, NULL, &queue, &game.error));
    expect_ok(larder_queue_load(queue, name, 0, note_status, &status, NULL, &game.error));
    expect_ok(larder_queue_finish(queue, &game.error));
    larder_queue_close(queue);
    return status;
}

TEST(that_of_another_pack_is_never_given)
{
    const char *const folders[] = {"root/dlc", "root"};
    for (size_t i = 0; i < 4; i++) {
        start_with_the_base();
        ship(dlc_names[i % 2], folders[i / 2], NULL);
        expect_status(try_load("m.ogg"), LARDER_NOT_FOUND);
        expect_message("base.lpak");
        assert_int_equal(status_in_queue("m.ogg"), LARDER_NOT_FOUND);
        const char *const text = text_of("%s:m.ogg", dlc_names[i % 2]);
        put_text("root/m.ogg", text);
        expect_text("m.ogg", text);
        assert_int_equal(status_in_queue("m.ogg"), LARDER_OK);
    }
}

TEST(one_that_a_patch_carries_is_not_the_roots_even_while_watching)
{
    start_with_the_base();
    expect_ok(larder_watch(game.context, true, &game.error));
    mount_fixture("loose/patch.lpak");
    expect_text("m.ogg", "longer:m.ogg");
    delete_tree("root/m.ogg");
    const larder_asset asset = asset_named("m.ogg");
    assert_int_equal(asset.size, strlen("longer:m.ogg"));
    int64_t seconds;
    expect_ok(larder_file_time(game.context, &asset, &seconds, &game.error));
}

TEST(an_edited_one_has_its_new_hash_while_watching)
{
    start_with_the_base();
    expect_ok(larder_watch(game.context, true, &game.error));
    put_text("root/m.ogg", "edited");
    const larder_asset asset = asset_named("m.ogg");
    const larder_hash expected = content_hash_of("edited", 6);
    larder_hash hash;
    expect_ok(larder_content_hash(game.context, &asset, &hash, &game.error));
    assert_memory_equal(&hash, &expected, sizeof hash);
}

TEST(one_that_a_patch_removed_does_not_come_back_through_the_fallback)
{
    start_with_the_base();
    set_live(LARDER_LIVE_LAST);
    const larder_layer layer = mount_fixture("loose/removal.lpak");
    expect_misses("m.ogg");
    expect_misses(scratch_path("root/m.ogg"));
    expect_list("", "a.txt|base.lpak");
    expect_ok(larder_remove_patch(game.context, layer, NULL, NULL, &game.error));
    expect_text("m.ogg", "base:m.ogg");
}
