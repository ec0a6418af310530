/* On the real clock, with the watching thread and a loader thread. */
#include "frames.h"

#include "common/platform/thread.h"

#include <stdio.h>

static atomic_bool loading;

static void load_names(void *context)
{
    for (unsigned i = 0; loading; i++) {
        char name[16];
        snprintf(name, sizeof name, "%u.txt", i % 50);
        const larder_ticket ticket = larder_pin(context);
        (void)larder_exists(context, name, NULL);
        larder_unpin(context, ticket);
    }
}

static void rest_a_frame(void)
{
    larder_os_mutex mutex;
    larder_os_condition never;
    larder_os_mutex_init(&mutex);
    larder_os_condition_init(&never);
    larder_os_lock(&mutex);
    larder_os_wait_at_most(&never, &mutex, 16);
    larder_os_unlock(&mutex);
    larder_os_condition_destroy(&never);
    larder_os_mutex_destroy(&mutex);
}

static const char *next_told(unsigned most_frames)
{
    path_log told = {0};
    for (unsigned frame = 0; frame < most_frames && told.count == 0; frame++) {
        expect_ok(larder_poll_changes(game.context, log_path, &told, &game.error));
        larder_reclaim(game.context);
        rest_a_frame();
    }
    return logged_paths(&told);
}

TEST(the_thread_notices_an_edit_while_a_loader_looks_names_up)
{
    seam.real_time = true;
    put_text("root/7.txt", "first");
    loading = true;
    larder_os_thread loader = {.run = load_names, .user = game.context};
    assert_true(larder_os_thread_start(&loader));
    for (int i = 0; i < 21; i++) {
        expect_ok(larder_watch(game.context, i % 2 == 0, &game.error));
        expect_ok(larder_poll_changes(game.context, NULL, NULL, &game.error));
    }
    expect_text("7.txt", "first");
    const char *const before = next_told(25);
    put_text("root/7.txt", "again");
    const char *const after = next_told(2000);
    loading = false;
    larder_os_thread_join(&loader);
    assert_string_equal(before, "");
    assert_string_equal(after, "7.txt");
}

#ifdef WITH_CALENDAR
TEST(an_edit_is_told_though_the_clock_is_set_back)
{
    seam.real_time = true;
    seam.calendar_set_back_by = 3600;
    put_text("root/a.txt", "first");
    expect_ok(larder_watch(game.context, true, &game.error));
    expect_text("a.txt", "first");
    assert_string_equal(next_told(5), "");
    put_text("root/a.txt", "another");
    const char *const told = next_told(2000);
    seam.calendar_set_back_by = 0;
    assert_string_equal(told, "a.txt");
}
#endif
