/* The runtime among Windows's long paths, short names and locked files. */
#include "common/platform/win32.h"

#include "seam.h"

static larder_win_path wide_path(const char *path)
{
    larder_win_path wide;
    expect_ok(larder_win_widen(&wide, path, &game.error));
    return wide;
}

static void expect_wide(const char *path, const char *expected, const char *anchor)
{
    larder_win_path wide = wide_path(path);
    char text[100];
    larder_win_narrow(text, sizeof text, wide.text);
    assert_string_equal(text, expected);
    assert_int_equal(wide.anchor, strlen(anchor));
}

TEST(paths_take_the_verbatim_form)
{
    expect_wide("C:/a/../用户 é//b/", "\\\\?\\C:\\用户 é\\b", "//?/C:/");
    expect_wide("C:/a./.../b ", "\\\\?\\C:\\a.\\...\\b ", "//?/C:/");
    expect_wide("C:/", "\\\\?\\C:\\", "//?/C:/");
    expect_wide("//server/share/a", "\\\\?\\UNC\\server\\share\\a", "//?/UNC/server/share/");
    expect_wide("//server/share", "\\\\?\\UNC\\server\\share\\", "//?/UNC/server/share/");
    expect_wide("//?/C:/a", "\\\\?\\C:\\a", "//?/C:/");
}

TEST(a_name_that_is_not_unicode_is_not_utf8)
{
    char text[16];
    assert_int_equal(larder_win_narrow(text, sizeof text, (const wchar_t[]){L'a', 0xD800, 0}), 4);
    expect_status(stat_status(text), LARDER_NOT_FOUND);
    expect_message("not UTF-8");
}

TEST(a_live_file_keeps_one_key)
{
    put_files("root", LIST("Textures/A long name.png", "É.png"));
    expect_finds("Textures/A long name.png", "root:Textures/A long name.png");
    expect_ok(stat_status("root/textures/a long name.PNG"));
    expect_misses("textures/A long name.png");
    expect_misses("Textures/A long name.PNG");
    expect_misses("Textures/A long name.png.");
    expect_misses("Textures./A long name.png");
    expect_misses("é.png");

    wchar_t brief[LARDER_MAX_FULL_PATH];
    const larder_win_path path = wide_path(scratch_path("root/Textures/A long name.png"));
    assert_true(GetShortPathNameW(path.text, brief, LARDER_COUNT(brief)) > 0);
    char name[MAX_PATH];
    larder_win_narrow(name, sizeof name, wcsrchr(brief, L'\\') + 1);
    if (strchr(name, '~') != NULL) { /* a volume may have short names turned off */
        expect_ok(stat_status(text_of("root/Textures/%s", name)));
        expect_misses(text_of("Textures/%s", name));
    }

    expect_ok(larder_set_ignore_case(game.context, true, &game.error));
    expect_finds("textures/a long name.PNG", "root:Textures/A long name.png");
}

TEST(root_and_saves_may_be_long_and_in_any_script)
{
    const char *deep = text_of("用户 é/%send", repeated("a rather long directory name/", 12));
    put_files(deep, LIST("live.txt"));
    const larder_bytes pack = pack_of(&(pack_recipe){.place = "pack", .paths = LIST("packed.txt")});
    put_bytes(text_of("%s/game.lpak", deep), pack.data, pack.size);
    game.options.root = scratch_path(deep);
    game.options.writable_directory = scratch_path(text_of("%s/存档", deep));
    reopen_game();

    mount_path("game.lpak");
    expect_finds("packed.txt", "pack:packed.txt");
    expect_text("live.txt", text_of("%s:live.txt", deep));
    expect_ok(larder_write_text(game.context, "slots/ü", "save", &game.error));
    expect_ok(larder_rename(game.context, "slots/ü", "slots/一", &game.error));
    expect_text("存档/slots/一", "save");
    expect_ok(larder_remove_tree(game.context, "slots", &game.error));
    expect_on_disk(text_of("%s/存档", deep), "");
}

TEST(a_save_cannot_be_a_device_or_a_stream)
{
    const char *const names[] = {"nul", "CON", "slot:stream", "slot.", "a?b"};
    put_directory("saves");
    for (size_t i = 0; i < LARDER_COUNT(names); i++) {
        assert_int_not_equal(larder_write_text(game.context, names[i], "save", &game.error),
                             LARDER_OK);
    }
    expect_on_disk("saves", "");
}

