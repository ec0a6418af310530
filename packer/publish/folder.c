/* A published folder. */
#include "folder.h"

#include <stdlib.h>
#include <string.h>

#include "../../common/bytes.h"
#include "../../common/platform/append.h"
#include "../../runtime/crypto/seal.h"
#include "../support/files.h"
#include "../support/message.h"

#define LOCK_FILE ".larder-lock"
#define FIRST_RUN_FILE ".larder-new" /* there until the first manifest is */

char *published_path(const char *folder, const larder_published *file, larder_published_kind kind)
{
    char name[LARDER_PUBLISHED_NAME_SIZE];
    larder_published_name(file, kind, name);
    return cli_join(folder, name);
}

bool published_holds(const char *folder, const larder_published *pack)
{
    char *const path = published_path(folder, pack, LARDER_PUBLISHED_PACK);
    larder_os_info info;
    const bool holds = larder_os_stat(path, &info, NULL) == LARDER_OK && info.size == pack->size;
    free(path);
    return holds;
}

/* ---- Whose it is ----------------------------------------------------------------------------- */

static bool has_entry(const char *folder, const char *name)
{
    char *const path = cli_join(folder, name);
    larder_os_info info;
    const bool exists = larder_os_stat(path, &info, NULL) != LARDER_NOT_FOUND;
    free(path);
    return exists;
}

static bool read_published_name(const char *name, larder_hash *hash)
{
    return larder_read_hashed_name(name, ".lpak", hash) ||
           larder_read_hashed_name(name, ".lman", hash);
}

static larder_status stop_at_published(void *sink, const char *name, larder_kind kind)
{
    (void)sink;
    larder_hash hash;
    return kind == LARDER_FILE && read_published_name(name, &hash) ? LARDER_CANCELLED : LARDER_OK;
}

/* Starting again at 1 would leave every player behind, and might drop the signature or the cipher.
 */
static larder_status begin_folder(const char *folder, bool has_number, larder_error *error)
{
    char *const files = cli_join(folder, LARDER_FILES_DIRECTORY);
    const bool has_files = larder_os_list(files, stop_at_published, NULL, NULL) == LARDER_CANCELLED;
    free(files);
    if (has_files || (!has_number && has_entry(folder, LOCK_FILE))) {
        return LARDER_FAIL(error, LARDER_NOT_FOUND, folder,
                           "has lost its " LARDER_MANIFEST_NAME
                           "; restore that from the host, or publish to a new folder with a "
                           "--number above the last release's, and --bases any");
    }
    char *const mark = cli_join(folder, FIRST_RUN_FILE);
    larder_status status = cli_make_parents(mark, error);
    if (status == LARDER_OK) {
        status = cli_write_file(mark, "", 0, error);
    }
    free(mark);
    return status;
}

larder_status published_lock(const char *folder, bool has_number, larder_os_file *lock,
                             larder_error *error)
{
    larder_status status = LARDER_OK;
    if (!has_entry(folder, FIRST_RUN_FILE) && !has_entry(folder, LARDER_MANIFEST_NAME)) {
        status = begin_folder(folder, has_number, error);
    }
    char *const path = cli_join(folder, LOCK_FILE);
    if (status == LARDER_OK) {
        status = larder_os_open_to_append(path, lock, error);
    }
    free(path);
    return status;
}

uint64_t published_last_number(const larder_os_file *lock)
{
    uint8_t bytes[8];
    return lock->size == sizeof bytes &&
                   larder_os_read(lock, LOCK_FILE, 0, bytes, sizeof bytes, NULL) == LARDER_OK
               ? larder_get64(bytes)
               : 0;
}

void published_keep_number(larder_os_file *lock, uint64_t number)
{
    uint8_t bytes[8];
    larder_put64(bytes, number);
    if (larder_os_truncate(lock, LOCK_FILE, 0, NULL) == LARDER_OK) {
        (void)larder_os_append(lock, LOCK_FILE, bytes, sizeof bytes, NULL);
    }
}

/* ---- Signatures ------------------------------------------------------------------------------ */

static larder_status sign(const char *key_path, const uint8_t *bytes, size_t size,
                          uint8_t signature[LARDER_SIGNATURE_SIZE], larder_error *error)
{
    larder_key secret;
    const larder_status status = cli_read_key(key_path, LARDER_KEY_SECRET, &secret, error);
    if (status == LARDER_OK) {
        uint8_t digest[LARDER_DIGEST_SIZE];
        uint8_t message[LARDER_SIGNED_SIZE];
        larder_digest(bytes, size - LARDER_MANIFEST_END, digest);
        larder_manifest_message(digest, message);
        larder_sign(&secret, message, signature);
    }
    larder_wipe(&secret, sizeof secret);
    return status;
}

