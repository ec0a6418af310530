/* The mounted layers, front to back. States share one array with room at both ends, and each sees
 * its own part of it, so a mount costs the same however many came before. */
#ifndef LARDER_RUNTIME_CONTEXT_STACK_H
#define LARDER_RUNTIME_CONTEXT_STACK_H

#include "../layer/layer.h"

/* What is known of all the layers together. */
typedef struct larder_stack_summary {
    /* Among the layers that offer rules; NULL if none does. */
    const larder_mounted *earliest;
    const larder_mounted *largest;

    const larder_mounted *first_live; /* the front-most, or NULL */
    uint64_t weight;                  /* of all their indexes */

    /* Counts of layers. */
    int32_t with_spellings;
    int32_t with_aliases;
    int32_t with_dotted_alias; /* one that starts with "./" */
} larder_stack_summary;

/* Its files and aliases. NULL has none. */
static inline uint64_t larder_index_weight(const larder_index *index)
{
    return index != NULL ? (uint64_t)index->file_count + index->map_sizes[LARDER_ALIASES] : 0;
}

enum { LARDER_MOST_MOUNTS = 1 << 30 };

typedef enum larder_tier { LARDER_TIER_BEHIND, LARDER_TIER_FRONT, LARDER_TIER_MODS } larder_tier;

/* A layer's place follows from its number, so the stack can be searched by either. */
static inline int32_t larder_order_of(larder_tier tier, larder_layer id)
{
    return tier == LARDER_TIER_BEHIND
               ? -(int32_t)id
               : (int32_t)id + (tier == LARDER_TIER_MODS ? LARDER_MOST_MOUNTS : 0);
}

typedef struct larder_stack {
    larder_stack_summary summary;
    larder_mounted **layers;
    size_t count;
    larder_mounted **room; /* the allocation */
    size_t capacity;
} larder_stack;

/* Adds a layer where its order says, removes one, or puts one in another's place. */
typedef struct larder_layer_edit {
    larder_mounted *remove;
    larder_mounted *add;
} larder_layer_edit;

/* Leaves all that an earlier copy of the stack sees as it is, and so may give it new room. False if
 * memory ran out. */
bool larder_stack_edit(larder_stack *stack, larder_layer_edit edit,
                       const larder_allocator *allocator);

/* Counts a catalog that is no layer, for its aliases. */
void larder_summary_add_aliases(larder_stack_summary *summary, const larder_catalog *catalog);

/* These give NULL if there is no such layer. */
larder_mounted *larder_stack_at_order(const larder_stack *stack, int32_t order);
larder_mounted *larder_stack_find(const larder_stack *stack, larder_layer id);
/* The front-most whose catalog has a file at exactly this path. */
larder_mounted *larder_stack_first_listing(const larder_stack *stack, larder_name path);

#endif
