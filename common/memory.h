/* Allocation through the game's allocator, and a buffer that grows through it. */
#ifndef LARDER_COMMON_MEMORY_H
#define LARDER_COMMON_MEMORY_H

#include <larder/larder.h>

extern const larder_allocator larder_malloc_allocator;

/* NULL on failure, which includes a size that this machine cannot address. */
void *larder_allocate(const larder_allocator *allocator, uint64_t size);
void *larder_allocate_zeroed(const larder_allocator *allocator, uint64_t size);
void larder_release(const larder_allocator *allocator, void *memory); /* NULL is fine */
char *larder_copy_text(const larder_allocator *allocator, const char *text);

/* Starts as {.allocator = ...}. A failure sticks, so a run of appends needs one test at its end. */
typedef struct larder_buffer {
    const larder_allocator *allocator;
    void *data;
    size_t size;
    size_t capacity;
    bool failed;
} larder_buffer;

/* Makes room for `size` more bytes. */
bool larder_buffer_reserve(larder_buffer *buffer, size_t size);
/* Adds `size` bytes and returns them, or NULL. The data may move. */
void *larder_buffer_extend(larder_buffer *buffer, size_t size);
void larder_buffer_append(larder_buffer *buffer, const void *data, size_t size);
/* Without its terminator. */
void larder_buffer_append_text(larder_buffer *buffer, const char *text);
void larder_buffer_release(larder_buffer *buffer);

#endif
