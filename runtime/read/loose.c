/* Choosing between a loose file's two places. One that has been edited is still its pack's, so the
 * index's size and hash only settle doubts. */
#include "loose.h"

#include "../../common/hash.h"

/* As the pack itself lists it: what a patch changes is not on disk. */
static bool find_loose_record(const larder_mounted *layer, larder_name path, larder_file *record)
{
    const larder_catalog unpatched = {layer->catalog.index, NULL};
    return !larder_layer_is_live(layer) &&
           larder_listed_record(
               larder_catalog_file(&unpatched, path, larder_hash64(path.text, path.length)),
               record) &&
           record->flags == LARDER_FILE_LOOSE;
}

/* The next layer from `*position` on that lists other contents at the path of `own`. */
static const larder_mounted *next_rival(const larder_state *state, const larder_file *own,
                                        size_t *position, larder_file *record)
{
    while (*position < state->stack.count) {
        const larder_mounted *const layer = state->stack.layers[(*position)++];
        if (find_loose_record(layer, (larder_name){own->path, own->path_length}, record) &&
            !larder_hash_equal(&record->content, &own->content)) {
            return layer;
        }
    }
    return NULL;
}

/* Empty if the pack was not mounted by path. */
static larder_name folder_of_pack(const larder_mounted *layer)
{
    return (larder_name){layer->place.path, larder_base_start(larder_name_of(layer->place.path))};
}

static bool path_beside_pack(const larder_mounted *layer, larder_name path, larder_path *on_disk)
{
    const larder_name folder = folder_of_pack(layer);
    return folder.length > 0 && larder_path_set(on_disk, folder) &&
           larder_path_append(on_disk, larder_name_from(path, strlen(layer->place.mount_point)));
}

static void path_under_root(const larder_state *state, larder_name path, larder_path *on_disk)
{
    (void)larder_path_set(on_disk, state->roots.root);
    (void)larder_path_append(on_disk, path);
}

static bool is_under_root(const larder_state *state, larder_name path, const larder_path *on_disk)
{
    larder_name rest;
    return larder_lies_within(larder_name_of_path(on_disk), state->roots.root, &rest) &&
           larder_name_compare(rest, path) == 0;
}

static bool find_file_size(const larder_state *state, const larder_path *on_disk, uint64_t *size)
{
    larder_os_info info = {0};
    const larder_status status = larder_disk_stat(state->disk, on_disk->text, &info, NULL);
    *size = info.size;
    return status == LARDER_OK && info.kind == LARDER_FILE;
}

void larder_loose_path(const larder_state *state, const larder_mounted *layer, larder_name path,
                       larder_path *on_disk)
{
    uint64_t size;
    if (!path_beside_pack(layer, path, on_disk) || is_under_root(state, path, on_disk) ||
        !find_file_size(state, on_disk, &size)) {
        path_under_root(state, path, on_disk);
        return;
    }
    /* A stale file beside the pack gives way to a sound one that can be no other pack's. */
    larder_file own;
    larder_file other;
    size_t position = 0;
    if (find_loose_record(layer, path, &own) && size != own.size &&
        next_rival(state, &own, &position, &other) == NULL) {
        path_under_root(state, path, on_disk);
        if (!find_file_size(state, on_disk, &size) || size != own.size) {
            (void)path_beside_pack(layer, path, on_disk);
        }
    }
}

static LARDER_NOINLINE bool is_loose_file_of(const larder_state *state, const larder_mounted *layer,
                                             larder_name name, larder_name rest, larder_name *path)
{
    larder_path room;
    larder_file record;
    if (!larder_path_set(&room, larder_name_of(layer->place.mount_point)) ||
        !larder_path_append(&room, rest) ||
        !find_loose_record(layer, larder_name_of_path(&room), &record)) {
        return false;
    }
    const larder_name listed = {record.path, record.path_length};
    larder_loose_path(state, layer, listed, &room);
    if (is_under_root(state, listed, &room) ||
        larder_name_compare(larder_name_of_path(&room), name) != 0 ||
        larder_stack_first_listing(&state->stack, listed) != layer) {
        return false;
    }
    *path = listed;
    return true;
}