TEST(a_mapped_pack_is_not_replaced_and_the_error_says_why)
{
    const larder_bytes pack = pack_of(&(pack_recipe){.place = "pack", .paths = LIST("a")});
    put_bytes("saves/update.lpak", pack.data, pack.size);
    larder_layer layer;
    expect_ok(larder_mount(game.context, scratch_path("saves/update.lpak"),
                           &(larder_mount_options){.map = true}, &layer, &game.error));
    expect_status(larder_write_text(game.context, "update.lpak", "new", &game.error),
                  LARDER_IO_ERROR);
    expect_message("mounted");
    expect_finds("a", "pack:a");
    expect_on_disk("saves", "update.lpak");

    unmount(layer);
    larder_reclaim(game.context);
    expect_ok(larder_write_text(game.context, "update.lpak", "new", &game.error));
}

static larder_status displace(const char *name, const char *text)
{
    larder_os_draft draft;
    begin_draft(&draft, name, LARDER_DRAFT_DISPLACE, text);
    return larder_os_draft_commit(&draft, &game.error);
}

TEST(a_mounted_pack_is_displaced_and_then_cleared_once_it_is_closed)
{
    const larder_bytes pack = pack_of(&(pack_recipe){.place = "pack", .paths = LIST("a")});
    put_bytes("saves/game.lpak", pack.data, pack.size);
    const larder_layer layer = mount_path(scratch_path("saves/game.lpak"));
    expect_ok(displace("saves/game.lpak", "second"));
    expect_file("saves/game.lpak", "second");
    expect_finds("a", "pack:a");

    unmount(layer);
    larder_reclaim(game.context);
    expect_ok(displace("saves/game.lpak", "third"));
    expect_file("saves/game.lpak", "third");
    expect_on_disk("saves", "game.lpak");
}

TEST(a_file_that_cannot_be_moved_is_not_displaced)
{
    put_text("root/slot", "old");
    const larder_win_path path = wide_path(scratch_path("root/slot"));
    HANDLE held =
        CreateFileW(path.text, GENERIC_READ, FILE_SHARE_READ, NULL, OPEN_EXISTING, 0, NULL);
    expect_status(displace("root/slot", "new"), LARDER_IO_ERROR);
    expect_message("open in some program");
    assert_true(CloseHandle(held));
    expect_file("root/slot", "old");
    expect_on_disk("root", "slot");
}

TEST(an_abandoned_draft_is_cleared_by_the_next_write)
{
    larder_os_draft draft;
    begin_draft(&draft, "root/slot", 0, "torn");
    larder_os_close(&draft.file); /* as the end of its process would */
    expect_on_disk("root", ".0" LARDER_DRAFT_SUFFIX);
    put_text("root/slot", "new");
    expect_on_disk("root", "slot");
}

TEST(a_read_only_file_is_removed_with_its_tree)
{
    put_text("root/tree/file", "text");
    const larder_win_path path = wide_path(scratch_path("root/tree/file"));
    assert_true(SetFileAttributesW(path.text, FILE_ATTRIBUTE_READONLY));
    expect_ok(larder_os_remove_tree(scratch_path("root/tree"), &game.error));
    expect_on_disk("root", "");
}

TEST(places_follow_the_convention)
{
    larder_path path;
    assert_true(SetEnvironmentVariableW(L"APPDATA", L"C:\\Users\\用户 é\\AppData\\Roaming"));
    assert_true(SetEnvironmentVariableW(L"LOCALAPPDATA", L"D:\\"));
    expect_ok(larder_os_find_place(LARDER_OS_SAVES, NULL, &path, &game.error));
    assert_string_equal(path.text, "C:/Users/用户 é/AppData/Roaming/test_platform");
    expect_ok(larder_os_find_place(LARDER_OS_CACHE, "Game", &path, &game.error));
    assert_string_equal(path.text, "D:/Game");
    assert_true(SetEnvironmentVariableW(L"APPDATA", NULL));
    expect_status(larder_os_find_place(LARDER_OS_SAVES, NULL, &path, &game.error),
                  LARDER_UNSUPPORTED);
}
