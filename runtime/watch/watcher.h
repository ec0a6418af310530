/* What a watching context keeps: each name that was looked up, and the paths that decide it. */
#ifndef LARDER_RUNTIME_WATCH_WATCHER_H
#define LARDER_RUNTIME_WATCH_WATCHER_H

#include "../../common/memory.h"
#include "scanner.h"
#include "version.h"

/* A poll examines only so many names, and those whose own file was written come first. */
typedef enum larder_urgency { LARDER_WRITTEN, LARDER_ROUTINE, LARDER_URGENCIES } larder_urgency;

/* The thread that looks the name up fills it in. From then on it is the polling thread's. */
typedef struct larder_watched_name {
    larder_set_member member;
    larder_file_version version; /* as the game knows it */
    uint64_t rules;              /* a hash of those that the game had set then */
    struct larder_dependency *dependencies;
    bool must_read; /* its file was written, perhaps without a change of stamp */
    bool has_failed;
    bool is_waiting[LARDER_URGENCIES];
    struct larder_watched_name *next_waiting[LARDER_URGENCIES];
} larder_watched_name;

/* A name depends on its file, and on each directory where a better one could come. */
typedef struct larder_dependency {
    larder_watched_name *name;
    const larder_scanned_path *path;
    bool is_its_file;
    struct larder_dependency *next_of_name;
    struct larder_dependency *next_of_path;
} larder_dependency;

typedef struct larder_waiting_names {
    larder_watched_name *first;
    larder_watched_name *last;
} larder_waiting_names;

/* It lasts until the context closes, since a lookup may be under way when watching stops. */
typedef struct larder_watcher {
    larder_context *context;

    larder_os_mutex lock;
    bool is_on;
    bool lost_a_name;
    larder_name_set names;

    /* The polling thread's. */
    larder_scanner scanner;
    larder_waiting_names waiting[LARDER_URGENCIES];
    const larder_set_member *newest_polled;
    uint64_t serial; /* of the state at the last poll */
    bool layers_are_due;
    uint64_t polled_at;
    uint64_t last_interval; /* between polls */
    uint64_t retry_at;      /* after a failure; otherwise 0 */
    larder_buffer news;     /* allocated paths, to be told */
} larder_watcher;

/* Starts to watch a name, unless it is watched. Any thread may call it. `asset` is NULL for a miss.
 */
void larder_watcher_add(larder_watcher *watcher, larder_name name, const larder_asset *asset);
/* Seeks the name again, and adds to the news if its file has changed and settled. */
larder_status larder_watcher_examine(larder_watcher *watcher, larder_watched_name *watched,
                                     larder_error *error);
void larder_watcher_forget_names(larder_watcher *watcher);

#endif
