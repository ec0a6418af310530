/* The updater is one state machine, and `stage` is its state. The game's calls set that under the
 * lock. The worker, which is a thread or else the game's polls, takes each step outside the lock,
 * and moves the stage on unless the game has set it meanwhile.
 *
 *     BEGIN -> MANIFEST -> (HISTORY) -> (AVAILABLE) -> (QUEUED) -> DOWNLOAD -> VERIFY -> CURRENT
 *                 ^                         ^                         |          |
 *                 |                         '--- another way ---------|----------'
 *                 '--- a file fails on the host ----------------------'
 */
#ifndef LARDER_RUNTIME_UPDATE_MACHINE_H
#define LARDER_RUNTIME_UPDATE_MACHINE_H

#include <larder/update.h>

#include "../../common/platform/thread.h"
#include "downloader.h"
#include "install.h"

typedef enum larder_update_stage {
    LARDER_STAGE_IDLE,
    LARDER_STAGE_AVAILABLE,
    LARDER_STAGE_CURRENT, /* the ledger's newest release is the one to have */
    LARDER_STAGE_FAILED,
    /* The rest are busy. */
    LARDER_STAGE_BEGIN,
    LARDER_STAGE_MANIFEST,
    LARDER_STAGE_HISTORY,
    LARDER_STAGE_QUEUED, /* for the state directory, which one copy of the game fills at a time */
    LARDER_STAGE_DOWNLOAD,
    LARDER_STAGE_VERIFY
} larder_update_stage;

static inline bool larder_stage_is_busy(larder_update_stage stage)
{
    return stage >= LARDER_STAGE_BEGIN;
}

enum { LARDER_MOST_UNSAVED = 16 };

/* What only the worker touches. */
typedef struct larder_update_work {
    uint32_t order;     /* that it is following */
    uint64_t allowance; /* a way of this many bytes or more needs the game's word */

    larder_buffer manifest_bytes;
    larder_manifest manifest; /* its release is 0 until a check has one */
    larder_dead_ends dead_ends;
    larder_hash silent_file; /* the last that brought no byte */
    larder_error setback;    /* why the last way failed */
    larder_route route;
    uint32_t file_number;
    uint64_t bytes_done;
    uint64_t earlier_bytes; /* of the route's files before that one */

    bool has_lock;
    larder_os_file lock;
    uint32_t lock_failures;
    uint64_t lock_retry_at;
    larder_ledger stored; /* as it was last read or written */
    larder_downloader downloader;
    larder_installer installer;
    larder_error error;
} larder_update_work;

struct larder_update {
    /* Fixed once it is open. */
    larder_update_options options; /* what it points to is not kept */
    larder_update_dir dir;
    larder_error obstacle; /* unless its status is LARDER_OK, why every check fails */
    bool has_dir;
    void (*close_transport)(larder_transport *transport);

    /* The game's. */
    larder_update_layer layer;
    bool wants_repair;
    bool start_is_uncounted; /* so a release on trial is not run */
    bool is_paused;
    bool has_thread;
    larder_os_thread thread;

    larder_update_work work;

    /* Under the lock. */
    larder_os_mutex mutex;
    larder_os_condition woken;
    larder_update_stage stage;
    uint32_t order; /* counts the times that the game has set the stage */
    uint64_t allowance;

    larder_ledger ledger; /* the stored one, and then the unsaved events */
    larder_ledger_event unsaved[LARDER_MOST_UNSAVED];
    size_t unsaved_count;
    larder_installed mounted;
    larder_installed mounting; /* so that its files are not removed meanwhile */

    larder_update_progress progress; /* its figures, as of the last step */
    larder_error failure;
    uint64_t next_check;
    uint32_t failures; /* in a row */
    bool has_untold_failure;
    bool base_is_unknown;
    bool wants_saving;
    bool is_closing;
};

/* The lock is held for these five. */

void larder_machine_order(larder_update *update, larder_update_stage stage, uint64_t allowance);
void larder_machine_fail(larder_update *update, const larder_error *error);
/* Applies it to the ledger now, and leaves the writing to the next save. */
void larder_machine_note(larder_update *update, larder_ledger_event event);
void larder_machine_save_soon(larder_update *update);
/* Does a frame's share of the work, unless a thread is there for it. */
void larder_machine_poll(larder_update *update);

/* The lock is not held for the rest. */

/* Records the unsaved events, and reads what other copies of the game have. While the thread runs,
 * it is the thread's. */
larder_status larder_machine_save(larder_update *update, larder_error *error);
/* Ends the thread and what is under way, and saves. */
larder_status larder_machine_stop(larder_update *update, larder_error *error);

#endif
