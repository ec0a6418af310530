/* What a remote pack keeps from one start to the next. */
#include "host.h"

#include "common/bytes.h"
#include "common/platform/platform.h"

typedef struct cached_files {
    const char *directory;
    const char *names[512];
    size_t count;
    size_t size;
} cached_files;

static larder_status add_cached(void *sink, const char *name, larder_kind kind)
{
    cached_files *const files = sink;
    const char *const directory = files->directory;
    files->directory = text_of("%s/%s", directory, name);
    larder_status status = LARDER_OK;
    if (kind == LARDER_DIRECTORY) {
        status = larder_os_list(scratch_path(files->directory), add_cached, files, NULL);
    } else {
        assert_true(files->count < LARDER_COUNT(files->names));
        files->names[files->count++] = files->directory;
        files->size += file_bytes(scratch_path(files->directory)).size;
    }
    files->directory = directory;
    return status;
}

static cached_files in_the_cache(void)
{
    cached_files files = {.directory = "cache"};
    (void)larder_os_list(scratch_path("cache"), add_cached, &files, NULL);
    return files;
}

static void fill_cache(const char *fixture)
{
    serve(fixture);
    mount_remote();
    expect_ok(fetch_everything());
}

TEST(a_second_start_fetches_only_the_tail)
{
    fill_cache("v1.lpak");
    restart_game();
    assert_true(progress_of_remote().arrived == host.file.size);
    expect_every_file("v1");
    assert_int_equal(host.requests, 1);
    assert_int_equal(host.sent, LARDER_TAIL_SIZE);
    close_remote();
}

TEST(offline_it_serves_what_it_has_and_recovers)
{
    serve("v1.lpak");
    mount_remote();
    expect_file("v1", "music.ogg");
    host.refusal = LARDER_UNAVAILABLE;
    restart_game();
    assert_int_equal(host.requests, 1);
    assert_true(progress_of_remote().offline);
    expect_file("v1", "music.ogg");
    expect_status(try_load(tile(1)), LARDER_UNAVAILABLE);
    host.refusal = LARDER_OK;
    expect_file("v1", tile(1));
    assert_false(progress_of_remote().offline);
    close_remote();
}

TEST(offline_with_nothing_cached_it_gives_up)
{
    serve("v1.lpak");
    host.refusal = LARDER_UNAVAILABLE;
    expect_status(try_mount_remote(), LARDER_UNAVAILABLE);
    assert_int_equal(host.requests, 3);
    close_remote();
}

TEST(a_new_version_fetches_only_the_blocks_that_changed)
{
    fill_cache("v1.lpak");
    host.file = file_bytes(fixture_path("v2.lpak"));
    restart_game();
    forget_traffic();
    expect_every_file("v2");
    assert_int_equal(host.requests, 2);
    assert_in_range(host.sent, 5 * 1024, 8 * 1024);

    host.refusal = LARDER_UNAVAILABLE;
    restart_game();
    expect_every_file("v2");
    close_remote();
}

TEST(whatever_a_power_cut_does_to_the_cache_is_fetched_again)
{
    fill_cache("small.lpak");
    const cached_files files = in_the_cache();
    assert_true(files.count >= 4);
    for (size_t trial = 0; trial < 3 * files.count; trial++) {
        const char *const name = files.names[trial / 3];
        const larder_bytes bytes = file_bytes(scratch_path(name));
        bytes.data[bytes.size / 2] ^= 1;
        if (trial % 3 == 2) {
            delete_tree(name);
        } else {
            put_bytes(name, bytes.data, bytes.size / (1 + trial % 3));
        }
        restart_game();
        expect_every_file("small");
        restart_game();
        expect_every_file("small");
        assert_int_equal(host.requests, 1);
    }
    close_remote();
}

TEST(a_cache_that_is_cleared_while_in_use_fills_again)
{
    fill_cache("small.lpak");
    delete_tree("cache");
    expect_every_file("small");
    forget_traffic();
    expect_every_file("small");
    assert_int_equal(host.requests, 0);
    close_remote();
}

