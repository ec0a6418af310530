/* A patch's index has a record for each path that differs. It says that the file is gone, or that
 * the base has its contents, or where the patch carries them. */
#include "make_patch.h"

#include "../write/encoder.h"
#include "base_blocks.h"
#include "delta.h"
#include "file_reader.h"

/* ---- Carrying contents ----------------------------------------------------------------------- */

/* Puts NEW's files into a patch, but for the blocks that the base has. A stored file's blocks are
 * copied as NEW has them. A loose file's are compressed as `pack` would have done. */
typedef struct file_carrier {
    const patch_options *options;
    const compared_pack *newer;
    file_reader source;
    cli_writer *writer;
    cli_base_blocks base;
    pack_encoder *encoder;
    bool is_whole; /* of the file that is being carried */
} file_carrier;

static larder_status carrier_open(file_carrier *carrier, const patch_options *options,
                                  const cli_versions *versions, cli_writer *writer,
                                  larder_error *error)
{
    const encoder_options as_packed = {.level = versions->after.pack->index.level,
                                       .jobs = 1,
                                       .earlier = options->output,
                                       .keys = options->keys};
    *carrier = (file_carrier){.options = options,
                              .newer = &versions->after,
                              .source = file_reader_open(versions->after.pack, options->root),
                              .writer = writer,
                              .encoder = encoder_open(&as_packed)};
    return cli_base_blocks_open(&carrier->base, &versions->before, error);
}

static void carrier_close(file_carrier *carrier)
{
    cli_base_blocks_close(&carrier->base);
    file_reader_close(&carrier->source);
    encoder_close(carrier->encoder);
}

static larder_status carry_block(void *user, const larder_block_ref *ref, uint8_t *bytes,
                                 larder_error *error)
{
    file_carrier *const carrier = user;
    larder_block block = ref->block;
    larder_status status = LARDER_OK;
    if (!carrier->is_whole) {
        block.codec = block.codec == LARDER_CODEC_KEPT ? LARDER_CODEC_RAW : block.codec;
        status = cli_refer_to_base(&carrier->base, bytes, &block, error);
    }
    const uint8_t *stored = bytes;
    size_t size = 0;
    if (status == LARDER_OK && block.codec != LARDER_CODEC_BASE) {
        if (ref->pack != NULL) {
            status = larder_block_read_stored(ref, &carrier->source.decoder, &stored, &size, error);
        } else {
            bool reused;
            encoder_encode(carrier->encoder, 0, &block, bytes, &reused);
            size = block.stored_size;
        }
    }
    return status == LARDER_OK ? cli_writer_append(carrier->writer, &block, stored, size, error)
                               : status;
}

static larder_status carry_file(file_carrier *carrier, const larder_file *file, larder_error *error)
{
    carrier->is_whole = cli_must_stay_whole(carrier->options, carrier->newer, file);
    return file_reader_each_block(&carrier->source, file, carry_block, carrier, error);
}

/* ---- Records --------------------------------------------------------------------------------- */

typedef struct patcher {
    const cli_versions *versions;
    file_carrier carrier;
    const larder_file **carried; /* by the number of NEW's first file with those contents */
} patcher;

static bool take_from_base(const patcher *self, const larder_file *file, larder_file *record)
{
    const compared_pack *const base = &self->versions->before;
    const larder_file *const same = cli_find_content(base, file);
    if (same == NULL || !cli_may_share_blocks(self->carrier.options, self->versions, same, file)) {
        return false;
    }
    record->first_block = cli_file_number(base, same);
    record->block_count = 0;
    return true;
}

static larder_status carry_once(patcher *self, const larder_file *file, larder_file *record,
                                larder_error *error)
{
    const compared_pack *const source = &self->versions->after;
    const larder_file **const earlier =
        &self->carried[cli_file_number(source, cli_find_content(source, file))];
    record->flags |= LARDER_FILE_CARRIED;
    if (*earlier != NULL) {
        record->first_block = (*earlier)->first_block;
        record->block_count = (*earlier)->block_count;
        return LARDER_OK;
    }
    *earlier = record;
    record->first_block = cli_writer_block_count(self->carrier.writer);
    const larder_status status = carry_file(&self->carrier, file, error);
    record->block_count = cli_writer_block_count(self->carrier.writer) - record->first_block;
    return status;
}

