/* The state directory, which docs/internals/update-format.md specifies. */
#include "state_directory.h"

#include "../../common/platform/append.h"
#include "../context/context.h"
#include "../save/save.h"
#include "../storage/transport.h"

#include <inttypes.h>
#include <stdio.h>

#define DIRECTORY_PREFIX "larder-"
#define LEDGER_FILE "ledger"
#define LEDGER_LOCK_FILE "larder-ledger-lock"
#define AMENDMENTS_PREFIX "larder-amendments-"
#define SEEN_FILE "seen.lman"
#define BASES_FILE "larder-bases"
#define LOCK_FILE "lock"

enum {
    AMENDMENTS_NAME_SIZE = sizeof AMENDMENTS_PREFIX + 16 + LARDER_AMENDMENTS_SIZE,
    BASES_SIZE = LARDER_MAX_FULL_PATH
};

/* ---- Files ----------------------------------------------------------------------------------- */

static const char *path_in(const larder_path *directory, const char *name, larder_path *path)
{
    (void)larder_path_set(path, larder_name_of_path(directory));
    (void)larder_path_append(path, larder_name_of(name));
    return path->text;
}

const char *larder_update_dir_file(const larder_update_dir *dir, const larder_hash *name,
                                   const char *suffix, larder_path *path)
{
    char hex[LARDER_HASH_HEX_SIZE];
    larder_hash_hex(name, hex);
    (void)path_in(&dir->path, hex, path);
    (void)larder_path_append(path, larder_name_of(suffix));
    return path->text;
}

bool larder_update_dir_locate(const larder_update_dir *dir, const larder_hash *name,
                              larder_path *path, uint64_t *size)
{
    larder_os_info info;
    const bool is_installed =
        larder_os_stat(larder_update_dir_file(dir, name, LARDER_INSTALLED_SUFFIX, path), &info,
                       NULL) == LARDER_OK;
    const bool exists =
        is_installed ||
        larder_os_stat(larder_update_dir_file(dir, name, LARDER_DOWNLOAD_SUFFIX, path), &info,
                       NULL) == LARDER_OK;
    *size = exists ? info.size : 0;
    return is_installed;
}

/* Reads up to `capacity` bytes. A file that is not there is empty. */
static larder_status read_small_file(const larder_path *directory, const char *name, void *buffer,
                                     size_t capacity, size_t *size, larder_error *error)
{
    larder_path path;
    larder_os_file file;
    *size = 0;
    larder_status status = larder_os_open(path_in(directory, name, &path), &file, error);
    if (status != LARDER_OK) {
        return status == LARDER_NOT_FOUND ? LARDER_OK : status;
    }
    status = larder_os_read(&file, path.text, 0, buffer, larder_least(file.size, capacity), error);
    *size = status == LARDER_OK ? larder_least(file.size, capacity) : 0;
    larder_os_close(&file);
    return status;
}

static larder_status in_place(larder_status status)
{
    return status == LARDER_NOT_DURABLE ? LARDER_OK : status;
}

static larder_status write_small_file(const larder_path *directory, const char *name,
                                      const void *data, size_t size, larder_error *error)
{
    larder_path path;
    return in_place(larder_replace_file(path_in(directory, name, &path), LARDER_DRAFT_DURABLE, data,
                                        size, error));
}

static bool starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

static bool read_release_file_name(const char *name, larder_hash *hash)
{
    return larder_read_hashed_name(name, LARDER_INSTALLED_SUFFIX, hash) ||
           larder_read_hashed_name(name, LARDER_DOWNLOAD_SUFFIX, hash);
}

/* ---- The ledger ------------------------------------------------------------------------------ */

/* A full disk takes no new ledger, but it lets a file be renamed. So an empty file lies beside the
 * ledger, whose name can amend it. The name says which ledger it amends. */
typedef struct amendments_file {
    char name[AMENDMENTS_NAME_SIZE]; /* empty if there is none */
    char stem[AMENDMENTS_NAME_SIZE]; /* of a name that amends the ledger on disk */
    char letters[LARDER_AMENDMENTS_SIZE];
} amendments_file;

static larder_status find_amendments(void *sink, const char *name, larder_kind kind)
{
    amendments_file *const file = sink;
    const size_t size = strlen(name) + 1;
    if (kind == LARDER_FILE && starts_with(name, AMENDMENTS_PREFIX) && size <= sizeof file->name &&
        !starts_with(file->name, file->stem)) {
        memcpy(file->name, name, size);
    }
    return LARDER_OK;
}

