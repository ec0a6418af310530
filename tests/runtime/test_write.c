/* Writing, renaming and removing saves. */
#include "support/suite.h"

static const char *writable_path(const char *name)
{
    larder_path path;
    expect_ok(larder_writable_path(game.context, name, &path, &game.error));
    return text_of("%s", path.text);
}

static void write_text(const char *name, const char *text)
{
    expect_ok(larder_write_text(game.context, name, text, &game.error));
}

TEST(a_save_loads_by_its_writable_path)
{
    assert_string_equal(writable_path(""), scratch_path("saves/"));
    assert_string_equal(writable_path(".\\slot//1.sav"), scratch_path("saves/slot/1.sav"));
    write_text("slot/1.sav", "first\r\n");
    expect_text(writable_path("slot/1.sav"), "first\r\n");
    expect_misses("slot/1.sav");
}

TEST(a_write_replaces_the_whole_file_and_leaves_nothing_beside_it)
{
    write_text("a.sav", "a rather long text");
    expect_ok(larder_write(game.context, "a.sav", "a\0b", 3, &game.error));
    check_bytes(HERE, writable_path("a.sav"), (larder_bytes){"a\0b", 3});
    expect_ok(larder_write(game.context, "a.sav", NULL, 0, &game.error));
    expect_text(writable_path("a.sav"), "");
    expect_list(writable_path(""), "a.sav");
}

TEST(a_relative_name_cannot_leave_the_writable_directory)
{
    put_text("secret.txt", "kept");
    write_text("a.sav", "");
    const char *const names[] = {"../secret.txt", "..\\secret.txt", "a/../../secret.txt", ".."};
    for (size_t i = 0; i < LARDER_COUNT(names); i++) {
        const char *name = names[i];
        larder_path path;
        expect_status(larder_writable_path(game.context, name, &path, &game.error),
                      LARDER_INVALID_ARGUMENT);
        expect_status(larder_write_text(game.context, name, "", &game.error),
                      LARDER_INVALID_ARGUMENT);
        expect_status(larder_make_directory(game.context, name, &game.error),
                      LARDER_INVALID_ARGUMENT);
        expect_status(larder_rename(game.context, name, "a.sav", &game.error),
                      LARDER_INVALID_ARGUMENT);
        expect_status(larder_rename(game.context, "a.sav", name, &game.error),
                      LARDER_INVALID_ARGUMENT);
        expect_status(larder_remove(game.context, name, &game.error), LARDER_INVALID_ARGUMENT);
        expect_status(larder_remove_tree(game.context, name, &game.error), LARDER_INVALID_ARGUMENT);
        expect_message(name);
    }
    expect_text(scratch_path("secret.txt"), "kept");
}

TEST(an_empty_name_does_not_wipe_the_saves)
{
    write_text("a.sav", "kept");
    expect_status(larder_remove_tree(game.context, "", &game.error), LARDER_INVALID_ARGUMENT);
    expect_status(larder_remove_tree(game.context, "slot/..", &game.error),
                  LARDER_INVALID_ARGUMENT);
    expect_status(larder_write_text(game.context, "", "", &game.error), LARDER_INVALID_ARGUMENT);
    expect_text(writable_path("a.sav"), "kept");
}

TEST(an_absolute_name_is_written_where_it_says)
{
    write_text(scratch_path("export/a.txt"), "exported");
    expect_text(scratch_path("export/a.txt"), "exported");
}

TEST(the_game_may_move_the_writable_directory)
{
    const char *directory = scratch_path("\xE7\x94\xA8\xE6\x88\xB7 \xC3\xA9");
    expect_ok(larder_set_writable_directory(game.context, directory, &game.error));
    write_text("a.sav", "moved");
    expect_text(text_of("%s/a.sav", directory), "moved");
    assert_false(path_exists(scratch_path("saves")));
}

TEST(directories_are_made_with_their_parents)
{
    expect_ok(larder_make_directory(game.context, "a/b/c/", &game.error));
    expect_ok(larder_make_directory(game.context, "a/b", &game.error));
    expect_ok(larder_make_directory(game.context, "", &game.error));
    expect_walk(writable_path(""), "a/|a/b/|a/b/c/");
}

TEST(a_file_and_a_directory_do_not_replace_each_other)
{
    write_text("slot/a.sav", "kept");
    assert_int_not_equal(larder_write_text(game.context, "slot", "", NULL), LARDER_OK);
    assert_int_not_equal(larder_write_text(game.context, "slot/a.sav/b", "", NULL), LARDER_OK);
    assert_int_not_equal(larder_make_directory(game.context, "slot/a.sav", NULL), LARDER_OK);
    assert_int_not_equal(larder_remove(game.context, "slot", NULL), LARDER_OK);
    expect_walk(writable_path(""), "slot/|slot/a.sav");
    expect_text(writable_path("slot/a.sav"), "kept");
}

TEST(a_rename_replaces_its_target)
{
    write_text("new.sav", "new");
    write_text("slot/old.sav", "old");
    expect_ok(larder_rename(game.context, "new.sav", "slot/old.sav", &game.error));
    expect_ok(larder_rename(game.context, "slot", "backup", &game.error));
    expect_walk(writable_path(""), "backup/|backup/old.sav");

    expect_status(larder_rename(game.context, "new.sav", "backup/old.sav", &game.error),
                  LARDER_NOT_FOUND);
    expect_message("new.sav");
    expect_text(writable_path("backup/old.sav"), "new");
}

TEST(a_rename_makes_the_directories_above_its_target)
{
    expect_ok(larder_write_text(game.context, "save", "one", &game.error));
    expect_ok(larder_rename(game.context, "save", "slots/1/save", &game.error));
    expect_text(scratch_path("saves/slots/1/save"), "one");
}

TEST(files_and_trees_are_removed)
{
    put_files("saves", LIST("a.sav", "slot/b.sav", "slot/deep/c.sav", "slot2/d.sav"));
    expect_ok(larder_remove(game.context, "a.sav", &game.error));
    expect_ok(larder_remove_tree(game.context, "slot/", &game.error));
    expect_walk(writable_path(""), "slot2/|slot2/d.sav");
    expect_status(larder_remove(game.context, "a.sav", &game.error), LARDER_NOT_FOUND);
}

TEST(the_next_lookup_sees_what_was_written_into_a_mounted_directory)
{
    mount_files("pack", LIST("a.png"));
    expect_ok(larder_make_directory(game.context, "update", &game.error));
    mount_path(writable_path("update"));
    expect_finds("a.png", "pack:a.png");
    write_text("update/a.png", "update:a.png");
    expect_finds("a.png", "update:a.png");
    expect_ok(larder_remove(game.context, "update/a.png", &game.error));
    expect_finds("a.png", "pack:a.png");
}
