/* larder_mount_mods: order, bad mods, keys, and living beside the game's other layers. */
#include "mods.h"

#include "support/keys.h"

#include <larder/watch.h>

#include <time.h>

TEST(all_kinds_are_mounted_by_name_and_a_bad_one_is_skipped)
{
    mount_fixture("game.lpak");
    assert_string_equal(mount_all(), ""); /* there is no such folder */
    put_zip("a.zip", LIST("ui/a.png", "ui/c.png"));
    put_folder("B", LIST("ui/c.png", "ui/d.png"));
    put_text("root/mods/broken.zip", repeated("PK\3\4", 50));
    put_fixture("root/mods/c.lpak", "unsigned.lpak");
    put_text("root/mods/d.rar", "Rar!....");
    put_fixture("root/mods/e/hats.zip", "hats.zip");
    put_text("root/mods/e/preview.png", "");
    put_text("root/mods/Put your mods here.txt", "");
    put_text("root/mods/.DS_Store", "");
    put_text("root/mods/__MACOSX/._a.zip", "");
    mods_log log;
    expect_status(try_mods((larder_mods_options){0}, &log), LARDER_NOT_A_PACK);
    expect_message("broken.zip");
    assert_string_equal(log.names, "a.zip+B+broken.zip!c.lpak+d.rar!e+");
    expect_holds(log.messages, "d.rar: it is a RAR archive");
    expect_finds("ui/a.png", "hats:ui/a.png");
    expect_finds("ui/b.png", "unsigned:ui/b.png");
    expect_finds("ui/c.png", "B:ui/c.png");
}

TEST(a_game_that_takes_no_zips_says_so)
{
    put_zip("a.zip", LIST("a.png"));
    expect_status(larder_mount_mods(game.context, "mods", NULL, &game.error), LARDER_NOT_A_PACK);
    expect_message("larder_accept_zips");
}

TEST(a_release_takes_unsigned_mods_by_one_choice)
{
    game.options.live = LARDER_LIVE_OFF;
    use_keys("studio.public", NULL);
    mount_fixture("game.lpak");
    put_fixture("root/mods/a.lpak", "dlc.lpak");
    put_fixture("root/mods/b.lpak", "unsigned.lpak");
    put_zip("c.zip", LIST("ui/c.png"));
    put_folder("d", LIST("ui/d.png"));
    mods_log log;
    expect_status(try_mods((larder_mods_options){0}, &log), LARDER_UNTRUSTED);
    expect_message("allow_unsigned");
    assert_string_equal(log.names, "a.lpak+b.lpak!c.zip!d!");

    expect_ok(try_mods((larder_mods_options){.allow_unsigned = true}, &log));
    expect_finds("ui/b.png", "unsigned:ui/b.png");
    expect_finds("ui/c.png", "c.zip:ui/c.png");
    expect_finds("ui/d.png", "d:ui/d.png");
    expect_status(larder_mount(game.context, "mods/b.lpak", NULL, NULL, &game.error),
                  LARDER_UNTRUSTED);

    expect_status(try_mods((larder_mods_options){0}, &log), LARDER_UNTRUSTED);
    expect_finds("ui/b.png", "game:ui/b.png");
    expect_misses("ui/c.png");
    use_keys(NULL, NULL);
}

TEST(mods_stay_in_front_of_dlc_and_patches_and_cannot_be_patches)
{
    mount_fixture("game.lpak");
    put_zip("a.zip", LIST("ui/a.png"));
    put_fixture("root/mods/patch.lpak", "patch.lpak");
    mods_log log;
    expect_status(try_mods((larder_mods_options){0}, &log), LARDER_WRONG_TYPE);
    expect_finds("ui/b.png", "game:ui/b.png");
    mount_fixture("patch.lpak");
    mount_fixture("dlc.lpak");
    mount_directory("later", LIST("ui/a.png", "ui/dlc.png"));
    expect_finds("ui/a.png", "a.zip:ui/a.png");
    expect_finds("ui/b.png", "next:ui/b.png");
    expect_finds("ui/dlc.png", "later:ui/dlc.png");
}

TEST(a_mods_pack_gives_the_game_no_rules)
{
    const larder_bytes mod = pack_of(
        &(pack_recipe){.place = "mod", .paths = LIST("res/a.png"), .search_paths = LIST("res")});
    put_bytes("root/mods/a.lpak", mod.data, mod.size);
    mount_all();
    expect_finds("res/a.png", "mod:res/a.png");
    expect_misses("a.png");
}

