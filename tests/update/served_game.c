/* served_game URL [WISH [CERTIFICATES.pem]]: a game on the one call, for test_served.py. It has its
 * pack and release.public in the working directory. The wish is one of: update, cancel (half way),
 * go-back, crash (before the menu), and together (with a DLC, mods and hot reload). */
#include <larder/http.h>
#include <larder/mods.h>
#include <larder/update.h>
#include <larder/watch.h>

#include "runtime/storage/transport.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static larder_context *assets;

static void show(const char *name)
{
    larder_bytes text;
    if (larder_load(assets, name, &text, NULL) == LARDER_OK) {
        printf("%s: %s\n", name, text.data);
        larder_free(assets, text.data);
    }
}

static void reload(void *changes, const char *path)
{
    ++*(int *)changes;
    printf("reload %s\n", path);
}

static void complain(void *user, const larder_error *error)
{
    (void)user;
    printf("Failed: %s\n", error->message);
}

static void run_frames(larder_update *update, bool cancels)
{
    for (;; larder_transport_sleep(2)) {
        larder_update_progress progress = {0};
        const larder_update_phase phase = larder_update_poll(update, &progress, NULL);
        if (phase == LARDER_UPDATE_AVAILABLE) {
            printf("Release %" PRIu64 " as %s\n", progress.newest,
                   progress.whole_pack ? "a whole pack" : "patches");
            larder_update_download(update);
        } else if (phase == LARDER_UPDATE_DOWNLOADING && cancels &&
                   progress.done > progress.total / 2) {
            larder_update_cancel(update);
        } else if (phase == LARDER_UPDATE_CURRENT || phase == LARDER_UPDATE_IDLE) {
            puts(phase == LARDER_UPDATE_IDLE ? "Cancelled" : "Up to date");
            return;
        } else if (phase == LARDER_UPDATE_FAILED) {
            return;
        }
    }
}

static void play_together(larder_update *update, larder_update_options options)
{
    char url[256];
    (void)snprintf(url, sizeof url, "%s/dlc", options.url);
    options.url = url;
    options.base = "dlc.lpak";
    larder_update *dlc;
    const larder_mods_options mods = {.allow_unsigned = true};
    if (larder_update_open_url(assets, &options, &dlc, NULL) != LARDER_OK ||
        larder_mount_mods(assets, "mods", &mods, NULL) != LARDER_OK ||
        larder_mount(assets, "sources", NULL, NULL, NULL) != LARDER_OK ||
        larder_watch(assets, true, NULL) != LARDER_OK) {
        exit(EXIT_FAILURE);
    }
    show("draft");
    run_frames(dlc, false);
    run_frames(update, false);
    larder_update_close(dlc);
    FILE *const draft = fopen("sources/draft", "w");
    if (draft == NULL || fputs("edited", draft) < 0 || fclose(draft) != 0) {
        exit(EXIT_FAILURE);
    }
    for (int changes = 0; changes == 0; larder_transport_sleep(2)) {
        (void)larder_poll_changes(assets, reload, &changes, NULL);
    }
    show("draft");
    show("hat");
    show("island");
}

int main(int argc, char **argv)
{
    char key[128] = "";
    FILE *const file = fopen("release.public", "r");
    if (argc < 2 || file == NULL || fread(key, 1, sizeof key - 1, file) == 0 || fclose(file) != 0) {
        return EXIT_FAILURE;
    }
    const char *const wish = argc > 2 ? argv[2] : "update";
    const larder_options options = {
        .root = ".", .writable_directory = "saves", .cache_directory = "cache"};
    const larder_http_options http = {.certificates = argc > 3 ? argv[3] : NULL,
                                      .stall_seconds = 1};
    int changes = 0;
    const larder_update_options updating = {.url = argv[1],
                                            .channel = "pantry",
                                            .public_key = key,
                                            .http = &http,
                                            .ask_first = true,
                                            .on_change = reload,
                                            .on_failure = complain,
                                            .user = &changes,
                                            .trial_starts = 2,
                                            .tries = 3};
    larder_update *update;
    if (larder_open(&options, &assets, NULL) != LARDER_OK ||
        larder_update_open_url(assets, &updating, &update, NULL) != LARDER_OK) {
        return EXIT_FAILURE;
    }
    show("price");
    if (strcmp(wish, "go-back") == 0) {
        (void)larder_update_go_back(update, reload, &changes, NULL);
    } else if (strcmp(wish, "together") == 0) {
        play_together(update, updating);
    } else if (strcmp(wish, "crash") != 0) {
        larder_update_confirm(update);
        run_frames(update, strcmp(wish, "cancel") == 0);
    }
    larder_update_close(update);
    if (changes > 0) {
        show("price");
    }
    larder_close(assets);
    return EXIT_SUCCESS;
}
