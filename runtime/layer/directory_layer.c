/* Finding and listing live files. A path's mount point is swapped for the directory, and the disk
 * is asked. */
#include "directory_layer.h"

#include "../../common/hash.h"

typedef struct directory_layer {
    larder_mounted layer;
    larder_disk *disk;
} directory_layer;

static bool starts_alike(larder_name text, larder_name prefix, bool fold_case)
{
    return fold_case ? text.length >= prefix.length &&
                           larder_name_equal_folded((larder_name){text.text, prefix.length}, prefix)
                     : larder_name_starts_with(text, prefix);
}

/* False if the path lies outside the mount point, or is longer than any. */
static bool move_to_disk(const larder_placement *place, larder_path *path, bool fold_case)
{
    const larder_name mount_point = larder_name_of(place->mount_point);
    const larder_name directory = larder_name_of(place->path);
    if (!starts_alike(larder_name_of_path(path), mount_point, fold_case)) {
        return false;
    }
    const size_t rest = path->length - mount_point.length;
    if (directory.length + rest >= sizeof path->text) {
        return false;
    }
    memmove(path->text + directory.length, path->text + mount_point.length, rest);
    memcpy(path->text, directory.text, directory.length);
    larder_path_cut(path, directory.length + rest);
    return true;
}

/* ---- Finding --------------------------------------------------------------------------------- */

void larder_set_asset_path(larder_asset *asset, larder_name path)
{
    asset->path = path.text;
    asset->path_length = (uint32_t)path.length;
    asset->key = larder_hash64(path.text, path.length);
}

larder_status larder_find_on_disk(larder_disk *disk, size_t trusted, larder_attempt *attempt,
                                  larder_asset *asset, larder_error *error)
{
    const larder_disk_query query = {LARDER_FILE, trusted, attempt->fold_case};
    larder_os_info info;
    attempt->is_on_disk = true;
    const larder_status status = larder_disk_find(disk, query, &attempt->path, &info, error);
    if (status == LARDER_OK) {
        *asset = (larder_asset){.size = info.size,
                                .origin = LARDER_ORIGIN_OUTSIDE,
                                .private_place = attempt->path.text};
        larder_set_asset_path(asset, larder_name_of_path(&attempt->path));
    }
    return status;
}

static larder_status find_in_directory(const larder_mounted *layer, larder_attempt *attempt,
                                       larder_asset *asset, larder_error *error)
{
    const size_t length = attempt->path.length;
    if (length > LARDER_MAX_NAME ||
        !move_to_disk(&layer->place, &attempt->path, attempt->fold_case)) {
        return LARDER_NOT_FOUND;
    }
    const size_t trusted = strlen(layer->place.path);
    const larder_status status =
        larder_find_on_disk(((const directory_layer *)layer)->disk, trusted, attempt, asset, error);
    if (status == LARDER_OK) {
        const size_t rest = attempt->path.length - trusted;
        memcpy(attempt->live_path, layer->place.mount_point, length - rest);
        memcpy(attempt->live_path + length - rest, attempt->path.text + trusted, rest + 1);
        larder_set_asset_path(asset, (larder_name){attempt->live_path, length});
        asset->layer = layer->id;
        asset->origin = LARDER_ORIGIN_LIVE;
    }
    return status;
}

/* ---- Listing --------------------------------------------------------------------------------- */

/* The lister's path is the directory on disk that is being listed, and ends in '/'. */
typedef struct live_walk {
    const larder_disk *disk;
    larder_lister *lister;
    larder_name lead;   /* what comes before each entry's name: the end of a mount point */
    size_t names_start; /* where the rest of an entry's name starts in a path on disk */
    larder_error *error;
} live_walk;

static larder_status add_live_entry(void *sink, const char *name, larder_kind kind)
{
    const live_walk *const walk = sink;
    larder_path *const path = &walk->lister->path;
    const size_t length = path->length;
    if (larder_path_append(path, larder_name_of(name))) {
        larder_entries_add_under(&walk->lister->entries, walk->lead,
                                 larder_name_from(larder_name_of_path(path), walk->names_start),
                                 kind == LARDER_DIRECTORY ? LARDER_DIRECTORY : LARDER_FILE);
    }
    larder_path_cut(path, length);
    return LARDER_OK;
}

/* The directories that a walk is inside, so that it can tell when a link leads back to one. */
typedef struct ancestor {
    const struct ancestor *parent;
    larder_os_info info;
} ancestor;

