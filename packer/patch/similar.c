/* A file's sketch is a few of the hashes of its runs of 32 bytes: the least of each class. Files
 * that share most runs share most of those, wherever the runs lie. */
#include "similar.h"

#include <string.h>

enum { HEAD_SIZE = 48 * 1024, FEATURES = 8, MOST_VOTES_OF_FEATURE = 16 };

#define NO_FEATURE UINT64_MAX

typedef struct cli_feature {
    uint64_t hash;
    const larder_file *file;
} cli_feature;

/* A file that cannot be read has no features. Whatever needs its bytes will say why. */
static void sketch(const cli_similar *self, file_reader *reader, const larder_file *file,
                   uint64_t features[FEATURES])
{
    memset(features, 0xFF, FEATURES * sizeof *features);
    const size_t size = larder_least(file->size, HEAD_SIZE);
    larder_error ignored;
    if (file_reader_range(reader, file, 0, self->head, size, &ignored) != LARDER_OK) {
        return;
    }
    uint64_t rolling = 0;
    for (size_t at = 0; at < size; at++) {
        rolling = (rolling << 2) + (self->head[at] + 1U) * UINT64_C(0x9E3779B97F4A7C15);
        const uint64_t hash = (rolling ^ rolling >> 32) * UINT64_C(0xD6E8FEB86659FD93);
        uint64_t *const least = &features[(hash >> 32) % FEATURES];
        *least = hash < *least ? hash : *least;
    }
}

static int by_file(const void *left, const void *right)
{
    const larder_file *const a = *(const larder_file *const *)left;
    const larder_file *const b = *(const larder_file *const *)right;
    return (a > b) - (a < b);
}

static int by_hash_then_file(const void *left, const void *right)
{
    const cli_feature *const a = left;
    const cli_feature *const b = right;
    return a->hash != b->hash ? (a->hash > b->hash) - (a->hash < b->hash)
                              : by_file(&a->file, &b->file);
}

static void sketch_older_files(cli_similar *self)
{
    const size_t *const counts = self->changes->counts;
    self->head = cli_allocate(HEAD_SIZE, 1);
    self->features =
        cli_allocate((counts[CLI_REMOVED] + counts[CLI_CHANGED]) * FEATURES, sizeof(cli_feature));
    for (size_t i = 0; i < self->changes->file_count; i++) {
        const cli_change *const change = &self->changes->files[i];
        if (change->kind != CLI_REMOVED && change->kind != CLI_CHANGED) {
            continue;
        }
        uint64_t features[FEATURES];
        sketch(self, self->older, change->before, features);
        for (size_t j = 0; j < FEATURES; j++) {
            if (features[j] != NO_FEATURE) {
                self->features[self->count++] = (cli_feature){features[j], change->before};
            }
        }
    }
    qsort(self->features, self->count, sizeof(cli_feature), by_hash_then_file);
}

static size_t first_with_hash(const cli_similar *self, uint64_t hash)
{
    size_t low = 0;
    for (size_t high = self->count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (self->features[middle].hash < hash) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

static const larder_file *most_frequent(const larder_file **votes, size_t count)
{
    qsort((void *)votes, count, sizeof(const larder_file *), by_file);
    const larder_file *best = NULL;
    for (size_t i = 0, run = 0, longest = 0; i < count; i++) {
        run = i > 0 && votes[i] == votes[i - 1] ? run + 1 : 1;
        if (run > longest) {
            longest = run;
            best = votes[i];
        }
    }
    return best;
}

const larder_file *cli_find_similar(cli_similar *similar, const larder_file *file)
{
    if (similar->head == NULL) {
        sketch_older_files(similar);
    }
    if (similar->count == 0) {
        return NULL;
    }
    uint64_t features[FEATURES];
    sketch(similar, similar->newer, file, features);
    const larder_file *votes[FEATURES * MOST_VOTES_OF_FEATURE];
    size_t count = 0;
    for (size_t i = 0; i < FEATURES; i++) {
        const size_t first = first_with_hash(similar, features[i]);
        const size_t end = larder_least(first + MOST_VOTES_OF_FEATURE, similar->count);
        for (size_t j = first; j < end && similar->features[j].hash == features[i]; j++) {
            votes[count++] = similar->features[j].file;
        }
    }
    return most_frequent(votes, count);
}

void cli_similar_release(cli_similar *similar)
{
    free(similar->head);
    free(similar->features);
}
