/* The calls of <larder/remote.h>, the pack as a source of bytes, and who does the work. The calls
 * and the source's functions take the lock themselves. */
#include "remote.h"

#include "../../common/format/keyring.h"
#include "../context/options.h"
#include "../mount/mount.h"
#include "../read/plan.h"
#include "../storage/transport.h"
#include "cache.h"
#include "opening.h"
#include "transfer.h"

#include <limits.h>

enum {
    DEFAULT_CACHE_LIMIT = 1 << 30,
    DEFAULT_MEMORY_LIMIT = 32 << 20,
    TRANSPORT_NAP = 4, /* a transport's wait cannot be cut short when a reader wants more */
    READER_NAP = 100,
    IDLE_NAP = 60 * 1000
};

/* ---- Driving --------------------------------------------------------------------------------- */

static bool may_wait(const larder_remote *remote)
{
    return remote->transport.wait != NULL && !remote->options.never_wait;
}

static bool is_brought_in_pieces(const larder_remote *remote)
{
    return remote->opening.stage == LARDER_OPENING_DONE && !remote->opening.is_whole;
}

static void nap(larder_remote *remote, uint32_t milliseconds)
{
    larder_transfer *transfers[LARDER_REMOTE_TRANSFERS + 1] = {remote->opening.transfer};
    size_t count = transfers[0] != NULL;
    for (size_t i = 0; i < LARDER_REMOTE_TRANSFERS; i++) {
        transfers[count] = remote->runs[i].transfer;
        count += transfers[count] != NULL;
    }
    if (count > 0) {
        larder_os_unlock(&remote->lock);
        remote->transport.wait(remote->transport.user, transfers, count,
                               milliseconds < TRANSPORT_NAP ? milliseconds : TRANSPORT_NAP);
        larder_os_lock(&remote->lock);
        return;
    }
    /* After a failure the next try may have fallen due just now. */
    const bool has_paused = remote->not_before != 0 || remote->quiet_until != 0;
    const uint32_t pause = has_paused ? larder_retry_pause(remote) + 1 : milliseconds;
    if (has_paused && pause == 1) {
        remote->not_before = remote->quiet_until = 0;
    }
    larder_os_wait_at_most(&remote->news, &remote->lock,
                           pause < milliseconds ? pause : milliseconds);
}

static void drive(larder_remote *remote, uint32_t milliseconds)
{
    remote->is_driven = true;
    bool got_on = false;
    while (remote->opening.stage < LARDER_OPENING_DONE && !remote->is_closed &&
           larder_opening_step(remote)) {
        got_on = true;
    }
    if (is_brought_in_pieces(remote)) {
        got_on = larder_runs_step(remote) || got_on;
        got_on = got_on || (remote->cache.recount.is_due && !remote->cache.shelves.answer_later);
    }
    if (!got_on && milliseconds > 0 && remote->transport.wait != NULL && !remote->is_closed) {
        nap(remote, milliseconds);
    }
    remote->is_driven = false;
    if (got_on || !remote->has_thread) {
        larder_os_wake_all(&remote->news);
    }
}

/* Does the work that is due, or has the remote's thread do it. If that brings no news, it waits for
 * some, for at most this long. */
static void advance(larder_remote *remote, uint32_t milliseconds)
{
    if (!remote->has_thread && !remote->is_driven) {
        drive(remote, milliseconds);
        return;
    }
    if (remote->pieces.has_new_wants) {
        remote->pieces.has_new_wants = false;
        larder_os_wake_all(&remote->news);
    }
    if (milliseconds > 0) {
        larder_os_wait_at_most(&remote->news, &remote->lock, milliseconds);
    }
}

static void keep_driving(void *user)
{
    larder_remote *const remote = user;
    larder_os_lock(&remote->lock);
    while (!remote->is_closed) {
        drive(remote, IDLE_NAP);
    }
    larder_os_unlock(&remote->lock);
}

static void start_driver(larder_remote *remote)
{
    remote->thread = (larder_os_thread){.run = keep_driving, .user = remote};
    remote->has_thread = remote->transport.wait != NULL && !remote->options.no_thread &&
                         larder_os_thread_start(&remote->thread);
    advance(remote, 0);
}

