/* The game with an updater. */
#include "player.h"

#include "common/error.h"
#include "common/platform/platform.h"
#include "runtime/storage/transport.h"

test_player player;

/* The updater has one request under way at a time. */
static struct {
    bool is_manifest;
    size_t brought;
} request_now;

static larder_status host_start(void *user, const larder_request *request,
                                larder_transfer **transfer, larder_error *error)
{
    test_host *const host = user;
    if (fault_strikes(&host->faults)) {
        return LARDER_IO_ERROR;
    }
    request_now.is_manifest = strcmp(request->name, "manifest.lman") == 0;
    request_now.brought = 0;
    host->request_count++;
    return host->folder.start(host->folder.user, request, transfer, error);
}

static larder_status host_receive(void *user, larder_transfer *transfer, void *buffer,
                                  size_t capacity, larder_arrival *arrival, larder_error *error)
{
    test_host *const host = user;
    if (fault_strikes(&host->faults)) {
        return LARDER_IO_ERROR;
    }
    if (host->retry_after != 0) {
        arrival->retry_after = host->retry_after;
        return LARDER_UNAVAILABLE;
    }
    if (host->is_silent && !request_now.is_manifest && request_now.brought > 0) {
        return LARDER_OK;
    }
    size_t most = host->most_at_once != 0 ? host->most_at_once : capacity;
    if (host->cut != 0 && host->cuts_manifest == request_now.is_manifest) {
        most = host->cut - 1 - request_now.brought;
        if (most == 0) {
            return LARDER_FAIL(error, LARDER_UNAVAILABLE, NULL, "the test cut the connection");
        }
    }
    const larder_status status =
        host->folder.receive(host->folder.user, transfer, buffer, most, arrival, error);
    request_now.brought += arrival->size;
    return status;
}

static void host_end(void *user, larder_transfer *transfer)
{
    const test_host *const host = user;
    host->folder.end(host->folder.user, transfer);
}

static const larder_transport transport = {.struct_size = sizeof transport,
                                           .start = host_start,
                                           .receive = host_receive,
                                           .end = host_end,
                                           .user = &player.host};

void host_folder(const char *path)
{
    larder_directory_transport_close(&player.host.folder);
    expect_ok(larder_directory_transport_open(path, NULL, &player.host.folder, &game.error));
}

void host_site(const char *fixture)
{
    host_folder(fixture_path(fixture));
}

void install_from_store(int release)
{
    put_fixture("root/game.lpak", text_of("v%d.lpak", release));
    put_fixture("root/music.ogg", text_of("v%d/music.ogg", release));
}

void new_player(int release, const char *site)
{
    larder_directory_transport_close(&player.host.folder);
    memset(&player, 0, sizeof player);
    player.progress.struct_size = sizeof player.progress;
    player.options = (larder_update_options){.struct_size = sizeof player.options,
                                             .base = "game.lpak",
                                             .transport = &transport,
                                             .tries = 1,
                                             .no_thread = true};
    delete_tree("saves/updates");
    install_from_store(release);
    host_site(site);
}

void start_player(void)
{
    expect_ok(larder_update_open(game.context, &player.options, &player.update, &game.error));
    assert_int_equal(poll_player(), LARDER_UPDATE_IDLE);
}

void quit_player(void)
{
    larder_update_close(player.update);
    player.update = NULL;
    reopen_game();
}

void restart_player(void)
{
    quit_player();
    start_player();
}

void end_player(void)
{
    quit_player();
    larder_directory_transport_close(&player.host.folder);
}

larder_update_phase poll_player(void)
{
    return larder_update_poll(player.update, &player.progress, &game.error);
}

larder_update_phase settle(void)
{
    for (;;) {
        const larder_update_phase phase = poll_player();
        assert_true(player.progress.done <= player.progress.total);
        if (phase != LARDER_UPDATE_CHECKING && phase != LARDER_UPDATE_DOWNLOADING &&
            phase != LARDER_UPDATE_VERIFYING) {
            return phase;
        }
        if (!player.options.no_thread) {
            larder_transport_sleep(1);
        }
    }
}

larder_update_phase check_now(void)
{
    larder_update_check(player.update);
    return settle();
}

larder_update_phase download_now(void)
{
    larder_update_download(player.update);
    return settle();
}

void update_from(const char *site)
{
    host_site(site);
    assert_int_equal(download_now(), LARDER_UPDATE_READY);
    expect_ok(larder_update_switch(player.update, NULL, NULL, &game.error));
    assert_int_equal(poll_player(), LARDER_UPDATE_CURRENT);
}

int release_in_use(void)
{
    larder_bytes text;
    expect_ok(larder_load(game.context, "release.txt", &text, &game.error));
    const int release = text.data[0] - '0';
    larder_free(game.context, text.data);
    static const char *const names[] = {"story.txt", "art.bin", "music.ogg"};
    for (size_t i = 0; i < LARDER_COUNT(names); i++) {
        expect_same_as(names[i], fixture_path(text_of("v%d/%s", release, names[i])));
    }
    return release;
}

typedef struct file_search {
    const char *suffix;
    const char *directory;
    const char *found;
    int count;
} file_search;

static larder_status note_entry(void *sink, const char *name, larder_kind kind)
{
    file_search *const search = sink;
    const char *const directory = search->directory;
    const char *const path = text_of("%s/%s", directory, name);
    const char *const end = strstr(name, search->suffix);
    if (kind == LARDER_DIRECTORY) {
        search->directory = path;
        expect_ok(larder_os_list(path, note_entry, search, &game.error));
        search->directory = directory;
    } else if (end != NULL && strcmp(end, search->suffix) == 0) {
        if (search->found == NULL || file_bytes(path).size > file_bytes(search->found).size) {
            search->found = path;
        }
        search->count++;
    }
    return LARDER_OK;
}

static file_search search_state(const char *suffix)
{
    file_search search = {.suffix = suffix, .directory = scratch_path("saves/updates")};
    expect_ok(larder_os_list(search.directory, note_entry, &search, &game.error));
    return search;
}

int state_files(const char *suffix)
{
    return search_state(suffix).count;
}

const char *state_file(const char *suffix)
{
    const char *const found = search_state(suffix).found;
    assert_non_null(found);
    return found;
}

const char *name_in_scratch(const char *path)
{
    return strstr(path, "saves/updates/");
}
