/* A directory of assets on disk, for libraries that open a file's neighbours by path. Its copy is
 * CACHE/folders/KEY/VERSION/, by a hash of its name and one of its files' names and contents. */
#include "../../common/hash.h"
#include "../read/content.h"
#include "../read/extract.h"
#include "../storage/listing.h"

#include <stdio.h>

typedef struct directory_file {
    const char *name; /* from the directory */
    larder_asset asset;
} directory_file;

typedef struct directory_files {
    larder_context *context;
    directory_file *items;
    size_t count;
} directory_files;

/* "hd/a.png" answers to "a.png" too, which no listing has unless there is such a file. */
static void add_plain_names(larder_entries *entries, const larder_listing *listing,
                            larder_name name, larder_strings resolutions)
{
    const size_t base = larder_base_start(name);
    for (size_t i = 0; i < resolutions.count; i++) {
        const larder_name resolution = larder_name_of(resolutions.items[i]);
        if (resolution.length == 0 || resolution.length >= base) {
            continue;
        }
        const size_t start = base - 1 - resolution.length;
        larder_path plain;
        if ((start == 0 || name.text[start - 1] == '/') &&
            memcmp(name.text + start, resolution.text, resolution.length) == 0 &&
            larder_path_set(&plain, (larder_name){name.text, start}) &&
            larder_path_append(&plain, larder_name_from(name, base)) &&
            !larder_listing_has(listing, (larder_entry){plain.text, LARDER_DIRECTORY})) {
            larder_entries_add(entries, larder_name_of_path(&plain), LARDER_FILE);
        }
    }
}

static LARDER_NOINLINE larder_status list_file_names(larder_context *context, const char *directory,
                                                     larder_listing *names, larder_error *error)
{
    *names = (larder_listing){0};
    larder_listing listing;
    const larder_status status = larder_walk(context, directory, &listing, error);
    if (status != LARDER_OK) {
        return status;
    }
    const larder_strings resolutions = larder_resolutions(context);
    larder_entries entries = {.allocator = &context->allocator};
    for (size_t i = 0; i < listing.count; i++) {
        const larder_name name = larder_name_of(listing.entries[i].name);
        if (listing.entries[i].kind == LARDER_FILE && larder_is_path(name)) {
            larder_entries_add(&entries, name, LARDER_FILE);
            add_plain_names(&entries, &listing, name, resolutions);
        }
    }
    const bool is_listed = larder_entries_list(&entries, names);
    larder_buffer_release(&entries);
    larder_free(context, listing.entries);
    larder_listing_sort(names);
    return is_listed ? LARDER_OK : LARDER_OUT_OF_MEMORY(error, directory);
}

/* Each name gives the file that the game would get, so aliases and resolutions count. */
static larder_status resolve_listed_files(directory_files *files, const char *directory,
                                          larder_listing listing, larder_path *name,
                                          larder_error *error)
{
    for (size_t i = 0; i < listing.count; i++) {
        directory_file *const file = &files->items[files->count];
        file->name = listing.entries[i].name;
        if (!larder_path_set(name, larder_name_of(directory)) || !larder_path_end_directory(name) ||
            !larder_path_append(name, larder_name_of(file->name))) {
            return larder_path_too_long(file->name, error);
        }
        const larder_status status =
            larder_resolve(files->context, name->text, &file->asset, error);
        if (status != LARDER_OK && status != LARDER_NOT_FOUND) {
            return status;
        }
        files->count += status == LARDER_OK;
    }
    return LARDER_OK;
}

/* Gives the directory in which the file lies under its name, if it does so on a real disk. */
static bool find_home_of(larder_context *context, const directory_file *file, larder_path *home)
{
    larder_content content;
    if (!larder_asset_is_on_disk(&file->asset) ||
        larder_content_open(context, &file->asset, &content, NULL) != LARDER_OK) {
        return false;
    }
    larder_content_close(&content);
    larder_disk_path(context, &file->asset, home);
    const size_t length = strlen(file->name);
    if (!content.file.has_file || home->length <= length ||
        strcmp(home->text + home->length - length, file->name) != 0) {
        return false;
    }
    larder_path_cut(home, home->length - length);
    return home->text[home->length - 1] == '/';
}

static LARDER_NOINLINE bool find_shared_home(const directory_files *files, larder_path *home)
{
    bool is_shared = files->count > 0 && find_home_of(files->context, &files->items[0], home);
    for (size_t i = 1; is_shared && i < files->count; i++) {
        larder_path other;
        is_shared = find_home_of(files->context, &files->items[i], &other) &&
                    strcmp(other.text, home->text) == 0;
    }
    return is_shared;
}

