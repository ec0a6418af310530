/* Writing a patched pack as one patch over its base, in small turns. */
#ifndef LARDER_RUNTIME_DELTA_FOLDED_H
#define LARDER_RUNTIME_DELTA_FOLDED_H

#include "patched.h"

typedef struct larder_folded {
    larder_patched *patched;
    larder_spool *output;
    uint32_t next_item;
    uint32_t next_in_base;
    uint32_t next_placed; /* of that file */
    larder_file_digest digest;

    larder_buffer records;
    larder_buffer blocks;
    larder_buffer block_digests;
    larder_buffer file_digests;
    size_t table_written;
    bool is_done; /* written and checked, but not committed */
} larder_folded;

/* The output may hold placed blocks of the patched pack already. */
larder_folded larder_folded_begin(larder_patched *patched, larder_spool *output);
larder_status larder_folded_turn(larder_folded *folded, larder_error *error);
void larder_folded_release(larder_folded *folded); /* zeroes are fine */

#endif
