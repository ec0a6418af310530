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

/* With the rank above the entry's offset, the least number is the winner. Ranks before the range
 * wrap around and lose, as does a variant past the count. */
LARDER_INLINE uint64_t larder_better_variant(uint64_t best, const larder_slot *slot,
                                             const uint8_t *variants, size_t nth, size_t count,
                                             uint32_t first_rank)
{
    const uint8_t *const variant = variants + nth * VARIANT_SIZE;
    const uint32_t rule = larder_get16(variant + VARIANT_RULE) | (0U - (nth >= count));
    const uint32_t rank = slot->ranks[rule < slot->rank_count ? rule : slot->rank_count];
    const uint64_t other =
        (uint64_t)(rank - first_rank) << 32 | larder_get32(variant + VARIANT_ENTRY);
    return other < best ? other : best;
}

/* Fills `asset` with the best-ranked file that the entry's name reaches. The only failure other
 * than a miss is LARDER_DAMAGED; neither is described. */
LARDER_INLINE larder_status larder_pick_variant(const larder_state *state, const larder_slot *slot,
                                                larder_index_entry entry, larder_rank_range range,
                                                larder_asset *asset)
{
    const larder_index *const index = slot->index;
    const size_t count = larder_get16(entry.head + ENTRY_VARIANT_COUNT);
    const bool is_file = larder_entry_has(entry, ENTRY_IS_FILE);
    if (count == 0 && is_file && slot->own_rank - range.first < range.end - range.first) {
        larder_asset_of_entry(asset, slot->mounted, entry, "");
        return LARDER_OK;
    }

    /* No branch here depends on the usual counts, so the next lookup can start before this ends. */
    const uint8_t *const variants = larder_entry_variants(entry);
    const uint32_t own_rank = is_file ? slot->own_rank : LARDER_UNRANKED;
    uint64_t best =
        (uint64_t)(own_rank - range.first) << 32 | (uint32_t)(entry.head - index->entries);
    LARDER_UNROLL
    for (size_t nth = 0; nth < VARIANTS_AT_ONCE; nth++) {
        best = larder_better_variant(best, slot, variants, nth, count, range.first);
    }
    if (count > VARIANTS_AT_ONCE) {
        if (larder_entry_variants_end(index, entry) > index->entries_size) {
            return LARDER_DAMAGED;
        }
        for (size_t nth = VARIANTS_AT_ONCE; nth < count; nth++) {
            best = larder_better_variant(best, slot, variants, nth, count, range.first);
        }
    }
    if (best >> 32 >= range.end - range.first) {
        return LARDER_NOT_FOUND;
    }
    const larder_index_entry file = larder_index_entry_at(index, (uint32_t)best);
    if (!larder_entry_has(file, ENTRY_IS_FILE)) {
        return LARDER_DAMAGED;
    }
    const size_t resolution = best >> 32 & ((1U << LARDER_RANK_SHIFT) - 1);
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
