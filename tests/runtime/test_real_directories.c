/* A directory of assets on disk, under their real names. */
#include "support/suite.h"

#include "seam.h"

static const char *real_directory(const char *name)
{
    larder_path path;
    expect_ok(larder_real_directory(game.context, name, &path, &game.error));
    assert_int_equal(path.text[path.length - 1], '/');
    return text_of("%s", path.text);
}

static void expect_file(const char *directory, const char *name, const char *text)
{
    assert_string_equal(file_bytes(text_of("%s%s", directory, name)).data, text);
}

TEST(it_holds_what_each_name_would_load)
{
    put_files("root", LIST("ship/live.txt"));
    mount_files("base", LIST("res/ship/a.obj", "res/ship/a.mtl", "res/ship/maps/a.png",
                             "res/ship/maps/hd/a.png", "res/other.png"));
    mount_files("mod", LIST("res/ship/a.mtl"));
    set_search_paths(LIST("res"));
    set_resolutions(LIST("hd"));
    const char *const path = real_directory("ship");
    expect_walk(path, "a.mtl|a.obj|live.txt|maps/|maps/a.png|maps/hd/|maps/hd/a.png");
    expect_file(path, "a.obj", "base:res/ship/a.obj");
    expect_file(path, "a.mtl", "mod:res/ship/a.mtl");
    expect_file(path, "maps/a.png", "base:res/ship/maps/hd/a.png");
    expect_file(path, "live.txt", "root:ship/live.txt");
    expect_walk(real_directory(scratch_path("root/res/ship/maps")), "a.png|hd/|hd/a.png");
}

TEST(a_file_that_comes_only_in_sizes_is_there_under_its_name)
{
    mount_files("base", LIST("ship/a.atlas", "ship/hd/a.png", "ship/sd/a.png", "ship/fx/sd/b.png",
                             "ship/uhd/c.png"));
    set_resolutions(LIST("hd", "sd"));
    expect_file(real_directory("ship"), "a.png", "base:ship/hd/a.png");
    expect_file(real_directory("ship"), "fx/b.png", "base:ship/fx/sd/b.png");
    expect_list(real_directory("ship"), "a.atlas|a.png|fx/|hd/|sd/|uhd/");
    set_resolutions(LIST("sd", "hd"));
    expect_file(real_directory("ship"), "a.png", "base:ship/sd/a.png");
}

TEST(one_that_is_wholly_on_disk_is_not_copied)
{
    put_files("root", LIST("ship/a.obj", "ship/maps/a.png"));
    assert_string_equal(real_directory("ship/"), scratch_path("root/ship/"));
    assert_false(path_exists(scratch_path("cache")));

    mount_directory("mod", LIST("ship/maps/a.png"));
    assert_string_equal(real_directory("ship/maps"), scratch_path("mod/ship/maps/"));
    expect_file(real_directory("ship"), "maps/a.png", "mod:ship/maps/a.png");
}

TEST(it_is_written_once_and_mended)
{
    mount_files("base", LIST("ship/a.obj", "ship/a.mtl"));
    const char *const path = real_directory("ship");
    reopen_game();
    mount_files("base", LIST("ship/a.obj", "ship/a.mtl", "new.png"));
    fault_arm(&seam.writes, 0, false);
    assert_string_equal(real_directory("./ship/"), path);
    assert_int_equal(seam.writes.calls, 0);

    put_text(text_of("%sa.obj", path + strlen(scratch_path(""))), "cut");
    expect_file(real_directory("ship"), "a.obj", "base:ship/a.obj");
}

TEST(two_versions_are_kept_at_most)
{
    const char *path = NULL;
    for (int version = 0; version < 6; version++) {
        mount_files(text_of("v%d", version), LIST("ship/a.obj"));
        path = real_directory("ship");
        expect_file(path, "a.obj", text_of("v%d:ship/a.obj", version));
    }
    larder_listing versions;
    expect_ok(larder_list(game.context, text_of("%s..", path), &versions, &game.error));
    assert_int_equal(versions.count, 2);
    larder_free(game.context, versions.entries);
}

TEST(a_failure_gives_no_path)
{
    mount_files("base", LIST("ship/a.obj", "ship/a.mtl"));
    larder_path path;
    expect_status(larder_real_directory(game.context, "boat", &path, &game.error),
                  LARDER_NOT_FOUND);
    fault_arm(&seam.writes, 1, true);
    expect_status(larder_real_directory(game.context, "ship", &path, &game.error),
                  LARDER_DISK_FULL);
    fault_arm(&seam.writes, 0, false);
    assert_int_equal(path.length, 0);

    larder_status status = LARDER_NO_MEMORY;
    for (size_t call = 1; status == LARDER_NO_MEMORY; call++) {
        fault_arm(&game.heap.fault, call, true);
        status = larder_real_directory(game.context, "ship", &path, &game.error);
    }
    fault_arm(&game.heap.fault, 0, false);
    expect_ok(status);
    expect_file(path.text, "a.mtl", "base:ship/a.mtl");
}