TEST(the_limit_holds_and_larger_files_still_load)
{
    fill_cache("v1.lpak");
    remote_options.cache_limit = 600 * 1024;
    remote_options.memory_limit = 1;
    restart_game();
    assert_true(in_the_cache().size <= remote_options.cache_limit);
    expect_every_file("v1");
    expect_file("v1", tile(5));
    assert_in_range(in_the_cache().size, 1, remote_options.cache_limit);
    expect_status(fetch_everything(), LARDER_OVER_LIMIT);

    host.refusal = LARDER_UNAVAILABLE;
    restart_game();
    expect_file("v1", tile(5));
    close_remote();
}

TEST(another_versions_blocks_make_room_first)
{
    fill_cache("small.lpak");
    host.file = file_bytes(fixture_path("v1.lpak"));
    remote_options.cache_limit = 1024 * 1024;
    restart_game();
    expect_file("v1", "music.ogg");
    assert_true(in_the_cache().size <= remote_options.cache_limit);
    restart_game();
    expect_file("v1", "music.ogg");
    assert_int_equal(host.requests, 1);
    close_remote();
}

TEST(caches_of_other_names_are_apart_and_none_is_none)
{
    serve("small.lpak");
    remote_options.no_cache = true;
    mount_remote();
    expect_every_file("small");
    assert_int_equal(in_the_cache().count, 0);
    expect_status(fetch_everything(), LARDER_OVER_LIMIT);
    close_remote();

    fill_cache("small.lpak");
    remote_options.cache_name = "../../another";
    restart_game();
    expect_every_file("small");
    assert_true(host.sent > 300 * 1024);
    assert_false(path_exists(scratch_path("another")));
    close_remote();
}

TEST(a_cache_that_cannot_be_written_stops_the_background_but_no_read)
{
    put_text("cache/remote", "a file in the directory's place");
    serve("v1.lpak");
    remote_options.memory_limit = 1;
    mount_remote();
    expect_file("v1", "music.ogg");
    assert_int_not_equal(fetch_everything(), LARDER_OK);
    expect_message("cache/remote");
    close_remote();
}

static void expect_offline_start(const char *tree)
{
    const larder_status refusal = host.refusal;
    host.refusal = LARDER_UNAVAILABLE;
    restart_game();
    expect_every_file(tree);
    host.refusal = refusal;
}

static void switch_to(const char *location, const char *name, const char *fixture)
{
    host.location = location;
    host.name = name;
    host.file = file_bytes(fixture_path(fixture));
    restart_game();
}

TEST(packs_of_one_name_at_two_locations_are_never_mistaken)
{
    const char *const pairs[][2] = {
        {"https://a.invalid/en", "https://a.invalid/fr"},
        {"https://a.invalid", "https://b.invalid"},
        {"https://a.invalid:1", "https://a.invalid:2"},
        {"https://a.invalid?sig=1&lang=en", "https://a.invalid?lang=fr"},
        {"/mnt/en", "/mnt/fr"}};
    serve("small.lpak");
    remote_options.cache_name = "voice";
    for (size_t i = 0; i < LARDER_COUNT(pairs); i++) {
        switch_to(pairs[i][0], "voice.lpak", "small.lpak");
        expect_every_file("small");
        switch_to(pairs[i][1], "voice.lpak", "v1.lpak");
        host.location = pairs[i][0];
        expect_offline_start("small");
        remote_options.cache_name = NULL;
    }
    /* Without a location, only the server can tell which it is. */
    switch_to(NULL, "voice.lpak", "v1.lpak");
    host.busy_answers = 1;
    switch_to(NULL, "voice.lpak", "small.lpak");
    expect_every_file("small");
    close_remote();
}

