/* Finds the items of someone else's array by a hash of their key. It never grows, and keeps only
 * their numbers: four bytes a slot. */
#ifndef LARDER_PACKER_SUPPORT_NUMBER_TABLE_H
#define LARDER_PACKER_SUPPORT_NUMBER_TABLE_H

#include "../../common/compiler.h"
#include "allocate.h"

#define NO_NUMBER UINT32_MAX

typedef struct number_table {
    uint32_t *slots; /* release with free() */
    size_t size;
} number_table;

/* Whether item `number` has the key that is sought. */
typedef bool (*number_match_fn)(const void *key, uint32_t number);

static inline number_table number_table_for(size_t most_items)
{
    const number_table self = {cli_allocate(2 * most_items + 1, sizeof(uint32_t)),
                               2 * most_items + 1};
    size_t i = 0;
    do { /* there is always a slot */
        self.slots[i] = NO_NUMBER;
    } while (++i < self.size);
    return self;
}

static inline void number_table_prefetch(const number_table *self, uint64_t hash)
{
    LARDER_PREFETCH(&self->slots[hash % self->size]);
}

/* The slot that holds the key's item. If that is NO_NUMBER, store a number there to add one. */
static inline uint32_t *number_table_slot(const number_table *self, uint64_t hash,
                                          number_match_fn matches, const void *key)
{
    size_t at = (size_t)(hash % self->size);
    while (self->slots[at] != NO_NUMBER && !matches(key, self->slots[at])) {
        at = at + 1 < self->size ? at + 1 : 0;
    }
    return &self->slots[at];
}

#endif
