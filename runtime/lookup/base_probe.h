/* The first step of a lookup: the base's answer for a name that no other layer has. All of it is
 * inline, so that the lookup keeps what it has in registers. */
#ifndef LARDER_RUNTIME_LOOKUP_BASE_PROBE_H
#define LARDER_RUNTIME_LOOKUP_BASE_PROBE_H

#include "../context/fast_path.h"

typedef enum larder_outcome {
    LARDER_FOUND,
    LARDER_MISSED,
    LARDER_UNSURE /* the next step must tell */
} larder_outcome;

LARDER_INLINE void larder_guess_ahead(const larder_fast_path *fast, uint64_t hash)
{
    if (LARDER_LIKELY(fast->guesses)) {
        larder_prefetch_guess(&fast->index, hash);
    }
}

/* The fields that every answer from the base fills alike. */
LARDER_INLINE larder_outcome found_in_base(const larder_fast_path *fast, uint64_t file,
                                           size_t length, larder_asset *asset)
{
    asset->path = (const char *)fast->index.entries + file + ENTRY_NAME;
    asset->path_length = (uint32_t)length;
    asset->layer = fast->layer;
    asset->origin = LARDER_ORIGIN_PACKED;
    asset->private_place = fast->mounted;
    return LARDER_FOUND;
}

LARDER_INLINE larder_outcome take_variant(const larder_fast_path *fast, const larder_winner *winner,
                                          uint64_t entry_and_length, larder_asset *asset)
{
    const uint64_t start = entry_and_length + winner->distance;
    if (!LARDER_LIKELY(start + VARIANT_SIZE <= fast->index.entries_size)) {
        return LARDER_UNSURE;
    }
    const uint8_t *const variant = fast->index.entries + start;
    const uint32_t file = larder_get32(variant + VARIANT_ENTRY);
    const size_t length = larder_get16(variant + VARIANT_PATH_LENGTH);
    if (!LARDER_LIKELY(larder_entry_fits(&fast->index, file, length))) {
        return LARDER_UNSURE;
    }
    const uint64_t key = larder_get64(variant + VARIANT_KEY);
    const uint64_t size = larder_get64(variant + VARIANT_FILE_SIZE);
    asset->key = key;
    asset->size = size;
    asset->resolution = winner->resolution;
    return found_in_base(fast, file, length, asset);
}

/* A name whose entry fits in the index. */
typedef struct larder_known_name {
    uint32_t entry;
    size_t length;
    uint32_t shape;
    uint64_t hash;
    uint64_t size; /* of its file, if it is a path */
} larder_known_name;

LARDER_INLINE larder_outcome take_lone_file(const larder_fast_path *fast, larder_known_name name,
                                            larder_asset *asset)
{
    asset->key = name.hash;
    asset->size = name.size;
    asset->resolution = "";
    return found_in_base(fast, name.entry, name.length, asset);
}

LARDER_INLINE larder_outcome take_by_shape(const larder_fast_path *fast, larder_known_name name,
                                           larder_asset *asset)
{
    if (LARDER_LIKELY(name.shape == fast->lone_shape)) {
        return take_lone_file(fast, name, asset);
    }
    if (!LARDER_LIKELY(name.shape < fast->index.shape_count)) {
        return LARDER_UNSURE;
    }
    return take_variant(fast, &fast->winners[name.shape], (uint64_t)name.entry + name.length,
                        asset);
}

/* For an alias's target. Nothing fits in the index of a closed fast path. */
LARDER_INLINE larder_outcome larder_take_target(const larder_fast_path *fast,
                                                larder_known_name target, larder_asset *asset)
{
    return larder_entry_fits(&fast->index, target.entry, target.length) &&
                   !larder_filter_may_hold(&fast->filter, target.hash)
               ? take_by_shape(fast, target, asset)
               : LARDER_UNSURE;
}

LARDER_INLINE larder_outcome take_shortcut(const larder_fast_path *fast, larder_index_entry alias,
                                           larder_asset *asset)
{
    const uint64_t start = (uint64_t)(alias.head - fast->index.entries) + ENTRY_NAME +
                           alias.length + 1 + TEXT_REFERENCE_SIZE;
    if (!larder_entry_has(alias, ENTRY_HAS_SHORTCUT) || !fast->takes_aliases ||
        start + VARIANT_SIZE > fast->index.entries_size) {
        return LARDER_UNSURE;
    }
    const uint8_t *const shortcut = fast->index.entries + start;
    const larder_known_name target = {
        larder_get32(shortcut + VARIANT_ENTRY), larder_get16(shortcut + VARIANT_PATH_LENGTH),
        larder_get16(shortcut + SHORTCUT_SHAPE), larder_get64(shortcut + VARIANT_KEY),
        larder_get64(shortcut + VARIANT_FILE_SIZE)};
    return larder_take_target(fast, target, asset);
}

LARDER_INLINE bool may_be_among_others(const larder_index *index, uint64_t hash)
{
    if (index->others.bucket_count == 0) {
        return false;
    }
    const uint8_t *const bucket = larder_table_home(&index->others, hash);
    return larder_bucket_matches(bucket, hash) != 0 || larder_may_have_spilled(bucket, hash);
}

/* Looks at the filter, one bucket and one entry, which settles nearly every name. It comes before
 * any look at the name's form, because the index holds only collapsed names: a hit has proved it.
 */
LARDER_INLINE larder_outcome larder_probe_base(const larder_fast_path *fast, larder_name name,
                                               uint64_t hash, bool as_typed, larder_asset *asset)
{
    if (!LARDER_LIKELY(!larder_filter_may_hold(&fast->filter, hash))) {
        return LARDER_UNSURE;
    }
    larder_guess_ahead(fast, hash);
    const larder_index *const index = &fast->index;
    const uint8_t *const bucket = larder_table_home(&index->shortest, hash);
    const uint64_t matches = larder_bucket_matches(bucket, hash);
    if (!LARDER_LIKELY(matches != 0)) {
        return larder_may_have_spilled(bucket, hash) || may_be_among_others(index, hash)
                   ? LARDER_UNSURE
                   : LARDER_MISSED;
    }
    const uint32_t offset = larder_bucket_first_entry(bucket, matches);
    const larder_index_entry entry = larder_index_confirm(index, offset, name);
    if (!LARDER_LIKELY(entry.head != NULL)) {
        return LARDER_UNSURE;
    }
    const larder_known_name known = {offset, name.length, larder_get16(entry.head + ENTRY_SHAPE),
                                     hash,
                                     larder_get64(larder_entry_facts(entry) + FACTS_FILE_SIZE)};
    if (LARDER_LIKELY(known.shape == fast->lone_shape || known.shape != SHAPE_NONE)) {
        return take_by_shape(fast, known, asset);
    }
    return as_typed ? take_shortcut(fast, entry, asset) : LARDER_UNSURE;
}

#endif
