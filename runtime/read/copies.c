/* Finding the sets of a patched layer, naming their directories, and clearing out old ones. */
#include "copies.h"

#include "../../common/hash.h"
#include "../../common/memory.h"

#include <stdio.h>
#include <stdlib.h>

#define COPIES_DIRECTORY "loose/"

enum { COPY_KEY_DIGITS = 16, COPY_VERSION_DIGITS = LARDER_HASH_HEX_SIZE - 1 };

bool larder_is_page(larder_name path)
{
    static const char *const endings[] = {".htm",  ".html", ".xhtml", ".svg",
                                          ".gltf", ".m3u",  ".m3u8"};
    for (size_t i = 0; i < LARDER_COUNT(endings); i++) {
        const larder_name ending = larder_name_of(endings[i]);
        if (path.length >= ending.length &&
            larder_name_equal_folded(larder_name_from(path, path.length - ending.length), ending)) {
            return true;
        }
    }
    return false;
}

static bool is_folder_set(const larder_copy_set *set)
{
    return larder_base_start(set->path) == set->path.length;
}

static bool is_folder_end(larder_name path, size_t length)
{
    return length == 0 || path.text[length - 1] == '/';
}

static bool set_holds(const larder_copy_set *folder, larder_name path)
{
    return larder_name_starts_with(path, folder->path) &&
           (folder->is_deep || larder_base_start(path) == folder->path.length);
}

static int compare_folder_sets(const void *a, const void *b)
{
    return larder_name_compare(((const larder_copy_set *)a)->path,
                               ((const larder_copy_set *)b)->path);
}

static const larder_copy_set *find_folder_set(const larder_copies *copies, larder_name path)
{
    for (size_t length = 0; length <= path.length; length++) {
        const larder_copy_set above = {.path = {path.text, length}};
        const larder_copy_set *const folder =
            is_folder_end(path, length) ? bsearch(&above, copies->folders, copies->folder_count,
                                                  sizeof above, compare_folder_sets)
                                        : NULL;
        if (folder != NULL && set_holds(folder, path)) {
            return folder;
        }
    }
    return NULL;
}

/* Packed files too. */
static larder_listed next_in_set(const larder_copy_set *set, larder_cursor *cursor)
{
    const larder_listed none = {0};
    larder_cursor_seek(cursor, set->path);
    for (larder_listed file; (file = larder_cursor_next(cursor)).entry.head != NULL;) {
        const larder_name path = larder_listed_path(file);
        if (!is_folder_set(set) || !larder_name_starts_with(path, set->path)) {
            return larder_name_compare(path, set->path) == 0 ? file : none;
        }
        if (set_holds(set, path)) {
            return file;
        }
        char past_subfolder[LARDER_MAX_NAME + 1];
        const size_t length = set->path.length + larder_part_at(path, set->path.length).length;
        memcpy(past_subfolder, path.text, length);
        past_subfolder[length] = '/' + 1;
        larder_cursor_seek(cursor, (larder_name){past_subfolder, length + 1});
    }
    return none;
}

larder_listed larder_copy_set_next(const larder_copy_set *set, larder_cursor *cursor)
{
    larder_listed file;
    do {
        file = next_in_set(set, cursor);
    } while (file.entry.head != NULL && !larder_entry_has(file.entry, LARDER_FILE_LOOSE));
    return file;
}

/* ---- Planning -------------------------------------------------------------------------------- */

static bool is_all_loose(const larder_catalog *catalog, const larder_copy_set *folder)
{
    larder_cursor cursor = {.catalog = *catalog};
    larder_listed file;
    do {
        file = next_in_set(folder, &cursor);
    } while (larder_entry_has(file.entry, LARDER_FILE_LOOSE));
    return file.entry.head == NULL;
}

typedef enum folder_state {
    FOLDER_UNSEEN,
    FOLDER_MIXED,
    FOLDER_TAKEN_SHALLOW,
    FOLDER_TAKEN_DEEP
} folder_state;

/* What is known of the folders above the last path, by their lengths. Paths come in order, so each
 * folder is gone through once. */
typedef struct folders_above {
    larder_name last;
    uint8_t states[LARDER_MAX_NAME + 1];
} folders_above;

/* The outermost folder around the file that holds nothing packed; or else the file's own folder,
 * without its subfolders, which could hold all of a game's sounds. False if that was given before.
 */
