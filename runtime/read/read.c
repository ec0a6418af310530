/* Reading a whole asset, into whichever memory the caller prefers. */
#include "extent_reader.h"

#include "../../common/memory.h"

/* Opens an asset that is to be held in memory whole, with a terminator. */
static larder_status open_whole(larder_context *context, const larder_asset *asset,
                                larder_content *content, larder_error *error)
{
    const larder_status status = larder_content_open(context, asset, content, error);
    if (status != LARDER_OK || content->size < (uint64_t)PTRDIFF_MAX) {
        return status;
    }
    larder_content_close(content);
    return LARDER_FAIL(error, LARDER_OVER_LIMIT, asset->path,
                       "too large for this machine's memory; stream it");
}

larder_status larder_read(larder_context *context, const larder_asset *asset, void *buffer,
                          size_t capacity, size_t *size, larder_error *error)
{
    larder_content content;
    larder_status status = open_whole(context, asset, &content, error);
    if (size != NULL) {
        *size = status == LARDER_OK ? (size_t)content.size : 0;
    }
    if (status != LARDER_OK) {
        return status;
    }
    if (content.size <= capacity) {
        status = larder_content_read(context, &content, buffer, error);
    } else {
        status = LARDER_FAIL(error, LARDER_BUFFER_TOO_SMALL, asset->path,
                             "it has %llu bytes, and the buffer holds %llu",
                             (unsigned long long)content.size, (unsigned long long)capacity);
    }
    larder_content_close(&content);
    return status;
}

larder_status larder_read_into(larder_context *context, const larder_asset *asset,
                               larder_grow_fn grow, void *user, larder_error *error)
{
    larder_content content;
    larder_status status = open_whole(context, asset, &content, error);
    if (status != LARDER_OK) {
        return status;
    }
    void *const room = grow(user, (size_t)content.size);
    if (content.size > 0) {
        status = room != NULL ? larder_content_read(context, &content, room, error)
                              : LARDER_OUT_OF_MEMORY(error, asset->path);
    }
    larder_content_close(&content);
    return status;
}

larder_status larder_load_asset(larder_context *context, const larder_asset *asset,
                                larder_bytes *bytes, larder_error *error)
{
    *bytes = (larder_bytes){0};
    larder_content content;
    larder_status status = open_whole(context, asset, &content, error);
    if (status != LARDER_OK) {
        return status;
    }
    char *const data = larder_allocate(&context->allocator, content.size + 1);
    status = data != NULL ? larder_content_read(context, &content, (uint8_t *)data, error)
                          : LARDER_OUT_OF_MEMORY(error, asset->path);
    if (status == LARDER_OK) {
        data[content.size] = '\0';
        *bytes = (larder_bytes){data, (size_t)content.size};
    } else {
        larder_release(&context->allocator, data);
    }
    larder_content_close(&content);
    return status;
}

larder_status larder_load(larder_context *context, const char *name, larder_bytes *bytes,
                          larder_error *error)
{
    *bytes = (larder_bytes){0};
    larder_asset asset;
    const larder_ticket ticket = larder_pin(context);
    larder_status status = larder_resolve(context, name, &asset, error);
    if (status == LARDER_OK) {
        status = larder_load_asset(context, &asset, bytes, error);
    }
    larder_unpin(context, ticket);
    return status;
}
