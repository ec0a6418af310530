/* Making a pack: listing the source, then writing its contents and its index. */
#ifndef LARDER_PACKER_PACK_MAKE_PACK_H
#define LARDER_PACKER_PACK_MAKE_PACK_H

#include "contents.h"
#include "images.h"
#include "largest_parts.h"
#include "selection.h"

typedef struct pack_summary {
    uint64_t hidden_files; /* by those of a later source */
    file_tally dropped[SELECT_STEPS];
    uint64_t ordered_files;
    int level;
    int earlier_level;     /* of the pack that was replaced, or 0 */
    images_summary images; /* release it, even after a failure */
    pack_contents contents;
    cli_written written;
    bool is_too_large;     /* for --max-size; then nothing has been replaced */
    largest_parts largest; /* with --max-size */
} pack_summary;

larder_status pack_make(const pack_options *options, pack_summary *summary, larder_error *error);

#endif
