/* A set of records, each found by a name and kept until the set is cleared. */
#ifndef LARDER_RUNTIME_WATCH_NAME_SET_H
#define LARDER_RUNTIME_WATCH_NAME_SET_H

#include "../../common/compiler.h"
#include "../../common/names.h"

#include <string.h>

/* The first member of a record. `older` and `name` never change once it is in a set. */
typedef struct larder_set_member {
    struct larder_set_member *older;
    struct larder_set_member *next_in_bucket;
    uint64_t hash;
    larder_name name; /* terminated */
} larder_set_member;

/* Starts as {.allocator = ...}. */
typedef struct larder_name_set {
    const larder_allocator *allocator;
    larder_set_member *newest;
    larder_set_member **buckets;
    size_t bucket_count;
    size_t count;
} larder_name_set;

/* The record, or NULL. */
void *larder_name_set_find(const larder_name_set *set, larder_name name);
/* A new record of `size` bytes, zeroed but for its member. NULL if memory ran out. */
void *larder_name_set_add(larder_name_set *set, larder_name name, size_t size);
void larder_name_set_clear(larder_name_set *set);

static inline larder_set_member **larder_name_set_bucket(const larder_name_set *set, uint64_t hash)
{
    return &set->buckets[hash & (set->bucket_count - 1)];
}

/* As larder_name_set_find, given the name's larder_hash64. */
LARDER_INLINE void *larder_name_set_find_hashed(const larder_name_set *set, larder_name name,
                                                uint64_t hash)
{
    larder_set_member *member = set->count > 0 ? *larder_name_set_bucket(set, hash) : NULL;
    while (member != NULL && (member->hash != hash || member->name.length != name.length ||
                              memcmp(member->name.text, name.text, name.length) != 0)) {
        member = member->next_in_bucket;
    }
    return member;
}

#endif
