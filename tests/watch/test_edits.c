/* Files in the root and in mounted directories, saved as editors save them. */
#include "frames.h"

#include <time.h>

static void watch_one_file(void)
{
    put_text("root/a.txt", "first");
    put_text("root/unasked.txt", "first");
    start_watching();
    expect_text("a.txt", "first");
    expect_told("");
}

TEST(an_edit_in_place_is_told_once_with_its_new_size)
{
    watch_one_file();
    expect_text("./a.txt", "first");
    expect_text(scratch_path("root/a.txt"), "first");
    put_text("root/a.txt", "the second");
    put_text("root/unasked.txt", "the second");
    expect_told("a.txt");
    assert_int_equal(asset_named("a.txt").size, 10);
    expect_text("a.txt", "the second");
}

TEST(an_edit_of_the_same_size_is_told_even_before_the_first_poll)
{
    start_watching();
    put_text("root/a.txt", "first");
    expect_text("a.txt", "first");
    put_text("root/a.txt", "again");
    expect_told("a.txt");
    put_text("root/a.txt", "third");
    expect_told("a.txt");
}

TEST(a_disk_with_a_coarse_clock_hides_no_edit)
{
    put_text("root/a.txt", "first");
    start_watching();
    seam.coarse_times = true;
    seam.that_second = (int64_t)time(NULL) + 1;
    expect_text("a.txt", "first");
    assert_string_equal(told_within(500), "");
    put_text("root/a.txt", "again");
    assert_string_equal(told_within(1000), "a.txt");
}

TEST(a_save_by_renaming_or_by_deleting_first_is_one_change)
{
    watch_one_file();
    save_by_renaming("root/a.txt", "moved", 5);
    expect_told("a.txt");

    for (int i = 0; i < 4; i++) {
        delete_tree("root/a.txt");
        assert_string_equal(told_within(200), "");
        put_text("root/a.txt", text_of("made anew %d", i));
        expect_told("a.txt");
    }
}

TEST(a_file_is_told_only_after_its_last_write)
{
    watch_one_file();
    expect_misses("new.txt");
    for (size_t writes = 1; writes < 12; writes++) {
        put_text("root/a.txt", repeated("part", writes));
        put_text("root/new.txt", repeated("part", writes));
        assert_string_equal(told_within(200), "");
    }
    expect_told("a.txt|new.txt");
}

TEST(a_save_that_changes_no_byte_is_not_told)
{
    watch_one_file();
    put_text("root/a.txt", "first");
    expect_told("");
    save_by_renaming("root/a.txt", "first", 5);
    expect_told("");
}

TEST(a_file_too_large_to_compare_is_told_when_it_is_written)
{
    const size_t size = (16 << 20) + 1;
    const void *const video = scratch_memory(size);
    put_bytes("root/intro.mp4", video, size);
    start_watching();
    asset_named("intro.mp4");
    expect_told("");
    put_bytes("root/intro.mp4", video, size);
    expect_told("intro.mp4");
}

TEST(a_file_that_goes_and_comes_back_is_told_each_time)
{
    watch_one_file();
    delete_tree("root/a.txt");
    expect_told("a.txt");
    expect_misses("a.txt");
    put_text("root/a.txt", "first");
    expect_told("a.txt");
    expect_text("a.txt", "first");
}

TEST(a_better_variant_tells_the_file_that_gave_way)
{
    put_files("root", LIST("res/ui/sd/logo.png"));
    set_search_paths(LIST("res"));
    set_resolutions(LIST("hd", "sd"));
    set_aliases(LIST("title", "ui/logo.png"));
    start_watching();
    expect_finds("title", "root:res/ui/sd/logo.png");
    expect_told("");
    put_files("root", LIST("res/ui/logo.png", "ui/hd/logo.png"));
    expect_told("");
    put_files("root", LIST("res/ui/hd/logo.png"));
    expect_told("res/ui/sd/logo.png");
    expect_finds("title", "root:res/ui/hd/logo.png");
    delete_tree("root/res/ui/hd");
    expect_told("res/ui/hd/logo.png");
}

TEST(a_miss_is_told_when_its_file_comes_to_a_new_or_a_busy_directory)
{
    start_watching();
    expect_misses("deep/down/a.txt");
    expect_misses("b.txt");
    expect_told("");
    put_files("root", LIST("deep/down/a.txt", "b.txt"));
    path_log told = {0};
    for (int i = 0; i < 10; i++) {
        put_text(text_of("root/log-%d", i), "");
        const char *const paths = told_within(100);
        if (paths[0] != '\0') {
            log_path(&told, paths);
        }
    }
    assert_string_equal(logged_paths(&told), "b.txt|deep/down/a.txt");
}

