/* Files that are hardly ever meant to ship. */
#ifndef LARDER_PACKER_PACK_SUSPECTS_H
#define LARDER_PACKER_PACK_SUSPECTS_H

#include "pack_source.h"

/* Of two signs, the later one counts. */
typedef enum suspect_kind {
    SUSPECT_NONE,
    SUSPECT_LEFTOVER,
    SUSPECT_PACK,
    SUSPECT_LFS_POINTER,
    SUSPECT_CREDENTIAL,
    SUSPECT_KINDS
} suspect_kind;

/* Judges a file by its bytes: all of them, or the start of a large one. From any thread. */
suspect_kind suspect_by_contents(const uint8_t *bytes, size_t size);
/* Refuses, or warns of, the files that their contents or their names give away, unless --ship
 * matches them. `by_contents` has a suspect_kind for each of the source's files. */
larder_status suspects_judge(const pack_options *options, const pack_source *source,
                             const uint8_t *by_contents, larder_error *error);

#endif
