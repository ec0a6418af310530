/* Reading an archive once through, into a list of its members and a file of their bytes. */
#ifndef LARDER_PACKER_PACK_ARCHIVE_MEMBERS_H
#define LARDER_PACKER_PACK_ARCHIVE_MEMBERS_H

#include "../platform/tool.h"
#include "../support/allocate.h"

typedef struct archive_member {
    const char *path; /* collapsed; a directory's ends in '/' */
    const char *link; /* the target, if it is a link */
    uint64_t size;
    uint64_t offset;
    bool is_hard_link; /* and so `link` is a member's path */
    bool is_special;
} archive_member;

typedef struct archive_members {
    archive_member *items; /* in the archive's order */
    size_t count;
    size_t capacity;
    cli_arena strings;
} archive_members;

/* The scratch file is a draft that is never committed. `charset` may be NULL. The caller frees the
 * members, even on a failure. */
larder_status archive_members_extract(const char *path, const char *charset,
                                      larder_os_draft *scratch, archive_members *members,
                                      larder_error *error);

#endif
