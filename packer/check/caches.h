/* The caches of the stock cocos2d-x, 3.17 and 4.0: what each is keyed on, and what an entry takes.
 * This was read from the source of 3.17.2 and 4.0.
 *
 *     TextureCache      The full path as spelt, so "./ui/a" differs from "ui/a".
 *     SpriteFrameCache  The name, and each frame on its own. A second name costs only a parse.
 *     FontAtlasCache    The name, after its alias.
 *     AudioEngineImpl   The name; on Android and Linux, the full path.
 *     Sprite3D          The name.
 *     Lua's modules     The text given to `require`, on any engine. */
#ifndef LARDER_PACKER_CHECK_CACHES_H
#define LARDER_PACKER_CHECK_CACHES_H

#include "result.h"

typedef enum cache_kind {
    CACHE_NONE,
    CACHE_TEXTURES,
    CACHE_SHEETS,
    CACHE_BITMAP_FONTS,
    CACHE_OUTLINE_FONTS,
    CACHE_SOUNDS,
    CACHE_MODELS,
    CACHE_MODULES,
    CACHE_KINDS
} cache_kind;

cache_kind cache_of(const inventory_file *file);
/* The key under which this use puts its file in that cache; NULL if the check only guessed it. */
const char *cache_key(const check_result *check, cache_kind cache, const use *one);
/* The memory that each further entry for the file takes. It may read the file. */
uint64_t cache_entry_size(const check_result *check, const inventory_file *file);

#endif
