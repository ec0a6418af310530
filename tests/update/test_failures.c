/* Fails the Nth allocation, read or write of an update, for every N. Writes that fail from then on
 * leave the disk as a kill would. The game must then start on the old release or the new one, and
 * get to the new one. */
#include "player.h"

#include "../runtime/seam.h"
#include "common/error.h"
#include "common/platform/append.h"

WRAP(larder_os_open_to_append);
WRAP(larder_os_append);
WRAP(larder_os_truncate);
WRAP(larder_os_flush);
WRAP(larder_os_rename);
WRAP(larder_os_remove);

static bool renames_when_full;
static void (*after_installing)(void);

#define UNLESS_FULL(path, call)                                                                    \
    (fault_strikes(&seam.writes)                                                                   \
         ? LARDER_FAIL(error, LARDER_DISK_FULL, path, "the test filled the disk")                  \
         : (call))

larder_status __wrap_larder_os_open_to_append(const char *path, larder_os_file *file,
                                              larder_error *error)
{
    return UNLESS_FULL(path, __real_larder_os_open_to_append(path, file, error));
}

larder_status __wrap_larder_os_append(larder_os_file *file, const char *label, const void *data,
                                      size_t size, larder_error *error)
{
    const size_t half = size / 2;
    const larder_status status = __real_larder_os_append(file, label, data, half, error);
    return status != LARDER_OK || size == 0
               ? status
               : UNLESS_FULL(label, __real_larder_os_append(file, label, (const char *)data + half,
                                                            size - half, error));
}

larder_status __wrap_larder_os_truncate(larder_os_file *file, const char *label, uint64_t size,
                                        larder_error *error)
{
    return UNLESS_FULL(label, __real_larder_os_truncate(file, label, size, error));
}

larder_status __wrap_larder_os_flush(const larder_os_file *file, const char *label,
                                     larder_error *error)
{
    return UNLESS_FULL(label,
                       seam.skips_flushes ? LARDER_OK : __real_larder_os_flush(file, label, error));
}

larder_status __wrap_larder_os_rename(const char *from, const char *to, larder_error *error)
{
    const larder_status status = renames_when_full
                                     ? __real_larder_os_rename(from, to, error)
                                     : UNLESS_FULL(to, __real_larder_os_rename(from, to, error));
    if (after_installing != NULL && strstr(to, ".lpak") != NULL) {
        after_installing();
    }
    return status;
}

larder_status __wrap_larder_os_remove(const char *path, larder_error *error)
{
    return UNLESS_FULL(path, __real_larder_os_remove(path, error));
}

/* The release that the next start must be on, or -1 if it may be either. */
static int try_to_update(larder_status fault, int newest)
{
    if (larder_update_open(game.context, &player.options, &player.update, &game.error) !=
        LARDER_OK) {
        assert_int_equal(game.error.status, fault);
        return -1;
    }
    const larder_update_phase phase = download_now();
    if (phase == LARDER_UPDATE_FAILED) {
        assert_int_equal(game.error.status, fault);
        return -1;
    }
    assert_int_equal(phase, LARDER_UPDATE_READY);
    const larder_status status = larder_update_switch(player.update, NULL, NULL, &game.error);
    assert_true(status == LARDER_OK || status == fault);
    return newest;
}

