/* Which file a name found, and which bytes that had. */
#ifndef LARDER_RUNTIME_WATCH_VERSION_H
#define LARDER_RUNTIME_WATCH_VERSION_H

#include "../context/context.h"

/* A larger file on disk is not read to be compared: it counts as changed when it is written. */
enum { LARDER_MOST_BYTES_COMPARED = 16 << 20 };

/* Zeroes for a miss. */
typedef struct larder_file_version {
    char *path;
    char *disk_path; /* NULL unless it is a file of its own, which may be edited */
    bool has_hash;
    larder_hash hash;
    larder_os_info stamp;
} larder_file_version;

/* All but the contents of a file on disk. Release it after a failure too. */
larder_status larder_version_of(larder_context *context, const larder_asset *asset,
                                larder_file_version *version, larder_error *error);
/* Those contents. It uses little stack, since it runs inside a lookup. */
larder_status larder_version_read(larder_context *context, larder_file_version *version,
                                  larder_error *error);
void larder_version_release(larder_context *context, larder_file_version *version);

bool larder_versions_share_path(const larder_file_version *a, const larder_file_version *b);
bool larder_versions_share_bytes(const larder_file_version *older,
                                 const larder_file_version *newer);

#endif