static larder_status rename_amendments(const larder_update_dir *dir, const amendments_file *file,
                                       const char *name)
{
    larder_path from;
    larder_path to;
    (void)path_in(&dir->path, name, &to);
    if (file->name[0] != '\0') {
        return strcmp(file->name, name) == 0
                   ? LARDER_OK
                   : in_place(
                         larder_os_rename(path_in(&dir->path, file->name, &from), to.text, NULL));
    }
    larder_os_file made;
    const larder_status status = larder_os_open_to_append(to.text, &made, NULL);
    if (status == LARDER_OK) {
        larder_os_close(&made);
    }
    return status;
}

/* One that is missing or damaged is LARDER_NOT_FOUND. */
static larder_status read_ledger_file(const larder_path *directory, larder_ledger *ledger,
                                      larder_error *error)
{
    uint8_t bytes[LARDER_LEDGER_SIZE + 1];
    size_t size;
    const larder_status status =
        read_small_file(directory, LEDGER_FILE, bytes, sizeof bytes, &size, error);
    return status != LARDER_OK || larder_ledger_decode(bytes, size, ledger) ? status
                                                                            : LARDER_NOT_FOUND;
}

static larder_status read_ledger(const larder_update_dir *dir, larder_ledger *ledger,
                                 amendments_file *file, larder_error *error)
{
    larder_ledger stored;
    larder_status status = read_ledger_file(&dir->path, &stored, error);
    if (status != LARDER_OK && status != LARDER_NOT_FOUND) {
        return status;
    }
    if (status == LARDER_NOT_FOUND || !larder_hash_equal(&stored.base, &dir->base)) {
        stored = larder_ledger_begin(&dir->base);
    }
    uint8_t bytes[LARDER_LEDGER_SIZE];
    larder_ledger_encode(&stored, bytes);
    *file = (amendments_file){0};
    (void)snprintf(file->stem, sizeof file->stem, AMENDMENTS_PREFIX "%016" PRIx64,
                   larder_hash64(bytes, sizeof bytes));
    status = larder_os_list(dir->path.text, find_amendments, file, error);
    if (status != LARDER_OK && status != LARDER_NOT_FOUND) {
        return status;
    }
    if (starts_with(file->name, file->stem)) {
        const char *const letters = file->name + strlen(file->stem);
        memcpy(file->letters, letters, strlen(letters) + 1);
        larder_ledger_replay(&stored, letters);
    }
    *ledger = stored;
    return LARDER_OK;
}

static void amend_ledger(const larder_update_dir *dir, amendments_file *file,
                         const larder_ledger_event *events, size_t count, larder_ledger *ledger)
{
    larder_ledger amended = *ledger;
    for (size_t i = 0; i < count; i++) {
        larder_ledger_amend(&amended, &events[i], file->letters);
    }
    char name[2 * AMENDMENTS_NAME_SIZE];
    (void)snprintf(name, sizeof name, "%s%s", file->stem, file->letters);
    if (!larder_ledger_equal(&amended, ledger) && rename_amendments(dir, file, name) == LARDER_OK) {
        *ledger = amended;
    }
}

static larder_status record_events(const larder_update_dir *dir, const larder_ledger_event *events,
                                   size_t count, larder_ledger *ledger, larder_error *error)
{
    amendments_file file;
    larder_status status = read_ledger(dir, ledger, &file, error);
    larder_ledger changed = *ledger;
    for (size_t i = 0; i < count; i++) {
        larder_ledger_apply(&changed, &events[i]);
    }
    if (status != LARDER_OK || larder_ledger_equal(&changed, ledger)) {
        return status;
    }
    if (file.name[0] == '\0' && rename_amendments(dir, &file, AMENDMENTS_PREFIX) == LARDER_OK) {
        memcpy(file.name, AMENDMENTS_PREFIX, sizeof AMENDMENTS_PREFIX); /* while there is room */
    }
    uint8_t bytes[LARDER_LEDGER_SIZE];
    larder_ledger_encode(&changed, bytes);
    status = write_small_file(&dir->path, LEDGER_FILE, bytes, sizeof bytes, error);
    if (status == LARDER_OK) {
        *ledger = changed;
        (void)rename_amendments(dir, &file, AMENDMENTS_PREFIX);
    } else {
        amend_ledger(dir, &file, events, count, ledger);
    }
    return status;
}

