/* Another program overwrites, truncates and replaces a mounted pack, patch and zip, while threads
 * read them. LARDER_OVERWRITE_ROUNDS=10000 runs longer. */
#include "common/platform/feature_macros.h"

#include "served.h"

#include "common/platform/thread.h"
#include "support/random.h"

#ifdef LARDER_HAS_ZIP
#include <larder/zip.h>
#endif

#include <fcntl.h>
#include <sched.h>
#include <stdio.h>
#include <unistd.h>
#include <utime.h>

enum { ROUNDS = 25, BLOWS = 6, READERS = 3, READS_PER_BLOW = 24 };

static const char *const mounted[] = {"base.lpak", "patch.lpak",
#ifdef LARDER_HAS_ZIP
                                      "mod.zip"
#endif
};
static const char *const names[] = {"noise.bin",      "text.txt",     "kept.raw",     "small.txt",
                                    "patched.bin",    "added.txt",
#ifdef LARDER_HAS_ZIP
                                    "zip/stored.bin", "zip/text.txt", "zip/small.txt"
#endif
};

static larder_bytes right_bytes[LARDER_COUNT(names)];
static atomic_size_t reads, successes, failures;
static _Atomic(const char *) wrongly_read; /* one of the names */
static atomic_bool stop;

/* ---- The readers ----------------------------------------------------------------------------- */

static void check_part(size_t number, size_t offset, const void *data, size_t size)
{
    const larder_bytes right = right_bytes[number];
    if (size > right.size - offset || memcmp(right.data + offset, data, size) != 0) {
        wrongly_read = names[number];
    }
}

static larder_status read_whole(const larder_asset *asset, size_t number)
{
    larder_bytes bytes;
    const larder_status status = larder_load_asset(game.context, asset, &bytes, NULL);
    if (status == LARDER_OK) {
        check_part(number, 0, bytes.data, right_bytes[number].size);
    }
    larder_free(game.context, bytes.data);
    return status;
}

static larder_status read_pieces(const larder_asset *asset, size_t number, uint64_t *random)
{
    larder_stream *stream;
    larder_status status = larder_stream_open(game.context, asset, &stream, NULL);
    for (int piece = 0; piece < 3 && status == LARDER_OK; piece++) {
        char bytes[3000];
        size_t count;
        const size_t offset = random_below(random, right_bytes[number].size);
        (void)larder_stream_seek(stream, (int64_t)offset, LARDER_SEEK_SET, NULL);
        status = larder_stream_read(stream, bytes, sizeof bytes, &count, NULL);
        check_part(number, offset, bytes, count);
    }
    larder_stream_close(stream);
    return status;
}

/* What a view lends is not touched here, since the file does change during the loan. */
static larder_status ask_for_view(const larder_asset *asset)
{
    const void *data;
    larder_prefetch(game.context, asset, 1);
    return larder_view(game.context, asset, &data, NULL);
}

static void read_until_stopped(void *seed)
{
    uint64_t *const random = seed;
    while (!stop) {
        const size_t number = random_below(random, LARDER_COUNT(names));
        const size_t way = random_below(random, 5);
        larder_asset asset;
        if (larder_resolve(game.context, names[number], &asset, NULL) != LARDER_OK ||
            asset.size != right_bytes[number].size) {
            wrongly_read = names[number];
        } else if (way == 0) {
            (void)ask_for_view(&asset);
        } else if ((way % 2 == 0 ? read_whole(&asset, number)
                                 : read_pieces(&asset, number, random)) == LARDER_OK) {
            successes++;
        } else {
            failures++;
        }
        reads++;
        (void)sched_yield();
    }
}

/* ---- The other program ----------------------------------------------------------------------- */

static const char *version_of(const char *name, bool is_first)
{
    return text_of("overwrites/%s/%s", is_first ? "first" : "second", name);
}

static void write_in_place(const char *path, int flags, larder_bytes bytes, size_t from, size_t to)
{
    const int file = open(path, O_WRONLY | O_CREAT | flags, 0644);
    assert_true(file >= 0);
    for (size_t at = from; at < to; at += 65536) {
        const size_t size = to - at < 65536 ? to - at : 65536;
        assert_int_equal(pwrite(file, bytes.data + at, size, (off_t)at), size);
        (void)sched_yield();
    }
    assert_int_equal(close(file), 0);
}

