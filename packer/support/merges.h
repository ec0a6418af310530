/* The record that --merge-copies keeps in its dictionary, by which `pack` notices that a merge no
 * longer holds. Under "metadata", "merged" gives each redirected name what it stood for before. */
#ifndef LARDER_PACKER_SUPPORT_MERGES_H
#define LARDER_PACKER_SUPPORT_MERGES_H

#include "../../runtime/plist/entries.h"

#define MERGES_GENERATOR "larder check --merge-copies"

/* The record in the dictionary at `path`, to release with plist_free. NULL if --merge-copies did
 * not write that file. */
plist_t merges_read(const char *path);

#endif