static larder_status check_signer(const char *path, const larder_bytes *file,
                                  const key_options *keys, larder_error *error)
{
    if (keys->sign == NULL) {
        return LARDER_FAIL(error, LARDER_INVALID_ARGUMENT, path,
                           "is signed, and games would refuse the next one unsigned; add --sign");
    }
    /* One key signs the same bytes in the same way each time. */
    const uint8_t *const bytes = (const uint8_t *)file->data;
    uint8_t own[LARDER_SIGNATURE_SIZE];
    larder_status status = sign(keys->sign, bytes, file->size, own, error);
    if (status != LARDER_OK ||
        memcmp(own, bytes + file->size - LARDER_MANIFEST_END, sizeof own) == 0) {
        return status;
    }
    larder_keyring *keyring = NULL;
    larder_manifest manifest;
    status = cli_keyring_open(keys, &keyring, error);
    if (status == LARDER_OK &&
        (!larder_keyring_trusts(keyring) ||
         larder_manifest_decode(bytes, file->size, path, keyring, &manifest, NULL) != LARDER_OK)) {
        status = LARDER_FAIL(
            error, LARDER_UNTRUSTED, path,
            "was signed by another key, or altered; to change keys, give the old one to --trust");
    }
    larder_keyring_close(keyring);
    return status;
}

/* ---- The manifest ---------------------------------------------------------------------------- */

static larder_status read_one(const char *path, const key_options *keys, published_line *contents,
                              larder_error *error)
{
    larder_bytes file = {0};
    larder_manifest manifest;
    larder_status status = cli_read_file(path, &file, error);
    if (status == LARDER_OK) {
        status = larder_manifest_decode((const uint8_t *)file.data, file.size, path, NULL,
                                        &manifest, error);
    }
    if (status == LARDER_OK && manifest.is_signed) {
        status = check_signer(path, &file, keys, error);
    }
    if (status == LARDER_OK) {
        *contents =
            (published_line){manifest, cli_allocate(manifest.step_count, sizeof(larder_step))};
        for (uint32_t i = 0; i < manifest.step_count; i++) {
            contents->steps[i] = larder_manifest_step(&manifest, i);
        }
        contents->manifest.steps = NULL;
    }
    free(file.data);
    return status;
}

static larder_status read_history(const char *folder, const key_options *keys,
                                  published_line *contents, larder_error *error)
{
    larder_manifest *const manifest = &contents->manifest;
    char *const path = published_path(folder, &manifest->history, LARDER_PUBLISHED_HISTORY);
    published_line history = {0};
    larder_status status =
        cli_file_holds(path, manifest->history.size, &manifest->history.hash)
            ? read_one(path, keys, &history, error)
            : LARDER_FAIL(error, LARDER_NOT_FOUND, path,
                          "the list of older releases is missing or damaged; restore it from the "
                          "host, or give --bases any to send their players the whole pack");
    if (status == LARDER_OK && (history.manifest.release != manifest->release ||
                                history.manifest.is_signed != manifest->is_signed)) {
        free(history.steps);
        status = LARDER_FAIL(error, LARDER_DAMAGED, path, "is not the history of the manifest");
    }
    if (status == LARDER_OK) {
        free(contents->steps);
        contents->steps = history.steps;
        manifest->step_count = history.manifest.step_count;
    }
    free(path);
    return status;
}

larder_status published_read(const char *folder, const key_options *keys, published_line *contents,
                             larder_error *error)
{
    *contents = (published_line){0};
    char *const path = cli_join(folder, LARDER_MANIFEST_NAME);
    larder_os_info info;
    larder_status status = larder_os_stat(path, &info, error);
    if (status == LARDER_NOT_FOUND) {
        contents->steps = cli_allocate(0, sizeof(larder_step));
        status = LARDER_OK;
    } else if (status == LARDER_OK) {
        status = read_one(path, keys, contents, error);
    }
    free(path);
    return status == LARDER_OK && contents->manifest.history.size > 0
               ? read_history(folder, keys, contents, error)
               : status;
}

static larder_published describe(const void *data, size_t size)
{
    larder_hasher hasher;
    larder_hasher_begin(&hasher);
    larder_hasher_add(&hasher, data, size);
    return (larder_published){size, larder_hasher_end(&hasher)};
}

/* A power cut must not leave a manifest that is empty, or that names a file which is. */
static larder_status write_durably(const char *path, const void *data, size_t size,
                                   larder_error *error)
{
    larder_os_draft draft;
    const larder_status status = larder_os_draft_begin(&draft, path, LARDER_DRAFT_DURABLE, error);
    return status == LARDER_OK
               ? cli_end_draft(&draft, larder_os_draft_write(&draft, data, size, error), error)
               : status;
}

