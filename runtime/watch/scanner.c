/* The round of the watched paths, and the settling of those that change. */
#include "scanner.h"

/* A round and the last part of the settling add up to less than a second. */
enum {
    SCAN_ROUND_MS = 850, /* at most: a few paths are gone through sooner */
    SCAN_STEP_MS = 25,
    SCAN_LEAST_SETTLE_MS = 100,
    SCAN_COARSEST_CLOCK_MS = 3000 /* FAT keeps times to two seconds */
};

larder_os_info larder_stamp_of(const char *path)
{
    larder_os_info info;
    return larder_os_stat(path, &info, NULL) == LARDER_OK ? info : (larder_os_info){0};
}

bool larder_stamps_equal(const larder_os_info *a, const larder_os_info *b)
{
    return a->kind == b->kind && a->size == b->size && a->inode == b->inode &&
           a->modified == b->modified && a->changed == b->changed;
}

/* In milliseconds. It is negative where the disk's clock is ahead of this machine's. */
static int64_t scan_age(const larder_os_info *stamp)
{
    const int64_t millisecond = 1000000;
    return larder_os_calendar_time() / millisecond - stamp->changed / millisecond;
}

/* Whether a write from now on could fall in the same tick of the disk's clock. */
static bool scan_is_recent(const larder_os_info *stamp)
{
    const int64_t age = scan_age(stamp);
    return age >= -SCAN_COARSEST_CLOCK_MS && age <= SCAN_COARSEST_CLOCK_MS;
}

static bool scan_is_coarse(const larder_os_info *stamp)
{
    return stamp->modified % larder_os_time(1, 0) == 0;
}

/* A change that the round comes upon late has been still for a while. Its time is believed only if
 * it lies within that round, since the disk may keep another machine's clock. */
static uint64_t scan_time_to_settle(const larder_os_info *stamp)
{
    const int64_t age = scan_age(stamp);
    if (scan_is_coarse(stamp) || age < 0 || age > SCAN_ROUND_MS + SCAN_LEAST_SETTLE_MS) {
        return LARDER_SETTLE_MS;
    }
    const int64_t left = LARDER_SETTLE_MS - age;
    return (uint64_t)(left > SCAN_LEAST_SETTLE_MS ? left : SCAN_LEAST_SETTLE_MS);
}

/* ---- Under the lock -------------------------------------------------------------------------- */

static void scan_make_due(larder_scanner *scanner, larder_scanned_path *path)
{
    if (!path->is_due) {
        path->is_due = true;
        path->next_due = scanner->due;
        scanner->due = path;
    }
}

static void scan_unsettle(larder_scanner *scanner, larder_scanned_path *path)
{
    uint64_t wait = LARDER_SETTLE_MS;
    if (path->state == LARDER_PATH_QUIET) {
        wait = scan_time_to_settle(&path->stamp);
        path->next_unsettled = scanner->unsettled;
        scanner->unsettled = path;
    }
    path->state = LARDER_PATH_CHANGING;
    path->settles_at = larder_os_milliseconds() + wait;
}

/* It gives up the lock while it asks the disk. */
static void scan_visit(larder_scanner *scanner, larder_scanned_path *path)
{
    larder_os_unlock(&scanner->lock);
    const larder_os_info stamp = larder_stamp_of(path->member.name.text);
    larder_os_lock(&scanner->lock);
    if (!larder_stamps_equal(&stamp, &path->stamp)) {
        path->stamp = stamp;
        scan_unsettle(scanner, path);
        if (stamp.kind == LARDER_DIRECTORY) {
            scan_make_due(scanner, path);
        }
    }
}

static void scan_try_to_settle(larder_scanner *scanner, larder_scanned_path *path, uint64_t now)
{
    scan_visit(scanner, path);
    if (path->settles_at <= now) {
        const bool in_doubt = scan_is_coarse(&path->stamp) && scan_is_recent(&path->stamp);
        path->state = in_doubt ? LARDER_PATH_IN_DOUBT : LARDER_PATH_QUIET;
        path->settles_at = now + LARDER_SETTLE_MS;
        scan_make_due(scanner, path);
    }
}

