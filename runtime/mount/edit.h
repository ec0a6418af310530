/* Putting a finished layer in force. All I/O is done by then, so the lock is held only briefly. */
#ifndef LARDER_RUNTIME_MOUNT_EDIT_H
#define LARDER_RUNTIME_MOUNT_EDIT_H

#include "../context/context.h"

/* Adds a layer, or with `options->replace` puts it in that one's place; without a layer, removes
 * that one. If `base` is given, the layer that goes must still have that pack. It takes `add` over,
 * also when it fails, and tells `options->on_change`. `id` may be NULL. */
larder_status larder_edit_layers(larder_context *context, larder_mounted *add,
                                 const larder_mount_options *options, const larder_pack *base,
                                 larder_layer *id, larder_error *error);

/* From now on this layer, and any that takes its place, takes a patch only from a mount that names
 * it in `replace`. So a mod that is a patch cannot displace an updater's release. */
void larder_hold_layer(larder_context *context, larder_layer id);

static inline larder_status larder_not_mounted(larder_layer id, larder_error *error)
{
    return LARDER_FAIL(error, LARDER_INVALID_ARGUMENT, NULL, "layer %lu is not mounted",
                       (unsigned long)id);
}

#endif
