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

larder_status larder_content_block(const larder_content *content, uint32_t nth,
                                   larder_block_ref *ref, larder_error *error)
{
    ref->pack = content->owner;
    ref->number = content->first_block + nth;
    ref->path = content->path;
    const bool sound =
        larder_index_block(&content->owner->index, ref->number, &ref->block) &&
        ref->block.start <= content->size && ref->block.size <= content->size - ref->block.start &&
        (ref->block.codec != LARDER_CODEC_BASE || larder_block_follow(content->base, ref));
    return sound ? LARDER_OK : larder_pack_damaged(content->owner, error);
}

larder_status larder_content_block_at(const larder_content *content, uint64_t position,
                                      larder_block_ref *ref, larder_error *error)
{
    uint32_t first = 0;
    uint32_t end = content->block_count;
    while (first < end) {
        const uint32_t middle = first + (end - first) / 2;
        const larder_status status = larder_content_block(content, middle, ref, error);
        if (status != LARDER_OK || position - ref->block.start < ref->block.size) {
            return status;
        }
        if (position < ref->block.start) {
            end = middle;
        } else {
            first = middle + 1;
        }
    }
    return larder_pack_damaged(content->owner, error);
}
