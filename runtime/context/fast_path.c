/* Finding each shape's winner. */
#include "fast_path.h"

static const larder_winner no_winner = {NULL, UINT32_MAX, LARDER_UNRANKED};

void larder_front_close(larder_front *front)
{
    static const uint8_t always_spilled[BUCKET_SIZE] = {[BUCKET_SPILLED] = 0xFF, 0xFF, 0xFF, 0xFF};
    front->index.shortest = (larder_name_table){always_spilled, 1};
}

bool larder_front_open(larder_front *front, const larder_base *base,
                       const larder_strings rules[LARDER_RULE_KINDS], uint32_t rank_limit,
                       const larder_allocator *allocator)
{
    front->index = *base->layer->catalog.index;
    front->lone_shape = base->own_rank < rank_limit ? SHAPE_LONE_FILE : UINT32_MAX;
    front->layer = base->layer->id;
    front->mounted = base->layer;
    front->winners = larder_allocate(allocator, front->index.shape_count * sizeof(larder_winner));
    if (front->winners == NULL) {
        return false;
    }
    /* A shape's winner is its first variant, or else that of the shorter shape, one place on. */
    front->winners[SHAPE_NONE] = no_winner;
    for (size_t number = SHAPE_NONE + 1; number < front->index.shape_count; number++) {
        const uint8_t *const shape = front->index.shapes + number * SHAPE_SIZE;
        const size_t shorter = larder_get16(shape + SHAPE_SHORTER);
        const uint32_t rank = larder_rank_of(base, larder_get16(shape + SHAPE_RULE));
        larder_winner winner = shorter < number ? front->winners[shorter] : no_winner;
        if (rank < winner.rank && rank < rank_limit) {
            winner = (larder_winner){larder_resolution_at(rules, rank), larder_variant_distance(0),
                                     rank};
        } else if (winner.rank != LARDER_UNRANKED) {
            winner.distance += VARIANT_SIZE;
        }
        front->winners[number] = winner;
    }
    return true;
}
