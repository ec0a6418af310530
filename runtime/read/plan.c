/* Planning a read, and asking for its bytes ahead of time. */
#include "plan.h"

static void add_to_extent(larder_extent *extent, const larder_block_ref *ref)
{
    extent->size += ref->block.stored_size;
    extent->end = ref->block.start + ref->block.size;
    extent->is_plain = extent->is_plain && larder_block_is_plain(ref);
}

static bool continues_extent(const larder_extent *extent, const larder_block_ref *next)
{
    return next->pack == extent->pack && next->block.start == extent->end &&
           next->block.offset == extent->offset + extent->size && larder_block_lies_in_pack(next);
}

larder_extent larder_plan_extent(const larder_content *content, const larder_block_ref *first,
                                 size_t reach)
{
    larder_extent extent = {.pack = first->pack, .offset = first->block.offset, .is_plain = true};
    add_to_extent(&extent, first);
    larder_block_ref next;
    while (extent.size < reach && extent.end < content->size &&
           larder_content_block_at(content, extent.end, &next, NULL) == LARDER_OK &&
           continues_extent(&extent, &next) && next.block.stored_size <= reach - extent.size) {
        add_to_extent(&extent, &next);
    }
    return extent;
}

bool larder_plan_next(const larder_content *content, larder_extent *extent)
{
    larder_block_ref first;
    if (content->block_count == 0 || extent->end >= content->size ||
        larder_content_block_at(content, extent->end, &first, NULL) != LARDER_OK) {
        return false;
    }
    *extent = larder_plan_extent(content, &first, SIZE_MAX);
    return true;
}

larder_status larder_plan_check(const larder_content *content, larder_shortfall *shortfall,
                                larder_error *error)
{
    *shortfall = (larder_shortfall){0};
    larder_status status = LARDER_OK;
    for (larder_extent extent = {0}; status == LARDER_OK && larder_plan_next(content, &extent);) {
        const larder_source *const source = &extent.pack->source;
        if (source->supplier != NULL) {
            status = source->supplier->check(source->reader.user, extent.offset, extent.size,
                                             shortfall, error);
        }
    }
    return status;
}

/* ---- Asking ahead, of the system's file cache or of a server --------------------------------- */

static void prefetch_range(const larder_source *source, uint64_t offset, uint64_t size)
{
    if (source->supplier != NULL) {
        source->supplier->prefetch(source->reader.user, offset, size);
    } else if (source->has_file && size > 0) {
        larder_os_read_ahead(&source->file, source->file_offset + offset, size);
    }
}

/* Extents of neighbouring assets are joined, to save system calls. A supplier is set going only
 * when it has been told all, so that it can join near ones. */
static void prefetch_extent(larder_extent *pending, larder_extent next)
{
    if (pending->pack == next.pack && pending->offset + pending->size == next.offset &&
        next.size <= SIZE_MAX - pending->size) {
        pending->size += next.size;
        return;
    }
    if (pending->pack != NULL) {
        const larder_source *const source = &pending->pack->source;
        prefetch_range(source, pending->offset, pending->size);
        if (source->supplier != NULL && pending->pack != next.pack) {
            (void)source->supplier->advance(source->reader.user, 0);
        }
    }
    *pending = next;
}

void larder_prefetch(larder_context *context, const larder_asset *assets, size_t count)
{
    larder_extent pending = {0};
    for (size_t i = 0; i < count; i++) {
        larder_content content;
        if (larder_content_open(context, &assets[i], &content, NULL) != LARDER_OK) {
            continue;
        }
        if (content.base == NULL) {
            prefetch_range(&content.file, 0, content.size);
        }
        for (larder_extent extent = {0}; larder_plan_next(&content, &extent);) {
            prefetch_extent(&pending, extent);
        }
        larder_content_close(&content);
    }
    prefetch_extent(&pending, (larder_extent){0});
}
