/* The game of docs/reference/updates.md, for test_recipe.py: recipe PUBLIC_KEY URL. */
#include "recipe_game.h"

#include "runtime/storage/transport.h"

int main(int argc, char **argv)
{
    if (argc != 3 || !start(argv[1], argv[2])) {
        return 1;
    }
    larder_update_phase phase;
    do {
        each_frame();
        larder_transport_sleep(1);
        phase = larder_update_poll(update, NULL, NULL);
    } while (phase != LARDER_UPDATE_CURRENT && phase != LARDER_UPDATE_FAILED);
    larder_bytes text;
    if (larder_load(assets, "news.txt", &text, NULL) == LARDER_OK) {
        puts(text.data);
        larder_free(assets, text.data);
    }
    quit();
    return 0;
}
