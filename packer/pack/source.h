/* The files to pack: a sorted list, and reads that notice a file changing under them. */
#ifndef LARDER_PACKER_PACK_SOURCE_H
#define LARDER_PACKER_PACK_SOURCE_H

#include "../platform/tool.h"
#include "options.h"

/* Some files, summed up. */
typedef struct file_tally {
    uint64_t count;
    uint64_t bytes;
} file_tally;

static inline void tally_add(file_tally *tally, uint64_t size)
{
    tally->count++;
    tally->bytes += size;
}

typedef struct source_file {
    const char *path;    /* NFC */
    const char *spelled; /* as the source has it: the same pointer, unless it differs */
    uint64_t size;
    uint64_t stamp; /* on disk, as larder_os_entry has it; in an archive, the offset in the scratch
                       file */
    bool is_replaced; /* by source_replace, and then `stamp` is an offset in `replacements` */
} source_file;

typedef struct pack_source {
    const char *label;  /* SOURCE as typed, and then --folder */
    source_file *files; /* in the byte order of their paths */
    size_t count;
    size_t capacity;
    cli_arena strings;
    bool *exclude_matched;         /* for each --exclude, whether the walk met a match */
    struct archive_tree *archive;  /* NULL for a directory */
    larder_os_draft *replacements; /* never committed; NULL until there is one */
} pack_source;

/* Takes out the files whose flag is false, and tallies them. The others get new numbers. */
file_tally source_narrow(pack_source *source, const bool *kept);
/* Frees the list of files. A copy of a record can still be read, until source_close. */
void source_drop_list(pack_source *source);
void source_close(pack_source *source);

/* Gives a file other bytes, which wait beside `output`. From one thread at a time. */
larder_status source_replace(pack_source *source, source_file *file, const char *output,
                             const void *bytes, size_t size, larder_error *error);

/* Reads part of a file, from any thread. */
larder_status source_read(const pack_source *source, const source_file *file, uint64_t offset,
                          void *buffer, size_t size, larder_error *error);
/* Reads all of a file, from any thread, and writes it to `copy` unless that is NULL. An interrupt
 * is a failure that names `output`. */
larder_status source_hash(const pack_source *source, const source_file *file, const char *output,
                          larder_os_draft *copy, larder_hash *content, larder_error *error);
/* Describes a file that is no longer what the walk saw. */
larder_status source_changed(const pack_source *source, const source_file *file,
                             larder_error *error);

/* SOURCE, then `spelled`. It names a file to the user, and to the system unless in an archive. */
larder_status source_full_path(const pack_source *source, const char *spelled, larder_path *path,
                               larder_error *error);

/* Whether any file lies under a directory, which is a path. */
bool source_has_directory(const pack_source *source, const char *directory);

#endif
