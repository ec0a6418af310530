/* A remote pack: what it fetches, and what it does about a server that misbehaves. */
#include "host.h"

#include "common/platform/thread.h"
#include "runtime/context/options.h"
#include "runtime/storage/transport.h"

enum { TILE = 5 * 1024 };

static bool has_arrived(const char *name)
{
    const larder_asset asset = asset_named(name);
    return larder_has_arrived(game.context, &asset);
}

static void prefetch_tiles(int first, int end, int step)
{
    larder_asset assets[60];
    size_t count = 0;
    for (int number = first; number < end; number += step) {
        assets[count++] = asset_named(tile(number));
    }
    larder_prefetch(game.context, assets, count);
}

TEST(mounting_fetches_the_index_alone_and_lookups_fetch_nothing)
{
    serve("v1.lpak");
    mount_remote();
    expect_list("", "empty.txt|music.ogg|script.lua|tiles/|twin.lua|world.map");
    assert_true(asset_named("music.ogg").size == 900 * 1024);
    expect_misses("absent.png");
    assert_int_equal(host.requests, 3); /* the head, the tail and the index */
    assert_in_range(host.sent, 1024, 16 * 1024);
    assert_true(progress_of_remote().size == host.file.size);
    assert_true(progress_of_remote().downloaded == host.sent);
    close_remote();
}

TEST(a_read_fetches_its_own_blocks_in_one_request_and_only_once)
{
    serve("v1.lpak");
    mount_remote();
    forget_traffic();
    assert_false(has_arrived("music.ogg"));
    expect_file("v1", "music.ogg");
    expect_file("v1", "music.ogg");
    assert_int_equal(host.requests, 1);
    assert_int_equal(host.sent, 900 * 1024);
    assert_true(has_arrived("music.ogg") && has_arrived("empty.txt"));
    assert_false(has_arrived(tile(0)));
    expect_every_file("v1");
    assert_true(progress_of_remote().arrived == host.file.size);
    close_remote();
}

TEST(near_ranges_are_joined_and_far_ones_are_not)
{
    serve("v1.lpak");
    mount_remote();
    forget_traffic();
    prefetch_tiles(0, 9, 2);
    expect_file("v1", tile(8));
    assert_int_equal(host.requests, 1);
    assert_int_equal(host.sent, 9 * TILE);
    forget_traffic();
    prefetch_tiles(20, 60, 30);
    expect_file("v1", tile(20));
    expect_file("v1", tile(50));
    assert_int_equal(host.requests, 2);
    assert_int_equal(host.sent, 2 * TILE);
    close_remote();
}

TEST(a_stream_fetches_where_it_is_and_then_ahead)
{
    serve("v1.lpak");
    remote_options.no_cache = true;
    mount_remote();
    forget_traffic();
    const larder_bytes right = file_bytes(fixture_path("v1/world.map"));
    larder_stream *const stream = stream_named("world.map");
    char piece[4096];
    expect_ok(larder_stream_seek(stream, 1000000, LARDER_SEEK_SET, &game.error));
    for (size_t at = 1000000, count = 1; count > 0; at += count) {
        expect_ok(larder_stream_read(stream, piece, sizeof piece, &count, &game.error));
        assert_true(memcmp(piece, right.data + at, count) == 0);
        assert_true(at > 1000000 || host.sent <= LARDER_MAX_BLOCK);
    }
    assert_in_range(host.requests, 2, 15); /* of some 45 blocks */
    larder_stream_close(stream);
    close_remote();
}

TEST(where_nothing_may_wait_a_call_asks_and_is_not_ready)
{
    serve("v1.lpak");
    host.is_paused = true;
    remote_options.never_wait = true;
    expect_status(try_mount_remote(), LARDER_NOT_READY);
    expect_status(larder_remote_poll(remote, NULL, &game.error), LARDER_NOT_READY);
    host.is_paused = false;
    expect_ok(larder_remote_mount(remote, NULL, NULL, &game.error));

    host.is_paused = true;
    expect_status(try_load("music.ogg"), LARDER_NOT_READY);
    host.is_paused = false;
    while (!has_arrived("music.ogg")) {
        expect_ok(larder_remote_poll(remote, NULL, &game.error));
    }
    expect_file("v1", "music.ogg");

    host.is_paused = true;
    expect_status(try_load(tile(1)), LARDER_NOT_READY);
    host.is_paused = false;
    host.refusal = LARDER_IO_ERROR;
    expect_status(larder_remote_poll(remote, NULL, &game.error), LARDER_IO_ERROR);
    host.is_paused = true;
    expect_status(try_load(tile(1)), LARDER_IO_ERROR);
    expect_status(try_load(tile(1)), LARDER_NOT_READY);
    close_remote();
}

