/* A chained hash table, whose records never move. */
#include "name_set.h"

#include "../../common/hash.h"
#include "../../common/memory.h"

enum { NAME_SET_FIRST_BUCKETS = 64 };

static void name_set_link(larder_name_set *set, larder_set_member *member)
{
    larder_set_member **const bucket = larder_name_set_bucket(set, member->hash);
    member->next_in_bucket = *bucket;
    *bucket = member;
}

static bool name_set_grow(larder_name_set *set)
{
    const size_t count = set->bucket_count > 0 ? 2 * set->bucket_count : NAME_SET_FIRST_BUCKETS;
    larder_set_member **const buckets =
        larder_allocate_zeroed(set->allocator, count * sizeof(void *));
    if (buckets == NULL) {
        return false;
    }
    larder_release(set->allocator, (void *)set->buckets);
    set->buckets = buckets;
    set->bucket_count = count;
    for (larder_set_member *member = set->newest; member != NULL; member = member->older) {
        name_set_link(set, member);
    }
    return true;
}

void *larder_name_set_find(const larder_name_set *set, larder_name name)
{
    return larder_name_set_find_hashed(set, name, larder_hash64(name.text, name.length));
}

void *larder_name_set_add(larder_name_set *set, larder_name name, size_t size)
{
    /* Few names then share a bucket, and so few lookups take a turn that was not predicted. */
    if (set->count == set->bucket_count / 4 && !name_set_grow(set)) {
        return NULL;
    }
    larder_set_member *const member =
        larder_allocate_zeroed(set->allocator, size + name.length + 1);
    if (member != NULL) {
        member->older = set->newest;
        member->hash = larder_hash64(name.text, name.length);
        member->name =
            (larder_name){memcpy((char *)member + size, name.text, name.length), name.length};
        name_set_link(set, member);
        set->newest = member;
        set->count++;
    }
    return member;
}

void larder_name_set_clear(larder_name_set *set)
{
    while (set->newest != NULL) {
        larder_set_member *const member = set->newest;
        set->newest = member->older;
        larder_release(set->allocator, member);
    }
    larder_release(set->allocator, (void *)set->buckets);
    *set = (larder_name_set){.allocator = set->allocator};
}
