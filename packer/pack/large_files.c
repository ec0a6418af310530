/* Hashing and cutting large files, one file a job, through a window of fixed size. */
#include "large_files.h"

#include <string.h>

#include "../../common/hash.h"
#include "../support/interrupt.h"
#include "../support/message.h"
#include "../support/workers.h"
#include "../write/cut.h"

enum { WINDOW_SIZE = 3 * LARDER_MAX_BLOCK };

typedef struct first_reader {
    const char *output;
    const pack_source *source;
    large_files *large;
    larder_os_mutex progress_mutex;
    uint64_t bytes_done;
    uint64_t bytes_total;
} first_reader;

static void show_progress(first_reader *self, size_t bytes)
{
    larder_os_lock(&self->progress_mutex);
    self->bytes_done += bytes;
    cli_progress("hashing large files", self->bytes_done, self->bytes_total);
    larder_os_unlock(&self->progress_mutex);
}

/* Cuts what can be cut without seeing further, and returns the bytes that are left over. */
static size_t cut_window(file_cuts *cuts, size_t *capacity, uint8_t *window, size_t held,
                         bool is_last)
{
    const uint8_t *next = window;
    while (held >= (is_last ? 1 : LARDER_MAX_BLOCK)) {
        const size_t size = larder_cut_block(next, held);
        cuts->sizes = cli_grow(cuts->sizes, capacity, cuts->count + 1, sizeof *cuts->sizes);
        cuts->sizes[cuts->count++] = (uint32_t)size;
        next += size;
        held -= size;
    }
    memmove(window, next, held);
    return held;
}

static larder_status read_large_file(void *user, const cli_job *job, larder_error *error)
{
    first_reader *const self = user;
    file_cuts *const cuts = &self->large->files[job->number];
    const source_file *const file = &self->source->files[cuts->number];
    uint8_t *const window = cli_require(malloc(WINDOW_SIZE));
    larder_hasher hasher;
    larder_hasher_begin(&hasher);

    larder_status status = LARDER_OK;
    size_t held = 0;
    size_t capacity = 0;
    for (uint64_t offset = 0; status == LARDER_OK && offset < file->size;) {
        const uint64_t left = file->size - offset;
        const size_t size = left < WINDOW_SIZE - held ? (size_t)left : WINDOW_SIZE - held;
        status = source_read(self->source, file, offset, window + held, size, error);
        if (status == LARDER_OK) {
            if (offset == 0) {
                cuts->suspect = suspect_by_contents(window, size);
            }
            larder_hasher_add(&hasher, window + held, size);
            offset += size;
            held = cut_window(cuts, &capacity, window, held + size, size == left);
            show_progress(self, size);
            status = cli_check_interrupt(self->output, error);
        }
    }
    cuts->content = larder_hasher_end(&hasher);
    free(window);
    return status;
}

larder_status large_files_read(const pack_options *options, const pack_source *source,
                               large_files *large, larder_error *error)
{
    first_reader self = {.output = options->output, .source = source, .large = large};
    size_t capacity = 0;
    *large = (large_files){0};
    for (uint32_t i = 0; i < source->count; i++) {
        if (source->files[i].size > PACK_JOB_SIZE) {
            large->files = cli_grow(large->files, &capacity, large->count + 1, sizeof(file_cuts));
            large->files[large->count++] = (file_cuts){.number = i};
            self.bytes_total += source->files[i].size;
        }
    }
    const cli_work work = {large->count, (size_t)options->jobs, read_large_file, NULL, &self};
    larder_os_mutex_init(&self.progress_mutex);
    const larder_status status = cli_run_jobs(&work, error);
    larder_os_mutex_destroy(&self.progress_mutex);
    return status;
}

static int compare_numbers(const void *key, const void *cuts)
{
    const uint32_t a = *(const uint32_t *)key;
    const uint32_t b = ((const file_cuts *)cuts)->number;
    return (a > b) - (a < b);
}

const file_cuts *large_files_find(const large_files *large, uint32_t number)
{
    return bsearch(&number, large->files, large->count, sizeof(file_cuts), compare_numbers);
}

void large_files_release(large_files *large)
{
    for (size_t i = 0; i < large->count; i++) {
        free(large->files[i].sizes);
    }
    free(large->files);
}
