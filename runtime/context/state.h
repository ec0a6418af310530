/* A state is all that decides an answer: rules and layers. It is immutable. A change builds a new
 * one and publishes it through one atomic pointer, so a lookup sees the old state or the new. */
#ifndef LARDER_RUNTIME_CONTEXT_STATE_H
#define LARDER_RUNTIME_CONTEXT_STATE_H

#include <larder/inspect.h>

#include "../layer/reindex.h"
#include "../storage/disk.h"
#include "fast_path.h"
#include "overlay.h"

/* Told each lookup before the game is. It may correct the asset's size. */
typedef void (*larder_watch_fn)(larder_context *context, const larder_lookup *lookup,
                                larder_asset *asset);

/* What the game has chosen. A kind that it does not own comes from the earliest pack. */
typedef struct larder_settings {
    const char *root;
    const char *writable; /* ends in '/'; "" where the platform has none */
    larder_live live;
    larder_strings rules[LARDER_RULE_KINDS];
    bool owns_rules[LARDER_RULE_KINDS];
    bool ignore_case;
    bool owns_case;
    bool recording;
    larder_built_index *dictionary; /* the game's aliases; NULL while they come from the packs */
    larder_lookup_fn observe;
    void *observer;
    larder_watch_fn watch;
} larder_settings;

/* What a retired state was the last to use, and takes with it. Each may be NULL. */
typedef struct larder_retired_parts {
    larder_mounted *layer;
    larder_built_index *dictionary;
    larder_mounted **stack_room;
    larder_record_table *table;
} larder_retired_parts;

typedef struct larder_state {
    larder_fast_path fast;
    bool indexes_settle;          /* nothing watches, and the base and the overlay are in use */
    bool indexes_are_all;         /* and what they miss, everything misses */
    bool overlay_is_exact;        /* no rule reaches files other than by the backward rule */
    larder_stack_summary summary; /* the stack's, with the dictionary */
    int32_t live_order;           /* of the front-most live layer, or INT32_MIN */
    uint32_t rank_limit;          /* from here on, a directory outside the root comes first */

    larder_settings settings; /* with the rules in force, which the state owns */
    larder_roots roots;
    larder_name saves; /* the writable directory, if it lies below the root */
    larder_disk *disk;
    larder_mounted *root;
    larder_stack stack;
    larder_base base;
    larder_overlay overlay;
    uint64_t serial; /* one more than the last state's */

    larder_retired_parts leftovers;
    struct larder_state *next_retired;
} larder_state;

/* How many layers are searched, the root among them unless `live` is off. */
static inline size_t larder_state_depth(const larder_state *state, larder_live live)
{
    return state->stack.count + (live != LARDER_LIVE_OFF);
}

/* Front to back. */
static inline const larder_mounted *larder_state_layer(const larder_state *state, larder_live live,
                                                       size_t position)
{
    position -= live == LARDER_LIVE_FIRST;
    return position < state->stack.count ? state->stack.layers[position] : state->root;
}

/* Where the root stands for a clean absolute path inside it. A save must be found whatever the
 * fallback, and in a folder of its own it also beats a packed file. */
larder_live larder_state_live_for(const larder_state *state, larder_name path);

/* Where the writable directory is the root or holds it, one absolute path would stand for both a
 * save and a packed file. So a save's has "./" after that directory, which no disk minds. */
bool larder_saves_share_root(const larder_state *state);
/* Leaves any other clean absolute path as it is. */
void larder_mark_as_save(const larder_state *state, larder_path *path);
bool larder_is_marked_as_save(const larder_state *state, larder_name typed);

/* The position of the next search path outside the root, from `first` on, or else their count. */
size_t larder_state_next_outside(const larder_state *state, size_t first);

/* `last` is NULL for the first state. */
larder_status larder_state_build(const larder_state *last, const larder_settings *settings,
                                 larder_layer_edit edit, larder_disk *disk,
                                 const larder_allocator *allocator, larder_state **state,
                                 larder_error *error);
/* Makes leftovers of the arrays and tables that `heir`, which may be NULL, does not share. */
void larder_state_leave(larder_state *state, const larder_state *heir);
void larder_state_free(larder_state *state, const larder_allocator *allocator);
void larder_dictionary_free(larder_built_index *dictionary, const larder_allocator *allocator);
bool larder_settings_equal(const larder_settings *a, const larder_settings *b);

#endif
