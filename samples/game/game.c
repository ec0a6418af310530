/* Pantry: move the jar with the mouse, and catch the food.
 * Usage: pantry [SOURCES], where SOURCES is the absolute path of a Resources folder to edit. */
#include "assets.h"

enum { WIDTH = 384, HEIGHT = 352, SIZE = 64, FALL = 4, FRAME_MILLISECONDS = 16 };

typedef struct game {
    SDL_Window *window;
    SDL_Renderer *renderer;
    SDL_Rect jar;
    SDL_Rect food;
    int score;
    int best;
} game;

static void step(game *play)
{
    play->food.y += FALL;
    const bool is_caught = SDL_HasIntersection(&play->food, &play->jar);
    if (!is_caught && play->food.y < HEIGHT) {
        return;
    }
    play->score = is_caught ? play->score + 1 : 0;
    play->food = (SDL_Rect){(play->food.x + 137) % (WIDTH - SIZE), -SIZE, SIZE, SIZE};
    if (play->score > play->best) {
        char text[16];
        play->best = play->score;
        assets_save("best.txt", SDL_itoa(play->best, text, 10));
    }
}

static void draw_picture(const game *play, const char *name, SDL_Rect place)
{
    SDL_RenderCopy(play->renderer, assets_texture(play->renderer, name), NULL, &place);
}

static void draw(const game *play)
{
    SDL_SetRenderDrawColor(play->renderer, 40, 44, 52, SDL_ALPHA_OPAQUE);
    SDL_RenderClear(play->renderer);
    draw_picture(play, "ui/logo.png", (SDL_Rect){64, 16, 256, 128});
    draw_picture(play, play->score % 2 ? "sprites/cheese.png" : "sprites/apple.png", play->food);
    draw_picture(play, "sprites/jam.png", play->jar);
    SDL_RenderPresent(play->renderer);
}

static void show_title(const game *play)
{
    char name[64];
    char title[128];
    assets_read_line("title.txt", false, name, sizeof name);
    SDL_snprintf(title, sizeof title, "%s: %d (best %d)", name, play->score, play->best);
    if (SDL_strcmp(title, SDL_GetWindowTitle(play->window)) != 0) {
        SDL_SetWindowTitle(play->window, title);
        SDL_Log("%s", title);
    }
}

static void run(game *play)
{
    char best[16];
    assets_read_line("best.txt", true, best, sizeof best);
    play->best = SDL_atoi(best);
    SDL_RenderSetLogicalSize(play->renderer, WIDTH, HEIGHT);
    for (;; SDL_Delay(FRAME_MILLISECONDS)) {
        for (SDL_Event event; SDL_PollEvent(&event);) {
            if (event.type == SDL_QUIT) {
                return;
            }
            if (event.type == SDL_MOUSEMOTION) {
                play->jar.x = event.motion.x - SIZE / 2;
            }
        }
        int pixels = 0;
        SDL_GetRendererOutputSize(play->renderer, &pixels, NULL);
        assets_poll(pixels > WIDTH / 2);
        step(play);
        draw(play);
        show_title(play);
    }
}

int main(int argc, char **argv)
{
    game play = {.jar = {(WIDTH - SIZE) / 2, HEIGHT - SIZE, SIZE, SIZE},
                 .food = {(WIDTH - SIZE) / 2, HEIGHT / 2, SIZE, SIZE}};
    bool can_play = assets_open(argc > 1 ? argv[1] : NULL);
    if (can_play && (SDL_Init(SDL_INIT_VIDEO) != 0 ||
                     SDL_CreateWindowAndRenderer(WIDTH, HEIGHT, SDL_WINDOW_RESIZABLE, &play.window,
                                                 &play.renderer) != 0)) {
        SDL_Log("%s", SDL_GetError());
        can_play = false;
    }
    if (can_play) {
        run(&play);
        SDL_DestroyRenderer(play.renderer);
    }
    assets_close();
    SDL_Quit();
    return can_play ? 0 : 1;
}
