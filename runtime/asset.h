/* What the private fields of a larder_asset mean.
 *
 * Packed or loose: `private_place` is the larder_mounted, and `private_number` holds the file's
 * number with its larder_file_flag in the top byte. `path` is the name in its index entry.
 * Live or outside: `private_place` is the
 * absolute path, as the disk spells it. */
#ifndef LARDER_RUNTIME_ASSET_H
#define LARDER_RUNTIME_ASSET_H

#include "../common/index_probe.h"
#include "layer.h"

static inline bool larder_asset_is_live(const larder_asset *asset)
{
    return asset->origin == LARDER_ORIGIN_LIVE || asset->origin == LARDER_ORIGIN_OUTSIDE;
}

static inline uint32_t larder_asset_file_number(const larder_asset *asset)
{
    return asset->private_number & ENTRY_FILE_MASK;
}

static inline const uint8_t *larder_asset_facts(const larder_asset *asset)
{
    return (const uint8_t *)asset->path - ENTRY_NAME - FACTS_SIZE;
}

static inline bool larder_asset_is_carried(const larder_asset *asset)
{
    return (asset->private_number >> 24 & LARDER_FILE_CARRIED) != 0;
}

/* Whether its bytes come from a pack's blocks, rather than from a file of its own. */
static inline bool larder_asset_has_blocks(const larder_asset *asset)
{
    return asset->origin == LARDER_ORIGIN_PACKED || larder_asset_is_carried(asset);
}

LARDER_INLINE void larder_asset_of_packed(larder_asset *asset, const larder_mounted *mounted,
                                          larder_index_entry file, uint32_t number,
                                          const char *resolution)
{
    asset->path = larder_entry_name(file);
    asset->resolution = resolution;
    asset->path_length = (uint32_t)file.length;
    asset->layer = mounted->id;
    asset->origin =
        (number >> 24 & LARDER_FILE_LOOSE) != 0 ? LARDER_ORIGIN_LOOSE : LARDER_ORIGIN_PACKED;
    asset->private_number = number;
    asset->private_place = mounted;
}

LARDER_INLINE void larder_asset_of_entry(larder_asset *asset, const larder_mounted *mounted,
                                         larder_index_entry file, const char *resolution)
{
    const uint64_t key = larder_get64(larder_entry_facts(file) + FACTS_KEY);
    const uint64_t size = larder_get64(larder_entry_facts(file) + FACTS_FILE_SIZE);
    larder_asset_of_packed(asset, mounted, file, larder_get32(file.head + ENTRY_FILE), resolution);
    asset->key = key;
    asset->size = size;
}

/* False if the variant is damaged. */
LARDER_INLINE bool larder_asset_of_variant(larder_asset *asset, const larder_mounted *mounted,
                                           const uint8_t *variant, const char *resolution)
{
    const uint32_t offset = larder_get32(variant + VARIANT_ENTRY);
    const size_t length = larder_get16(variant + VARIANT_PATH_LENGTH);
    const uint64_t key = larder_get64(variant + VARIANT_KEY);
    const uint64_t size = larder_get64(variant + VARIANT_FILE_SIZE);
    if (!larder_entry_fits(&mounted->index, offset, length)) {
        return false;
    }
    const larder_index_entry file = {mounted->index.entries + offset, length};
    larder_asset_of_packed(asset, mounted, file, larder_get32(variant + VARIANT_FILE), resolution);
    asset->key = key;
    asset->size = size;
    return true;
}

#endif
