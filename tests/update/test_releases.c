/* The updater's calls, as a game makes them. */
#include "player.h"

#include "runtime/storage/transport.h"

static void start_on(int release, const char *site)
{
    new_player(release, site);
    start_player();
}

static void go_back(void)
{
    expect_ok(larder_update_go_back(player.update, NULL, NULL, &game.error));
}

/* Runs a story without a thread, and then with one. */
static void both_ways(void (*story)(void), int release, const char *site)
{
    for (int threaded = 0; threaded < 2; threaded++) {
        new_player(release, site);
        player.options.no_thread = !threaded;
        start_player();
        story();
        end_player();
    }
}

static void ask_download_and_switch(void)
{
    const larder_layer layer = player.progress.layer;
    assert_int_equal(check_now(), LARDER_UPDATE_AVAILABLE);
    assert_true(player.progress.newest == 3 && player.progress.running == 0);
    assert_true(player.progress.done == 0 && !player.progress.whole_pack);
    const uint64_t expected = player.progress.received + player.progress.total;

    assert_int_equal(download_now(), LARDER_UPDATE_READY);
    assert_int_equal(player.progress.received, expected);
    assert_int_equal(release_in_use(), 1);

    path_log log = {0};
    expect_ok(larder_update_switch(player.update, log_path, &log, &game.error));
    assert_string_equal(logged_paths(&log), "music.ogg|release.txt|story.txt");
    assert_int_equal(release_in_use(), 3);
    assert_int_equal(poll_player(), LARDER_UPDATE_CURRENT);
    assert_true(player.progress.running == 3 && player.progress.layer == layer);
    assert_true(state_files(".lpak") == 1 && state_files(".part") == 0);

    restart_player();
    assert_int_equal(release_in_use(), 3);
    assert_int_equal(check_now(), LARDER_UPDATE_CURRENT);
}

TEST(a_game_asks_downloads_and_switches)
{
    both_ways(ask_download_and_switch, 1, "site-3");
}

static void cancel_and_go_on(void)
{
    player.host.most_at_once = 100;
    player.host.is_silent = true;
    larder_update_download(player.update);
    while (poll_player() != LARDER_UPDATE_DOWNLOADING || player.progress.done == 0) {
        larder_transport_sleep(1);
    }
    larder_update_cancel(player.update);
    assert_int_equal(poll_player(), LARDER_UPDATE_IDLE);
    assert_int_equal(check_now(), LARDER_UPDATE_AVAILABLE);
    assert_int_equal(player.progress.done, 100);

    const uint64_t expected = player.progress.received + player.progress.total - 100;
    player.host.is_silent = false;
    assert_int_equal(download_now(), LARDER_UPDATE_READY);
    assert_int_equal(player.progress.received, expected);
    restart_player();
    assert_int_equal(release_in_use(), 2);
}

TEST(a_cancelled_download_goes_on)
{
    both_ways(cancel_and_go_on, 1, "site-2");
}

static void call_at_random(void)
{
    player.host.most_at_once = 500;
    uint32_t seed = 1;
    for (int i = 0; i < 300; i++) {
        seed = seed * 1103515245U + 12345U;
        const uint32_t choice = (seed >> 16) % 32;
        void (*const orders[])(larder_update *) = {larder_update_check, larder_update_cancel,
                                                   larder_update_confirm, larder_update_download};
        if (choice < 8) {
            orders[choice < 3 ? choice : 3](player.update);
        } else if (choice < 12) {
            expect_ok(larder_update_switch(player.update, NULL, NULL, &game.error));
            const int release = release_in_use();
            assert_true(release == 0 || release == 4);
            larder_reclaim(game.context);
        }
        assert_int_not_equal(poll_player(), LARDER_UPDATE_FAILED);
    }
    (void)settle();
    (void)download_now();
    restart_player();
    assert_int_equal(release_in_use(), 4);
}

TEST(calls_may_come_at_any_moment)
{
    both_ways(call_at_random, 0, "site-4");
}

TEST(a_cut_at_every_byte_loses_nothing)
{
    start_on(1, "site-2");
    const size_t manifest_size = file_bytes(fixture_path("site-2/manifest.lman")).size;
    player.host.cuts_manifest = true;
    for (player.host.cut = 1; player.host.cut <= manifest_size; player.host.cut++) {
        assert_int_equal(check_now(), LARDER_UPDATE_FAILED);
        assert_int_equal(game.error.status, LARDER_UNAVAILABLE);
    }
    player.host.cuts_manifest = false;
    player.host.cut = 2;
    for (uint64_t have = 0;; have++) {
        restart_player();
        expect_text("release.txt", "1");
        assert_int_equal(check_now(), LARDER_UPDATE_AVAILABLE);
        assert_int_equal(player.progress.done, have);
        const bool is_last = have + 1 == player.progress.total;
        assert_int_equal(download_now(), is_last ? LARDER_UPDATE_READY : LARDER_UPDATE_FAILED);
        if (is_last) {
            break;
        }
    }
    restart_player();
    assert_int_equal(release_in_use(), 2);
    end_player();
}

