/* Where the loose files of a patched layer lie in the cache.
 *
 * They are extracted in *sets*, each to CACHE/loose/KEY/VERSION/PATH. A set is one file, or a
 * folder with a page in it, which needs its neighbours beside it. KEY is a hash of the set's path
 * and VERSION one of its contents, so a copy serves every patch that leaves it alone, and the other
 * versions of a set are found in one directory. */
#ifndef LARDER_RUNTIME_READ_COPIES_H
#define LARDER_RUNTIME_READ_COPIES_H

#include "../context/context.h"

typedef struct larder_copy_set {
    larder_name path; /* a folder's is empty or ends in '/' */
    bool is_deep;     /* it takes in subfolders */
    larder_hash version;
} larder_copy_set;

typedef struct larder_copies {
    const char *cache; /* ends in '/' */
    size_t folder_count;
    larder_copy_set folders[]; /* in the order of their paths */
} larder_copies;

/* Whether the program that opens such a file goes on to open others by relative names. */
bool larder_is_page(larder_name path);

/* Sets the layer's `copies`, if its patch touches loose files. */
larder_status larder_plan_copies(const larder_context *context, larder_mounted *layer,
                                 larder_error *error);

/* The set of the loose file or the folder at this path. False if it is not extracted. */
bool larder_find_copy_set(const larder_mounted *layer, larder_name path, larder_copy_set *set);
/* Goes through a set's files. The cursor starts as {.catalog = ...}. */
larder_listed larder_copy_set_next(const larder_copy_set *set, larder_cursor *cursor);
/* The directory to which a file's path is appended. */
bool larder_copy_set_directory(const larder_copies *copies, const larder_copy_set *set,
                               larder_path *path);
/* Removes the set's other versions, but for those of mounted layers. The caller holds a pin. */
void larder_remove_old_copies(const larder_context *context, const larder_copies *copies,
                              const larder_copy_set *set);

/* Whether the game gets a copy in place of the root's file, and of which set. That is so for a file
 * that the patch carries, and for a page in a set. */
bool larder_is_extracted(const larder_asset *asset, larder_copy_set *set);
/* Where that copy is. False for any other asset. */
bool larder_extracted_path(const larder_asset *asset, larder_path *path);
/* The reverse: whether a clean absolute name has that form, and the path in it. */
bool larder_is_extracted_path(const larder_state *state, larder_name name, larder_name *path);

#endif
