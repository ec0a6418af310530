#include "textures.h"

enum { MOST_TEXTURES = 64 };

static struct {
    Uint64 key;
    SDL_Texture *texture;
} cache[MOST_TEXTURES];
static size_t count;

static size_t place_of(Uint64 key)
{
    size_t place = 0;
    while (place < count && cache[place].key != key) {
        place++;
    }
    return place;
}

bool textures_has(Uint64 key)
{
    return place_of(key) < count;
}

SDL_Texture *textures_get(Uint64 key)
{
    return textures_has(key) ? cache[place_of(key)].texture : NULL;
}

void textures_put(Uint64 key, SDL_Texture *texture)
{
    if (texture == NULL) {
        SDL_Log("%s", SDL_GetError());
    }
    if (count == MOST_TEXTURES) {
        textures_forget(cache[0].key);
    }
    cache[count].key = key;
    cache[count++].texture = texture;
}

void textures_forget(Uint64 key)
{
    const size_t place = place_of(key);
    if (place < count) {
        SDL_DestroyTexture(cache[place].texture);
        cache[place] = cache[--count];
    }
}
