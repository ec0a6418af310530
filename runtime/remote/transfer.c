/* The transfers that bring pieces. Each is a run of neighbours, around the most urgent piece. */
#include "transfer.h"

#include "../storage/transport.h"
#include "cache.h"

enum {
    TRIES = 3,
    READERS_PATIENCE = 3000, /* milliseconds; a longer Retry-After fails a read at once */
    RECEIVES_PER_STEP = 16,
    /* Bytes that nobody wants are fetched to save a request. This many take 10 ms at 50 Mbit/s. */
    WIDEST_GAP = 64 * 1024,
    LONGEST_TRANSFER = 1024 * 1024, /* so that what is more urgent soon finds a slot */
    BACKGROUND_TRANSFERS = 2        /* one's bytes flow during the other's round trip */
};

/* ---- Calling the transport ------------------------------------------------------------------- */

larder_status larder_transfer_start(larder_remote *remote, larder_request request,
                                    larder_transfer **transfer, larder_error *error)
{
    request.name = remote->name;
    larder_transfer *started = NULL;
    larder_os_unlock(&remote->lock);
    const larder_status status =
        larder_transport_start(&remote->transport, request, remote->label, &started, error);
    larder_os_lock(&remote->lock);
    *transfer = started;
    return status;
}

larder_status larder_transfer_receive(larder_remote *remote, larder_transfer *transfer,
                                      larder_arrival *arrival, larder_error *error)
{
    larder_os_unlock(&remote->lock);
    const larder_status status =
        larder_transport_receive(&remote->transport, transfer, remote->label, remote->buffer,
                                 sizeof remote->buffer, arrival, error);
    larder_os_lock(&remote->lock);
    if (status == LARDER_OK) {
        remote->downloaded += arrival->size;
    } else if (arrival->retry_after > 0) {
        const uint64_t until = larder_os_milliseconds() + arrival->retry_after;
        remote->quiet_until = until > remote->quiet_until ? until : remote->quiet_until;
    }
    return status;
}

void larder_transfer_end(larder_remote *remote, larder_transfer **transfer)
{
    larder_transfer *const ended = *transfer;
    *transfer = NULL;
    if (ended != NULL) {
        larder_os_unlock(&remote->lock);
        remote->transport.end(remote->transport.user, ended);
        larder_os_lock(&remote->lock);
    }
}

static bool must_pause_long(const larder_remote *remote)
{
    return remote->quiet_until > larder_os_milliseconds() + READERS_PATIENCE;
}

bool larder_retry_later(larder_remote *remote, unsigned round)
{
    remote->is_offline = true;
    bool has_tries = true;
    if (round == remote->failures) {
        const unsigned nth = remote->failures++ % TRIES + 1;
        remote->not_before = larder_os_milliseconds() + larder_retry_delay(nth);
        has_tries = nth < TRIES;
    }
    return has_tries && !must_pause_long(remote);
}

uint32_t larder_retry_pause(const larder_remote *remote)
{
    const uint64_t now = larder_os_milliseconds();
    const uint64_t until =
        remote->not_before > remote->quiet_until ? remote->not_before : remote->quiet_until;
    return until > now ? (uint32_t)(until - now) : 0;
}

/* ---- Choosing -------------------------------------------------------------------------------- */

static bool may_be_fetched(const larder_piece *piece)
{
    return !larder_piece_has_arrived(piece) && !piece->is_coming && !piece->has_failed;
}

static larder_piece *next_in_background(larder_remote *remote)
{
    const larder_pieces *const pieces = &remote->pieces;
    while (remote->fetches_all && remote->all_from < pieces->count) {
        larder_piece *const piece = &pieces->all[remote->all_from++];
        if (may_be_fetched(piece)) {
            return piece;
        }
    }
    return NULL;
}

/* The last slot is kept for a piece that outranks all that is under way. */
static larder_piece *choose_seed(larder_remote *remote)
{
    size_t running = 0;
    int64_t highest = LARDER_RANK_UNWANTED;
    for (size_t i = 0; i < LARDER_REMOTE_TRANSFERS; i++) {
        const larder_piece_run *const run = &remote->runs[i];
        if (run->transfer != NULL) {
            running++;
            highest = run->rank > highest ? run->rank : highest;
        }
    }
    larder_piece *const urgent = larder_most_urgent_piece(remote);
    if (urgent != NULL) {
        const bool has_slot =
            running < LARDER_REMOTE_TRANSFERS - 1 || larder_piece_rank(remote, urgent) > highest;
        return has_slot && !urgent->is_cached ? urgent : NULL;
    }
    return highest <= LARDER_RANK_BACKGROUND && running < BACKGROUND_TRANSFERS
               ? next_in_background(remote)
               : NULL;
}

