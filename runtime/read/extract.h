/* Copies of assets in the cache directory, for players that open paths themselves. */
#ifndef LARDER_RUNTIME_READ_EXTRACT_H
#define LARDER_RUNTIME_READ_EXTRACT_H

#include "copies.h"

/* Extracts the loose files that a layer's patch touches, before it is mounted. A cache that cannot
 * be written to is no failure: larder_real_path tries again. The caller holds a pin. */
larder_status larder_extract_carried(larder_context *context, larder_mounted *layer,
                                     larder_error *error);
/* Writes the asset to this path in one step, unless the file there holds it already. */
larder_status larder_extract_to(larder_context *context, const larder_asset *asset,
                                const larder_path *path, larder_error *error);

#endif
