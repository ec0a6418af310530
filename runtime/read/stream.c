/* Streams. Each looks at its asset through a window: one block, or one buffer of a file. A seek
 * only moves the position, and the next read moves the window if it must. */
#include "stream.h"

#include "../../common/memory.h"
#include "extent_reader.h"

enum { FILE_WINDOW = 32 * 1024, STREAM_MOST_AHEAD = 1024 * 1024 };

struct larder_stream {
    uint64_t position;
    uint64_t window_start;
    size_t window_size;
    const uint8_t *window; /* in `buffer`, or in a mapped pack */
    uint8_t *buffer;
    uint64_t run; /* bytes since the window last jumped: as many are read ahead */
    larder_extent_reader extents;
    larder_context *context;
    larder_content content; /* its packs are retained, and its path follows this struct */
};

larder_status larder_stream_open(larder_context *context, const larder_asset *asset,
                                 larder_stream **stream, larder_error *error)
{
    *stream = NULL;
    larder_content content;
    const larder_status status = larder_content_open(context, asset, &content, error);
    if (status != LARDER_OK) {
        return status;
    }
    const size_t path_size = strlen(content.path) + 1;
    larder_stream *const opened = larder_allocate(&context->allocator, sizeof *opened + path_size);
    if (opened == NULL) {
        larder_content_close(&content);
        return LARDER_OUT_OF_MEMORY(error, asset->path);
    }
    content.path = memcpy(opened + 1, content.path, path_size);
    (void)larder_pack_retain(content.base);
    (void)larder_pack_retain(content.owner);
    *opened =
        (larder_stream){.extents = {.context = context}, .context = context, .content = content};
    *stream = opened;
    return LARDER_OK;
}

void larder_stream_close(larder_stream *stream)
{
    if (stream != NULL) {
        larder_extent_reader_release(&stream->extents);
        larder_content_close(&stream->content);
        larder_pack_release(stream->content.base);
        larder_pack_release(stream->content.owner);
        larder_release(&stream->context->allocator, stream->buffer);
        larder_release(&stream->context->allocator, stream);
    }
}

static larder_status use_buffer(larder_stream *stream, size_t most, larder_error *error)
{
    if (stream->buffer == NULL) {
        stream->buffer =
            larder_allocate(&stream->context->allocator, larder_least(stream->content.size, most));
    }
    stream->window = stream->buffer;
    return stream->buffer != NULL ? LARDER_OK : LARDER_OUT_OF_MEMORY(error, stream->content.path);
}

static larder_status window_on_file(larder_stream *stream, larder_error *error)
{
    const larder_content *const content = &stream->content;
    const uint64_t start = stream->position - stream->position % FILE_WINDOW;
    const size_t size = larder_least(content->size - start, FILE_WINDOW);
    larder_status status = use_buffer(stream, FILE_WINDOW, error);
    if (status == LARDER_OK) {
        status =
            larder_source_read(&content->file, content->path, start, stream->buffer, size, error);
    }
    if (status == LARDER_OK) {
        stream->window_start = start;
        stream->window_size = size;
    }
    return status;
}

static larder_status window_on_block(larder_stream *stream, size_t wanted, larder_error *error)
{
    larder_block_ref ref;
    larder_status status = larder_content_block_at(&stream->content, stream->position, &ref, error);
    if (status != LARDER_OK) {
        return status;
    }
    if (larder_block_may_be_lent(&ref)) {
        status = larder_block_view(&ref, &stream->window, error);
    } else {
        status = use_buffer(stream, LARDER_MAX_BLOCK, error);
        if (status == LARDER_OK) {
            const uint64_t reach = stream->run > wanted ? stream->run : wanted;
            status = larder_extent_reader_read(&stream->extents, &stream->content, &ref,
                                               larder_least(reach, STREAM_MOST_AHEAD),
                                               stream->buffer, error);
        }
    }
    if (status == LARDER_OK) {
        stream->window_start = ref.block.start;
        stream->window_size = ref.block.size;
    }
    return status;
}

/* Lends up to `*size` bytes, and moves past them. */
static larder_status take_window(larder_stream *stream, const uint8_t **data, size_t *size,
                                 larder_error *error)
{
    if (stream->position - stream->window_start >= stream->window_size) {
        larder_status status = LARDER_OK;
        if (stream->position < stream->content.size) {
            const bool goes_on = stream->position == stream->window_start + stream->window_size;
            stream->run = goes_on ? stream->run + stream->window_size : 0;
            stream->window_size = 0;
            status = stream->content.base != NULL ? window_on_block(stream, *size, error)
                                                  : window_on_file(stream, error);
        }
        if (status != LARDER_OK || stream->position >= stream->content.size) {
            *size = 0;
            return status;
        }
    }
    const size_t offset = (size_t)(stream->position - stream->window_start);
    *data = stream->window + offset;
    *size = larder_least(stream->window_size - offset, *size);
    stream->position += *size;
    return LARDER_OK;
}

larder_status larder_stream_next(larder_stream *stream, const uint8_t **data, size_t *size,
                                 larder_error *error)
{
    *data = (const uint8_t *)""; /* for the end, and for a failure */
    *size = SIZE_MAX;
    return take_window(stream, data, size, error);
}

larder_status larder_stream_read(larder_stream *stream, void *buffer, size_t size, size_t *count,
                                 larder_error *error)
{
    larder_status status = LARDER_OK;
    size_t done = 0;
    while (done < size) {
        const uint8_t *data = NULL;
        size_t taken = size - done;
        status = take_window(stream, &data, &taken, error);
        if (taken == 0) {
            break;
        }
        memcpy((uint8_t *)buffer + done, data, taken);
        done += taken;
    }
    if (count != NULL) {
        *count = done;
    }
    return status;
}

larder_status larder_stream_seek(larder_stream *stream, int64_t offset, larder_whence whence,
                                 larder_error *error)
{
    const uint64_t origins[] = {[LARDER_SEEK_SET] = 0,
                                [LARDER_SEEK_CURRENT] = stream->position,
                                [LARDER_SEEK_END] = stream->content.size};
    /* Going below zero wraps around, so one test catches both ends. */
    const uint64_t position =
        (size_t)whence < LARDER_COUNT(origins) ? origins[whence] + (uint64_t)offset : UINT64_MAX;
    if (position > INT64_MAX) {
        return LARDER_FAIL(error, LARDER_INVALID_ARGUMENT, stream->content.path,
                           "cannot seek before the start, or past 2^63 bytes");
    }
    stream->position = position;
    return LARDER_OK;
}

uint64_t larder_stream_tell(const larder_stream *stream)
{
    return stream->position;
}

uint64_t larder_stream_size(const larder_stream *stream)
{
    return stream->content.size;
}
