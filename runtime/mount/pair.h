/* Mounting a pack together with its patch. */
#ifndef LARDER_RUNTIME_MOUNT_PAIR_H
#define LARDER_RUNTIME_MOUNT_PAIR_H

#include <larder/larder.h>

/* As larder_mount of each in turn, but in one step: the pack is never in force without the patch,
 * which may not be a delta. */
larder_status larder_mount_pair(larder_context *context, const char *pack_path,
                                const char *patch_path, const larder_mount_options *options,
                                larder_error *error);

#endif
