/* A delta's list of changes. Each field is given as a difference from what came before, so that a
 * change which is made to many files alike is a run of equal records, and compresses to nothing. */
#include "delta.h"

#include <string.h>

#include "../../common/names.h"
#include "../../runtime/crypto/release.h"
#include "../../runtime/crypto/seal.h"
#include "../../runtime/storage/file_digest.h"
#include "../support/interrupt.h"
#include "../support/message.h"
#include "compared.h"
#include "delta_blocks.h"
#include "file_reader.h"
#include "similar.h"

/* ---- Signing the release, for the patches that devices fold of its deltas -------------------- */

static larder_status digest_file(file_reader *release, const larder_file *file,
                                 larder_file_digest *digest, larder_error *error)
{
    for (uint32_t nth = 0; nth < file->block_count; nth++) {
        larder_block_ref ref;
        larder_status status = larder_file_block(release->pack, file, nth, &ref, error);
        if (status != LARDER_OK) {
            return status;
        }
        uint8_t computed[LARDER_DIGEST_SIZE];
        const uint8_t *const known = larder_known_digest(ref.pack, ref.number, &ref.block);
        if (known == NULL) {
            status = larder_block_read(&ref, &release->decoder, release->bytes, error);
            if (status != LARDER_OK) {
                return status;
            }
            larder_digest(release->bytes, ref.block.size, computed);
        }
        larder_file_digest_add(digest, &ref.block, known != NULL ? known : computed, larder_digest);
    }
    return LARDER_OK;
}

static larder_status make_message(const compared_pack *side, file_reader *release,
                                  uint8_t message[LARDER_SIGNED_SIZE], larder_error *error)
{
    larder_file_digest *const table = cli_allocate(side->file_count, sizeof *table);
    larder_status status = LARDER_OK;
    for (uint32_t i = 0; i < side->file_count && status == LARDER_OK; i++) {
        cli_progress("signing", i, side->file_count);
        status = digest_file(release, &side->files[i], &table[i], error);
    }
    uint8_t *const parts =
        cli_allocate(side->file_count / LARDER_DIGESTS_IN_PART + 1, LARDER_DIGEST_SIZE);
    size_t part_count = 0;
    for (size_t first = 0; first < side->file_count; first += LARDER_DIGESTS_IN_PART) {
        const size_t count = larder_least(side->file_count - first, LARDER_DIGESTS_IN_PART);
        larder_digest(table + first, count * sizeof *table,
                      parts + part_count++ * LARDER_DIGEST_SIZE);
    }
    if (status == LARDER_OK && !larder_release_message(&(larder_joined){.base = &side->pack->index},
                                                       parts, part_count, message)) {
        status = larder_pack_damaged(side->pack, error);
    }
    free(parts);
    free(table);
    return status;
}

/* `secret` is the path of the key. */
static larder_status sign_release(const compared_pack *side, file_reader *release,
                                  const char *secret, uint8_t signature[LARDER_SIGNATURE_SIZE],
                                  larder_error *error)
{
    larder_key key;
    uint8_t message[LARDER_SIGNED_SIZE];
    larder_status status = cli_read_key(secret, LARDER_KEY_SECRET, &key, error);
    if (status == LARDER_OK) {
        status = make_message(side, release, message, error);
    }
    if (status == LARDER_OK) {
        larder_sign(&key, message, signature);
    }
    larder_wipe(&key, sizeof key);
    return status;
}

/* ---- The records ----------------------------------------------------------------------------- */

typedef struct delta_writer {
    const patch_options *options;
    const cli_versions *versions;
    delta_parts *parts;
    delta_blocks blocks;
    cli_similar similar;
    const larder_file **made; /* by the number of NEW's first file with those contents */
    uint32_t passed;          /* of OLD's files */
    uint32_t dropped;         /* the last of those, for which no record is written yet */
    uint32_t last_source;
} delta_writer;

static void put_text(const delta_writer *self, const char *text, size_t length)
{
    delta_put_number(self->parts, length);
    delta_put_bytes(self->parts, text, length);
}

