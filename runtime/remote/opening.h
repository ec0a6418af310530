/* Opening a remote pack: its size, its tail, its index, and what the cache has of it. */
#ifndef LARDER_RUNTIME_REMOTE_OPENING_H
#define LARDER_RUNTIME_REMOTE_OPENING_H

#include "state.h"

/* Goes on as far as it can without waiting, and says whether it got anywhere. */
bool larder_opening_step(larder_remote *remote);
/* LARDER_NOT_READY, or how it ended. */
larder_status larder_opening_status(const larder_remote *remote, larder_error *error);
/* Serves larder_pack_open. False if the range is neither in the tail nor the index. */
bool larder_opening_read(const larder_remote *remote, uint64_t offset, void *buffer, size_t size);

#endif
