/* What each file adds to a pack: read from the pack, or estimated for a directory. */
#include "report.h"

#include <zstd.h>

#include "../../common/hash.h"
#include "../options.h"
#include "../workers.h"

/* A larger file is judged by its start. */
enum { SAMPLE_SIZE = 4 * 1024 * 1024, FILES_PER_JOB = 32 };

typedef struct estimator {
    const inventory *assets;
    uint64_t *sizes;
    ZSTD_CCtx **compressors; /* one a thread */
} estimator;

static uint64_t estimate(const inventory *assets, const inventory_file *file, ZSTD_CCtx *compressor)
{
    larder_bytes sample;
    if (inventory_read(assets, file, SAMPLE_SIZE, &sample, NULL) != LARDER_OK) {
        return file->size;
    }
    /* The packer keeps a file raw unless compression saves 3%, so more room is no use. */
    const size_t room = sample.size * 97 / 100;
    void *compressed = cli_allocate(room, 1);
    const size_t size = ZSTD_compressCCtx(compressor, compressed, room, sample.data, sample.size,
                                          CLI_DEFAULT_LEVEL);
    free(compressed);
    free(sample.data);
    if (ZSTD_isError(size)) {
        return file->size;
    }
    return file->size / sample.size * size + file->size % sample.size * size / sample.size;
}

static larder_status estimate_some(void *user, const cli_job *job, larder_error *error)
{
    (void)error;
    const estimator *work = user;
    const size_t first = job->number * FILES_PER_JOB;
    for (size_t i = first; i < first + FILES_PER_JOB && i < work->assets->files.count; i++) {
        if (work->sizes[i] > 0) {
            work->sizes[i] = estimate(work->assets, &work->assets->files.items[i],
                                      work->compressors[job->thread]);
        }
    }
    return LARDER_OK;
}

static larder_status show_progress(void *user, const cli_job *job, larder_error *error)
{
    (void)error;
    const estimator *work = user;
    cli_progress("measuring", job->number * FILES_PER_JOB, work->assets->files.count);
    return LARDER_OK;
}

static larder_status estimate_all(estimator *work, size_t thread_count, larder_error *error)
{
    work->compressors = cli_allocate(thread_count, sizeof(ZSTD_CCtx *));
    for (size_t i = 0; i < thread_count; i++) {
        work->compressors[i] = cli_require(ZSTD_createCCtx());
    }
    const cli_work jobs = {
        .job_count = (work->assets->files.count + FILES_PER_JOB - 1) / FILES_PER_JOB,
        .thread_count = thread_count,
        .run = estimate_some,
        .take = show_progress,
        .user = work,
    };
    const larder_status status = cli_run_jobs(&jobs, error);
    cli_progress_end();
    for (size_t i = 0; i < thread_count; i++) {
        ZSTD_freeCCtx(work->compressors[i]);
    }
    free(work->compressors);
    return status;
}

static bool is_first_copy(table *seen, const inventory_file *file)
{
    if (!file->has_content) {
        return true;
    }
    char content[LARDER_HASH_HEX_SIZE];
    larder_hash_hex(&file->content, content);
    return table_insert(seen, content);
}

larder_status report_packed_sizes(const inventory *assets, size_t thread_count, uint64_t *sizes,
                                  larder_error *error)
{
    table seen = {0};
    for (size_t i = 0; i < assets->files.count; i++) {
        const inventory_file *file = &assets->files.items[i];
        sizes[i] = !file->excluded && is_first_copy(&seen, file) ? file->stored_size : 0;
    }
    table_release(&seen);

    estimator work = {.assets = assets, .sizes = sizes};
    return assets->input.is_pack ? LARDER_OK : estimate_all(&work, thread_count, error);
}
