/* A replacement takes its layer's place only if it is whole, trusted and of the same kind. */
#include "remount.h"

#include "../../common/hash.h"
#include "../mount/mount.h"

/* `id` is that of a pack, and stays as it is for a patch. */
static larder_status remount_peek(larder_context *context, const char *path, bool as_patch,
                                  larder_hash *id, larder_error *error)
{
    larder_source source;
    larder_pack *pack;
    larder_status status = larder_disk_open(&context->disk, path, &source, error);
    if (status == LARDER_OK) {
        status = larder_pack_open_unproven(&source, path, &context->pack_settings, &pack, error);
    }
    if (status != LARDER_OK) {
        return status;
    }
    if (larder_pack_has(pack, LARDER_FEATURE_PATCH) != as_patch) {
        status = LARDER_FAIL(error, LARDER_WRONG_TYPE, path, "a %s cannot replace a mounted %s",
                             as_patch ? "pack" : "patch", as_patch ? "patch" : "pack");
    } else if (!as_patch) {
        *id = pack->index.id;
    }
    larder_pack_release(pack);
    return status;
}

static larder_status remount_file(larder_context *context, const larder_mounted *layer,
                                  bool is_patch, const larder_os_info *stamp, larder_error *error)
{
    const larder_packs packs = larder_layer_packs(layer);
    const larder_placement *const place = &layer->place;
    const char *const path = is_patch ? place->patch_path : place->path;
    const larder_mount_options options = {
        .struct_size = sizeof options,
        .label = is_patch && packs.patch != NULL ? packs.patch->label : place->label,
        .mount_point = place->mount_point,
        .replace = layer->id,
        .verify = true,
        .allow_unsigned_zip = packs.base == NULL};
    larder_hash id = {{0}};
    const larder_status status = packs.base != NULL && !larder_layer_is_mod(layer)
                                     ? remount_peek(context, path, is_patch, &id, error)
                                     : LARDER_OK;
    if (status != LARDER_OK) {
        return status;
    }
    if (packs.patch == NULL || !larder_hash_equal(&id, &packs.base->index.id)) {
        return larder_mount(context, path, &options, NULL, error);
    }
    /* The same contents keep their patch. A file that was only renamed away still reads. */
    const bool was_written_over = stamp->inode == place->info.inode;
    return was_written_over && place->patch_path[0] != '\0'
               ? larder_mount_pair(context, path, place->patch_path, &options, error)
               : LARDER_OK;
}

static larder_status remount_if_replaced(larder_context *context, larder_scanner *scanner,
                                         int32_t order, bool is_patch, larder_error *error)
{
    const larder_mounted *const layer =
        larder_stack_at_order(&larder_current(context)->stack, order);
    if (layer == NULL || larder_layer_is_live(layer)) {
        return LARDER_OK;
    }
    const char *const path = is_patch ? layer->place.patch_path : layer->place.path;
    if (path[0] == '\0' || larder_disk_is_virtual(&context->disk, path)) {
        return LARDER_OK;
    }
    larder_scanned_path *const file = larder_scanner_add(scanner, larder_name_of(path));
    if (file == NULL) {
        return LARDER_OUT_OF_MEMORY(error, path);
    }
    file->is_mounted = true;
    larder_os_info stamp;
    if (!larder_scanner_is_settled(scanner, file, &stamp) || stamp.kind != LARDER_FILE ||
        larder_stamps_equal(&stamp, is_patch ? &layer->place.patch_info : &layer->place.info) ||
        larder_stamps_equal(&stamp, &file->refused)) {
        return LARDER_OK;
    }
    const larder_status status = remount_file(context, layer, is_patch, &stamp, error);
    if (status != LARDER_OK && status != LARDER_NO_MEMORY && status != LARDER_IO_ERROR) {
        file->refused = stamp;
    }
    return status;
}

larder_status larder_remount_replaced(larder_context *context, larder_scanner *scanner,
                                      larder_error *error)
{
    const larder_stack *const stack = &larder_current(context)->stack;
    larder_status status = LARDER_OK;
    for (size_t i = 0; status == LARDER_OK && i < stack->count; i++) {
        const int32_t order = stack->layers[i]->order;
        status = remount_if_replaced(context, scanner, order, false, error);
        if (status == LARDER_OK) {
            status = remount_if_replaced(context, scanner, order, true, error);
        }
    }
    return status;
}
