/* Changing the layers, for the files here and for libraries that bring packs of their own. */
#ifndef LARDER_RUNTIME_MOUNT_MOUNT_H
#define LARDER_RUNTIME_MOUNT_MOUNT_H

#include "../context/context.h"

/* As larder_mount, for a pack or a patch that is open already. It takes the reference over, also
 * when it fails. `options` and `layer` may be NULL. */
larder_status larder_mount_pack(larder_context *context, larder_pack *pack,
                                const larder_mount_options *options, larder_layer *layer,
                                larder_error *error);
/* As larder_mount, on these terms. What later replaces the layer by its path has them too. */
larder_status larder_mount_mod(larder_context *context, const char *path,
                               const larder_mount_options *options, const larder_mod_terms *terms,
                               larder_layer *layer, larder_error *error);
/* As larder_mount_range, for a file that the virtual root also serves, at this path from its top.
 */
larder_status larder_mount_range_at(larder_context *context, const larder_range *range,
                                    const char *path, const larder_mount_options *options,
                                    larder_layer *layer, larder_error *error);
/* As larder_mount of each in turn, but in one step: the pack is never in force without the patch,
 * which may not be a delta. */
larder_status larder_mount_pair(larder_context *context, const char *pack_path,
                                const char *patch_path, const larder_mount_options *options,
                                larder_error *error);

#endif
