/* An updater among others: a DLC's, a second copy of the game, mods, and other people's files. */
#include "player.h"

#include "runtime/storage/transport.h"

/* A second program, with a context of its own. */
typedef struct other_game {
    larder_context *context;
    larder_update *update;
} other_game;

static other_game open_other(const char *base)
{
    other_game other;
    larder_update_options options = player.options;
    options.base = base;
    expect_ok(larder_open(&game.options, &other.context, &game.error));
    expect_ok(larder_update_open(other.context, &options, &other.update, &game.error));
    return other;
}

static void close_other(other_game other)
{
    larder_update_close(other.update);
    larder_close(other.context);
}

static larder_update_phase download_in(other_game other)
{
    larder_update *const own = player.update;
    player.update = other.update;
    const larder_update_phase phase = download_now();
    player.update = own;
    return phase;
}

TEST(a_dlc_shares_the_default_state)
{
    new_player(1, "site-2");
    put_fixture("root/dlc.lpak", "dlc1.lpak");
    for (int start = 0; start < 2; start++) {
        start_player();
        larder_update_options options = player.options;
        options.base = "dlc.lpak";
        other_game dlc = {game.context, NULL};
        expect_ok(larder_update_open(game.context, &options, &dlc.update, &game.error));
        const larder_update_phase expected =
            start == 0 ? LARDER_UPDATE_READY : LARDER_UPDATE_CURRENT;
        host_site("site-dlc");
        assert_int_equal(download_in(dlc), expected);
        host_site("site-2");
        assert_int_equal(download_now(), expected);
        expect_text("dlc.txt", start == 0 ? "1" : "2");
        assert_int_equal(release_in_use(), start + 1);
        larder_update_close(dlc.update);
        quit_player();
    }
    end_player();
}

TEST(a_copy_with_another_base_keeps_its_release)
{
    new_player(1, "site-4");
    put_fixture("root/other/game.lpak", "v2.lpak");
    put_fixture("root/other/music.ogg", "v2/music.ogg");
    other_game other = open_other("other/game.lpak");
    assert_int_equal(download_in(other), LARDER_UPDATE_READY);
    assert_false(player.progress.whole_pack);
    close_other(other);
    start_player();
    update_from("site-4");
    assert_int_equal(state_files(".lpak"), 2);

    delete_tree("root/other");
    assert_int_equal(check_now(), LARDER_UPDATE_CURRENT);
    assert_true(state_files(".lpak") == 1 && state_files("ledger") == 1);
    end_player();
}

TEST(a_copy_that_ends_last_does_not_undo_the_others_work)
{
    new_player(1, "site-2");
    player.options.trial_starts = 5;
    start_player();
    update_from("site-2");
    const other_game other = open_other("game.lpak");
    larder_update_confirm(other.update);
    update_from("site-3");
    update_from("site-4");
    larder_update_close(player.update);
    player.update = NULL;
    close_other(other);
    restart_player();
    assert_int_equal(release_in_use(), 4);
    expect_ok(larder_update_go_back(player.update, NULL, NULL, &game.error));
    assert_true(release_in_use() <= 2);
    end_player();
}

#if !defined(__EMSCRIPTEN__) /* It has no locks. */
TEST(one_copy_downloads_at_a_time_and_both_get_the_release)
{
    new_player(1, "site-2");
    start_player();
    const other_game other = open_other("game.lpak");
    player.host.most_at_once = 100;
    player.host.is_silent = true;
    larder_update_download(player.update);
    while (poll_player() != LARDER_UPDATE_DOWNLOADING || player.progress.done == 0) {
    }
    assert_int_equal(download_in(other), LARDER_UPDATE_FAILED);
    assert_int_equal(game.error.status, LARDER_BUSY);
    player.host.is_silent = false;
    assert_int_equal(settle(), LARDER_UPDATE_READY);
    assert_int_equal(download_in(other), LARDER_UPDATE_READY);
    assert_int_equal(player.progress.received,
                     2 * file_bytes(fixture_path("site-2/manifest.lman")).size);
    close_other(other);
    end_player();
}
#endif

TEST(a_state_among_other_peoples_files_touches_none)
{
    new_player(1, "site-3");
    player.options.state = scratch_path("root");
    static const char *const names[] = {"root/ledger", "root/lock", "root/seen.lman",
                                        "root/0123456789abcdef0123456789abcdef.lpak",
                                        "root/0123456789abcdef0123456789abcdef.part"};
    for (size_t i = 0; i < LARDER_COUNT(names); i++) {
        put_text(names[i], "mine");
    }
    start_player();
    update_from("site-3");
    quit_player();
    install_from_store(2);
    start_player();
    update_from("site-4");
    for (size_t i = 0; i < LARDER_COUNT(names); i++) {
        assert_string_equal(file_bytes(scratch_path(names[i])).data, "mine");
    }
    end_player();
}

TEST(a_mod_that_is_a_patch_cannot_displace_the_release)
{
    new_player(1, "site-2");
    start_player();
    update_from("site-2");
    expect_status(larder_mount(game.context, fixture_path("mod.lpak"), NULL, NULL, &game.error),
                  LARDER_BUSY);
    assert_int_equal(release_in_use(), 2);
    end_player();
}

/* ---- Damage ---------------------------------------------------------------------------------- */

