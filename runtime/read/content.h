/* The bytes of one asset, wherever they are: in blocks of a pack and its patch, or in a file. */
#ifndef LARDER_RUNTIME_READ_CONTENT_H
#define LARDER_RUNTIME_READ_CONTENT_H

#include "../context/context.h"

/* Once this succeeds, the blocks vouch for `size`, so it is safe to allocate. The packs and the
 * path are borrowed from the asset. */
larder_status larder_content_open(larder_context *context, const larder_asset *asset,
                                  larder_content *content, larder_error *error);
void larder_content_close(const larder_content *content);

/* Finds where the nth block's bytes are: a patch may point on into its base. */
larder_status larder_content_block(const larder_content *content, uint32_t nth,
                                   larder_block_ref *ref, larder_error *error);
/* The block that holds the byte at `position`, which is less than the size. */
larder_status larder_content_block_at(const larder_content *content, uint64_t position,
                                      larder_block_ref *ref, larder_error *error);

/* Whether it is a file of its own, rather than inside its layer; and where that file is. */
bool larder_asset_is_on_disk(const larder_asset *asset);
void larder_disk_path(const larder_context *context, const larder_asset *asset, larder_path *path);

#endif
