/* Walking a source's tree, and deciding what of it goes into the pack. */
#ifndef LARDER_PACKER_PACK_WALK_H
#define LARDER_PACKER_PACK_WALK_H

#include "source.h"

/* Adds the files under `top`, which is that of the source's last tree, in any order. If the
 * --loose-to folder is among them, `copies` gets its path, which ends in '/'; otherwise NULL. */
larder_status walk_source(const pack_options *options, const larder_os_entry *top,
                          pack_source *source, const char **copies, larder_error *error);

#endif
