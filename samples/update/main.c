/* A hot update, end to end: run version 1, refuse a patch that is not signed, take one that is
 * without a restart, and roll it back. CMakeLists.txt has the release steps that make the files. */
#include <larder/crypto.h>
#include <larder/larder.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The text of release.public. The secret key is never part of the game. */
static const char public_key[] =
#include "public_key.inc"
    ;

/* A real game would drop the path from its texture cache, or reload the script. */
static void forget(void *user, const char *path)
{
    (void)user;
    printf("  reload %s\n", path);
}

static void show_assets(larder_context *assets)
{
    static const char *const names[] = {"text/title.txt", "text/news.txt", "scripts/shop.lua"};
    for (size_t i = 0; i < sizeof names / sizeof names[0]; i++) {
        larder_bytes text;
        const larder_status status = larder_load(assets, names[i], &text, NULL);
        if (status == LARDER_OK) {
            printf("  %s: %.*s\n", names[i], (int)strcspn(text.data, "\r\n"), text.data);
            larder_free(assets, text.data);
        } else {
            printf("  %s: (%s)\n", names[i], larder_status_text(status));
        }
    }
}

/* A refused patch changes nothing, so the game just goes on. */
static void try_update(larder_context *assets, const char *patch)
{
    const larder_mount_options options = {.struct_size = sizeof options, .on_change = forget};
    printf("Mounting %s\n", patch);
    const larder_status status = larder_mount(assets, patch, &options, NULL, NULL);
    if (status != LARDER_OK) {
        printf("  refused: %s\n", larder_status_text(status));
    }
    show_assets(assets);
}

static larder_status play(larder_context *assets, larder_error *error)
{
    larder_layer game;
    larder_status status = larder_mount(assets, "v1.lpak", NULL, &game, error);
    if (status != LARDER_OK) {
        return status;
    }
    printf("Version 1\n");
    show_assets(assets);

    try_update(assets, "unsigned.patch.lpak");
    try_update(assets, "v2.patch.lpak");

    printf("Rolling back\n");
    status = larder_remove_patch(assets, game, forget, NULL, error);
    show_assets(assets);
    return status;
}

int main(void)
{
    const char *const trusted[] = {public_key};
    const larder_keyring_options keys = {.struct_size = sizeof keys, .trusted = {trusted, 1}};
    larder_keyring *keyring = NULL;
    larder_context *assets = NULL;
    larder_error error;

    larder_status status = larder_keyring_open(&keys, &keyring, &error);
    if (status == LARDER_OK) {
        /* Nothing signs the files beside the game, so they are left out of the search. */
        const larder_options options = {
            .struct_size = sizeof options, .live = LARDER_LIVE_OFF, .keyring = keyring};
        status = larder_open(&options, &assets, &error);
    }
    if (status == LARDER_OK) {
        status = play(assets, &error);
    }
    if (status != LARDER_OK) {
        (void)fprintf(stderr, "%s\n", error.message);
    }
    larder_close(assets);
    larder_keyring_close(keyring);
    return status == LARDER_OK ? EXIT_SUCCESS : EXIT_FAILURE;
}
