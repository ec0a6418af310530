/* The loading queue on a remote pack. */
#include "results.h"

static const larder_queue_options alone = {.no_threads = true};

static larder_layer start(larder_queue_options options)
{
    serve("v1.lpak");
    const larder_layer layer = mount_remote();
    forget_traffic();
    open_queue("v1", options);
    return layer;
}

static void stop(void)
{
    close_queue();
    close_remote();
}

TEST(a_frames_requests_share_one_transfer)
{
    start(alone);
    for (int i = 59; i >= 0; i--) {
        ask(tile(i), 0);
    }
    finish_queue();
    assert_int_equal(good_results, 60);
    assert_int_equal(host.requests, 1);
    stop();
}

TEST(a_silent_server_holds_up_neither_the_pump_nor_local_files)
{
    start(alone);
    put_bytes("root/script.lua", file_bytes(fixture_path("v1/script.lua")).data, 40 * 1024);
    set_live(LARDER_LIVE_FIRST);
    host.is_paused = true;
    ask("music.ogg", 9);
    ask("script.lua", 0);
    assert_int_equal(larder_queue_pump(queue), 1);
    assert_string_equal(results(), "script.lua");
    stop();
    assert_string_equal(results(), "music.ogg:cancelled");
}

TEST(progress_grows_while_a_file_arrives)
{
    start(alone);
    ask("music.ogg", 0);
    size_t steps = 0;
    for (uint64_t done = 0; larder_queue_pump(queue) > 0; done = progress_of_queue().bytes_done) {
        assert_true(progress_of_queue().bytes_done >= done);
        steps += progress_of_queue().bytes_done > done;
    }
    assert_true(steps >= 2);
    assert_true(progress_of_queue().bytes_done == 900 * 1024);
    stop();
}

TEST(the_most_urgent_is_asked_for_first_within_the_memory_limit)
{
    start((larder_queue_options){.no_threads = true, .memory_limit = 20 * 1024});
    for (int i = 0; i < 60; i++) {
        ask(tile(i), i);
    }
    while (larder_queue_pump(queue) > 0) {
        assert_true(progress_of_queue().memory <= 20 * 1024);
        assert_true(host.sent <= (good_results + 2) * 5 * 1024);
    }
    assert_true(strncmp(results(), "tiles/59.png|tiles/58.png|tiles/57.png", 38) == 0);
    stop();
}

TEST(an_urgent_file_does_not_wait_for_a_free_transfer)
{
    start(alone);
    host.is_paused = true;
    for (int i = 0; i < 7; i++) {
        ask(tile(i), 0);
        (void)larder_queue_pump(queue);
    }
    assert_int_equal(host.under_way, 6);
    ask("script.lua", 1);
    (void)larder_queue_pump(queue);
    assert_int_equal(host.under_way, 7);
    host.is_paused = false;
    finish_queue();
    expect_holds(results(), "script.lua|tiles/00.png");
    stop();
}

TEST(cancelling_ends_the_transfer)
{
    start(alone);
    host.is_paused = true;
    const larder_load_id id = ask("music.ogg", 0);
    (void)larder_queue_pump(queue);
    assert_int_equal(host.under_way, 1);
    assert_true(larder_queue_set_priority(queue, id, 5));
    assert_true(larder_queue_cancel(queue, id));
    assert_int_equal(larder_queue_pump(queue), 0);
    expect_ok(larder_remote_poll(remote, NULL, &game.error));
    assert_int_equal(host.under_way, 0);
    stop();
}

TEST(a_request_survives_an_unmount_and_needs_no_cache)
{
    serve("v1.lpak");
    remote_options.no_cache = true;
    remote_options.memory_limit = 1;
    const larder_layer layer = mount_remote();
    open_queue("v1", alone);
    ask("world.map", 0);
    ask("script.lua", 0);
    ask("twin.lua", 0);
    unmount(layer);
    larder_reclaim(game.context);
    finish_queue();
    assert_int_equal(good_results, 3);
    assert_true(host.sent < host.file.size);
    stop();
}

TEST(a_failure_reaches_the_callback_and_the_next_try_may_succeed)
{
    start(alone);
    const larder_bytes first = host.file;
    host.file = file_bytes(fixture_path("v2.lpak"));
    ask(tile(7), 0);
    finish_queue();
    assert_int_equal(last_failure.status, LARDER_REPLACED);
    host.file = first;
    ask(tile(7), 0);
    finish_queue();
    assert_int_equal(good_results, 1);

    host.is_paused = true;
    ask(tile(8), 0);
    (void)larder_queue_pump(queue);
    close_remote();
    finish_queue();
    assert_int_equal(last_failure.status, LARDER_UNAVAILABLE);
    stop();
}

TEST(where_nothing_may_wait_pumping_gets_there_even_if_the_cache_was_cleared)
{
    start(alone);
    expect_file("v1", "music.ogg");
    close_queue();
    remote_options.never_wait = true;
    restart_game();
    open_queue("v1", alone);
    delete_tree("cache");
    host.is_paused = true;
    ask("music.ogg", 0);
    expect_status(larder_queue_finish(queue, &game.error), LARDER_NOT_READY);
    host.is_paused = false;
    while (larder_queue_pump(queue) > 0) {
    }
    assert_string_equal(results(), "music.ogg");
    stop();
}

TEST(neighbours_share_transfers_whatever_their_priorities)
{
    start(alone);
    for (int i = 0; i < 60; i++) {
        ask(tile(i), i);
    }
    finish_queue();
    assert_int_equal(good_results, 60);
    assert_in_range(host.requests, 1, 5);
    stop();
}

TEST(a_queue_takes_the_structs_of_other_releases)
{
    /* What lies past a struct's size is neither read nor written. */
    start((larder_queue_options){offsetof(larder_queue_options, memory_limit), .no_threads = true,
                                 .memory_limit = 1});
    host.is_paused = true;
    ask(tile(0), 0);
    ask(tile(1), 0);
    (void)larder_queue_pump(queue);
    assert_true(progress_of_queue().memory == 10 * 1024);
    larder_queue_progress progress = {offsetof(larder_queue_progress, memory), .memory = 7};
    larder_queue_get_progress(queue, &progress);
    assert_true(progress.files == 2 && progress.memory == 7);
    stop();
}