static uint64_t bytes_from_to(const larder_piece *a, const larder_piece *b)
{
    return a < b ? b->offset + b->size - a->offset : a->offset + a->size - b->offset;
}

/* Walks from `start` in steps of 1 or -1, to the farthest piece that should share a transfer with
 * `other_end`. It never passes one that is here or coming. What lies behind the start delays it not
 * at all, and what lies just before it hardly, so there anything that was asked for comes along. */
static larder_piece *reach_from(const larder_remote *remote, larder_piece *start, ptrdiff_t step,
                                const larder_piece *other_end, int64_t rank)
{
    const larder_pieces *const pieces = &remote->pieces;
    const larder_piece *const last = step > 0 ? pieces->all + pieces->count - 1 : pieces->all;
    larder_piece *farthest = start;
    for (larder_piece *piece = start; piece != last;) {
        piece += step;
        if (!may_be_fetched(piece) || bytes_from_to(other_end, piece) > LONGEST_TRANSFER ||
            bytes_from_to(farthest, piece) - farthest->size - piece->size > WIDEST_GAP) {
            break;
        }
        const bool is_free = step > 0 || start->offset - piece->offset <= WIDEST_GAP;
        const int64_t least = is_free && rank > LARDER_RANK_WISHED ? LARDER_RANK_WISHED : rank;
        farthest = larder_piece_rank(remote, piece) >= least ? piece : farthest;
    }
    return farthest;
}

/* Fills in a free slot, but for its transfer. False if nothing should start now. */
static bool choose_run(larder_remote *remote, larder_piece_run *run)
{
    larder_piece *const seed = choose_seed(remote);
    if (seed == NULL) {
        return false;
    }
    const int64_t rank = larder_piece_rank(remote, seed);
    larder_piece *const last = reach_from(remote, seed, 1, seed, rank);
    *run = (larder_piece_run){.next = reach_from(remote, seed, -1, last, rank),
                              .end = last + 1,
                              .round = remote->failures,
                              .rank = rank};
    return true;
}

/* ---- Failing --------------------------------------------------------------------------------- */

static void note_failure(larder_remote *remote, const larder_error *error)
{
    remote->failure = *error;
    remote->is_failing = error->status != LARDER_UNAVAILABLE; /* an outage stops nothing for good */
    remote->fetches_all = remote->fetches_all && !remote->is_failing;
    larder_os_wake_all(&remote->news);
}

static void fail_all_waiting(larder_remote *remote, const larder_error *error)
{
    for (larder_piece *piece;
         (piece = larder_most_urgent_piece(remote)) != NULL && !piece->is_cached;) {
        larder_piece_fail(remote, piece);
    }
    note_failure(remote, error);
}

static void set_coming(larder_remote *remote, const larder_piece_run *run, bool is_coming)
{
    for (larder_piece *piece = run->next; piece != run->end; piece++) {
        piece->is_coming = is_coming;
        larder_piece_changed(remote, piece);
    }
}

static void end_run(larder_remote *remote, larder_piece_run *run)
{
    set_coming(remote, run, false);
    larder_release(remote->allocator, run->bytes);
    larder_transfer_end(remote, &run->transfer);
    *run = (larder_piece_run){0};
}

static void fail_run(larder_remote *remote, larder_piece_run *run, larder_error *error)
{
    const unsigned round = run->round;
    /* To a caller, "not found" would mean the asset. */
    if (error->status == LARDER_NOT_FOUND) {
        larder_describe(error, LARDER_REPLACED, remote->label, "it is no longer on the server");
    }
    if (error->status != LARDER_UNAVAILABLE) {
        note_failure(remote, error);
        for (larder_piece *piece = run->next; piece != run->end; piece++) {
            larder_piece_fail(remote, piece);
        }
    }
    end_run(remote, run);
    if (error->status == LARDER_UNAVAILABLE && !larder_retry_later(remote, round)) {
        fail_all_waiting(remote, error);
    }
}

/* ---- Receiving ------------------------------------------------------------------------------- */

