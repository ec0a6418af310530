/* The calls that only work on names and paths. */
#include "../../common/hash.h"
#include "../read/content.h"
#include "../read/copies.h"

void larder_full_path(const larder_context *context, const larder_asset *asset, larder_path *path)
{
    larder_path_cut(path, 0);
    if (asset->path == NULL || larder_extracted_path(asset, path)) {
        return;
    }
    if (asset->origin == LARDER_ORIGIN_LOOSE) {
        larder_disk_path(context, asset, path);
        return;
    }
    const larder_state *const state = larder_current(context);
    const larder_name own = {asset->path, asset->path_length};
    (void)larder_path_set(path, asset->origin == LARDER_ORIGIN_OUTSIDE ? larder_name_of("")
                                                                       : state->roots.root);
    (void)larder_path_append(path, own);
    if (asset->origin == LARDER_ORIGIN_LIVE && asset->layer == 0 &&
        state->settings.live != LARDER_LIVE_FIRST && larder_saves_share_root(state) &&
        larder_stack_first_listing(&state->stack, own) != NULL) {
        larder_mark_as_save(state, path);
    }
}

uint64_t larder_key_of(const char *path)
{
    return larder_hash64(path, strlen(path));
}

larder_status larder_relative_name(const larder_context *context, const char *name,
                                   const char *file, larder_path *result, larder_error *error)
{
    const larder_ticket ticket = larder_pin(context);
    larder_name directory = {file, 0};
    if (!larder_is_absolute(context, name)) {
        const char *const target = larder_alias_target(context, name);
        name = target != NULL ? target : name;
        directory.length = larder_base_start(larder_name_of(file));
    }
    larder_path joined; /* `result` may hold either argument */
    const bool fits =
        larder_path_set(&joined, directory) && larder_path_append(&joined, larder_name_of(name));
    const larder_status status = fits ? LARDER_OK : larder_path_too_long(name, error);
    larder_unpin(context, ticket);
    (void)larder_path_set(result, fits ? larder_name_of_path(&joined) : larder_name_of(""));
    return status;
}

bool larder_is_absolute(const larder_context *context, const char *name)
{
    const larder_roots roots = {{"", 0}, context->disk.virtual_name};
    return larder_roots_absolute(&roots, larder_name_of(name));
}

const char *larder_extension(const char *name)
{
    const larder_name whole = larder_name_of(name);
    const char *const dot = strrchr(name + larder_base_start(whole), '.');
    return dot != NULL ? dot : name + whole.length;
}