static void put_pairs(const delta_writer *self, const cli_changes *changes, larder_map map)
{
    delta_put_number(self->parts, changes->pair_counts[map]);
    for (size_t i = 0; i < changes->pair_counts[map]; i++) {
        const cli_pair_change *const pair = &changes->pairs[map][i];
        const size_t length = pair->after != NULL ? strlen(pair->after) : 0;
        put_text(self, pair->name, strlen(pair->name));
        delta_put_number(self->parts, pair->after != NULL ? length + 1 : 0);
        delta_put_bytes(self->parts, pair->after, length);
    }
}

/* ---- The older files ------------------------------------------------------------------------- */

static void put_run(const delta_writer *self, larder_delta_record kind, uint32_t count)
{
    if (count > 0) {
        delta_put_number(self->parts, kind);
        delta_put_number(self->parts, count);
    }
}

static void put_dropped(delta_writer *self)
{
    put_run(self, LARDER_DELTA_DROP, self->dropped);
    self->dropped = 0;
}

static void keep_files_before(delta_writer *self, const char *path)
{
    const compared_pack *const older = &self->versions->before;
    const uint32_t first = self->passed;
    while (self->passed < older->file_count && strcmp(older->files[self->passed].path, path) < 0) {
        self->passed++;
    }
    if (self->passed > first) {
        put_dropped(self);
        put_run(self, LARDER_DELTA_KEEP, self->passed - first);
    }
}

/* ---- The newer files ------------------------------------------------------------------------- */

static void put_path(const delta_writer *self, const larder_file *file, const larder_file *model)
{
    const char *const path = file->path;
    const char *const previous = file > self->versions->after.files ? file[-1].path : "";
    const larder_name ending = larder_name_of(model != NULL ? model->path : "");
    size_t end = file->path_length;
    size_t skipped = ending.length;
    while (end > 0 && skipped > 0 && path[end - 1] == ending.text[skipped - 1]) {
        end--;
        skipped--;
    }
    size_t shared = 0;
    while (shared < end && path[shared] == previous[shared]) {
        shared++;
    }
    delta_put_number(self->parts, shared);
    delta_put_number(self->parts, skipped);
    put_text(self, path + shared, end - shared);
}

/* `source` is one of OLD's files or NULL, but for a twin, where it is one of NEW's. */
static void put_head(delta_writer *self, const cli_change *change, unsigned record,
                     const larder_file *source)
{
    const bool replaces = change->kind == CLI_CHANGED;
    const bool is_twin = record == LARDER_DELTA_TWIN;
    const bool names_source = !is_twin && source != (replaces ? change->before : NULL);
    if (replaces) {
        put_dropped(self);
        self->passed++;
    }
    delta_put_number(self->parts, record | (replaces ? LARDER_DELTA_REPLACES : 0) |
                                      (names_source ? LARDER_DELTA_HAS_SOURCE : 0));
    if (is_twin) {
        delta_put_number(self->parts, (uint64_t)(change->after - source));
    } else if (names_source) {
        const uint32_t number = cli_file_number(&self->versions->before, source);
        delta_put_number(self->parts, larder_zigzag(self->last_source, number));
        self->last_source = number;
    }
    if (!replaces) {
        put_path(self, change->after, source);
    }
}

/* One of OLD's files with the same bytes, loose or not; or NULL. */
static const larder_file *find_equal(const delta_writer *self, const cli_change *change)
{
    if (change->kind == CLI_MOVED) {
        return change->before;
    }
    larder_file like = *change->after;
    like.flags = 0;
    const larder_file *const stored = cli_find_content(&self->versions->before, &like);
    like.flags = LARDER_FILE_LOOSE;
    return stored != NULL ? stored : cli_find_content(&self->versions->before, &like);
}

