/* Finding a name in an index. This is the inner loop of every lookup, so it is inline. */
#ifndef LARDER_COMMON_INDEX_PROBE_H
#define LARDER_COMMON_INDEX_PROBE_H

#include "bytes.h"
#include "compiler.h"
#include "index.h"
#include "index_layout.h"
#include "platform/simd.h"

/* An entry whose facts, head, name and first variants are known to lie inside the index. */
typedef struct larder_index_entry {
    const uint8_t *head; /* NULL for none */
    size_t length;
} larder_index_entry;

LARDER_INLINE const uint8_t *larder_index_bucket(const larder_index *index, uint32_t number)
{
    return index->buckets + (size_t)number * BUCKET_SIZE;
}

LARDER_INLINE uint64_t larder_bucket_matches(const uint8_t *bucket, uint64_t hash)
{
    const uint64_t slots = (UINT64_C(1) << BUCKET_SLOTS * LARDER_LANE_BITS) - 1;
    return larder_lane_mask(larder_lanes_equal(larder_lanes_load(bucket), larder_tag_of(hash))) &
           slots;
}

LARDER_INLINE uint32_t larder_bucket_first_entry(const uint8_t *bucket, uint64_t matches)
{
    return larder_get32(bucket + BUCKET_ENTRIES + (size_t)4 * larder_first_lane(matches));
}

/* Facts need no test, since at least a bucket comes before the first entry. */
LARDER_INLINE bool larder_entry_fits(const larder_index *index, uint32_t offset, size_t length)
{
    return (uint64_t)offset + length + (ENTRY_NAME + 1 + ENTRIES_PADDING) <= index->entries_size;
}

LARDER_INLINE larder_index_entry larder_index_entry_at(const larder_index *index, uint32_t offset)
{
    if (LARDER_LIKELY(larder_entry_fits(index, offset, 0))) {
        const uint8_t *const head = index->entries + offset;
        const size_t length = larder_get16(head + ENTRY_LENGTH);
        if (LARDER_LIKELY(larder_entry_fits(index, offset, length))) {
            return (larder_index_entry){head, length};
        }
    }
    return (larder_index_entry){NULL, 0};
}

/* `hash` is larder_hash64 of the name. */
LARDER_INLINE larder_index_entry larder_index_probe(const larder_index *index, larder_name name,
                                                    uint64_t hash)
{
    const uint32_t home = larder_home_bucket(hash, index->bucket_count);
    uint32_t number = home;
    do {
        const uint8_t *const bucket = larder_index_bucket(index, number);
        for (uint64_t matches = larder_bucket_matches(bucket, hash); matches != 0;
             matches &= matches - 1) {
            const uint32_t offset = larder_bucket_first_entry(bucket, matches);
            if (LARDER_LIKELY(larder_entry_fits(index, offset, name.length))) {
                const uint8_t *const head = index->entries + offset;
                if (LARDER_LIKELY(larder_get16(head + ENTRY_LENGTH) == name.length &&
                                  memcmp(head + ENTRY_NAME, name.text, name.length) == 0)) {
                    return (larder_index_entry){head, name.length};
                }
            }
        }
        if (LARDER_LIKELY((larder_get32(bucket + BUCKET_SPILLED) & larder_spill_bit(hash)) == 0)) {
            break;
        }
        number = number + 1 < index->bucket_count ? number + 1 : 0;
    } while (number != home);
    return (larder_index_entry){NULL, 0};
}

LARDER_INLINE bool larder_entry_has(larder_index_entry entry, unsigned flag)
{
    return entry.head != NULL && (entry.head[ENTRY_FLAGS] & flag) != 0;
}

LARDER_INLINE const char *larder_entry_name(larder_index_entry entry)
{
    return (const char *)entry.head + ENTRY_NAME;
}

LARDER_INLINE const uint8_t *larder_entry_facts(larder_index_entry entry)
{
    return entry.head - FACTS_SIZE;
}

LARDER_INLINE const uint8_t *larder_entry_variants(larder_index_entry entry)
{
    return entry.head + ENTRY_NAME + entry.length + 1;
}

/* Where the variants end, from the start of the section. That may be past its end. */
LARDER_INLINE uint64_t larder_entry_variants_end(const larder_index *index,
                                                 larder_index_entry entry)
{
    return (uint64_t)(larder_entry_variants(entry) - index->entries) +
           (uint64_t)larder_get16(entry.head + ENTRY_VARIANT_COUNT) * VARIANT_SIZE;
}

/* The name's value in a map, or NULL. */
const char *larder_index_map_value(const larder_index *index, larder_map map, larder_name name,
                                   uint64_t hash);
/* The entry of the file with that number. */
larder_index_entry larder_index_file_entry(const larder_index *index, uint32_t number);
/* The entry of the file at that path. */
larder_index_entry larder_index_find_file(const larder_index *index, larder_name path);

#endif