static bool take_folder_around(const larder_catalog *catalog, folders_above *above,
                               larder_name path, larder_copy_set *folder)
{
    size_t shared = 0;
    while (shared < path.length && shared < above->last.length &&
           path.text[shared] == above->last.text[shared]) {
        shared++;
    }
    memset(above->states + shared + 1, FOLDER_UNSEEN, path.length - shared);
    above->last = path;

    const size_t own_length = larder_base_start(path);
    for (size_t length = 1; length <= own_length; length++) {
        uint8_t *const state = &above->states[length];
        if (*state == FOLDER_TAKEN_DEEP) {
            return false;
        }
        if (*state == FOLDER_UNSEEN && is_folder_end(path, length)) {
            *folder = (larder_copy_set){.path = {path.text, length}, .is_deep = true};
            *state = is_all_loose(catalog, folder) ? FOLDER_TAKEN_DEEP : FOLDER_MIXED;
            if (*state == FOLDER_TAKEN_DEEP) {
                return true;
            }
        }
    }
    *folder = (larder_copy_set){.path = {path.text, own_length}};
    const bool is_new = above->states[own_length] != FOLDER_TAKEN_SHALLOW;
    above->states[own_length] = FOLDER_TAKEN_SHALLOW;
    return is_new;
}

/* Returns whether the folder has a page. */
static bool hash_folder_set(const larder_catalog *catalog, larder_copy_set *folder)
{
    bool has_page = false;
    larder_hasher hasher;
    larder_hasher_begin(&hasher);
    larder_cursor cursor = {.catalog = *catalog};
    for (larder_file file; larder_listed_record(larder_copy_set_next(folder, &cursor), &file);) {
        has_page = has_page || larder_is_page((larder_name){file.path, file.path_length});
        larder_hasher_add(&hasher, file.path, file.path_length + 1);
        larder_hasher_add(&hasher, file.content.bytes, sizeof file.content.bytes);
    }
    folder->version = larder_hasher_end(&hasher);
    return has_page;
}

/* Returns whether the patch carries a loose file. */
static bool gather_folder_sets(const larder_catalog *catalog, larder_buffer *folders)
{
    bool carries = false;
    folders_above above = {.last = {"", 0}};
    for (uint32_t i = 0; i < catalog->changes->file_count; i++) {
        const larder_index_entry change = larder_index_file_entry(catalog->changes, i);
        const larder_name path = {larder_entry_name(change), change.length};
        const bool is_loose = larder_entry_has(change, LARDER_FILE_LOOSE);
        carries = carries || is_loose;
        const bool was_loose =
            larder_entry_has(larder_index_find_file(catalog->index, path), LARDER_FILE_LOOSE);
        larder_copy_set folder;
        if ((is_loose || was_loose) && larder_is_path(path) &&
            take_folder_around(catalog, &above, path, &folder) &&
            hash_folder_set(catalog, &folder)) {
            larder_buffer_append(folders, &folder, sizeof folder);
        }
    }
    return carries;
}

static larder_status keep_copies(const larder_context *context, larder_mounted *layer,
                                 const larder_buffer *folders, larder_error *error)
{
    larder_path cache;
    const larder_status status =
        larder_find_place(context, LARDER_OS_CACHE, context->cache_directory, &cache, error);
    if (status != LARDER_OK) {
        return status;
    }
    larder_copies *const copies =
        larder_allocate(layer->place.allocator, sizeof *copies + folders->size + cache.length + 1);
    if (copies == NULL) {
        return LARDER_OUT_OF_MEMORY(error, layer->place.label);
    }
    copies->folder_count = folders->size / sizeof(larder_copy_set);
    if (folders->size > 0) {
        memcpy(copies->folders, folders->data, folders->size);
        qsort(copies->folders, copies->folder_count, sizeof *copies->folders, compare_folder_sets);
    }
    copies->cache = memcpy(copies->folders + copies->folder_count, cache.text, cache.length + 1);
    layer->copies = copies;
    return LARDER_OK;
}

larder_status larder_plan_copies(const larder_context *context, larder_mounted *layer,
                                 larder_error *error)
{
    if (layer->catalog.changes == NULL) {
        return LARDER_OK;
    }
    larder_buffer folders = {.allocator = layer->place.allocator};
    const bool carries = gather_folder_sets(&layer->catalog, &folders);
    larder_status status = LARDER_OK;
    if (folders.failed) {
        status = LARDER_OUT_OF_MEMORY(error, layer->place.label);
    } else if (carries || folders.size > 0) {
        status = keep_copies(context, layer, &folders, error);
    }
    larder_buffer_release(&folders);
    return status;
}

/* ---- Places ---------------------------------------------------------------------------------- */

