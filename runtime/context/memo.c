/* A table from names to answers that is read without a lock. Nothing that a reader could be looking
 * at is changed or freed: a full table is replaced, and an outdated entry unhooked. */
#include "memo.h"

#include "../../common/format/index_probe.h"
#include "../../common/memory.h"
#include "../../common/names.h"
#include "../layer/layer.h"

enum { FIRST_SLOT_COUNT = 64 };

typedef struct memo_table {
    struct memo_table *older;
    size_t slot_count; /* a power of two, at least twice the names */
    larder_pointer *slots;
} memo_table;

void larder_memo_init(larder_memo *memo, const larder_allocator *allocator)
{
    *memo = (larder_memo){.allocator = allocator};
    larder_os_mutex_init(&memo->lock);
}

/* The slot that holds the name's entry, or else the empty one where it belongs. */
LARDER_INLINE larder_pointer *slot_for(const memo_table *table, larder_name name, uint64_t hash,
                                       larder_memo_entry **entry)
{
    for (size_t probe = (size_t)hash;; probe++) {
        larder_pointer *const slot = &table->slots[probe & (table->slot_count - 1)];
        *entry = larder_pointer_load(slot);
        if (*entry == NULL || ((*entry)->hash == hash && (*entry)->name.length == name.length &&
                               larder_same_text((const uint8_t *)(*entry)->name.text, name))) {
            return slot;
        }
    }
}

const larder_memo_answer *larder_memo_find(const larder_memo *memo, larder_name name, uint64_t hash,
                                           uint64_t generation)
{
    const memo_table *const table = larder_pointer_load(&memo->table);
    larder_memo_entry *entry = NULL;
    if (table != NULL) {
        (void)slot_for(table, name, hash, &entry);
    }
    return entry != NULL && larder_counter_load(&entry->generation) == generation ? &entry->answer
                                                                                  : NULL;
}

/* Returns whether the name is new to the table. */
static bool hook(const memo_table *table, larder_memo_entry *entry)
{
    larder_memo_entry *earlier;
    (void)larder_pointer_swap(slot_for(table, entry->name, entry->hash, &earlier), entry);
    return earlier == NULL;
}

static const memo_table *table_with_room(larder_memo *memo)
{
    memo_table *const old = larder_pointer_load(&memo->table);
    if (old != NULL && memo->name_count < old->slot_count / 2) {
        return old;
    }
    const size_t slot_count = old != NULL ? old->slot_count * 2 : FIRST_SLOT_COUNT;
    memo_table *const table = larder_allocate_zeroed(
        memo->allocator, sizeof *table + (uint64_t)slot_count * sizeof *table->slots);
    if (table == NULL) {
        return NULL;
    }
    *table = (memo_table){old, slot_count, (larder_pointer *)(table + 1)};
    for (size_t i = 0; old != NULL && i < old->slot_count; i++) {
        larder_memo_entry *const entry = larder_pointer_load(&old->slots[i]);
        if (entry != NULL) {
            (void)hook(table, entry);
        }
    }
    (void)larder_pointer_swap(&memo->table, table);
    return table;
}

static bool same_answer(const larder_memo_answer *left, const larder_memo_answer *right)
{
    const larder_asset *const a = &left->asset;
    const larder_asset *const b = &right->asset;
    if (left->ignored_case != right->ignored_case || a->key != b->key || a->size != b->size ||
        a->layer != b->layer || a->origin != b->origin || a->resolution != b->resolution) {
        return false;
    }
    return larder_asset_is_live(a) ? strcmp(a->private_place, b->private_place) == 0
                                   : a->private_place == b->private_place && a->path == b->path;
}

static larder_memo_entry *make_entry(larder_memo *memo, larder_name name, uint64_t hash,
                                     uint64_t generation, const larder_memo_answer *answer)
{
    const bool live = larder_asset_is_live(&answer->asset);
    const larder_name path = larder_name_of(live ? answer->asset.path : "");
    const larder_name place = larder_name_of(live ? answer->asset.private_place : "");
    larder_memo_entry *const entry = larder_allocate(
        memo->allocator, sizeof *entry + name.length + 1 + path.length + 1 + place.length + 1);
    if (entry == NULL) {
        return NULL;
    }
    char *room = (char *)(entry + 1);
    *entry = (larder_memo_entry){.older = memo->newest,
                                 .generation = generation,
                                 .hash = hash,
                                 .name = {larder_put_text(&room, name), name.length},
                                 .answer = *answer};
    if (live) {
        entry->answer.asset.path = larder_put_text(&room, path);
        entry->answer.asset.private_place = larder_put_text(&room, place);
    }
    memo->newest = entry;
    return entry;
}

static const larder_memo_entry *keep(larder_memo *memo, larder_name name, uint64_t hash,
                                     uint64_t generation, const larder_memo_answer *answer)
{
    const memo_table *const table = table_with_room(memo);
    if (table == NULL) {
        return NULL;
    }
    larder_memo_entry *entry;
    (void)slot_for(table, name, hash, &entry);
    const uint64_t noted = entry != NULL ? larder_counter_load(&entry->generation) : 0;

    /* Renewing an entry keeps memory flat in a game that saves often and never reclaims. */
    if (entry != NULL && same_answer(&entry->answer, answer)) {
        if (noted < generation) {
            (void)larder_counter_add(&entry->generation, (int64_t)(generation - noted));
        }
        return entry;
    }
    entry = make_entry(memo, name, hash, generation, answer);
    if (entry != NULL && noted <= generation) {
        memo->name_count += hook(table, entry);
    }
    return entry;
}

const larder_memo_answer *larder_memo_keep(larder_memo *memo, larder_name name, uint64_t hash,
                                           uint64_t generation, const larder_memo_answer *answer)
{
    larder_os_lock(&memo->lock);
    const larder_memo_entry *const entry = keep(memo, name, hash, generation, answer);
    larder_os_unlock(&memo->lock);
    return entry != NULL ? &entry->answer : NULL;
}

larder_memo_entries larder_memo_clear(larder_memo *memo)
{
    larder_os_lock(&memo->lock);
    const larder_memo_entries entries = {larder_pointer_swap(&memo->table, NULL), memo->newest};
    memo->newest = NULL;
    memo->name_count = 0;
    larder_os_unlock(&memo->lock);
    return entries;
}

void larder_memo_entries_free(larder_memo_entries entries, const larder_allocator *allocator)
{
    for (memo_table *table = entries.table; table != NULL;) {
        memo_table *const older = table->older;
        larder_release(allocator, table);
        table = older;
    }
    for (larder_memo_entry *entry = entries.newest; entry != NULL;) {
        larder_memo_entry *const older = entry->older;
        larder_release(allocator, entry);
        entry = older;
    }
}

void larder_memo_destroy(larder_memo *memo)
{
    larder_memo_entries_free(larder_memo_clear(memo), memo->allocator);
    larder_os_mutex_destroy(&memo->lock);
}
