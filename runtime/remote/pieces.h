/* A remote pack's blocks: which are wanted, and which are in memory. */
#ifndef LARDER_RUNTIME_REMOTE_PIECES_H
#define LARDER_RUNTIME_REMOTE_PIECES_H

#include "state.h"

typedef struct larder_piece_range {
    larder_piece *first, *end;
} larder_piece_range;

larder_status larder_pieces_make(larder_remote *remote, larder_error *error);
void larder_pieces_release(larder_remote *remote);
/* Those that start within these bytes. It needs no lock. */
larder_piece_range larder_pieces_in(const larder_remote *remote, uint64_t offset, uint64_t size);

static inline bool larder_piece_has_arrived(const larder_piece *piece)
{
    return piece->bytes != NULL || piece->is_cached;
}

/* Whether a read can have it without waiting. */
static inline bool larder_piece_is_at_hand(const larder_remote *remote, const larder_piece *piece)
{
    return piece->bytes != NULL || (piece->is_cached && !remote->cache.shelves.answer_later);
}

static inline bool larder_piece_is_wanted(const larder_remote *remote, const larder_piece *piece)
{
    return (piece->holds > 0 || piece->is_wished) && !piece->has_failed &&
           !larder_piece_is_at_hand(remote, piece);
}

/* How urgent a piece is. Above these, one that is held ranks by its priority. */
#define LARDER_RANK_UNWANTED INT64_MIN
#define LARDER_RANK_BACKGROUND (INT64_MIN + 1)
#define LARDER_RANK_WISHED (INT64_MIN + 2)

int64_t larder_piece_rank(const larder_remote *remote, const larder_piece *piece);
/* Of the wanted pieces that nothing brings yet, those in the cache first; or NULL. */
static inline larder_piece *larder_most_urgent_piece(const larder_remote *remote)
{
    return remote->pieces.wanted_count > 0 ? remote->pieces.wanted[0] : NULL;
}
/* Call it after changing any of a piece's flags: it tells the driver and the piece's waiters. */
void larder_piece_changed(larder_remote *remote, larder_piece *piece);

void larder_piece_add_waiter(larder_piece *piece, larder_waiter *waiter);
/* Nothing happens to one that has been woken. */
void larder_wake_waiter(larder_waiter *waiter);

void larder_piece_hold(larder_remote *remote, larder_piece *piece, int priority);
void larder_piece_let_go(larder_remote *remote, larder_piece *piece);
void larder_piece_wish(larder_remote *remote, larder_piece *piece);
/* Tells its holders that it will not come, for the reason in `remote->failure`. */
void larder_piece_fail(larder_remote *remote, larder_piece *piece);
void larder_piece_set_cached(larder_remote *remote, larder_piece *piece, bool is_cached);

/* Checks the bytes as a read would. It is called without the lock. */
larder_status larder_piece_verify(larder_remote *remote, const larder_piece *piece,
                                  const uint8_t *bytes, larder_error *error);
/* Takes verified bytes over, and holds the piece for the caller. */
void larder_piece_install(larder_remote *remote, larder_piece *piece, uint8_t *bytes);

#endif
