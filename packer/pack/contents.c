/* The packer's main loop.
 *
 * The work is split beforehand into jobs of at most PACK_JOB_SIZE bytes: a run of small files, or a
 * run of one large file's blocks. Threads encode jobs at once, and the results are written in the
 * jobs' order, so the bytes never depend on timing. */
#include "contents.h"

#include <string.h>

#include "../../common/bytes.h"
#include "../../common/hash.h"
#include "../support/interrupt.h"
#include "../support/message.h"
#include "../support/number_table.h"
#include "../support/workers.h"
#include "../write/cut.h"
#include "large_files.h"
#include "treatment.h"

enum { MOST_FILES_A_JOB = 256 };

typedef struct pack_job {
    uint32_t first; /* in `order`, for small files; in `cuts->sizes`, for a large one */
    uint32_t count;
    uint32_t size;
    pack_treatment treatment;
    const file_cuts *cuts; /* NULL for small files */
    uint64_t start;        /* in the large file */
} pack_job;

typedef struct ready_block {
    larder_block block; /* its offset is into the job's bytes */
    bool reused;
} ready_block;

typedef struct job_result {
    uint8_t *bytes;
    ready_block *blocks;
    size_t count;
    size_t capacity;
} job_result;

typedef struct content_packer {
    const pack_options *options;
    const pack_source *source;
    const pack_layout *layout;
    cli_writer *writer;
    pack_contents *contents;
    large_files large;
    pack_encoder *encoder;
    number_table originals; /* the stored file of each content */

    uint32_t *order; /* of the small files */
    uint32_t small_count;
    pack_job *jobs;
    size_t job_count;
    size_t job_capacity;
    job_result *results; /* by slot */
} content_packer;

/* ---- Equal contents -------------------------------------------------------------------------- */

typedef struct packed_content_key {
    const content_packer *packer;
    uint32_t number;
} packed_content_key;

static uint64_t content_hash(const larder_file *file)
{
    return larder_get64(file->content.bytes);
}

/* A file to keep raw cannot share the compressed bytes of one that --order has put before it. */
static bool can_share(const void *key, uint32_t number)
{
    const packed_content_key *const sought = key;
    const uint8_t *const treatments = sought->packer->layout->treatments;
    const larder_file *const file = &sought->packer->contents->files[sought->number];
    const larder_file *const other = &sought->packer->contents->files[number];
    return other->size == file->size && larder_hash_equal(&other->content, &file->content) &&
           (treatments[number] == TREAT_KEEP_RAW || treatments[sought->number] != TREAT_KEEP_RAW);
}

/* The number of the file that is stored for this one's content: its own, if it is the first. */
static uint32_t original_of(content_packer *self, uint32_t number)
{
    const packed_content_key key = {self, number};
    uint32_t *const slot = number_table_slot(
        &self->originals, content_hash(&self->contents->files[number]), can_share, &key);
    if (*slot == NO_NUMBER) {
        *slot = number;
    }
    return *slot;
}

static void share_blocks_and_tally(content_packer *self)
{
    pack_contents *const contents = self->contents;
    for (uint32_t i = 0; i < self->source->count; i++) {
        larder_file *const file = &contents->files[i];
        tally_add(&contents->all, file->size);
        if (file->flags & LARDER_FILE_LOOSE) {
            tally_add(&contents->loose, file->size);
            contents->shipped[i] = file->size;
        } else if (file->first_block == NO_NUMBER) {
            const larder_file *const original = &contents->files[original_of(self, i)];
            file->first_block = original->first_block;
            file->block_count = original->block_count;
            tally_add(&contents->duplicates, file->size);
        }
    }
    contents->block_count = cli_writer_block_count(self->writer);
}

/* ---- Planning -------------------------------------------------------------------------------- */

/* Adds an item to the last job if it belongs and fits there, and otherwise to the new one given. */
static void plan_item(content_packer *self, pack_job item)
{
    pack_job *const last = self->job_count > 0 ? &self->jobs[self->job_count - 1] : NULL;
    if (last != NULL && last->cuts == item.cuts && last->treatment == item.treatment &&
        last->count < MOST_FILES_A_JOB && last->size + item.size <= PACK_JOB_SIZE) {
        last->count++;
        last->size += item.size;
        return;
    }
    self->jobs = cli_grow(self->jobs, &self->job_capacity, self->job_count + 1, sizeof item);
    self->jobs[self->job_count++] = item;
}

