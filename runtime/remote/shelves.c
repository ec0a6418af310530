/* Shelves in the cache directory, and in the browser's IndexedDB. With a file for each item, a kill
 * leaves nothing to repair, and several processes can share a folder without a lock. */
#include "shelves.h"

#include "../../common/names.h"
#include "../storage/disk.h"

#include <inttypes.h>
#include <stdio.h>

enum { KEY_DIGITS = 16, ROOM_FOR_NAMES = 96, LARGEST_UNSIZED_ITEM = 256 << 20 };

/* ---- On disk --------------------------------------------------------------------------------- */

typedef struct disk_shelf {
    larder_shelf shelf;
    larder_path directory;
} disk_shelf;

static const char *directory_of(const larder_shelf *shelf)
{
    return ((const disk_shelf *)shelf)->directory.text;
}

static const char *path_of(const larder_shelf *shelf, const char *name, larder_path *path)
{
    (void)larder_path_set(path, larder_name_of(directory_of(shelf)));
    (void)larder_path_append(path, larder_name_of(name));
    return path->text;
}

static larder_status list_files(larder_shelf *shelf, larder_entry_fn add, void *sink)
{
    return larder_os_list(directory_of(shelf), add, sink, NULL);
}

static larder_status get_file(larder_shelf *shelf, const char *name, size_t *size, uint8_t **bytes)
{
    larder_path path;
    larder_os_file file;
    larder_status status = larder_os_open(path_of(shelf, name, &path), &file, NULL);
    if (status != LARDER_OK) {
        return status;
    }
    const bool fits = *size != 0 ? file.size == *size : file.size - 1 < LARGEST_UNSIZED_ITEM;
    uint8_t *const room = fits ? larder_allocate(shelf->allocator, file.size) : NULL;
    if (room != NULL) {
        *size = (size_t)file.size;
        status = larder_os_read(&file, path.text, 0, room, *size, NULL);
    } else {
        status = fits ? LARDER_NO_MEMORY : LARDER_NOT_FOUND;
    }
    larder_os_close(&file);
    if (status == LARDER_OK) {
        *bytes = room;
    } else {
        larder_release(shelf->allocator, room);
    }
    return status;
}

static larder_status put_file(larder_shelf *shelf, const char *name, const void *bytes, size_t size,
                              larder_error *error)
{
    larder_path path;
    larder_status status = larder_replace_file(path_of(shelf, name, &path), 0, bytes, size, error);
    /* Phones clear an app's cache while it runs. */
    if (status == LARDER_NOT_FOUND) {
        status = larder_make_parent(&path, error);
        status =
            status == LARDER_OK ? larder_replace_file(path.text, 0, bytes, size, error) : status;
    }
    return status;
}

static bool lacks_file(larder_shelf *shelf, const char *name)
{
    larder_path path;
    larder_os_info info;
    return larder_os_stat(path_of(shelf, name, &path), &info, NULL) == LARDER_NOT_FOUND;
}

static void remove_file(larder_shelf *shelf, const char *name)
{
    larder_path path;
    (void)larder_os_remove(path_of(shelf, name, &path), NULL);
}

static void close_directory(larder_shelf *shelf)
{
    larder_release(shelf->allocator, shelf);
}

typedef struct folder_search {
    larder_shelves *shelves;
    const larder_allocator *allocator;
    larder_path parent;
    const char *known;
} folder_search;

static larder_status add_folder(const folder_search *search, const char *name)
{
    disk_shelf *const added = larder_allocate(search->allocator, sizeof *added);
    if (added == NULL) {
        return LARDER_NO_MEMORY;
    }
    added->shelf = (larder_shelf){.list = list_files,
                                  .get = get_file,
                                  .put = put_file,
                                  .lacks = lacks_file,
                                  .remove = remove_file,
                                  .close = close_directory,
                                  .allocator = search->allocator};
    added->directory = search->parent;
    (void)larder_path_append(&added->directory, larder_name_of(name));
    (void)larder_path_end_directory(&added->directory);
    search->shelves->all[search->shelves->count++] = &added->shelf;
    return LARDER_OK;
}

/* One that has a tag is the cache of a `cache_name`. */
static larder_status add_if_of_1_1(void *sink, const char *name, larder_kind kind)
{
    const folder_search *const search = sink;
    larder_shelves *const shelves = search->shelves;
    if (kind != LARDER_DIRECTORY || shelves->count == LARDER_MOST_SHELVES ||
        strlen(name) != KEY_DIGITS || strspn(name, "0123456789abcdef") != KEY_DIGITS ||
        strcmp(name, search->known) == 0) {
        return LARDER_OK;
    }
    const larder_status status = add_folder(search, name);
    if (status == LARDER_OK && !lacks_file(shelves->all[shelves->count - 1], LARDER_CACHE_TAG)) {
        close_directory(shelves->all[--shelves->count]);
    }
    return status;
}

