/* Runs the examples of docs/reference/queue.md. One that no test calls is an unused function, and
 * warns. */
#include "support/suite.h"

#include <stdio.h>

static const char *printed;

#define puts(text) (printed = text_of("%s", text))
#include "queue_examples.h"
#undef puts

static void check_share(double share)
{
    assert_true(share >= 0 && share <= 1);
}

TEST(a_loading_screen)
{
    mount_fixture("v1.lpak");
    size_t total = 0;
    expect_ok(load_level(game.context, LIST("music.ogg", "absent.png", "script.lua"), &total,
                         check_share, &game.error));
    assert_int_equal(total, 940 * 1024);
    expect_holds(printed, "absent.png");
}

static void run_at_once(job_system *jobs, void (*run)(void *argument), void *argument)
{
    (void)jobs;
    run(argument);
}

TEST(on_a_job_system)
{
    mount_fixture("v1.lpak");
    job_system jobs = {run_at_once};
    larder_queue *queue = NULL;
    size_t total = 0;
    expect_ok(open_on_jobs(game.context, &jobs, &queue, &game.error));
    expect_ok(larder_queue_load(queue, "script.lua", 0, on_loaded, &total, NULL, &game.error));
    assert_int_equal(larder_queue_pump(queue), 0);
    assert_int_equal(total, 40 * 1024);
    larder_queue_close(queue);
}
