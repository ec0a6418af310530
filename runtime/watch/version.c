/* Telling an edit from a save that changed nothing. */
#include "version.h"

#include "../../common/hash.h"
#include "../../common/memory.h"
#include "../read/content.h"
#include "scanner.h"

enum { VERSION_CHUNK_SIZE = 64 * 1024 };

static LARDER_NOINLINE larder_status version_find_on_disk(larder_context *context,
                                                          const larder_asset *asset,
                                                          larder_file_version *version,
                                                          larder_error *error)
{
    larder_path path;
    larder_disk_path(context, asset, &path);
    if (larder_disk_is_virtual(&context->disk, path.text)) {
        return LARDER_OK;
    }
    version->disk_path = larder_copy_text(&context->allocator, path.text);
    return version->disk_path != NULL ? LARDER_OK : LARDER_OUT_OF_MEMORY(error, asset->path);
}

larder_status larder_version_of(larder_context *context, const larder_asset *asset,
                                larder_file_version *version, larder_error *error)
{
    *version = (larder_file_version){.path = larder_copy_text(&context->allocator, asset->path)};
    if (version->path == NULL) {
        return LARDER_OUT_OF_MEMORY(error, asset->path);
    }
    if (larder_asset_is_on_disk(asset)) {
        return version_find_on_disk(context, asset, version, error);
    }
    /* A damaged entry is the business of whoever reads it. */
    const larder_status status = larder_content_hash(context, asset, &version->hash, error);
    version->has_hash = status == LARDER_OK;
    return status == LARDER_NO_MEMORY ? status : LARDER_OK;
}

larder_status larder_version_read(larder_context *context, larder_file_version *version,
                                  larder_error *error)
{
    if (version->disk_path == NULL) {
        return LARDER_OK;
    }
    version->stamp = larder_stamp_of(version->disk_path);
    if (version->stamp.kind != LARDER_FILE || version->stamp.size > LARDER_MOST_BYTES_COMPARED) {
        return LARDER_OK;
    }
    void *const chunk = larder_allocate(&context->allocator, VERSION_CHUNK_SIZE);
    larder_os_file file;
    larder_status status = chunk != NULL ? larder_os_open(version->disk_path, &file, error)
                                         : LARDER_OUT_OF_MEMORY(error, version->disk_path);
    if (status == LARDER_OK) {
        status = larder_hash_open_file(&file, version->disk_path, chunk, VERSION_CHUNK_SIZE,
                                       &version->hash, error);
        version->has_hash = status == LARDER_OK;
        larder_os_close(&file);
    }
    larder_release(&context->allocator, chunk);
    return status;
}

void larder_version_release(larder_context *context, larder_file_version *version)
{
    larder_release(&context->allocator, version->path);
    larder_release(&context->allocator, version->disk_path);
    *version = (larder_file_version){0};
}

bool larder_versions_share_path(const larder_file_version *a, const larder_file_version *b)
{
    return a->path == NULL || b->path == NULL ? a->path == b->path : strcmp(a->path, b->path) == 0;
}

bool larder_versions_share_bytes(const larder_file_version *older, const larder_file_version *newer)
{
    if (older->has_hash && newer->has_hash) {
        return larder_hash_equal(&older->hash, &newer->hash);
    }
    /* What could not be read, as in a zip that was being written over, may have had any bytes. */
    return !newer->has_hash && larder_stamps_equal(&older->stamp, &newer->stamp);
}
