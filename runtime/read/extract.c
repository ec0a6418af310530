/* Copies of packed assets in the cache directory. A copy that is there already is compared with the
 * asset rather than trusted, since anything may have written to the cache. */
#include "extract.h"

#include "../../common/hash.h"
#include "content.h"
#include "stream.h"

#include <stdio.h>

static bool file_holds(const larder_os_file *file, uint64_t offset, const uint8_t *data,
                       size_t size)
{
    uint8_t chunk[8192];
    for (size_t done = 0; done < size; done += sizeof chunk) {
        const size_t count = size - done < sizeof chunk ? size - done : sizeof chunk;
        if (larder_os_read(file, "", offset + done, chunk, count, NULL) != LARDER_OK ||
            memcmp(chunk, data + done, count) != 0) {
            return false;
        }
    }
    return true;
}

static bool is_copy_of(larder_stream *stream, const char *path)
{
    larder_os_file file;
    if (larder_os_open(path, &file, NULL) != LARDER_OK) {
        return false;
    }
    bool same = file.size == larder_stream_size(stream);
    for (uint64_t offset = 0; same && offset < file.size; offset = larder_stream_tell(stream)) {
        const uint8_t *data;
        size_t size;
        same = larder_stream_next(stream, &data, &size, NULL) == LARDER_OK &&
               file_holds(&file, offset, data, size);
    }
    larder_os_close(&file);
    return same;
}

typedef struct extraction {
    larder_context *context;
    larder_error *error;
    bool cache_failed; /* if so, the last failure was the cache's and not the asset's */
} extraction;

static larder_status blame_cache(extraction *work, larder_status status)
{
    work->cache_failed = status != LARDER_OK;
    return status;
}

static larder_status write_copy(extraction *work, larder_stream *stream, const larder_path *path)
{
    larder_os_draft draft;
    larder_status status = larder_make_parent(path, work->error);
    if (status == LARDER_OK) {
        status = larder_os_draft_begin(&draft, path->text, 0, work->error);
    }
    if (status != LARDER_OK) {
        return blame_cache(work, status);
    }
    (void)larder_stream_seek(stream, 0, LARDER_SEEK_SET, NULL);
    while (status == LARDER_OK && larder_stream_tell(stream) < larder_stream_size(stream)) {
        const uint8_t *data;
        size_t size;
        status = larder_stream_next(stream, &data, &size, work->error);
        if (status == LARDER_OK) {
            status = blame_cache(work, larder_os_draft_write(&draft, data, size, work->error));
        }
    }
    if (status != LARDER_OK) {
        larder_os_draft_discard(&draft);
        return status;
    }
    return blame_cache(work, larder_os_draft_commit(&draft, work->error));
}

static larder_status extract(extraction *work, const larder_asset *asset, const larder_path *path)
{
    larder_stream *stream;
    work->cache_failed = false;
    larder_status status = larder_stream_open(work->context, asset, &stream, work->error);
    if (status == LARDER_OK && !is_copy_of(stream, path->text)) {
        status = write_copy(work, stream, path);
    }
    larder_stream_close(stream);
    return status;
}

larder_status larder_extract_to(larder_context *context, const larder_asset *asset,
                                const larder_path *path, larder_error *error)
{
    return extract(&(extraction){.context = context, .error = error}, asset, path);
}

/* ---- A patch's loose files ------------------------------------------------------------------- */

/* A neighbour that was not shipped is missing from the copy too. */
static larder_status extract_set(extraction *work, const larder_mounted *layer,
                                 const larder_copy_set *set)
{
    larder_status status = LARDER_OK;
    larder_cursor cursor = {.catalog = layer->catalog};
    for (larder_listed file;
         status == LARDER_OK && (file = larder_copy_set_next(set, &cursor)).entry.head != NULL;) {
        const larder_asset asset = larder_asset_of_entry(layer, file.entry);
        larder_path path;
        work->cache_failed = false;
        if (!larder_is_path(larder_listed_path(file)) ||
            !larder_copy_set_directory(layer->copies, set, &path) ||
            !larder_path_append(&path, larder_listed_path(file))) {
            return larder_layer_damaged(layer, work->error);
        }
        status = extract(work, &asset, &path);
        status = status == LARDER_NOT_FOUND && !work->cache_failed ? LARDER_OK : status;
    }
    return status;
}

