/* A release adds its whole pack, a patch that carries its loose files, and one delta from the
 * release before. Players who are further behind fetch several deltas. */
#include "publish.h"

#include <string.h>
#include <time.h>

#include "../../common/bytes.h"
#include "../../runtime/crypto/seal.h"
#include "../../runtime/storage/verify.h"
#include "../patch/apply.h"
#include "../patch/make_patch.h"
#include "../support/files.h"
#include "../support/interrupt.h"
#include "../support/message.h"
#include "../support/number_table.h"
#include "../support/stored.h"
#include "folder.h"

typedef struct publisher {
    const publish_options *options;
    char *work; /* a directory of its own inside the folder, so on the same disk */
    char *made; /* each file in turn, until it has a hash */
    larder_os_file lock;
    cli_pack pack;
    published_line older;
    published_line newer;
    bool has_loose_files;
} publisher;

/* ---- What is being published ----------------------------------------------------------------- */

static larder_status examine(publisher *self, const larder_pack *pack, larder_error *error)
{
    if (larder_pack_has(pack, LARDER_FEATURE_SIGNED) && self->options->keys.sign == NULL) {
        return LARDER_FAIL(error, LARDER_INVALID_ARGUMENT, pack->label,
                           "is signed, and its games would refuse an unsigned release; add --sign");
    }
    self->newer.manifest.id = pack->index.id;
    larder_status status = LARDER_OK;
    for (uint32_t i = 0; i < pack->index.file_count && status == LARDER_OK; i++) {
        larder_file file;
        status = stored_file(pack, i, &file, error);
        self->has_loose_files |= status == LARDER_OK && (file.flags & LARDER_FILE_LOOSE) != 0;
    }
    return status;
}

/* --trust is for what the folder holds. */
static larder_status open_pack(const publisher *self, const char *path, cli_pack *pack,
                               larder_error *error)
{
    const key_options ciphers = {.ciphers = self->options->keys.ciphers};
    return cli_pack_open(&ciphers, path, pack, error);
}

static larder_status examine_pack(publisher *self, larder_error *error)
{
    larder_status status = open_pack(self, self->options->pack, &self->pack, error);
    if (status == LARDER_OK) {
        status = cli_refuse_patch(self->pack.pack,
                                  "publish the whole pack, and its patch is made for you", error);
    }
    return status == LARDER_OK ? examine(self, self->pack.pack, error) : status;
}

static bool is_new(const publisher *self)
{
    return !larder_hash_equal(&self->newer.manifest.id, &self->older.manifest.id);
}

/* ---- Whether it belongs in the folder -------------------------------------------------------- */

static larder_status open_published(const publisher *self, const larder_published *file,
                                    cli_pack *pack, larder_error *error)
{
    char *const path = published_path(self->options->to, file, LARDER_PUBLISHED_PACK);
    const larder_status status = open_pack(self, path, pack, error);
    free(path);
    return status;
}

/* Two bytes that depend on the key, and tell nothing of it. */
static larder_status check_of_key(const char *path, uint8_t check[2], larder_error *error)
{
    static const char text[] = "larder manifest key check";
    uint8_t sealed[sizeof text + LARDER_CIPHER_OVERHEAD];
    larder_key key;
    larder_cipher cipher;
    const larder_status status = cli_read_key(path, LARDER_KEY_CIPHER, &key, error);
    if (status == LARDER_OK) {
        larder_cipher_derive(&cipher, &key);
        larder_encrypt(&cipher, text, sizeof text, sealed);
        memcpy(check, sealed + sizeof sealed - 2, 2);
    }
    larder_wipe(&key, sizeof key);
    larder_wipe(&cipher, sizeof cipher);
    return status;
}

