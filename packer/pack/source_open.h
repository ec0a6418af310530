/* Listing a source. One walk serves directories and archives, so the two skip, follow and refuse
 * the same things. */
#ifndef LARDER_PACKER_PACK_SOURCE_OPEN_H
#define LARDER_PACKER_PACK_SOURCE_OPEN_H

#include "pack_source.h"

/* Fails at once if a SOURCE is missing, or --folder has no archive. */
larder_status source_check_operands(const pack_options *options, larder_error *error);

/* Lists the sources without junk, excluded files, private keys, or what this run writes. Close it
 * after a failure too. */
larder_status source_open(const pack_options *options, pack_source *source, larder_error *error);

#endif
