/* Replaying a patch, which is the patched pack's `newest`: the patched pack's files are made anew,
 * a little at a time, from the older ones and the patch. */
#ifndef LARDER_RUNTIME_DELTA_REPLAY_H
#define LARDER_RUNTIME_DELTA_REPLAY_H

#include "patched.h"

typedef struct larder_replay {
    larder_patched *patched;
    const larder_placed_file *older;
    uint32_t older_count;
    uint32_t passed;     /* of the older files */
    larder_spool *spool; /* for the blocks that a delta makes */
    bool is_done;
} larder_replay;

/* A patch that carries whole blocks, folded or not. They stay where they are. */
typedef struct larder_patch_replay {
    uint32_t next_record;
    uint32_t first_placed;
    larder_digest_table table;
} larder_patch_replay;

larder_status larder_patch_replay_begin(larder_replay *replay, larder_patch_replay *patch,
                                        larder_error *error);
larder_status larder_patch_replay_next(larder_replay *replay, larder_patch_replay *patch,
                                       larder_error *error);

/* A delta. One of these serves for any number of them. */
typedef struct larder_delta_replay larder_delta_replay;

larder_delta_replay *larder_delta_replay_new(larder_replay *replay);
larder_status larder_delta_replay_begin(larder_delta_replay *delta, larder_error *error);
larder_status larder_delta_replay_next(larder_delta_replay *delta, larder_error *error);
void larder_delta_replay_free(larder_delta_replay *delta); /* NULL is fine */

#endif