bool larder_find_copy_set(const larder_mounted *layer, larder_name path, larder_copy_set *set)
{
    if (layer->copies == NULL) {
        return false;
    }
    const larder_copy_set *const folder = find_folder_set(layer->copies, path);
    if (folder != NULL) {
        *set = *folder;
        return true;
    }
    larder_file file;
    const larder_listed listed =
        larder_catalog_file(&layer->catalog, path, larder_hash64(path.text, path.length));
    if (!larder_listed_record(listed, &file) ||
        file.flags != (LARDER_FILE_LOOSE | LARDER_FILE_CARRIED)) {
        return false;
    }
    *set = (larder_copy_set){.path = larder_listed_path(listed), .version = file.content};
    return true;
}

bool larder_copy_set_directory(const larder_copies *copies, const larder_copy_set *set,
                               larder_path *path)
{
    char version[LARDER_HASH_HEX_SIZE];
    char below[sizeof COPIES_DIRECTORY + COPY_KEY_DIGITS + COPY_VERSION_DIGITS + 2];
    const uint64_t key = larder_hash64(set->path.text, set->path.length);
    larder_hash_hex(&set->version, version);
    (void)snprintf(below, sizeof below, COPIES_DIRECTORY "%016llx/%s/", (unsigned long long)key,
                   version);
    return larder_path_set(path, larder_name_of(copies->cache)) &&
           larder_path_append(path, larder_name_of(below));
}

bool larder_is_extracted(const larder_asset *asset, larder_copy_set *set)
{
    const larder_name path = {asset->path, asset->path_length};
    return asset->origin == LARDER_ORIGIN_LOOSE &&
           larder_find_copy_set(larder_asset_layer(asset), path, set) &&
           (larder_is_page(path) ||
            larder_entry_has(larder_asset_file(asset).entry, LARDER_FILE_CARRIED));
}

bool larder_extracted_path(const larder_asset *asset, larder_path *path)
{
    larder_copy_set set;
    return larder_is_extracted(asset, &set) &&
           larder_copy_set_directory(larder_asset_layer(asset)->copies, &set, path) &&
           larder_path_append(path, (larder_name){asset->path, asset->path_length});
}

bool larder_is_extracted_path(const larder_state *state, larder_name name, larder_name *path)
{
    const larder_name top = larder_name_of(COPIES_DIRECTORY);
    const size_t key_end = top.length + COPY_KEY_DIGITS;
    const size_t version_end = key_end + 1 + COPY_VERSION_DIGITS;
    for (size_t i = 0; i < state->stack.count; i++) {
        const larder_copies *const copies = state->stack.layers[i]->copies;
        larder_name rest;
        if (copies != NULL && larder_lies_within(name, larder_name_of(copies->cache), &rest) &&
            larder_name_starts_with(rest, top) && rest.length > version_end &&
            rest.text[key_end] == '/' && rest.text[version_end] == '/') {
            *path = larder_name_from(rest, version_end + 1);
            return true;
        }
    }
    return false;
}

/* ---- Old versions ---------------------------------------------------------------------------- */

typedef struct copy_clearing {
    const larder_stack *stack;
    const larder_copy_set *set;
    larder_path versions; /* the directory of them all */
} copy_clearing;

static bool is_version_of(const larder_copy_set *set, const char *name)
{
    char version[LARDER_HASH_HEX_SIZE];
    larder_hash_hex(&set->version, version);
    return strcmp(name, version) == 0;
}

static larder_status remove_unused_version(void *user, const char *name, larder_kind kind)
{
    const copy_clearing *const clearing = user;
    bool stays = kind != LARDER_DIRECTORY || is_version_of(clearing->set, name);
    for (size_t i = 0; i < clearing->stack->count && !stays; i++) {
        larder_copy_set mounted;
        stays = larder_find_copy_set(clearing->stack->layers[i], clearing->set->path, &mounted) &&
                is_version_of(&mounted, name);
    }
    larder_path path = clearing->versions;
    if (!stays && larder_path_append(&path, larder_name_of(name))) {
        (void)larder_os_remove_tree(path.text, NULL); /* the next mount tries again */
    }
    return LARDER_OK;
}

void larder_remove_old_copies(const larder_context *context, const larder_copies *copies,
                              const larder_copy_set *set)
{
    copy_clearing clearing = {.stack = &larder_current(context)->stack, .set = set};
    if (larder_copy_set_directory(copies, set, &clearing.versions)) {
        larder_path_cut(&clearing.versions, clearing.versions.length - (COPY_VERSION_DIGITS + 1));
        (void)larder_os_list(clearing.versions.text, remove_unused_version, &clearing, NULL);
    }
}
