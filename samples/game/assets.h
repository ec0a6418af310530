/* All that the game asks of Larder. Failures are logged. */
#ifndef PANTRY_ASSETS_H
#define PANTRY_ASSETS_H

#include <SDL.h>
#include <stdbool.h>

/* `sources` is NULL, or the absolute path of a folder to edit while the game runs. */
bool assets_open(const char *sources);
void assets_close(void);
/* Once a frame. It takes up edits and updates, and chooses pictures for the window's size. */
void assets_poll(bool is_sharp);

/* The texture lasts until the next poll. NULL on a failure. */
SDL_Texture *assets_texture(SDL_Renderer *renderer, const char *name);
/* The first line of an asset or of a save; "" if there is none. */
void assets_read_line(const char *name, bool is_save, char *line, size_t size);
void assets_save(const char *name, const char *text);

#endif