/* From release 2 over the base 1, or from the base 0, to release 3. */
static void sweep(fault_plan *plan, larder_status fault, int base)
{
    seam.skips_flushes = true;
    const int old = base == 1 ? 2 : 0;
    new_player(1, "site-2");
    start_player();
    update_from("site-2");
    quit_player();
    const char *const patch_name = name_in_scratch(state_file(".lpak"));
    const char *const ledger_name = name_in_scratch(state_file("ledger"));
    const larder_bytes patch = file_bytes(state_file(".lpak"));
    const larder_bytes ledger = file_bytes(state_file("ledger"));

    fault_sweep faults = {.plan = plan};
    while (!faults.is_over) {
        new_player(base, "site-3");
        put_bytes(patch_name, patch.data, patch.size);
        put_bytes(ledger_name, ledger.data, ledger.size);
        begin_trial(&faults);
        const int promised = try_to_update(fault, 3);
        larder_update_close(player.update);
        (void)end_trial(&faults);
        player.update = NULL;

        restart_player();
        const int release = release_in_use();
        assert_true(release == 3 || (release == old && promised != 3));
        if (release == old) {
            update_from("site-3");
            assert_int_equal(release_in_use(), 3);
        }
        quit_player();
    }
    assert_true(faults.trials > 20);
    end_player();
}

TEST(a_full_disk_or_a_kill)
{
    sweep(&seam.writes, LARDER_DISK_FULL, 0);
    sweep(&seam.writes, LARDER_DISK_FULL, 1);
}

TEST(failing_reads)
{
    sweep(&seam.reads, LARDER_IO_ERROR, 0);
    sweep(&seam.reads, LARDER_IO_ERROR, 1);
}

TEST(failing_allocations)
{
    sweep(&game.heap.fault, LARDER_NO_MEMORY, 0);
    sweep(&game.heap.fault, LARDER_NO_MEMORY, 1);
}

TEST(a_game_starts_on_its_release_with_the_disk_full)
{
    new_player(1, "site-2");
    start_player();
    update_from("site-2");
    quit_player();
    fault_arm(&seam.writes, 1, true);
    start_player();
    fault_arm(&seam.writes, 0, false);
    assert_int_equal(release_in_use(), 2);
    update_from("site-3");
    end_player();
}

/* As on a real disk that is full, a file can still be renamed. */
static void fill_disk(bool is_full)
{
    fault_arm(&seam.writes, is_full, is_full);
    renames_when_full = is_full;
}

TEST(a_release_that_crashes_is_given_up_on_a_full_disk)
{
    for (int renames = 0; renames < 2; renames++) {
        new_player(1, "site-2");
        player.options.trial_starts = 2;
        start_player();
        update_from("site-2");
        for (int start = 0; start < 4; start++) {
            quit_player();
            fill_disk(true);
            renames_when_full = renames;
            start_player();
            /* A start that cannot be counted at all is no trial. */
            expect_text("release.txt", renames && start < 2 ? "2" : "1");
            larder_update_close(player.update);
            player.update = NULL;
            fill_disk(false);
        }
        restart_player();
        assert_int_equal(download_now(), LARDER_UPDATE_CURRENT);
        assert_int_equal(release_in_use(), renames ? 1 : 2);
        quit_player();
    }
    end_player();
}

TEST(going_back_is_remembered_on_a_full_disk)
{
    new_player(1, "site-2");
    start_player();
    update_from("site-2");
    fill_disk(true);
    expect_ok(larder_update_go_back(player.update, NULL, NULL, &game.error));
    larder_update_close(player.update);
    player.update = NULL;
    fill_disk(false);
    restart_player();
    assert_int_equal(download_now(), LARDER_UPDATE_CURRENT);
    assert_int_equal(release_in_use(), 1);
    update_from("site-3");
    end_player();
}

static void cancel_update(void)
{
    larder_update_cancel(player.update);
}

static void refuse_writes(void)
{
    fault_arm(&seam.writes, 1, true);
}

TEST(a_whole_pack_that_has_its_final_name_is_not_fetched_again)
{
    void (*const mishaps[])(void) = {cancel_update, refuse_writes};
    for (size_t i = 0; i < LARDER_COUNT(mishaps); i++) {
        new_player(0, "site-3");
        start_player();
        after_installing = mishaps[i];
        assert_int_not_equal(download_now(), LARDER_UPDATE_READY);
        after_installing = NULL;
        fill_disk(false);
        restart_player();
        (void)download_now();
        assert_int_equal(player.progress.received,
                         file_bytes(fixture_path("site-3/manifest.lman")).size);
        restart_player();
        assert_int_equal(release_in_use(), 3);
        quit_player();
    }
    end_player();
}

