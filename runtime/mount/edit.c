/* Adding, replacing and removing a layer. */
#include "edit.h"

#include "changes.h"

static larder_status place_layer(larder_context *context, const larder_mount_options *options,
                                 const larder_pack *base, larder_layer_edit *edit,
                                 larder_error *error)
{
    if (options->replace != 0 || edit->add == NULL) {
        edit->remove = larder_stack_find(&larder_current(context)->stack, options->replace);
        if (edit->remove == NULL) {
            return larder_not_mounted(options->replace, error);
        }
        if (base != NULL && larder_layer_packs(edit->remove).base != base) {
            return LARDER_FAIL(error, LARDER_WRONG_BASE, base->label, "it has just been replaced");
        }
        if (options->behind && edit->add != NULL && edit->remove->order > 0) {
            return LARDER_FAIL(error, LARDER_INVALID_ARGUMENT, edit->remove->place.label,
                               "it is in front, so what patches or replaces it cannot be `behind`");
        }
    }
    if (edit->add == NULL) {
        return LARDER_OK;
    }
    if (context->last_serial == LARDER_MOST_MOUNTS - 2) {
        return LARDER_FAIL(error, LARDER_OVER_LIMIT, edit->add->place.label,
                           "over the limit of 2^30 mounts in one context");
    }
    const larder_tier tier = options->behind                  ? LARDER_TIER_BEHIND
                             : larder_layer_is_mod(edit->add) ? LARDER_TIER_MODS
                                                              : LARDER_TIER_FRONT;
    edit->add->serial = ++context->last_serial;
    edit->add->id = edit->remove != NULL ? edit->remove->id : ++context->last_layer;
    edit->add->order =
        edit->remove != NULL ? edit->remove->order : larder_order_of(tier, edit->add->id);
    edit->add->is_held = edit->remove != NULL ? larder_word_load(&edit->remove->is_held) : 0;
    return LARDER_OK;
}

void larder_hold_layer(larder_context *context, larder_layer id)
{
    larder_os_lock(&context->lock);
    larder_mounted *const layer = larder_stack_find(&larder_current(context)->stack, id);
    if (layer != NULL) {
        larder_word_store(&layer->is_held, 1);
    }
    larder_os_unlock(&context->lock);
}

larder_status larder_edit_layers(larder_context *context, larder_mounted *add,
                                 const larder_mount_options *options, const larder_pack *base,
                                 larder_layer *id, larder_error *error)
{
    larder_layer_edit edit = {.add = add};
    const larder_ticket ticket = larder_pin(context);
    larder_os_lock(&context->lock);
    const larder_state *const before = larder_current(context);
    larder_status status = place_layer(context, options, base, &edit, error);
    if (status == LARDER_OK) {
        status = larder_publish(context, &before->settings, edit, error);
    }
    const larder_state *const after = larder_current(context);
    larder_os_unlock(&context->lock);

    if (status != LARDER_OK) {
        larder_layer_release(add);
    } else if (id != NULL) {
        *id = add->id;
    }
    if (status == LARDER_OK && options->on_change != NULL) {
        larder_report_changes(before, after, edit, options->on_change, options->user);
    }
    larder_unpin(context, ticket);
    return status;
}

larder_status larder_unmount(larder_context *context, larder_layer layer, larder_path_fn on_change,
                             void *user, larder_error *error)
{
    const larder_mount_options options = {.on_change = on_change, .user = user, .replace = layer};
    return larder_edit_layers(context, NULL, &options, NULL, NULL, error);
}
