/* What only a POSIX disk can hold: links, pipes, twins in case, and sparse files. */
#define _DEFAULT_SOURCE
#define _FILE_OFFSET_BITS 64
#include "support/suite.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

static void put_link(const char *name, const char *target)
{
    assert_int_equal(symlink(target, scratch_path(name)), 0);
}

TEST(links_are_followed_and_keep_their_own_path)
{
    put_files("art", LIST("a.png"));
    put_link("root/ui", "../art");
    put_link("root/b.png", "../art/a.png");
    expect_text("ui/a.png", "art:a.png");
    assert_string_equal(asset_named("b.png").path, "b.png");
    expect_walk("", "b.png|ui/|ui/a.png");
}

TEST(a_dangling_link_a_loop_and_a_pipe_are_no_files)
{
    put_files("root", LIST("dangling", "loop", "pipe"));
    put_directory("root/hd");
    put_link("root/hd/dangling", "missing");
    put_link("root/hd/loop", "loop");
    assert_int_equal(mkfifo(scratch_path("root/hd/pipe"), 0600), 0);
    set_resolutions(LIST("hd"));
    expect_finds("dangling", "root:dangling");
    expect_finds("loop", "root:loop");
    expect_finds("pipe", "root:pipe");
    expect_list("hd", "");
}

TEST(a_walk_ends_at_links_to_its_own_directories)
{
    put_files("root", LIST("ui/a.png"));
    put_link("root/ui/up", "..");
    put_link("root/ui/self", ".");
    expect_walk("", "ui/|ui/a.png|ui/self/|ui/up/");
}

TEST(removing_a_tree_never_follows_a_link)
{
    put_files("precious", LIST("a.png"));
    put_files("saves", LIST("slot/a.sav"));
    put_link("saves/slot/inner", "../../precious");
    put_link("saves/link", "../precious");
    expect_ok(larder_remove_tree(game.context, "slot", &game.error));
    expect_ok(larder_remove_tree(game.context, "link/", &game.error));
    expect_list(scratch_path("saves"), "");
    expect_list(scratch_path("precious"), "a.png");
}

TEST(of_loose_twins_the_first_in_byte_order_wins)
{
    put_files("root", LIST("ab.png", "aB.png", "Ab.png", "UI/x.png", "Ui/Y.png", "ui/Y.png"));
    expect_ok(larder_set_ignore_case(game.context, true, &game.error));
    expect_finds("AB.png", "root:Ab.png");
    expect_finds("uI/y.png", "root:Ui/Y.png");
}

TEST(the_root_does_not_follow_the_working_directory)
{
    put_files("root", LIST("a.png"));
    game.options.root = "scratch/posix_files/root";
    reopen_game();
    const int before = open(".", O_RDONLY);
    assert_int_equal(chdir(scratch_path("root")), 0);
    larder_context *plain = NULL;
    expect_ok(larder_open(NULL, &plain, &game.error));
    const bool plain_finds = larder_exists(plain, "a.png", NULL);
    const bool game_finds = larder_exists(game.context, "a.png", NULL);
    assert_int_equal(fchdir(before), 0);
    close(before);

    assert_true(game_finds);
    assert_false(plain_finds);
    assert_true(larder_exists(plain, "test_runtime", NULL));
    larder_close(plain);
}

TEST(a_mounted_pack_may_be_replaced_on_disk)
{
    const larder_bytes pack = file_bytes(fixture_path("v1.lpak"));
    put_bytes("root/game.lpak", pack.data, pack.size);
    mount_path("game.lpak");
    put_text("root/game.lpak", "replaced");
    expect_same_as("level.bin", fixture_path("v1/level.bin"));
}

TEST(a_live_file_of_five_gibibytes_streams)
{
    const int64_t size = (int64_t)5 << 30;
    const int file = open(scratch_path("root/huge.bin"), O_WRONLY | O_CREAT, 0600);
    assert_int_equal(pwrite(file, "end", 3, size - 3), 3);
    close(file);
    assert_int_equal(asset_named("huge.bin").size, size);

    larder_stream *stream = stream_named("huge.bin");
    char end[8];
    size_t count = 0;
    expect_ok(larder_stream_seek(stream, size - 4, LARDER_SEEK_SET, &game.error));
    expect_ok(larder_stream_read(stream, end, sizeof end, &count, &game.error));
    assert_int_equal(count, 4);
    assert_memory_equal(end, "\0end", 4);
    larder_stream_close(stream);
}

static int count_descriptors(void)
{
    int count = 0;
    for (int descriptor = 0; descriptor < 256; descriptor++) {
        count += fcntl(descriptor, F_GETFD) != -1;
    }
    return count;
}

TEST(no_descriptor_is_left_open)
{
    const int before = count_descriptors();
    put_files("root", LIST("a.png"));
    mount_fixture("v1.lpak");
    mount_fixture("v2.patch.lpak");
    expect_status(larder_mount(game.context, "a.png", NULL, NULL, &game.error), LARDER_NOT_A_PACK);
    expect_finds("a.png", "root:a.png");
    expect_finds("tune.ogg", "v2:tune.ogg");
    larder_stream_close(stream_named("a.png"));
    close_game();
    assert_int_equal(count_descriptors(), before);
}