/* ---- An updater that stays open -------------------------------------------------------------- */

/* A `change` that fails must leave the game on its release, and work next time. */
static void sweep_open_updater(fault_plan *plan, larder_status fault, void (*prepare)(void),
                               larder_status (*change)(void), int after)
{
    seam.skips_flushes = true;
    fault_sweep faults = {.plan = plan};
    while (!faults.is_over) {
        prepare();
        const int before = release_in_use();
        begin_trial(&faults);
        const larder_status status = change();
        (void)end_trial(&faults);
        if (status != LARDER_OK) {
            expect_status(status, fault);
            assert_int_equal(release_in_use(), before);
            expect_ok(change());
        }
        assert_int_equal(release_in_use(), after);
        restart_player();
        assert_int_equal(release_in_use(), after);
        quit_player();
    }
    assert_true(faults.trials > 2);
    end_player();
}

static void sweep_every_fault(void (*prepare)(void), larder_status (*change)(void), int after)
{
    sweep_open_updater(&game.heap.fault, LARDER_NO_MEMORY, prepare, change, after);
    sweep_open_updater(&seam.reads, LARDER_IO_ERROR, prepare, change, after);
    sweep_open_updater(&seam.writes, LARDER_DISK_FULL, prepare, change, after);
}

static void one_release_behind(void)
{
    new_player(1, "site-2");
    start_player();
}

/* Release 3 has other music, so its whole pack is right only with the patch that carries that. */
static void needing_a_whole_pack(void)
{
    new_player(0, "site-3");
    start_player();
}

static void on_a_whole_pack(void)
{
    needing_a_whole_pack();
    update_from("site-3");
}

static void on_trial(void)
{
    new_player(1, "site-2");
    player.options.trial_starts = 1;
    start_player();
    update_from("site-2");
    restart_player();
}

static larder_status check_cancel_and_update(void)
{
    game.error = (larder_error){0};
    if (check_now() != LARDER_UPDATE_FAILED) {
        larder_update_download(player.update);
        larder_update_cancel(player.update);
        assert_int_equal(poll_player(), LARDER_UPDATE_IDLE);
        larder_update_phase phase = download_now();
        phase = phase == LARDER_UPDATE_AVAILABLE ? download_now() : phase; /* another way */
        if (phase != LARDER_UPDATE_FAILED) {
            return larder_update_switch(player.update, NULL, NULL, &game.error);
        }
    }
    assert_int_not_equal(game.error.status, LARDER_OK);
    assert_string_not_equal(game.error.message, "");
    return game.error.status;
}

static larder_status go_back(void)
{
    const larder_status status = larder_update_go_back(player.update, NULL, NULL, &game.error);
    (void)settle();
    return status;
}

static larder_status confirm(void)
{
    larder_update_confirm(player.update);
    assert_int_equal(settle(), LARDER_UPDATE_IDLE);
    return LARDER_OK;
}

TEST(an_updater_goes_on_with_its_deltas_after_any_fault)
{
    sweep_every_fault(one_release_behind, check_cancel_and_update, 2);
}

TEST(an_updater_goes_on_with_its_whole_pack_after_any_fault)
{
    sweep_every_fault(needing_a_whole_pack, check_cancel_and_update, 3);
}

TEST(any_call_of_the_transport_may_fail_without_saying_why)
{
    sweep_open_updater(&player.host.faults, LARDER_IO_ERROR, one_release_behind,
                       check_cancel_and_update, 2);
}

TEST(going_back_survives_any_fault)
{
    sweep_every_fault(on_a_whole_pack, go_back, 0);
}

TEST(a_confirmation_that_cannot_be_written_is_written_later)
{
    sweep_open_updater(&seam.writes, LARDER_DISK_FULL, on_trial, confirm, 2);
}
