/* Loads assets from the pack beside this program, whatever the working directory. */
#include <larder/larder.h>

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static larder_status show(larder_context *assets, const char *name, larder_error *error)
{
    larder_asset asset;
    larder_status status = larder_resolve(assets, name, &asset, error);
    if (status == LARDER_OK) {
        printf("  %-20s %-24s %5" PRIu64 " bytes  key %016" PRIx64 "\n", name, asset.path,
               asset.size, asset.key);
    }
    return status;
}

static bool run(larder_context *assets, larder_error *error)
{
    larder_bytes welcome;
    if (larder_mount(assets, "game.lpak", NULL, NULL, error) != LARDER_OK ||
        larder_load(assets, "text/welcome.txt", &welcome, error) != LARDER_OK) {
        return false;
    }
    fputs(welcome.data, stdout);
    larder_free(assets, welcome.data);

    puts("\nEvery name for a file gives one path and one key; the button has no hd image:");
    const char *names[] = {"ui/logo.png", "./res/ui\\logo.png", "title.png", "ui/button.png"};
    for (size_t i = 0; i < sizeof names / sizeof names[0]; i++) {
        if (show(assets, names[i], error) != LARDER_OK) {
            return false;
        }
    }

    puts("\nOn a small screen, from the same pack:");
    const char *small_screen[] = {"sd"};
    return larder_set_resolutions(assets, small_screen, 1, error) == LARDER_OK &&
           show(assets, "ui/logo.png", error) == LARDER_OK;
}

int main(void)
{
    larder_context *assets = NULL;
    larder_error error;
    bool ok = larder_open(NULL, &assets, &error) == LARDER_OK && run(assets, &error);
    if (!ok) {
        fprintf(stderr, "%s\n", error.message);
    }
    larder_close(assets);
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
