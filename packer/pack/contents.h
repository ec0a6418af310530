/* Reading, hashing, cutting and compressing every file on all threads, and writing each distinct
 * content once. */
#ifndef LARDER_PACKER_PACK_CONTENTS_H
#define LARDER_PACKER_PACK_CONTENTS_H

#include "../write/encoder.h"
#include "../write/writer.h"
#include "layout.h"

typedef struct pack_contents {
    /* These have an item for each of the source's files. */
    larder_file *files; /* ready for the index */
    uint64_t *shipped;  /* the bytes that it adds to the pack, or beside it */
    uint8_t *suspects;  /* a suspect_kind */

    file_tally all;
    file_tally loose;
    file_tally duplicates; /* the copies that were not stored again */
    uint64_t block_count;
    uint64_t reused_blocks;
} pack_contents;

/* Release the contents after a failure too. */
larder_status contents_write(const pack_options *options, const pack_source *source,
                             const pack_layout *layout, pack_encoder *encoder, cli_writer *writer,
                             pack_contents *contents, larder_error *error);
/* Frees the arrays, and leaves the figures. */
void contents_release(pack_contents *contents);

#endif