TEST(a_name_in_another_case_follows_its_file)
{
    put_files("root", LIST("ui/a.png"));
    expect_ok(larder_set_ignore_case(game.context, true, &game.error));
    start_watching();
    expect_finds("UI/A.png", "root:ui/a.png");
    expect_misses("UI/B.png");
    expect_told("");
    put_text("root/ui/a.png", "edited");
    put_text("root/ui/b.png", "new");
    expect_told("ui/a.png|ui/b.png");
}

TEST(a_directory_in_front_of_a_pack_is_followed_under_its_mount_point)
{
    mount_files("pack", LIST("mods/a.txt", "mods/b.txt"));
    put_directory("hats");
    const larder_mount_options options = {.struct_size = sizeof options, .mount_point = "mods"};
    expect_ok(larder_mount(game.context, scratch_path("hats"), &options, NULL, &game.error));
    start_watching();
    expect_finds("mods/a.txt", "pack:mods/a.txt");
    expect_finds("mods/b.txt", "pack:mods/b.txt");
    expect_told("");
    put_text("hats/a.txt", "edited");
    put_text("hats/b.txt", "pack:mods/b.txt");
    put_text("root/mods/b.txt", "hidden");
    expect_told("mods/a.txt");
    expect_text("mods/a.txt", "edited");
}

TEST(a_file_outside_the_root_is_told_by_its_full_path)
{
    put_text("elsewhere/a.txt", "first");
    set_search_paths(LIST(scratch_path("elsewhere")));
    start_watching();
    expect_text("a.txt", "first");
    put_text("elsewhere/a.txt", "edited");
    expect_told(scratch_path("elsewhere/a.txt"));
}

TEST(the_games_own_rules_are_no_news_and_its_old_files_stay_watched)
{
    put_files("root", LIST("one/sky.png", "two/sky.png"));
    start_watching();
    set_search_paths(LIST("one"));
    expect_finds("sky.png", "root:one/sky.png");
    set_search_paths(LIST("two"));
    expect_told("");
    put_text("root/one/sky.png", "edited");
    put_text("root/two/sky.png", "edited");
    expect_told("one/sky.png|two/sky.png");
}

TEST(a_directory_that_the_game_mounts_tells_what_it_hides)
{
    watch_one_file();
    const larder_layer mod = mount_directory("mod", LIST("a.txt", "unasked.txt"));
    expect_told("a.txt");
    unmount(mod);
    expect_told("a.txt");
}

static void load_again(void *loaded, const char *path)
{
    expect_text(path, "edited");
    expect_misses("companion.txt");
    larder_reclaim(game.context);
    *(bool *)loaded = true;
}

TEST(the_callback_sees_the_new_answer_and_may_look_names_up)
{
    watch_one_file();
    put_text("root/a.txt", "edited");
    bool loaded = false;
    for (int frame = 0; frame < 60; frame++) {
        seam.milliseconds += 16;
        expect_ok(larder_poll_changes(game.context, load_again, &loaded, &game.error));
    }
    assert_true(loaded);
    put_text("root/companion.txt", "new");
    expect_told("companion.txt");
}

TEST(turning_it_off_forgets_the_names_and_asks_the_disk_nothing)
{
    expect_told("");
    watch_one_file();
    expect_ok(larder_watch(game.context, true, &game.error));
    expect_ok(larder_watch(game.context, false, &game.error));
    put_text("root/a.txt", "edited");
    fault_arm(&seam.reads, 0, false);
    expect_told("");
    assert_int_equal(seam.reads.calls, 0);
    start_watching();
    expect_told("");
    expect_text("a.txt", "edited");
}

TEST(many_names_are_examined_over_several_polls_and_none_is_lost)
{
    enum { NAMES = 400 };
    start_watching();
    for (int i = 0; i < NAMES; i++) {
        put_text(text_of("root/%d", i), "first");
        expect_text(text_of("%d", i), "first");
    }
    put_text("root/0", "edited before its turn");
    seam.stats_a_millisecond = 100;
    seam.stats = 0;
    expect_ok(larder_poll_changes(game.context, NULL, NULL, &game.error));
    assert_in_range(seam.stats, 1, NAMES - 1);
    assert_string_equal(told_within(2000), "0");

    put_text("mod/7", "the mod's");
    put_text("mod/399", "the mod's");
    mount_path(scratch_path("mod"));
    assert_string_equal(told_within(2000), "399|7");
}
