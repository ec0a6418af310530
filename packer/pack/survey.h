/* A first read of each large file, for its content hash and its cuts. With those, a copy is known
 * before any of it is written, and threads can share the compressing of one file. */
#ifndef LARDER_PACKER_PACK_SURVEY_H
#define LARDER_PACKER_PACK_SURVEY_H

#include "../../common/index.h"
#include "source.h"

/* The most that one job reads. A file is large if it is larger. */
enum { PACK_JOB_SIZE = 2 * LARDER_MAX_BLOCK };

typedef struct file_cuts {
    uint32_t number; /* of the file */
    larder_hash content;
    uint32_t *sizes; /* of its blocks */
    size_t count;
} file_cuts;

typedef struct pack_survey {
    file_cuts *files; /* by rising number */
    size_t count;
} pack_survey;

/* Release it after a failure too. */
larder_status survey_large_files(const cli_arguments *arguments, const pack_source *source,
                                 pack_survey *survey, larder_error *error);
const file_cuts *survey_find(const pack_survey *survey, uint32_t number);
void survey_release(pack_survey *survey);

#endif
