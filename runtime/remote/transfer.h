/* Calling the transport: what to ask it for, what to do with the bytes, and when to try again. */
#ifndef LARDER_RUNTIME_REMOTE_TRANSFER_H
#define LARDER_RUNTIME_REMOTE_TRANSFER_H

#include "state.h"

larder_status larder_transfer_start(larder_remote *remote, larder_request request,
                                    larder_transfer **transfer, larder_error *error);
/* Into `remote->buffer`. */
larder_status larder_transfer_receive(larder_remote *remote, larder_transfer *transfer,
                                      larder_arrival *arrival, larder_error *error);
/* Makes it NULL, which it may be already. */
void larder_transfer_end(larder_remote *remote, larder_transfer **transfer);

/* Notes the failure of a transfer that started in this round: those that fail together count once.
 * False if a reader should not go on waiting. */
bool larder_retry_later(larder_remote *remote, unsigned round);
/* Milliseconds until the next try may start. */
uint32_t larder_retry_pause(const larder_remote *remote);

/* Brings pieces as far as can be done without waiting, and says whether anything came. */
bool larder_runs_step(larder_remote *remote);
void larder_runs_end(larder_remote *remote);

#endif