TEST(a_read_goes_before_the_background)
{
    serve("v1.lpak");
    mount_remote();
    expect_ok(larder_remote_fetch_all(remote, true, &game.error));
    forget_traffic();
    const larder_bytes right = file_bytes(fixture_path("v1/world.map"));
    larder_stream *const stream = stream_named("world.map");
    char last = 0;
    expect_ok(larder_stream_seek(stream, -1, LARDER_SEEK_END, &game.error));
    expect_ok(larder_stream_read(stream, &last, 1, NULL, &game.error));
    larder_stream_close(stream);
    assert_int_equal(last, right.data[right.size - 1]);
    assert_true(host.sent < host.file.size / 2);

    expect_ok(larder_remote_fetch_all(remote, false, &game.error));
    assert_int_equal(host.under_way, 0);
    expect_ok(fetch_everything());
    forget_traffic();
    expect_every_file("v1");
    assert_int_equal(host.requests, 0);
    close_remote();
}

TEST(a_pack_that_is_replaced_gives_no_wrong_bytes)
{
    serve("v1.lpak");
    game.options.skip_checks = true;
    reopen_game();
    mount_remote();
    expect_file("v1", tile(1));
    const larder_bytes first = host.file;

    host.file = file_bytes(fixture_path("same-size.lpak"));
    assert_int_equal(host.file.size, first.size);
    expect_status(try_load(tile(7)), LARDER_DAMAGED);
    expect_message("replaced");
    assert_false(has_arrived(tile(7)));

    host.file = file_bytes(fixture_path("v2.lpak"));
    expect_status(try_load(tile(7)), LARDER_REPLACED);
    expect_status(fetch_everything(), LARDER_REPLACED);
    expect_file("v1", tile(1));

    host.refusal = LARDER_NOT_FOUND;
    expect_status(try_load(tile(7)), LARDER_REPLACED);

    host.refusal = LARDER_OK;
    host.file = first;
    expect_file("v1", tile(7));
    close_remote();
}

TEST(the_new_version_takes_the_old_ones_place_and_its_blocks)
{
    serve("v1.lpak");
    const larder_mount_options options = {.struct_size = sizeof options, .replace = mount_remote()};
    expect_file("v1", "music.ogg");
    host.file = file_bytes(fixture_path("v2.lpak"));
    close_remote();
    expect_ok(open_remote());
    expect_ok(larder_remote_mount(remote, &options, NULL, &game.error));
    larder_reclaim(game.context);
    assert_true(has_arrived("music.ogg"));
    expect_every_file("v2");
    close_remote();
}

TEST(a_remote_file_can_be_extracted_but_not_used_in_place)
{
    serve("v1.lpak");
    mount_remote();
    const larder_asset asset = asset_named("music.ogg");
    const void *data = NULL;
    larder_range range;
    forget_traffic();
    expect_status(larder_view(game.context, &asset, &data, &game.error), LARDER_NOT_RAW);
    expect_status(larder_open_range(game.context, &asset, &range, &game.error), LARDER_NOT_RAW);
    assert_int_equal(host.sent, 0);
    larder_path path;
    expect_ok(larder_real_path(game.context, &asset, &path, &game.error));
    expect_same_as("music.ogg", path.text);
    close_remote();
}

TEST(a_pack_that_is_replaced_between_its_tail_and_its_index_opens_as_the_new_one)
{
    serve("v1.lpak");
    host.is_paused = true;
    expect_ok(open_remote());
    fault_arm(&host.cuts, 3, false);
    host.is_paused = false;
    expect_status(larder_remote_poll(remote, NULL, &game.error), LARDER_NOT_READY);
    host.file = file_bytes(fixture_path("v2.lpak"));
    expect_ok(larder_remote_mount(remote, NULL, NULL, &game.error));
    expect_file("v2", "added.txt");
    close_remote();
}

TEST(a_server_that_ignores_ranges_sends_the_pack_once)
{
    serve("v1.lpak");
    host.ignores_ranges = true;
    mount_remote();
    expect_ok(fetch_everything());
    expect_every_file("v1");
    assert_int_equal(host.sent, host.file.size);
    host.refusal = LARDER_UNAVAILABLE;
    restart_game();
    expect_every_file("v1");
    close_remote();
}

TEST(a_server_that_starts_to_ignore_ranges_gives_the_right_bytes)
{
    serve("v1.lpak");
    mount_remote();
    host.ignores_ranges = true;
    expect_file("v1", tile(30));
    assert_true(host.sent < host.file.size / 2);
    close_remote();
}

TEST(a_cut_connection_is_taken_up_at_the_block_that_it_broke)
{
    serve("v1.lpak");
    mount_remote();
    forget_traffic();
    fault_arm(&host.cuts, 30, false);
    expect_file("v1", "music.ogg");
    assert_int_equal(host.requests, 2);
    assert_true(host.sent < 900 * 1024 + LARDER_MAX_BLOCK);
    assert_false(progress_of_remote().offline);
    close_remote();
}

