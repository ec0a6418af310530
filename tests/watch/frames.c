/* The wrappers around the platform seam, and the game's loop. */
#include "common/platform/feature_macros.h"

#include "frames.h"

#include "common/error.h"
#include "common/platform/thread.h"

#include <stdio.h>
#include <time.h>

enum { FRAME_MILLISECONDS = 16 };

watch_seam seam;

#define WRAP(name) __typeof__(name) __real_##name, __wrap_##name
WRAP(larder_os_milliseconds);
WRAP(larder_os_thread_start);
WRAP(larder_os_stat);
WRAP(larder_os_open);
WRAP(larder_os_read);

uint64_t __wrap_larder_os_milliseconds(void)
{
    return seam.real_time ? __real_larder_os_milliseconds() : seam.milliseconds;
}

#ifdef WITH_CALENDAR
WRAP(clock_gettime);

int __wrap_clock_gettime(clockid_t clock, struct timespec *now)
{
    const int result = __real_clock_gettime(clock, now);
    now->tv_sec += clock == CLOCK_REALTIME ? seam.calendar_set_back_by : 0;
    return result;
}
#endif

bool __wrap_larder_os_thread_start(larder_os_thread *thread)
{
    return seam.real_time && __real_larder_os_thread_start(thread);
}

static larder_status read_fault(const char *path, larder_error *error)
{
    return LARDER_FAIL(error, LARDER_IO_ERROR, path, "the test failed this read");
}

larder_status __wrap_larder_os_stat(const char *path, larder_os_info *info, larder_error *error)
{
    if (seam.stats_a_millisecond > 0 && ++seam.stats % seam.stats_a_millisecond == 0) {
        seam.milliseconds++;
    }
    const larder_status status = fault_strikes(&seam.reads)
                                     ? read_fault(path, error)
                                     : __real_larder_os_stat(path, info, error);
    if (status == LARDER_OK && seam.coarse_times) {
        info->modified = info->changed = larder_os_time(seam.that_second, 0);
    }
    return status;
}

larder_status __wrap_larder_os_open(const char *path, larder_os_file *file, larder_error *error)
{
    return fault_strikes(&seam.reads) ? read_fault(path, error)
                                      : __real_larder_os_open(path, file, error);
}

larder_status __wrap_larder_os_read(const larder_os_file *file, const char *label, uint64_t offset,
                                    void *buffer, size_t size, larder_error *error)
{
    return fault_strikes(&seam.reads)
               ? read_fault(label, error)
               : __real_larder_os_read(file, label, offset, buffer, size, error);
}

void start_watching(void)
{
    seam.real_time = false;
    seam.coarse_times = false;
    seam.stats_a_millisecond = 0;
    expect_ok(larder_watch(game.context, true, &game.error));
}

/* The frames take no real time, so the disk's clock is made to tick before the next edit. */
static void let_the_disk_tick(void)
{
    int64_t first = 0;
    for (larder_os_info info = {0}; info.modified == first;) {
        (void)remove(scratch_path("tick"));
        put_text("tick", "tock");
        assert_int_equal(__real_larder_os_stat(scratch_path("tick"), &info, NULL), LARDER_OK);
        first = first != 0 ? first : info.modified;
    }
}

static unsigned run_frames(unsigned milliseconds, path_log *told)
{
    unsigned failures = 0;
    for (unsigned frame = 0; frame < milliseconds / FRAME_MILLISECONDS; frame++) {
        seam.milliseconds += FRAME_MILLISECONDS;
        larder_error error;
        if (larder_poll_changes(game.context, log_path, told, &error) != LARDER_OK) {
            game.error = error;
            failures++;
        }
    }
    let_the_disk_tick();
    return failures;
}

const char *told_within(unsigned milliseconds)
{
    path_log told = {0};
    if (run_frames(milliseconds, &told) > 0) {
        fail_msg("a poll failed: %s", game.error.message);
    }
    return logged_paths(&told);
}

unsigned failures_in_a_second(path_log *told)
{
    return run_frames(1000, told);
}

void save_by_renaming(const char *name, const void *data, size_t size)
{
    larder_os_draft draft;
    expect_ok(
        larder_os_draft_begin(&draft, scratch_path(name), LARDER_DRAFT_DISPLACE, &game.error));
    expect_ok(larder_os_draft_write(&draft, data, size, &game.error));
    expect_ok(larder_os_draft_commit(&draft, &game.error));
}
