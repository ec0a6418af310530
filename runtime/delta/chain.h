/* Leading a patched pack from its base through one patch after another, in small turns. */
#ifndef LARDER_RUNTIME_DELTA_CHAIN_H
#define LARDER_RUNTIME_DELTA_CHAIN_H

#include "replay.h"

/* It points into itself, so it must not be moved. */
typedef struct larder_chain {
    larder_patched patched;
    larder_buffer older;
    larder_replay replay;
    larder_patch_replay patch;
    larder_delta_replay *delta;
} larder_chain;

/* The first turns list the base's files. Release it after a failure too; zeroes are fine. */
larder_status larder_chain_open(larder_chain *chain, const larder_patched_options *options,
                                larder_pack *base, larder_error *error);
void larder_chain_release(larder_chain *chain);

/* Whether the patched pack is whole, and another patch may be added. */
static inline bool larder_chain_is_idle(const larder_chain *chain)
{
    return chain->replay.is_done;
}

/* Retains the patch, which need not be proven yet. The spool takes the blocks that a delta makes,
 * and must outlast the chain. */
larder_status larder_chain_add(larder_chain *chain, larder_pack *patch, larder_spool *spool,
                               larder_error *error);
/* Goes on with a chain that is not idle, by a file's record or a block. */
larder_status larder_chain_turn(larder_chain *chain, larder_error *error);

#endif