TEST(rubbish_from_a_power_cut_is_fetched_again)
{
    start_on(1, "site-2");
    player.host.cut = 300;
    assert_int_equal(download_now(), LARDER_UPDATE_FAILED);
    put_bytes(name_in_scratch(state_file(".part")), scratch_memory(299), 299);
    player.host.cut = 0;
    update_from("site-2");
    assert_int_equal(release_in_use(), 2);
    end_player();
}

TEST(downloads_pile_up_without_a_switch)
{
    start_on(1, "site-2");
    for (int release = 2; release <= 4; release++) {
        host_site(text_of("site-%d", release));
        assert_int_equal(check_now(), LARDER_UPDATE_AVAILABLE);
        assert_in_range(player.progress.total, 1, 2000);
        assert_int_equal(download_now(), LARDER_UPDATE_READY);
        assert_int_equal(state_files(".lpak"), 1);
    }
    assert_int_equal(release_in_use(), 1);
    restart_player();
    assert_int_equal(release_in_use(), 4);
    end_player();
}

TEST(a_base_without_deltas_gets_the_whole_pack_and_then_patches)
{
    start_on(0, "site-2");
    const larder_layer mod = mount_directory("mod", LIST("art.bin"));
    update_from("site-2");
    assert_true(player.progress.whole_pack);
    expect_finds("art.bin", "mod:art.bin");
    unmount(mod);
    update_from("site-4");
    assert_false(player.progress.whole_pack);
    restart_player();
    assert_int_equal(release_in_use(), 4);
    go_back();
    assert_int_equal(release_in_use(), 2);
    go_back();
    assert_int_equal(release_in_use(), 0);
    restart_player();
    assert_int_equal(check_now(), LARDER_UPDATE_CURRENT);
    assert_int_equal(state_files(".lpak"), 0);
    end_player();
}

TEST(patches_lead_on_from_a_whole_pack_that_awaits_the_switch)
{
    start_on(0, "site-2");
    assert_int_equal(download_now(), LARDER_UPDATE_READY);
    update_from("site-4");
    assert_true(release_in_use() == 4 && !player.progress.whole_pack);
    end_player();
}

TEST(a_base_that_does_not_take_the_patches_gets_the_whole_pack)
{
    start_on(1, "site-3");
    put_bytes("root/music.ogg", scratch_memory(2000), 2000);
    assert_int_equal(download_now(), LARDER_UPDATE_AVAILABLE);
    assert_true(player.progress.whole_pack);
    update_from("site-3");
    assert_int_equal(release_in_use(), 3);
    end_player();
}

TEST(a_release_that_is_given_up_is_not_fetched_again)
{
    start_on(1, "site-2");
    expect_status(larder_update_go_back(player.update, NULL, NULL, &game.error), LARDER_NOT_FOUND);
    update_from("site-2");
    update_from("site-3");
    path_log log = {0};
    expect_ok(larder_update_go_back(player.update, log_path, &log, &game.error));
    assert_string_equal(logged_paths(&log), "music.ogg|release.txt|story.txt");
    assert_int_equal(release_in_use(), 2);
    restart_player();
    assert_int_equal(download_now(), LARDER_UPDATE_CURRENT);
    assert_true(release_in_use() == 2 && player.progress.newest == 3);
    update_from("site-4");
    assert_int_equal(release_in_use(), 4);
    end_player();
}

TEST(a_release_that_is_never_confirmed_is_given_up)
{
    new_player(1, "site-2");
    player.options.trial_starts = 2;
    start_player();
    update_from("site-2");
    larder_update_confirm(player.update);
    update_from("site-3");
    update_from("site-4");
    static const int expected[] = {4, 4, 2, 2, 2, 2};
    for (size_t start = 0; start < LARDER_COUNT(expected); start++) {
        restart_player();
        assert_int_equal(release_in_use(), expected[start]);
    }
    assert_int_equal(download_now(), LARDER_UPDATE_CURRENT);
    end_player();
}

TEST(old_contents_may_be_published_again)
{
    start_on(1, "site-3");
    update_from("site-3");
    host_site("site-back-to-1");
    assert_int_equal(check_now(), LARDER_UPDATE_AVAILABLE);
    assert_int_equal(player.progress.total, 0);
    update_from("site-back-to-1");
    assert_true(release_in_use() == 1 && player.progress.running == 4);
    quit_player();

    /* Here the deltas lead back to a downloaded pack that is no longer held on its own. */
    start_on(0, "site-2");
    update_from("site-2");
    update_from("site-3");
    update_from("site-4");
    update_from("site-back-to-2");
    assert_false(player.progress.whole_pack);
    restart_player();
    assert_int_equal(release_in_use(), 2);
    end_player();
}