bool larder_is_beside_pack(const larder_state *state, larder_name name, larder_name *path)
{
    for (size_t i = 0; i < state->stack.count; i++) {
        const larder_mounted *const layer = state->stack.layers[i];
        larder_name rest;
        if (larder_lies_within(name, folder_of_pack(layer), &rest) &&
            is_loose_file_of(state, layer, name, rest, path)) {
            return true;
        }
    }
    return false;
}

bool larder_is_removed_loose(const larder_state *state, larder_name path)
{
    for (size_t i = 0; i < state->stack.count; i++) {
        const larder_mounted *const layer = state->stack.layers[i];
        larder_file record;
        if (layer->catalog.changes != NULL &&
            larder_entry_has(larder_index_find_file(layer->catalog.changes, path),
                             LARDER_FILE_REMOVED) &&
            find_loose_record(layer, path, &record)) {
            return true;
        }
    }
    return false;
}

static bool holds_contents_of(const larder_source *file, const larder_file *record)
{
    uint8_t buffer[4096];
    larder_hash hash;
    return file->size == record->size &&
           larder_source_hash(file, "", buffer, sizeof buffer, &hash, NULL) == LARDER_OK &&
           larder_hash_equal(&hash, &record->content);
}

/* Only a layer that would seek the file in the same place can own it. */
static const larder_mounted *find_other_owner(const larder_state *state,
                                              const larder_mounted *layer, larder_name path,
                                              const larder_path *on_disk, const larder_source *file)
{
    larder_file own;
    larder_file other;
    size_t position = 0;
    if (!find_loose_record(layer, path, &own)) {
        return NULL;
    }
    for (const larder_mounted *rival;
         (rival = next_rival(state, &own, &position, &other)) != NULL;) {
        const bool shares_place =
            is_under_root(state, path, on_disk) ||
            larder_name_compare(folder_of_pack(rival), folder_of_pack(layer)) == 0;
        if (shares_place && holds_contents_of(file, &other)) {
            return rival;
        }
    }
    return NULL;
}

larder_status larder_open_loose(const larder_state *state, const larder_mounted *layer,
                                larder_name path, larder_source *file, larder_error *error)
{
    /* A damaged index could lead out of the root. */
    if (!larder_is_path(path)) {
        return larder_layer_damaged(layer, error);
    }
    larder_path on_disk;
    larder_loose_path(state, layer, path, &on_disk);
    const larder_status status = larder_disk_open(state->disk, on_disk.text, file, error);
    if (status == LARDER_NOT_FOUND) {
        return LARDER_FAIL(error, LARDER_NOT_FOUND, on_disk.text,
                           "not found; the pack leaves this file loose, so it must be shipped too");
    }
    const larder_mounted *const owner =
        status == LARDER_OK ? find_other_owner(state, layer, path, &on_disk, file) : NULL;
    if (owner == NULL) {
        return status;
    }
    larder_source_close(file);
    return LARDER_FAIL(error, LARDER_NOT_FOUND, on_disk.text,
                       "this is the loose file of %s; ship that of %s beside it, in a folder of "
                       "their own",
                       owner->place.label, layer->place.label);
}

larder_status larder_check_loose(const larder_state *state, const larder_mounted *layer,
                                 larder_name path, larder_error *error)
{
    larder_file own;
    larder_file other;
    size_t position = 0;
    if (larder_is_path(path) && find_loose_record(layer, path, &own) &&
        next_rival(state, &own, &position, &other) == NULL) {
        return LARDER_OK;
    }
    larder_source file;
    const larder_status status = larder_open_loose(state, layer, path, &file, error);
    if (status == LARDER_OK) {
        larder_source_close(&file);
    }
    return status;
}