static larder_status record_change(patcher *self, const cli_change *change, larder_file *record,
                                   larder_error *error)
{
    if (change->after == NULL) {
        *record = (larder_file){.path = change->path,
                                .path_length = change->before->path_length,
                                .flags = LARDER_FILE_REMOVED};
        return LARDER_OK;
    }
    *record = *change->after;
    record->data_hint = 0; /* it tells of NEW, and would make the patch depend on its level */
    return take_from_base(self, change->after, record)
               ? LARDER_OK
               : carry_once(self, change->after, record, error);
}

static larder_status record_files(const patch_options *options, const cli_versions *versions,
                                  const cli_changes *changes, cli_writer *writer,
                                  larder_file *records, larder_error *error)
{
    patcher self = {.versions = versions,
                    .carried = cli_allocate(versions->after.file_count, sizeof(larder_file *))};
    larder_status status = carrier_open(&self.carrier, options, versions, writer, error);
    for (size_t i = 0; i < changes->file_count && status == LARDER_OK; i++) {
        cli_progress("patching", i, changes->file_count);
        status = record_change(&self, &changes->files[i], &records[i], error);
    }
    carrier_close(&self.carrier);
    free(self.carried);
    return status;
}

/* A spelling that NEW no longer needs does no harm, so none is removed. */
static larder_alias *record_pairs(const cli_changes *changes, larder_map map,
                                  larder_index_plan *plan)
{
    larder_alias *const pairs = cli_allocate(changes->pair_counts[map], sizeof *pairs);
    for (size_t i = 0; i < changes->pair_counts[map]; i++) {
        const cli_pair_change *const change = &changes->pairs[map][i];
        if (change->after != NULL || map == LARDER_ALIASES) {
            pairs[plan->map_sizes[map]++] = (larder_alias){change->name, change->after};
        }
    }
    plan->maps[map] = pairs;
    return pairs;
}

/* The part of the index that both kinds of patch have. */
static larder_index_plan plan_of(const cli_versions *versions, const larder_file *records,
                                 size_t count)
{
    const larder_index *const after = &versions->after.pack->index;
    return (larder_index_plan){
        .files = records,
        .file_count = count,
        .search_paths = versions->after.search_paths,
        .resolutions = versions->after.resolutions,
        .ignore_case = after->ignore_case,
        .zstd_version = after->zstd_version,
        .level = after->level,
        .is_patch = true,
        .base_id = versions->before.pack->index.id,
        .patched_id = after->id,
    };
}

static larder_status write_plain(const patch_options *options, const cli_versions *versions,
                                 const cli_changes *changes, cli_writer *writer,
                                 larder_error *error)
{
    larder_file *const records = cli_allocate(changes->file_count, sizeof *records);
    larder_index_plan plan = plan_of(versions, records, changes->file_count);
    larder_alias *const aliases = record_pairs(changes, LARDER_ALIASES, &plan);
    larder_alias *const spellings = record_pairs(changes, LARDER_SPELLINGS, &plan);
    larder_status status = record_files(options, versions, changes, writer, records, error);
    if (status == LARDER_OK) {
        status = cli_writer_index(writer, &plan, error);
    }
    free(aliases);
    free(spellings);
    free(records);
    return status;
}

static larder_status write_delta(const patch_options *options, const cli_versions *versions,
                                 const cli_changes *changes, cli_writer *writer,
                                 larder_error *error)
{
    larder_file parts[LARDER_DELTA_PARTS];
    const larder_status status = cli_write_delta(options, versions, changes, writer, parts, error);
    const larder_index_plan plan = plan_of(versions, parts, LARDER_DELTA_PARTS);
    return status == LARDER_OK ? cli_writer_index(writer, &plan, error) : status;
}

larder_status cli_write_patch(const patch_options *options, const cli_versions *versions,
                              const cli_changes *changes, cli_written *written, larder_error *error)
{
    cli_writer *writer = NULL;
    larder_status status = cli_writer_begin(options->output, &options->keys, &writer, error);
    if (status == LARDER_OK) {
        status =
            (options->delta ? write_delta : write_plain)(options, versions, changes, writer, error);
    }
    if (status == LARDER_OK) {
        status = cli_writer_finish(writer, written, error);
    }
    cli_writer_close(writer);
    return status;
}

larder_status cli_make_patch(const patch_options *options, cli_written *written,
                             larder_error *error)
{
    cli_versions versions;
    larder_status status = cli_versions_open(options, &versions, error);
    if (status == LARDER_OK) {
        cli_changes changes = cli_find_changes(&versions);
        status = cli_write_patch(options, &versions, &changes, written, error);
        cli_release_changes(&changes);
    }
    cli_versions_close(&versions);
    return status;
}
