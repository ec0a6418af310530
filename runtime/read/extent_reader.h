/* Carrying a plan out: reading extents, and having their blocks checked and decoded. That is for a
 * reader or a server: a pack in memory or in a file is read a block at a time. */
#ifndef LARDER_RUNTIME_READ_EXTENT_READER_H
#define LARDER_RUNTIME_READ_EXTENT_READER_H

#include "plan.h"

/* Keeps the last extent that it read, for the blocks to come. Starts as {.context = ...}. */
typedef struct larder_extent_reader {
    larder_context *context;
    larder_extent extent;
    const uint8_t
        *stored; /* the extent's bytes: in `buffer`, or where they were to be decoded to */
    uint8_t *buffer;
    size_t capacity;
    uint64_t asked_to; /* in the file: how far a supplier has been told what is to come */
} larder_extent_reader;

/* Decodes a block of the content. If that takes a read, up to `reach` bytes come at once. */
larder_status larder_extent_reader_read(larder_extent_reader *extents,
                                        const larder_content *content, const larder_block_ref *ref,
                                        size_t reach, uint8_t *out, larder_error *error);
void larder_extent_reader_release(larder_extent_reader *extents);

/* How far a whole read has come. Starts as zeroes. */
typedef struct larder_read_cursor {
    uint64_t position;
    uint32_t block;
} larder_read_cursor;

/* Goes on until it has read `amount` more bytes, or all. `out` is for the whole content. A failure
 * leaves the cursor where another try should start. */
larder_status larder_content_read_part(larder_context *context, const larder_content *content,
                                       larder_read_cursor *cursor, size_t amount, uint8_t *out,
                                       larder_error *error);
/* Reads all `content->size` bytes. */
larder_status larder_content_read(larder_context *context, const larder_content *content,
                                  uint8_t *out, larder_error *error);

#endif
