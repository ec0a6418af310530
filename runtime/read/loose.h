/* Where a pack's loose files are: beside the pack, or else under the root. A path here is from the
 * root, mount point included, and the layer's catalog lists it as loose. */
#ifndef LARDER_RUNTIME_READ_LOOSE_H
#define LARDER_RUNTIME_READ_LOOSE_H

#include "../context/state.h"

/* It asks the disk only for a pack that lies elsewhere than in the root. */
void larder_loose_path(const larder_state *state, const larder_mounted *layer, larder_name path,
                       larder_path *on_disk);
/* The reverse, for a clean absolute name: whether it is a file beside a pack that the path finds.
 */
bool larder_is_beside_pack(const larder_state *state, larder_name name, larder_name *path);

/* Whether the root's file at this path is one that a mounted patch has taken from its pack. */
bool larder_is_removed_loose(const larder_state *state, larder_name path);

/* Refuses a file that holds what another mounted pack lists at that path. */
larder_status larder_open_loose(const larder_state *state, const larder_mounted *layer,
                                larder_name path, larder_source *file, larder_error *error);
/* The same check alone, for one who opens it later. It reads only where there is such a pack. */
larder_status larder_check_loose(const larder_state *state, const larder_mounted *layer,
                                 larder_name path, larder_error *error);

#endif
