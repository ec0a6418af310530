/* Live files: those on disk, and those that a virtual root serves. */
#include "disk.h"

#include "../../common/error.h"
#include "../../common/hash.h"
#include "../../common/memory.h"
#include "../../common/root.h"

/* The path as the callbacks want it, if it is theirs. */
static bool virtual_path(const larder_disk *disk, const char *path, larder_path *inside)
{
    larder_name rest;
    if (!larder_lies_within(larder_name_of(path), disk->virtual_name, &rest)) {
        return false;
    }
    larder_path_cut(inside, 0);
    return larder_path_descend(inside, rest);
}

bool larder_disk_is_virtual(const larder_disk *disk, const char *path)
{
    larder_name rest;
    return larder_lies_within(larder_name_of(path), disk->virtual_name, &rest);
}

static larder_status from_callback(larder_status status, const char *path, larder_error *error)
{
    if (status != LARDER_OK) {
        larder_describe(error, status, path, "%s", larder_status_text(status));
    }
    return status;
}

/* `wanted` is LARDER_FILE if nothing else is of use, and otherwise 0. */
static LARDER_NOINLINE larder_status stat_virtual(const larder_disk *disk, const char *path,
                                                  larder_kind wanted, larder_os_info *info,
                                                  larder_error *error)
{
    larder_path inside;
    *info = (larder_os_info){.kind = wanted};
    const larder_status status =
        virtual_path(disk, path, &inside)
            ? disk->callbacks.test(disk->callbacks.user, inside.text, &info->kind, &info->size)
            : LARDER_NOT_FOUND;
    info->kind = info->kind == LARDER_DIRECTORY ? LARDER_DIRECTORY : LARDER_FILE;
    return from_callback(status, path, error);
}

larder_status larder_disk_stat(const larder_disk *disk, const char *path, larder_os_info *info,
                               larder_error *error)
{
    return larder_disk_is_virtual(disk, path)
               ? stat_virtual(disk, path, (larder_kind)0, info, error)
               : larder_os_stat(path, info, error);
}

larder_status larder_disk_open(const larder_disk *disk, const char *path, larder_source *source,
                               larder_error *error)
{
    larder_path inside;
    if (!virtual_path(disk, path, &inside)) {
        return larder_source_open(source, path, error);
    }
    larder_reader reader = {0};
    const larder_status status = disk->callbacks.open(disk->callbacks.user, inside.text, &reader);
    if (status == LARDER_OK) {
        *source = larder_source_of_reader(&reader);
    }
    return from_callback(status, path, error);
}

LARDER_NOINLINE larder_status larder_disk_list(const larder_disk *disk, const char *path,
                                               larder_entry_fn add, void *sink, larder_error *error)
{
    larder_path inside;
    if (!virtual_path(disk, path, &inside)) {
        return larder_os_list(path, add, sink, error);
    }
    return from_callback(disk->callbacks.list(disk->callbacks.user, inside.text, add, sink), path,
                         error);
}

larder_status larder_make_parent(const larder_path *path, larder_error *error)
{
    larder_path parent;
    (void)larder_path_set(&parent,
                          (larder_name){path->text, larder_base_start(larder_name_of_path(path))});
    return larder_os_make_directories(parent.text, error);
}

larder_status larder_replace_file(const char *path, unsigned flags, const void *data, size_t size,
                                  larder_error *error)
{
    larder_os_draft draft;
    larder_status status = larder_os_draft_begin(&draft, path, flags, error);
    if (status != LARDER_OK) {
        return status;
    }
    status = larder_os_draft_write(&draft, data, size, error);
    if (status != LARDER_OK) {
        larder_os_draft_discard(&draft);
        return status;
    }
    return larder_os_draft_commit(&draft, error);
}

larder_status larder_source_hash(const larder_source *source, const char *label, void *buffer,
                                 size_t buffer_size, larder_hash *hash, larder_error *error)
{
    larder_status status = LARDER_OK;
    larder_hasher hasher;
    larder_hasher_begin(&hasher);
    for (uint64_t at = 0; status == LARDER_OK && at < source->size; at += buffer_size) {
        const size_t size = larder_least(source->size - at, buffer_size);
        status = larder_source_read(source, label, at, buffer, size, error);
        larder_hasher_add(&hasher, buffer, status == LARDER_OK ? size : 0);
    }
    *hash = larder_hasher_end(&hasher);
    return status;
}