/* Readers get a piece before the cache does. */
static void accept_piece(larder_remote *remote, larder_piece *piece, uint8_t *bytes)
{
    larder_error error;
    larder_os_unlock(&remote->lock);
    const larder_status status = larder_piece_verify(remote, piece, bytes, &error);
    larder_os_lock(&remote->lock);
    piece->is_coming = false;
    if (status != LARDER_OK) {
        if (status != LARDER_NO_MEMORY) {
            larder_describe(&error, status, remote->label,
                            "the block at offset %llu is not what the index says: the pack is "
                            "damaged on the server, or was replaced there",
                            (unsigned long long)piece->offset);
        }
        larder_release(remote->allocator, bytes);
        larder_piece_fail(remote, piece);
        note_failure(remote, &error);
        return;
    }
    remote->is_offline = false;
    remote->failures = 0;
    remote->not_before = 0;
    larder_piece_install(remote, piece, bytes);
    if (remote->fetches_all && remote->pieces.missing_size == 0) {
        remote->cache.recount.is_due = larder_has_cache(remote); /* before the game is told so */
    }
    if (larder_cache_store(remote, piece, piece->bytes, &error) != LARDER_OK &&
        remote->fetches_all) {
        note_failure(remote, &error);
    }
    larder_piece_let_go(remote, piece);
}

static larder_status sent_something_else(const larder_remote *remote, larder_error *error)
{
    return LARDER_FAIL(error, LARDER_UNAVAILABLE, remote->label,
                       "the server sent something else, such as a web page to log in on");
}

static bool brings_head_of_pack(const larder_remote *remote, const larder_arrival *arrival)
{
    return arrival->offset == 0 && arrival->size > 0 &&
           larder_starts_like_pack(remote->buffer, larder_least(arrival->size, LARDER_HEAD_SIZE));
}

/* A range of a file with another size may be of a new version, or of a network's login page. Only
 * its head can tell. */
static bool seems_another_file(const larder_remote *remote, const larder_arrival *arrival)
{
    return arrival->file_size != LARDER_UNKNOWN_SIZE ? arrival->file_size != remote->size
                                                     : arrival->size == 0 && !arrival->whole_file;
}

static larder_status start_probe(larder_remote *remote, larder_piece_run *run, larder_error *error)
{
    larder_transfer_end(remote, &run->transfer);
    run->is_probe = true;
    return larder_transfer_start(remote, (larder_request){.size = LARDER_HEAD_SIZE, .fresh = true},
                                 &run->transfer, error);
}

static larder_status judge_probe(const larder_remote *remote, const larder_arrival *arrival,
                                 larder_error *error)
{
    return brings_head_of_pack(remote, arrival) && arrival->file_size != remote->size
               ? LARDER_FAIL(error, LARDER_REPLACED, remote->label,
                             "it was replaced on the server; open it again for the new version")
               : sent_something_else(remote, error);
}

/* Bytes between the pieces are passed over, and so are those before them, from a server that has
 * ignored the range. */
static larder_status take_arrival(larder_remote *remote, larder_piece_run *run,
                                  const larder_arrival *arrival, larder_error *error)
{
    const uint64_t end = arrival->offset + arrival->size;
    while (run->next != run->end && run->next->offset + run->filled < end) {
        larder_piece *const piece = run->next;
        const uint64_t from = piece->offset + run->filled;
        if (from < arrival->offset) {
            return LARDER_FAIL(error, LARDER_IO_ERROR, remote->label,
                               "the server did not send the range that was asked for");
        }
        if (run->bytes == NULL) {
            run->bytes = larder_allocate(remote->allocator, piece->size);
        }
        if (run->bytes == NULL) {
            return LARDER_OUT_OF_MEMORY(error, remote->label);
        }
        const size_t size = larder_least(end - from, piece->size - run->filled);
        memcpy(run->bytes + run->filled, remote->buffer + (from - arrival->offset), size);
        run->filled += size;
        if (run->filled == piece->size) {
            accept_piece(remote, piece, run->bytes);
            run->next++;
            run->bytes = NULL;
            run->filled = 0;
        }
    }
    if (run->next != run->end && (arrival->done || end > remote->size)) {
        return LARDER_FAIL(error, LARDER_UNAVAILABLE, remote->label,
                           "the server's answer ended too soon");
    }
    return LARDER_OK;
}

static bool is_of_use(const larder_remote *remote, const larder_piece_run *run)
{
    bool is_wanted = run->next == run->end || remote->fetches_all;
    for (const larder_piece *piece = run->next; !is_wanted && piece != run->end; piece++) {
        is_wanted = larder_piece_is_wanted(remote, piece);
    }
    return is_wanted;
}

