/* A game's frames, on a clock that moves only with them. Without a thread, the polls ask the disk.
 */
#ifndef LARDER_TESTS_WATCH_FRAMES_H
#define LARDER_TESTS_WATCH_FRAMES_H

#include "support/suite.h"

#include <larder/watch.h>

typedef struct watch_seam {
    bool real_time;    /* with the real clock, and a thread */
    bool coarse_times; /* every file was written in this one second, as the disk tells it */
    int64_t that_second;
    uint64_t milliseconds;
    unsigned stats;
    unsigned stats_a_millisecond;    /* if set, asking the disk takes time */
    atomic_int calendar_set_back_by; /* seconds, just after each reading of it */
    fault_plan reads;
} watch_seam;

extern watch_seam seam;

void start_watching(void);
/* Polls at 60 Hz, and gives the paths told, sorted and joined. A poll may not fail. */
const char *told_within(unsigned milliseconds);
/* The same for a second, in which some may. Gives how many did, and keeps the last error. */
unsigned failures_in_a_second(path_log *told);

/* All of these are told within a second, and nothing after that. */
#define expect_told(paths)                                                                         \
    do {                                                                                           \
        assert_string_equal(told_within(1000), (paths));                                           \
        assert_string_equal(told_within(1500), "");                                                \
    } while (0)

void save_by_renaming(const char *name, const void *data, size_t size);

#endif
