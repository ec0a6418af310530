/* Opening a remote pack. The tail always comes from the server, if that answers, since it tells
 * which version is there. The index comes from the cache if it can.
 *
 * Many hosts get "the last N bytes" wrong, and a browser asks leave before it sends that. So the
 * size is learnt first, with the head, unless the cache remembers one that is likely to hold. */
#include "opening.h"

#include "../../common/bytes.h"
#include "../../common/hash.h"
#include "cache.h"
#include "transfer.h"

enum { MOST_RESTARTS = 2, LARGEST_BODY_MIB = 256 };

static size_t tail_size(const larder_remote *remote)
{
    return larder_least(remote->size, LARDER_TAIL_SIZE);
}

static void go_to(larder_opening *opening, larder_opening_stage stage)
{
    opening->stage = stage;
    opening->is_whole = false;
    larder_buffer_release(&opening->body);
}

bool larder_opening_read(const larder_remote *remote, uint64_t offset, void *buffer, size_t size)
{
    const larder_opening *const opening = &remote->opening;
    if (offset == remote->size - tail_size(remote) && size == tail_size(remote)) {
        memcpy(buffer, opening->end.tail, size);
        return true;
    }
    if (offset == opening->trailer.index_offset && size == opening->body.size) {
        memcpy(buffer, opening->body.data, size);
        return true;
    }
    return false;
}

/* ---- What to do with each part --------------------------------------------------------------- */

static larder_status not_a_pack(const larder_remote *remote, larder_error *error)
{
    return LARDER_FAIL(error, LARDER_NOT_A_PACK, remote->label,
                       "not a Larder pack, or one cut short");
}

static larder_status read_trailer(larder_remote *remote, larder_error *error)
{
    larder_opening *const opening = &remote->opening;
    remote->size = larder_get64(opening->end.size);
    const larder_status status =
        larder_trailer_find(opening->end.tail, tail_size(remote), remote->size, remote->label,
                            &opening->trailer, error);
    if (status == LARDER_OK && opening->trailer.index_size > (uint64_t)LARGEST_BODY_MIB << 20) {
        return LARDER_FAIL(error, LARDER_OVER_LIMIT, remote->label,
                           "its index is over the limit of %d MiB for a remote pack",
                           LARGEST_BODY_MIB);
    }
    return status == LARDER_NOT_A_PACK ? not_a_pack(remote, error) : status;
}

static larder_status seek_index(larder_remote *remote, larder_error *error)
{
    go_to(&remote->opening, LARDER_OPENING_CACHED_INDEX);
    remote->opening.shelf = 0;
    return read_trailer(remote, error);
}

/* The body ends as the pack does. */
static void take_tail(larder_remote *remote)
{
    larder_opening *const opening = &remote->opening;
    const size_t size = tail_size(remote);
    larder_put64(opening->end.size, remote->size);
    memcpy(opening->end.tail, (const char *)opening->body.data + opening->body.size - size, size);
}

static bool has_index(const larder_opening *opening)
{
    return opening->body.size == opening->trailer.index_size &&
           larder_hash64(opening->body.data, opening->body.size) == opening->trailer.index_hash;
}

/* A new version may have come between two requests. */
static larder_status start_again(larder_remote *remote, const char *cause, larder_error *error)
{
    larder_opening *const opening = &remote->opening;
    go_to(opening, LARDER_OPENING_HEAD);
    return opening->restarts++ < MOST_RESTARTS
               ? LARDER_OK
               : LARDER_FAIL(error, LARDER_DAMAGED, remote->label, "%s", cause);
}

static larder_status use_head(larder_remote *remote, uint64_t file_size, larder_error *error)
{
    if (file_size == LARDER_UNKNOWN_SIZE) {
        return LARDER_FAIL(error, LARDER_IO_ERROR, remote->label,
                           "the server does not tell its size");
    }
    remote->size = file_size;
    remote->opening.size_is_a_guess = false;
    go_to(&remote->opening, LARDER_OPENING_TAIL);
    return file_size > LARDER_HEAD_SIZE ? LARDER_OK : not_a_pack(remote, error);
}

static larder_status use_tail(larder_remote *remote, uint64_t file_size, larder_error *error)
{
    larder_opening *const opening = &remote->opening;
    if (file_size == remote->size && opening->body.size == tail_size(remote)) {
        take_tail(remote);
        return seek_index(remote, error);
    }
    if (!opening->size_is_a_guess) {
        return start_again(remote, "the server does not send the end of it", error);
    }
    if (file_size == LARDER_UNKNOWN_SIZE) {
        go_to(opening, LARDER_OPENING_HEAD);
        return LARDER_OK;
    }
    return use_head(remote, file_size, error);
}

