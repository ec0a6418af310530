/* Finding each shape's winner. */
#include "fast_path.h"

static const larder_winner no_winner = {NULL, UINT32_MAX, LARDER_UNRANKED};

void larder_fast_path_close(larder_fast_path *fast)
{
    static const uint8_t always_spilled[BUCKET_SIZE] = {[BUCKET_SPILLED] = 0xFF, 0xFF, 0xFF, 0xFF};
    fast->index.shortest = (larder_name_table){always_spilled, 1};
}

bool larder_fast_path_open(larder_fast_path *fast, const larder_base *base,
                           const larder_strings rules[LARDER_RULE_KINDS], uint32_t rank_limit,
                           const larder_allocator *allocator)
{
    fast->index = *base->layer->catalog.index;
    fast->lone_shape = base->own_rank < rank_limit ? SHAPE_LONE_FILE : UINT32_MAX;
    fast->layer = base->layer->id;
    fast->mounted = base->layer;
    fast->winners = larder_allocate(allocator, fast->index.shape_count * sizeof(larder_winner));
    if (fast->winners == NULL) {
        return false;
    }
    /* A shape's winner is its first variant, or else that of the shorter shape, one place on. */
    fast->winners[SHAPE_NONE] = no_winner;
    for (size_t number = SHAPE_NONE + 1; number < fast->index.shape_count; number++) {
        const uint8_t *const shape = fast->index.shapes + number * SHAPE_SIZE;
        const size_t shorter = larder_get16(shape + SHAPE_SHORTER);
        const uint32_t rank = larder_rank_of(base, larder_get16(shape + SHAPE_RULE));
        larder_winner winner = shorter < number ? fast->winners[shorter] : no_winner;
        if (rank < winner.rank && rank < rank_limit) {
            winner = (larder_winner){larder_resolution_at(rules, rank), larder_variant_distance(0),
                                     rank};
        } else if (winner.rank != LARDER_UNRANKED) {
            winner.distance += VARIANT_SIZE;
        }
        fast->winners[number] = winner;
    }
    return true;
}