static void plan_file(content_packer *self, uint32_t number)
{
    const pack_treatment treatment = (pack_treatment)self->layout->treatments[number];
    const source_file *const from = &self->source->files[number];
    larder_file *const file = &self->contents->files[number];
    *file = (larder_file){
        .path = from->path,
        .path_length = (uint32_t)strlen(from->path),
        .flags = treatment == TREAT_LEAVE_LOOSE ? LARDER_FILE_LOOSE : 0,
        .size = from->size,
        /* Until it is written, which a duplicate never is. */
        .first_block = treatment != TREAT_LEAVE_LOOSE && from->size > 0 ? NO_NUMBER : 0,
    };
    if (file->size <= PACK_JOB_SIZE) {
        plan_item(self, (pack_job){self->small_count, 1, (uint32_t)file->size, treatment, NULL, 0});
        self->order[self->small_count++] = number;
        return;
    }
    const file_cuts *const cuts = large_files_find(&self->large, number);
    file->content = cuts->content;
    self->contents->suspects[number] = (uint8_t)cuts->suspect;
    if (treatment == TREAT_LEAVE_LOOSE || original_of(self, number) != number) {
        return;
    }
    file->block_count = (uint32_t)cuts->count;
    uint64_t start = 0;
    for (uint32_t i = 0; i < cuts->count; start += cuts->sizes[i++]) {
        plan_item(self, (pack_job){i, 1, cuts->sizes[i], treatment, cuts, start});
    }
}

/* ---- Encoding, on any thread ----------------------------------------------------------------- */

static void encode_block(content_packer *self, const cli_job *job, size_t offset, uint64_t start,
                         size_t size)
{
    job_result *const result = &self->results[job->slot];
    uint8_t *const bytes = result->bytes + offset;
    ready_block ready = {.block = {.offset = offset,
                                   .start = start,
                                   .hash = larder_hash64(bytes, size),
                                   .stored_size = (uint32_t)size,
                                   .size = (uint32_t)size,
                                   .codec = LARDER_CODEC_KEPT}};
    if (self->jobs[job->number].treatment == TREAT_COMPRESS) {
        encoder_encode(self->encoder, job->thread, &ready.block, bytes, &ready.reused);
    }
    result->blocks = cli_grow(result->blocks, &result->capacity, result->count + 1, sizeof ready);
    result->blocks[result->count++] = ready;
}

static larder_status encode_large(content_packer *self, const cli_job *job, larder_error *error)
{
    const pack_job *const plan = &self->jobs[job->number];
    const larder_status status =
        source_read(self->source, &self->source->files[plan->cuts->number], plan->start,
                    self->results[job->slot].bytes, plan->size, error);
    size_t offset = 0;
    for (uint32_t i = plan->first; status == LARDER_OK && i < plan->first + plan->count; i++) {
        encode_block(self, job, offset, plan->start + offset, plan->cuts->sizes[i]);
        offset += plan->cuts->sizes[i];
    }
    return status;
}

static larder_status encode_small(content_packer *self, const cli_job *job, uint32_t number,
                                  size_t offset, larder_error *error)
{
    larder_file *const file = &self->contents->files[number];
    uint8_t *const bytes = self->results[job->slot].bytes + offset;
    const size_t size = (size_t)file->size;
    const larder_status status =
        source_read(self->source, &self->source->files[number], 0, bytes, size, error);
    if (status != LARDER_OK) {
        return status;
    }
    larder_hasher hasher;
    larder_hasher_begin(&hasher);
    larder_hasher_add(&hasher, bytes, size);
    file->content = larder_hasher_end(&hasher);
    self->contents->suspects[number] = (uint8_t)suspect_by_contents(bytes, size);
    for (size_t start = 0; start < size && !(file->flags & LARDER_FILE_LOOSE);) {
        const size_t length = larder_cut_block(bytes + start, size - start);
        encode_block(self, job, offset + start, start, length);
        file->block_count++;
        start += length;
    }
    return LARDER_OK;
}

