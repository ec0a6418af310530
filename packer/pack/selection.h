/* Narrowing a source down to one bundle. */
#ifndef LARDER_PACKER_PACK_SELECTION_H
#define LARDER_PACKER_PACK_SELECTION_H

#include "pack_rules.h"

/* In the order in which they apply. Each sees only what those before it have left. */
typedef enum selection_step {
    SELECT_WANTED, /* --include and --needed-by */
    SELECT_THIN,
    SELECT_EXCEPT,
    SELECT_STEPS
} selection_step;

bool selection_takes(const pack_options *options, selection_step step);
/* Takes files out of the source, and tallies them for each step. */
larder_status selection_apply(const pack_options *options, const pack_rules *rules,
                              pack_source *source, file_tally dropped[SELECT_STEPS],
                              larder_error *error);

#endif
