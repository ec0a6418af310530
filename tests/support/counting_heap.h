/* An allocator that counts, and fails on request. */
#ifndef LARDER_TESTS_COUNTING_HEAP_H
#define LARDER_TESTS_COUNTING_HEAP_H

#include "fault.h"

#include <larder/larder.h>

#include <stdatomic.h>

/* Starts as zeroes. */
typedef struct counting_heap {
    fault_plan fault;
    atomic_size_t blocks; /* not yet released, as are `bytes` */
    atomic_size_t bytes;
    size_t cap; /* unless 0, `bytes` may not pass it */
} counting_heap;

larder_allocator counting_allocator(counting_heap *heap);

#endif