/* The old versions go first, since they may be what fills the cache. */
static larder_status renew_set(extraction *work, const larder_mounted *layer,
                               const larder_copy_set *set)
{
    larder_remove_old_copies(work->context, layer->copies, set);
    const larder_status status = extract_set(work, layer, set);
    return work->cache_failed ? LARDER_OK : status;
}

larder_status larder_extract_carried(larder_context *context, larder_mounted *layer,
                                     larder_error *error)
{
    larder_status status = larder_plan_copies(context, layer, error);
    if (layer->copies == NULL) {
        return status;
    }
    extraction work = {.context = context, .error = error};
    for (size_t i = 0; status == LARDER_OK && i < layer->copies->folder_count; i++) {
        status = renew_set(&work, layer, &layer->copies->folders[i]);
    }
    const larder_index *const changes = layer->catalog.changes;
    for (uint32_t i = 0; status == LARDER_OK && i < changes->file_count; i++) {
        const larder_index_entry file = larder_index_file_entry(changes, i);
        larder_copy_set set;
        if (larder_entry_has(file, LARDER_FILE_LOOSE) &&
            larder_find_copy_set(layer, (larder_name){larder_entry_name(file), file.length},
                                 &set) &&
            set.path.length == file.length) {
            status = renew_set(&work, layer, &set);
        }
    }
    return status;
}

/* ---- Real paths ------------------------------------------------------------------------------ */

/* A smaller copy is cheap to compare, and may be changed within one tick of the disk's clock. */
enum { LEAST_KNOWN_COPY_SIZE = 256 * 1024 };

/* What a layer lists cannot change, and a live file is taken not to until the next refresh. */
static uint64_t identify_asset(const larder_context *context, const larder_asset *asset)
{
    const bool is_live = larder_asset_is_live(asset);
    const uint64_t facts[] = {asset->key, is_live,
                              is_live ? larder_generation(context)
                                      : larder_asset_layer(asset)->serial};
    return larder_hash64(facts, sizeof facts);
}

/* 0 if the copy is gone. */
static uint64_t stamp_copy(const larder_path *path)
{
    larder_os_info info;
    if (larder_os_stat(path->text, &info, NULL) != LARDER_OK) {
        return 0;
    }
    const uint64_t facts[] = {info.size, info.device, info.inode, (uint64_t)info.modified,
                              (uint64_t)info.changed};
    return larder_hash64(facts, sizeof facts) | 1;
}

/* Fills in the rest of `copy` from its `asset`; or, if that is not to be recalled, keeps it. */
static void exchange_known_copy(larder_context *context, larder_known_copy *copy, bool recalls)
{
    larder_known_copies *const known = &context->known_copies;
    larder_os_lock(&context->lock);
    size_t i = 0;
    while (i < LARDER_COUNT(known->items) && known->items[i].asset != copy->asset) {
        i++;
    }
    const bool is_there = i < LARDER_COUNT(known->items);
    if (!recalls) {
        known->items[is_there ? i : known->next++ % LARDER_COUNT(known->items)] = *copy;
    } else if (is_there) {
        *copy = known->items[i];
    }
    larder_os_unlock(&context->lock);
}

/* CACHE/files/KEY/CONTENT.EXTENSION, so that the versions of one path lie together. */
static larder_status name_copy(larder_context *context, const larder_asset *asset,
                               const larder_hash *content, larder_path *path, larder_error *error)
{
    if (larder_extracted_path(asset, path)) {
        return LARDER_OK;
    }
    char hex[LARDER_HASH_HEX_SIZE];
    char below[sizeof "files/0123456789abcdef/" + sizeof hex];
    larder_hash_hex(content, hex);
    (void)snprintf(below, sizeof below, "files/%016llx/%s", (unsigned long long)asset->key, hex);
    const larder_status status =
        larder_find_place(context, LARDER_OS_CACHE, context->cache_directory, path, error);
    if (status == LARDER_OK &&
        !(larder_path_append(path, larder_name_of(below)) &&
          larder_path_append(path, larder_name_of(larder_extension(asset->path))))) {
        return larder_path_too_long(asset->path, error);
    }
    return status;
}