static larder_status hash_directory_files(const directory_files *files,
                                          char version[LARDER_HASH_HEX_SIZE], larder_error *error)
{
    larder_hasher hasher;
    larder_hasher_begin(&hasher);
    for (size_t i = 0; i < files->count; i++) {
        const directory_file *const file = &files->items[i];
        larder_hash content;
        const larder_status status =
            larder_content_hash(files->context, &file->asset, &content, error);
        if (status != LARDER_OK) {
            return status;
        }
        larder_hasher_add(&hasher, file->name, strlen(file->name) + 1);
        larder_hasher_add(&hasher, content.bytes, sizeof content.bytes);
    }
    const larder_hash hash = larder_hasher_end(&hasher);
    larder_hash_hex(&hash, version);
    return LARDER_OK;
}

/* The newest of the other versions stays, since another copy of the game may be using it. */
typedef struct directory_versions {
    larder_path parent;
    const char *wanted;
    char newest[LARDER_HASH_HEX_SIZE]; /* so far; it starts empty */
    int64_t newest_time;
} directory_versions;

static bool path_of_version(const directory_versions *versions, const char *name, larder_path *path)
{
    return larder_path_set(path, larder_name_of_path(&versions->parent)) &&
           larder_path_append(path, larder_name_of(name));
}

static larder_status remove_older_directory(void *user, const char *name, larder_kind kind)
{
    directory_versions *const versions = user;
    larder_path older;
    larder_os_info info;
    if (kind != LARDER_DIRECTORY || strlen(name) != sizeof versions->newest - 1 ||
        strcmp(name, versions->wanted) == 0 || !path_of_version(versions, name, &older) ||
        larder_os_stat(older.text, &info, NULL) != LARDER_OK) {
        return LARDER_OK;
    }
    const bool is_first = versions->newest[0] == '\0';
    if (is_first || info.modified > versions->newest_time) {
        (void)path_of_version(versions, versions->newest, &older);
        memcpy(versions->newest, name, sizeof versions->newest);
        versions->newest_time = info.modified;
    }
    if (!is_first) {
        (void)larder_os_remove_tree(older.text, NULL); /* the next call tries again */
    }
    return LARDER_OK;
}

static LARDER_NOINLINE larder_status choose_version_directory(const directory_files *files,
                                                              const char *name, larder_path *path,
                                                              larder_error *error)
{
    const larder_context *const context = files->context;
    char version[LARDER_HASH_HEX_SIZE];
    directory_versions versions = {.wanted = version};
    larder_status status = hash_directory_files(files, version, error);
    if (status == LARDER_OK) {
        status = larder_find_place(context, LARDER_OS_CACHE, context->cache_directory,
                                   &versions.parent, error);
    }
    if (status != LARDER_OK) {
        return status;
    }
    char below[sizeof "folders/0123456789abcdef/"];
    (void)larder_path_clean(path, larder_name_of(name));
    (void)snprintf(below, sizeof below, "folders/%016llx/",
                   (unsigned long long)larder_key_of(path->text));
    if (!larder_path_append(&versions.parent, larder_name_of(below)) ||
        !path_of_version(&versions, version, path) || !larder_path_end_directory(path)) {
        return larder_path_too_long(name, error);
    }
    (void)larder_os_list(versions.parent.text, remove_older_directory, &versions, NULL);
    return files->count == 0 ? larder_os_make_directories(path->text, error) : LARDER_OK;
}

static larder_status extract_directory(const directory_files *files, const char *name,
                                       larder_path *path, larder_error *error)
{
    larder_status status = choose_version_directory(files, name, path, error);
    const size_t length = path->length;
    for (size_t i = 0; status == LARDER_OK && i < files->count; i++) {
        const directory_file *const file = &files->items[i];
        status = larder_path_append(path, larder_name_of(file->name))
                     ? larder_extract_to(files->context, &file->asset, path, error)
                     : larder_path_too_long(file->name, error);
        larder_path_cut(path, length);
    }
    return status;
}

larder_status larder_real_directory(larder_context *context, const char *name, larder_path *path,
                                    larder_error *error)
{
    name = name != NULL ? name : "";
    const larder_ticket ticket = larder_pin(context);
    larder_listing listing;
    directory_files files = {.context = context};
    larder_status status = list_file_names(context, name, &listing, error);
    if (status == LARDER_OK) {
        files.items =
            larder_allocate(&context->allocator, (uint64_t)listing.count * sizeof *files.items);
        status = files.items != NULL ? resolve_listed_files(&files, name, listing, path, error)
                                     : LARDER_OUT_OF_MEMORY(error, name);
    }
    if (status == LARDER_OK && !find_shared_home(&files, path)) {
        status = extract_directory(&files, name, path, error);
    }
    larder_unpin(context, ticket);
    larder_release(&context->allocator, files.items);
    larder_free(context, listing.entries);
    if (status != LARDER_OK) {
        larder_path_cut(path, 0);
    }
    return status;
}
