/* Directories, merged over every layer and search path. */
#include "../context/context.h"
#include "../layer/directory_layer.h"
#include "../read/loose.h"

/* Of the entries from `start` on, which are the root's, drops the loose files that a patch removed.
 */
static void drop_left_over(const larder_state *state, larder_name directory, size_t start,
                           larder_lister *lister)
{
    char *const entries = lister->entries.data;
    size_t kept = start;
    for (size_t at = start; at < lister->entries.size;) {
        const larder_name name = larder_name_of(entries + at + 1);
        const size_t size = name.length + 2;
        if (!(larder_path_set(&lister->path, directory) &&
              larder_path_descend(&lister->path, name) &&
              larder_is_removed_loose(state, larder_name_of_path(&lister->path)))) {
            memmove(entries + kept, entries + at, size);
            kept += size;
        }
        at += size;
    }
    lister->entries.size = kept;
}

static larder_status gather_from_layers(const larder_state *state, larder_live live,
                                        larder_name directory, larder_lister *lister,
                                        larder_error *error)
{
    larder_status status = LARDER_OK;
    bool is_patched = false; /* in front of this layer */
    for (size_t i = 0; status == LARDER_OK && directory.length <= LARDER_MAX_NAME &&
                       i < larder_state_depth(state, live);
         i++) {
        const larder_mounted *const layer = larder_state_layer(state, live, i);
        (void)larder_path_set(&lister->path, directory);
        const size_t start = lister->entries.size;
        status = layer->kind->list(layer, lister, error);
        is_patched = is_patched || layer->catalog.changes != NULL;
        if (layer == state->root && is_patched) {
            drop_left_over(state, directory, start, lister);
        }
    }
    return status;
}

static larder_status gather_under(const larder_state *state, larder_name search_path,
                                  larder_name name, larder_lister *lister, larder_error *error)
{
    larder_path directory;
    if (!larder_path_set(&directory, search_path) || !larder_path_descend(&directory, name) ||
        larder_climbs_out(larder_name_of_path(&directory))) {
        return LARDER_OK;
    }
    const larder_name whole = larder_name_of_path(&directory);
    if (!larder_roots_absolute(&state->roots, search_path)) {
        return gather_from_layers(state, state->settings.live, whole, lister, error);
    }
    if (!larder_roots_clean(&state->roots, whole, &lister->path)) {
        return LARDER_OK;
    }
    const bool below =
        larder_name_starts_with(whole, search_path) && whole.text[search_path.length] == '/';
    return larder_list_on_disk(state->disk, below ? search_path.length + 1 : lister->path.length,
                               lister, error);
}

static larder_status gather_absolute(const larder_state *state, larder_name name,
                                     larder_lister *lister, larder_error *error)
{
    larder_path directory;
    if (!larder_roots_clean(&state->roots, name, &directory)) {
        return LARDER_OK;
    }
    const larder_name whole = larder_name_of_path(&directory);
    larder_name inside;
    if (larder_lies_within(whole, state->roots.root, &inside)) {
        return gather_from_layers(state, larder_state_live_for(state, whole), inside, lister,
                                  error);
    }
    (void)larder_path_set(&lister->path, whole);
    return larder_list_on_disk(state->disk, whole.length, lister, error);
}

static larder_status gather_everywhere(const larder_state *state, larder_name name,
                                       larder_lister *lister, larder_error *error)
{
    if (larder_roots_absolute(&state->roots, name)) {
        return gather_absolute(state, name, lister, error);
    }
    const larder_strings search_paths = state->settings.rules[LARDER_SEARCH_PATHS];
    larder_status status = LARDER_OK;
    for (size_t i = 0; status == LARDER_OK && i < search_paths.count &&
                       !(lister->found && lister->depth == LARDER_JUST_FIND);
         i++) {
        status = gather_under(state, larder_name_of(search_paths.items[i]), name, lister, error);
    }
    return status;
}

/* `listed` is the listing, in two sorted parts. */
static bool is_packed_otherwise(const larder_state *state, const larder_listing listed[2],
                                larder_entry entry, larder_path *room)
{
    const larder_name name = larder_name_of(entry.name);
    for (size_t i = 0; i < state->stack.count && !larder_name_is_ascii(name); i++) {
        const larder_catalog *const catalog = &state->stack.layers[i]->catalog;
        if (larder_catalog_pair_count(catalog, LARDER_SPELLINGS) > 0 &&
            larder_path_set(room, name)) {
            larder_catalog_respell(catalog, room, false);
            const larder_entry packed = {room->text, entry.kind};
            if (strcmp(packed.name, entry.name) != 0 && (larder_listing_has(&listed[0], packed) ||
                                                         larder_listing_has(&listed[1], packed))) {
                return true;
            }
        }
    }
    return false;
}

/* A live entry that a pack has in another Unicode form is that entry once more. */
static void drop_other_forms(const larder_state *state, larder_listing *listing, larder_path *room)
{
    size_t kept = 0;
    for (size_t i = 0; i < listing->count; i++) {
        const larder_listing listed[2] = {{listing->entries, kept},
                                          {listing->entries + i, listing->count - i}};
        if (!is_packed_otherwise(state, listed, listing->entries[i], room)) {
            listing->entries[kept++] = listing->entries[i];
        }
    }
    listing->count = kept;
}

static larder_status list_in_state(const larder_state *state, larder_name name,
                                   larder_lister *lister, larder_listing *listing,
                                   larder_error *error)
{
    const int limit =
        larder_roots_absolute(&state->roots, name) ? LARDER_MAX_FULL_PATH - 1 : LARDER_MAX_NAME;
    if (name.length > (size_t)limit) {
        return larder_name_too_long(name.text, limit, error);
    }
    larder_status status = gather_everywhere(state, name, lister, error);
    if (status == LARDER_OK && !lister->found && state->settings.ignore_case) {
        lister->fold_case = true;
        status = gather_everywhere(state, name, lister, error);
    }
    if (status == LARDER_OK && !lister->found) {
        status = LARDER_FAIL(error, LARDER_NOT_FOUND, name.text, "no such directory");
    }
    if (status == LARDER_OK && !larder_entries_list(&lister->entries, listing)) {
        status = LARDER_OUT_OF_MEMORY(error, name.text);
    }
    larder_listing_sort(listing);
    if (state->summary.with_spellings) {
        drop_other_forms(state, listing, &lister->path);
    }
    return status;
}

static larder_status list_to_depth(larder_context *context, const char *directory,
                                   larder_depth depth, larder_listing *listing, larder_error *error)
{
    *listing = (larder_listing){0};
    larder_lister lister = {.depth = depth, .entries = {.allocator = &context->allocator}};
    const larder_ticket ticket = larder_pin(context);
    const larder_status status =
        list_in_state(larder_current(context), larder_name_of(directory != NULL ? directory : ""),
                      &lister, listing, error);
    larder_unpin(context, ticket);
    larder_buffer_release(&lister.entries);
    return status;
}

bool larder_is_directory(larder_context *context, const char *name, larder_error *error)
{
    larder_listing nothing;
    return list_to_depth(context, name, LARDER_JUST_FIND, &nothing, error) == LARDER_OK;
}

larder_status larder_list(larder_context *context, const char *directory, larder_listing *listing,
                          larder_error *error)
{
    return list_to_depth(context, directory, LARDER_ONE_LEVEL, listing, error);
}

larder_status larder_walk(larder_context *context, const char *directory, larder_listing *listing,
                          larder_error *error)
{
    return list_to_depth(context, directory, LARDER_ALL_LEVELS, listing, error);
}
