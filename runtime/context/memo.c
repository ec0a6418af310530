/* A table from names to answers that is read without a lock. Nothing that a reader could be looking
 * at is changed or freed: a full table is replaced, and an outdated note unhooked. */
#include "memo.h"

#include "../../common/format/index_probe.h"
#include "../../common/memory.h"
#include "../../common/names.h"
#include "../layer/layer.h"

enum { FIRST_SLOT_COUNT = 64 };

typedef struct note_table {
    struct note_table *older;
    size_t slot_count; /* a power of two, at least twice the names */
    larder_pointer *slots;
} note_table;

void larder_memo_init(larder_memo *memo, const larder_allocator *allocator)
{
    *memo = (larder_memo){.allocator = allocator};
    larder_os_mutex_init(&memo->lock);
}

/* The slot that holds the name's note, or else the empty one where it belongs. */
LARDER_INLINE larder_pointer *slot_for(const note_table *table, larder_name name, uint64_t hash,
                                       larder_note **note)
{
    for (size_t probe = (size_t)hash;; probe++) {
        larder_pointer *const slot = &table->slots[probe & (table->slot_count - 1)];
        *note = larder_pointer_load(slot);
        if (*note == NULL || ((*note)->hash == hash && (*note)->name.length == name.length &&
                              larder_same_text((const uint8_t *)(*note)->name.text, name))) {
            return slot;
        }
    }
}

const larder_answer *larder_memo_find(const larder_memo *memo, larder_name name, uint64_t hash,
                                      uint64_t generation)
{
    const note_table *const table = larder_pointer_load(&memo->table);
    larder_note *note = NULL;
    if (table != NULL) {
        (void)slot_for(table, name, hash, &note);
    }
    return note != NULL && larder_counter_load(&note->generation) == generation ? &note->answer
                                                                                : NULL;
}

/* Returns whether the name is new to the table. */
static bool hook(const note_table *table, larder_note *note)
{
    larder_note *earlier;
    (void)larder_pointer_swap(slot_for(table, note->name, note->hash, &earlier), note);
    return earlier == NULL;
}

static const note_table *table_with_room(larder_memo *memo)
{
    note_table *const old = larder_pointer_load(&memo->table);
    if (old != NULL && memo->name_count < old->slot_count / 2) {
        return old;
    }
    const size_t slot_count = old != NULL ? old->slot_count * 2 : FIRST_SLOT_COUNT;
    note_table *const table = larder_allocate_zeroed(
        memo->allocator, sizeof *table + (uint64_t)slot_count * sizeof *table->slots);
    if (table == NULL) {
        return NULL;
    }
    *table = (note_table){old, slot_count, (larder_pointer *)(table + 1)};
    for (size_t i = 0; old != NULL && i < old->slot_count; i++) {
        larder_note *const note = larder_pointer_load(&old->slots[i]);
        if (note != NULL) {
            (void)hook(table, note);
        }
    }
    (void)larder_pointer_swap(&memo->table, table);
    return table;
}

static bool same_answer(const larder_answer *left, const larder_answer *right)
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

static larder_note *make_note(larder_memo *memo, larder_name name, uint64_t hash,
                              uint64_t generation, const larder_answer *answer)
{
    const bool live = larder_asset_is_live(&answer->asset);
    const larder_name path = larder_name_of(live ? answer->asset.path : "");
    const larder_name place = larder_name_of(live ? answer->asset.private_place : "");
    larder_note *const note = larder_allocate(
        memo->allocator, sizeof *note + name.length + 1 + path.length + 1 + place.length + 1);
    if (note == NULL) {
        return NULL;
    }
    char *room = (char *)(note + 1);
    *note = (larder_note){.older = memo->newest,
                          .generation = generation,
                          .hash = hash,
                          .name = {larder_put_text(&room, name), name.length},
                          .answer = *answer};
    if (live) {
        note->answer.asset.path = larder_put_text(&room, path);
        note->answer.asset.private_place = larder_put_text(&room, place);
    }
    memo->newest = note;
    return note;
}

static const larder_note *keep(larder_memo *memo, larder_name name, uint64_t hash,
                               uint64_t generation, const larder_answer *answer)
{
    const note_table *const table = table_with_room(memo);
    if (table == NULL) {
        return NULL;
    }
    larder_note *note;
    (void)slot_for(table, name, hash, &note);
    const uint64_t noted = note != NULL ? larder_counter_load(&note->generation) : 0;

    /* Renewing a note keeps memory flat in a game that saves often and never reclaims. */
    if (note != NULL && same_answer(&note->answer, answer)) {
        if (noted < generation) {
            (void)larder_counter_add(&note->generation, (int64_t)(generation - noted));
        }
        return note;
    }
    note = make_note(memo, name, hash, generation, answer);
    if (note != NULL && noted <= generation) {
        memo->name_count += hook(table, note);
    }
    return note;
}

const larder_answer *larder_memo_keep(larder_memo *memo, larder_name name, uint64_t hash,
                                      uint64_t generation, const larder_answer *answer)
{
    larder_os_lock(&memo->lock);
    const larder_note *const note = keep(memo, name, hash, generation, answer);
    larder_os_unlock(&memo->lock);
    return note != NULL ? &note->answer : NULL;
}

larder_notes larder_memo_clear(larder_memo *memo)
{
    larder_os_lock(&memo->lock);
    const larder_notes notes = {larder_pointer_swap(&memo->table, NULL), memo->newest};
    memo->newest = NULL;
    memo->name_count = 0;
    larder_os_unlock(&memo->lock);
    return notes;
}

void larder_notes_free(larder_notes notes, const larder_allocator *allocator)
{
    for (note_table *table = notes.table; table != NULL;) {
        note_table *const older = table->older;
        larder_release(allocator, table);
        table = older;
    }
    for (larder_note *note = notes.newest; note != NULL;) {
        larder_note *const older = note->older;
        larder_release(allocator, note);
        note = older;
    }
}

void larder_memo_destroy(larder_memo *memo)
{
    larder_notes_free(larder_memo_clear(memo), memo->allocator);
    larder_os_mutex_destroy(&memo->lock);
}