TEST(new_credentials_find_the_same_pack_offline)
{
    serve("small.lpak");
    switch_to("https://me:1@a.invalid/en/?X-Amz-Date=1&v=2&Signature=1", "a.lpak", "small.lpak");
    expect_every_file("small");
    host.location = "https://me:2@a.invalid?v=2&token=2";
    host.name = "en/a.lpak";
    expect_offline_start("small");
    close_remote();
}

TEST(a_login_page_or_a_filter_is_as_being_offline)
{
    serve("v1.lpak");
    mount_remote();
    expect_file("v1", "music.ogg");
    const larder_bytes pack = host.file;
    char page[] = "\n<!DOCTYPE html><title>Please log in to the hotel's network</title>";
    for (int kind = 0; kind < 4; kind++) {
        host.file = (larder_bytes){page, kind == 2 ? 0 : sizeof page - 1};
        host.ignores_ranges = kind == 0;
        host.refusal = kind == 3 ? LARDER_IO_ERROR : LARDER_OK;
        host.may_be_blocked = true;
        restart_game();
        assert_true(progress_of_remote().offline);
        expect_file("v1", "music.ogg");
        if (kind != 2) {
            expect_status(try_load(tile(1)), LARDER_UNAVAILABLE);
        }
        expect_ok(larder_remote_poll(remote, NULL, &game.error));
    }
    host.file = pack;
    host.refusal = LARDER_OK;
    expect_file("v1", tile(1));
    close_remote();
}

TEST(a_new_version_that_is_half_uploaded_leaves_the_cached_one)
{
    fill_cache("small.lpak");
    host.file = file_bytes(fixture_path("v1.lpak"));
    host.file.size /= 2;
    restart_game();
    expect_every_file("small");
    close_remote();
}

TEST(whatever_the_system_purges_is_there_again_once_all_has_arrived)
{
    fill_cache("small.lpak");
    const cached_files files = in_the_cache();
    for (size_t i = 0; i <= files.count; i++) {
        restart_game();
        delete_tree(i < files.count ? files.names[i] : "cache");
        expect_ok(fetch_everything());
        assert_int_equal(in_the_cache().count, files.count);
        expect_offline_start("small");
    }

    delete_tree("cache");
    switch_to(host.location, host.name, "v1.lpak");
    expect_ok(larder_remote_fetch_all(remote, true, &game.error));
    while (progress_of_remote().arrived < host.file.size / 2) {
    }
    delete_tree("cache");
    expect_ok(fetch_everything());
    expect_offline_start("v1");

    switch_to(host.location, host.name, "small.lpak");
    expect_ok(fetch_everything());
    delete_tree("cache");
    expect_ok(fetch_everything());
    expect_offline_start("small");
    close_remote();
}

TEST(a_read_after_a_purge_brings_the_index_back)
{
    serve("v1.lpak");
    mount_remote();
    delete_tree("cache");
    expect_file("v1", "music.ogg");
    host.refusal = LARDER_UNAVAILABLE;
    restart_game();
    expect_file("v1", "music.ogg");
    close_remote();
}

TEST(versions_of_other_names_share_their_blocks)
{
    fill_cache("v1.lpak");
    const size_t size = in_the_cache().size;
    switch_to(host.location, "game-2.lpak", "v2.lpak");
    expect_ok(fetch_everything());
    assert_true(host.sent < 32 * 1024 && in_the_cache().size < size + 32 * 1024);
    host.name = "game.lpak";
    expect_offline_start("v1");
    close_remote();
}

static const char *other_pack(int number)
{
    return text_of("other-%d.lpak", number);
}

static void fill_with_other(int number)
{
    switch_to(host.location, other_pack(number), other_pack(number));
    expect_ok(fetch_everything());
}

