/* A whole game, for tests that need a program of their own: it mounts the pack beside it, prints
 * its root and hello.txt, and saves that text. */
#include <larder/larder.h>

#include <stdio.h>

int main(void)
{
    larder_context *assets = NULL;
    larder_bytes hello = {0};
    larder_error error;
    const bool played = larder_open(NULL, &assets, &error) == LARDER_OK &&
                        larder_mount(assets, "game.lpak", NULL, NULL, &error) == LARDER_OK &&
                        larder_load(assets, "hello.txt", &hello, &error) == LARDER_OK &&
                        larder_write_text(assets, "save.txt", hello.data, &error) == LARDER_OK;
    if (played) {
        printf("%s\n%s\n", larder_root(assets), hello.data);
    } else {
        fprintf(stderr, "%s\n", error.message);
    }
    if (hello.data != NULL) {
        larder_free(assets, hello.data);
    }
    larder_close(assets);
    return played ? 0 : 1;
}
