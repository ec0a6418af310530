/* Live files: those on disk, and those that a virtual root serves. Paths here are absolute. */
#ifndef LARDER_RUNTIME_STORAGE_DISK_H
#define LARDER_RUNTIME_STORAGE_DISK_H

#include "../../common/names.h"
#include "case_cache.h"
#include "source.h"

typedef struct larder_disk {
    larder_virtual_root callbacks;
    larder_name virtual_name; /* what starts with it goes to the callbacks; may be empty */
    larder_case_cache cases;
} larder_disk;

bool larder_disk_is_virtual(const larder_disk *disk, const char *path);

larder_status larder_disk_stat(const larder_disk *disk, const char *path, larder_os_info *info,
                               larder_error *error);
larder_status larder_disk_open(const larder_disk *disk, const char *path, larder_source *source,
                               larder_error *error);
larder_status larder_disk_list(const larder_disk *disk, const char *path, larder_entry_fn add,
                               void *sink, larder_error *error);

/* Makes the directories above a file, which is not in a virtual root. */
larder_status larder_make_parent(const larder_path *path, larder_error *error);
/* Writes a whole file through a draft with these larder_draft_flags, and so in one step. */
larder_status larder_replace_file(const char *path, unsigned flags, const void *data, size_t size,
                                  larder_error *error);
/* The content hash, read through a buffer of any size. `label` and `path` are for the error. */
larder_status larder_source_hash(const larder_source *source, const char *label, void *buffer,
                                 size_t buffer_size, larder_hash *hash, larder_error *error);
larder_status larder_hash_open_file(const larder_os_file *file, const char *path, void *buffer,
                                    size_t buffer_size, larder_hash *hash, larder_error *error);

typedef struct larder_disk_query {
    larder_kind kind;
    size_t trusted; /* the bytes of the path that are taken as they are; they end in '/' */
    bool fold_case;
} larder_disk_query;

/* Seeks a file or directory in its exact case, whatever the disk makes of case. When folding, it
 * rewrites `path` with the first spelling in byte order. A miss leaves `error` alone. */
larder_status larder_disk_find(larder_disk *disk, larder_disk_query query, larder_path *path,
                               larder_os_info *info, larder_error *error);

#endif
