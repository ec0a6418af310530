/* Using an asset where it lies: a view, or a descriptor's range. */
#include "content.h"

#include "../../common/memory.h"

static larder_status not_raw(const larder_content *content, const char *reason, larder_error *error)
{
    return LARDER_FAIL(error, LARDER_NOT_RAW, content->path, "it cannot be used in place: %s",
                       reason);
}

/* Finds the one run of a pack that holds the asset's own bytes. */
static larder_status find_run(const larder_content *content, const larder_pack **pack,
                              uint64_t *offset, larder_error *error)
{
    *pack = content->owner;
    *offset = 0;
    uint64_t position = 0;
    for (uint32_t nth = 0; nth < content->block_count; nth++) {
        larder_block_ref ref;
        const larder_status status = larder_content_block(content, nth, &ref, error);
        if (status != LARDER_OK) {
            return status;
        }
        if (nth == 0) {
            *pack = ref.pack;
            *offset = ref.block.offset;
        }
        if (!larder_block_is_plain(&ref) || ref.pack != *pack || ref.block.start != position ||
            ref.block.offset != *offset + position) {
            return not_raw(content,
                           larder_pack_has(ref.pack, LARDER_FEATURE_ENCRYPTED)
                               ? "the pack is encrypted"
                               : "it is compressed or patched; pack it with --store",
                           error);
        }
        position += ref.block.size;
    }
    return LARDER_OK;
}

/* Checks a run of the pack. A file is read for this, since it may have shrunk under its mapping. */
static larder_status check_run(larder_context *context, const larder_content *content,
                               const larder_pack *pack, uint64_t offset, larder_error *error)
{
    if (content->size == 0) {
        return LARDER_OK;
    }
    if (pack->settings.skip_checks) {
        uint8_t last;
        return larder_source_read(&pack->source, pack->label, offset + content->size - 1, &last, 1,
                                  error);
    }
    uint8_t *room = NULL;
    if (pack->source.memory == NULL) {
        room = larder_allocate(&context->allocator, larder_least(content->size, LARDER_MAX_BLOCK));
        if (room == NULL) {
            return LARDER_OUT_OF_MEMORY(error, content->path);
        }
    }
    larder_status status = LARDER_OK;
    for (uint32_t nth = 0; status == LARDER_OK && nth < content->block_count; nth++) {
        larder_block_ref ref;
        const uint8_t *data;
        status = larder_content_block(content, nth, &ref, error);
        if (status == LARDER_OK) {
            status = room != NULL ? larder_block_read(&ref, NULL, room, error)
                                  : larder_block_view(&ref, &data, error);
        }
    }
    larder_release(&context->allocator, room);
    return status;
}

larder_status larder_view(larder_context *context, const larder_asset *asset, const void **data,
                          larder_error *error)
{
    *data = NULL;
    larder_content content;
    larder_status status = larder_content_open(context, asset, &content, error);
    if (status != LARDER_OK) {
        return status;
    }
    const larder_pack *pack = NULL;
    uint64_t offset = 0;
    status = content.base != NULL ? find_run(&content, &pack, &offset, error)
                                  : not_raw(&content, "it is not in a pack", error);
    const uint8_t *const start = status == LARDER_OK ? larder_pack_view(pack) : NULL;
    if (status == LARDER_OK) {
        status = start != NULL ? check_run(context, &content, pack, offset, error)
                               : not_raw(&content, "the pack is not mapped, and cannot be", error);
    }
    if (status == LARDER_OK) {
        *data = start + offset;
    }
    larder_content_close(&content);
    return status;
}

larder_status larder_open_range(larder_context *context, const larder_asset *asset,
                                larder_range *range, larder_error *error)
{
    *range = (larder_range){.descriptor = -1};
    larder_content content;
    larder_status status = larder_content_open(context, asset, &content, error);
    if (status != LARDER_OK) {
        return status;
    }
    const larder_source *source = &content.file;
    uint64_t offset = 0;
    if (content.base != NULL) {
        const larder_pack *pack;
        status = find_run(&content, &pack, &offset, error);
        if (status == LARDER_OK && pack->source.has_file) {
            status = check_run(context, &content, pack, offset, error);
        }
        source = &pack->source;
    }
    if (status == LARDER_OK) {
        status = source->has_file
                     ? larder_os_share(&source->file, content.path, &range->descriptor, error)
                     : not_raw(&content, "no descriptor leads to it", error);
    }
    if (status == LARDER_OK) {
        range->offset = source->file_offset + offset;
        range->size = content.size;
    }
    larder_content_close(&content);
    return status;
}