TEST(a_store_update_drops_what_no_longer_fits_but_not_the_number)
{
    start_on(1, "site-3");
    update_from("site-3");
    quit_player();
    install_from_store(2);
    start_player();
    assert_int_equal(release_in_use(), 2);
    host_site("site-2");
    assert_int_equal(check_now(), LARDER_UPDATE_AVAILABLE);
    assert_true(player.progress.newest == 3 && state_files("seen.lman") == 1);
    host_site("site-4");
    assert_int_equal(check_now(), LARDER_UPDATE_AVAILABLE);
    update_from("site-4");
    assert_true(release_in_use() == 4 && !player.progress.whole_pack && state_files(".lpak") == 1);
    end_player();
}

TEST(a_base_that_the_folder_has_never_known_stays)
{
    start_on(3, "site-2");
    assert_int_equal(download_now(), LARDER_UPDATE_CURRENT);
    assert_true(release_in_use() == 3 && player.progress.running == 0);
    host_site("site-3");
    assert_int_equal(check_now(), LARDER_UPDATE_CURRENT);
    assert_int_equal(player.progress.running, 3);
    end_player();
}

TEST(the_publisher_or_the_game_may_say_that_a_base_is_older)
{
    start_on(9, "site-any");
    update_from("site-any");
    assert_true(release_in_use() == 2 && player.progress.running == 7);
    quit_player();

    new_player(9, "site-2");
    player.options.least_release = 3;
    start_player();
    assert_int_equal(download_now(), LARDER_UPDATE_CURRENT);
    update_from("site-4");
    assert_int_equal(release_in_use(), 4);
    end_player();
}

TEST(a_stale_manifest_is_no_alarm_and_leads_nowhere)
{
    start_on(1, "site-3");
    update_from("site-3");
    for (int loses_seen = 0; loses_seen < 2; loses_seen++) {
        for (int stale = 1; stale < 3; stale++) {
            if (loses_seen) {
                delete_tree(name_in_scratch(state_file("seen.lman")));
            }
            restart_player();
            host_site(text_of("site-%d", stale));
            assert_int_equal(download_now(), LARDER_UPDATE_CURRENT);
            assert_int_equal(release_in_use(), 3);
        }
    }
    end_player();
}

TEST(a_damaged_release_gives_way_and_is_fetched_again)
{
    start_on(1, "site-2");
    update_from("site-2");
    const char *const second = state_file(".lpak");
    const larder_bytes kept = file_bytes(second);
    update_from("site-3");
    quit_player();
    delete_tree(name_in_scratch(second));
    put_text(name_in_scratch(state_file(".lpak")), "rubbish");
    put_bytes(name_in_scratch(second), kept.data, kept.size);
    start_player();
    assert_int_equal(release_in_use(), 2);

    assert_int_equal(download_now(), LARDER_UPDATE_READY);
    quit_player();
    delete_tree(name_in_scratch(state_file("ledger")));
    start_player();
    assert_int_equal(release_in_use(), 1);
    update_from("site-3");
    assert_true(release_in_use() == 3 && state_files(".lpak") == 1);
    end_player();
}

TEST(a_switch_that_fails_changes_nothing)
{
    start_on(1, "site-2");
    assert_int_equal(download_now(), LARDER_UPDATE_READY);
    delete_tree(name_in_scratch(state_file(".lpak")));
    expect_status(larder_update_switch(player.update, NULL, NULL, &game.error), LARDER_NOT_FOUND);
    assert_true(poll_player() == LARDER_UPDATE_FAILED && release_in_use() == 1);
    update_from("site-2");
    assert_int_equal(release_in_use(), 2);
    end_player();
}

TEST(wrong_options_are_refused)
{
    new_player(1, "site-1");
    const larder_update_options good = player.options;
    larder_update_options bad[] = {good, good, good, good};
    bad[0].url = "https://localhost/";
    bad[1].transport = NULL;
    bad[2].channel = repeated("c", 64);
    bad[3].base = scratch_path("root");
    static const char *const messages[] = {"need larder_update_open_url", "a transport needs",
                                           "at most 63 bytes", "only a pack"};
    for (size_t i = 0; i < LARDER_COUNT(bad); i++) {
        assert_int_not_equal(larder_update_open(game.context, &bad[i], &player.update, &game.error),
                             LARDER_OK);
        expect_message(messages[i]);
        assert_null(player.update);
    }
    end_player();
}