/* Afterwards the transport is not called again. */
static void stop_driver(larder_remote *remote)
{
    remote->is_closed = true;
    larder_os_wake_all(&remote->news);
    if (remote->has_thread) {
        larder_os_unlock(&remote->lock);
        larder_os_thread_join(&remote->thread);
        larder_os_lock(&remote->lock);
        remote->has_thread = false;
    }
    while (remote->is_driven) {
        larder_os_wait(&remote->news, &remote->lock);
    }
    remote->is_driven = true;
    larder_transfer_end(remote, &remote->opening.transfer);
    larder_runs_end(remote);
    if (is_brought_in_pieces(remote)) {
        larder_cache_check(remote);
        (void)larder_runs_step(remote); /* which fails what is waited for */
    }
    remote->is_driven = false;
    larder_os_wake_all(&remote->news);
}

/* ---- The source ------------------------------------------------------------------------------ */

static larder_status wait_for(larder_remote *remote, larder_piece *piece, larder_error *error)
{
    for (bool has_asked = false; piece->bytes == NULL;) {
        if (larder_piece_is_at_hand(remote, piece)) {
            if (larder_cache_load(remote, piece) != LARDER_OK) {
                return LARDER_OUT_OF_MEMORY(error, remote->label);
            }
        } else if (piece->has_failed) {
            return larder_remote_failure(remote, error);
        } else if (may_wait(remote) || !has_asked) {
            advance(remote, may_wait(remote) ? READER_NAP : 0);
            has_asked = true;
        } else {
            return LARDER_FAIL(error, LARDER_NOT_READY, remote->label,
                               "the part that is needed has not arrived yet");
        }
    }
    return LARDER_OK;
}

static bool covers_exactly(larder_piece_range range, uint64_t offset, uint64_t size)
{
    uint64_t at = offset;
    for (const larder_piece *piece = range.first; piece != range.end && piece->offset == at;
         piece++) {
        at += piece->size;
    }
    return at - offset == size;
}

static larder_status supply_read(void *user, uint64_t offset, void *buffer, size_t size,
                                 larder_error *error)
{
    larder_remote *const remote = user;
    if (remote->pack == NULL && larder_opening_read(remote, offset, buffer, size)) {
        return LARDER_OK;
    }
    const larder_piece_range range =
        remote->pack != NULL ? larder_pieces_in(remote, offset, size) : (larder_piece_range){0};
    if (!covers_exactly(range, offset, size)) {
        return LARDER_FAIL(error, LARDER_UNSUPPORTED, remote->label,
                           "only the files of a remote pack can be read; download it for this");
    }
    larder_os_lock(&remote->lock);
    for (larder_piece *piece = range.first; piece != range.end; piece++) {
        larder_piece_hold(remote, piece, INT_MAX);
    }
    larder_status status = LARDER_OK;
    for (larder_piece *piece = range.first; piece != range.end; piece++) {
        status = status == LARDER_OK ? wait_for(remote, piece, error) : status;
        if (status == LARDER_OK) {
            memcpy((uint8_t *)buffer + (piece->offset - offset), piece->bytes, piece->size);
        } else if (status == LARDER_NOT_READY) {
            larder_piece_wish(remote, piece);
            piece->is_awaited = piece->is_wished;
        }
        larder_piece_let_go(remote, piece);
    }
    larder_os_unlock(&remote->lock);
    return status;
}

static void supply_prefetch(void *user, uint64_t offset, uint64_t size)
{
    larder_remote *const remote = user;
    const larder_piece_range range = larder_pieces_in(remote, offset, size);
    larder_os_lock(&remote->lock);
    for (larder_piece *piece = range.first; piece != range.end; piece++) {
        larder_piece_wish(remote, piece);
    }
    larder_os_unlock(&remote->lock);
}

