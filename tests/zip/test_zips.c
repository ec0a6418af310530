/* Zips as layers. make_zips.py tells what each holds. */
#include "support/suite.h"

#include "common/format/keyring.h"
#include "common/platform/thread.h"
#include "support/memory_reader.h"

#include <larder/zip.h>

#include <stdio.h>

static larder_status try_zip(const char *name, larder_mount_options options)
{
    options.struct_size = sizeof options;
    larder_accept_zips(game.context);
    return larder_mount(game.context, fixture_path(name), &options, NULL, &game.error);
}

static larder_layer mount_zip(const char *name)
{
    larder_accept_zips(game.context);
    return mount_fixture(name);
}

TEST(a_zip_is_no_pack_until_the_game_accepts_zips)
{
    expect_status(larder_mount(game.context, fixture_path("mod.pk3"), NULL, NULL, &game.error),
                  LARDER_NOT_A_PACK);
    mount_zip("game.lpak");
    expect_finds("a.png", "game:a.png");
    mount_zip("nothing.zip");
    mount_zip("mod.pk3");
    set_resolutions(LIST("hd"));
    expect_finds("a.png", "zip:a.png");
    expect_finds("ui/b.png", "zip:ui/hd/b.png");
    expect_text("empty", "");
    expect_same_as("large.txt", fixture_path("plain/large.txt"));
    expect_same_as("stored.bin", fixture_path("plain/stored.bin"));
    expect_walk("ui", "hd/|hd/b.png");
}

TEST(an_entry_that_climbs_out_is_never_reachable)
{
    expect_ok(try_zip("odd.zip", (larder_mount_options){.mount_point = "mods/odd"}));
    expect_walk(
        "", "mods/|mods/odd/|mods/odd/b.png|mods/odd/twice.txt|mods/odd/win/|mods/odd/win/a.png");
    expect_misses("mods/odd/../out.txt");
    mount_zip("odd.zip");
    expect_misses("../out.txt");
    expect_misses("rooted.txt");
    expect_misses("link");
    expect_finds("twice.txt", "zip:twice.txt");
    expect_finds("win/a.png", "zip:win/a.png");
}

TEST(names_from_dos_and_zip64_are_read)
{
    mount_zip("dos.zip");
    expect_finds("men\xC3\xBC.png", "zip:men\xC3\xBC.png");
    mount_zip("wide.zip");
    expect_finds("last.txt", "zip:last.txt");
    expect_text("65999", "");
}

TEST(a_name_is_read_right_or_its_encoding_is_blamed)
{
    for (int i = 0; i < 5; i++) {
        const larder_layer layer = mount_zip(text_of("cp437-%d.zip", i));
        const char *const walked = listed(larder_walk, "");
        const char *const name = strchr(walked, '|') != NULL ? strchr(walked, '|') + 1 : walked;
        expect_text(name, name);
        unmount(layer);
    }
    const larder_strings unknown =
        LIST("gbk-0", "gbk-1", "gbk-2", "cp932-0", "cp932-1", "cp932-2", "cp932-3", "cp932-4",
             "big5-0", "cp866-0", "cp866-1", "cp866-2", "cp949-0");
    for (size_t i = 0; i < unknown.count; i++) {
        expect_status(try_zip(text_of("%s.zip", unknown.items[i]), (larder_mount_options){0}),
                      LARDER_BAD_ENCODING);
        expect_message("encoding");
    }
    mount_zip("both-names.zip");
    expect_text("\xE8\x8F\x9C\xE5\x8D\x95.png", "menu");
}

TEST(what_cannot_be_read_is_refused_at_the_mount)
{
    const char *const cases[][2] = {{"bzip2.zip", "bzip2"},
                                    {"lzma.zip", "with LZMA"},
                                    {"deflate64.zip", "with Deflate64"},
                                    {"password.zip", "has a password"}};
    for (size_t i = 0; i < LARDER_COUNT(cases); i++) {
        expect_status(try_zip(cases[i][0], (larder_mount_options){0}), LARDER_UNSUPPORTED);
        expect_message(cases[i][1]);
    }
    expect_status(try_zip("bad-stored.zip", (larder_mount_options){.verify = true}),
                  LARDER_DAMAGED);
    expect_ok(try_zip("mod.pk3", (larder_mount_options){.verify = true}));
}

TEST(a_zip_is_found_among_other_bytes)
{
    const larder_strings names = LIST("joined.exe", "adjusted.exe", "padded.zip", "comment.zip");
    for (size_t i = 0; i < names.count; i++) {
        const larder_layer layer = mount_zip(names.items[i]);
        expect_text("a.png", "new:a.png");
        unmount(layer);
    }
    mount_zip("joined-wide.exe");
    expect_finds("last.txt", "zip:last.txt");
    mount_zip("piped.zip");
    expect_same_as("large.txt", fixture_path("plain/large.txt"));
}