static larder_status use_body(larder_remote *remote, uint64_t file_size, larder_error *error)
{
    larder_opening *const opening = &remote->opening;
    if (opening->is_whole) {
        remote->size = opening->body.size;
        take_tail(remote);
        opening->stage = LARDER_OPENING_PACK;
        opening->shelf = LARDER_MOST_SHELVES; /* the index came from none */
        return read_trailer(remote, error);
    }
    if (opening->stage != LARDER_OPENING_INDEX) {
        return (opening->stage == LARDER_OPENING_HEAD ? use_head : use_tail)(remote, file_size,
                                                                             error);
    }
    if (!has_index(opening)) {
        return start_again(remote, "its index is damaged", error);
    }
    opening->stage = LARDER_OPENING_PACK;
    return LARDER_OK;
}

static larder_status open_pack(larder_remote *remote, larder_error *error)
{
    larder_opening *const opening = &remote->opening;
    larder_source source = remote->source;
    source.size = remote->size;
    if (opening->is_whole) {
        source.memory = opening->body.data;
        source.supplier = NULL;
    }
    (void)larder_counter_add(&remote->references, 1);
    larder_pack *pack = NULL;
    larder_os_unlock(&remote->lock);
    const larder_status status =
        larder_pack_open(&source, remote->label, &remote->settings, &pack, error);
    larder_os_lock(&remote->lock);
    remote->pack = pack;
    if (status != LARDER_OK) {
        return status;
    }
    if (larder_pack_has(pack, LARDER_FEATURE_DELTA)) {
        return LARDER_FAIL(error, LARDER_UNSUPPORTED, remote->label,
                           "it is a delta, which must be downloaded and applied");
    }
    remote->failures = 0;
    opening->stage = LARDER_OPENING_RECOUNT;
    larder_cache_renew(remote);
    return larder_pieces_make(remote, error);
}

/* A pack that came whole is cached too, for a start without the server. */
static void cache_whole_pack(larder_remote *remote)
{
    const uint8_t *const pack = remote->opening.body.data;
    bool has_room = larder_cache_can_hold_all(remote);
    for (size_t i = 0; i < remote->pieces.count && has_room; i++) {
        larder_piece *const piece = &remote->pieces.all[i];
        has_room = larder_cache_store(remote, piece, pack + piece->offset, NULL) == LARDER_OK;
    }
    remote->pieces.missing_size = 0;
}

/* A cache that cannot be written to is no reason to refuse the pack. */
static larder_status recount_cache(larder_remote *remote, larder_error *error)
{
    larder_opening *const opening = &remote->opening;
    const larder_status status = larder_cache_recount(remote, error);
    if (status == LARDER_NOT_READY || status == LARDER_NO_MEMORY) {
        return status;
    }
    if (opening->is_whole) {
        cache_whole_pack(remote);
    } else if (!larder_has_cache(remote)) {
        larder_buffer_release(&opening->body);
    }
    opening->stage = LARDER_OPENING_DONE;
    return LARDER_OK;
}

/* ---- From the server ------------------------------------------------------------------------- */

static larder_request next_request(const larder_remote *remote)
{
    const larder_opening *const opening = &remote->opening;
    if (opening->stage == LARDER_OPENING_HEAD) {
        return (larder_request){.size = LARDER_HEAD_SIZE, .fresh = true};
    }
    if (opening->stage == LARDER_OPENING_TAIL) {
        return (larder_request){
            .offset = remote->size - tail_size(remote), .size = tail_size(remote), .fresh = true};
    }
    return (larder_request){.offset = opening->trailer.index_offset,
                            .size = opening->trailer.index_size,
                            .fresh = opening->restarts > 0};
}

static larder_status judge_head(const larder_remote *remote, size_t size, larder_error *error)
{
    if (size > 0 && larder_starts_like_pack(remote->buffer, larder_least(size, LARDER_HEAD_SIZE))) {
        return LARDER_OK;
    }
    size_t start = 0; /* past white space and a byte order mark */
    while (start < size && (remote->buffer[start] <= ' ' || remote->buffer[start] > '~')) {
        start++;
    }
    return start < size && remote->buffer[start] == '<'
               ? LARDER_FAIL(error, LARDER_UNAVAILABLE, remote->label,
                             "the server sent a web page, not a Larder pack: the network may want "
                             "a login, or the name is wrong")
               : not_a_pack(remote, error);
}

