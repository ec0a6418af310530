/* Notices that files and directories have changed, and when they have stopped changing.
 *
 * A thread asks the disk about each in turn. The systems' own notices would spare that, but differ
 * on each, have limits, and say nothing of network shares, virtual machines' folders or the targets
 * of links. Where no thread can be had, the polls share that work.
 *
 * All of these calls belong to one thread at a time. */
#ifndef LARDER_RUNTIME_WATCH_SCANNER_H
#define LARDER_RUNTIME_WATCH_SCANNER_H

#include "../../common/platform/thread.h"
#include "name_set.h"

/* A file has settled when it has not changed for this long. */
enum { LARDER_SETTLE_MS = 300 };

typedef enum larder_path_state {
    LARDER_PATH_QUIET,
    LARDER_PATH_CHANGING,
    LARDER_PATH_IN_DOUBT /* settled, but the disk's clock is too coarse to show a change yet */
} larder_path_state;

/* One absolute path that is scanned. It need not exist. */
typedef struct larder_scanned_path {
    larder_set_member member;

    /* Under the scanner's lock. */
    larder_os_info stamp; /* zeroes while nothing is there */
    larder_path_state state;
    uint64_t settles_at;
    struct larder_scanned_path *next_unsettled;
    bool is_due;
    struct larder_scanned_path *next_due;

    /* The polling thread's. */
    struct larder_dependency *dependents;
    bool is_mounted;
    larder_os_info refused; /* of a mounted file: the last replacement that failed to mount */
} larder_scanned_path;

typedef struct larder_scanner {
    larder_os_mutex lock;
    larder_os_condition stop_asked;
    bool stopping;
    larder_name_set paths;
    larder_set_member *next_in_round;
    uint64_t scanned_at;
    larder_scanned_path *unsettled; /* all that are not quiet */
    larder_scanned_path *due;

    larder_os_thread thread;
    bool has_thread;
} larder_scanner;

void larder_scanner_start(larder_scanner *scanner, const larder_allocator *allocator);
void larder_scanner_stop(larder_scanner *scanner);

/* Adds a path, unless it is there. NULL if memory ran out. */
larder_scanned_path *larder_scanner_add(larder_scanner *scanner, larder_name name);
/* Asks the disk now. */
bool larder_scanner_is_settled(larder_scanner *scanner, larder_scanned_path *path,
                               larder_os_info *stamp);

/* Tells each file that has settled since the last poll, and each directory that has changed: a busy
 * one never settles. `tell` may not call the scanner. False if there was none. */
bool larder_scanner_poll(larder_scanner *scanner, void (*tell)(void *user, larder_scanned_path *),
                         void *user);

/* Zeroes if nothing is there, or it cannot be asked about. */
larder_os_info larder_stamp_of(const char *path);
bool larder_stamps_equal(const larder_os_info *a, const larder_os_info *b);

#endif