/* With `history`, it is named by its hash, which that gets. */
static larder_status write_one(const char *folder, const key_options *keys,
                               const larder_manifest *manifest, const larder_step *steps,
                               larder_published *history, larder_error *error)
{
    const size_t size = larder_manifest_size(manifest->step_count);
    uint8_t *const bytes = cli_allocate(size, 1);
    uint8_t signature[LARDER_SIGNATURE_SIZE];
    larder_manifest_encode(manifest, steps, bytes);
    larder_status status =
        manifest->is_signed ? sign(keys->sign, bytes, size, signature, error) : LARDER_OK;
    if (status == LARDER_OK) {
        larder_manifest_finish(bytes, size, manifest->is_signed ? signature : NULL);
        if (history != NULL) {
            *history = describe(bytes, size);
        }
        char *const path = history != NULL
                               ? published_path(folder, history, LARDER_PUBLISHED_HISTORY)
                               : cli_join(folder, LARDER_MANIFEST_NAME);
        status = write_durably(path, bytes, size, error);
        free(path);
    }
    free(bytes);
    return status;
}

larder_status published_write(const char *folder, const key_options *keys, published_line *contents,
                              larder_error *error)
{
    contents->manifest.is_signed = keys->sign != NULL;
    contents->manifest.history = (larder_published){0};
    larder_manifest recent = contents->manifest;
    if (recent.step_count > LARDER_RECENT_STEPS) {
        const larder_status status =
            write_one(folder, keys, &contents->manifest, contents->steps, &recent.history, error);
        if (status != LARDER_OK) {
            return status;
        }
        contents->manifest.history = recent.history;
        recent.step_count = LARDER_RECENT_STEPS;
    }
    const uint32_t older = contents->manifest.step_count - recent.step_count;
    const larder_status status =
        write_one(folder, keys, &recent, contents->steps + older, NULL, error);
    if (status == LARDER_OK) {
        char *const mark = cli_join(folder, FIRST_RUN_FILE);
        (void)larder_os_remove(mark, NULL);
        free(mark);
    }
    return status;
}

/* ---- Files ----------------------------------------------------------------------------------- */

static larder_status move_durably(const char *from, const char *to, larder_error *error)
{
    larder_os_file file;
    larder_status status = larder_os_open_to_append(from, &file, error);
    if (status == LARDER_OK) {
        status = larder_os_flush(&file, from, error);
        larder_os_close(&file);
    }
    if (status == LARDER_OK) {
        status = cli_make_parents(to, error);
    }
    return status == LARDER_OK ? larder_os_rename(from, to, error) : status;
}

larder_status published_add(const char *folder, const char *path, larder_published *file,
                            larder_error *error)
{
    larder_status status = cli_hash_file(path, &file->size, &file->hash, error);
    if (status != LARDER_OK) {
        return status;
    }
    /* One that is there keeps its time, by which tools choose what to upload. */
    char *const place = published_path(folder, file, LARDER_PUBLISHED_PACK);
    if (!cli_file_holds(place, file->size, &file->hash)) {
        status = move_durably(path, place, error);
    }
    free(place);
    return status;
}

typedef struct sweeper {
    const char *files;
    larder_hash *named; /* sorted */
    size_t count;
} sweeper;

static int compare_hashes(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(larder_hash));
}

static void add_names(sweeper *self, const published_line *line)
{
    self->named[self->count++] = line->manifest.pack.hash;
    self->named[self->count++] = line->manifest.loose.hash;
    self->named[self->count++] = line->manifest.history.hash;
    for (uint32_t i = 0; i < line->manifest.step_count; i++) {
        self->named[self->count++] = line->steps[i].delta.hash;
    }
}

/* Only a file whose name is its own hash is Larder's. */
static larder_status sweep_entry(void *sink, const char *name, larder_kind kind)
{
    const sweeper *const self = sink;
    larder_hash hash;
    if (kind != LARDER_FILE || !read_published_name(name, &hash) ||
        bsearch(&hash, self->named, self->count, sizeof hash, compare_hashes) != NULL) {
        return LARDER_OK;
    }
    char *const path = cli_join(self->files, name);
    larder_published file;
    larder_error error;
    if (cli_hash_file(path, &file.size, &file.hash, &error) != LARDER_OK ||
        (larder_hash_equal(&file.hash, &hash) && larder_os_remove(path, &error) != LARDER_OK)) {
        cli_warning("%s", error.message);
    }
    free(path);
    return LARDER_OK;
}

void published_sweep(const char *folder, const published_line *older, const published_line *newer)
{
    char *const files = cli_join(folder, LARDER_FILES_DIRECTORY);
    const size_t most = (size_t)older->manifest.step_count + newer->manifest.step_count + 6;
    sweeper self = {files, cli_allocate(most, sizeof(larder_hash)), 0};
    add_names(&self, older);
    add_names(&self, newer);
    qsort(self.named, self.count, sizeof(larder_hash), compare_hashes);
    larder_error error;
    if (larder_os_list(files, sweep_entry, &self, &error) != LARDER_OK) {
        cli_warning("%s", error.message);
    }
    free(self.named);
    free(files);
}
