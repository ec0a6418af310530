/* Shows the scene in a window, from the game.lpak beside the program. */
#include "scene.h"

#include <stdio.h>

static bool run(scene *view, SDL_Window *window)
{
    SDL_Event event = {0};
    while (event.type != SDL_QUIT) {
        if (!scene_handle(view, &event) || !scene_draw(view)) {
            return false;
        }
        char title[64];
        SDL_snprintf(title, sizeof title, "Larder: %s (space switches)", scene_resolution(view));
        SDL_SetWindowTitle(window, title);
        SDL_RenderPresent(view->renderer);
        if (!SDL_WaitEvent(&event)) {
            return false;
        }
    }
    return true;
}

int main(int argc, char **argv)
{
    (void)argc, (void)argv;
    scene view = {0};
    larder_error error;
    if (larder_open(NULL, &view.assets, &error) != LARDER_OK ||
        larder_mount(view.assets, "game.lpak", NULL, NULL, &error) != LARDER_OK) {
        fprintf(stderr, "%s\n", error.message);
        larder_close(view.assets);
        return 1;
    }

    SDL_Window *window = NULL;
    const bool ran =
        SDL_Init(SDL_INIT_VIDEO) == 0 &&
        SDL_CreateWindowAndRenderer(SCENE_WIDTH, SCENE_HEIGHT, 0, &window, &view.renderer) == 0 &&
        run(&view, window);
    if (!ran) {
        fprintf(stderr, "%s\n", SDL_GetError());
    }
    scene_release(&view);
    if (view.renderer) {
        SDL_DestroyRenderer(view.renderer);
    }
    SDL_Quit();
    larder_close(view.assets);
    return ran ? 0 : 1;
}