/* Another copy of the game holds this lock only for one small write. */
static larder_status lock_ledger(const larder_update_dir *dir, larder_os_file *lock,
                                 larder_error *error)
{
    enum { PAUSE = 5, MOST_PAUSES = 400 };
    larder_path path;
    (void)larder_os_make_directories(dir->path.text, NULL);
    (void)path_in(&dir->path, LEDGER_LOCK_FILE, &path);
    larder_status status = larder_os_open_to_append(path.text, lock, error);
    for (int pauses = 0; status == LARDER_BUSY && pauses < MOST_PAUSES; pauses++) {
        larder_transport_sleep(PAUSE);
        status = larder_os_open_to_append(path.text, lock, error);
    }
    return status;
}

larder_status larder_update_dir_record(const larder_update_dir *dir,
                                       const larder_ledger_event *events, size_t count,
                                       larder_ledger *ledger, larder_error *error)
{
    if (count == 0) {
        return record_events(dir, NULL, 0, ledger, error);
    }
    larder_os_file lock;
    const larder_status locked = lock_ledger(dir, &lock, error);
    /* If the lock cannot even be made, nobody else has it. */
    const larder_status status =
        record_events(dir, events, locked != LARDER_BUSY ? count : 0, ledger, error);
    if (locked == LARDER_OK) {
        larder_update_dir_list_base(dir);
        larder_os_close(&lock);
    }
    return locked == LARDER_BUSY && status == LARDER_OK ? locked : status;
}

/* ---- The last manifest ----------------------------------------------------------------------- */

static larder_status read_seen(const larder_path *directory, const larder_keyring *keyring,
                               uint8_t bytes[LARDER_MAX_SEEN], size_t *size, larder_manifest *seen)
{
    (void)read_small_file(directory, SEEN_FILE, bytes, LARDER_MAX_SEEN, size, NULL);
    return larder_manifest_decode(bytes, *size, NULL, keyring, seen, NULL);
}

larder_status larder_update_dir_read_seen(const larder_update_dir *dir,
                                          uint8_t bytes[LARDER_MAX_SEEN], size_t *size,
                                          larder_manifest *seen)
{
    const larder_status status = read_seen(&dir->path, dir->keyring, bytes, size, seen);
    return status == LARDER_OK && strcmp(seen->channel, dir->channel) != 0 ? LARDER_NOT_FOUND
                                                                           : status;
}

void larder_update_dir_write_seen(const larder_update_dir *dir, const void *bytes, size_t size)
{
    (void)write_small_file(&dir->path, SEEN_FILE, bytes, size, NULL);
}

/* ---- Finding and locking --------------------------------------------------------------------- */

static larder_status end_directory(larder_path *path, larder_error *error)
{
    const larder_path given = *path;
    return larder_path_clean(path, larder_name_of_path(&given)) &&
                   larder_path_end_directory(path) &&
                   path->length < LARDER_MAX_FULL_PATH - LARDER_UPDATE_DIR_ROOM
               ? LARDER_OK
               : larder_path_too_long(path->text, error);
}

/* Version 1.1 kept one state, straight in the directory that the game named. */
static bool old_state_is_ours(const larder_update_dir *dir)
{
    larder_ledger ledger;
    if (read_ledger_file(&dir->old_path, &ledger, NULL) != LARDER_OK ||
        !larder_hash_equal(&ledger.base, &dir->base)) {
        return false;
    }
    uint8_t bytes[LARDER_MAX_SEEN];
    size_t size;
    larder_manifest seen;
    return read_seen(&dir->old_path, NULL, bytes, &size, &seen) != LARDER_OK ||
           strcmp(seen.channel, dir->channel) == 0;
}

larder_status larder_update_dir_find(larder_update_dir *dir, const char *name, larder_error *error)
{
    larder_status status =
        larder_writable_path(dir->context, name != NULL ? name : "updates", &dir->old_path, error);
    dir->parent = dir->old_path;
    if (status == LARDER_OK && name == NULL) { /* The lock tells if it cannot be made. */
        (void)larder_downloads_path(dir->context, "updates", &dir->parent, NULL);
    }
    status = status == LARDER_OK ? end_directory(&dir->old_path, error) : status;
    status = status == LARDER_OK ? end_directory(&dir->parent, error) : status;
    if (status != LARDER_OK) {
        return status;
    }
    char base[LARDER_HASH_HEX_SIZE];
    char own_name[LARDER_UPDATE_DIR_ROOM];
    larder_hash_hex(&dir->base, base);
    (void)snprintf(own_name, sizeof own_name, DIRECTORY_PREFIX "%08" PRIx32 "-%s/",
                   (uint32_t)larder_hash64(dir->channel, strlen(dir->channel)), base);
    (void)path_in(&dir->parent, own_name, &dir->path);
    larder_ledger ledger;
    if (read_ledger_file(&dir->path, &ledger, NULL) == LARDER_NOT_FOUND && old_state_is_ours(dir)) {
        dir->path = dir->old_path;
    }
    return LARDER_OK;
}