/* Flips a bit where the file holds the start of `text`. */
static void damage(const char *name, larder_bytes text)
{
    const larder_bytes file = file_bytes(scratch_path(name));
    size_t at = 0;
    while (memcmp(file.data + at, text.data, 32) != 0) {
        assert_true(++at + 32 < file.size);
    }
    file.data[at] ^= 1;
    put_bytes(name, file.data, file.size);
}

static void expect_repair(const char *name, const char *site, int release, bool quits)
{
    quit_player();
    damage(name, file_bytes(fixture_path("v1/art.bin")));
    start_player();
    expect_status(try_load("art.bin"), LARDER_DAMAGED);
    if (quits) {
        restart_player();
    }
    update_from(site);
    assert_int_equal(release_in_use(), release);
    restart_player();
    assert_int_equal(release_in_use(), release);
}

TEST(damage_that_a_read_meets_is_repaired)
{
    for (int quits = 0; quits < 2; quits++) {
        new_player(1, "site-1");
        start_player();
        expect_repair("root/game.lpak", "site-1", 1, quits);
        expect_repair(name_in_scratch(state_file(".lpak")), "site-1", 1, quits);
        assert_int_equal(check_now(), LARDER_UPDATE_CURRENT);
        assert_int_equal(state_files(".lpak"), 2); /* the pack, and its loose files */
        const char *const pack = name_in_scratch(state_file(".lpak"));
        update_from("site-2");
        expect_repair(pack, "site-3", 3, quits);
        quit_player();
    }
    end_player();
}

/* ---- By itself ------------------------------------------------------------------------------- */

static void count_failure(void *user, const larder_error *error)
{
    (void)user;
    game.error = *error;
    player.failure_count++;
}

TEST(it_checks_downloads_and_switches_by_itself)
{
    path_log log = {0};
    new_player(1, "site-3");
    player.options.check_seconds = 1000;
    player.options.on_change = log_path;
    player.options.user = &log;
    expect_ok(larder_update_open(game.context, &player.options, &player.update, &game.error));
    assert_int_equal(settle(), LARDER_UPDATE_CURRENT);
    assert_string_equal(logged_paths(&log), "music.ogg|release.txt|story.txt");
    assert_int_equal(release_in_use(), 3);
    quit_player();

    player.options.ask_first = true;
    host_site("site-4");
    expect_ok(larder_update_open(game.context, &player.options, &player.update, &game.error));
    assert_int_equal(settle(), LARDER_UPDATE_AVAILABLE);
    assert_int_equal(download_now(), LARDER_UPDATE_CURRENT);
    assert_int_equal(release_in_use(), 4);
    end_player();
}

TEST(it_tells_a_failure_once_and_tries_again)
{
    new_player(1, "v1");
    player.options.check_seconds = 1;
    player.options.on_failure = count_failure;
    expect_ok(larder_update_open(game.context, &player.options, &player.update, &game.error));
    assert_int_equal(settle(), LARDER_UPDATE_FAILED);
    host_site("site-2");
    while (poll_player() != LARDER_UPDATE_READY) {
        larder_transport_sleep(10);
    }
    assert_int_equal(player.failure_count, 1);
    end_player();
}

/* The transport is the test's own, and only says where it would lead. */
TEST(plain_http_is_refused_before_any_request)
{
    static const struct {
        const char *location;
        bool allows;
        larder_update_phase phase;
    } cases[] = {{"http://updates.invalid/game", false, LARDER_UPDATE_FAILED},
                 {"HTTP://localhost.invalid", false, LARDER_UPDATE_FAILED},
                 {"http://updates.invalid/game", true, LARDER_UPDATE_READY},
                 {"https://updates.invalid/game", false, LARDER_UPDATE_READY},
                 {"http://127.0.0.1:8000", false, LARDER_UPDATE_READY}};
    for (size_t i = 0; i < LARDER_COUNT(cases); i++) {
        new_player(1, "site-2");
        larder_transport transport = *player.options.transport;
        transport.location = cases[i].location;
        player.options.transport = &transport;
        player.options.allow_unsigned = cases[i].allows;
        start_player();
        assert_int_equal(download_now(), cases[i].phase);
        if (cases[i].phase == LARDER_UPDATE_FAILED) {
            expect_message("plain HTTP");
            assert_true(player.host.request_count == 0 && release_in_use() == 1);
        }
        quit_player();
    }
    end_player();
}

TEST(a_server_that_asks_for_a_long_pause_gets_it)
{
    new_player(1, "site-2");
    player.options.tries = 5;
    player.host.retry_after = 600 * 1000;
    start_player();
    for (int i = 0; i < 2; i++) {
        assert_int_equal(check_now(), LARDER_UPDATE_FAILED);
        assert_true(game.error.status == LARDER_UNAVAILABLE && player.host.request_count == 1);
    }
    end_player();
}

TEST(a_caller_with_shorter_structs_works)
{
    new_player(1, "site-2");
    player.options.struct_size = offsetof(larder_update_options, check_seconds);
    player.options.url = "past its struct";
    player.progress.struct_size = offsetof(larder_update_progress, received);
    player.progress.received = 77;
    start_player();
    update_from("site-2");
    assert_true(player.progress.running == 2 && player.progress.received == 77);
    end_player();
}
