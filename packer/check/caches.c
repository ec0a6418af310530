/* The caches of the stock engine. */
#include "caches.h"

#include "../references/formats/image.h"
#include "../references/formats/sound.h"
#include "../references/text/slices.h"

enum {
    LARGEST_DECODED_SOUND = 1024 * 1024,          /* a longer one is streamed */
    STREAMED_MILLISECONDS = 300,                  /* three buffers of a tenth of a second */
    SOUND_HEADER_SIZE = 2 * LARGEST_DECODED_SOUND /* enough to tell, even behind cover art */
};

cache_kind cache_of(const inventory_file *file)
{
    static const char *const outline_fonts[] = {".ttf", ".otf", ".ttc", NULL};
    static const char *const models[] = {".c3b", ".c3t", ".obj", NULL};
    static const char *const modules[] = {".lua", ".luac", NULL};
    const larder_name path = larder_name_of(file->path);
    if (is_image_path(file->path)) {
        return CACHE_TEXTURES;
    }
    if (is_sound_path(file->path)) {
        return CACHE_SOUNDS;
    }
    if (file->document.kind == DOCUMENT_SHEET) {
        return CACHE_SHEETS;
    }
    if (file->document.kind == DOCUMENT_FONT) {
        return CACHE_BITMAP_FONTS;
    }
    if (text_has_any_extension(path, outline_fonts)) {
        return CACHE_OUTLINE_FONTS;
    }
    if (text_has_any_extension(path, models)) {
        return CACHE_MODELS;
    }
    return text_has_any_extension(path, modules) ? CACHE_MODULES : CACHE_NONE;
}

const char *cache_key(const check_result *check, cache_kind cache, const use *one)
{
    const name_request *asked = &one->asked;
    const char *name = is_spelled(asked) ? asked->target.name : NULL;
    switch (cache) {
    case CACHE_TEXTURES:
        return one->got.engine_path;
    case CACHE_BITMAP_FONTS:
    case CACHE_OUTLINE_FONTS:
        return name ? unaliased(&check->devices.names, name, false) : NULL;
    case CACHE_SOUNDS:
    case CACHE_MODELS:
        return name;
    case CACHE_MODULES:
        return asked->module;
    default:
        return NULL;
    }
}

/* These two give the file's size where its header does not tell. */
static uint64_t texture_size(const inventory_file *file, larder_bytes start)
{
    image_info image;
    return image_measure(start.data, start.size, &image) ? image.texture_bytes : file->size;
}

static uint64_t sound_size(const inventory_file *file, larder_bytes start)
{
    sound_info sound;
    if (!sound_measure(start.data, start.size, &sound)) {
        return file->size < LARGEST_DECODED_SOUND ? file->size : LARGEST_DECODED_SOUND;
    }
    return sound.decoded_bytes <= LARGEST_DECODED_SOUND
               ? sound.decoded_bytes
               : sound.bytes_per_second * STREAMED_MILLISECONDS / 1000;
}

uint64_t cache_entry_size(const check_result *check, const inventory_file *file)
{
    const cache_kind cache = cache_of(file);
    if (!check->is_on_cocos && cache != CACHE_TEXTURES && cache != CACHE_MODULES) {
        return 0; /* only those two are much the same in every engine */
    }
    if (cache != CACHE_TEXTURES && cache != CACHE_SOUNDS) {
        /* A sheet's frames are keyed on their own names, so the second load adds none. */
        return cache == CACHE_NONE || cache == CACHE_SHEETS ? 0 : file->size;
    }
    const bool is_texture = cache == CACHE_TEXTURES;
    larder_bytes start; /* stays empty if the file cannot be read */
    (void)inventory_read(&check->assets, file, is_texture ? IMAGE_HEADER_SIZE : SOUND_HEADER_SIZE,
                         &start, NULL);
    const uint64_t size = is_texture ? texture_size(file, start) : sound_size(file, start);
    free(start.data);
    return size;
}