/* As `cp` does it, or in place; the copy has come `size` bytes far. */
static void overwrite(const char *mode, larder_bytes bytes, size_t size)
{
    FILE *const file = fopen(scratch_path("mod.zip"), mode);
    assert_non_null(file);
    assert_int_equal(fwrite(bytes.data, 1, size, file), size);
    assert_int_equal(fclose(file), 0);
}

TEST(a_stream_never_gives_the_bytes_of_a_zip_that_overwrites_its_own)
{
    const larder_bytes second = file_bytes(fixture_path("second.zip"));
    for (size_t i = 0; i < 16; i++) {
        const char *const name = i % 2 ? "stored" : "deflated";
        reopen_game();
        put_fixture("mod.zip", "first.zip");
        larder_accept_zips(game.context);
        mount_path(scratch_path("mod.zip"));
        larder_stream *const stream = stream_named(name);
        char byte;
        expect_ok(larder_stream_read(stream, &byte, 1, NULL, &game.error));
        overwrite(i / 2 % 2 ? "wb" : "r+b", second, second.size * (i / 4 + 1) / 4);

        expect_ok(larder_stream_seek(stream, 100000, LARDER_SEEK_SET, &game.error));
        const larder_status status = larder_stream_read(stream, &byte, 1, NULL, &game.error);
        assert_true(status != LARDER_OK || byte == '1');
        larder_stream_close(stream);
        larder_bytes whole;
        assert_true(larder_load(game.context, name, &whole, NULL) != LARDER_OK ||
                    whole.data[100000] == '1');
        larder_free(game.context, whole.data);
    }
}

static bool streams_at(const char *name, larder_bytes whole, size_t seed)
{
    const larder_ticket ticket = larder_pin(game.context);
    larder_asset asset;
    larder_stream *stream = NULL;
    bool right = larder_resolve(game.context, name, &asset, NULL) == LARDER_OK &&
                 larder_stream_open(game.context, &asset, &stream, NULL) == LARDER_OK;
    larder_unpin(game.context, ticket);
    for (size_t i = 1; right && i < 8; i++) {
        char piece[1000];
        size_t count;
        const size_t offset = (seed + i) * 199999 % (whole.size - sizeof piece);
        right = larder_stream_seek(stream, (int64_t)offset, LARDER_SEEK_SET, NULL) == LARDER_OK &&
                larder_stream_read(stream, piece, sizeof piece, &count, NULL) == LARDER_OK &&
                memcmp(piece, whole.data + offset, sizeof piece) == 0;
    }
    larder_stream_close(stream);
    return right;
}

typedef struct listener {
    larder_os_thread thread;
    const char *name;
    larder_bytes whole;
    size_t seed;
    bool right;
} listener;

static void listen_to(void *user)
{
    listener *const self = user;
    self->right = streams_at(self->name, self->whole, self->seed);
}

TEST(streams_seek_both_ways_on_several_threads)
{
    mount_zip("mod.pk3");
    listener listeners[4];
    bool is_started[4];
    for (size_t i = 0; i < LARDER_COUNT(listeners); i++) {
        const char *const name = i % 2 ? "large.txt" : "stored.bin";
        listeners[i] = (listener){{.run = listen_to, .user = &listeners[i]},
                                  name,
                                  file_bytes(fixture_path(text_of("plain/%s", name))),
                                  i,
                                  false};
        is_started[i] = larder_os_thread_start(&listeners[i].thread);
    }
    for (size_t i = 0; i < LARDER_COUNT(listeners); i++) {
        if (is_started[i]) {
            larder_os_thread_join(&listeners[i].thread);
        } else {
            listen_to(&listeners[i]); /* as on the web */
        }
        assert_true(listeners[i].right);
    }
}

TEST(a_stream_outlasts_its_zip)
{
    const larder_layer layer = mount_zip("mod.pk3");
    larder_stream *const stream = stream_named("a.png");
    unmount(layer);
    larder_reclaim(game.context);
    char text[16] = "";
    size_t count;
    expect_ok(larder_stream_read(stream, text, sizeof text, &count, &game.error));
    assert_string_equal(text, "zip:a.png");
    larder_stream_close(stream);
}

TEST(a_zipped_file_has_a_time_a_hash_and_a_real_path)
{
    mount_zip("mod.pk3");
    int64_t seconds;
    larder_asset asset = asset_named("exact.txt");
    expect_ok(larder_file_time(game.context, &asset, &seconds, &game.error));
    assert_true(seconds == 1600000001);
    asset = asset_named("dated.txt");
    expect_ok(larder_file_time(game.context, &asset, &seconds, &game.error));
    assert_in_range(seconds, 1592222400 - 14 * 3600, 1592222400 + 12 * 3600); /* in any zone */

    asset = asset_named("a.png");
    larder_hash hash;
    const larder_hash expected = content_hash_of("zip:a.png", 9);
    expect_ok(larder_content_hash(game.context, &asset, &hash, &game.error));
    assert_memory_equal(&hash, &expected, sizeof hash);
    larder_path path;
    expect_ok(larder_real_path(game.context, &asset, &path, &game.error));
    assert_string_equal(file_bytes(path.text).data, "zip:a.png");
}