/* The paths at which copies of the game have the base, each with its terminator. */
typedef struct base_list {
    char text[BASES_SIZE + 1];
    size_t size;
} base_list;

static larder_status read_bases(const larder_path *directory, base_list *bases)
{
    const larder_status status =
        read_small_file(directory, BASES_FILE, bases->text, BASES_SIZE, &bases->size, NULL);
    bases->text[bases->size] = '\0';
    return status;
}

static bool lists_path(const base_list *bases, const larder_path *path)
{
    for (size_t at = 0; at < bases->size; at += strlen(bases->text + at) + 1) {
        if (strcmp(bases->text + at, path->text) == 0) {
            return true;
        }
    }
    return false;
}

void larder_update_dir_list_base(const larder_update_dir *dir)
{
    base_list bases;
    const size_t size = dir->base_path.length + 1;
    if (read_bases(&dir->path, &bases) == LARDER_OK && !lists_path(&bases, &dir->base_path)) {
        const size_t kept = larder_least(bases.size, BASES_SIZE - size);
        memmove(bases.text + size, bases.text, kept);
        memcpy(bases.text, dir->base_path.text, size);
        (void)write_small_file(&dir->path, BASES_FILE, bases.text, size + kept, NULL);
    }
}

larder_status larder_update_dir_lock(const larder_update_dir *dir, larder_os_file *lock,
                                     larder_error *error)
{
    larder_path path;
    larder_status status = in_place(larder_os_make_directories(dir->path.text, error));
    if (status == LARDER_OK) {
        status = larder_os_open_to_append(path_in(&dir->path, LOCK_FILE, &path), lock, error);
    }
    if (status == LARDER_OK) {
        larder_os_skip_backup(dir->path.text);
    }
    return status;
}

/* ---- Sweeping -------------------------------------------------------------------------------- */

typedef struct directory_sweeper {
    const larder_update_dir *dir;
    larder_keep_fn keep;
    const void *user;
} directory_sweeper;

static larder_status sweep_entry(void *sink, const char *name, larder_kind kind)
{
    const directory_sweeper *const self = sink;
    larder_hash hash;
    larder_path path;
    if (kind == LARDER_FILE && read_release_file_name(name, &hash) &&
        !self->keep(self->user, &hash)) {
        (void)larder_os_remove(path_in(&self->dir->path, name, &path), NULL);
    }
    return LARDER_OK;
}

void larder_update_dir_sweep(const larder_update_dir *dir, larder_keep_fn keep, const void *user)
{
    directory_sweeper self = {dir, keep, user};
    (void)larder_os_list(dir->path.text, sweep_entry, &self, NULL);
}

/* ---- The directories of earlier bases -------------------------------------------------------- */

typedef struct earlier_dir {
    const larder_update_dir *heir;
    const larder_manifest *manifest;
    larder_path path;
    larder_hash base;
} earlier_dir;

/* A pack that cannot be opened now may still be that base. */
static bool may_hold_base(const earlier_dir *earlier, const char *path)
{
    larder_context *const context = earlier->heir->context;
    larder_source source;
    larder_pack *pack = NULL;
    larder_status status = larder_disk_open(&context->disk, path, &source, NULL);
    if (status == LARDER_OK) {
        status = larder_pack_open(&source, path, &context->pack_settings, &pack, NULL);
    }
    const bool may_hold = status == LARDER_OK ? larder_hash_equal(&pack->index.id, &earlier->base)
                                              : status != LARDER_NOT_FOUND;
    larder_pack_release(pack);
    return may_hold;
}

/* It must be of the heir's line of releases, and no copy of the game may still have its base. */
static bool is_abandoned(const earlier_dir *earlier, const larder_hash *last_seen)
{
    const larder_update_dir *const heir = earlier->heir;
    base_list bases;
    if (larder_hash_equal(&earlier->base, &heir->base) ||
        read_bases(&earlier->path, &bases) != LARDER_OK ||
        !(larder_manifest_lists(earlier->manifest, &earlier->base) ||
          larder_manifest_lists(earlier->manifest, last_seen) ||
          lists_path(&bases, &heir->base_path))) {
        return false;
    }
    for (size_t at = 0; at < bases.size; at += strlen(bases.text + at) + 1) {
        if (may_hold_base(earlier, bases.text + at)) {
            return false;
        }
    }
    return true;
}

