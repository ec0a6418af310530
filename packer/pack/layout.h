/* The order in which the files' data lies in the pack. It plays no part in the id. */
#ifndef LARDER_PACKER_PACK_LAYOUT_H
#define LARDER_PACKER_PACK_LAYOUT_H

#include "../../common/format/index_build.h"
#include "pack_source.h"

typedef struct pack_layout {
    uint32_t *files;     /* every file's number, in that order */
    uint8_t *treatments; /* each a pack_treatment, by file number */
    uint64_t bytes_to_compress;
    size_t ordered; /* how many at the start of `files` --order has placed */
} pack_layout;

/* Release it after a failure too. */
larder_status layout_plan(const pack_options *options, const larder_index_plan *rules,
                          const pack_source *source, pack_layout *layout, larder_error *error);
void layout_release(pack_layout *layout);

#endif
