/* What is known of an asset beyond its size: the hash of its contents, and its time. */
#include "../../common/hash.h"
#include "content.h"
#include "copies.h"
#include "stream.h"

static larder_status hash_by_reading(larder_context *context, const larder_asset *asset,
                                     larder_hash *hash, larder_error *error)
{
    larder_hasher hasher;
    larder_hasher_begin(&hasher);
    larder_stream *stream;
    larder_status status = larder_stream_open(context, asset, &stream, error);
    while (status == LARDER_OK && larder_stream_tell(stream) < larder_stream_size(stream)) {
        const uint8_t *data = NULL;
        size_t size;
        status = larder_stream_next(stream, &data, &size, error);
        larder_hasher_add(&hasher, data, size);
    }
    larder_stream_close(stream);
    *hash = larder_hasher_end(&hasher);
    return status;
}

/* A game that watches expects its loose files to be edited. */
static bool index_knows_hash(const larder_context *context, const larder_asset *asset)
{
    return !larder_asset_is_live(asset) &&
           larder_layer_packs(larder_asset_layer(asset)).base != NULL &&
           (larder_current(context)->settings.watch == NULL || !larder_asset_is_on_disk(asset));
}

larder_status larder_content_hash(larder_context *context, const larder_asset *asset,
                                  larder_hash *hash, larder_error *error)
{
    if (asset == NULL || asset->path == NULL || !index_knows_hash(context, asset)) {
        return hash_by_reading(context, asset, hash, error);
    }
    larder_file file;
    if (!larder_listed_record(larder_asset_file(asset), &file)) {
        return larder_layer_damaged(larder_asset_layer(asset), error);
    }
    *hash = file.content;
    return LARDER_OK;
}

static larder_status has_no_time(const larder_asset *asset, larder_error *error)
{
    return LARDER_FAIL(error, LARDER_UNSUPPORTED, asset->path, "its layer keeps no times");
}

static larder_status time_on_disk(const larder_context *context, const larder_asset *asset,
                                  int64_t *seconds, larder_error *error)
{
    larder_path path;
    if (larder_asset_is_on_disk(asset) || !larder_extracted_path(asset, &path)) {
        larder_disk_path(context, asset, &path);
    }
    if (larder_disk_is_virtual(&context->disk, path.text)) {
        return has_no_time(asset, error);
    }
    larder_os_info info;
    const larder_status status = larder_os_stat(path.text, &info, error);
    if (status == LARDER_OK) {
        *seconds = info.modified / 1000000000;
    }
    return status;
}

larder_status larder_file_time(larder_context *context, const larder_asset *asset, int64_t *seconds,
                               larder_error *error)
{
    *seconds = 0;
    if (asset == NULL || asset->path == NULL) {
        return LARDER_FAIL(error, LARDER_INVALID_ARGUMENT, NULL, "the asset was not resolved");
    }
    if (asset->origin != LARDER_ORIGIN_PACKED) {
        return time_on_disk(context, asset, seconds, error);
    }
    const larder_mounted *const layer = larder_asset_layer(asset);
    if (layer->kind->time == NULL) {
        return has_no_time(asset, error);
    }
    *seconds = layer->kind->time(layer, larder_asset_file(asset));
    return LARDER_OK;
}
