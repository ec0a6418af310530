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

/* Fills `asset` with the variant of that standing. False if the index is damaged. */
LARDER_INLINE bool larder_take_variant(const larder_state *state, const larder_slot *slot,
                                       larder_index_entry entry, uint32_t standing,
                                       larder_asset *asset)
{
    const uint64_t start = larder_entry_variant(slot->index, entry, (uint16_t)standing);
    const size_t resolution = standing >> 16 & ((1U << LARDER_RANK_SHIFT) - 1);
    return start + VARIANT_SIZE <= slot->index->entries_size &&
           larder_asset_of_variant(asset, slot->mounted, slot->index->entries + start,
                                   state->settings.rules[LARDER_RESOLUTIONS].items[resolution]);
}

/* Fills `asset` with the best-ranked file that the entry's name reaches. The only failure other
 * than a miss is LARDER_DAMAGED; neither is described. */
static inline larder_status larder_pick_variant(const larder_state *state, const larder_slot *slot,
                                                larder_index_entry entry, larder_rank_range range,
                                                larder_asset *asset)
{
    const size_t count = larder_entry_variant_count(entry);
    if (count == 0) {
        if (!larder_entry_has(entry, ENTRY_IS_FILE) || slot->own_rank < range.first ||
            slot->own_rank >= range.end) {
            return LARDER_NOT_FOUND;
        }
        larder_asset_of_entry(asset, slot->mounted, entry, "");
        return LARDER_OK;
    }
    if (larder_entry_variant(slot->index, entry, count) > slot->index->entries_size) {
        return LARDER_DAMAGED;
    }
    uint32_t best = UINT32_MAX;
    for (size_t i = 0; i < count; i++) {
        const uint8_t *const variant =
            slot->index->entries + larder_entry_variant(slot->index, entry, i);
        const uint32_t rank = larder_rank_of(slot, larder_get16(variant + VARIANT_RULE));
        if (rank >= range.first && larder_standing(rank, i) < best) {
            best = larder_standing(rank, i);
        }
    }
    if (best >> 16 >= range.end) {
        return LARDER_NOT_FOUND;
    }
    return larder_take_variant(state, slot, entry, best, asset) ? LARDER_OK : LARDER_DAMAGED;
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