/* LARDER_OK or LARDER_WRONG_KEY, or else nothing in the folder tells. */
static larder_status try_keys(const publisher *self)
{
    const larder_manifest *const older = &self->older.manifest;
    const larder_strings ciphers = self->options->keys.ciphers;
    if (older->secrecy != LARDER_SECRECY_UNSAID) {
        bool fits = older->secrecy == LARDER_SECRECY_CLEAR;
        for (size_t i = 0; i < ciphers.count && !fits; i++) {
            uint8_t check[sizeof older->key_check];
            fits = check_of_key(ciphers.items[i], check, NULL) == LARDER_OK &&
                   memcmp(check, older->key_check, sizeof check) == 0;
        }
        return fits ? LARDER_OK : LARDER_WRONG_KEY;
    }
    const larder_published files[] = {
        older->pack, older->loose,
        older->step_count > 0 ? self->older.steps[older->step_count - 1].delta : older->pack};
    larder_status status = LARDER_NOT_FOUND;
    for (size_t i = 0; i < LARDER_COUNT(files) && status != LARDER_OK && status != LARDER_WRONG_KEY;
         i++) {
        cli_pack pack = {0};
        larder_error ignored;
        status = open_published(self, &files[i], &pack, &ignored);
        cli_pack_close(&pack);
    }
    return status;
}

/* A forgotten --key would put every asset on the host in the clear, and a mistaken one would
 * publish a pack that no game can read. */
static larder_status keep_encrypted(const publisher *self, larder_error *error)
{
    const char *const folder = self->options->to;
    const bool has_key = self->options->keys.ciphers.count > 0;
    const larder_status status = try_keys(self);
    if (status == LARDER_WRONG_KEY && has_key) {
        return LARDER_FAIL(error, LARDER_WRONG_KEY, folder,
                           "is encrypted with another key; to change keys, give the old one to "
                           "--key before the new one");
    }
    if (status == LARDER_WRONG_KEY) {
        return LARDER_FAIL(error, LARDER_INVALID_ARGUMENT, folder,
                           "is encrypted, and this release would not be; add --key");
    }
    if (has_key && self->older.manifest.secrecy == LARDER_SECRECY_CLEAR && !self->options->force) {
        return LARDER_FAIL(error, LARDER_INVALID_ARGUMENT, folder,
                           "is not encrypted, and its games could not read this release without "
                           "the key; leave --key out, or add --force if they have it");
    }
    return status == LARDER_OK || has_key || self->options->force
               ? LARDER_OK
               : LARDER_FAIL(error, LARDER_INVALID_ARGUMENT, folder,
                             "has lost the files that tell whether it is encrypted; add --key if "
                             "it is, or --force if it is not");
}

typedef struct indexed_content_key {
    const larder_index *index;
    const larder_hash *content;
} indexed_content_key;

static bool has_content(const void *key, uint32_t number)
{
    const indexed_content_key *const sought = key;
    larder_file file;
    return larder_index_file(sought->index, number, &file) &&
           larder_hash_equal(&file.content, sought->content);
}

/* A file stays if the newer pack has its path, or its contents under another. */
static uint32_t count_lost_files(const larder_pack *older, const larder_pack *newer)
{
    const number_table contents = number_table_for(newer->index.file_count);
    larder_file file;
    larder_file same_path;
    const indexed_content_key key = {&newer->index, &file.content};
    for (uint32_t i = 0; larder_index_file(&newer->index, i, &file); i++) {
        *number_table_slot(&contents, larder_get64(file.content.bytes), has_content, &key) = i;
    }
    uint32_t lost = 0;
    for (uint32_t i = 0; larder_index_file(&older->index, i, &file); i++) {
        lost += *number_table_slot(&contents, larder_get64(file.content.bytes), has_content,
                                   &key) == NO_NUMBER &&
                !stored_find(newer, file.path, &same_path);
    }
    free(contents.slots);
    return lost;
}

/* A DLC's pack in the game's folder would replace every player's game. */
static larder_status keep_to_line(const publisher *self, larder_error *error)
{
    cli_pack older = {0};
    larder_error ignored; /* a missing pack matters only if a delta needs it */
    larder_status status = LARDER_OK;
    if (is_new(self) && !self->options->force &&
        open_published(self, &self->older.manifest.pack, &older, &ignored) == LARDER_OK) {
        const uint32_t count = older.pack->index.file_count;
        const uint32_t lost = count_lost_files(older.pack, self->pack.pack);
        if (lost > count / 2) {
            status = LARDER_FAIL(error, LARDER_INVALID_ARGUMENT, self->options->pack,
                                 "lacks %lu of the %lu files of the last release in %s, so it "
                                 "looks like another game's pack or a DLC's; give it a folder of "
                                 "its own, or add --force",
                                 (unsigned long)lost, (unsigned long)count, self->options->to);
        }
    }
    cli_pack_close(&older);
    return status;
}