static void supply_hold(void *user, uint64_t offset, uint64_t size, int priority)
{
    larder_remote *const remote = user;
    const larder_piece_range range = larder_pieces_in(remote, offset, size);
    larder_os_lock(&remote->lock);
    for (larder_piece *piece = range.first; piece != range.end; piece++) {
        larder_piece_hold(remote, piece, priority);
    }
    larder_os_unlock(&remote->lock);
}

static void supply_let_go(void *user, uint64_t offset, uint64_t size)
{
    larder_remote *const remote = user;
    const larder_piece_range range = larder_pieces_in(remote, offset, size);
    larder_os_lock(&remote->lock);
    for (larder_piece *piece = range.first; piece != range.end; piece++) {
        larder_piece_let_go(remote, piece);
    }
    larder_os_unlock(&remote->lock);
}

static larder_status supply_check(void *user, uint64_t offset, uint64_t size,
                                  larder_shortfall *shortfall, larder_error *error)
{
    larder_remote *const remote = user;
    const larder_piece_range range = larder_pieces_in(remote, offset, size);
    larder_status status = LARDER_OK;
    larder_os_lock(&remote->lock);
    for (const larder_piece *piece = range.first; piece != range.end; piece++) {
        shortfall->missing += larder_piece_has_arrived(piece) ? 0 : piece->size;
        shortfall->must_wait = shortfall->must_wait || !larder_piece_is_at_hand(remote, piece);
        if (piece->has_failed && status == LARDER_OK) {
            status = larder_remote_failure(remote, error);
        }
    }
    larder_os_unlock(&remote->lock);
    return status;
}

static bool supply_add_waiter(void *user, uint64_t offset, uint64_t size, larder_waiter *waiter)
{
    larder_remote *const remote = user;
    const larder_piece_range range = larder_pieces_in(remote, offset, size);
    larder_piece *piece = range.first;
    larder_os_lock(&remote->lock);
    while (piece != range.end && larder_piece_is_at_hand(remote, piece)) {
        piece++;
    }
    const bool waits = piece != range.end && !piece->has_failed;
    if (waits) {
        larder_piece_add_waiter(piece, waiter);
    }
    larder_os_unlock(&remote->lock);
    return waits;
}

static void supply_wake_early(void *user, larder_waiter *waiter)
{
    larder_remote *const remote = user;
    larder_os_lock(&remote->lock);
    larder_wake_waiter(waiter);
    larder_os_unlock(&remote->lock);
}

static bool supply_advance(void *user, uint32_t milliseconds)
{
    larder_remote *const remote = user;
    larder_os_lock(&remote->lock);
    advance(remote, may_wait(remote) ? milliseconds : 0);
    larder_os_unlock(&remote->lock);
    return may_wait(remote);
}

static larder_source source_of(larder_remote *remote)
{
    static const larder_supplier supplier = {.prefetch = supply_prefetch,
                                             .hold = supply_hold,
                                             .let_go = supply_let_go,
                                             .check = supply_check,
                                             .add_waiter = supply_add_waiter,
                                             .wake_early = supply_wake_early,
                                             .advance = supply_advance};
    return (larder_source){
        .reader.user = remote, .read_or_explain = supply_read, .supplier = &supplier};
}

/* ---- The calls ------------------------------------------------------------------------------- */

static void release_remote(void *user)
{
    larder_remote *const remote = user;
    if (larder_counter_add(&remote->references, -1) == 0) {
        larder_pieces_release(remote);
        larder_cache_close(remote);
        larder_buffer_release(&remote->opening.body);
        larder_decoder_release(&remote->decoder);
        larder_os_condition_destroy(&remote->news);
        larder_os_mutex_destroy(&remote->decoder_lock);
        larder_os_mutex_destroy(&remote->lock);
        larder_release(remote->allocator, remote);
    }
}

