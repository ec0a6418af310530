/* The two tables in which a queue finds its requests: by urgency, and by id. */
#ifndef LARDER_RUNTIME_QUEUE_TABLES_H
#define LARDER_RUNTIME_QUEUE_TABLES_H

#include "../../common/memory.h"
#include "request.h"

/* It repeats what orders it, so that sifting reads no requests. */
typedef struct larder_heap_entry {
    int64_t rank;
    uint64_t order;
    larder_load_request *request;
} larder_heap_entry;

/* Requests in the order in which they are to be served. Starts as {.entries.allocator = ...}.
 *
 * Games ask for many files at one priority. Those are chained into a run, of which only the first
 * is in the heap, so that adding and taking them takes constant time. */
typedef struct larder_heap {
    larder_buffer entries;
    size_t count;
    larder_load_request *newest; /* the end of the run that may grow, or NULL */
    int64_t newest_rank;
} larder_heap;

/* NULL if it is empty. */
static inline larder_load_request *larder_heap_top(const larder_heap *heap)
{
    return heap->entries.size > 0 ? ((const larder_heap_entry *)heap->entries.data)->request : NULL;
}

/* Makes room for this many in all, so that pushing cannot fail. */
bool larder_heap_reserve(larder_heap *heap, size_t count);
void larder_heap_push(larder_heap *heap, larder_load_request *request);
void larder_heap_remove(larder_heap *heap, const larder_load_request *request);

/* An id that has been withdrawn finds nothing. Starts as {.slots.allocator = ...}. */
typedef struct larder_ids {
    larder_buffer slots;
    uint32_t free_slot; /* its number plus 1, or 0 */
} larder_ids;

/* Sets the id in the request's result. False if memory ran out. */
bool larder_ids_give(larder_ids *ids, larder_load_request *request);
void larder_ids_withdraw(larder_ids *ids, larder_load_id id);
/* NULL for an id that no request has. */
larder_load_request *larder_ids_find(const larder_ids *ids, larder_load_id id);
/* Goes through the requests, and gives NULL at the end. `*position` starts at 0. */
larder_load_request *larder_ids_next(const larder_ids *ids, size_t *position);

#endif
