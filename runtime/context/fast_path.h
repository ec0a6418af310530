/* The base, digested for the fast path of a lookup. That path is limited by how many instructions
 * wait for memory, so all that the rules decide is worked out here beforehand. */
#ifndef LARDER_RUNTIME_CONTEXT_FAST_PATH_H
#define LARDER_RUNTIME_CONTEXT_FAST_PATH_H

#include "base.h"
#include "record_table.h"

/* Which variant wins for the names of one shape. */
typedef struct larder_winner {
    const char *resolution;
    uint32_t distance; /* from an entry to it, less the name's length; UINT32_MAX for no winner */
    uint32_t rank;
} larder_winner;

typedef struct larder_fast_path {
    larder_filter filter;   /* the overlay's: the base alone can answer for any other name */
    larder_winner *winners; /* for each of the index's shapes */
    uint32_t lone_shape;    /* SHAPE_LONE_FILE if such a file wins, or else no shape at all */
    larder_layer layer;
    bool takes_aliases; /* the game has not set its own */
    bool guesses;       /* at a name's entry, to fetch it early */
    const larder_mounted *mounted;
    /* A copy, to spare a load. While lookups must not take the fast path, it has one bucket that
     * sends every name on. */
    larder_index index;
} larder_fast_path;

/* Makes a zeroed fast path send every name on. */
void larder_fast_path_close(larder_fast_path *fast);
/* For a ranked base. Only candidates before `rank_limit` can win. False if
 * memory ran out. */
bool larder_fast_path_open(larder_fast_path *fast, const larder_base *base,
                           const larder_strings rules[LARDER_RULE_KINDS], uint32_t rank_limit,
                           const larder_allocator *allocator);

#endif