/* ---- Its settings ---------------------------------------------------------------------------- */

static larder_status choose_bases(publisher *self, larder_error *error)
{
    const char *const bases = self->options->bases;
    const larder_manifest *const older = &self->older.manifest;
    if (bases != NULL && strcmp(bases, "any") != 0 && strcmp(bases, "listed") != 0) {
        return LARDER_FAIL(error, LARDER_INVALID_ARGUMENT, NULL, "--bases takes any or listed");
    }
    const bool is_any = bases != NULL ? strcmp(bases, "any") == 0
                                      : older->release > 0 && larder_manifest_replaces_any(older);
    if (is_any && bases == NULL && older->replaces == LARDER_REPLACES_UNSAID) {
        cli_note("%s has forgotten some releases, so it goes on replacing any base; see --bases",
                 self->options->to);
    }
    self->newer.manifest.replaces = is_any ? LARDER_REPLACES_ANY : LARDER_REPLACES_LISTED;
    return LARDER_OK;
}

static larder_status record_key(publisher *self, larder_error *error)
{
    const char *const key = cli_cipher_key(&self->options->keys);
    self->newer.manifest.secrecy = key != NULL ? LARDER_SECRECY_ENCRYPTED : LARDER_SECRECY_CLEAR;
    return key != NULL ? check_of_key(key, self->newer.manifest.key_check, error) : LARDER_OK;
}

static larder_status choose_settings(publisher *self, larder_error *error)
{
    enum { A_DAY = 24 * 60 * 60 };
    const publish_options *const options = self->options;
    const larder_manifest *const older = &self->older.manifest;
    larder_manifest *const newer = &self->newer.manifest;

    const char *const channel = options->channel != NULL ? options->channel : older->channel;
    if (strlen(channel) >= LARDER_CHANNEL_SIZE) {
        return LARDER_FAIL(error, LARDER_INVALID_ARGUMENT, NULL, "--channel has at most %d bytes",
                           LARDER_CHANNEL_SIZE - 1);
    }
    if (older->release > 0 && strcmp(channel, older->channel) != 0) {
        return LARDER_FAIL(error, LARDER_INVALID_ARGUMENT, options->to,
                           "holds the channel \"%s\"; give \"%s\" a folder of its own",
                           older->channel, channel);
    }
    memcpy(newer->channel, channel, strlen(channel) + 1);

    const uint64_t least = older->release + is_new(self);
    newer->release = options->number > 0 ? (uint64_t)options->number : least;
    if (newer->release < least) {
        return LARDER_FAIL(error, LARDER_INVALID_ARGUMENT, options->to,
                           "is at release %llu, and --number must be higher",
                           (unsigned long long)older->release);
    }
    const uint64_t last = published_last_number(&self->lock);
    if (older->release < last && newer->release <= last) {
        return LARDER_FAIL(error, LARDER_INVALID_ARGUMENT, options->to,
                           "has been at release %llu, and its manifest is older; restore the last "
                           "one, or give a higher --number",
                           (unsigned long long)last);
    }
    if (older->release > 0 && !older->is_signed && options->keys.sign != NULL) {
        cli_warning("%s was not signed until now, so its release %llu is taken on trust",
                    options->to, (unsigned long long)older->release);
    }
    if (options->expires > 0) {
        newer->expires = (uint64_t)time(NULL) + (uint64_t)options->expires * A_DAY;
    } else if (older->expires != 0) {
        cli_warning("the last manifest had an expiry and this one has none; add --expires");
    }
    const larder_status status = choose_bases(self, error);
    return status == LARDER_OK ? record_key(self, error) : status;
}

/* ---- Its files ------------------------------------------------------------------------------- */

static key_options without_trust(const publisher *self)
{
    return (key_options){.sign = self->options->keys.sign, .ciphers = self->options->keys.ciphers};
}

