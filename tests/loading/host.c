/* The host in memory. */
#include "host.h"

#include "runtime/storage/transport.h"

#include <stdlib.h>

enum { PACKET = 20000 };

test_host host;
larder_remote *remote;
larder_remote_options remote_options;

struct larder_transfer {
    larder_span left;
    bool is_whole;
    bool exists;
    bool is_busy;
};

static larder_status start(void *user, const larder_request *request, larder_transfer **transfer,
                           larder_error *error)
{
    (void)user;
    (void)error;
    if (fault_strikes(&host.faults)) {
        return LARDER_IO_ERROR;
    }
    *transfer = malloc(sizeof **transfer);
    if (*transfer == NULL || request->from_end || request->size == 0) {
        abort();
    }
    **transfer = (larder_transfer){
        larder_request_span(host.ignores_ranges ? &(larder_request){0} : request, host.file.size),
        host.ignores_ranges, strcmp(request->name, host.name) == 0, host.busy_answers > 0};
    host.busy_answers -= host.busy_answers > 0;
    host.requests++;
    host.under_way++;
    return LARDER_OK;
}

static larder_status receive(void *user, larder_transfer *transfer, void *buffer, size_t capacity,
                             larder_arrival *arrival, larder_error *error)
{
    (void)user;
    (void)error;
    if (host.is_paused) {
        return LARDER_OK;
    }
    if (transfer->is_busy) {
        return LARDER_UNAVAILABLE;
    }
    if (host.refusal != LARDER_OK || !transfer->exists) {
        arrival->may_be_blocked = host.may_be_blocked;
        arrival->retry_after = host.retry_after;
        return transfer->exists ? (larder_status)host.refusal : LARDER_NOT_FOUND;
    }
    if (fault_strikes(&host.faults)) {
        return LARDER_IO_ERROR;
    }
    if (fault_strikes(&host.cuts)) {
        return LARDER_UNAVAILABLE;
    }
    larder_span *const left = &transfer->left;
    arrival->size = larder_least(left->end - left->start, larder_least(capacity, PACKET));
    arrival->offset = left->start;
    arrival->file_size =
        host.hides_size && arrival->size == 0 ? LARDER_UNKNOWN_SIZE : host.file.size;
    arrival->whole_file = transfer->is_whole;
    memcpy(buffer, host.file.data + left->start, arrival->size);
    left->start += arrival->size;
    arrival->done = left->start == left->end;
    host.sent += arrival->size;
    return LARDER_OK;
}

static void wait_not_at_all(void *user, larder_transfer *const *transfers, size_t count,
                            uint32_t milliseconds)
{
    (void)user;
    (void)transfers;
    (void)count;
    (void)milliseconds;
}

static void end(void *user, larder_transfer *transfer)
{
    (void)user;
    host.under_way--;
    free(transfer);
}

larder_transport host_transport(void)
{
    return (larder_transport){.start = start,
                              .receive = receive,
                              .wait = wait_not_at_all,
                              .end = end,
                              .location = host.location};
}

void serve(const char *fixture)
{
    host = (test_host){.file = file_bytes(fixture_path(fixture)),
                       .location = "https://host.invalid/en",
                       .name = "game.lpak"};
    remote_options = (larder_remote_options){.no_thread = true};
}

void forget_traffic(void)
{
    host.requests = 0;
    host.sent = 0;
}

larder_status open_remote(void)
{
    const larder_transport transport = host_transport();
    return larder_remote_open(game.context, &transport, host.name, &remote_options, &remote,
                              &game.error);
}

larder_status try_mount_remote(void)
{
    const larder_status status = open_remote();
    return status == LARDER_OK ? larder_remote_mount(remote, NULL, NULL, &game.error) : status;
}

larder_layer mount_remote(void)
{
    larder_layer layer = 0;
    expect_ok(open_remote());
    expect_ok(larder_remote_mount(remote, NULL, &layer, &game.error));
    return layer;
}

void close_remote(void)
{
    larder_remote_close(remote);
    remote = NULL;
    assert_int_equal(host.under_way, 0);
}

void restart_game(void)
{
    close_remote();
    reopen_game();
    forget_traffic();
    mount_remote();
}

larder_remote_progress progress_of_remote(void)
{
    larder_remote_progress progress = {.struct_size = sizeof progress};
    (void)larder_remote_poll(remote, &progress, NULL);
    return progress;
}

larder_status fetch_everything(void)
{
    larder_remote_progress progress = {.struct_size = sizeof progress, .size = 1};
    larder_status status = larder_remote_fetch_all(remote, true, &game.error);
    while (status == LARDER_OK && progress.arrived < progress.size) {
        status = larder_remote_poll(remote, &progress, &game.error);
    }
    return status;
}

void expect_every_file(const char *tree)
{
    larder_listing listing;
    expect_ok(larder_walk(game.context, "", &listing, &game.error));
    assert_true(listing.count >= 2);
    for (size_t i = 0; i < listing.count; i++) {
        if (listing.entries[i].kind == LARDER_FILE) {
            expect_file(tree, listing.entries[i].name);
        }
    }
    larder_free(game.context, listing.entries);
}

const char *tile(int number)
{
    return text_of("tiles/%02d.png", number);
}
