/* The reader over memory. */
#include "memory_reader.h"

#include <stdlib.h>
#include <string.h>

static larder_status read_at(void *user, uint64_t offset, void *buffer, size_t size)
{
    memory_reader *source = user;
    if (offset > source->bytes.size || size > source->bytes.size - offset) {
        abort();
    }
    if (fault_strikes(&source->fault)) {
        return LARDER_IO_ERROR;
    }
    if (size > 0) {
        memcpy(buffer, source->bytes.data + offset, size);
    }
    atomic_fetch_add_explicit(&source->bytes_read, size, memory_order_relaxed);
    return LARDER_OK;
}

static void count_close(void *user)
{
    memory_reader *source = user;
    source->closes++;
}

larder_reader reader_of(memory_reader *source)
{
    return (larder_reader){source->bytes.size, read_at, count_close, source};
}
