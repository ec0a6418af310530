/* Bytes that can be read at any offset: memory, a range of a file, the game's reader, or a server.
 */
#ifndef LARDER_RUNTIME_STORAGE_SOURCE_H
#define LARDER_RUNTIME_STORAGE_SOURCE_H

#include "../../common/atomic.h"
#include "../../common/platform/platform.h"

/* What some ranges still lack. Starts as zeroes. */
typedef struct larder_shortfall {
    uint64_t missing; /* bytes that must come from the server */
    bool must_wait;   /* a read would have to */
} larder_shortfall;

/* Somebody who waits for bytes without asking after them. Only `wake` is the waiter's to set. It
 * is called from any thread, and may not call the supplier. */
typedef struct larder_waiter {
    void (*wake)(struct larder_waiter *waiter);
    struct larder_waiter *next, **link;
} larder_waiter;

/* How to get bytes that take time to arrive. A range is of whole blocks, and `user` is the
 * reader's. Any thread may call these, and only `advance` waits. */
typedef struct larder_supplier {
    void (*prefetch)(void *user, uint64_t offset, uint64_t size);
    /* Asks for a range, and keeps it at hand until it is let go. Holds are counted. */
    void (*hold)(void *user, uint64_t offset, uint64_t size, int priority);
    void (*let_go)(void *user, uint64_t offset, uint64_t size);
    /* Adds to `shortfall`. Fails if a part that is held is not going to come. */
    larder_status (*check)(void *user, uint64_t offset, uint64_t size, larder_shortfall *shortfall,
                           larder_error *error);
    /* Wakes the waiter once, when the first part that a read of a held range would wait for has
     * come or failed. False, and nothing follows, if there is no such part. */
    bool (*add_waiter)(void *user, uint64_t offset, uint64_t size, larder_waiter *waiter);
    /* Wakes it now, unless that has happened. */
    void (*wake_early)(void *user, larder_waiter *waiter);
    /* Acts on all that was asked for, which is why near ranges can be joined, and waits at most
     * this long for news. False if it may never wait. */
    bool (*advance)(void *user, uint32_t milliseconds);
} larder_supplier;

typedef struct larder_source {
    const uint8_t *memory; /* all of it, if it is in memory or mapped */
    uint64_t size;
    bool has_file;
    larder_os_file file;
    uint64_t file_offset;
    larder_os_mapping mapping;
    larder_reader reader;
    /* In place of `reader.read`, for a source that can say why it failed. */
    larder_status (*read_or_explain)(void *user, uint64_t offset, void *buffer, size_t size,
                                     larder_error *error);
    const larder_supplier *supplier; /* NULL unless its bytes take time to arrive */
    larder_word is_damaged;          /* a read has met wrong or missing bytes; an updater asks */
} larder_source;

static inline void larder_source_mark_damaged(const larder_source *source)
{
    larder_word_store((larder_word *)&source->is_damaged, 1);
}

static inline bool larder_source_was_written(const larder_source *source)
{
    return source->has_file && larder_os_was_written(&source->file);
}

larder_source larder_source_of_memory(const void *data, size_t size);
larder_source larder_source_of_reader(const larder_reader *reader);
larder_status larder_source_open(larder_source *source, const char *path, larder_error *error);
larder_status larder_source_open_range(larder_source *source, const larder_range *range,
                                       const char *label, larder_error *error);
/* Maps a file if the system allows it. Reads work either way. Only for a file that cannot change:
 * touching a mapping of one that has shrunk kills the process. */
void larder_source_map(larder_source *source);
void larder_source_close(const larder_source *source);

/* Asks the processor for any range, if the source is in memory. That never faults or blocks. */
void larder_source_warm(const larder_source *source, uint64_t offset, size_t size);

/* The range must lie within the source. */
larder_status larder_source_read(const larder_source *source, const char *label, uint64_t offset,
                                 void *buffer, size_t size, larder_error *error);

#endif
