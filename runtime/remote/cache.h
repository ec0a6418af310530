/* What remote packs keep on their shelves, and what they give up to stay within the limit.
 *
 * All of a game's packs share one cache, unless they are given a `cache_name`. A block or an index
 * is named after its contents, so a version finds what it shares with any other. For each URL there
 * is also a record: which version was last opened there, when, and which items it is made of.
 *
 * Without shelves nothing is found, and nothing is kept. */
#ifndef LARDER_RUNTIME_REMOTE_CACHE_H
#define LARDER_RUNTIME_REMOTE_CACHE_H

#include "pieces.h"

/* These two need no lock. */
larder_status larder_cache_open(larder_remote *remote, larder_error *error);
void larder_cache_close(larder_remote *remote);

static inline bool larder_has_cache(const larder_remote *remote)
{
    return remote->cache.shelves.count > 0;
}

/* These three are as a shelf's `get`. The first two give the version that was last opened. */
larder_status larder_cache_get_record(larder_remote *remote, larder_pack_end *end);
larder_status larder_cache_get_tail_of_1_1(larder_remote *remote, larder_pack_end *end);
larder_status larder_cache_get_index(larder_remote *remote, size_t shelf, uint8_t **bytes);

/* Makes the pack the one that was used last, and a recount due. */
void larder_cache_renew(larder_remote *remote);
/* Makes a recount due if the system has cleared what it takes to open the pack offline. */
void larder_cache_check(larder_remote *remote);
/* If one is due: learns which pieces are cached, and keeps what it takes to open this version
 * again. While it is LARDER_NOT_READY, nothing may be stored. */
larder_status larder_cache_recount(larder_remote *remote, larder_error *error);
/* Whether every piece would fit at once. */
bool larder_cache_can_hold_all(const larder_remote *remote);

/* Brings a cached piece into memory. One that is gone or damaged stops being cached, which is no
 * failure. It may be LARDER_NOT_READY. */
larder_status larder_cache_load(larder_remote *remote, larder_piece *piece);
/* `bytes` are the piece's, and must stay while the lock is given up. */
larder_status larder_cache_store(larder_remote *remote, larder_piece *piece, const uint8_t *bytes,
                                 larder_error *error);

#endif