TEST(replacing_a_zip_tells_what_differs)
{
    path_log log = {0};
    const larder_mount_options options = {
        .replace = mount_zip("mod.pk3"), .on_change = log_path, .user = &log};
    expect_ok(try_zip("newer.zip", options));
    assert_string_equal(logged_paths(&log), "a.png|dated.txt|empty|exact.txt|large.txt|stored.bin");
}

TEST(damage_is_told_with_the_zip_and_the_file)
{
    const char *const cases[][3] = {{"bad-crc.zip", "large.txt", "CRC"},
                                    {"bad-stored.zip", "stored.bin", "CRC"},
                                    {"longer.zip", "large.txt", "1000 bytes"},
                                    {"shorter.zip", "large.txt", "is damaged"}};
    for (size_t i = 0; i < LARDER_COUNT(cases); i++) {
        mount_zip(cases[i][0]);
        expect_status(try_load(cases[i][1]), LARDER_DAMAGED);
        for (size_t part = 0; part < 3; part++) {
            expect_message(cases[i][part]);
        }
    }
    expect_status(try_zip("absurd.zip", (larder_mount_options){0}), LARDER_DAMAGED);
    expect_message("declares 4026531840 bytes");
}

TEST(a_pack_that_is_cut_short_is_still_told_as_a_pack)
{
    larder_accept_zips(game.context);
    const larder_bytes pack = file_bytes(fixture_path("game.lpak"));
    expect_status(
        larder_mount_memory(game.context, pack.data, pack.size / 2, NULL, NULL, &game.error),
        LARDER_TRUNCATED);
}

/* A name may change, since a zip has no check on those. */
static void expect_right_or_refused(const char *data, size_t size)
{
    larder_layer layer;
    if (larder_mount_memory(game.context, data, size, NULL, &layer, &game.error) != LARDER_OK) {
        expect_message("(pack in memory): ");
        return;
    }
    larder_bytes bytes;
    if (larder_load(game.context, "a.png", &bytes, &game.error) == LARDER_OK) {
        assert_string_equal(bytes.data, "new:a.png");
    }
    larder_free(game.context, bytes.data);
    unmount(layer);
    larder_reclaim(game.context);
}

TEST(every_cut_and_every_altered_byte_gives_the_right_bytes_or_an_error)
{
    larder_accept_zips(game.context);
    const larder_bytes zip = file_bytes(fixture_path("newer.zip"));
    for (size_t at = 0; at < zip.size; at++) {
        expect_right_or_refused(zip.data, at);
        const char byte = zip.data[at];
        for (int flip = 1; flip < 0x100; flip += 0x7F) {
            zip.data[at] = (char)(byte ^ flip);
            expect_right_or_refused(zip.data, zip.size);
        }
        zip.data[at] = 0;
        expect_right_or_refused(zip.data, zip.size);
        zip.data[at] = byte;
    }
}

static void sweep_zip(memory_reader *source, fault_plan *plan, larder_status expected)
{
    const larder_mount_options options = {.struct_size = sizeof options, .mount_point = "mod"};
    fault_sweep sweep = {.plan = plan};
    while (!sweep.is_over) {
        reopen_game();
        larder_accept_zips(game.context);
        source->closes = 0;
        const larder_reader reader = reader_of(source);
        begin_trial(&sweep);
        const larder_status mounted =
            larder_mount_reader(game.context, &reader, &options, NULL, &game.error);
        const larder_status status = mounted == LARDER_OK ? try_load("mod/a.png") : mounted;
        expect_status(status, end_trial(&sweep) ? expected : LARDER_OK);
        if (mounted == LARDER_OK) {
            expect_text("mod/a.png", "new:a.png");
        }
        close_game();
        assert_int_equal(source->closes, 1);
    }
    assert_true(sweep.trials > 6);
}

TEST(each_failed_allocation_or_read_is_told_and_leaks_nothing)
{
    memory_reader source = {.bytes = file_bytes(fixture_path("newer.zip"))};
    sweep_zip(&source, &game.heap.fault, LARDER_NO_MEMORY);
    sweep_zip(&source, &source.fault, LARDER_IO_ERROR);
}

static bool trust_nobody(const larder_keyring *keyring, const uint8_t message[LARDER_SIGNED_SIZE],
                         const uint8_t signature[LARDER_SIGNATURE_SIZE])
{
    (void)keyring, (void)message, (void)signature;
    return false;
}

TEST(a_game_that_trusts_a_key_must_allow_each_zip)
{
    static const larder_keyring keyring = {.verify = trust_nobody};
    game.options.keyring = &keyring;
    reopen_game();
    expect_status(try_zip("mod.pk3", (larder_mount_options){.allow_unsigned_directory = true}),
                  LARDER_UNTRUSTED);
    expect_ok(try_zip("mod.pk3", (larder_mount_options){.allow_unsigned_zip = true}));
    expect_finds("a.png", "zip:a.png");
}