static larder_status copy_pack(const publisher *self, larder_error *error)
{
    enum { AT_ONCE = 1 << 20 };
    const larder_pack *const pack = self->pack.pack;
    larder_os_draft draft;
    larder_status status = cli_begin_draft(&draft, self->made, 0, error);
    if (status != LARDER_OK) {
        return status;
    }
    uint8_t *const buffer = cli_allocate(AT_ONCE, 1);
    for (uint64_t at = 0; at < pack->source.size && status == LARDER_OK; at += AT_ONCE) {
        const size_t size = larder_least(pack->source.size - at, AT_ONCE);
        status = larder_source_read(&pack->source, pack->label, at, buffer, size, error);
        if (status == LARDER_OK) {
            status = larder_os_draft_write(&draft, buffer, size, error);
        }
    }
    free(buffer);
    return cli_end_draft(&draft, status, error);
}

/* The keys of a game that has only the newest. NULL if there are none. */
static larder_status open_players_keys(const key_options *keys, larder_keyring **keyring,
                                       larder_error *error)
{
    const char *const cipher_path = cli_cipher_key(keys);
    larder_key signing = {{0}};
    larder_key cipher = {{0}};
    larder_status status = keys->sign != NULL
                               ? cli_read_key(keys->sign, LARDER_KEY_SECRET, &signing, error)
                               : LARDER_OK;
    if (status == LARDER_OK && cipher_path != NULL) {
        status = cli_read_key(cipher_path, LARDER_KEY_CIPHER, &cipher, error);
    }
    if (status == LARDER_OK && (keys->sign != NULL || cipher_path != NULL)) {
        const larder_key trusted = keys->sign != NULL ? larder_public_key_of(&signing) : signing;
        status = larder_keyring_of_keys((larder_key_list){&trusted, keys->sign != NULL},
                                        (larder_key_list){&cipher, cipher_path != NULL},
                                        &cli_allocator, keyring, error);
    }
    larder_wipe(&signing, sizeof signing);
    larder_wipe(&cipher, sizeof cipher);
    return status;
}

/* A pack that is signed and encrypted as the release must be needs no new index, which is most of
 * the work. The copy is checked as a game would check it. */
static bool copy_if_ready(const publisher *self, larder_error *error)
{
    const key_options *const keys = &self->options->keys;
    if (larder_pack_has(self->pack.pack, LARDER_FEATURE_SIGNED) != (keys->sign != NULL) ||
        larder_pack_has(self->pack.pack, LARDER_FEATURE_ENCRYPTED) != (keys->ciphers.count > 0)) {
        return false;
    }
    larder_keyring *keyring = NULL;
    larder_pack *copy = NULL;
    const bool is_ready = open_players_keys(keys, &keyring, error) == LARDER_OK &&
                          copy_pack(self, error) == LARDER_OK &&
                          cli_pack_open_unproven(keyring, self->made, &copy, error) == LARDER_OK &&
                          larder_hash_equal(&copy->index.id, &self->newer.manifest.id) &&
                          stored_check_container(copy, error) == LARDER_OK &&
                          larder_pack_verify(copy, NULL, error) == LARDER_OK;
    larder_pack_release(copy);
    larder_keyring_close(keyring);
    if (!is_ready) {
        (void)larder_os_remove(self->made, NULL);
    }
    return is_ready;
}

/* Going through `apply` signs and encrypts any other pack, or names its damage. */
static larder_status add_pack(publisher *self, larder_error *error)
{
    const apply_options whole = {
        .base = self->options->pack, .output = self->made, .keys = without_trust(self)};
    const patch_options loose = {.old_pack = whole.base,
                                 .new_pack = whole.base,
                                 .output = self->made,
                                 .root = self->options->root,
                                 .all_loose = true,
                                 .keys = whole.keys};
    larder_manifest *const manifest = &self->newer.manifest;
    cli_written written;
    larder_status status = LARDER_OK;
    if (self->has_loose_files) {
        status = cli_make_patch(&loose, &written, error);
        if (status == LARDER_OK) {
            status = published_add(self->options->to, self->made, &manifest->loose, error);
        }
    }
    if (status == LARDER_OK && !copy_if_ready(self, error)) {
        status = cli_apply(&whole, &written, error);
    }
    return status == LARDER_OK
               ? published_add(self->options->to, self->made, &manifest->pack, error)
               : status;
}

