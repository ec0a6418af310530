/* What the updater needs of a fold beyond <larder/delta.h>. */
#ifndef LARDER_RUNTIME_DELTA_FOLD_H
#define LARDER_RUNTIME_DELTA_FOLD_H

#include <larder/delta.h>

#include "../storage/pack.h"

/* Before the first step: folds over a pack that need not be mounted, and opens the patches with
 * this keyring, which may be NULL. The pack is retained, and its loose files lie beside `path`. */
void larder_fold_over(larder_folding *fold, larder_pack *base, const char *path,
                      const larder_keyring *keyring);

#endif