static larder_status add_arrival(larder_remote *remote, const larder_arrival *arrival,
                                 larder_error *error)
{
    larder_opening *const opening = &remote->opening;
    const uint64_t size = opening->body.size + arrival->size;
    const uint64_t stated = arrival->file_size != LARDER_UNKNOWN_SIZE ? arrival->file_size : 0;
    const uint64_t asked = next_request(remote).size;
    opening->is_whole = arrival->whole_file;
    if (opening->body.size == 0 && (opening->is_whole || opening->stage == LARDER_OPENING_HEAD)) {
        const larder_status status = judge_head(remote, arrival->size, error);
        if (status != LARDER_OK) {
            return status;
        }
    }
    if (opening->is_whole && (size > stated ? size : stated) > (uint64_t)LARGEST_BODY_MIB << 20) {
        return LARDER_FAIL(error, LARDER_UNSUPPORTED, remote->label,
                           "the server ignores ranges, and the pack is over the limit of %d MiB "
                           "for one that must be fetched whole",
                           LARGEST_BODY_MIB);
    }
    if (!opening->is_whole && size > asked) {
        return LARDER_FAIL(error, LARDER_IO_ERROR, remote->label,
                           "the server sent more than was asked for");
    }
    if (opening->is_whole) {
        remote->size = stated;
    }
    if (opening->body.data == NULL) { /* exactly, since it may be large and stay */
        opening->body.capacity = (size_t)(opening->is_whole ? stated : asked) + 1;
        opening->body.data = larder_allocate(remote->allocator, opening->body.capacity);
        opening->body.failed = opening->body.data == NULL;
    }
    larder_buffer_append(&opening->body, remote->buffer, arrival->size);
    return opening->body.failed ? LARDER_OUT_OF_MEMORY(error, remote->label) : LARDER_OK;
}

static larder_status transfer_part(larder_remote *remote, larder_error *error)
{
    larder_opening *const opening = &remote->opening;
    if (opening->transfer == NULL) {
        return larder_retry_pause(remote) > 0
                   ? LARDER_NOT_READY
                   : larder_transfer_start(remote, next_request(remote), &opening->transfer, error);
    }
    larder_arrival arrival;
    larder_status status = larder_transfer_receive(remote, opening->transfer, &arrival, error);
    if (status == LARDER_OK) {
        status = arrival.size > 0 || arrival.done ? add_arrival(remote, &arrival, error)
                                                  : LARDER_NOT_READY;
    }
    if (status == LARDER_OK && arrival.done) {
        larder_transfer_end(remote, &opening->transfer);
        remote->is_offline = false;
        return use_body(remote, arrival.file_size, error);
    }
    return status;
}

/* Whether it may be the network's doing, or pass. A filter or a login page can look like most. */
static bool may_be_an_outage(larder_status status)
{
    return status != LARDER_NO_MEMORY && status != LARDER_NOT_FOUND &&
           status != LARDER_INVALID_ARGUMENT && status != LARDER_UNSUPPORTED;
}

static larder_status from_server(larder_remote *remote, larder_error *error)
{
    larder_opening *const opening = &remote->opening;
    const bool is_guessing = opening->stage == LARDER_OPENING_TAIL && opening->size_is_a_guess;
    const larder_status status = transfer_part(remote, error);
    if (status == LARDER_OK || status == LARDER_NOT_READY || !may_be_an_outage(status)) {
        return status;
    }
    larder_transfer_end(remote, &opening->transfer);
    if (is_guessing && status == LARDER_IO_ERROR) { /* some refuse a range that passes the end */
        go_to(opening, LARDER_OPENING_HEAD);
        return LARDER_OK;
    }
    remote->failure = *error;
    opening->has_given_up =
        !larder_retry_later(remote, remote->failures) || status != LARDER_UNAVAILABLE;

    /* A player who is offline should not sit through the retries, unless the cached pack may be
     * another server's. */
    const bool is_sure = opening->remembered == LARDER_REMEMBERED_FOR_SURE;
    if (opening->remembered != LARDER_REMEMBERED_NOTHING &&
        (opening->has_given_up || (is_sure && is_guessing))) {
        opening->uses_remembered = true;
        opening->end = opening->remembered_end;
        return seek_index(remote, NULL) == LARDER_OK ? LARDER_OK : status;
    }
    go_to(opening, is_guessing || opening->stage == LARDER_OPENING_INDEX ? opening->stage
                                                                         : LARDER_OPENING_HEAD);
    return opening->has_given_up ? status : LARDER_OK;
}

