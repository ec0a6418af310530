/* The bytes of one asset, wherever they are. */
#include "content.h"

#include "loose.h"

bool larder_asset_is_on_disk(const larder_asset *asset)
{
    return larder_asset_is_live(asset) ||
           (asset->origin == LARDER_ORIGIN_LOOSE &&
            !larder_entry_has(larder_asset_file(asset).entry, LARDER_FILE_CARRIED));
}

void larder_disk_path(const larder_context *context, const larder_asset *asset, larder_path *path)
{
    if (larder_asset_is_live(asset)) {
        (void)larder_path_set(path, larder_name_of(asset->private_place));
    } else {
        larder_loose_path(larder_current(context), larder_asset_layer(asset),
                          (larder_name){asset->path, asset->path_length}, path);
    }
}

static larder_status open_file(const larder_context *context, const larder_asset *asset,
                               larder_content *content, larder_error *error)
{
    const larder_status status =
        larder_asset_is_live(asset)
            ? larder_disk_open(&context->disk, asset->private_place, &content->file, error)
            : larder_open_loose(larder_current(context), larder_asset_layer(asset),
                                (larder_name){asset->path, asset->path_length}, &content->file,
                                error);
    content->size = content->file.size;
    return status;
}

larder_status larder_content_open(larder_context *context, const larder_asset *asset,
                                  larder_content *content, larder_error *error)
{
    if (asset == NULL || asset->path == NULL) {
        return LARDER_FAIL(error, LARDER_INVALID_ARGUMENT, NULL, "the asset was not resolved");
    }
    *content = (larder_content){.path = asset->path, .size = asset->size};
    if (larder_asset_is_on_disk(asset)) {
        return open_file(context, asset, content, error);
    }
    const larder_mounted *const layer = larder_asset_layer(asset);
    const larder_listed file = larder_asset_file(asset);
    return file.entry.head != NULL ? layer->kind->open(layer, file, content, error)
                                   : larder_layer_damaged(layer, error);
}

void larder_content_close(const larder_content *content)
{
    if (content->base == NULL) {
        larder_source_close(&content->file);
    }
}

static larder_file file_of_content(const larder_content *content)
{
    return (larder_file){.path = content->path,
                         .size = content->size,
                         .first_block = content->first_block,
                         .block_count = content->block_count};
}

static larder_status follow_if_in_base(const larder_content *content, larder_block_ref *ref,
                                       larder_error *error)
{
    return ref->block.codec != LARDER_CODEC_BASE || larder_block_follow(content->base, ref)
               ? LARDER_OK
               : larder_pack_damaged(content->owner, error);
}

larder_status larder_content_block(const larder_content *content, uint32_t nth,
                                   larder_block_ref *ref, larder_error *error)
{
    const larder_file file = file_of_content(content);
    const larder_status status = larder_file_block(content->owner, &file, nth, ref, error);
    return status == LARDER_OK ? follow_if_in_base(content, ref, error) : status;
}

larder_status larder_content_block_at(const larder_content *content, uint64_t position,
                                      larder_block_ref *ref, larder_error *error)
{
    const larder_file file = file_of_content(content);
    const larder_status status = larder_file_block_at(content->owner, &file, position, ref, error);
    return status == LARDER_OK ? follow_if_in_base(content, ref, error) : status;
}
