/* Finding the file that a new one was made from, when it was both moved and edited. */
#ifndef LARDER_PACKER_PATCH_SIMILAR_H
#define LARDER_PACKER_PATCH_SIMILAR_H

#include "changes.h"
#include "file_reader.h"

/* Starts as {.older = ..., .newer = ..., .changes = ...}. */
typedef struct cli_similar {
    file_reader *older;
    file_reader *newer;
    const cli_changes *changes;
    uint8_t *head; /* NULL until the older files have been sketched */
    struct cli_feature *features;
    size_t count;
} cli_similar;

/* Of the older files that were removed or changed, the one that starts most like `file`, or NULL.
 */
const larder_file *cli_find_similar(cli_similar *similar, const larder_file *file);
void cli_similar_release(cli_similar *similar);

#endif
