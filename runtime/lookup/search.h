/* The whole rule for resolving a name. resolve.c takes short cuts past it where the indexes alone
 * give the same answer. */
#ifndef LARDER_RUNTIME_LOOKUP_SEARCH_H
#define LARDER_RUNTIME_LOOKUP_SEARCH_H

#include "../context/context.h"

typedef struct larder_query {
    larder_name name; /* as typed */
    uint64_t hash;
    larder_candidate_fn visit; /* if set, told every candidate; the answer is then of no use */
    void *user;
} larder_query;

/* In both, a miss is left undescribed. */

/* In the current state. An answer that needed the disk is remembered, and lent from there. */
larder_status larder_search(larder_context *context, const larder_query *query,
                            larder_memo_answer *answer, larder_error *error);
/* In any state. The strings of a live asset are left in `attempt`. */
larder_status larder_search_state(const larder_state *state, const larder_query *query,
                                  larder_attempt *attempt, larder_memo_answer *answer,
                                  larder_error *error);

#endif