typedef struct file_versions {
    const larder_stack *stack;
    const larder_asset *asset;
    const char *wanted; /* the name of one of them */
    larder_path directory;
} file_versions;

static bool is_mounted_version(const file_versions *versions, const char *name)
{
    const larder_name path = {versions->asset->path, versions->asset->path_length};
    for (size_t i = 0; i < versions->stack->count; i++) {
        const larder_mounted *const layer = versions->stack->layers[i];
        larder_file file;
        char hex[LARDER_HASH_HEX_SIZE];
        if (!larder_layer_is_live(layer) &&
            larder_listed_record(larder_catalog_file(&layer->catalog, path, versions->asset->key),
                                 &file)) {
            larder_hash_hex(&file.content, hex);
            if (strncmp(name, hex, sizeof hex - 1) == 0) {
                return true;
            }
        }
    }
    return false;
}

static larder_status remove_old_version(void *user, const char *name, larder_kind kind)
{
    file_versions *const versions = user;
    const bool is_copy = kind == LARDER_FILE && name[0] != '.'; /* not another thread's draft */
    if (is_copy && strcmp(name, versions->wanted) != 0 && !is_mounted_version(versions, name)) {
        larder_path path = versions->directory;
        if (larder_path_append(&path, larder_name_of(name))) {
            (void)larder_os_remove(path.text, NULL); /* the next extraction tries again */
        }
    }
    return LARDER_OK;
}

/* Before the new one is written, since they may be what fills the cache. */
static LARDER_NOINLINE void remove_old_versions(const larder_context *context,
                                                const larder_asset *asset, const larder_path *copy)
{
    const size_t start = larder_base_start(larder_name_of_path(copy));
    file_versions versions = {
        .stack = &larder_current(context)->stack, .asset = asset, .wanted = copy->text + start};
    (void)larder_path_set(&versions.directory, (larder_name){copy->text, start});
    (void)larder_os_list(versions.directory.text, remove_old_version, &versions, NULL);
}

static larder_status give_copy(extraction *work, const larder_asset *asset, larder_path *path)
{
    larder_context *const context = work->context;
    const bool is_large = asset->size >= LEAST_KNOWN_COPY_SIZE;
    larder_known_copy copy = {.asset = identify_asset(context, asset)};
    if (is_large) {
        exchange_known_copy(context, &copy, true);
    }
    larder_status status = copy.stamp != 0
                               ? LARDER_OK
                               : larder_content_hash(context, asset, &copy.content, work->error);
    if (status == LARDER_OK) {
        status = name_copy(context, asset, &copy.content, path, work->error);
    }
    if (status != LARDER_OK || (copy.stamp != 0 && copy.stamp == stamp_copy(path))) {
        return status;
    }
    larder_copy_set set;
    if (!larder_is_extracted(asset, &set)) {
        remove_old_versions(context, asset, path);
    }
    status = extract(work, asset, path);
    if (status == LARDER_OK && is_large) {
        copy.stamp = stamp_copy(path);
        exchange_known_copy(context, &copy, false);
    }
    return status;
}

larder_status larder_real_path(larder_context *context, const larder_asset *asset,
                               larder_path *path, larder_error *error)
{
    /* Opening it proves that a file of its own is really there. */
    larder_content content;
    larder_status status = larder_content_open(context, asset, &content, error);
    if (status == LARDER_OK) {
        larder_content_close(&content);
        extraction work = {.context = context, .error = error};
        larder_copy_set set;
        if (larder_is_extracted(asset, &set) && larder_is_page(larder_name_of(asset->path))) {
            status = extract_set(&work, larder_asset_layer(asset), &set);
            (void)larder_extracted_path(asset, path);
        } else if (content.file.has_file && asset->origin != LARDER_ORIGIN_PACKED) {
            larder_disk_path(context, asset, path);
        } else {
            status = give_copy(&work, asset, path);
        }
    }
    if (status != LARDER_OK) {
        larder_path_cut(path, 0);
    }
    return status;
}
