/* A raylib game with a pack and no loose files. It runs in the directory "root". */
#include "other_file.h"
#include "support/reclaiming.h"
#include "support/suite.h"

#include <larder/raylib.h>

static void start(const char *folder)
{
    static bool has_window;
    if (!has_window) {
        InitWindow(64, 64, "test");
        InitAudioDevice();
        has_window = true;
    }
    put_directory("root");
    (void)ChangeDirectory(scratch_path("root"));
    mount_fixture("game.lpak");
    larder_raylib_install(game.context, folder);
}

static void expect_loaded(const char *name, const char *expected)
{
    char *const text = LoadFileText(name);
    assert_string_equal(text != NULL ? text : "nothing", expected);
    MemFree(text);
}

static int compare_paths(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static void expect_listed(const char *filter, bool deep, const char *expected)
{
    const FilePathList list = larder_raylib_list("resources/levels", filter, deep);
    assert_non_null(list.paths);
    qsort((void *)list.paths, list.count, sizeof *list.paths, compare_paths);
    const char *joined = "";
    for (unsigned i = 0; i < list.count; i++) {
        joined = text_of("%s%s", joined, list.paths[i] + strlen("resources/levels"));
    }
    assert_string_equal(joined, expected);
    UnloadDirectoryFiles(list);
}

TEST(one_call_mounts_and_installs)
{
    start("");
    assert_non_null(larder_raylib_open(fixture_path("game.lpak"), "resources"));
    expect_loaded("resources/levels/1.txt", "one");
    larder_raylib_close();
    assert_null(larder_raylib_open(fixture_path("absent.lpak"), "resources"));
    expect_loaded("resources/levels/1.txt", "nothing");
}

TEST(every_spelling_of_a_name_in_the_folder_loads)
{
    const char *const folders[] = {"resources", "./resources/", scratch_path("root/resources")};
    for (size_t i = 0; i < LARDER_COUNT(folders); i++) {
        start(folders[i]);
        expect_loaded("resources/levels/1.txt", "one");
        expect_loaded("./resources//levels/extra/../1.txt", "one");
        expect_loaded("resources\\levels\\1.txt", "one");
        expect_loaded(scratch_path("root/resources/levels/1.txt"), "one");
        expect_loaded("levels/1.txt", "nothing");
        expect_loaded("resources2/levels/1.txt", "nothing");
        larder_raylib_close();
    }
}

TEST(a_model_gets_the_textures_beside_it)
{
    start("");
    const char *const models[] = {"ship/ship.obj", "ship/crlf.obj", "./ship/ship.obj"};
    for (size_t i = 0; i < LARDER_COUNT(models); i++) {
        const Model ship = LoadModel(models[i]);
        assert_int_equal(ship.materialCount, 2);
        assert_int_equal(ship.materials[0].maps[MATERIAL_MAP_DIFFUSE].texture.width, 2);
        assert_int_equal(ship.materials[1].maps[MATERIAL_MAP_DIFFUSE].texture.width, 3);
        assert_int_equal(LoadTexture("skin.png").width, 1);
        UnloadModel(ship);
    }
    larder_raylib_close();
}

TEST(saves_come_back_but_leftovers_do_not)
{
    start("resources");
    put_text("root/resources/levels/1.txt", "of an old installation");
    char changed[] = "changed";
    assert_true(SaveFileText("score.txt", changed));
    assert_true(SaveFileData("resources/settings.ini", changed, 6));
    larder_raylib_close();
    reopen_game();
    start("resources");
    expect_loaded("score.txt", "changed");
    expect_loaded("resources/settings.ini", "change");
    expect_loaded("resources/levels/1.txt", "one");
    delete_tree("root/resources");
    expect_loaded("resources/settings.ini", "as shipped");
    larder_raylib_close();
}

TEST(existence_and_listings_cover_the_pack_and_the_disk)
{
    start("resources");
    assert_true(exists_for_other_file("resources/theme.wav"));
    assert_false(exists_for_other_file("resources/theme.ogg"));
    assert_true(larder_raylib_directory_exists("resources"));
    assert_false(larder_raylib_directory_exists("resources/theme.wav"));
    expect_listed("*.*", false, "/1.txt/extra/map.png");
    expect_listed(".txt", true, "/1.txt/extra/2.txt");
    put_text("root/resources/levels/1.txt", "also on the disk");
    put_text("root/resources/levels/mine.txt", "the player's");
    expect_listed(".txt", false, "/1.txt/mine.txt");
    larder_raylib_close();
}

TEST(music_plays_for_as_long_as_any_stream_is_open)
{
    start("resources");
    for (int round = 0; round < 2; round++) {
        const Music first = larder_raylib_load_music("resources/theme.wav");
        const Music second = round == 0 ? first : larder_raylib_load_music("resources/theme.wav");
        assert_int_equal(second.frameCount, 8000);
        larder_raylib_unload_music(first);
        if (round == 1) {
            UpdateMusicStream(second);
            UnloadMusicStream(second);
        }
        assert_int_equal(larder_raylib_.songs != NULL, round);
    }
    larder_raylib_close();
}

TEST(a_library_finds_neighbours_under_their_own_names)
{
    start("resources");
    larder_path path;
    assert_true(larder_raylib_real_path("resources/levels", &path));
    assert_string_equal(file_bytes(text_of("%sextra/2.txt", path.text)).data, "two");
    assert_false(larder_raylib_real_path("resources/absent", &path));
    larder_raylib_close();
}

TEST(a_reclaim_beside_a_load_does_no_harm)
{
    start("");
    mount_replaceable(&(pack_recipe){.place = "pack", .paths = LIST("a.txt")});
    reclaim_after_each_lookup();
    expect_loaded("a.txt", "pack:a.txt");
    larder_path path;
    assert_true(larder_raylib_real_path("a.txt", &path));
    assert_string_equal(file_bytes(path.text).data, "pack:a.txt");
    larder_raylib_close();
}