static void strike(const char *path, larder_bytes other, uint64_t *random)
{
    const size_t from = random_below(random, other.size);
    switch (random_below(random, 8)) {
    case 0: /* cp */
    case 1:
        write_in_place(path, O_TRUNC, other, 0, other.size);
        break;
    case 2: /* rsync --inplace */
    case 3:
        write_in_place(path, 0, other, 0, other.size);
        break;
    case 4: /* one part of a download in several */
        write_in_place(path, 0, other, from, from + random_below(random, other.size - from));
        break;
    case 5:
    case 6:
        assert_int_equal(truncate(path, (off_t)from), 0);
        break;
    default:
        write_in_place(scratch_path("new"), O_TRUNC, other, 0, other.size);
        assert_int_equal(rename(scratch_path("new"), path), 0);
    }
}

/* ---- The game -------------------------------------------------------------------------------- */

static void mount_first_versions(void)
{
    reopen_game();
#ifdef LARDER_HAS_ZIP
    larder_accept_zips(game.context);
#endif
    for (size_t i = 0; i < LARDER_COUNT(mounted); i++) {
        const char *const path = scratch_path(mounted[i]);
        (void)unlink(path);
        const larder_bytes bytes = file_bytes(fixture_path(version_of(mounted[i], true)));
        write_in_place(path, O_TRUNC, bytes, 0, bytes.size);
        assert_int_equal(utime(path, &(struct utimbuf){1, 1}), 0); /* it was not made just now */
        mount_path(path);
    }
}

static void play_a_round(uint64_t random, larder_bytes versions[][2])
{
    mount_first_versions();
    uint64_t seeds[READERS];
    larder_os_thread readers[READERS];
    stop = false;
    for (size_t i = 0; i < READERS; i++) {
        seeds[i] = random_next(&random);
        readers[i] = (larder_os_thread){.run = read_until_stopped, .user = &seeds[i]};
        assert_true(larder_os_thread_start(&readers[i]));
    }
    for (int blow = 0; blow < BLOWS; blow++) {
        const size_t target = random_below(&random, LARDER_COUNT(mounted));
        strike(scratch_path(mounted[target]), versions[target][random_below(&random, 4) > 0],
               &random);
        for (const size_t seen = reads; reads < seen + READS_PER_BLOW;) {
            (void)sched_yield();
        }
    }
    stop = true;
    for (size_t i = 0; i < READERS; i++) {
        larder_os_thread_join(&readers[i]);
    }
}

TEST(readers_get_the_mounted_bytes_or_an_error)
{
    larder_bytes versions[LARDER_COUNT(mounted)][2];
    for (size_t i = 0; i < LARDER_COUNT(mounted); i++) {
        versions[i][0] = file_bytes(fixture_path(version_of(mounted[i], true)));
        versions[i][1] = file_bytes(fixture_path(version_of(mounted[i], false)));
        assert_int_equal(versions[i][0].size, versions[i][1].size);
    }
    for (size_t i = 0; i < LARDER_COUNT(names); i++) {
        right_bytes[i] = file_bytes(fixture_path(version_of(text_of("all/%s", names[i]), true)));
    }
    const char *const asked = getenv("LARDER_OVERWRITE_ROUNDS");
    const uint64_t rounds = asked ? strtoul(asked, NULL, 10) : ROUNDS;
    for (uint64_t seed = 1; seed <= rounds; seed++) {
        play_a_round(seed, versions);
        if (wrongly_read != NULL) {
            fail_msg("%s was wrong with the seed %llu", (const char *)wrongly_read,
                     (unsigned long long)seed);
        }
    }
    assert_true(successes > 0 && failures > 0);
}

TEST(a_pack_that_was_written_over_has_no_view_and_no_range)
{
    const larder_bytes other = file_bytes(fixture_path(version_of("base.lpak", false)));
    for (int way = 0; way < 3; way++) {
        game.options.skip_checks = way == 2;
        mount_first_versions();
        const larder_asset asset = asset_named("kept.raw");
        const void *data;
        expect_ok(larder_view(game.context, &asset, &data, &game.error));
        write_in_place(scratch_path("base.lpak"), O_TRUNC, other, 0, way == 0 ? other.size : 0);

        const larder_status expected = way == 0 ? LARDER_DAMAGED : LARDER_TRUNCATED;
        larder_range range;
        expect_status(larder_view(game.context, &asset, &data, &game.error), expected);
        expect_status(larder_open_range(game.context, &asset, &range, &game.error), expected);
        expect_status(try_load("kept.raw"), expected);
        expect_message(way == 0 ? "has been written over" : "base.lpak");
    }
}
