/* An AAssetManager as a virtual root, and as the source of packs. */
#ifndef _LARGEFILE64_SOURCE
#define _LARGEFILE64_SOURCE /* off64_t, where the tests build this without Android's C library */
#endif

#include <larder/android.h>

#include "../../common/error.h"
#include "../../common/platform/platform.h"
#include "../context/options.h"
#include "../mount/mount.h"

#include <android/asset_manager.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define ROOT_NAME "assets/"

/* ---- Reading one asset ----------------------------------------------------------------------- */

enum { MAX_READ = 1 << 30 }; /* AAsset_read counts in an int */

/* An AAsset has one position, and a reader may be called from several threads. */
typedef struct shared_asset {
    AAsset *asset;
    larder_os_mutex mutex;
} shared_asset;

static larder_status read_at(AAsset *asset, uint64_t offset, char *buffer, size_t size)
{
    if (AAsset_seek64(asset, (off64_t)offset, SEEK_SET) < 0) {
        return LARDER_IO_ERROR;
    }
    while (size > 0) {
        const int count = AAsset_read(asset, buffer, size < MAX_READ ? size : MAX_READ);
        if (count <= 0) {
            return count == 0 ? LARDER_TRUNCATED : LARDER_IO_ERROR;
        }
        buffer += count;
        size -= (size_t)count;
    }
    return LARDER_OK;
}

static larder_status read_asset(void *user, uint64_t offset, void *buffer, size_t size)
{
    shared_asset *const shared = user;
    larder_os_lock(&shared->mutex);
    const larder_status status = read_at(shared->asset, offset, buffer, size);
    larder_os_unlock(&shared->mutex);
    return status;
}

static void close_asset(void *user)
{
    shared_asset *const shared = user;
    AAsset_close(shared->asset);
    larder_os_mutex_destroy(&shared->mutex);
    free(shared);
}

/* ---- The root -------------------------------------------------------------------------------- */

/* Every mode but this one may inflate a whole compressed file at its first read. */
static AAsset *find_asset(AAssetManager *manager, const char *path)
{
    return path[0] != '\0' ? AAssetManager_open(manager, path, AASSET_MODE_STREAMING) : NULL;
}

static larder_status open_asset(void *manager, const char *path, larder_reader *reader)
{
    AAsset *const asset = find_asset(manager, path);
    if (asset == NULL) {
        return LARDER_NOT_FOUND;
    }
    shared_asset *const shared = malloc(sizeof *shared);
    if (shared == NULL) {
        AAsset_close(asset);
        return LARDER_NO_MEMORY;
    }
    shared->asset = asset;
    larder_os_mutex_init(&shared->mutex);
    *reader = (larder_reader){(uint64_t)AAsset_getLength64(asset), read_asset, close_asset, shared};
    return LARDER_OK;
}

/* Android opens any name as a directory, so only a file in it shows that it exists. Without `add`,
 * that is all that is found out. */
static larder_status list_assets(void *manager, const char *path, larder_entry_fn add, void *sink)
{
    AAssetDir *const directory = AAssetManager_openDir(manager, path);
    if (directory == NULL) {
        return LARDER_NOT_FOUND;
    }
    const char *name = AAssetDir_getNextFileName(directory);
    larder_status status = name != NULL || path[0] == '\0' ? LARDER_OK : LARDER_NOT_FOUND;
    while (add != NULL && name != NULL && status == LARDER_OK) {
        status = add(sink, name, LARDER_FILE);
        name = AAssetDir_getNextFileName(directory);
    }
    AAssetDir_close(directory);
    return status;
}

static larder_status test_asset(void *manager, const char *path, larder_kind *kind, uint64_t *size)
{
    AAsset *const asset = find_asset(manager, path);
    if (asset == NULL && *kind == LARDER_FILE) {
        return LARDER_NOT_FOUND; /* only a file is wanted, and opening a directory scans each APK */
    }
    if (asset == NULL) {
        *kind = LARDER_DIRECTORY;
        *size = 0;
        return path[0] == '\0' ? LARDER_OK : list_assets(manager, path, NULL, NULL);
    }
    *kind = LARDER_FILE;
    *size = (uint64_t)AAsset_getLength64(asset);
    AAsset_close(asset);
    return LARDER_OK;
}

larder_virtual_root larder_android_root(AAssetManager *manager)
{
    return (larder_virtual_root){test_asset, open_asset, list_assets, manager};
}

/* ---- Contexts and packs ---------------------------------------------------------------------- */

larder_status larder_android_open(AAssetManager *manager, const larder_options *options,
                                  larder_context **context, larder_error *error)
{
    if (context != NULL) {
        *context = NULL;
    }
    if (manager == NULL) {
        return LARDER_FAIL(error, LARDER_INVALID_ARGUMENT, NULL, "the asset manager is NULL");
    }
    larder_options own;
    const larder_status status = larder_copy_open_options(&own, options, error);
    if (status != LARDER_OK) {
        return status;
    }
    const larder_virtual_root root = larder_android_root(manager);
    own.virtual_root = &root;
    own.root = own.root != NULL ? own.root : ROOT_NAME;
    return larder_open(&own, context, error);
}

static larder_status find_range(AAssetManager *manager, const char *path, const char *label,
                                larder_range *range, larder_error *error)
{
    AAsset *const asset = find_asset(manager, path);
    if (asset == NULL) {
        return LARDER_FAIL(error, LARDER_NOT_FOUND, label, "the APK holds no such file");
    }
    off64_t offset = 0;
    off64_t size = 0;
    const int descriptor = AAsset_openFileDescriptor64(asset, &offset, &size);
    AAsset_close(asset);
    if (descriptor < 0) {
        const char *const extension = larder_extension(path);
        const char *const ending = extension[0] != '\0' ? extension + 1 : path;
        return LARDER_FAIL(
            error, LARDER_NOT_RAW, label,
            "the APK has compressed this pack; add `androidResources { noCompress "
            "+= \"%s\" }` to the android block of build.gradle, or give aapt `-0 %s`",
            ending, ending);
    }
    *range = (larder_range){descriptor, (uint64_t)offset, (uint64_t)size};
    return LARDER_OK;
}

larder_status larder_android_mount(larder_context *context, AAssetManager *manager,
                                   const char *path, const larder_mount_options *options,
                                   larder_layer *layer, larder_error *error)
{
    if (layer != NULL) {
        *layer = 0;
    }
    if (manager == NULL || path == NULL) {
        return LARDER_FAIL(error, LARDER_INVALID_ARGUMENT, path, "the %s is NULL",
                           manager == NULL ? "asset manager" : "path");
    }
    char label[sizeof ROOT_NAME + LARDER_MAX_NAME];
    (void)snprintf(label, sizeof label, ROOT_NAME "%s", path);
    larder_mount_options own;
    larder_status status = larder_copy_mount_options(&own, options, error);
    own.label = own.label != NULL ? own.label : label;
    own.map = true; /* an installed APK never changes */

    larder_range range = {0};
    if (status == LARDER_OK) {
        status = find_range(manager, path, own.label, &range, error);
    }
    if (status == LARDER_OK) {
        status = larder_mount_range_at(context, &range, path, &own, layer, error);
        larder_os_close(&(larder_os_file){.handle = range.descriptor});
    }
    return status;
}
