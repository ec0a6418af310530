/* pack --thin: keeping only the variants that the rules lead to. */
#ifndef LARDER_PACKER_PACK_THIN_H
#define LARDER_PACKER_PACK_THIN_H

#include "pack_rules.h"

/* Fills `kept`, which has a flag for each of the source's files. */
larder_status thin_choose(const pack_options *options, const pack_rules *rules,
                          const pack_source *source, bool *kept, larder_error *error);

#endif