static bool is_own_ancestor(const ancestor *self)
{
    for (const ancestor *above = self->parent; above != NULL; above = above->parent) {
        if (self->info.inode != 0 && above->info.inode == self->info.inode &&
            above->info.device == self->info.device) {
            return true;
        }
    }
    return false;
}

static larder_status list_live(live_walk *walk, const ancestor *self)
{
    larder_path *const path = &walk->lister->path;
    const larder_entries *const entries = &walk->lister->entries;
    const size_t length = path->length;
    size_t at = entries->size;

    /* The callback grows the path as it goes, so the listing gets a copy. */
    char *const directory = larder_copy_text(entries->allocator, path->text);
    larder_status status = directory != NULL ? larder_disk_list(walk->disk, directory,
                                                                add_live_entry, walk, walk->error)
                                             : LARDER_OUT_OF_MEMORY(walk->error, path->text);
    larder_release(entries->allocator, directory);

    const size_t end = walk->lister->depth == LARDER_ALL_LEVELS ? entries->size : at;
    while (status == LARDER_OK && at < end) {
        const char *const entry = (const char *)entries->data + at;
        const larder_name name = larder_name_of(entry + 1);
        at += name.length + 2;
        larder_path_cut(path, walk->names_start);
        if (entry[0] == LARDER_DIRECTORY && name.length < LARDER_MAX_NAME &&
            larder_path_append(path, larder_name_from(name, walk->lead.length)) &&
            larder_path_end_directory(path)) {
            ancestor child = {.parent = self};
            status = larder_disk_stat(walk->disk, path->text, &child.info, walk->error);
            if (status == LARDER_OK && !is_own_ancestor(&child)) {
                status = list_live(walk, &child);
            }
        }
        status = status == LARDER_NOT_FOUND ? LARDER_OK : status; /* it has just been removed */
    }
    larder_path_cut(path, length);
    return status == LARDER_NOT_FOUND ? LARDER_OK : status;
}

static larder_status list_under(larder_disk *disk, size_t trusted, larder_name lead,
                                larder_lister *lister, larder_error *error)
{
    const larder_disk_query query = {LARDER_DIRECTORY, trusted, lister->fold_case};
    ancestor top = {.parent = NULL};
    const larder_status status = larder_disk_find(disk, query, &lister->path, &top.info, error);
    if (status != LARDER_OK) {
        return status == LARDER_NOT_FOUND ? LARDER_OK : status;
    }
    lister->found = true;
    if (lister->depth == LARDER_JUST_FIND || !larder_path_end_directory(&lister->path)) {
        return LARDER_OK;
    }
    if (lister->depth == LARDER_ONE_LEVEL && lead.length > 0) {
        larder_entries_add(&lister->entries, larder_part_at(lead, 0), LARDER_DIRECTORY);
        return LARDER_OK;
    }
    larder_entries_add_parents(&lister->entries, lead, (larder_name){"", 0});
    live_walk walk = {disk, lister, lead, lister->path.length, error};
    return list_live(&walk, &top);
}

larder_status larder_list_on_disk(larder_disk *disk, size_t trusted, larder_lister *lister,
                                  larder_error *error)
{
    return list_under(disk, trusted, (larder_name){"", 0}, lister, error);
}

static larder_status list_directory_layer(const larder_mounted *layer, larder_lister *lister,
                                          larder_error *error)
{
    const larder_name mount_point = larder_name_of(layer->place.mount_point);
    const size_t trusted = strlen(layer->place.path);
    larder_path *const path = &lister->path;
    larder_name lead = {"", 0};
    (void)larder_path_end_directory(path);
    if (starts_alike(mount_point, larder_name_of_path(path), lister->fold_case)) {
        lead = larder_name_from(mount_point, path->length);
        (void)larder_path_set(path, larder_name_of(layer->place.path));
    } else if (move_to_disk(&layer->place, path, lister->fold_case)) {
        larder_path_cut(path, path->length - 1);
    } else {
        return LARDER_OK;
    }
    return list_under(((const directory_layer *)layer)->disk, trusted, lead, lister, error);
}

static const larder_layer_kind directory_kind = {.find = find_in_directory,
                                                 .list = list_directory_layer};

larder_mounted *larder_directory_layer_new(larder_disk *disk, const larder_placement *place)
{
    directory_layer *const self = larder_layer_new(&directory_kind, sizeof *self, place);
    if (self == NULL) {
        return NULL;
    }
    self->disk = disk;
    return &self->layer;
}
