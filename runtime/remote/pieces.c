/* A remote pack's blocks: which are wanted, and which are in memory. */
#include "pieces.h"

#include <limits.h>
#include <stdlib.h>

/* ---- The table ------------------------------------------------------------------------------- */

static int compare_offsets(const void *left, const void *right)
{
    const larder_piece *const a = left;
    const larder_piece *const b = right;
    return (a->offset > b->offset) - (a->offset < b->offset);
}

/* Sorts them, and keeps one of those that share their bytes. False if any others overlap. */
static bool put_in_order(larder_pieces *pieces, size_t count)
{
    qsort(pieces->all, count, sizeof *pieces->all, compare_offsets);
    uint64_t end = 0;
    for (size_t i = 0; i < count; i++) {
        const larder_piece piece = pieces->all[i];
        if (piece.offset >= end) {
            pieces->all[pieces->count++] = piece;
            pieces->missing_size += piece.size;
            end = piece.offset + piece.size;
        } else if (piece.offset != pieces->all[pieces->count - 1].offset ||
                   piece.offset + piece.size != end) {
            return false;
        }
    }
    return true;
}

larder_status larder_pieces_make(larder_remote *remote, larder_error *error)
{
    larder_pieces *const pieces = &remote->pieces;
    const larder_pack *const pack = remote->pack;
    const uint64_t room = (uint64_t)pack->index.block_count + 1;
    pieces->all = larder_allocate(remote->allocator, room * sizeof(larder_piece));
    pieces->wanted = larder_allocate(remote->allocator, room * sizeof(larder_piece *));
    if (pieces->all == NULL || pieces->wanted == NULL) {
        return LARDER_OUT_OF_MEMORY(error, remote->label);
    }
    size_t count = 0;
    for (larder_block_ref ref = {.pack = pack}; ref.number < pack->index.block_count;
         ref.number++) {
        if (!larder_index_block(&pack->index, ref.number, &ref.block)) {
            return larder_pack_damaged(pack, error);
        }
        if (ref.block.codec == LARDER_CODEC_BASE) {
            continue;
        }
        if (!larder_block_lies_in_pack(&ref) || ref.block.stored_size == 0) {
            return larder_pack_damaged(pack, error);
        }
        pieces->all[count++] = (larder_piece){.offset = ref.block.offset,
                                              .size = ref.block.stored_size,
                                              .number = ref.number,
                                              .priority = INT_MIN};
    }
    return put_in_order(pieces, count) ? LARDER_OK : larder_pack_damaged(pack, error);
}

void larder_pieces_release(larder_remote *remote)
{
    for (size_t i = 0; i < remote->pieces.count; i++) {
        larder_release(remote->allocator, remote->pieces.all[i].bytes);
    }
    larder_release(remote->allocator, remote->pieces.all);
    larder_release(remote->allocator, remote->pieces.wanted);
}

static larder_piece *first_from(const larder_pieces *pieces, uint64_t offset)
{
    size_t first = 0;
    for (size_t end = pieces->count; first < end;) {
        const size_t middle = first + (end - first) / 2;
        if (pieces->all[middle].offset < offset) {
            first = middle + 1;
        } else {
            end = middle;
        }
    }
    return pieces->all + first;
}

larder_piece_range larder_pieces_in(const larder_remote *remote, uint64_t offset, uint64_t size)
{
    const uint64_t end = size < UINT64_MAX - offset ? offset + size : UINT64_MAX;
    return (larder_piece_range){first_from(&remote->pieces, offset),
                                first_from(&remote->pieces, end)};
}

/* ---- Who is next ----------------------------------------------------------------------------- */

int64_t larder_piece_rank(const larder_remote *remote, const larder_piece *piece)
{
    if (piece->holds > 0) {
        return piece->priority;
    }
    if (piece->is_wished) {
        return LARDER_RANK_WISHED;
    }
    return remote->fetches_all ? LARDER_RANK_BACKGROUND : LARDER_RANK_UNWANTED;
}

