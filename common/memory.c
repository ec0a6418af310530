/* Allocation through the game's allocator, and a buffer that grows through it. */
#include "memory.h"

#include <stdlib.h>
#include <string.h>

static void *call_malloc(void *user, size_t size)
{
    (void)user;
    return malloc(size);
}

static void call_free(void *user, void *memory)
{
    (void)user;
    free(memory);
}

const larder_allocator larder_malloc_allocator = {call_malloc, call_free, NULL};

void *larder_allocate(const larder_allocator *allocator, uint64_t size)
{
    if (size > (uint64_t)PTRDIFF_MAX) {
        return NULL;
    }
    return allocator->allocate(allocator->user, size > 0 ? (size_t)size : 1);
}

void *larder_allocate_zeroed(const larder_allocator *allocator, uint64_t size)
{
    void *const memory = larder_allocate(allocator, size);
    return memory != NULL ? memset(memory, 0, (size_t)size) : NULL;
}

void larder_release(const larder_allocator *allocator, void *memory)
{
    if (memory != NULL) {
        allocator->release(allocator->user, memory);
    }
}

char *larder_copy_text(const larder_allocator *allocator, const char *text)
{
    const size_t size = strlen(text) + 1;
    char *const copy = larder_allocate(allocator, size);
    return copy != NULL ? memcpy(copy, text, size) : NULL;
}

static bool grow(larder_buffer *buffer, size_t more)
{
    if (buffer->size > SIZE_MAX / 4 || more > SIZE_MAX / 4 - buffer->size) {
        return false;
    }
    const size_t capacity = (buffer->size + more) / 2 * 3 + 256;
    void *const data = larder_allocate(buffer->allocator, capacity);
    if (data == NULL) {
        return false;
    }
    if (buffer->data != NULL) {
        memcpy(data, buffer->data, buffer->size);
        larder_release(buffer->allocator, buffer->data);
    }
    buffer->data = data;
    buffer->capacity = capacity;
    return true;
}

bool larder_buffer_reserve(larder_buffer *buffer, size_t size)
{
    const bool fits = buffer->data != NULL && size <= buffer->capacity - buffer->size;
    buffer->failed = buffer->failed || (!fits && !grow(buffer, size));
    return !buffer->failed;
}

void *larder_buffer_extend(larder_buffer *buffer, size_t size)
{
    if (!larder_buffer_reserve(buffer, size)) {
        return NULL;
    }
    buffer->size += size;
    return (char *)buffer->data + buffer->size - size;
}

void larder_buffer_append(larder_buffer *buffer, const void *data, size_t size)
{
    void *const room = larder_buffer_extend(buffer, size);
    if (room != NULL && size > 0) {
        memcpy(room, data, size);
    }
}

void larder_buffer_append_text(larder_buffer *buffer, const char *text)
{
    larder_buffer_append(buffer, text, strlen(text));
}

void larder_buffer_release(larder_buffer *buffer)
{
    larder_release(buffer->allocator, buffer->data);
    *buffer = (larder_buffer){.allocator = buffer->allocator};
}