static larder_remote *new_remote(larder_context *context, const char *name, const char *label)
{
    larder_remote *const remote = larder_allocate_zeroed(
        &context->allocator, sizeof *remote + strlen(name) + 1 + strlen(label) + 1);
    if (remote != NULL) {
        remote->context = context;
        remote->allocator = &context->allocator;
        remote->settings = context->pack_settings;
        remote->settings.skip_checks = false; /* that is trust in a disk, not in a network */
        char *room = (char *)(remote + 1);
        remote->name = larder_put_text(&room, larder_name_of(name));
        remote->label = larder_put_text(&room, larder_name_of(label));
        remote->source = source_of(remote);
        remote->source.reader.close = release_remote;
        remote->references = 1;
        remote->decoder.allocator = remote->allocator;
        remote->opening.body.allocator = remote->allocator;
        larder_os_mutex_init(&remote->lock);
        larder_os_mutex_init(&remote->decoder_lock);
        larder_os_condition_init(&remote->news);
    }
    return remote;
}

/* By a key, which refuses all that is unsigned, or by the game's own word. */
static bool trust_is_settled(const larder_remote *remote)
{
    return remote->options.allow_unsigned || larder_keyring_trusts(remote->settings.keyring);
}

static larder_status set_up(larder_remote *remote, const larder_transport *transport,
                            const larder_remote_options *options, larder_error *error)
{
    remote->options = *options;
    if (options->cache_limit == 0) {
        remote->options.cache_limit = DEFAULT_CACHE_LIMIT;
    }
    if (options->memory_limit == 0) {
        remote->options.memory_limit = DEFAULT_MEMORY_LIMIT;
    }
    const larder_status status = larder_copy_transport(&remote->transport, transport, error);
    if (status == LARDER_OK && !trust_is_settled(remote) &&
        larder_is_exposed_url(remote->transport.location)) {
        return LARDER_FAIL(error, LARDER_UNTRUSTED, remote->label,
                           "anybody on the way could replace it over plain HTTP: use HTTPS, trust "
                           "a key, or set `allow_unsigned`");
    }
    return status == LARDER_OK ? larder_cache_open(remote, error) : status;
}

larder_status larder_remote_open(larder_context *context, const larder_transport *transport,
                                 const char *name, const larder_remote_options *options,
                                 larder_remote **remote, larder_error *error)
{
    *remote = NULL;
    if (name == NULL) {
        return LARDER_FAIL(error, LARDER_INVALID_ARGUMENT, NULL, "the remote pack has no name");
    }
    larder_remote_options chosen;
    larder_status status = larder_read_options(
        &chosen, LARDER_LAYOUT(larder_remote_options, allow_unsigned), options, error);
    if (status != LARDER_OK) {
        return status;
    }
    const char *const label = chosen.label != NULL ? chosen.label : name;
    larder_remote *const opened = new_remote(context, name, label);
    if (opened == NULL) {
        return LARDER_OUT_OF_MEMORY(error, label);
    }
    status = set_up(opened, transport, &chosen, error);
    if (status != LARDER_OK) {
        release_remote(opened);
        return status;
    }
    larder_os_lock(&opened->lock);
    start_driver(opened);
    larder_os_unlock(&opened->lock);
    *remote = opened;
    return LARDER_OK;
}

void larder_remote_close(larder_remote *remote)
{
    if (remote != NULL) {
        larder_os_lock(&remote->lock);
        stop_driver(remote);
        larder_os_unlock(&remote->lock);
        larder_pack_release(remote->pack);
        release_remote(remote);
    }
}

static larder_status wait_for_index(larder_remote *remote, larder_error *error)
{
    advance(remote, 0);
    while (remote->opening.stage < LARDER_OPENING_DONE && may_wait(remote)) {
        advance(remote, READER_NAP);
    }
    return larder_opening_status(remote, error);
}

larder_status larder_remote_pack(larder_remote *remote, larder_pack **pack, larder_error *error)
{
    larder_os_lock(&remote->lock);
    const larder_status status = wait_for_index(remote, error);
    *pack = status == LARDER_OK ? larder_pack_retain(remote->pack) : NULL;
    larder_os_unlock(&remote->lock);
    return status;
}