larder_status larder_hash_open_file(const larder_os_file *file, const char *path, void *buffer,
                                    size_t buffer_size, larder_hash *hash, larder_error *error)
{
    const larder_source source = {.size = file->size, .has_file = true, .file = *file};
    return larder_source_hash(&source, path, buffer, buffer_size, hash, error);
}

/* The search for the next spelling of one part of a path. */
typedef struct respelling {
    larder_name part;
    larder_kind kind;
    bool after_part; /* the part as it stands has been tried, and so has all before it */
    bool found;
    char typed[LARDER_MAX_NAME];
    char best[LARDER_MAX_NAME];
} respelling;

static larder_status consider_entry(void *sink, const char *name, larder_kind kind)
{
    respelling *const search = sink;
    const size_t length = search->part.length;
    if (kind == search->kind && larder_name_equal_folded(larder_name_of(name), search->part) &&
        (!search->after_part || memcmp(name, search->part.text, length) > 0) &&
        (!search->found || memcmp(name, search->best, length) < 0)) {
        memcpy(search->best, name, length);
        search->found = true;
    }
    return LARDER_OK;
}

static larder_status respell_part(larder_disk *disk, larder_path *path, size_t start,
                                  respelling *search, larder_error *error)
{
    if (search->part.length - 1 >= sizeof search->best) {
        return LARDER_NOT_FOUND;
    }
    /* The path stands for its own directory meanwhile, which spares the stack a second one. */
    const size_t length = search->part.length;
    search->part.text = memcpy(search->typed, search->part.text, length);
    search->found = false;
    path->text[start] = '\0';
    const larder_status status =
        larder_disk_is_virtual(disk, path->text)
            ? larder_disk_list(disk, path->text, consider_entry, search, error)
            : larder_list_alike(&disk->cases, path->text, search->part, consider_entry, search,
                                error);
    path->text[start] = search->typed[0];
    if (status != LARDER_OK || !search->found) {
        return status != LARDER_OK ? status : LARDER_NOT_FOUND;
    }
    memcpy(path->text + start, search->best, length);
    return LARDER_OK;
}

/* Depth first, with the path as its own stack: "Ui/" may lack a file that "ui/" has. */
static LARDER_NOINLINE larder_status respell(larder_disk *disk, larder_disk_query query,
                                             larder_path *path, larder_error *error)
{
    respelling search = {.after_part = false};
    size_t start = query.trusted;
    while (start < path->length) {
        search.part = larder_part_at(larder_name_of_path(path), start);
        const size_t next = start + search.part.length + 1;
        search.kind = next > path->length ? query.kind : LARDER_DIRECTORY;
        const larder_status status = respell_part(disk, path, start, &search, error);
        search.after_part = status == LARDER_NOT_FOUND && start > query.trusted;
        if (search.after_part) {
            start = larder_base_start((larder_name){path->text, start - 1});
        } else if (status == LARDER_OK) {
            start = next;
        } else {
            return status;
        }
    }
    return LARDER_OK;
}

static larder_status find(larder_disk *disk, larder_disk_query query, larder_path *path,
                          larder_os_info *info, larder_error *error)
{
    larder_status status = query.fold_case ? respell(disk, query, path, error) : LARDER_OK;
    if (status == LARDER_OK) {
        status = query.kind == LARDER_FILE && larder_disk_is_virtual(disk, path->text)
                     ? stat_virtual(disk, path->text, LARDER_FILE, info, error)
                     : larder_disk_stat(disk, path->text, info, error);
    }
    if (status == LARDER_OK && info->kind != query.kind) {
        status = LARDER_NOT_FOUND;
    }
    if (status == LARDER_OK && !query.fold_case && query.trusted < path->length &&
        !larder_disk_is_virtual(disk, path->text)) {
        status = larder_os_check_spelling(path->text, query.trusted, error);
    }
    return status;
}

larder_status larder_disk_find(larder_disk *disk, larder_disk_query query, larder_path *path,
                               larder_os_info *info, larder_error *error)
{
    larder_error failure;
    const larder_status status = find(disk, query, path, info, error != NULL ? &failure : NULL);
    if (status != LARDER_OK && status != LARDER_NOT_FOUND && error != NULL) {
        *error = failure;
    }
    return status;
}