static larder_status open_folders(larder_shelves *shelves, const larder_context *context,
                                  const char *own, const char *of_1_1, larder_error *error)
{
    folder_search search = {shelves, &context->allocator, .known = of_1_1};
    larder_status status = larder_find_place(context, LARDER_OS_CACHE, context->cache_directory,
                                             &search.parent, error);
    if (status != LARDER_OK) {
        return status == LARDER_UNSUPPORTED ? LARDER_OK : status;
    }
    if (search.parent.length >= LARDER_MAX_FULL_PATH - ROOM_FOR_NAMES) {
        return larder_path_too_long(search.parent.text, error);
    }
    (void)larder_path_append(&search.parent, larder_name_of("remote/"));
    status = add_folder(&search, own);
    if (status == LARDER_OK && own != of_1_1) {
        status = add_folder(&search, of_1_1);
    }
    if (status == LARDER_OK && own != of_1_1) {
        status = larder_os_list(search.parent.text, add_if_of_1_1, &search, NULL);
    }
    return status == LARDER_NO_MEMORY ? LARDER_OUT_OF_MEMORY(error, search.parent.text) : LARDER_OK;
}

/* ---- In a browser ---------------------------------------------------------------------------- */

#if defined(__EMSCRIPTEN__)

#include <emscripten.h>

enum { PENDING = -1, ABSENT = -2 }; /* or else a size */

/* Each shelf is known to JavaScript by its address. Its requests run in the order of asking, once
 * the database is open. Where storage is refused, as in some private windows, nothing is found. */
// clang-format off
EM_JS(bool, larder_js_shelf_open, (void *id, const char *name, size_t length, bool may_create), {
    if (!globalThis.indexedDB) return false;
    const text = (start, size) => new TextDecoder().decode(HEAPU8.slice(start >>> 0, (start >>> 0) + size));
    const database = new Promise((resolve, reject) => {
        const request = indexedDB.open("larder-" + text(name, length));
        request.onupgradeneeded = () => may_create ? request.result.createObjectStore("items") : request.transaction.abort();
        request.onsuccess = () => resolve(request.result);
        request.onerror = () => reject(request.error);
    });
    /* Requests that are made together share a transaction, which costs more than any of them. */
    const stores = {};
    const ask = (mode, call) => database.then(opened => new Promise((resolve, reject) => {
        if (!stores[mode]) {
            stores[mode] = opened.transaction("items", mode, {durability: "relaxed"}).objectStore("items");
            queueMicrotask(() => delete stores[mode]);
        }
        const request = call(stores[mode]);
        request.transaction.addEventListener("complete", () => resolve(request.result));
        request.transaction.addEventListener("abort", reject);
    }));
    database.then(opened => opened.onversionchange = () => opened.close(), () => {});
    Module.larderShelves = Module.larderShelves || new Map();
    Module.larderShelves.set(id, {database, ask, text, answers: new Map(), isFull: false});
    return true;
})

EM_JS(void, larder_js_shelf_close, (void *id), {
    Module.larderShelves.get(id).database.then(opened => opened.close(), () => {});
    Module.larderShelves.delete(id);
})

/* Asks for an item, unless that is under way. The name "" is all names, each ended by a zero. */
EM_JS(int, larder_js_shelf_ask, (void *id, const char *name, size_t length), {
    const shelf = Module.larderShelves.get(id);
    const key = shelf.text(name, length);
    if (!shelf.answers.has(key)) {
        shelf.answers.set(key, -1);
        const end = String.fromCharCode(0);
        shelf.ask("readonly", store => key ? store.get(key) : store.getAllKeys())
            .then(found => key ? found : new TextEncoder().encode(found.join(end) + end), () => null)
            .then(found => shelf.answers.set(key, found instanceof Uint8Array ? found : -2));
    }
    const answer = shelf.answers.get(key);
    return answer instanceof Uint8Array ? answer.length : answer;
})

/* Forgets the answer, after copying it unless `bytes` is NULL. */
EM_JS(void, larder_js_shelf_take, (void *id, const char *name, size_t length, uint8_t *bytes), {
    const shelf = Module.larderShelves.get(id);
    const key = shelf.text(name, length);
    if (bytes) HEAPU8.set(shelf.answers.get(key), bytes >>> 0);
    shelf.answers.delete(key);
})