/* ---- From the cache -------------------------------------------------------------------------- */

static larder_status remember(larder_remote *remote, larder_error *error)
{
    larder_opening *const opening = &remote->opening;
    const bool is_record = opening->stage == LARDER_OPENING_RECORD;
    const larder_status status =
        (is_record ? larder_cache_get_record : larder_cache_get_tail_of_1_1)(remote, &opening->end);
    if (status == LARDER_NOT_READY) {
        return status;
    }
    if (status != LARDER_OK || read_trailer(remote, NULL) != LARDER_OK) {
        remote->size = 0;
        opening->stage = is_record ? LARDER_OPENING_TAIL_OF_1_1 : LARDER_OPENING_HEAD;
        return status == LARDER_NO_MEMORY ? LARDER_OUT_OF_MEMORY(error, remote->label) : LARDER_OK;
    }
    const larder_remembered by_record =
        remote->transport.location != NULL ? LARDER_REMEMBERED_FOR_SURE : LARDER_REMEMBERED_BY_NAME;
    opening->remembered = is_record ? by_record : LARDER_REMEMBERED_BY_1_1;
    opening->remembered_end = opening->end;
    opening->size_is_a_guess = true;
    opening->stage = LARDER_OPENING_TAIL;
    return LARDER_OK;
}

static larder_status find_index(larder_remote *remote, larder_error *error)
{
    larder_opening *const opening = &remote->opening;
    uint8_t *bytes = NULL;
    const larder_status status = larder_cache_get_index(remote, opening->shelf, &bytes);
    if (status == LARDER_NOT_READY) {
        return status;
    }
    if (status == LARDER_NO_MEMORY) {
        return LARDER_OUT_OF_MEMORY(error, remote->label);
    }
    if (status == LARDER_OK) {
        opening->body.data = bytes;
        opening->body.size = opening->body.capacity = (size_t)opening->trailer.index_size;
        if (has_index(opening)) {
            opening->stage = LARDER_OPENING_PACK;
            return LARDER_OK;
        }
    }
    if (opening->shelf++ < remote->cache.shelves.of_1_1) {
        go_to(opening, LARDER_OPENING_CACHED_INDEX);
    } else if (!opening->uses_remembered) {
        go_to(opening, LARDER_OPENING_INDEX);
    } else {
        opening->uses_remembered = false;
        opening->remembered = LARDER_REMEMBERED_NOTHING;
        go_to(opening, LARDER_OPENING_HEAD);
        return opening->has_given_up ? larder_remote_failure(remote, error) : LARDER_OK;
    }
    return LARDER_OK;
}

/* ---- The stages ------------------------------------------------------------------------------ */

static larder_status run_stage(larder_remote *remote, larder_error *error)
{
    switch (remote->opening.stage) {
    case LARDER_OPENING_RECORD:
    case LARDER_OPENING_TAIL_OF_1_1:
        return remember(remote, error);
    case LARDER_OPENING_HEAD:
    case LARDER_OPENING_TAIL:
    case LARDER_OPENING_INDEX:
        return from_server(remote, error);
    case LARDER_OPENING_CACHED_INDEX:
        return find_index(remote, error);
    case LARDER_OPENING_PACK:
        return open_pack(remote, error);
    case LARDER_OPENING_RECOUNT:
        return recount_cache(remote, error);
    default:
        return LARDER_NOT_READY;
    }
}

bool larder_opening_step(larder_remote *remote)
{
    larder_error error;
    const larder_status status = run_stage(remote, &error);
    if (status != LARDER_OK && status != LARDER_NOT_READY) {
        larder_transfer_end(remote, &remote->opening.transfer);
        remote->failure = error;
        remote->opening.stage = LARDER_OPENING_FAILED;
    }
    return status != LARDER_NOT_READY;
}

larder_status larder_opening_status(const larder_remote *remote, larder_error *error)
{
    if (remote->opening.stage < LARDER_OPENING_DONE) {
        return LARDER_FAIL(error, LARDER_NOT_READY, remote->label, "its index has not arrived yet");
    }
    return remote->opening.stage == LARDER_OPENING_DONE ? LARDER_OK
                                                        : larder_remote_failure(remote, error);
}