static bool is_more_urgent(const larder_remote *remote, const larder_piece *a,
                           const larder_piece *b)
{
    const int64_t a_rank = a->is_cached ? INT64_MAX : larder_piece_rank(remote, a);
    const int64_t b_rank = b->is_cached ? INT64_MAX : larder_piece_rank(remote, b);
    return a_rank != b_rank ? a_rank > b_rank : a->order < b->order;
}

static void put_at(larder_pieces *pieces, size_t place, larder_piece *piece)
{
    pieces->wanted[place] = piece;
    piece->place = (uint32_t)place + 1;
}

/* Moves the gap at `place` up or down the heap, to where the piece belongs. */
static void sift(larder_remote *remote, size_t place, larder_piece *piece)
{
    larder_pieces *const pieces = &remote->pieces;
    larder_piece **const heap = pieces->wanted;
    for (; place > 0 && is_more_urgent(remote, piece, heap[(place - 1) / 2]);
         place = (place - 1) / 2) {
        put_at(pieces, place, heap[(place - 1) / 2]);
    }
    for (size_t child; (child = 2 * place + 1) < pieces->wanted_count; place = child) {
        child += child + 1 < pieces->wanted_count &&
                 is_more_urgent(remote, heap[child + 1], heap[child]);
        if (!is_more_urgent(remote, heap[child], piece)) {
            break;
        }
        put_at(pieces, place, heap[child]);
    }
    put_at(pieces, place, piece);
}

static void place_in_heap(larder_remote *remote, larder_piece *piece)
{
    larder_pieces *const pieces = &remote->pieces;
    if (larder_piece_is_wanted(remote, piece) && !piece->is_coming && !piece->is_loading) {
        if (piece->place == 0) {
            piece->order = pieces->next_order++;
            piece->place = (uint32_t)++pieces->wanted_count;
        }
        sift(remote, piece->place - 1, piece);
        pieces->has_new_wants = true;
    } else if (piece->place != 0) {
        larder_piece *const last = pieces->wanted[--pieces->wanted_count];
        if (last != piece) {
            sift(remote, piece->place - 1, last);
        }
        piece->place = 0;
    }
}

void larder_piece_add_waiter(larder_piece *piece, larder_waiter *waiter)
{
    waiter->next = piece->waiters;
    if (waiter->next != NULL) {
        waiter->next->link = &waiter->next;
    }
    waiter->link = &piece->waiters;
    piece->waiters = waiter;
}

void larder_wake_waiter(larder_waiter *waiter)
{
    if (waiter->link != NULL) {
        *waiter->link = waiter->next;
        if (waiter->next != NULL) {
            waiter->next->link = waiter->link;
        }
        waiter->link = NULL;
        waiter->wake(waiter);
    }
}

void larder_piece_changed(larder_remote *remote, larder_piece *piece)
{
    place_in_heap(remote, piece);
    if (!larder_piece_has_arrived(piece) && !piece->is_coming) {
        remote->all_from = larder_least(remote->all_from, (size_t)(piece - remote->pieces.all));
    }
    while (piece->waiters != NULL &&
           (piece->has_failed || larder_piece_is_at_hand(remote, piece))) {
        larder_wake_waiter(piece->waiters);
    }
}

/* ---- Memory ---------------------------------------------------------------------------------- */

static void leave_unheld(larder_pieces *pieces, larder_piece *piece)
{
    *(piece->older != NULL ? &piece->older->newer : &pieces->oldest) = piece->newer;
    *(piece->newer != NULL ? &piece->newer->older : &pieces->newest) = piece->older;
    pieces->unheld_size -= piece->size;
}

static void join_unheld(larder_pieces *pieces, larder_piece *piece)
{
    piece->older = pieces->newest;
    piece->newer = NULL;
    *(pieces->newest != NULL ? &pieces->newest->newer : &pieces->oldest) = piece;
    pieces->newest = piece;
    pieces->unheld_size += piece->size;
}

static void drop_bytes(larder_remote *remote, larder_piece *piece)
{
    larder_release(remote->allocator, piece->bytes);
    piece->bytes = NULL;
    if (!piece->is_cached) {
        remote->pieces.missing_size += piece->size;
    }
    larder_piece_changed(remote, piece);
}

