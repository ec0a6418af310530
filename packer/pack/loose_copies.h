/* Putting the loose files where the game will look for them. */
#ifndef LARDER_PACKER_PACK_LOOSE_COPIES_H
#define LARDER_PACKER_PACK_LOOSE_COPIES_H

#include "../../common/format/index.h"
#include "pack_source.h"

typedef struct loose_file {
    source_file from;
    larder_hash content;
} loose_file;

/* The work of --loose-to. Without that option, each step does nothing. */
typedef struct loose_copies {
    const pack_options *options;
    const pack_source *source;
    LIST_OF(loose_file) files;
    output_folder folder;
} loose_copies;

output_folder loose_folder(const pack_options *options);

/* Refuses to replace what is not an earlier copy. `files` has one record for each of the source's.
 * The plan outlasts source_drop_list. */
larder_status loose_plan(const pack_options *options, const pack_source *source,
                         const larder_file *files, loose_copies *copies, larder_error *error);
/* A copy that is already right is left untouched. */
larder_status loose_copy(loose_copies *copies, larder_error *error);
/* Unless `keep` is set, it takes the copies back. Zeroes are fine. */
void loose_close(loose_copies *copies, bool keep);

#endif
