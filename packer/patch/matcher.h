/* Finding the runs of a block that an older file has too. */
#ifndef LARDER_PACKER_PATCH_MATCHER_H
#define LARDER_PACKER_PATCH_MATCHER_H

#include "file_reader.h"

typedef struct cli_match {
    uint64_t offset; /* in the older file */
    size_t at;       /* in the block */
    size_t size;
} cli_match;

/* Starts as {.reader = ...}, those of the older files. */
typedef struct cli_matcher {
    file_reader *reader;

    /* A part of one file. */
    const larder_file *file;
    uint64_t start;
    uint8_t *window;
    size_t size;
    size_t capacity;

    /* Samples of the window by their hash, as 1 + their number. */
    bool is_indexed;
    unsigned hash_bits;
    uint32_t *latest;
    uint32_t *earlier;

    cli_match *matches; /* the result, in the block's order */
    size_t count;
    size_t match_capacity;
} cli_matcher;

/* `expected` is where the block would lie in `older` if nothing had moved since the last match. */
larder_status cli_find_matches(cli_matcher *matcher, const larder_file *older, uint64_t expected,
                               const uint8_t *block, size_t size, larder_error *error);
void cli_matcher_release(cli_matcher *matcher);

#endif
