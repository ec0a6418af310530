/* Keeps the context in step with the engine: finds the pack, and mirrors the engine's rules. The
 * rules that a pack carries only make these lookups fast; they never stand in for the engine's. */
#include "fileutils_state.h"

#include <larder/inspect.h>

#include "../context/context.h"

/* `name` if it is absolute, or else `name` in `directory`. */
static bool locate(const larder_fileutils *files, const char *directory, const char *name,
                   larder_path *path)
{
    const bool absolute = larder_is_absolute(files->context, name);
    return larder_path_set(path, larder_name_of(absolute ? "" : directory)) &&
           larder_path_end_directory(path) && larder_path_append(path, larder_name_of(name));
}

/* ---- The pack -------------------------------------------------------------------------------- */

static larder_status mount_from(larder_fileutils *files, const char *directory)
{
    const larder_fileutils_options *options = &files->options;
    larder_error error;
    larder_path path;
    if (!locate(files, directory, options->pack, &path)) {
        return LARDER_NOT_FOUND;
    }
    const larder_status status =
        options->mount
            ? options->mount(options->user, files->context, path.text, &files->layer, &error)
            : larder_mount(files->context, path.text, NULL, &files->layer, &error);
    return larder_fileutils_check(files, status, &error);
}

/* A root that is not there stays behind: the engine's search paths then lie outside the old one. */
static void move_root(larder_fileutils *files, const char *directory)
{
    if (!files->virtual_root && larder_is_absolute(files->context, directory)) {
        larder_set_root(files->context, directory, NULL);
    }
}

/* A patch for an older version of the game, or half a download, must not stop it from starting. */
static void mount_saved_patch(larder_fileutils *files, const char *writable_path)
{
    larder_error error;
    larder_path path;
    if (files->options.patch && locate(files, writable_path, files->options.patch, &path)) {
        larder_fileutils_check(files, larder_mount(files->context, path.text, NULL, NULL, &error),
                               &error);
    }
}

static void seek_pack(larder_fileutils *files, const char *root, const char *writable_path,
                      larder_strings search_paths)
{
    move_root(files, root);
    if (!files->options.pack) {
        return;
    }
    larder_status status = mount_from(files, files->virtual_root ? "" : root);
    for (size_t i = 0; i < search_paths.count && status == LARDER_NOT_FOUND; i++) {
        const char *directory = search_paths.items[i];
        if (!files->virtual_root && larder_is_absolute(files->context, directory)) {
            status = mount_from(files, directory);
        }
        if (status == LARDER_OK) {
            move_root(files, directory);
        }
    }
    if (status == LARDER_OK) {
        mount_saved_patch(files, writable_path);
    } else if (status == LARDER_NOT_FOUND) {
        larder_fileutils_log(files, "%s is not in %s; running on loose files", files->options.pack,
                             *root ? root : larder_root(files->context));
    }
}

/* The game's own code names them, so they need no signature. */
static void mount_sources(larder_fileutils *files)
{
    const larder_mount_options options = {.struct_size = sizeof options,
                                          .allow_unsigned_directory = true};
    larder_error error;
    if (larder_mount(files->context, files->options.sources, &options, NULL, &error) != LARDER_OK) {
        larder_fileutils_log(files, "%s", error.message);
    }
    files->sources_mounted = true;
}

static void note_patch(void *is_patched, const larder_layer_info *info)
{
    *(bool *)is_patched |= info->patch_label != NULL;
}

/* ---- Rules ----------------------------------------------------------------------------------- */

/* The engine passes over a directory that it may not enter, where Larder would fail every lookup.
 * Asking for any file in it tells. */
static bool can_search(larder_fileutils *files, const char *directory)
{
    larder_error error;
    larder_path file;
    if (!locate(files, directory, "-", &file) || larder_exists(files->context, file.text, &error) ||
        error.status != LARDER_IO_ERROR) {
        return true;
    }
    larder_fileutils_log(files, "skipping a search path: %s", error.message);
    return false;
}

static bool set_search_paths(larder_fileutils *files, larder_strings given)
{
    const char **usable = larder_allocate(&files->allocator, (given.count + 1) * sizeof *usable);
    if (!usable) {
        larder_fileutils_log(files, "out of memory for the search paths");
        return false;
    }
    size_t count = 0;
    for (size_t i = 0; i < given.count; i++) {
        larder_name path;
        if (!larder_is_absolute(files->context, given.items[i]) ||
            larder_fileutils_in_root(files, larder_name_of(given.items[i]), &path) ||
            can_search(files, given.items[i])) {
            usable[count++] = given.items[i];
        }
    }
    larder_error error;
    const larder_status status = larder_set_search_paths(files->context, usable, count, &error);
    larder_release(&files->allocator, (void *)usable);
    return larder_fileutils_check(files, status, &error) == LARDER_OK;
}

