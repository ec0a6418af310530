/* Refusing aliases from --merge-copies whose files are no longer copies of one another. */
#ifndef LARDER_PACKER_PACK_STALE_MERGES_H
#define LARDER_PACKER_PACK_STALE_MERGES_H

#include "pack_rules.h"

/* Takes the whole source, before any selection. */
larder_status refuse_stale_merges(const pack_options *options, const pack_rules *rules,
                                  const pack_source *source, larder_error *error);

#endif
