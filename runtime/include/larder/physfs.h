/* Packs as PhysicsFS archives. A game adds one call:
 *
 *     PHYSFS_init(argv[0]);
 *     larder_physfs_register();
 *     PHYSFS_mount("game.lpak", NULL, 1);
 *
 * Both calls return nonzero on success, and otherwise set PhysicsFS's error code. */
#ifndef LARDER_PHYSFS_H
#define LARDER_PHYSFS_H

#include <larder/larder.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Registers the archiver for the extension "lpak", until PHYSFS_deinit. */
LARDER_API int larder_physfs_register(void);

/* After that, mounts a whole context, with its patches, keys and rules, as PHYSFS_mount would an
 * archive. `name` is for PHYSFS_unmount, which must come before larder_close. */
LARDER_API int larder_physfs_mount(larder_context *context, const char *name,
                                   const char *mount_point, int append);

#ifdef __cplusplus
}
#endif

#endif