static bool set_resolutions(larder_fileutils *files, larder_strings given)
{
    larder_error error;
    const larder_status status =
        larder_set_resolutions(files->context, given.items, given.count, &error);
    return larder_fileutils_check(files, status, &error) == LARDER_OK;
}

/* The full path of a search path that lies below the root. */
static bool below_root(const larder_fileutils *files, const char *search_path, larder_path *path)
{
    return *search_path && !larder_is_absolute(files->context, search_path) &&
           locate(files, larder_root(files->context), search_path, path);
}

static bool may_hold_files(larder_fileutils *files, const larder_path *directory,
                           const char *writable_path)
{
    larder_path writable;
    larder_name rest;
    return larder_is_directory(files->context, directory->text, NULL) ||
           (larder_path_clean(&writable, larder_name_of(writable_path)) &&
            larder_path_end_directory(&writable) &&
            larder_lies_within(larder_name_of_path(directory), larder_name_of_path(&writable),
                               &rest));
}

static bool is_in_a_layer(const larder_fileutils *files, const char *directory)
{
    larder_lister lister = {.depth = LARDER_JUST_FIND,
                            .fold_case = files->ignores_case,
                            .entries = {.allocator = &files->allocator}};
    const larder_ticket ticket = larder_pin(files->context);
    const larder_stack *stack = &larder_current(files->context)->stack;
    for (size_t i = 0; i < stack->count && !lister.found; i++) {
        if (larder_path_set(&lister.path, larder_name_of(directory))) {
            (void)stack->layers[i]->kind->list(stack->layers[i], &lister, NULL);
        }
    }
    larder_unpin(files->context, ticket);
    larder_buffer_release(&lister.entries);
    return lister.found;
}

static void find_packed_paths(larder_fileutils *files)
{
    const larder_strings paths = larder_search_paths(files->context);
    for (size_t i = 0; i < paths.count; i++) {
        const char *path = paths.items[i];
        files->is_packed[i] =
            !*path || (!larder_is_absolute(files->context, path) && is_in_a_layer(files, path));
    }
}

/* The engine ranks by search path alone, but Larder by layer first. That differs for a folder of
 * mods or downloads in the root, ahead of packed search paths: it needs the disk first. */
static bool disk_must_lead(larder_fileutils *files, const char *writable_path)
{
    if (larder_generation(files->context) != files->generation) {
        find_packed_paths(files);
    }
    const larder_strings paths = larder_search_paths(files->context);
    bool packed_follows = false;
    for (size_t i = paths.count; i-- > 0;) {
        larder_path directory;
        if (files->is_packed[i]) {
            packed_follows = true;
        } else if (packed_follows && below_root(files, paths.items[i], &directory) &&
                   may_hold_files(files, &directory, writable_path)) {
            return true;
        }
    }
    return false;
}

void larder_fileutils_follow(larder_fileutils *files, const char *root, const char *writable_path,
                             larder_strings search_paths, larder_strings resolutions)
{
    if (!files->layer) {
        seek_pack(files, root, writable_path, search_paths);
    }
    if (files->options.reload && files->options.sources && !files->sources_mounted) {
        mount_sources(files);
    }
    files->ignores_case = larder_ignores_case(files->context);
    files->is_patched = false;
    larder_each_layer(files->context, note_patch, &files->is_patched);
    larder_free(files->context, files->every_path.entries);
    files->every_path.entries = NULL;

    const bool took_search_paths = set_search_paths(files, search_paths);
    const bool took_resolutions = set_resolutions(files, resolutions);

    larder_live live = files->live;
    if (live == LARDER_LIVE_LAST && files->layer && !files->virtual_root &&
        disk_must_lead(files, writable_path)) {
        live = LARDER_LIVE_FIRST;
    }
    const bool took_live = larder_set_live_fallback(files->context, live, NULL) == LARDER_OK;
    files->lost_track = !took_search_paths || !took_resolutions || !took_live;
    larder_refresh(files->context);
    files->generation = larder_generation(files->context);
}

void larder_fileutils_set_aliases(larder_fileutils *files, const larder_alias *aliases,
                                  size_t count)
{
    larder_error error;
    larder_fileutils_check(files, larder_set_aliases(files->context, aliases, count, &error),
                           &error);
}

void larder_fileutils_wrote(larder_fileutils *files, larder_name full_path)
{
    larder_asset asset;
    if (larder_fileutils_find(files, full_path, true, &asset) != LARDER_FILEUTILS_PACKED ||
        files->live == LARDER_LIVE_OFF) {
        return;
    }
    larder_fileutils_log(files,
                         "the game wrote over %s, which is packed; the next run will read the "
                         "packed file again unless it is left out with --loose",
                         asset.path);
    files->live = LARDER_LIVE_FIRST;
    larder_set_live_fallback(files->context, LARDER_LIVE_FIRST, NULL);
    larder_refresh(files->context);
}
