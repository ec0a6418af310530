/* The patches are replayed as a device would do it, and the patched pack that they lead to is
 * written out in the order that `pack` uses. */
#include "apply.h"

#include "../../common/hash.h"
#include "../../runtime/delta/chain.h"
#include "../../runtime/delta/spellings.h"
#include "../support/files.h"
#include "../support/interrupt.h"
#include "../support/message.h"
#include "../support/number_table.h"
#include "../write/compressor.h"
#include "../write/encoder.h"

typedef enum file_group { KEPT_FILES, SMALL_FILES, LARGE_FILES, FILE_GROUPS } file_group;

typedef struct applier {
    const apply_options *options;
    larder_keyring *keyring;
    larder_chain chain;
    larder_spool spool;
    cli_writer *writer;
    output_folder loose;
    compressor *compressor; /* NULL until a block needs it */
    uint8_t block[LARDER_MAX_BLOCK];
} applier;

/* ---- Replaying ------------------------------------------------------------------------------- */

static larder_status run_chain(applier *self, larder_error *error)
{
    const larder_replay *const replay = &self->chain.replay;
    larder_status status = LARDER_OK;
    while (status == LARDER_OK && !larder_chain_is_idle(&self->chain)) {
        cli_progress("patching", replay->passed, replay->older_count);
        status = cli_check_interrupt(self->spool.label, error);
        if (status == LARDER_OK) {
            status = larder_chain_turn(&self->chain, error);
        }
    }
    return status;
}

static larder_status begin_chain(applier *self, const char *root, larder_error *error)
{
    static const larder_disk real_disk = {0};
    larder_pack *base = NULL;
    larder_status status = cli_pack_open_unproven(self->keyring, self->options->base, &base, error);
    if (status == LARDER_OK) {
        status = cli_refuse_patch(base, "give the whole pack first, and then its patches", error);
    }
    if (status == LARDER_OK) {
        status = larder_pack_prove(base, NULL, error);
    }
    if (status == LARDER_OK) {
        const larder_patched_options options = {
            .packs = {.allocator = &cli_allocator, .keyring = self->keyring},
            .disk = &real_disk,
            .root = root};
        status = larder_chain_open(&self->chain, &options, base, error);
    }
    larder_pack_release(base);
    return status == LARDER_OK ? run_chain(self, error) : status;
}

static larder_status replay_patch(applier *self, const char *path, larder_error *error)
{
    larder_pack *patch = NULL;
    larder_status status = cli_pack_open_unproven(self->keyring, path, &patch, error);
    if (status == LARDER_OK) {
        status = larder_chain_add(&self->chain, patch, &self->spool, error);
    }
    larder_pack_release(patch);
    return status == LARDER_OK ? run_chain(self, error) : status;
}

/* ---- The pack -------------------------------------------------------------------------------- */

static bool is_stored_as_newest(const larder_patched *patched, const larder_placed_block *placed)
{
    const larder_index *const newest = &patched->newest->index;
    return placed->pack != NULL && !larder_pack_has(placed->pack, LARDER_FEATURE_FOLDED) &&
           placed->block.codec != LARDER_CODEC_KEPT && placed->pack->index.level == newest->level &&
           placed->pack->index.zstd_version == newest->zstd_version;
}

static larder_status write_placed(applier *self, const larder_placed_block *placed,
                                  const char *path, larder_error *error)
{
    larder_patched *const patched = &self->chain.patched;
    larder_block block = placed->block;
    const uint8_t *bytes;
    size_t size = block.size;
    larder_status status = larder_patched_load(patched, placed, path, &bytes, error);
    if (status != LARDER_OK) {
        return status;
    }
    if (placed->is_kept) {
        block.codec = LARDER_CODEC_KEPT;
    } else if (!is_stored_as_newest(patched, placed)) {
        if (self->compressor == NULL) {
            self->compressor = compressor_open(patched->newest->index.level);
        }
        bytes = memcpy(self->block, bytes, size);
        compressor_compress(self->compressor, &block, self->block);
        size = block.stored_size;
    } else if (larder_is_compressed(block.codec)) {
        const larder_block_ref ref = {
            .pack = placed->pack, .number = placed->number, .block = block, .path = path};
        status = larder_block_read_stored(&ref, &patched->decoder, &bytes, &size, error);
    }
    return status == LARDER_OK ? cli_writer_append(self->writer, &block, bytes, size, error)
                               : status;
}

