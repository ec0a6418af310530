/* A pack's own index is its catalog, used where it lies. Only a mount point makes it build another.
 * A patch lies over that as the catalog's changes, so it costs what it holds and not what its base
 * does. */
#include "pack_layer.h"

#include "../../common/format/joined.h"
#include "../../common/hash.h"
#include "reindex.h"

typedef struct pack_layer {
    larder_mounted layer;
    larder_packs packs;
    larder_built_index moved;
    larder_built_index changes;
} pack_layer;

static larder_packs packs_of_layer(const larder_mounted *layer)
{
    return ((const pack_layer *)layer)->packs;
}

static larder_status open_blocks(const larder_mounted *layer, larder_listed file,
                                 larder_content *content, larder_error *error)
{
    const larder_packs packs = packs_of_layer(layer);
    const bool is_carried = larder_entry_has(file.entry, LARDER_FILE_CARRIED);
    if (is_carried && packs.patch == NULL) {
        return larder_pack_damaged(packs.base, error);
    }
    larder_pack *const owner = is_carried ? packs.patch : packs.base;
    const uint8_t *const facts = larder_entry_facts(file.entry);
    const uint32_t first = larder_get32(facts + FACTS_FIRST_BLOCK);
    const uint32_t count = larder_get32(facts + FACTS_BLOCK_COUNT);
    const uint64_t size = content->size;
    content->base = packs.base;
    content->owner = owner;
    content->first_block = first;
    content->block_count = count;
    /* The data is then on its way while the record of its block is. */
    larder_source_warm(&owner->source,
                       (uint64_t)larder_get32(facts + FACTS_DATA_HINT) * DATA_HINT_UNIT,
                       larder_least(size, LARDER_READ_AHEAD));

    larder_block last = {0};
    const bool sound =
        count <= UINT32_MAX - first &&
        (count == 0 || larder_index_block(&owner->index, first + count - 1, &last)) &&
        last.size <= size && last.start == size - last.size &&
        size <= (uint64_t)count * LARDER_MAX_BLOCK;
    return sound ? LARDER_OK : larder_pack_damaged(owner, error);
}

static void release_pack_layer(larder_mounted *layer)
{
    pack_layer *const self = (pack_layer *)layer;
    larder_pack_release(self->packs.base);
    larder_pack_release(self->packs.patch);
    larder_release(layer->place.allocator, self->moved.bytes);
    larder_release(layer->place.allocator, self->changes.bytes);
}

static const larder_layer_kind pack_kind = {.find = larder_find_in_catalog,
                                            .list = larder_list_catalog,
                                            .open = open_blocks,
                                            .packs = packs_of_layer,
                                            .release = release_pack_layer};

static larder_status make_catalog(pack_layer *self, larder_error *error)
{
    larder_mounted *const layer = &self->layer;
    const larder_packs packs = self->packs;
    larder_status status = LARDER_OK;
    if (layer->place.mount_point[0] == '\0') {
        layer->catalog.index = &packs.base->index;
        if (!larder_layer_is_mod(layer)) {
            layer->rules = packs.patch != NULL ? &packs.patch->index : &packs.base->index;
        }
    } else {
        layer->catalog.index = &self->moved.index;
        status = larder_reindex(packs.base, NULL, &layer->place, &self->moved, error);
    }
    if (status == LARDER_OK && packs.patch != NULL) {
        layer->catalog.changes = &self->changes.index;
        status = larder_reindex(packs.patch, packs.base, &layer->place, &self->changes, error);
    }
    return status;
}

larder_status larder_pack_layer_new(larder_packs packs, const larder_placement *place,
                                    larder_mounted **layer, larder_error *error)
{
    *layer = NULL;
    pack_layer *const self = larder_layer_new(&pack_kind, sizeof *self, place);
    if (self == NULL) {
        return LARDER_OUT_OF_MEMORY(error, place->label);
    }
    self->packs = (larder_packs){larder_pack_retain(packs.base), larder_pack_retain(packs.patch)};
    const larder_status status = make_catalog(self, error);
    if (status != LARDER_OK) {
        larder_layer_release(&self->layer);
        return status;
    }
    const larder_joined joined = {self->layer.catalog.index, self->layer.catalog.changes, NULL};
    self->layer.file_count = larder_joined_file_count(&joined);
    *layer = &self->layer;
    return LARDER_OK;
}
