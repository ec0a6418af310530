/* Remembers what each name found, and works out what has become of that. */
#include "watcher.h"

#include <larder/inspect.h>

#include "../../common/hash.h"

static void watcher_hash_text(larder_hasher *hasher, const char *text)
{
    larder_hasher_add(hasher, text, strlen(text) + 1);
}

/* Rules that come from packs are left out: a new pack's are news, and the game's own are not. */
static LARDER_NOINLINE uint64_t watcher_rules_for(const larder_context *context, const char *name)
{
    const larder_settings *const settings = &larder_current(context)->settings;
    const char *const target =
        settings->dictionary != NULL ? larder_alias_target(context, name) : NULL;
    larder_hasher hasher;
    larder_hasher_begin(&hasher);
    watcher_hash_text(&hasher, settings->root);
    watcher_hash_text(&hasher, target != NULL ? target : "");
    watcher_hash_text(&hasher, settings->owns_case && settings->ignore_case ? "folded" : "");
    for (size_t kind = 0; kind < LARDER_RULE_KINDS; kind++) {
        for (size_t i = 0; settings->owns_rules[kind] && i < settings->rules[kind].count; i++) {
            watcher_hash_text(&hasher, settings->rules[kind].items[i]);
        }
        watcher_hash_text(&hasher, "/");
    }
    const larder_hash hash = larder_hasher_end(&hasher);
    return larder_hash64(hash.bytes, sizeof hash.bytes);
}

/* Takes the version over, unless the name is watched already. */
static void watcher_keep(larder_watcher *watcher, larder_name name, larder_file_version *version,
                         bool is_whole)
{
    larder_os_lock(&watcher->lock);
    if (watcher->is_on && larder_name_set_find(&watcher->names, name) == NULL) {
        larder_watched_name *const watched =
            is_whole ? larder_name_set_add(&watcher->names, name, sizeof *watched) : NULL;
        watcher->lost_a_name |= watched == NULL;
        if (watched != NULL) {
            watched->version = *version;
            watched->rules = watcher_rules_for(watcher->context, watched->member.name.text);
            *version = (larder_file_version){0};
        }
    }
    larder_os_unlock(&watcher->lock);
}

void larder_watcher_add(larder_watcher *watcher, larder_name name, const larder_asset *asset)
{
    larder_os_lock(&watcher->lock);
    const bool is_watched = larder_name_set_find(&watcher->names, name) != NULL;
    larder_os_unlock(&watcher->lock);
    if (is_watched) {
        return;
    }
    larder_file_version version = {0};
    const bool is_whole =
        asset == NULL || larder_version_of(watcher->context, asset, &version, NULL) == LARDER_OK;
    /* Now, before the game reads it. A file that cannot be read is known by its stamp alone. */
    (void)larder_version_read(watcher->context, &version, NULL);
    watcher_keep(watcher, name, &version, is_whole);
    larder_version_release(watcher->context, &version);
}

void larder_watcher_forget_names(larder_watcher *watcher)
{
    for (larder_set_member *member = watcher->names.newest; member != NULL;
         member = member->older) {
        larder_watched_name *const watched = (larder_watched_name *)member;
        larder_version_release(watcher->context, &watched->version);
        while (watched->dependencies != NULL) {
            larder_dependency *const dependency = watched->dependencies;
            watched->dependencies = dependency->next_of_name;
            larder_release(&watcher->context->allocator, dependency);
        }
    }
    larder_name_set_clear(&watcher->names);
    memset(watcher->waiting, 0, sizeof watcher->waiting);
    watcher->newest_polled = NULL;
}

/* ---- Examining ------------------------------------------------------------------------------- */

typedef struct watcher_search {
    larder_watcher *watcher;
    larder_watched_name *watched;
    larder_file_version found;
    bool has_winner;
    larder_status status;
    larder_error *error;
} watcher_search;

/* A dependency that has ceased stays, and costs a needless look now and then. */
static larder_scanned_path *watcher_depend_on(watcher_search *search, larder_name disk_path,
                                              bool is_its_file)
{
    larder_watched_name *const name = search->watched;
    larder_scanned_path *const path = larder_scanner_add(&search->watcher->scanner, disk_path);
    larder_dependency *dependency = name->dependencies;
    while (dependency != NULL &&
           (dependency->path != path || dependency->is_its_file != is_its_file)) {
        dependency = dependency->next_of_name;
    }
    if (dependency != NULL) {
        return path;
    }
    if (path != NULL) {
        dependency = larder_allocate(&search->watcher->context->allocator, sizeof *dependency);
    }
    if (dependency == NULL) {
        search->status = LARDER_OUT_OF_MEMORY(search->error, name->member.name.text);
        return NULL;
    }
    *dependency =
        (larder_dependency){name, path, is_its_file, name->dependencies, path->dependents};
    name->dependencies = path->dependents = dependency;
    return path;
}

/* A file that comes to a directory changes that directory's stamp, as does the directory's coming.
 */
