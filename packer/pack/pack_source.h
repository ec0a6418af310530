/* The files to pack: a sorted list, and reads that notice a file changing under them. */
#ifndef LARDER_PACKER_PACK_PACK_SOURCE_H
#define LARDER_PACKER_PACK_PACK_SOURCE_H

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
    uint64_t stamp;   /* as larder_os_entry has it; of an archive, an offset in its scratch file */
    bool is_replaced; /* by source_replace, and then `stamp` is an offset in `replacements` */
    uint32_t tree;
} source_file;

/* One SOURCE. */
typedef struct source_tree {
    const char *label;            /* as typed, and then --folder */
    struct archive_tree *archive; /* NULL for a directory */
} source_tree;

/* All the trees as one. */
typedef struct pack_source {
    const char *label; /* theirs, with " + " between them */
    LIST_OF(source_tree) trees;
    source_file *files; /* in the byte order of their paths */
    size_t count;
    size_t capacity;
    size_t hidden_count; /* of the files that a later tree hides */
    cli_arena strings;
    larder_os_draft *replacements; /* never committed; NULL until there is one */
    bool *exclude_matched;         /* for each --exclude, whether the walk met a match */
    table directories;             /* with --loose-to: the identity of each that was listed */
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

/* Its SOURCE, then `spelled`. That names it to the user, and to the system unless in an archive. */
larder_status source_full_path(const pack_source *source, const source_file *file,
                               larder_path *path, larder_error *error);
/* The start of a file's path, for a message: behind its SOURCE if there are several. Release it
 * with free(). */
char *source_shown_path(const pack_source *source, const source_file *file, size_t length);

/* With --loose-to, the walk notes each directory, so that no copy replaces a file in one. */
void source_note_directory(pack_source *source, const larder_os_entry *directory);
bool source_holds(const pack_source *source, const char *path_on_disk);

/* Some file that lies under a directory, which is a path; or NULL. */
const source_file *source_file_under(const pack_source *source, const char *directory);

#endif
