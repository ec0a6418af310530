/* The two tables in which a queue finds its requests. */
#include "tables.h"

/* ---- A binary heap, in which each request knows its place ------------------------------------ */

static larder_heap_entry heap_entry_for(larder_load_request *request)
{
    /* One that is half read goes first: those that wait may be waiting for its memory. */
    return (larder_heap_entry){request->is_charged ? INT64_MAX : request->priority, request->order,
                               request};
}

static bool is_served_before(const larder_heap_entry *a, const larder_heap_entry *b)
{
    return a->rank != b->rank ? a->rank > b->rank : a->order < b->order;
}

static void put_in_heap(larder_heap_entry *entries, size_t place, larder_heap_entry entry)
{
    entries[place] = entry;
    entry.request->place = place;
}

/* Moves the gap at `place` up or down to where the entry belongs. */
static void sift_heap(larder_heap *heap, size_t place, larder_heap_entry entry)
{
    larder_heap_entry *const entries = heap->entries.data;
    const size_t count = heap->entries.size / sizeof *entries;
    while (place > 0 && is_served_before(&entry, &entries[(place - 1) / 2])) {
        put_in_heap(entries, place, entries[(place - 1) / 2]);
        place = (place - 1) / 2;
    }
    for (size_t child; (child = 2 * place + 1) < count; place = child) {
        child += child + 1 < count && is_served_before(&entries[child + 1], &entries[child]);
        if (!is_served_before(&entries[child], &entry)) {
            break;
        }
        put_in_heap(entries, place, entries[child]);
    }
    put_in_heap(entries, place, entry);
}

bool larder_heap_reserve(larder_heap *heap, size_t count)
{
    heap->entries.failed = false;
    return larder_buffer_reserve(&heap->entries,
                                 count * sizeof(larder_heap_entry) - heap->entries.size);
}

void larder_heap_push(larder_heap *heap, larder_load_request *request)
{
    larder_load_request *const newest = heap->newest;
    const bool joins_run = newest != NULL && newest->order < request->order &&
                           heap->newest_rank == heap_entry_for(request).rank;
    request->next = NULL;
    request->previous = joins_run ? newest : NULL;
    heap->newest = request;
    heap->newest_rank = heap_entry_for(request).rank;
    heap->count++;
    if (joins_run) {
        newest->next = request;
    } else {
        heap->entries.size += sizeof(larder_heap_entry);
        sift_heap(heap, heap->entries.size / sizeof(larder_heap_entry) - 1,
                  heap_entry_for(request));
    }
}

void larder_heap_remove(larder_heap *heap, const larder_load_request *request)
{
    heap->count--;
    heap->newest = heap->newest == request ? request->previous : heap->newest;
    if (request->next != NULL) {
        request->next->previous = request->previous;
    }
    if (request->previous != NULL) {
        request->previous->next = request->next;
    } else if (request->next != NULL) {
        sift_heap(heap, request->place, heap_entry_for(request->next));
    } else {
        heap->entries.size -= sizeof(larder_heap_entry);
        const size_t last = heap->entries.size / sizeof(larder_heap_entry);
        if (request->place != last) {
            sift_heap(heap, request->place, ((const larder_heap_entry *)heap->entries.data)[last]);
        }
    }
}

/* ---- Ids: a slot's number plus 1, under a count of the slot's uses --------------------------- */

typedef struct load_slot {
    larder_load_request *request;
    uint32_t uses;
    uint32_t next_free;
} load_slot;

static load_slot *load_slots(const larder_ids *ids, size_t *count)
{
    *count = ids->slots.size / sizeof(load_slot);
    return ids->slots.data;
}

bool larder_ids_give(larder_ids *ids, larder_load_request *request)
{
    if (ids->free_slot == 0) {
        ids->slots.failed = false;
        larder_buffer_append(&ids->slots, &(load_slot){0}, sizeof(load_slot));
        if (ids->slots.failed) {
            return false;
        }
        ids->free_slot = (uint32_t)(ids->slots.size / sizeof(load_slot));
    }
    load_slot *const slot = (load_slot *)ids->slots.data + ids->free_slot - 1;
    request->result.id = (uint64_t)++slot->uses << 32 | ids->free_slot;
    slot->request = request;
    ids->free_slot = slot->next_free;
    return true;
}

void larder_ids_withdraw(larder_ids *ids, larder_load_id id)
{
    load_slot *const slot = (load_slot *)ids->slots.data + (uint32_t)id - 1;
    slot->request = NULL;
    slot->next_free = ids->free_slot;
    ids->free_slot = (uint32_t)id;
}

larder_load_request *larder_ids_find(const larder_ids *ids, larder_load_id id)
{
    size_t count;
    const load_slot *const slots = load_slots(ids, &count);
    const uint32_t number = (uint32_t)id - 1;
    return number < count && slots[number].uses == id >> 32 ? slots[number].request : NULL;
}

larder_load_request *larder_ids_next(const larder_ids *ids, size_t *position)
{
    size_t count;
    const load_slot *const slots = load_slots(ids, &count);
    larder_load_request *request = NULL;
    while (request == NULL && *position < count) {
        request = slots[(*position)++].request;
    }
    return request;
}