/* One that has all its pieces is left to end by itself, which keeps its connection alive. */
static bool receive(larder_remote *remote, larder_piece_run *run)
{
    for (int turn = 0; turn < RECEIVES_PER_STEP; turn++) {
        larder_error error;
        larder_arrival arrival;
        larder_status status = larder_transfer_receive(remote, run->transfer, &arrival, &error);
        if (status == LARDER_OK && arrival.size == 0 && !arrival.done) {
            return turn > 0;
        }
        if (run->next == run->end) {
            end_run(remote, run);
            break;
        }
        if (status != LARDER_OK) {
            error.status = arrival.may_be_blocked ? LARDER_UNAVAILABLE : status;
        } else if (run->is_probe) {
            status = judge_probe(remote, &arrival, &error);
        } else if (arrival.whole_file && arrival.offset == 0 &&
                   !brings_head_of_pack(remote, &arrival)) {
            status = sent_something_else(remote, &error);
        } else if (seems_another_file(remote, &arrival)) {
            status = start_probe(remote, run, &error);
        } else {
            status = take_arrival(remote, run, &arrival, &error);
        }
        if (status != LARDER_OK) {
            fail_run(remote, run, &error);
            break;
        }
        if (arrival.done && !run->is_probe) {
            end_run(remote, run);
            larder_cache_check(remote);
            break;
        }
    }
    return true;
}

/* Asks a shelf that answers later for the wanted pieces that it has, and collects what it gives. */
static bool load_from_shelves(larder_remote *remote)
{
    larder_pieces *const pieces = &remote->pieces;
    for (larder_piece *piece;
         (piece = larder_most_urgent_piece(remote)) != NULL && piece->is_cached;) {
        piece->is_loading = true;
        piece->next_loading = pieces->loading;
        pieces->loading = piece;
        larder_piece_changed(remote, piece);
    }
    bool any_came = false;
    for (larder_piece **link = &pieces->loading, *piece; (piece = *link) != NULL;) {
        const larder_status status = larder_cache_load(remote, piece);
        if (status == LARDER_NOT_READY) {
            link = &piece->next_loading;
            continue;
        }
        *link = piece->next_loading;
        piece->is_loading = false;
        any_came = true;
        if (status == LARDER_NO_MEMORY) {
            (void)LARDER_OUT_OF_MEMORY(&remote->failure, remote->label);
            larder_piece_fail(remote, piece);
        }
        larder_piece_changed(remote, piece);
    }
    return any_came;
}

/* ---- A step ---------------------------------------------------------------------------------- */

static bool start_run(larder_remote *remote, larder_piece_run *run)
{
    if (!choose_run(remote, run)) {
        return false;
    }
    set_coming(remote, run, true);
    const uint64_t offset = run->next->offset;
    const larder_piece *const last = run->end - 1;
    const larder_request request = {.offset = offset, .size = last->offset + last->size - offset};
    larder_error error;
    if (larder_transfer_start(remote, request, &run->transfer, &error) != LARDER_OK) {
        fail_run(remote, run, &error);
    }
    return true;
}

static bool start_runs(larder_remote *remote)
{
    bool any_began = false;
    for (size_t i = 0; i < LARDER_REMOTE_TRANSFERS && larder_retry_pause(remote) == 0; i++) {
        larder_piece_run *const run = &remote->runs[i];
        if (run->transfer == NULL) {
            if (!start_run(remote, run)) {
                break;
            }
            any_began = true;
        }
    }
    return any_began;
}

/* A cache that cannot be written to stops the background, but no read. False while it lasts. */
static bool recount_cache(larder_remote *remote)
{
    larder_error error;
    const larder_status status = larder_cache_recount(remote, &error);
    if (status != LARDER_OK && status != LARDER_NOT_READY && remote->fetches_all) {
        note_failure(remote, &error);
    }
    return status != LARDER_NOT_READY;
}

bool larder_runs_step(larder_remote *remote)
{
    if (!recount_cache(remote)) {
        return false;
    }
    bool any_came = false;
    for (size_t i = 0; i < LARDER_REMOTE_TRANSFERS; i++) {
        larder_piece_run *const run = &remote->runs[i];
        if (run->transfer != NULL && !is_of_use(remote, run)) {
            end_run(remote, run);
        }
        if (run->transfer != NULL && receive(remote, run)) {
            any_came = true;
        }
    }
    any_came = load_from_shelves(remote) || any_came;
    if (remote->is_closed || (remote->pieces.wanted_count > 0 && must_pause_long(remote))) {
        larder_error error;
        larder_describe(&error, LARDER_UNAVAILABLE, remote->label, "%s",
                        remote->is_closed ? "it was closed before this part had arrived"
                                          : "the server has asked to be left alone for a while");
        fail_all_waiting(remote, &error);
        return true;
    }
    return start_runs(remote) || any_came;
}

void larder_runs_end(larder_remote *remote)
{
    for (size_t i = 0; i < LARDER_REMOTE_TRANSFERS; i++) {
        end_run(remote, &remote->runs[i]);
    }
}
