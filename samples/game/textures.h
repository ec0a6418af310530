/* The game's own cache of textures, by any 64-bit key. */
#ifndef PANTRY_TEXTURES_H
#define PANTRY_TEXTURES_H

#include <SDL.h>
#include <stdbool.h>

bool textures_has(Uint64 key);
SDL_Texture *textures_get(Uint64 key);
/* NULL is logged and kept too, so that a broken file is not read again every frame. */
void textures_put(Uint64 key, SDL_Texture *texture);
void textures_forget(Uint64 key);

#endif