static larder_status write_item(applier *self, const larder_placed_file *item, larder_file *file,
                                larder_error *error)
{
    larder_status status = LARDER_OK;
    file->first_block = cli_writer_block_count(self->writer);
    file->block_count = item->file.block_count;
    for (uint32_t nth = 0; nth < file->block_count && status == LARDER_OK; nth++) {
        larder_placed_block placed;
        status = larder_patched_block(&self->chain.patched, item, nth, &placed, error);
        if (status == LARDER_OK) {
            status = write_placed(self, &placed, file->path, error);
        }
    }
    return status;
}

static file_group group_of(const larder_patched *patched, const larder_placed_file *item)
{
    return larder_placed_file_is_kept(patched, item) ? KEPT_FILES
           : item->file.size < CLI_SMALL_FILE        ? SMALL_FILES
                                                     : LARGE_FILES;
}

typedef struct applied_content_key {
    const larder_file *files;
    const larder_hash *content;
} applied_content_key;

static bool has_content(const void *key, uint32_t number)
{
    const applied_content_key *const sought = key;
    return larder_hash_equal(&sought->files[number].content, sought->content);
}

static larder_status write_items(applier *self, larder_file *files, uint32_t count,
                                 larder_error *error)
{
    const larder_patched *const patched = &self->chain.patched;
    const larder_placed_file *const items = patched->files.data;
    const number_table written = number_table_for(count);
    larder_status status = LARDER_OK;
    uint32_t done = 0;
    for (file_group group = KEPT_FILES; group < FILE_GROUPS; group++) {
        for (uint32_t i = 0; i < count && status == LARDER_OK; i++) {
            if (group_of(patched, &items[i]) != group) {
                continue;
            }
            cli_progress("packing", done++, count);
            larder_file *const file = &files[i];
            *file = items[i].file;
            file->first_block = file->block_count = file->data_hint = 0;
            if (larder_placed_file_is_loose(&items[i]) || file->size == 0) {
                continue;
            }
            const applied_content_key key = {files, &file->content};
            uint32_t *const twin =
                number_table_slot(&written, larder_get64(file->content.bytes), has_content, &key);
            if (*twin == NO_NUMBER) {
                *twin = i;
                status = write_item(self, &items[i], file, error);
            }
            file->first_block = files[*twin].first_block;
            file->block_count = files[*twin].block_count;
        }
    }
    free(written.slots);
    return status;
}

static larder_status write_index(applier *self, const larder_file *files, uint32_t count,
                                 larder_error *error)
{
    larder_patched *const patched = &self->chain.patched;
    const larder_buffer changed = patched->maps[LARDER_ALIASES];
    patched->maps[LARDER_ALIASES] = (larder_buffer){.allocator = &cli_allocator};
    larder_status status = larder_patched_add_pairs(patched, patched->base, LARDER_ALIASES, error);
    larder_buffer_append(&patched->maps[LARDER_ALIASES], changed.data, changed.size);
    free(changed.data);
    if (status == LARDER_OK) {
        status = larder_settle_spellings(patched, error);
    }
    const char *rules[LARDER_RULE_KINDS][LARDER_MOST_RULES];
    larder_index_plan plan = larder_patched_plan(patched, rules);
    plan.files = files;
    plan.file_count = count;
    larder_index_plan ours;
    encoder_describe(plan.level, &ours);
    if (self->compressor != NULL && plan.zstd_version != ours.zstd_version) {
        plan.zstd_version = 0; /* a mixture, which no repack should reuse */
    }
    return status == LARDER_OK ? cli_writer_index(self->writer, &plan, error) : status;
}

static larder_status write_pack(applier *self, cli_written *written, larder_error *error)
{
    const larder_patched *const patched = &self->chain.patched;
    const uint32_t count = larder_placed_file_count(&patched->files);
    larder_file *const files = cli_allocate(count, sizeof *files);
    larder_status status = write_items(self, files, count, error);
    if (status == LARDER_OK) {
        status = write_index(self, files, count, error);
    }
    free(files);
    if (status == LARDER_OK) {
        status = cli_writer_seal(self->writer, written, error);
    }
    return status == LARDER_OK && !larder_hash_equal(&written->id, &patched->newest->index.id)
               ? larder_patched_misses_id(patched, error)
               : status;
}

/* ---- Loose files ----------------------------------------------------------------------------- */