TEST(what_is_not_a_pack_is_named)
{
    serve("v1/script.lua");
    expect_status(try_mount_remote(), LARDER_NOT_A_PACK);
    expect_message("game.lpak: not a Larder pack");
    close_remote();
    serve("v1/empty.txt");
    expect_status(try_mount_remote(), LARDER_NOT_A_PACK);
    close_remote();
    serve("v1.lpak");
    host.file.data[host.file.size - 2000] ^= 1;
    expect_status(try_mount_remote(), LARDER_DAMAGED);
    close_remote();
    host.refusal = LARDER_NOT_FOUND;
    expect_status(try_mount_remote(), LARDER_NOT_FOUND);
    close_remote();

    const larder_transport half = {.struct_size = sizeof half};
    expect_status(larder_remote_open(game.context, &half, "a", NULL, &remote, &game.error),
                  LARDER_INVALID_ARGUMENT);
}

TEST(a_layer_outlasts_its_remote_and_serves_what_has_arrived)
{
    serve("v1.lpak");
    mount_remote();
    expect_file("v1", "script.lua");
    close_remote();
    expect_file("v1", "twin.lua");
    expect_status(try_load(tile(1)), LARDER_UNAVAILABLE);
    expect_message("closed");
}

TEST(a_patch_may_be_remote_and_so_may_its_base)
{
    serve("v1.lpak");
    mount_remote();
    mount_fixture("v2.patch.lpak");
    expect_every_file("v2");
    close_remote();

    reopen_game();
    mount_fixture("v1.lpak");
    serve("v2.patch.lpak");
    mount_remote();
    expect_every_file("v2");
    close_remote();
}

TEST(a_smaller_replacement_is_told_though_the_host_hides_its_size)
{
    serve("v1.lpak");
    host.hides_size = true;
    mount_remote();
    host.file = file_bytes(fixture_path("small.lpak"));
    expect_status(try_load("world.map"), LARDER_REPLACED);
    restart_game();
    expect_every_file("small");
    close_remote();
}

TEST(a_long_retry_after_fails_reads_at_once_and_unsent)
{
    serve("v1.lpak");
    mount_remote();
    forget_traffic();
    host.refusal = LARDER_UNAVAILABLE;
    host.retry_after = 600 * 1000;
    expect_status(try_load(tile(1)), LARDER_UNAVAILABLE);
    host.refusal = LARDER_OK;
    expect_status(try_load(tile(2)), LARDER_UNAVAILABLE);
    expect_ok(larder_remote_fetch_all(remote, true, &game.error));
    assert_true(progress_of_remote().offline);
    assert_int_equal(host.requests, 1);
    close_remote();
}

TEST(a_short_retry_after_is_waited_for)
{
    serve("v1.lpak");
    host.refusal = LARDER_UNAVAILABLE;
    host.retry_after = 400;
    const uint64_t start = larder_os_milliseconds();
    expect_ok(open_remote());
    host.refusal = LARDER_OK;
    expect_ok(larder_remote_mount(remote, NULL, NULL, &game.error));
    assert_true(larder_os_milliseconds() - start >= 400);
    close_remote();
}

TEST(plain_http_to_another_machine_is_refused_unasked)
{
    const char *const exposed[] = {
        "http://host.invalid/a",         "HTTP://host.invalid",
        "http://127.0.0.1.invalid/",     "http://localhost.invalid",
        "http://localhost@host.invalid", "http://host.invalid#@localhost",
        "http://[2001:db8::1]:80/",      "http://192.0.2.1?@127.0.0.1"};
    const char *const safe[] = {"https://host.invalid",
                                "http://LocalHost:8080/a",
                                "http://me:x@127.0.0.2/",
                                "http://[::1]:80",
                                "/a/http://b",
                                NULL};
    serve("small.lpak");
    remote_options.no_cache = true;
    for (size_t i = 0; i < LARDER_COUNT(exposed); i++) {
        host.location = exposed[i];
        expect_status(open_remote(), LARDER_UNTRUSTED);
        assert_false(larder_may_redirect("http://127.0.0.1/", exposed[i]));
    }
    assert_int_equal(host.requests, 0);
    for (size_t i = 0; i < LARDER_COUNT(safe); i++) {
        host.location = safe[i];
        expect_ok(try_mount_remote());
        close_remote();
    }
    host.location = exposed[0];
    remote_options.allow_unsigned = true;
    expect_ok(try_mount_remote());
    close_remote();
}

TEST(structs_of_other_releases_are_taken)
{
    serve("small.lpak");
    host.location = "http://host.invalid";
    remote_options.allow_unsigned = true;
    remote_options.struct_size = LARDER_SIZE_THROUGH(larder_remote_options, never_wait);
    expect_status(open_remote(), LARDER_UNTRUSTED); /* that field is not in the options of 1.1 */

    larder_transport transport = host_transport();
    transport.struct_size = offsetof(larder_transport, location);
    expect_ok(larder_remote_open(game.context, &transport, host.name, &remote_options, &remote,
                                 &game.error));
    larder_remote_progress progress = {offsetof(larder_remote_progress, downloaded),
                                       .downloaded = 7};
    expect_ok(larder_remote_poll(remote, &progress, &game.error));
    assert_true(progress.size == host.file.size && progress.downloaded == 7);
    close_remote();
}