static void scan_unsettled(larder_scanner *scanner, uint64_t now, uint64_t visits)
{
    /* The list is taken whole, since a poll may add to it whenever the lock is free. */
    larder_scanned_path *next = scanner->unsettled;
    scanner->unsettled = NULL;
    for (larder_scanned_path *path = next; path != NULL; path = next) {
        next = path->next_unsettled;
        if (visits > 0 && path->settles_at <= now) {
            scan_try_to_settle(scanner, path, now);
            visits--;
        }
        if (path->state != LARDER_PATH_QUIET) {
            path->next_unsettled = scanner->unsettled;
            scanner->unsettled = path;
        }
    }
}

/* Does the share of a round that the time since the last step calls for. */
static void scan_step(larder_scanner *scanner)
{
    const uint64_t now = larder_os_milliseconds();
    const uint64_t count = scanner->paths.count;
    const uint64_t in_a_round = count > SCAN_ROUND_MS ? count : SCAN_ROUND_MS;
    const uint64_t share =
        (in_a_round * (now - scanner->scanned_at) + SCAN_ROUND_MS - 1) / SCAN_ROUND_MS;
    scanner->scanned_at = now;
    for (uint64_t left = share < count ? share : count; left > 0 && !scanner->stopping; left--) {
        larder_set_member *const member =
            scanner->next_in_round != NULL ? scanner->next_in_round : scanner->paths.newest;
        scanner->next_in_round = member->older;
        scan_visit(scanner, (larder_scanned_path *)member);
    }
    scan_unsettled(scanner, now, share);
}

/* ---- The calls ------------------------------------------------------------------------------- */

static void scan_run(void *user)
{
    larder_scanner *const scanner = user;
    larder_os_lock(&scanner->lock);
    while (!scanner->stopping) {
        larder_os_wait_at_most(&scanner->stop_asked, &scanner->lock, SCAN_STEP_MS);
        scan_step(scanner);
    }
    larder_os_unlock(&scanner->lock);
}

void larder_scanner_start(larder_scanner *scanner, const larder_allocator *allocator)
{
    *scanner = (larder_scanner){.paths = {.allocator = allocator},
                                .thread = {.run = scan_run, .user = scanner},
                                .scanned_at = larder_os_milliseconds()};
    larder_os_mutex_init(&scanner->lock);
    larder_os_condition_init(&scanner->stop_asked);
    scanner->has_thread = larder_os_thread_start(&scanner->thread);
}

void larder_scanner_stop(larder_scanner *scanner)
{
    if (scanner->has_thread) {
        larder_os_lock(&scanner->lock);
        scanner->stopping = true;
        larder_os_wake_all(&scanner->stop_asked);
        larder_os_unlock(&scanner->lock);
        larder_os_thread_join(&scanner->thread);
    }
    larder_name_set_clear(&scanner->paths);
    larder_os_condition_destroy(&scanner->stop_asked);
    larder_os_mutex_destroy(&scanner->lock);
}

larder_scanned_path *larder_scanner_add(larder_scanner *scanner, larder_name name)
{
    larder_scanned_path *path = larder_name_set_find(&scanner->paths, name);
    if (path != NULL) {
        return path;
    }
    /* The thread must not see it before it has a stamp, so the lock is held over this one call. */
    larder_os_lock(&scanner->lock);
    path = larder_name_set_add(&scanner->paths, name, sizeof *path);
    if (path != NULL) {
        path->stamp = larder_stamp_of(path->member.name.text);
        if (scan_is_recent(&path->stamp)) {
            scan_unsettle(scanner, path);
        }
    }
    larder_os_unlock(&scanner->lock);
    return path;
}

bool larder_scanner_is_settled(larder_scanner *scanner, larder_scanned_path *path,
                               larder_os_info *stamp)
{
    larder_os_lock(&scanner->lock);
    scan_visit(scanner, path);
    const bool settled = path->state != LARDER_PATH_CHANGING;
    *stamp = path->stamp;
    larder_os_unlock(&scanner->lock);
    return settled;
}

bool larder_scanner_poll(larder_scanner *scanner, void (*tell)(void *user, larder_scanned_path *),
                         void *user)
{
    larder_os_lock(&scanner->lock);
    if (!scanner->has_thread) {
        scan_step(scanner);
    }
    const bool any_due = scanner->due != NULL;
    for (; scanner->due != NULL; scanner->due = scanner->due->next_due) {
        scanner->due->is_due = false;
        tell(user, scanner->due);
    }
    larder_os_unlock(&scanner->lock);
    return any_due;
}