TEST(a_further_call_follows_the_folder_and_the_order)
{
    mount_fixture("game.lpak");
    put_zip("a", LIST("ui/a.png"));
    put_zip("c", LIST("ui/a.png", "ui/c.png"));
    mount_all();
    mods_log log;
    const uint64_t generation = larder_generation(game.context);
    expect_ok(try_mods((larder_mods_options){0}, &log));
    assert_true(larder_generation(game.context) == generation);

    put_zip("b", LIST("ui/b.png", "ui/c.png"));
    mount_all();
    expect_finds("ui/b.png", "b:ui/b.png");
    expect_finds("ui/c.png", "c:ui/c.png");

    put_files("workshop", LIST("ui/w.png"));
    const larder_strings order = LIST("c", "gone", "a", scratch_path("workshop"), "c");
    expect_status(try_mods((larder_mods_options){.order = &order}, &log), LARDER_NOT_FOUND);
    assert_string_equal(log.names, text_of("c+gone!a+%s+b-", scratch_path("workshop")));
    expect_finds("ui/a.png", "a:ui/a.png");
    expect_finds("ui/b.png", "game:ui/b.png");
    expect_finds("ui/w.png", "workshop:ui/w.png");

    expect_ok(try_mods((larder_mods_options){.order = &(larder_strings){0}}, &log));
    expect_holds(logged_paths(&log.changes), "ui/c.png|ui/w.png");
    expect_finds("ui/a.png", "game:ui/a.png");
    expect_misses("ui/w.png");
}

static void expect_reloaded(const char *name, const char *text)
{
    for (const time_t end = time(NULL) + 20; time(NULL) < end;) {
        path_log told = {0};
        (void)larder_poll_changes(game.context, log_path, &told, NULL); /* it may be half written */
        if (strstr(logged_paths(&told), name) != NULL) {
            break;
        }
    }
    expect_text(name, text);
}

TEST(hot_reload_keeps_a_mods_terms)
{
    use_keys("studio.public", NULL);
    mount_fixture("game.lpak");
    put_zip("a.zip", LIST("one/ui/a.png"));
    put_fixture("root/mods/b.lpak", "unsigned.lpak");
    put_folder("c", LIST("inner/ui/c.png"));
    expect_ok(larder_watch(game.context, true, &game.error));
    mods_log log;
    expect_ok(try_mods((larder_mods_options){.allow_unsigned = true}, &log));
    expect_text("ui/c.png", "c:inner/ui/c.png");
    put_text("root/mods/c/inner/ui/c.png", "edited");
    expect_reloaded("ui/c.png", "edited");

    expect_text("ui/a.png", "a.zip:one/ui/a.png");
    put_zip("a.zip", LIST("second/ui/a.png"));
    expect_reloaded("ui/a.png", "a.zip:second/ui/a.png");

    expect_finds("ui/b.png", "unsigned:ui/b.png");
    const larder_bytes pack = pack_of(&(pack_recipe){.place = "new", .paths = LIST("ui/b.png")});
    put_bytes("root/mods/b.lpak", pack.data, pack.size);
    expect_reloaded("ui/b.png", "new:ui/b.png");
    use_keys(NULL, NULL);
}

TEST(each_failed_allocation_is_told_and_leaks_nothing)
{
    put_zip("a.zip", LIST("a/ui/a.png", "a/ui/menu\xCC\x88.png"));
    put_folder("b", LIST("b/ui/b.png", ".DS_Store"));
    put_zip("c.zip", LIST("own/c.png"));
    fault_sweep sweep = {.plan = &game.heap.fault};
    while (!sweep.is_over) {
        reopen_game();
        mount_fixture("game.lpak");
        larder_accept_zips(game.context);
        begin_trial(&sweep);
        const larder_status status = larder_mount_mods(game.context, "mods", NULL, &game.error);
        expect_status(status, end_trial(&sweep) ? LARDER_NO_MEMORY : LARDER_OK);
        mount_all();
        expect_text("ui/a.png", "a.zip:a/ui/a.png");
        expect_text("ui/b.png", "b:b/ui/b.png");
    }
    assert_true(sweep.trials > 20);
}

TEST(a_release_takes_unsigned_mods_and_a_mount_point_confines_one)
{
    game.options.live = LARDER_LIVE_OFF;
    use_keys("studio.public", NULL);
    mount_fixture("game.lpak");
    put_fixture("root/mods/hats.zip", "hats.zip");
    put_text("root/mods/torn.zip", repeated("PK\3\4", 50));
    larder_accept_zips(game.context);
    const larder_mods_options any = {.allow_unsigned = true};
    assert_int_not_equal(larder_mount_mods(game.context, "mods", &any, &game.error), LARDER_OK);
    expect_holds(game.error.message, "torn.zip: it is neither a pack nor a zip");
    expect_finds("ui/a.png", "hats:ui/a.png");
    use_keys(NULL, NULL);

    larder_accept_zips(game.context);
    const larder_mount_options confined = {.mount_point = "mods/hats"};
    expect_ok(larder_mount(game.context, "mods/hats.zip", &confined, NULL, &game.error));
    expect_text("mods/hats/hats-main/ui/a.png", "hats:ui/a.png");
}
