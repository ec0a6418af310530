/* The overlay: every name that means something outside the base's own index. That is the files and
 * aliases of all other catalogs, the base's patch, and the game's aliases. Its cost follows their
 * sizes and not the base's, and a lookup asks it once however many layers there are. */
#ifndef LARDER_RUNTIME_CONTEXT_OVERLAY_H
#define LARDER_RUNTIME_CONTEXT_OVERLAY_H

#include "record_table.h"
#include "stack.h"

typedef struct larder_overlay {
    larder_record_table *table; /* NULL if it is empty. States may share it */
    uint32_t dictionary;        /* the serial of the records of the game's aliases */
    /* Each of the table's rules has its bits of a rank here, or all bits if it is not in force. */
    uint16_t search_path_ranks[LARDER_MOST_RULES];
    uint16_t resolution_ranks[LARDER_MAX_RESOLUTIONS + 1];
} larder_overlay;

/* What an overlay is made of. */
typedef struct larder_overlay_plan {
    const larder_stack *stack;
    const larder_index *dictionary; /* the game's aliases, or NULL */
    const larder_strings *rules;    /* in force, by larder_rule_kind */
    const larder_roots *roots;

    /* What the last state's table lacks. Each may be NULL. */
    const larder_mounted *new_layer;
    const larder_mounted *former_base;
    const larder_index *new_dictionary; /* also the old one, if its targets have a new base */
} larder_overlay_plan;

/* Adds to the last state's table if it can, and otherwise makes another. False if memory ran out.
 */
bool larder_overlay_build(larder_overlay *overlay, const larder_overlay *last,
                          const larder_overlay_plan *plan, const larder_allocator *allocator);

#endif