/* Removes the item if `bytes` is NULL. False once any write has failed. */
EM_JS(bool, larder_js_shelf_write, (void *id, const char *name, size_t length, const uint8_t *bytes, size_t size), {
    const shelf = Module.larderShelves.get(id);
    if (bytes && shelf.isFull) return false;
    const key = shelf.text(name, length);
    const value = HEAPU8.slice(bytes >>> 0, (bytes >>> 0) + size);
    shelf.ask("readwrite", store => bytes ? store.put(value, key) : store.delete(key))
        .catch(() => shelf.isFull = true);
    return true;
})
// clang-format on

static larder_status get_item(larder_shelf *shelf, const char *name, size_t *size, uint8_t **bytes)
{
    const int answer = larder_js_shelf_ask(shelf, name, strlen(name));
    if (answer == PENDING) {
        return LARDER_NOT_READY;
    }
    const bool is_found = answer != ABSENT && (*size == 0 || *size == (size_t)answer);
    *size = (size_t)answer;
    *bytes = is_found ? larder_allocate(shelf->allocator, *size) : NULL;
    larder_js_shelf_take(shelf, name, strlen(name), *bytes);
    if (!is_found) {
        return LARDER_NOT_FOUND;
    }
    return *bytes != NULL ? LARDER_OK : LARDER_NO_MEMORY;
}

static larder_status list_items(larder_shelf *shelf, larder_entry_fn add, void *sink)
{
    size_t size = 0;
    uint8_t *names = NULL;
    larder_status status = get_item(shelf, "", &size, &names);
    for (size_t at = 0; status == LARDER_OK && at < size; at += strlen((char *)names + at) + 1) {
        status = add(sink, (char *)names + at, LARDER_FILE);
    }
    larder_release(shelf->allocator, names);
    return status;
}

/* A browser gives up all of an origin's storage at once, and then writes fail. */
static bool lacks_item(larder_shelf *shelf, const char *name)
{
    (void)shelf;
    (void)name;
    return false;
}

static larder_status put_item(larder_shelf *shelf, const char *name, const void *bytes, size_t size,
                              larder_error *error)
{
    return larder_js_shelf_write(shelf, name, strlen(name), bytes, size)
               ? LARDER_OK
               : LARDER_FAIL(error, LARDER_DISK_FULL, NULL,
                             "the browser's storage is full, or may not be used");
}

static void remove_item(larder_shelf *shelf, const char *name)
{
    (void)larder_js_shelf_write(shelf, name, strlen(name), NULL, 0);
}

static void close_database(larder_shelf *shelf)
{
    larder_js_shelf_close(shelf);
    larder_release(shelf->allocator, shelf);
}

static larder_status add_database(larder_shelves *shelves, const larder_allocator *allocator,
                                  const char *name, larder_error *error)
{
    larder_shelf *const added = larder_allocate(allocator, sizeof *added);
    if (added == NULL) {
        return LARDER_OUT_OF_MEMORY(error, name);
    }
    if (!larder_js_shelf_open(added, name, strlen(name), shelves->count == 0)) {
        larder_release(allocator, added);
        return LARDER_UNSUPPORTED;
    }
    *added = (larder_shelf){.list = list_items,
                            .get = get_item,
                            .put = put_item,
                            .lacks = lacks_item,
                            .remove = remove_item,
                            .close = close_database,
                            .allocator = allocator};
    shelves->all[shelves->count++] = added;
    shelves->answer_later = true;
    return LARDER_OK;
}

#endif

/* ---- Either ---------------------------------------------------------------------------------- */

larder_status larder_shelves_open(larder_shelves *shelves, const larder_context *context,
                                  const char *cache_name, const char *pack_name,
                                  larder_error *error)
{
    char of_1_1[KEY_DIGITS + 1];
    (void)snprintf(of_1_1, sizeof of_1_1, "%016" PRIx64,
                   larder_key_of(cache_name != NULL ? cache_name : pack_name));
    const char *const own = cache_name != NULL ? of_1_1 : "packs";
    shelves->of_1_1 = own != of_1_1;
#if defined(__EMSCRIPTEN__)
    const larder_status status = add_database(shelves, &context->allocator, own, error);
    if (status != LARDER_UNSUPPORTED) {
        return status == LARDER_OK && own != of_1_1
                   ? add_database(shelves, &context->allocator, of_1_1, error)
                   : status;
    }
#endif
    return open_folders(shelves, context, own, of_1_1, error);
}

void larder_shelves_close(const larder_shelves *shelves)
{
    for (size_t i = 0; i < shelves->count; i++) {
        shelves->all[i]->close(shelves->all[i]);
    }
}
