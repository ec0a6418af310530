/* Reading the files of an inventory, and no more of them than the findings need. */
#ifndef LARDER_PACKER_CHECK_CONTENT_HASHES_H
#define LARDER_PACKER_CHECK_CONTENT_HASHES_H

#include "../references/graph/inventory.h"
#include "options.h"

/* Gives each file its content hash, or a fault. */
void examine_contents(const check_options *options, inventory *assets);
/* A row for each content hash, with its files in order. Empty files and Git LFS pointers have
 * none. Release it with table_release. */
table files_by_content(const inventory *assets);

#endif
