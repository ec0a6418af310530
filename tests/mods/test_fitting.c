/* The mods that players really make. Each case is tried as a zip and as a directory. */
#include "mods.h"

#include "runtime/mods/unicode_forms.h"

#include <larder/inspect.h>

#define COMPOSED "men\xC3\xBC"
#define DECOMPOSED "menu\xCC\x88"

typedef void (*put_mod_fn)(const char *name, larder_strings paths);
static const put_mod_fn kinds[] = {put_zip, put_folder};

static const char *play(put_mod_fn put, pack_recipe base, larder_strings mod)
{
    reopen_game();
    delete_tree("root");
    put_directory("root");
    base.place = "game";
    mount_recipe(&base);
    put("music", mod);
    return mount_all();
}

TEST(a_mod_is_found_inside_its_wrapping_folders)
{
    const pack_recipe base = {
        .paths = LIST("README.txt", "music/a.ogg", "res/maps/hd/one.tmx", "title.png", "ui/a.png"),
        .search_paths = LIST("res"),
        .resolutions = LIST("hd")};
    const struct {
        larder_strings files; /* the first is the one that the name must find */
        const char *name;
    } cases[] = {
        {LIST("hats-main/ui/a.png", "hats-main/README.txt"), "ui/a.png"},
        {LIST("hats/hats/v2/ui/a.png", "README.txt", "preview.png"), "ui/a.png"},
        {LIST("hats/ui/new.png", "__MACOSX/hats/ui/._new.png", ".DS_Store"), "ui/new.png"},
        {LIST("repo/assets/ui/a.png", "repo/docs/shot.png", "repo/build.sh"), "ui/a.png"},
        {LIST("mods/hats/ui/a.png"), "ui/a.png"},
        {LIST("hats/title.png", "mod.json"), "title.png"},
        {LIST("hats/maps/one.tmx"), "maps/one.tmx"},
        {LIST("hats/res/maps/two.tmx"), "maps/two.tmx"},
        {LIST("music/music/a.ogg"), "music/a.ogg"},
        {LIST("Music/music/new.ogg", "README.txt"), "music/new.ogg"},
        {LIST("UI/ui/a.png"), "ui/a.png"},
        /* These have none. */
        {LIST("ui/title.png"), "ui/title.png"},
        {LIST("music/b.ogg"), "music/b.ogg"},
        {LIST("hats/ui/b.png", "init.lua"), "hats/ui/b.png"},
        {LIST("hats/ui/a.png", "ui/new.png"), "hats/ui/a.png"},
    };
    for (size_t i = 0; i < 2 * LARDER_COUNT(cases); i++) {
        assert_string_equal(play(kinds[i % 2], base, cases[i / 2].files), "");
        expect_text(cases[i / 2].name, text_of("music:%s", cases[i / 2].files.items[0]));
    }
}

TEST(a_renamed_mod_starts_where_it_did)
{
    const char *const names[] = {"music.zip", "10-music.zip", "Music (1).zip"};
    for (size_t i = 0; i < LARDER_COUNT(names); i++) {
        reopen_game();
        delete_tree("root");
        put_zip(names[i], LIST("music/ui/a.png"));
        mount_files("game", LIST("music/a.ogg", "ui/a.png"));
        assert_string_equal(mount_all(), "");
        expect_text("ui/a.png", text_of("%s:music/ui/a.png", names[i]));
    }
}

TEST(the_folder_of_a_search_path_wraps_nothing)
{
    put_zip("fr.zip", LIST("fr/ui/a.png"));
    mount_files("game", LIST("fr/title.txt", "ui/a.png"));
    set_search_paths(LIST("fr"));
    assert_string_equal(mount_all(), "");
    expect_text("ui/a.png", "fr.zip:fr/ui/a.png");
    set_search_paths(LIST("en"));
    expect_finds("ui/a.png", "game:ui/a.png");
}

TEST(a_mod_that_may_do_nothing_is_told)
{
    const pack_recipe base = {.paths = LIST("ui/a.png")};
    for (size_t i = 0; i < 2; i++) {
        expect_holds(play(kinds[i], base, LIST("red/ui/a.png", "blue/ui/a.png")),
                     "both blue/ and red/");
        expect_finds("ui/a.png", "game:ui/a.png");
        expect_holds(play(kinds[i], base, LIST("hats/cap.png")), "no folder that the game has");
        expect_text("hats/cap.png", "music:hats/cap.png");
        expect_holds(play(kinds[i], base, LIST("hats/hats.zip")), "it holds hats/hats.zip");
    }
}

TEST(junk_is_left_out)
{
    for (size_t i = 0; i < 2; i++) {
        play(kinds[i], (pack_recipe){.paths = LIST("levels/1")},
             LIST("levels/.DS_Store", "levels/2", "levels/._2", "levels/Thumbs.db",
                  "__MACOSX/levels/._2", ".git/config"));
        set_live(LARDER_LIVE_OFF);
        expect_walk("", "levels/|levels/1|levels/2");
        expect_list("levels", "1|2");
        expect_misses("levels/.DS_Store");
    }
}