/* Whether it would patch a signed pack, or take the place of one. */
static bool changes_signed_pack(larder_context *context, const larder_pack *pack,
                                larder_layer replaced)
{
    const bool is_patch = larder_pack_has(pack, LARDER_FEATURE_PATCH);
    bool changes_one = false;
    const larder_ticket ticket = larder_pin(context);
    const larder_stack *const stack = &larder_current(context)->stack;
    for (size_t i = 0; i < stack->count && (is_patch || replaced != 0); i++) {
        const larder_pack *const base = larder_layer_packs(stack->layers[i]).base;
        changes_one =
            changes_one ||
            (base != NULL && larder_pack_has(base, LARDER_FEATURE_SIGNED) &&
             (is_patch ? larder_patch_fits(pack, base) : stack->layers[i]->id == replaced));
    }
    larder_unpin(context, ticket);
    return changes_one;
}

larder_status larder_remote_mount(larder_remote *remote, const larder_mount_options *options,
                                  larder_layer *layer, larder_error *error)
{
    if (layer != NULL) {
        *layer = 0;
    }
    larder_mount_options chosen;
    larder_pack *pack = NULL;
    larder_status status = larder_copy_mount_options(&chosen, options, error);
    if (status == LARDER_OK) {
        status = larder_remote_pack(remote, &pack, error);
    }
    if (status == LARDER_OK && !trust_is_settled(remote) &&
        !larder_pack_has(pack, LARDER_FEATURE_SIGNED) &&
        changes_signed_pack(remote->context, pack, chosen.replace)) {
        larder_pack_release(pack);
        return LARDER_FAIL(error, LARDER_UNTRUSTED, remote->label,
                           "it is not signed, and the pack that it would change is: sign it, or "
                           "set `allow_unsigned`");
    }
    return status == LARDER_OK ? larder_mount_pack(remote->context, pack, &chosen, layer, error)
                               : status;
}

/* All has arrived only once the cache is known to have it, with the index. */
static uint64_t bytes_arrived(const larder_remote *remote)
{
    if (remote->opening.stage != LARDER_OPENING_DONE) {
        return remote->size > 0 ? larder_least(remote->size - 1, remote->opening.body.size) : 0;
    }
    const bool is_unsure = remote->fetches_all && remote->cache.recount.is_due;
    return remote->size -
           (remote->pieces.missing_size > 0 ? remote->pieces.missing_size : is_unsure);
}

larder_status larder_remote_poll(larder_remote *remote, larder_remote_progress *progress,
                                 larder_error *error)
{
    larder_os_lock(&remote->lock);
    advance(remote, 0);
    larder_status status = larder_opening_status(remote, error);
    const larder_remote_progress now = {.size = remote->size,
                                        .arrived = bytes_arrived(remote),
                                        .downloaded = remote->downloaded,
                                        .offline = remote->is_offline};
    larder_write_progress(progress, LARDER_LAYOUT(larder_remote_progress, offline), &now);
    if (status == LARDER_OK && remote->is_failing) {
        status = larder_remote_failure(remote, error);
    }
    larder_os_unlock(&remote->lock);
    return status;
}

larder_status larder_remote_fetch_all(larder_remote *remote, bool on, larder_error *error)
{
    larder_os_lock(&remote->lock);
    larder_status status = wait_for_index(remote, error);
    if (status == LARDER_OK && on && !remote->opening.is_whole &&
        !larder_cache_can_hold_all(remote)) {
        status = LARDER_FAIL(error, LARDER_OVER_LIMIT, remote->label,
                             "it has no cache that can hold its %llu bytes",
                             (unsigned long long)remote->size);
    }
    if (status == LARDER_OK && !remote->opening.is_whole) {
        if (on && !remote->fetches_all) {
            larder_cache_renew(remote);
        } else if (on) {
            larder_cache_check(remote);
        }
        remote->fetches_all = on;
        remote->is_failing = false;
        remote->all_from = 0;
        remote->pieces.has_new_wants = true;
        advance(remote, 0);
    }
    larder_os_unlock(&remote->lock);
    return status;
}

bool larder_has_arrived(larder_context *context, const larder_asset *asset)
{
    larder_content content;
    if (larder_content_open(context, asset, &content, NULL) != LARDER_OK) {
        return false;
    }
    larder_shortfall shortfall;
    (void)larder_plan_check(&content, &shortfall, NULL);
    larder_content_close(&content);
    return shortfall.missing == 0;
}
