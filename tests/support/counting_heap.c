/* The counting allocator. Each block carries its size in front. */
#include "counting_heap.h"

#include <stdlib.h>
#include <string.h>

typedef union header {
    size_t size;
    max_align_t alignment;
} header;

static void *allocate(void *user, size_t size)
{
    counting_heap *heap = user;
    const bool over_cap = heap->cap != 0 && (size > heap->cap || heap->bytes + size > heap->cap);
    if (fault_strikes(&heap->fault) || over_cap || size > SIZE_MAX - sizeof(header)) {
        return NULL;
    }
    header *block = malloc(sizeof *block + size);
    if (!block) {
        return NULL;
    }
    block->size = size;
    atomic_fetch_add_explicit(&heap->blocks, 1, memory_order_relaxed);
    atomic_fetch_add_explicit(&heap->bytes, size, memory_order_relaxed);
    return block + 1;
}

static void release(void *user, void *memory)
{
    counting_heap *heap = user;
    header *block = (header *)memory - 1;
    atomic_fetch_sub_explicit(&heap->blocks, 1, memory_order_relaxed);
    atomic_fetch_sub_explicit(&heap->bytes, block->size, memory_order_relaxed);
    /* So that a use after this shows without a sanitizer. A plain call would be optimised away. */
    void *(*volatile const scribble)(void *, int, size_t) = memset;
    scribble(memory, 0xDD, block->size < 65536 ? block->size : 65536);
    free(block);
}

larder_allocator counting_allocator(counting_heap *heap)
{
    return (larder_allocator){allocate, release, heap};
}
