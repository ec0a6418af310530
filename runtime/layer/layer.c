/* What the kinds of layer share: their allocation, and the operations that a catalog answers. */
#include "layer.h"

#include "../../common/hash.h"

void *larder_layer_new(const larder_layer_kind *kind, size_t size, const larder_placement *place)
{
    larder_placement own = *place;
    const char **const texts[] = {&own.label, &own.mount_point, &own.path, &own.patch_path};
    size_t text_size = 0;
    for (size_t i = 0; i < LARDER_COUNT(texts); i++) {
        *texts[i] = *texts[i] != NULL ? *texts[i] : "";
        text_size += strlen(*texts[i]) + 1;
    }
    larder_mounted *const layer = larder_allocate_zeroed(place->allocator, size + text_size);
    if (layer != NULL) {
        char *room = (char *)layer + size;
        for (size_t i = 0; i < LARDER_COUNT(texts); i++) {
            *texts[i] = larder_put_text(&room, larder_name_of(*texts[i]));
        }
        *layer = (larder_mounted){.kind = kind, .place = own, .references = 1};
    }
    return layer;
}

larder_mounted *larder_layer_retain(const larder_mounted *layer)
{
    larder_mounted *const counted = (larder_mounted *)layer;
    (void)larder_counter_add(&counted->references, 1);
    return counted;
}

void larder_layer_release(larder_mounted *layer)
{
    if (layer != NULL && larder_counter_add(&layer->references, -1) == 0) {
        if (layer->kind->release != NULL) {
            layer->kind->release(layer);
        }
        larder_release(layer->place.allocator, layer->copies);
        larder_release(layer->place.allocator, layer);
    }
}

larder_asset larder_asset_of_entry(const larder_mounted *layer, larder_index_entry file)
{
    return larder_asset_with_key(layer, file, "",
                                 larder_hash64(larder_entry_name(file), file.length));
}

larder_status larder_find_in_catalog(const larder_mounted *layer, larder_attempt *attempt,
                                     larder_asset *asset, larder_error *error)
{
    (void)error;
    const larder_listed file =
        larder_catalog_find(&layer->catalog, &attempt->path, attempt->fold_case);
    if (file.entry.head == NULL) {
        return LARDER_NOT_FOUND;
    }
    *asset = larder_asset_of_entry(layer, file.entry);
    return LARDER_OK;
}

/* Leaps over the files under a subdirectory of the listed one. */
static void skip_subdirectory(larder_cursor *cursor, larder_path *path, larder_name subdirectory)
{
    const size_t length = path->length;
    const char after_slash = '/' + 1;
    (void)larder_path_append(path, subdirectory);
    (void)larder_path_append(path, (larder_name){&after_slash, 1});
    larder_cursor_seek(cursor, larder_name_of_path(path));
    larder_path_cut(path, length);
}

/* Tells most layers under other mount points without a search. Letters beyond ASCII may be in
 * another form. */
static bool lies_apart(const char *mount_point, const larder_lister *lister)
{
    const char *path = lister->path.text;
    mount_point = mount_point != NULL ? mount_point : "";
    while (*mount_point != '\0' && larder_fold(*mount_point) == larder_fold(*path)) {
        mount_point++;
        path++;
    }
    return *mount_point != '\0' && *path != '\0' && ((*mount_point | *path) & 0x80) == 0;
}

larder_status larder_list_catalog(const larder_mounted *layer, larder_lister *lister,
                                  larder_error *error)
{
    (void)error;
    if (lies_apart(layer->place.mount_point, lister) ||
        !larder_catalog_find_directory(&layer->catalog, &lister->path, lister->fold_case)) {
        return LARDER_OK;
    }
    lister->found = true;
    const larder_name prefix = larder_name_of_path(&lister->path);
    larder_name previous = {"", 0};
    larder_cursor cursor = {.catalog = layer->catalog};
    larder_cursor_seek(&cursor, prefix);
    while (lister->depth != LARDER_JUST_FIND) {
        const larder_listed file = larder_cursor_next(&cursor);
        if (file.entry.head == NULL || !larder_name_starts_with(larder_listed_path(file), prefix)) {
            break;
        }
        const larder_name name = larder_name_from(larder_listed_path(file), prefix.length);
        const larder_name part = larder_part_at(name, 0);
        if (lister->depth == LARDER_ONE_LEVEL && part.length < name.length) {
            larder_entries_add(&lister->entries, part, LARDER_DIRECTORY);
            skip_subdirectory(&cursor, &lister->path, part);
        } else {
            larder_entries_add_parents(&lister->entries, name, previous);
            larder_entries_add(&lister->entries, name, LARDER_FILE);
            previous = name;
        }
    }
    return LARDER_OK;
}
