/* Reading extents, and having their blocks checked and decoded. */
#include "extent_reader.h"

#include "../../common/memory.h"

enum { WHOLE_READ_REACH = 4 * 1024 * 1024 };

static larder_decoder *borrow_decoder(larder_context *context)
{
    for (size_t i = 0; i < LARDER_IDLE_DECODERS; i++) {
        larder_decoder *const idle = larder_pointer_swap(&context->idle_decoders[i], NULL);
        if (idle != NULL) {
            return idle;
        }
    }
    larder_decoder *const fresh = larder_allocate(&context->allocator, sizeof *fresh);
    if (fresh != NULL) {
        *fresh = (larder_decoder){.allocator = &context->allocator};
    }
    return fresh;
}

/* It goes in first and pushes the others along, so one thread keeps getting the warm one. */
static void give_decoder_back(larder_context *context, larder_decoder *decoder)
{
    for (size_t i = 0; decoder != NULL && i < LARDER_IDLE_DECODERS; i++) {
        decoder = larder_pointer_swap(&context->idle_decoders[i], decoder);
    }
    if (decoder != NULL) {
        larder_decoder_release(decoder);
        larder_release(&context->allocator, decoder);
    }
}

/* With no `stored` bytes, the block reads its own. */
static larder_status decode_in_context(larder_context *context, const larder_block_ref *ref,
                                       const uint8_t *stored, uint8_t *out, larder_error *error)
{
    larder_decoder *decoder = NULL;
    if (!larder_block_is_plain(ref) && (decoder = borrow_decoder(context)) == NULL) {
        return LARDER_OUT_OF_MEMORY(error, ref->path);
    }
    const larder_status status = stored != NULL
                                     ? larder_block_decode(ref, stored, decoder, out, error)
                                     : larder_block_read(ref, decoder, out, error);
    give_decoder_back(context, decoder);
    return status;
}

static const uint8_t *already_read(const larder_extent_reader *extents, const larder_block_ref *ref)
{
    const larder_extent *const extent = &extents->extent;
    const uint64_t at = ref->block.offset - extent->offset;
    return ref->pack == extent->pack && at < extent->size &&
                   ref->block.stored_size <= extent->size - at
               ? extents->stored + at
               : NULL;
}

/* Into `room`, or if that is NULL, into the reader's buffer. */
static larder_status read_extent(larder_extent_reader *extents, larder_extent extent, uint8_t *room,
                                 larder_error *error)
{
    if (room == NULL && extents->capacity < extent.size) {
        larder_extent_reader_release(extents);
        extents->buffer = larder_allocate(&extents->context->allocator, extent.size);
        extents->capacity = extents->buffer != NULL ? extent.size : 0;
        if (extents->buffer == NULL) {
            return LARDER_OUT_OF_MEMORY(error, extent.pack->label);
        }
    }
    room = room != NULL ? room : extents->buffer;
    const larder_status status = larder_source_read(&extent.pack->source, extent.pack->label,
                                                    extent.offset, room, extent.size, error);
    extents->extent = status == LARDER_OK ? extent : (larder_extent){0};
    extents->stored = room;
    return status;
}

/* Keeps between one and two reaches on their way, so that a read does not wait for round trips. */
static void ask_ahead(larder_extent_reader *extents, const larder_content *content,
                      const larder_block_ref *ref, size_t reach)
{
    const larder_source *const source = &ref->pack->source;
    if (reach == 0) {
        extents->asked_to = 0;
    } else if (extents->asked_to < content->size && extents->asked_to < ref->block.start + reach) {
        const larder_extent ahead = larder_plan_extent(content, ref, 2 * reach);
        extents->asked_to = ahead.end;
        source->supplier->prefetch(source->reader.user, ahead.offset, ahead.size);
        source->supplier->advance(source->reader.user, 0);
    }
}

/* If `out` has room for the rest of the file, a plain extent is read straight into it. */
static larder_status read_through(larder_extent_reader *extents, const larder_content *content,
                                  const larder_block_ref *ref, size_t reach, uint8_t *out,
                                  bool has_room, larder_error *error)
{
    /* A block of a file is checked while the processor still has it, which beats fewer calls. */
    if (ref->pack->source.memory != NULL || ref->pack->source.has_file ||
        !larder_block_lies_in_pack(ref)) {
        return decode_in_context(extents->context, ref, NULL, out, error);
    }
    larder_status status = LARDER_OK;
    if (already_read(extents, ref) == NULL) {
        if (ref->pack->source.supplier != NULL) {
            ask_ahead(extents, content, ref, reach);
            reach = has_room ? reach : 0; /* a stream waits only for the block that it needs */
        }
        const larder_extent extent = larder_plan_extent(content, ref, reach);
        if (extent.size > ref->block.stored_size) {
            status = read_extent(extents, extent, extent.is_plain && has_room ? out : NULL, error);
        }
    }
    if (status == LARDER_OK) {
        status = decode_in_context(extents->context, ref, already_read(extents, ref), out, error);
    }
    if (status != LARDER_OK) {
        extents->extent = (larder_extent){0}; /* another try should ask the source again */
    }
    return status;
}

larder_status larder_extent_reader_read(larder_extent_reader *extents,
                                        const larder_content *content, const larder_block_ref *ref,
                                        size_t reach, uint8_t *out, larder_error *error)
{
    return read_through(extents, content, ref, reach, out, false, error);
}

void larder_extent_reader_release(larder_extent_reader *extents)
{
    larder_release(&extents->context->allocator, extents->buffer);
}

larder_status larder_content_read_part(larder_context *context, const larder_content *content,
                                       larder_read_cursor *cursor, size_t amount, uint8_t *out,
                                       larder_error *error)
{
    const uint64_t start = cursor->position;
    const size_t size = larder_least(content->size - start, amount);
    larder_status status = LARDER_OK;
    if (content->base == NULL) {
        status = size > 0 ? larder_source_read(&content->file, content->path, start, out + start,
                                               size, error)
                          : LARDER_OK;
        cursor->position += status == LARDER_OK ? size : 0;
        return status;
    }
    larder_extent_reader extents = {.context = context};
    while (status == LARDER_OK && cursor->position < start + size) {
        larder_block_ref ref;
        status = cursor->block < content->block_count
                     ? larder_content_block(content, cursor->block, &ref, error)
                     : larder_pack_damaged(content->owner, error);
        if (status == LARDER_OK) {
            status =
                ref.block.start == cursor->position
                    ? read_through(&extents, content, &ref, larder_least(amount, WHOLE_READ_REACH),
                                   out + ref.block.start, true, error)
                    : larder_pack_damaged(content->owner, error);
        }
        if (status == LARDER_OK) {
            *cursor = (larder_read_cursor){ref.block.start + ref.block.size, cursor->block + 1};
        }
    }
    larder_extent_reader_release(&extents);
    return status;
}

larder_status larder_content_read(larder_context *context, const larder_content *content,
                                  uint8_t *out, larder_error *error)
{
    larder_read_cursor cursor = {0};
    return larder_content_read_part(context, content, &cursor, SIZE_MAX, out, error);
}
