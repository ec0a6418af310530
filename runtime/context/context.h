/* The context: the current state, and the little that changes beside it. */
#ifndef LARDER_RUNTIME_CONTEXT_CONTEXT_H
#define LARDER_RUNTIME_CONTEXT_CONTEXT_H

#include "../storage/disk.h"
#include "memo.h"
#include "pins.h"
#include "state.h"

enum { LARDER_IDLE_DECODERS = 8 };

/* What has been retired, and is freed together. */
typedef struct larder_garbage {
    larder_state *states;
    larder_memo_entries answers;
} larder_garbage;

/* The large files that were last extracted and checked, so that asking again reads nothing. */
typedef struct larder_known_copy {
    uint64_t asset; /* a hash of what tells it from any other */
    uint64_t stamp; /* a hash of what the disk then said of the copy */
    larder_hash content;
} larder_known_copy;

typedef struct larder_known_copies {
    larder_known_copy items[32];
    size_t next; /* to be replaced */
} larder_known_copies;

/* Makes layers of a format that the core does not know. */
typedef struct larder_opener {
    /* Takes the source over, and closes it on failure. */
    larder_status (*open)(const larder_source *source, const larder_placement *place, bool verify,
                          larder_mounted **layer, larder_error *error);
    larder_fit_fn fit;
} larder_opener;

/* The first member of something that layers need for as long as they last, such as a keyring. */
typedef struct larder_belonging {
    struct larder_belonging *next;
    void (*release)(larder_context *context, struct larder_belonging *belonging);
} larder_belonging;

struct larder_context {
    larder_pointer state;
    larder_counter generation; /* raised after the state is stored, and loaded before it */

    larder_allocator allocator;
    larder_pack_settings pack_settings;
    larder_disk disk;
    char *app_name;              /* NULL for the default */
    char *cache_directory;       /* likewise */
    larder_pointer zip_opener;   /* a larder_opener, or NULL */
    larder_pointer delta_folder; /* a larder_delta_folder, or NULL */

    larder_memo answers;
    larder_memo trace;
    larder_counter trace_losses;
    larder_pointer idle_decoders[LARDER_IDLE_DECODERS];
    larder_pins pins;

    larder_os_mutex lock; /* held for each change, and of all below; never around I/O */
    larder_layer last_layer;
    uint32_t last_serial;
    larder_known_copies known_copies;
    larder_belonging *belongings; /* released after the last layer */
    larder_state *retired;
    larder_garbage waiting; /* for the pins that may reach it */
    unsigned epochs_to_wait;
    uint64_t reclaimed_generation;
    void *watcher;
    void (*close_watcher)(larder_context *context); /* NULL until something is watched */
};

/* The caller holds a pin or the lock, or else is lending to a game that does. */
static inline const larder_state *larder_current(const larder_context *context)
{
    return larder_pointer_load(&context->state);
}

/* Takes the lock, and returns the settings to edit. */
larder_settings larder_begin_change(larder_context *context);
/* Publishes a state unless it equals the current one, and retires what that leaves behind. */
larder_status larder_publish(larder_context *context, const larder_settings *settings,
                             larder_layer_edit edit, larder_error *error);
/* Publishes settings alone, and gives the lock back. */
larder_status larder_end_change(larder_context *context, const larder_settings *settings,
                                larder_error *error);

void larder_garbage_free(larder_context *context, larder_garbage garbage);

/* The absolute form of a name that the game gave; a relative one starts at the root. */
larder_status larder_locate(const larder_context *context, const char *given, larder_path *path,
                            larder_error *error);

/* These give absolute directories that end in '/'. */

/* A root, which must exist unless the live fallback is off. NULL gives the default. */
larder_status larder_find_root(const larder_context *context, const char *given, larder_live live,
                               larder_path *root, larder_error *error);
/* A directory that can be written to. A relative one starts at the root. */
larder_status larder_locate_writable(const larder_context *context, const char *given,
                                     larder_path *directory, larder_error *error);
/* `chosen` if it is not NULL, else the platform's. */
larder_status larder_find_place(const larder_context *context, larder_os_place place,
                                const char *chosen, larder_path *directory, larder_error *error);

/* Android backs up an app's ".../files/", but not the "cache" and "no_backup" beside it. This moves
 * a path from under the first to under `sibling`. False, and no change, for any other path. */
bool larder_move_beside_files(larder_path *path, const char *sibling);

static inline larder_status larder_name_too_long(const char *name, int limit, larder_error *error)
{
    return LARDER_FAIL(error, LARDER_OVER_LIMIT, name, "over the limit of %d bytes", limit);
}

static inline larder_status larder_path_too_long(const char *name, larder_error *error)
{
    return LARDER_FAIL(error, LARDER_OVER_LIMIT, name, "over the limit of %d bytes in a full path",
                       LARDER_MAX_FULL_PATH - 1);
}

#endif
