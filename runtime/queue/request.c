/* One request of a loading queue. */
#include "request.h"

#include "../read/loose.h"

#include "../../common/memory.h"

/* Between parts a request can be cancelled, progress is counted, and a pump can stop. */
enum { REQUEST_PART = 4 * 1024 * 1024 };

static larder_status open_request(larder_context *context, larder_load_request *request,
                                  larder_error *error)
{
    const larder_status status =
        request->is_open ? LARDER_OK
                         : larder_content_open(context, &request->asset, &request->content, error);
    request->is_open = status == LARDER_OK;
    return status;
}

static void close_request(larder_load_request *request)
{
    if (request->is_open) {
        larder_content_close(&request->content);
        request->is_open = false;
    }
}

/* Only a remote file is opened before its turn, since its blocks must be asked for. A long queue of
 * other open files would use up descriptors or memory. */
static larder_status measure_request(larder_context *context, larder_load_request *request,
                                     larder_error *error)
{
    const larder_packs packs = larder_layer_packs(request->layer);
    if (packs.base == NULL) {
        return LARDER_OK;
    }
    const larder_source *const base = &packs.base->source;
    const larder_source *const patch = packs.patch != NULL ? &packs.patch->source : base;
    request->is_quick =
        (base->memory != NULL || base->has_file) && (patch->memory != NULL || patch->has_file);
    if (base->supplier == NULL && patch->supplier == NULL) {
        return LARDER_OK;
    }
    const larder_status status = open_request(context, request, error);
    for (larder_extent extent = {0};
         status == LARDER_OK && larder_plan_next(&request->content, &extent);) {
        const larder_source *const source = &extent.pack->source;
        if (source->supplier != NULL) {
            request->remote_sources[source != base] = source;
            request->remote_size += extent.size;
        }
    }
    return status;
}

/* Takes the loan of the asset over. A file on disk becomes a live asset with strings of its own. */
static larder_load_request *request_for(larder_context *context, const char *name,
                                        const larder_asset *asset)
{
    const bool is_on_disk = asset->path != NULL && larder_asset_is_on_disk(asset);
    size_t text_size = strlen(name) + 1;
    larder_path file;
    if (is_on_disk) {
        larder_disk_path(context, asset, &file);
        text_size += asset->path_length + 1 + file.length + 1;
    }
    larder_load_request *const request =
        larder_allocate(&context->allocator, sizeof *request + text_size);
    if (request == NULL) {
        return NULL;
    }
    char *room = (char *)(request + 1);
    *request = (larder_load_request){.result.name = larder_put_text(&room, larder_name_of(name))};
    if (is_on_disk) {
        request->asset =
            (larder_asset){.key = asset->key,
                           .size = asset->size,
                           .origin = LARDER_ORIGIN_LIVE,
                           .path = larder_put_text(&room, larder_name_of(asset->path))};
        request->asset.private_place = larder_put_text(&room, larder_name_of(file.text));
    } else if (asset->path != NULL) {
        request->asset = *asset;
        request->layer = larder_layer_retain(larder_asset_layer(asset));
    }
    request->result.path = request->asset.path;
    request->result.key = request->asset.key;
    return request;
}

larder_load_request *larder_load_request_new(larder_context *context, const char *name)
{
    larder_error error;
    larder_asset asset;
    const larder_ticket ticket = larder_pin(context);
    larder_status status = larder_resolve(context, name, &asset, &error);
    if (status == LARDER_OK && asset.origin == LARDER_ORIGIN_LOOSE &&
        larder_asset_is_on_disk(&asset)) {
        status = larder_check_loose(larder_current(context), larder_asset_layer(&asset),
                                    (larder_name){asset.path, asset.path_length}, &error);
    }
    asset.path = status == LARDER_OK ? asset.path : NULL;
    larder_load_request *const request = request_for(context, name, &asset);
    larder_unpin(context, ticket);
    if (request != NULL && request->layer != NULL) {
        status = measure_request(context, request, &error);
    }
    if (request != NULL && status != LARDER_OK) {
        larder_load_request_fail(context, request, &error);
    }
    return request;
}

void larder_load_request_free(larder_context *context, larder_load_request *request)
{
    close_request(request);
    larder_layer_release(request->layer);
    larder_release(&context->allocator, request->result.bytes.data);
    larder_release(&context->allocator, request->error);
    larder_release(&context->allocator, request);
}

/* Without memory for the message, the status alone is kept. */
void larder_load_request_fail(larder_context *context, larder_load_request *request,
                              const larder_error *error)
{
    request->result.status = error->status;
    if (request->error == NULL) {
        request->error = larder_allocate(&context->allocator, sizeof *error);
    }
    if (request->error != NULL) {
        *request->error = *error;
    }
}

static larder_status begin_reading(larder_context *context, larder_load_request *request,
                                   larder_error *error)
{
    const larder_content *const content = &request->content;
    const larder_status status = open_request(context, request, error);
    if (status != LARDER_OK) {
        return status;
    }
    char *const data = content->size < (uint64_t)PTRDIFF_MAX
                           ? larder_allocate(&context->allocator, content->size + 1)
                           : NULL;
    if (data == NULL) {
        return LARDER_OUT_OF_MEMORY(error, content->path);
    }
    data[content->size] = '\0';
    request->result.bytes = (larder_bytes){data, (size_t)content->size};
    return LARDER_OK;
}

void larder_load_request_read_part(larder_context *context, larder_load_request *request)
{
    larder_error error;
    larder_status status =
        request->result.bytes.data == NULL ? begin_reading(context, request, &error) : LARDER_OK;
    if (status == LARDER_OK) {
        status =
            larder_content_read_part(context, &request->content, &request->cursor, REQUEST_PART,
                                     (uint8_t *)request->result.bytes.data, &error);
    }
    if (status != LARDER_OK) {
        larder_load_request_fail(context, request, &error);
    }
    if (request->remote_size == 0 && larder_load_request_is_over(request)) {
        close_request(request);
    }
}

void larder_load_request_hold(const larder_load_request *request)
{
    for (larder_extent extent = {0}; larder_plan_next(&request->content, &extent);) {
        const larder_source *const source = &extent.pack->source;
        if (source->supplier != NULL) {
            source->supplier->hold(source->reader.user, extent.offset, extent.size,
                                   request->priority);
        }
    }
}

void larder_load_request_let_go(const larder_load_request *request)
{
    for (larder_extent extent = {0}; larder_plan_next(&request->content, &extent);) {
        const larder_source *const source = &extent.pack->source;
        if (source->supplier != NULL) {
            source->supplier->let_go(source->reader.user, extent.offset, extent.size);
        }
    }
}

bool larder_load_request_add_waiter(larder_load_request *request)
{
    for (larder_extent extent = {0}; larder_plan_next(&request->content, &extent);) {
        const larder_source *const source = &extent.pack->source;
        if (source->supplier != NULL &&
            source->supplier->add_waiter(source->reader.user, extent.offset, extent.size,
                                         &request->waiter)) {
            request->awaited = source;
            return true;
        }
    }
    return false;
}