/* Its downloads may be of use to the heir, whose next sweep takes the others. */
static larder_status inherit_entry(void *sink, const char *name, larder_kind kind)
{
    const earlier_dir *const earlier = sink;
    larder_hash hash;
    larder_path from;
    larder_path to;
    larder_os_info info;
    (void)path_in(&earlier->path, name, &from);
    const bool is_release = read_release_file_name(name, &hash);
    if (kind != LARDER_FILE || !(is_release || starts_with(name, AMENDMENTS_PREFIX))) {
        return LARDER_OK;
    }
    if (is_release &&
        larder_os_stat(path_in(&earlier->heir->path, name, &to), &info, NULL) != LARDER_OK) {
        (void)larder_os_rename(from.text, to.text, NULL);
    }
    (void)larder_os_remove(from.text, NULL);
    return LARDER_OK;
}

static void inherit_seen(const earlier_dir *earlier)
{
    const larder_update_dir *const heir = earlier->heir;
    uint8_t bytes[LARDER_MAX_SEEN];
    size_t size;
    larder_manifest seen;
    const uint64_t own =
        larder_update_dir_read_seen(heir, bytes, &size, &seen) == LARDER_OK ? seen.release : 0;
    if (read_seen(&earlier->path, heir->keyring, bytes, &size, &seen) == LARDER_OK &&
        strcmp(seen.channel, heir->channel) == 0 && seen.release > own) {
        larder_update_dir_write_seen(heir, bytes, size);
    }
}

static larder_status refuse_entry(void *sink, const char *name, larder_kind kind)
{
    (void)sink;
    (void)kind;
    return strstr(name, LARDER_DRAFT_SUFFIX) != NULL ? LARDER_OK : LARDER_CANCELLED;
}

/* What Larder did not write stays, and so does the directory around it. */
static void absorb(earlier_dir *earlier, bool is_old)
{
    uint8_t bytes[LARDER_MAX_SEEN];
    size_t size;
    larder_manifest seen = {0};
    larder_ledger ledger;
    const bool has_seen = read_seen(&earlier->path, NULL, bytes, &size, &seen) == LARDER_OK;
    const bool has_ledger = read_ledger_file(&earlier->path, &ledger, NULL) == LARDER_OK;
    if (is_old && has_ledger) {
        earlier->base = ledger.base;
    }
    larder_path path;
    larder_os_file lock;
    if ((is_old && !has_seen && !has_ledger) || !is_abandoned(earlier, &seen.id) ||
        larder_os_open_to_append(path_in(&earlier->path, LOCK_FILE, &path), &lock, NULL) !=
            LARDER_OK) {
        return;
    }
    inherit_seen(earlier);
    (void)larder_os_list(earlier->path.text, inherit_entry, earlier, NULL);
    larder_os_close(&lock);
    const char *const names[] = {
        LEDGER_LOCK_FILE, BASES_FILE, !is_old || lock.size == 0 ? LOCK_FILE : NULL,
        !is_old || has_seen ? SEEN_FILE : NULL, !is_old || has_ledger ? LEDGER_FILE : NULL};
    for (size_t i = 0; i < LARDER_COUNT(names); i++) {
        if (names[i] != NULL) {
            (void)larder_os_remove(path_in(&earlier->path, names[i], &path), NULL);
        }
    }
    if (!is_old && larder_os_list(earlier->path.text, refuse_entry, NULL, NULL) == LARDER_OK) {
        larder_path_cut(&earlier->path, earlier->path.length - 1);
        (void)larder_os_remove_tree(earlier->path.text, NULL);
    }
}

static larder_status absorb_entry(void *sink, const char *name, larder_kind kind)
{
    enum { AT_BASE = sizeof DIRECTORY_PREFIX "01234567-" - 1 };
    earlier_dir *const earlier = sink;
    if (kind == LARDER_DIRECTORY && starts_with(name, DIRECTORY_PREFIX) && strlen(name) > AT_BASE &&
        larder_read_hashed_name(name + AT_BASE, "", &earlier->base)) {
        (void)path_in(&earlier->heir->parent, name, &earlier->path);
        (void)larder_path_end_directory(&earlier->path);
        absorb(earlier, false);
    }
    return LARDER_OK;
}

void larder_update_dir_absorb(const larder_update_dir *dir, const larder_manifest *manifest)
{
    earlier_dir earlier = {.heir = dir, .manifest = manifest, .path = dir->old_path};
    if (strcmp(dir->old_path.text, dir->path.text) != 0) {
        absorb(&earlier, true);
    }
    (void)larder_os_list(dir->parent.text, absorb_entry, &earlier, NULL);
}