/* Memory is spent only on what would otherwise make a read wait. */
static void put_aside(larder_remote *remote, larder_piece *piece)
{
    larder_pieces *const pieces = &remote->pieces;
    if (piece->is_cached && !(remote->cache.shelves.answer_later && piece->was_used)) {
        drop_bytes(remote, piece);
        return;
    }
    join_unheld(pieces, piece);
    while (pieces->oldest != NULL && pieces->unheld_size > remote->options.memory_limit) {
        larder_piece *const oldest = pieces->oldest;
        leave_unheld(pieces, oldest);
        drop_bytes(remote, oldest);
    }
}

/* ---- Wanting --------------------------------------------------------------------------------- */

static void add_hold(larder_remote *remote, larder_piece *piece)
{
    if (piece->holds++ == 0 && piece->bytes != NULL) {
        leave_unheld(&remote->pieces, piece);
    }
}

void larder_piece_hold(larder_remote *remote, larder_piece *piece, int priority)
{
    add_hold(remote, piece);
    piece->priority = priority > piece->priority ? priority : piece->priority;
    piece->was_used = true;
    larder_piece_changed(remote, piece);
}

void larder_piece_let_go(larder_remote *remote, larder_piece *piece)
{
    if (--piece->holds == 0) {
        piece->priority = INT_MIN;
        piece->has_failed = false;
        larder_piece_changed(remote, piece);
        if (piece->bytes != NULL) {
            put_aside(remote, piece);
        }
    }
}

void larder_piece_wish(larder_remote *remote, larder_piece *piece)
{
    piece->is_wished = !larder_piece_is_at_hand(remote, piece);
    piece->was_used = true;
    larder_piece_changed(remote, piece);
}

void larder_piece_fail(larder_remote *remote, larder_piece *piece)
{
    piece->has_failed = piece->holds > 0 || piece->is_awaited;
    piece->is_awaited = false;
    piece->is_wished = false;
    larder_piece_changed(remote, piece);
}

void larder_piece_set_cached(larder_remote *remote, larder_piece *piece, bool is_cached)
{
    remote->pieces.missing_size -= larder_piece_has_arrived(piece) ? 0 : piece->size;
    piece->is_cached = is_cached;
    remote->pieces.missing_size += larder_piece_has_arrived(piece) ? 0 : piece->size;
    larder_piece_changed(remote, piece);
}

/* ---- Arriving -------------------------------------------------------------------------------- */

larder_status larder_piece_verify(larder_remote *remote, const larder_piece *piece,
                                  const uint8_t *bytes, larder_error *error)
{
    larder_block_ref ref = {.pack = remote->pack, .number = piece->number, .path = "a block"};
    (void)larder_index_block(&remote->pack->index, ref.number, &ref.block);
    if (larder_block_is_plain(&ref)) {
        return larder_block_decode(&ref, bytes, NULL, (uint8_t *)bytes, error);
    }
    uint8_t *const decoded = larder_allocate(remote->allocator, ref.block.size);
    if (decoded == NULL) {
        return LARDER_OUT_OF_MEMORY(error, remote->label);
    }
    larder_os_lock(&remote->decoder_lock);
    const larder_status status = larder_block_decode(&ref, bytes, &remote->decoder, decoded, error);
    larder_os_unlock(&remote->decoder_lock);
    larder_release(remote->allocator, decoded);
    return status;
}

void larder_piece_install(larder_remote *remote, larder_piece *piece, uint8_t *bytes)
{
    add_hold(remote, piece);
    if (piece->bytes != NULL) { /* two readers loaded it at once */
        larder_release(remote->allocator, bytes);
        return;
    }
    remote->pieces.missing_size -= piece->is_cached ? 0 : piece->size;
    piece->bytes = bytes;
    piece->is_wished = piece->is_awaited = piece->has_failed = false;
    larder_piece_changed(remote, piece);
    larder_os_wake_all(&remote->news);
}
