/* Choosing among a name's variants, and knowing when one probe is enough. */
#ifndef LARDER_RUNTIME_RANKING_H
#define LARDER_RUNTIME_RANKING_H

#include "../common/names.h"
#include "../common/platform/platform.h"
#include "asset.h"
#include "state.h"

/* Ranks from `first` up to, but not including, `end`. */
typedef struct larder_rank_range {
    uint32_t first;
    uint32_t end;
} larder_rank_range;

/* A rank above a variant's position, so that the least such number is the winner. Ranks before
 * `first` wrap around and lose. */
LARDER_INLINE uint32_t larder_standing(const larder_slot *slot, uint64_t rule, uint32_t first,
                                       size_t position)
{
    return (slot->ranks[rule & slot->rule_mask] - first) << 16 | (uint32_t)position;
}

LARDER_INLINE uint32_t larder_least(uint32_t a, uint32_t b)
{
    return a < b ? a : b;
}

/* For one to VARIANTS_AT_ONCE variants. It has no branch to guess wrong, so the processor can start
 * on the next lookup while this one waits for memory. */
LARDER_INLINE uint32_t larder_best_of_few(const larder_slot *slot, const uint8_t *variants,
                                          size_t count, uint32_t first)
{
    const uint64_t rules = larder_get64(variants) | ~UINT64_C(1) << (16 * count - 1);
    return larder_least(larder_least(larder_standing(slot, rules, first, 0),
                                     larder_standing(slot, rules >> 16, first, 1)),
                        larder_least(larder_standing(slot, rules >> 32, first, 2),
                                     larder_standing(slot, rules >> 48, first, 3)));
}

LARDER_INLINE uint32_t larder_best_of_many(const larder_slot *slot, const uint8_t *variants,
                                           size_t count, uint32_t first)
{
    uint32_t best = UINT32_MAX;
    for (size_t i = 0; i < count; i++) {
        const uint16_t rule = larder_get16(variants + i * VARIANT_RULE_SIZE);
        best = larder_least(best, larder_standing(slot, rule, first, i));
    }
    return best;
}

/* Fills `asset` with the best-ranked file that the entry's name reaches. The only failure other
 * than a miss is LARDER_DAMAGED; neither is described. */
LARDER_INLINE larder_status larder_pick_variant(const larder_state *state, const larder_slot *slot,
                                                larder_index_entry entry, larder_rank_range range,
                                                larder_asset *asset)
{
    const size_t count = larder_get16(entry.head + ENTRY_VARIANT_COUNT);
    if (count == 0) {
        if (!larder_entry_has(entry, ENTRY_IS_FILE) ||
            slot->own_rank - range.first >= range.end - range.first) {
            return LARDER_NOT_FOUND;
        }
        larder_asset_of_entry(asset, slot->mounted, entry, "");
        return LARDER_OK;
    }
    const uint8_t *const variants = larder_entry_variants(entry);
    uint32_t best;
    if (LARDER_LIKELY(count <= VARIANTS_AT_ONCE)) {
        best = larder_best_of_few(slot, variants, count, range.first);
    } else if (larder_entry_variants_end(slot->index, entry) <= slot->index->entries_size) {
        best = larder_best_of_many(slot, variants, count, range.first);
    } else {
        return LARDER_DAMAGED;
    }
    if (best >> 16 >= range.end - range.first) {
        return LARDER_NOT_FOUND;
    }
    const uint8_t *const offset =
        variants + count * VARIANT_RULE_SIZE + (size_t)(uint16_t)best * VARIANT_ENTRY_SIZE;
    const larder_index_entry file = larder_index_entry_at(slot->index, larder_get32(offset));
    if (!larder_entry_has(file, ENTRY_IS_FILE)) {
        return LARDER_DAMAGED;
    }
    const size_t resolution = best >> 16 & ((1U << LARDER_RANK_SHIFT) - 1);
    larder_asset_of_entry(asset, slot->mounted, file,
                          state->settings.rules[LARDER_RESOLUTIONS].items[resolution]);
    return LARDER_OK;
}

/* Marks where sixteen bytes are not plain, given the sixteen that start one byte earlier. */
LARDER_INLINE larder_lanes larder_odd_lanes(const char *text)
{
    const larder_lanes here = larder_lanes_load(text);
    const larder_lanes after_slash = larder_lanes_equal(larder_lanes_load(text - 1), '/');
    const larder_lanes dot_or_slash =
        larder_lanes_or(larder_lanes_equal(here, '.'), larder_lanes_equal(here, '/'));
    return larder_lanes_or(larder_lanes_or(here, larder_lanes_equal(here, '\\')),
                           larder_lanes_and(after_slash, dot_or_slash));
}

/* True if the name is surely relative, ASCII and collapsed, so that a pack could know it only as it
 * stands. Some such names, ".hidden" for one, are passed over, and merely take the longer way. */
LARDER_INLINE bool larder_is_plain(larder_name name)
{
    if (name.length - 1 >= LARDER_MAX_NAME) {
        return false;
    }
    const char first = name.text[0];
    if (first == '.' || larder_is_separator(first) || (first & 0x80) != 0 ||
        (LARDER_OS_HAS_DRIVES && name.length > 1 && name.text[1] == ':')) {
        return false;
    }
    if (name.length <= 16) {
        bool odd = false;
        for (size_t i = 1; i < name.length; i++) {
            const char letter = name.text[i];
            odd |= (letter & 0x80) != 0 || letter == '\\' ||
                   (name.text[i - 1] == '/' && (letter == '.' || letter == '/'));
        }
        return !odd;
    }
    larder_lanes odd = larder_odd_lanes(name.text + name.length - 16);
    for (size_t at = 1; at + 16 < name.length; at += 16) {
        odd = larder_lanes_or(odd, larder_odd_lanes(name.text + at));
    }
    return larder_lane_mask(odd) == 0;
}

#endif