static larder_status encode_job(void *user, const cli_job *job, larder_error *error)
{
    content_packer *const self = user;
    const pack_job *const plan = &self->jobs[job->number];
    job_result *const result = &self->results[job->slot];
    if (result->bytes == NULL) {
        result->bytes = cli_allocate(PACK_JOB_SIZE, 1);
    }
    result->count = 0;
    larder_status status = cli_check_interrupt(self->options->output, error);
    if (status == LARDER_OK && plan->cuts != NULL) {
        return encode_large(self, job, error);
    }
    size_t offset = 0;
    for (uint32_t i = plan->first; status == LARDER_OK && i < plan->first + plan->count; i++) {
        status = encode_small(self, job, self->order[i], offset, error);
        offset += (size_t)self->source->files[self->order[i]].size;
    }
    return status;
}

/* ---- Writing, in order ----------------------------------------------------------------------- */

static larder_status write_blocks(content_packer *self, uint32_t number, const job_result *result,
                                  size_t first, size_t count, larder_error *error)
{
    larder_status status = LARDER_OK;
    for (size_t i = first; status == LARDER_OK && i < first + count; i++) {
        const larder_block *const block = &result->blocks[i].block;
        if (block->start == 0) {
            self->contents->files[number].first_block = cli_writer_block_count(self->writer);
        }
        self->contents->shipped[number] += block->stored_size;
        self->contents->reused_blocks += result->blocks[i].reused;
        status = cli_writer_append(self->writer, block, result->bytes + block->offset,
                                   block->stored_size, error);
    }
    return status;
}

static larder_status write_job(void *user, const cli_job *job, larder_error *error)
{
    content_packer *const self = user;
    const pack_job *const plan = &self->jobs[job->number];
    const job_result *const result = &self->results[job->slot];
    const larder_file *const files = self->contents->files;
    cli_progress("packing", job->number, self->job_count);
    if (plan->cuts != NULL) {
        return write_blocks(self, plan->cuts->number, result, 0, result->count, error);
    }
    for (uint32_t i = plan->first; i < plan->first + plan->count; i++) {
        number_table_prefetch(&self->originals, content_hash(&files[self->order[i]]));
    }
    larder_status status = LARDER_OK;
    size_t next = 0;
    for (uint32_t i = plan->first; status == LARDER_OK && i < plan->first + plan->count; i++) {
        const larder_file *const file = &files[self->order[i]];
        if (file->block_count > 0 && original_of(self, self->order[i]) == self->order[i]) {
            status = write_blocks(self, self->order[i], result, next, file->block_count, error);
        }
        next += file->block_count;
    }
    return status;
}

static larder_status run_jobs(content_packer *self, larder_error *error)
{
    const size_t threads = (size_t)self->options->jobs;
    const size_t slot_count = cli_slot_count(threads);
    self->results = cli_allocate(slot_count, sizeof *self->results);
    const cli_work work = {self->job_count, threads, encode_job, write_job, self};
    const larder_status status = cli_run_jobs(&work, error);
    for (size_t i = 0; i < slot_count; i++) {
        free(self->results[i].bytes);
        free(self->results[i].blocks);
    }
    free(self->results);
    return status;
}

larder_status contents_write(const pack_options *options, const pack_source *source,
                             const pack_layout *layout, pack_encoder *encoder, cli_writer *writer,
                             pack_contents *contents, larder_error *error)
{
    *contents = (pack_contents){.files = cli_allocate(source->count, sizeof(larder_file)),
                                .shipped = cli_allocate(source->count, sizeof(uint64_t)),
                                .suspects = cli_allocate(source->count, 1)};
    content_packer self = {
        .options = options,
        .source = source,
        .layout = layout,
        .writer = writer,
        .encoder = encoder,
        .contents = contents,
        .originals = number_table_for(source->count),
        .order = cli_allocate(source->count, sizeof *self.order),
    };
    larder_status status = large_files_read(options, source, &self.large, error);
    if (status == LARDER_OK) {
        for (size_t i = 0; i < source->count; i++) {
            plan_file(&self, layout->files[i]);
        }
        status = run_jobs(&self, error);
    }
    if (status == LARDER_OK) {
        share_blocks_and_tally(&self);
    }
    large_files_release(&self.large);
    free(self.jobs);
    free(self.order);
    free(self.originals.slots);
    return status;
}

void contents_release(pack_contents *contents)
{
    free(contents->files);
    free(contents->shipped);
    free(contents->suspects);
    contents->files = NULL;
    contents->shipped = NULL;
    contents->suspects = NULL;
}
