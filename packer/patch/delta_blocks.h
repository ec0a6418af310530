/* Writing a new file's blocks into a delta, as copies from older files and literals. */
#ifndef LARDER_PACKER_PATCH_DELTA_BLOCKS_H
#define LARDER_PACKER_PATCH_DELTA_BLOCKS_H

#include "base_blocks.h"
#include "delta_parts.h"
#include "matcher.h"

typedef struct delta_blocks {
    delta_parts *parts;
    file_reader older;
    file_reader newer;
    cli_base_blocks base;
    cli_matcher matcher;
    size_t absent_count; /* of older loose files that would have served */
    const char *first_absent;

    const larder_file *file;
    const larder_file *source; /* NULL if there is none to match against */
    bool is_copy;              /* of that source */
    uint64_t shift;            /* from the file to the source at the last match, modulo 2^64 */
    const larder_file *copied; /* the file of the last copy, */
    uint64_t copied_to;        /* and where that ended */
} delta_blocks;

/* It must not be moved. Close it after a failure too. */
larder_status delta_blocks_open(delta_blocks *blocks, const patch_options *options,
                                const cli_versions *versions, delta_parts *parts,
                                larder_error *error);
void delta_blocks_close(delta_blocks *blocks);

/* `source` is the one that the file's record names, or NULL. */
larder_status delta_put_blocks(delta_blocks *blocks, const larder_file *file,
                               const larder_file *source, larder_error *error);

#endif