static larder_status put_made(delta_writer *self, const cli_change *change,
                              const larder_file *source, larder_error *error)
{
    const larder_file *const file = change->after;
    const bool is_kept = cli_must_stay_whole(self->options, &self->versions->after, file);
    put_head(self, change,
             LARDER_DELTA_MAKE | (cli_is_loose(file) ? LARDER_DELTA_LOOSE : 0) |
                 (is_kept ? LARDER_DELTA_KEPT : 0),
             source);
    delta_put_number(self->parts, larder_zigzag(source != NULL ? source->size : 0, file->size));
    if (source != NULL && cli_is_loose(source)) {
        delta_put_bytes(self->parts, file->content.bytes, LARDER_DELTA_CHECK_SIZE);
    }
    return delta_put_blocks(&self->blocks, file, source, error);
}

static larder_status put_file(delta_writer *self, const cli_change *change, larder_error *error)
{
    const compared_pack *const newer = &self->versions->after;
    const larder_file *const file = change->after;
    const larder_file *source = find_equal(self, change);
    if (source != NULL && cli_may_share_blocks(self->options, self->versions, source, file)) {
        put_head(self, change, LARDER_DELTA_SAME, source);
        return LARDER_OK;
    }
    const larder_file **const twin =
        &self->made[cli_file_number(newer, cli_find_content(newer, file))];
    if (*twin != NULL) {
        put_head(self, change, LARDER_DELTA_TWIN, *twin);
        return LARDER_OK;
    }
    *twin = file;
    if (source == NULL) {
        source = change->before != NULL ? change->before : cli_find_similar(&self->similar, file);
    }
    return put_made(self, change, source, error);
}

static larder_status put_changes(delta_writer *self, const cli_changes *changes,
                                 larder_error *error)
{
    larder_status status = LARDER_OK;
    if (self->options->keys.sign != NULL) {
        uint8_t signature[LARDER_SIGNATURE_SIZE] = {0};
        status = sign_release(&self->versions->after, &self->blocks.newer, self->options->keys.sign,
                              signature, error);
        delta_put_bytes(self->parts, signature, sizeof signature);
    }
    put_pairs(self, changes, LARDER_ALIASES);
    put_pairs(self, changes, LARDER_SPELLINGS);
    for (size_t i = 0; i < changes->file_count && status == LARDER_OK; i++) {
        const cli_change *const change = &changes->files[i];
        cli_progress("patching", i, changes->file_count);
        keep_files_before(self, change->path);
        if (change->after != NULL) {
            status = put_file(self, change, error);
        } else {
            self->passed++;
            self->dropped++;
        }
        if (status == LARDER_OK) {
            status = cli_check_interrupt(self->options->output, error);
        }
    }
    put_dropped(self);
    delta_put_number(self->parts, LARDER_DELTA_END);
    return status;
}

static void warn_of_absent(const delta_blocks *blocks)
{
    if (blocks->absent_count > 0) {
        cli_warning("%s does not hold %s as %s had them, such as %s, so their new versions are "
                    "carried whole; give --old-root a folder that does",
                    blocks->older.root, cli_count(blocks->absent_count, "loose file").text,
                    blocks->older.pack->label, blocks->first_absent);
    }
}

larder_status cli_write_delta(const patch_options *options, const cli_versions *versions,
                              const cli_changes *changes, cli_writer *writer,
                              larder_file files[LARDER_DELTA_PARTS], larder_error *error)
{
    delta_writer self = {.options = options,
                         .versions = versions,
                         .parts = delta_parts_open(writer),
                         .made = cli_allocate(versions->after.file_count, sizeof(larder_file *))};
    self.similar =
        (cli_similar){.older = &self.blocks.older, .newer = &self.blocks.newer, .changes = changes};
    cli_writer_add_features(writer, LARDER_FEATURE_DELTA);
    larder_status status = delta_blocks_open(&self.blocks, options, versions, self.parts, error);
    if (status == LARDER_OK) {
        status = put_changes(&self, changes, error);
    }
    if (status == LARDER_OK) {
        warn_of_absent(&self.blocks);
        status = delta_parts_end(self.parts, files, error);
    }
    cli_similar_release(&self.similar);
    delta_blocks_close(&self.blocks);
    delta_parts_close(self.parts);
    free(self.made);
    return status;
}
