/* A live directory as a layer: the root, or one that was mounted. */
#ifndef LARDER_RUNTIME_LAYER_DIRECTORY_LAYER_H
#define LARDER_RUNTIME_LAYER_DIRECTORY_LAYER_H

#include "../storage/disk.h"
#include "layer.h"

/* The placement's path is the directory, and ends in '/'. NULL if memory ran out. */
larder_mounted *larder_directory_layer_new(larder_disk *disk, const larder_placement *place);

/* A layer's `find` and `list`, for an absolute path that lies in no layer. Its first `trusted`
 * bytes are taken as they are spelled. */
larder_status larder_find_on_disk(larder_disk *disk, size_t trusted, larder_attempt *attempt,
                                  larder_asset *asset, larder_error *error);
larder_status larder_list_on_disk(larder_disk *disk, size_t trusted, larder_lister *lister,
                                  larder_error *error);

/* Gives a live asset another path, and so another key. */
void larder_set_asset_path(larder_asset *asset, larder_name path);

#endif
