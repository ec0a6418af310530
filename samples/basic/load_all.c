/* Loads every file of a pack, as a game's loading screen might. */
#include <larder/larder.h>

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static bool load_all(larder_context *assets, larder_error *error)
{
    /* Without search paths and resolutions, every file answers to its own path. */
    larder_listing listing;
    if (larder_set_search_paths(assets, NULL, 0, error) != LARDER_OK ||
        larder_set_resolutions(assets, NULL, 0, error) != LARDER_OK ||
        larder_set_aliases(assets, NULL, 0, error) != LARDER_OK ||
        larder_walk(assets, "", &listing, error) != LARDER_OK) {
        return false;
    }

    bool ok = true;
    size_t files = 0;
    uint64_t total = 0;
    for (size_t i = 0; ok && i < listing.count; i++) {
        if (listing.entries[i].kind == LARDER_DIRECTORY) {
            continue;
        }
        larder_bytes bytes;
        ok = larder_load(assets, listing.entries[i].name, &bytes, error) == LARDER_OK;
        if (ok) {
            files++;
            total += bytes.size;
            larder_free(assets, bytes.data);
        }
    }
    larder_free(assets, listing.entries);
    if (ok) {
        printf("Loaded and checked %zu files, %" PRIu64 " bytes.\n", files, total);
    }
    return ok;
}

int main(int argc, char **argv)
{
    if (argc < 2 || argc > 3) {
        fputs(
            "usage: load_all PACK [ROOT]\nLoose files, and a relative PACK, are sought in ROOT.\n",
            stderr);
        return 2;
    }
    larder_options options = {
        .struct_size = sizeof options, .root = argc == 3 ? argv[2] : ".", .live = LARDER_LIVE_OFF};
    larder_context *assets = NULL;
    larder_error error;
    bool ok = larder_open(&options, &assets, &error) == LARDER_OK &&
              larder_mount(assets, argv[1], NULL, NULL, &error) == LARDER_OK &&
              load_all(assets, &error);
    if (!ok) {
        fprintf(stderr, "%s\n", error.message);
    }
    larder_close(assets);
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