TEST(one_limit_holds_and_the_pack_that_was_used_longest_ago_goes)
{
    serve("small.lpak");
    remote_options.cache_limit = 800 * 1024; /* two of them and a half */
    const char *const strangers[] = {"cache/remote/packs/notes.txt", "cache/remote/packs/12-34",
                                     "cache/remote/packs/pack-1", "cache/remote/saves/a",
                                     "cache/remote/0123456789abcdef/a.sav"};
    for (size_t i = 0; i < LARDER_COUNT(strangers); i++) {
        put_text(strangers[i], "mine");
    }
    for (int number = 0; number < 5; number++) {
        switch_to(host.location, "game.lpak", "small.lpak");
        expect_every_file("small");
        assert_true(number == 0 || host.requests == 1);
        fill_with_other(number);
        assert_true(in_the_cache().size <= remote_options.cache_limit);
    }
    for (size_t i = 0; i < LARDER_COUNT(strangers); i++) {
        assert_string_equal(file_bytes(scratch_path(strangers[i])).data, "mine");
    }
    expect_holds(file_bytes(scratch_path("cache/remote/packs/CACHEDIR.TAG")).data, "Larder");
    close_remote();
}

TEST(a_small_limit_does_not_empty_the_cache_of_a_pack_with_a_large_one)
{
    fill_cache("v1.lpak");
    remote_options.cache_limit = 400 * 1024;
    fill_with_other(0);
    host.name = "game.lpak";
    remote_options.cache_limit = 0;
    expect_offline_start("v1");
    close_remote();
}

TEST(two_that_are_open_at_once_keep_one_limit_and_do_not_take_turns)
{
    serve("small.lpak");
    remote_options.cache_limit = 500 * 1024;
    mount_remote();
    expect_ok(larder_remote_fetch_all(remote, true, &game.error));
    larder_remote *const first = remote;
    larder_transport transport;
    expect_ok(larder_directory_transport_open(fixture_path(""), NULL, &transport, &game.error));
    expect_ok(larder_remote_open(game.context, &transport, other_pack(0), &remote_options, &remote,
                                 &game.error));
    expect_ok(fetch_everything());
    larder_remote_close(remote);
    larder_directory_transport_close(&transport);

    remote = first;
    expect_status(fetch_everything(), LARDER_OVER_LIMIT);
    assert_true(in_the_cache().size <= remote_options.cache_limit);
    expect_every_file("small");
    close_remote();
}

/* It had a folder for each name, with no tag, and in place of a record the size and the tail. */
static void make_cache_of_1_1(void)
{
    fill_cache("small.lpak");
    close_remote();
    const cached_files files = in_the_cache();
    const char *const key = text_of("%016llx", (unsigned long long)larder_key_of(host.name));
    for (size_t i = 0; i < files.count; i++) {
        const char *const name = strrchr(files.names[i], '/') + 1;
        const larder_bytes bytes = file_bytes(scratch_path(files.names[i]));
        if (strspn(name, "0123456789abcdef") == 16) {
            put_bytes(text_of("cache/remote/%s/%s", key, name), bytes.data, bytes.size);
        }
    }
    uint8_t end[8 + 1024];
    larder_put64(end, host.file.size);
    memcpy(end + 8, host.file.data + host.file.size - 1024, 1024);
    put_bytes(text_of("cache/remote/%s/%s-1032", key, key), end, sizeof end);
    delete_tree("cache/remote/packs");
}

TEST(a_cache_of_1_1_carries_on)
{
    make_cache_of_1_1();
    expect_offline_start("small");
    restart_game();
    expect_every_file("small");
    assert_int_equal(host.sent, LARDER_TAIL_SIZE);
    expect_offline_start("small");
    assert_int_equal(host.requests, 1);

    switch_to(host.location, "renamed.lpak", "small.lpak");
    expect_every_file("small");
    assert_true(host.sent < 4096);
    close_remote();
}

TEST(a_cache_of_1_1_gives_way_only_as_another_pack_needs_room)
{
    make_cache_of_1_1();
    const size_t size = in_the_cache().size;
    remote_options.cache_limit = 340 * 1024;
    switch_to(host.location, other_pack(0), other_pack(0));
    assert_true(in_the_cache().size > size);
    expect_ok(fetch_everything());
    assert_true(in_the_cache().size <= remote_options.cache_limit);
    close_remote();
}
