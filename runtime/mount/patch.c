/* Giving a pack's layer a patch, another patch, or none. */
#include "patch.h"

#include "../../common/hash.h"
#include "../layer/pack_layer.h"
#include "../read/extract.h"
#include "../storage/verify.h"
#include "edit.h"

larder_status larder_patched_layer_new(larder_context *context, larder_packs packs,
                                       const larder_placement *place, larder_mounted **layer,
                                       larder_error *error)
{
    larder_status status = larder_pack_layer_new(packs, place, layer, error);
    if (status == LARDER_OK) {
        status = larder_extract_carried(context, *layer, error);
    }
    if (status != LARDER_OK) {
        larder_layer_release(*layer);
        *layer = NULL;
    }
    return status;
}

/* `patch` may be NULL. The caller holds a pin, which keeps `old`. */
static larder_status repatch(larder_context *context, const larder_mounted *old, larder_pack *patch,
                             const larder_placement *patch_place, larder_mount_options options,
                             larder_layer *id, larder_error *error)
{
    const larder_packs packs = {larder_layer_packs(old).base, patch};
    larder_placement place = old->place;
    place.patch_path = patch_place->path;
    place.patch_info = patch_place->info;
    larder_mounted *layer;
    const larder_status status = larder_patched_layer_new(context, packs, &place, &layer, error);
    if (status != LARDER_OK) {
        return status;
    }
    options.replace = old->id;
    return larder_edit_layers(context, layer, &options, packs.base, id, error);
}

static bool takes_patch(const larder_mounted *layer, const larder_pack *patch, bool may_chain)
{
    const larder_packs packs = larder_layer_packs(layer);
    return larder_patch_fits(patch, packs.base) ||
           (may_chain && larder_patch_fits(patch, packs.patch));
}

larder_status larder_find_layer_for(const larder_context *context, const larder_pack *patch,
                                    bool may_chain, larder_layer named,
                                    const larder_mounted **layer, larder_error *error)
{
    const larder_stack *const stack = &larder_current(context)->stack;
    for (size_t i = 0; i < stack->count; i++) {
        if ((named == 0 || named == stack->layers[i]->id) &&
            takes_patch(stack->layers[i], patch, may_chain)) {
            *layer = stack->layers[i];
            return LARDER_OK;
        }
    }
    char id[LARDER_HASH_HEX_SIZE];
    larder_hash_hex(&patch->index.base_id, id);
    return LARDER_FAIL(error, LARDER_WRONG_BASE, patch->label,
                       "it is a patch for another base: no mounted pack has the id %s", id);
}

/* A patch changes files wherever its base has them, so it must be meant for just that layer. */
static larder_status admit_patch(const larder_mounted *layer, const larder_placement *place,
                                 const larder_mount_options *options, larder_error *error)
{
    if (place->mount_point[0] != '\0' &&
        strcmp(place->mount_point, layer->place.mount_point) != 0) {
        return LARDER_FAIL(error, LARDER_INVALID_ARGUMENT, place->label,
                           "it is a patch of %s, which lies outside the mount point %s",
                           layer->place.label, place->mount_point);
    }
    if (options->replace == 0 && larder_word_load(&layer->is_held) != 0) {
        return LARDER_FAIL(error, LARDER_BUSY, place->label,
                           "it is a patch of %s, and would displace the release that an updater "
                           "keeps there",
                           layer->place.label);
    }
    return LARDER_OK;
}

/* Where one pack is mounted several times, the mount point tells which is meant. */
static larder_layer layer_meant(const larder_context *context, const larder_pack *patch,
                                const larder_placement *place, larder_layer named)
{
    const larder_stack *const stack = &larder_current(context)->stack;
    for (size_t i = 0; named == 0 && place->mount_point[0] != '\0' && i < stack->count; i++) {
        const larder_mounted *const layer = stack->layers[i];
        if (takes_patch(layer, patch, larder_pack_has(patch, LARDER_FEATURE_DELTA)) &&
            strcmp(layer->place.mount_point, place->mount_point) == 0) {
            named = layer->id;
        }
    }
    return named;
}

static larder_status fold_delta(larder_context *context, const larder_mounted *layer,
                                larder_pack *delta, larder_pack **folded, larder_error *error)
{
    const larder_delta_folder *const folder = larder_pointer_load(&context->delta_folder);
    if (folder == NULL) {
        return LARDER_FAIL(error, LARDER_UNSUPPORTED, delta->label,
                           "it is a delta, which needs larder::delta: fold it, or call "
                           "larder_accept_deltas");
    }
    return folder->fold(context, layer, delta, folded, error);
}

larder_status larder_mount_patch(larder_context *context, larder_pack *patch,
                                 const larder_placement *place, const larder_mount_options *options,
                                 larder_layer *layer, larder_error *error)
{
    const larder_ticket ticket = larder_pin(context);
    const bool is_delta = larder_pack_has(patch, LARDER_FEATURE_DELTA);
    const larder_mounted *old = NULL;
    larder_pack *folded = NULL;
    const larder_layer meant = layer_meant(context, patch, place, options->replace);
    larder_status status = larder_find_layer_for(context, patch, is_delta, meant, &old, error);
    if (status == LARDER_OK) {
        status = admit_patch(old, place, options, error);
    }
    if (status == LARDER_OK) {
        status = is_delta ? fold_delta(context, old, patch, &folded, error)
                          : larder_pack_prove(patch, larder_layer_packs(old).base, error);
    }
    patch = is_delta ? folded : patch;
    if (status == LARDER_OK && options->verify) {
        status = larder_pack_verify(patch, larder_layer_packs(old).base, error);
    }
    if (status == LARDER_OK) {
        status = repatch(context, old, patch, place, *options, layer, error);
    }
    larder_pack_release(folded);
    larder_unpin(context, ticket);
    return status;
}

larder_status larder_remove_patch(larder_context *context, larder_layer layer,
                                  larder_path_fn on_change, void *user, larder_error *error)
{
    const larder_mount_options options = {.on_change = on_change, .user = user};
    const larder_ticket ticket = larder_pin(context);
    const larder_mounted *const old = larder_stack_find(&larder_current(context)->stack, layer);
    larder_status status = old != NULL ? LARDER_OK : larder_not_mounted(layer, error);
    if (old != NULL && larder_layer_packs(old).patch != NULL) {
        status = repatch(context, old, NULL, &(larder_placement){0}, options, NULL, error);
    }
    larder_unpin(context, ticket);
    return status;
}