static void watcher_depend_on_parent(watcher_search *search, const larder_candidate *candidate)
{
    larder_disk *const disk = &search->watcher->context->disk;
    const larder_name file = larder_name_of(candidate->disk_path);
    const size_t anchor = larder_anchor_length(file);
    const size_t base = larder_base_start(file);
    larder_path directory;
    if (larder_disk_is_virtual(disk, file.text) ||
        !larder_path_set(&directory, (larder_name){file.text, base > anchor ? base - 1 : base})) {
        return;
    }
    if (candidate->ignoring_case) {
        const larder_name place = larder_name_of(candidate->place);
        const size_t trusted = larder_name_starts_with(file, place) ? place.length : anchor;
        const larder_disk_query query = {LARDER_DIRECTORY, trusted, true};
        larder_os_info info;
        if (directory.length < trusted ||
            larder_disk_find(disk, query, &directory, &info, NULL) != LARDER_OK) {
            return;
        }
    }
    watcher_depend_on(search, larder_name_of_path(&directory), false);
}

static void watcher_visit_candidate(void *user, const larder_candidate *candidate)
{
    watcher_search *const search = user;
    if (search->has_winner || search->status != LARDER_OK) {
        return;
    }
    search->has_winner = candidate->verdict == LARDER_WINS;
    if (search->has_winner) {
        search->status = larder_version_of(search->watcher->context, candidate->asset,
                                           &search->found, search->error);
    } else if (candidate->disk_path != NULL) {
        watcher_depend_on_parent(search, candidate);
    }
}

/* A directory is stamped after its candidate was sought, so a new one calls for another search. */
static void watcher_seek(watcher_search *search)
{
    larder_watcher *const watcher = search->watcher;
    size_t scanned;
    do {
        scanned = watcher->scanner.paths.count;
        larder_version_release(watcher->context, &search->found);
        search->has_winner = false;
        larder_error failure;
        const larder_status status =
            larder_each_candidate(watcher->context, search->watched->member.name.text,
                                  watcher_visit_candidate, search, &failure);
        if (status != LARDER_OK && status != LARDER_NOT_FOUND) {
            search->status = status;
            *search->error = failure;
        }
    } while (search->status == LARDER_OK && scanned != watcher->scanner.paths.count);
}

static larder_scanned_path *watcher_depend_on_file(watcher_search *search, const char *disk_path)
{
    return disk_path != NULL ? watcher_depend_on(search, larder_name_of(disk_path), true) : NULL;
}

/* False while the old file or the new one is still changing; its path will be due when it stops. */
static bool watcher_read_settled(watcher_search *search)
{
    larder_scanner *const scanner = &search->watcher->scanner;
    const larder_file_version *const known = &search->watched->version;
    larder_file_version *const found = &search->found;
    larder_scanned_path *const old = watcher_depend_on_file(search, known->disk_path);
    larder_scanned_path *const now = watcher_depend_on_file(search, found->disk_path);
    larder_os_info stamp;
    if (search->status != LARDER_OK ||
        (old != NULL && old != now && !larder_scanner_is_settled(scanner, old, &stamp)) ||
        (now != NULL && !larder_scanner_is_settled(scanner, now, &stamp))) {
        return false;
    }
    if (now == NULL) {
        return true;
    }
    if (old == now && larder_stamps_equal(&stamp, &known->stamp) && !search->watched->must_read) {
        found->stamp = known->stamp;
        found->hash = known->hash;
        found->has_hash = known->has_hash;
        return true;
    }
    search->status = larder_version_read(search->watcher->context, found, search->error);
    return search->status == LARDER_OK && larder_scanner_is_settled(scanner, now, &stamp);
}

static larder_status watcher_add_news(larder_watcher *watcher, const char *path,
                                      larder_error *error)
{
    char *const copy = larder_copy_text(&watcher->context->allocator, path);
    if (copy == NULL || !larder_buffer_reserve(&watcher->news, sizeof copy)) {
        larder_release(&watcher->context->allocator, copy);
        watcher->news.failed = false;
        return LARDER_OUT_OF_MEMORY(error, path);
    }
    larder_buffer_append(&watcher->news, &copy, sizeof copy);
    return LARDER_OK;
}

/* The game's own change of rules is no news, but it may still use the file that it had. */
static void watcher_keep_by_path(larder_watcher *watcher, larder_file_version *version)
{
    larder_path path;
    if (version->path != NULL &&
        larder_locate(watcher->context, version->path, &path, NULL) == LARDER_OK) {
        watcher_keep(watcher, larder_name_of_path(&path), version, true);
    }
}

static larder_status watcher_adopt(larder_watcher *watcher, larder_watched_name *watched,
                                   larder_file_version *found, larder_error *error)
{
    larder_file_version known = watched->version;
    const uint64_t rules = watcher_rules_for(watcher->context, watched->member.name.text);
    const bool moved = !larder_versions_share_path(&known, found);
    if (moved && rules != watched->rules) {
        watcher_keep_by_path(watcher, &known);
    } else if (moved || !larder_versions_share_bytes(&known, found)) {
        const larder_status status =
            watcher_add_news(watcher, known.path != NULL ? known.path : found->path, error);
        if (status != LARDER_OK) {
            return status;
        }
    }
    watched->rules = rules;
    watched->version = *found;
    *found = known;
    return LARDER_OK;
}

larder_status larder_watcher_examine(larder_watcher *watcher, larder_watched_name *watched,
                                     larder_error *error)
{
    watcher_search search = {.watcher = watcher, .watched = watched, .error = error};
    watcher_seek(&search);
    if (search.status == LARDER_OK && watcher_read_settled(&search)) {
        search.status = watcher_adopt(watcher, watched, &search.found, error);
        watched->must_read &= search.status != LARDER_OK;
    }
    larder_version_release(watcher->context, &search.found);
    watched->has_failed = search.status != LARDER_OK;
    return search.status;
}