static void expect_mods_file(const char *name, const char *path, const char *own)
{
    expect_text(name, text_of("music:%s", own));
    assert_string_equal(asset_named(name).path, path);
}

TEST(a_mod_takes_the_case_of_a_game_that_ignores_it)
{
    const pack_recipe base = {.paths = LIST("res/Maps/hd/one.tmx", "ui/a.png", "ui/b.png"),
                              .search_paths = LIST("res"),
                              .resolutions = LIST("hd"),
                              .ignore_case = true};
    for (size_t i = 0; i < 2; i++) {
        play(kinds[i], base, LIST("w/UI/A.PNG", "w/UI/New/c.png", "w/MAPS/ONE.TMX"));
        expect_mods_file("ui/a.png", "ui/a.png", "w/UI/A.PNG");
        expect_mods_file("UI/A.PNG", "ui/a.png", "w/UI/A.PNG");
        expect_mods_file("Ui/a.Png", "ui/a.png", "w/UI/A.PNG");
        expect_mods_file("Maps/one.tmx", "Maps/one.tmx", "w/MAPS/ONE.TMX");
        expect_walk("ui", "New/|New/c.png|a.png|b.png");
        expect_list("UI", "New/|a.png|b.png");
        set_live(LARDER_LIVE_OFF);
        expect_list("", "Maps/|res/|ui/");
    }
}

TEST(so_does_a_pack_and_a_zip_that_is_mounted_alone)
{
    const pack_recipe base = {.place = "game", .paths = LIST("ui/a.png"), .ignore_case = true};
    mount_recipe(&base);
    put_fixture("root/mods/hats.lpak", "wrapped.lpak");
    mount_all();
    expect_text("ui/a.png", "wrapped");
    expect_text("hat", "wrapped");

    reopen_game();
    mount_recipe(&base);
    larder_accept_zips(game.context);
    put_zip("music", LIST("UI/A.PNG", "UI/.DS_Store"));
    mount_path("mods/music");
    expect_mods_file("ui/a.png", "ui/a.png", "UI/A.PNG");
    expect_mods_file("UI/A.PNG", "ui/a.png", "UI/A.PNG");
    expect_list("ui", "a.png");
}

TEST(explain_points_into_the_folder_of_a_zip_that_is_mounted_alone)
{
    mount_fixture("game.lpak");
    larder_accept_zips(game.context);
    mount_fixture("hats.zip");
    larder_bytes text;
    expect_ok(larder_explain(game.context, "ui/a.png", &text, &game.error));
    expect_holds(text.data, "hats.zip has hats-main/ui/a.png");
    larder_free(game.context, text.data);
}

TEST(either_unicode_form_finds_a_mod_in_either)
{
    const char *const forms[] = {COMPOSED, DECOMPOSED};
    for (size_t i = 0; i < 4; i++) {
        const char *const replacing = text_of("ui/%s.png", forms[i / 2]);
        const char *const added = text_of("ui/%s/new.png", forms[i / 2]);
        reopen_game();
        delete_tree("root");
        kinds[i % 2]("music", LIST(replacing, added));
        mount_fixture("game.lpak");
        mount_all();
        for (size_t asked = 0; asked < 2; asked++) {
            expect_mods_file(text_of("ui/%s.png", forms[asked]), "ui/" COMPOSED ".png", replacing);
            expect_mods_file(text_of("ui/%s/new.png", forms[asked]), "ui/" COMPOSED "/new.png",
                             added);
        }
        expect_list("ui", "a.png|b.png|" COMPOSED "/|" COMPOSED ".png");
    }
}

TEST(each_letter_has_the_forms_that_python_gives)
{
    size_t count = 0;
    for (const char *line = file_bytes(fixture_path("forms.txt")).data; *line != '\0'; count++) {
        const larder_name composed = {line, strcspn(line, " ")};
        line += composed.length + 1;
        const larder_name decomposed = {line, strcspn(line, "\n")};
        line += decomposed.length + 1;
        larder_path form = {0};
        larder_compose(decomposed, &form);
        assert_int_equal(larder_name_compare(larder_name_of_path(&form), composed), 0);
        larder_path_cut(&form, 0);
        larder_decompose(composed, &form);
        assert_int_equal(larder_name_compare(larder_name_of_path(&form), decomposed), 0);
    }
    assert_true(count > 2000);
}

TEST(a_name_in_an_unknown_encoding_stops_only_a_mod_that_needs_it)
{
    const pack_recipe base = {.paths = LIST("ui/a.png")};
    /* A folder and a note in GBK, as Windows zips them in China. */
    expect_holds(play(put_zip, base,
                      LIST("\xC3\xB1\xD7\xD3/ui/a.png", "\xC3\xB1\xD7\xD3/\xCB\xB5\xC3\xF7.txt")),
                 "?.txt is in an encoding");
    expect_text("ui/a.png", "music:\xC3\xB1\xD7\xD3/ui/a.png");
    put_zip("music", LIST("ui/a.png", "ui/\xCB\xB5\xC3\xF7.png"));
    mods_log log;
    expect_status(try_mods((larder_mods_options){0}, &log), LARDER_BAD_ENCODING);
    expect_finds("ui/a.png", "game:ui/a.png");
}
