/* Prints the asset that its argument names, from the pack beside it. */
#include <larder/larder.h>

#include <stdio.h>

int main(int argc, char **argv)
{
    larder_context *assets = NULL;
    larder_bytes bytes;
    larder_error error;
    const bool ok = larder_open(NULL, &assets, &error) == LARDER_OK &&
                    larder_mount(assets, "game.lpak", NULL, NULL, &error) == LARDER_OK &&
                    larder_load(assets, argv[argc - 1], &bytes, &error) == LARDER_OK;
    fputs(ok ? bytes.data : larder_status_text(error.status), stdout);
    if (ok) {
        larder_free(assets, bytes.data);
    }
    larder_close(assets);
    return 0;
}
