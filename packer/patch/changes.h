/* What differs between two packs. */
#ifndef LARDER_PACKER_PATCH_CHANGES_H
#define LARDER_PACKER_PATCH_CHANGES_H

#include "../support/message.h"
#include "compared.h"

typedef enum cli_change_kind {
    CLI_ADDED,
    CLI_CHANGED, /* in its bytes, or in being loose or kept raw */
    CLI_REMOVED,
    CLI_MOVED,
    CLI_VACATED, /* the path that a file moved from */
    CLI_CHANGE_KINDS
} cli_change_kind;

/* What became of one path. */
typedef struct cli_change {
    cli_change_kind kind;
    const char *path;
    const larder_file *before; /* NULL if added; of a move, at its old path */
    const larder_file *after;  /* NULL if removed or vacated */
} cli_change;

typedef struct cli_pair_change {
    const char *name;
    const char *before; /* the target, or NULL */
    const char *after;
} cli_pair_change;

/* Each list is in byte order. It points into the compared packs. */
typedef struct cli_changes {
    cli_change *files;
    size_t file_count;
    size_t counts[CLI_CHANGE_KINDS];
    cli_pair_change *pairs[LARDER_MAPS];
    size_t pair_counts[LARDER_MAPS];
    bool search_paths;
    bool resolutions;
    bool ignore_case;
} cli_changes;

cli_changes cli_find_changes(const cli_versions *versions);
void cli_release_changes(cli_changes *changes);

/* "added" and so on. */
const char *cli_change_name(cli_change_kind kind);
/* "2 files added, 1 file moved", or "no differences". Release it with free(). */
char *cli_summarise_changes(const cli_changes *changes);

#endif
