/* Saves whose directory lies inside the root, is the root, or holds it. */
#include "support/suite.h"

#include "runtime/context/context.h"
#include "runtime/save/save.h"

static const char *saved(const char *name, const char *text)
{
    larder_path path;
    expect_ok(larder_write_text(game.context, name, text, &game.error));
    expect_ok(larder_writable_path(game.context, name, &path, &game.error));
    return text_of("%s", path.text);
}

static void play_with(const char *writable_directory, larder_live live)
{
    game.options.writable_directory = writable_directory;
    game.options.live = live;
    reopen_game();
}

TEST(a_save_is_found_and_listed_with_the_fallback_off)
{
    const char *const places[] = {"saves", ".", ".."};
    const char *const names[] = {"slot1/score.txt", "slot1/score.txt", "root/slot1/score.txt"};
    for (size_t i = 0; i < LARDER_COUNT(places); i++) {
        play_with(places[i], LARDER_LIVE_OFF);
        mount_files("pack", LIST("a.png"));
        const char *const path = saved(names[i], places[i]);
        expect_text(path, places[i]);
        expect_list(text_of("%s/..", path), "score.txt");
        expect_misses("slot1/score.txt");
        expect_misses("saves/slot1/score.txt");
    }
}

TEST(the_players_file_beats_a_packed_one_in_the_saves_folder)
{
    for (larder_live live = LARDER_LIVE_LAST; live <= LARDER_LIVE_OFF; live++) {
        play_with("saves", live);
        mount_files("pack", LIST("saves/options.ini", "saves/defaults.ini"));
        expect_text(saved("options.ini", "the player's"), "the player's");
        expect_finds(scratch_path("root/saves/defaults.ini"), "pack:saves/defaults.ini");
    }
}

TEST(where_saves_lie_among_the_assets_a_mod_keeps_its_full_path)
{
    put_files("root", LIST("a.png"));
    play_with(".", LARDER_LIVE_LAST);
    mount_files("mod", LIST("a.png"));
    expect_finds(scratch_path("root/a.png"), "mod:a.png");
}

TEST(a_writable_directory_that_is_set_later_counts_too)
{
    set_live(LARDER_LIVE_OFF);
    expect_ok(larder_set_writable_directory(game.context, "later", &game.error));
    expect_text(saved("a.sav", "one"), "one");
    expect_ok(larder_set_root(game.context, scratch_path(""), &game.error));
    expect_text(saved("a.sav", "two"), "two");
}

static const char *full_path_of(const char *name)
{
    const larder_asset asset = asset_named(name);
    larder_path path;
    larder_full_path(game.context, &asset, &path);
    return text_of("%s", path.text);
}

TEST(no_packed_file_hides_a_save_that_lies_among_the_assets)
{
    const char *const places[] = {".", ".."};
    const char *const names[] = {"options.ini", "root/options.ini"};
    for (larder_live live = LARDER_LIVE_LAST; live <= LARDER_LIVE_OFF; live++) {
        for (size_t i = 0; i < LARDER_COUNT(places); i++) {
            play_with(places[i], live);
            mount_files("pack", LIST("options.ini"));
            const char *const path = saved(names[i], "the player's");
            expect_text(path, "the player's");
            expect_text(full_path_of(path), "the player's");

            /* A later start that only loads, and joins the name to the directory itself. */
            reopen_game();
            mount_files("pack", LIST("options.ini"));
            larder_path directory;
            expect_ok(larder_writable_path(game.context, "", &directory, &game.error));
            expect_text(text_of("%s%s", directory.text, names[i]), "the player's");
            if (live != LARDER_LIVE_FIRST) {
                expect_finds(full_path_of("options.ini"), "pack:options.ini");
            }
            expect_ok(larder_remove(game.context, path, &game.error));
            expect_finds(path, "pack:options.ini");
        }
    }
}

TEST(android_keeps_downloads_and_caches_beside_what_it_backs_up)
{
    larder_path path;
    assert_true(larder_path_set(&path, larder_name_of("/data/user/0/a.b/files/saves/updates")));
    assert_true(larder_move_beside_files(&path, "no_backup"));
    assert_string_equal(path.text, "/data/user/0/a.b/no_backup/saves/updates");
    assert_false(larder_move_beside_files(&path, "cache"));

    expect_ok(larder_downloads_path(game.context, "updates", &path, &game.error));
    assert_string_equal(path.text, scratch_path("saves/updates"));
    assert_true(path_exists(path.text));
}