static larder_status add_delta(publisher *self, larder_published *delta, larder_error *error)
{
    const char *const folder = self->options->to;
    const larder_manifest *const older = &self->older.manifest;
    char *const pack = published_path(folder, &older->pack, LARDER_PUBLISHED_PACK);
    char *const loose = published_path(folder, &older->loose, LARDER_PUBLISHED_PACK);
    char *const old_root = cli_join(self->work, "loose");
    const char *const patches[] = {loose};
    const apply_options unpacking = {
        .base = pack, .patches = {patches, 1}, .loose_to = old_root, .keys = without_trust(self)};
    const patch_options difference = {.old_pack = pack,
                                      .new_pack = self->options->pack,
                                      .output = self->made,
                                      .root = self->options->root,
                                      .old_root = old_root,
                                      .delta = true,
                                      .keys = unpacking.keys};
    cli_written written;
    larder_status status =
        older->loose.size > 0 ? cli_apply(&unpacking, &written, error) : LARDER_OK;
    if (status == LARDER_OK) {
        status = cli_make_patch(&difference, &written, error);
    }
    if (status == LARDER_OK) {
        status = published_add(folder, self->made, delta, error);
    }
    free(pack);
    free(loose);
    free(old_root);
    return status;
}

/* ---- Its steps ------------------------------------------------------------------------------- */

static bool is_listed(const published_line *line, const larder_hash *id)
{
    for (uint32_t i = 0; i < line->manifest.step_count; i++) {
        if (larder_hash_equal(id, &line->steps[i].from)) {
            return true;
        }
    }
    return larder_hash_equal(id, &line->manifest.id);
}

static void append_step(published_line *line, larder_step step)
{
    line->steps[line->manifest.step_count++] = step;
}

static larder_status list_replaced_bases(publisher *self, larder_error *error)
{
    const larder_strings paths = self->options->replaces;
    larder_status status = LARDER_OK;
    for (size_t i = 0; i < paths.count && status == LARDER_OK; i++) {
        cli_pack base = {0};
        status = open_pack(self, paths.items[i], &base, error);
        if (status == LARDER_OK) {
            status = cli_refuse_patch(base.pack, "--replaces takes a pack that shipped", error);
        }
        if (status == LARDER_OK && !is_listed(&self->older, &base.pack->index.id) &&
            !is_listed(&self->newer, &base.pack->index.id)) {
            append_step(&self->newer, larder_step_without_delta(&base.pack->index.id));
        }
        cli_pack_close(&base);
    }
    return status;
}

/* Deltas are of use only as an unbroken run up to the newest. The releases before it stay listed,
 * so that their players know that they are behind. */
static void keep_steps(publisher *self, uint32_t most_deltas)
{
    const larder_step *const steps = self->older.steps;
    const uint32_t count = self->older.manifest.step_count;
    uint32_t first_kept = count;
    while (first_kept > 0 && count - first_kept < most_deltas &&
           larder_step_has_delta(&steps[first_kept - 1])) {
        if (!published_holds(self->options->to, &steps[first_kept - 1].delta)) {
            cli_warning("%s: a patch is missing, so players from before it get the whole pack",
                        self->options->to);
            break;
        }
        first_kept--;
    }
    for (uint32_t i = 0; i < count; i++) {
        append_step(&self->newer,
                    i < first_kept ? larder_step_without_delta(&steps[i].from) : steps[i]);
    }
}

static bool holds_last_release(const publisher *self)
{
    const larder_published files[] = {self->older.manifest.pack, self->older.manifest.loose};
    bool holds = true;
    for (size_t i = 0; i < LARDER_COUNT(files) && holds && files[i].size > 0; i++) {
        char *const path = published_path(self->options->to, &files[i], LARDER_PUBLISHED_PACK);
        holds = cli_file_holds(path, files[i].size, &files[i].hash);
        free(path);
    }
    return holds;
}

