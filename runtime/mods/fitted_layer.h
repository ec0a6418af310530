/* A layer that shows another one's files under the paths that a fit gives them. */
#ifndef LARDER_RUNTIME_MODS_FITTED_LAYER_H
#define LARDER_RUNTIME_MODS_FITTED_LAYER_H

#include "../context/context.h"
#include "fit.h"

/* Puts a fitted layer around one that is not yet in force, unless it fits as it is. After a
 * failure the caller still has its own. */
larder_status larder_fit_layer(larder_context *context, larder_mounted **layer,
                               larder_error *error);
/* NULL for a layer that fitted as it was. */
const larder_fit *larder_fit_of(const larder_mounted *layer);

#endif
