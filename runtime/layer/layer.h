/* A layer: files behind one small table of operations. Each kind of layer fills in that table, and
 * nothing else knows which kind it has.
 *
 * A layer never changes once it is mounted. It is retired rather than freed, so that lookups under
 * way and lent pointers stay good. Every path here is from the root, mount point included. */
#ifndef LARDER_RUNTIME_LAYER_LAYER_H
#define LARDER_RUNTIME_LAYER_LAYER_H

#include "../storage/listing.h"
#include "../storage/pack.h"
#include "catalog.h"

typedef struct larder_mounted larder_mounted;

/* The search for one path. The strings of a live asset are left in here. */
typedef struct larder_attempt {
    larder_path path; /* a layer may rewrite it */
    char live_path[LARDER_MAX_NAME + 1];
    bool fold_case;
    bool is_on_disk; /* the disk was asked, about what `path` has become */
} larder_attempt;

typedef enum larder_depth { LARDER_JUST_FIND, LARDER_ONE_LEVEL, LARDER_ALL_LEVELS } larder_depth;

/* The listing of one directory, to which each layer adds. */
typedef struct larder_lister {
    larder_path path; /* without a final '/'; a layer may rewrite it */
    larder_depth depth;
    bool fold_case;
    bool found;
    larder_entries entries;
} larder_lister;

/* The bytes of one asset: in blocks of a pack and its patch, or in a source of their own. */
typedef struct larder_content {
    const char *path;
    uint64_t size;

    larder_pack *base;  /* NULL for a source */
    larder_pack *owner; /* of the block table: the base, or its patch */
    uint32_t first_block;
    uint32_t block_count;

    larder_source file;
} larder_content;

typedef struct larder_packs {
    larder_pack *base;
    larder_pack *patch;
} larder_packs;

/* All are called from any thread. Only `find` and `list` are required. */
typedef struct larder_layer_kind {
    /* Fills in all of the asset but its resolution. A miss leaves `error` alone. */
    larder_status (*find)(const larder_mounted *layer, larder_attempt *attempt, larder_asset *asset,
                          larder_error *error);
    /* A directory that the layer lacks is no failure. */
    larder_status (*list)(const larder_mounted *layer, larder_lister *lister, larder_error *error);

    /* These are for the files of its catalog. The content's path and size are set already. */
    larder_status (*open)(const larder_mounted *layer, larder_listed file, larder_content *content,
                          larder_error *error);
    int64_t (*time)(const larder_mounted *layer, larder_listed file); /* in seconds since 1970 */

    /* Lends the packs that it is made of. Its catalog then has true content hashes, and it can be
     * patched. */
    larder_packs (*packs)(const larder_mounted *layer);
    void (*release)(larder_mounted *layer); /* of what the kind holds beyond the struct */
} larder_layer_kind;

/* Changes a layer that is not yet in force for one that suits the game. See mods/fitted_layer.h. */
typedef larder_status (*larder_fit_fn)(larder_context *context, larder_mounted **layer,
                                       larder_error *error);

/* How a player's mod is mounted. They are zeroes for any other layer. */
typedef struct larder_mod_terms {
    larder_fit_fn fit;
    bool allow_unsigned;
    uint64_t folder; /* tells the folder of mods that it came from, if it came from one */
} larder_mod_terms;

/* What any layer is told when it is made. A NULL text becomes "". */
typedef struct larder_placement {
    const larder_allocator *allocator;
    const char *label;
    const char *mount_point; /* a path and a '/' */

    /* If it or its patch was mounted by path: that path, absolute, and what was there just before.
     */
    const char *path;
    larder_os_info info;
    const char *patch_path;
    larder_os_info patch_info;

    larder_mod_terms mod;
} larder_placement;

/* The first member of each kind's own struct. */
struct larder_mounted {
    const larder_layer_kind *kind;
    larder_placement place;

    /* A layer whose files cannot change lists them here, and is then found in one probe wherever
     * it stands. One whose `index` is NULL is live, and is asked about every candidate. */
    larder_catalog catalog;
    uint32_t file_count;
    const larder_index *rules;    /* those that it offers the game, or NULL */
    struct larder_copies *copies; /* where its patch's loose files were extracted to, or NULL */

    /* Set when it is mounted. One that takes another's place keeps the id and the order. */
    larder_layer id;     /* they count up, so the lowest was mounted first */
    int32_t order;       /* the greatest is in front */
    uint32_t serial;     /* its alone */
    larder_word is_held; /* see larder_hold_layer; handed on as the id is */

    larder_counter references;
};

/* A zeroed struct of `size` bytes, with its own copy of the placement. NULL if memory ran out. */
void *larder_layer_new(const larder_layer_kind *kind, size_t size, const larder_placement *place);
/* Keeps it, and so its assets but for their resolutions, past unmounting and reclaiming. */
larder_mounted *larder_layer_retain(const larder_mounted *layer);
void larder_layer_release(larder_mounted *layer); /* NULL is fine */

static inline bool larder_layer_is_live(const larder_mounted *layer)
{
    return layer->catalog.index == NULL;
}

/* Such a layer stands in front of all others, offers no rules, and cannot be a patch. */
static inline bool larder_layer_is_mod(const larder_mounted *layer)
{
    return layer->place.mod.folder != 0;
}

static inline larder_packs larder_layer_packs(const larder_mounted *layer)
{
    return layer->kind->packs != NULL ? layer->kind->packs(layer) : (larder_packs){NULL, NULL};
}

static inline larder_status larder_layer_damaged(const larder_mounted *layer, larder_error *error)
{
    return LARDER_FAIL(error, LARDER_DAMAGED, layer->place.label, "its index is damaged");
}

/* `find` and `list`, for any kind that has a catalog. */
larder_status larder_find_in_catalog(const larder_mounted *layer, larder_attempt *attempt,
                                     larder_asset *asset, larder_error *error);
larder_status larder_list_catalog(const larder_mounted *layer, larder_lister *lister,
                                  larder_error *error);

/* ---- Assets ----------------------------------------------------------------------------------
 * The `private_place` of a live asset is its absolute path, as the disk spells it. That of any
 * other is its layer, whose catalog has the rest under the asset's path and key. */

static inline bool larder_asset_is_live(const larder_asset *asset)
{
    return asset->origin == LARDER_ORIGIN_LIVE || asset->origin == LARDER_ORIGIN_OUTSIDE;
}

static inline const larder_mounted *larder_asset_layer(const larder_asset *asset)
{
    return asset->private_place;
}

static inline larder_listed larder_asset_file(const larder_asset *asset)
{
    return larder_catalog_file(&larder_asset_layer(asset)->catalog,
                               (larder_name){asset->path, asset->path_length}, asset->key);
}

/* `key` is the larder_hash64 of the file's path. */
static inline larder_asset larder_asset_with_key(const larder_mounted *layer,
                                                 larder_index_entry file, const char *resolution,
                                                 uint64_t key)
{
    return (larder_asset){
        .path = larder_entry_name(file),
        .resolution = resolution,
        .key = key,
        .size = larder_get64(larder_entry_facts(file) + FACTS_FILE_SIZE),
        .path_length = (uint32_t)file.length,
        .layer = layer->id,
        .origin =
            larder_entry_has(file, LARDER_FILE_LOOSE) ? LARDER_ORIGIN_LOOSE : LARDER_ORIGIN_PACKED,
        .private_place = layer,
    };
}

larder_asset larder_asset_of_entry(const larder_mounted *layer, larder_index_entry file);

#endif