static larder_status add_steps(publisher *self, larder_error *error)
{
    const publish_options *const options = self->options;
    const bool has_step = is_new(self) && self->older.manifest.release > 0;
    const uint32_t most_deltas = options->keep > 0 ? (uint32_t)options->keep - 1 : UINT32_MAX;
    const bool has_delta = has_step && most_deltas > 0;
    published_line *const line = &self->newer;
    line->steps = cli_allocate(self->older.manifest.step_count + options->replaces.count + 1,
                               sizeof(larder_step));
    larder_status status = list_replaced_bases(self, error);
    keep_steps(self, most_deltas - has_delta);
    larder_step step = larder_step_without_delta(&self->older.manifest.id);
    if (status == LARDER_OK && has_delta) {
        status = holds_last_release(self)
                     ? add_delta(self, &step.delta, error)
                     : LARDER_FAIL(error, LARDER_NOT_FOUND, options->to,
                                   "the last release is missing or damaged, so no patch can be "
                                   "made; restore the folder, or give --keep 1 to send every "
                                   "player the whole pack");
    }
    if (has_step) {
        append_step(line, step);
    }
    if (line->manifest.step_count > LARDER_MAX_STEPS) {
        const uint32_t forgotten = line->manifest.step_count - LARDER_MAX_STEPS;
        memmove(line->steps, line->steps + forgotten, LARDER_MAX_STEPS * sizeof step);
        line->manifest.step_count = LARDER_MAX_STEPS;
    }
    return status;
}

/* ---- The whole ------------------------------------------------------------------------------- */

static larder_status publish_locked(publisher *self, larder_error *error)
{
    const publish_options *const options = self->options;
    larder_status status = published_read(options->to, &options->keys, &self->older, error);
    if (status == LARDER_NOT_FOUND && self->older.manifest.release > 0 && options->bases != NULL) {
        status = LARDER_OK;
    }
    if (status == LARDER_OK) {
        status = choose_settings(self, error);
    }
    if (status == LARDER_OK && self->older.manifest.release > 0) {
        status = keep_encrypted(self, error);
    }
    if (status == LARDER_OK && self->older.manifest.release > 0) {
        status = keep_to_line(self, error);
    }
    if (status == LARDER_OK) {
        (void)larder_os_remove_tree(self->work, NULL); /* what a killed run has left */
        status = larder_os_make_directories(self->work, error);
    }
    if (status == LARDER_OK) {
        status = add_steps(self, error);
    }
    if (status == LARDER_OK) {
        status = add_pack(self, error);
    }
    (void)larder_os_remove_tree(self->work, NULL);
    if (status == LARDER_OK) {
        status = cli_check_interrupt(options->to, error);
    }
    if (status == LARDER_OK) {
        status = published_write(options->to, &options->keys, &self->newer, error);
    }
    if (status == LARDER_OK) {
        published_keep_number(&self->lock, self->newer.manifest.release);
    }
    if (status == LARDER_OK && is_new(self)) {
        published_sweep(options->to, &self->older, &self->newer);
    }
    return status;
}

larder_status cli_publish(const publish_options *options, publish_result *result,
                          larder_error *error)
{
    publisher self = {.options = options,
                      .work = cli_join(options->to, ".larder-work"),
                      .made = cli_join(options->to, ".larder-work/made.lpak")};
    larder_status status = examine_pack(&self, error);
    if (status == LARDER_OK) {
        status = published_lock(options->to, options->number > 0, &self.lock, error);
    }
    if (status == LARDER_OK) {
        status = publish_locked(&self, error);
        larder_os_close(&self.lock);
    }
    *result =
        (publish_result){.manifest = self.newer.manifest, .kept_count = 1, .is_new = is_new(&self)};
    for (uint32_t i = 0; status == LARDER_OK && i < result->manifest.step_count; i++) {
        if (larder_step_has_delta(&self.newer.steps[i])) {
            result->delta = self.newer.steps[i].delta;
            result->kept_count++;
        }
    }
    cli_pack_close(&self.pack);
    free(self.work);
    free(self.made);
    free(self.older.steps);
    free(self.newer.steps);
    return status;
}
