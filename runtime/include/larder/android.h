/* Larder on Android: the APK's assets/ as the root, and packs read in place inside the APK.
 *
 *     larder_android_open(manager, &options, &assets, &error);
 *     larder_android_mount(assets, manager, "game.lpak", NULL, NULL, &error);
 *
 * The manager must outlive the context: keep a global reference to its Java object. Link
 * larder::android. */
#ifndef LARDER_ANDROID_H
#define LARDER_ANDROID_H

#include <larder/larder.h>

#ifdef __cplusplus
extern "C" {
#endif

struct AAssetManager;

/* larder_open, with the APK's assets as a virtual root whose name is "assets/" unless `root` gives
 * another. `options` may be NULL; saving and extracting need its `writable_directory`. */
LARDER_API larder_status larder_android_open(struct AAssetManager *manager,
                                             const larder_options *options,
                                             larder_context **context, larder_error *error);

/* Mounts a pack or a patch by its path under assets/, without copying it. One that the APK has
 * compressed is LARDER_NOT_RAW. `options` and `layer` may be NULL. */
LARDER_API larder_status larder_android_mount(larder_context *context,
                                              struct AAssetManager *manager, const char *path,
                                              const larder_mount_options *options,
                                              larder_layer *layer, larder_error *error);

/* The root that larder_android_open uses. Android names only the files of a directory, so this
 * root lists no subdirectories, and sees a directory only if a file lies directly in it. */
LARDER_API larder_virtual_root larder_android_root(struct AAssetManager *manager);

#ifdef __cplusplus
}
#endif

#endif
