/* A game that mounts a pack and a zip over it, and prints each file that its arguments name. */
#include <larder/larder.h>
#include <larder/zip.h>

#include <stdio.h>

int main(int argc, char **argv)
{
    larder_context *assets = NULL;
    larder_error error;
    bool is_well = larder_open(NULL, &assets, &error) == LARDER_OK;
    if (is_well) {
        larder_accept_zips(assets);
        is_well = larder_mount(assets, "game.lpak", NULL, NULL, &error) == LARDER_OK &&
                  larder_mount(assets, "mod.zip", NULL, NULL, &error) == LARDER_OK;
    }
    for (int i = 1; is_well && i < argc; i++) {
        larder_bytes text;
        is_well = larder_load(assets, argv[i], &text, &error) == LARDER_OK;
        if (is_well) {
            puts(text.data);
            larder_free(assets, text.data);
        }
    }
    if (!is_well) {
        puts(error.message);
    }
    larder_close(assets);
    return is_well ? 0 : 1;
}
