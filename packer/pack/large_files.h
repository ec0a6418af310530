/* A first read of each large file, for its content hash and its cuts. With those, a copy is known
 * before any of it is written, and threads can share the compressing of one file. */
#ifndef LARDER_PACKER_PACK_LARGE_FILES_H
#define LARDER_PACKER_PACK_LARGE_FILES_H

#include "../../common/format/index.h"
#include "pack_source.h"
#include "suspects.h"

/* The most that one job reads. A file is large if it is larger. */
enum { PACK_JOB_SIZE = 2 * LARDER_MAX_BLOCK };

typedef struct file_cuts {
    uint32_t number; /* of the file */
    larder_hash content;
    suspect_kind suspect;
    uint32_t *sizes; /* of its blocks */
    size_t count;
} file_cuts;

typedef struct large_files {
    file_cuts *files; /* by rising number */
    size_t count;
} large_files;

/* Release it after a failure too. */
larder_status large_files_read(const pack_options *options, const pack_source *source,
                               large_files *large, larder_error *error);
const file_cuts *large_files_find(const large_files *large, uint32_t number);
void large_files_release(large_files *large);

#endif