static larder_status copy_loose(void *user, size_t number, larder_os_draft *draft,
                                larder_error *error)
{
    applier *const self = user;
    larder_patched *const patched = &self->chain.patched;
    const larder_placed_file *const item = (const larder_placed_file *)patched->files.data + number;
    larder_status status = LARDER_OK;
    larder_hasher hasher;
    larder_hasher_begin(&hasher);
    for (uint64_t at = 0; at < item->file.size && status == LARDER_OK; at += LARDER_MAX_BLOCK) {
        const size_t size = larder_least(item->file.size - at, LARDER_MAX_BLOCK);
        status = larder_patched_read(patched, item, at, self->block, size, error);
        if (status == LARDER_OK) {
            larder_hasher_add(&hasher, self->block, size);
            status = larder_os_draft_write(draft, self->block, size, error);
        }
    }
    const larder_hash content = larder_hasher_end(&hasher);
    if (status != LARDER_OK || larder_hash_equal(&content, &item->file.content)) {
        return status;
    }
    return item->holding == LARDER_HELD_ON_DISK
               ? larder_patched_blame_loose(patched, item->file.path, error)
               : larder_patched_misses_id(patched, error);
}

/* In the base's own folder every file is the base's, whatever an earlier result lists. */
static output_folder loose_folder_of(const apply_options *options, const char *root)
{
    larder_os_info folder;
    const bool is_of_base = options->loose_to != NULL &&
                            larder_os_stat(options->loose_to, &folder, NULL) == LARDER_OK &&
                            cli_is_same_file(root, &folder);
    return (output_folder){.directory = options->loose_to,
                           .guard = &options->guard,
                           .earlier = is_of_base ? NULL : options->output,
                           .ciphers = options->keys.ciphers};
}

/* All are written before any is replaced, since one may be made from the base's other files. */
static larder_status write_loose_files(applier *self, larder_error *error)
{
    const larder_buffer *const list = &self->chain.patched.files;
    const larder_placed_file *const items = list->data;
    size_t unwritten = 0;
    for (uint32_t i = 0; i < larder_placed_file_count(list); i++) {
        if (larder_placed_file_is_loose(&items[i]) && self->options->loose_to != NULL) {
            output_folder_plan(&self->loose, &items[i].file, i);
        } else if (larder_placed_file_is_loose(&items[i])) {
            unwritten += items[i].holding == LARDER_HELD_IN_BLOCKS;
        }
    }
    if (unwritten > 0) {
        cli_warning("the patches bring %s, which only --loose-to DIR writes",
                    cli_count(unwritten, "loose file").text);
    }
    larder_status status = output_folder_approve(&self->loose, error);
    if (status == LARDER_OK) {
        status = output_folder_write(&self->loose, copy_loose, self, error);
    }
    return status == LARDER_OK ? output_folder_swap(&self->loose, error) : status;
}

static larder_status run(applier *self, const char *root, cli_written *written, larder_error *error)
{
    const apply_options *const options = self->options;
    larder_status status = cli_keyring_open(&options->keys, &self->keyring, error);
    if (status == LARDER_OK) {
        status = begin_chain(self, root, error);
    }
    if (status == LARDER_OK && options->output != NULL) {
        status = cli_writer_begin(options->output, &options->keys, &self->writer, error);
    }
    for (size_t i = 0; i < options->patches.count && status == LARDER_OK; i++) {
        status = replay_patch(self, options->patches.items[i], error);
    }
    if (status == LARDER_OK && self->writer != NULL) {
        status = write_pack(self, written, error);
    }
    if (status == LARDER_OK) {
        status = write_loose_files(self, error);
    }
    return status == LARDER_OK && self->writer != NULL ? cli_writer_commit(self->writer, error)
                                                       : status;
}

larder_status cli_apply(const apply_options *options, cli_written *written, larder_error *error)
{
    applier *const self = cli_allocate(1, sizeof *self);
    self->options = options;
    self->spool = (larder_spool){.label = options->output != NULL ? options->output : options->base,
                                 .path = options->output,
                                 .memory = {.allocator = &cli_allocator}};
    char *const directory =
        options->root != NULL ? cli_copy(options->root) : cli_parent(options->base);
    char *const root = cli_format("%s/", directory);
    *written = (cli_written){0};
    self->loose = loose_folder_of(options, directory);

    const larder_status status = run(self, root, written, error);

    output_folder_close(&self->loose, status == LARDER_OK);
    if (self->compressor != NULL) {
        compressor_close(self->compressor);
    }
    cli_writer_close(self->writer);
    larder_chain_release(&self->chain);
    larder_spool_discard(&self->spool);
    larder_keyring_close(self->keyring);
    free(root);
    free(directory);
    free(self);
    return status;
}
