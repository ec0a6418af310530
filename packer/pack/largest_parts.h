/* What takes the most room in a bundle, for one that is over its --max-size. */
#ifndef LARDER_PACKER_PACK_LARGEST_PARTS_H
#define LARDER_PACKER_PACK_LARGEST_PARTS_H

#include "../../common/format/index.h"

enum { MOST_LARGEST = 10 };

typedef struct large_path {
    char path[LARDER_MAX_NAME + 1]; /* a folder's ends in '/' */
    uint64_t bytes;
} large_path;

typedef struct largest_paths {
    large_path items[MOST_LARGEST]; /* the largest first */
    size_t count;
} largest_paths;

typedef struct largest_parts {
    largest_paths files;
    largest_paths folders;
} largest_parts;

/* `sizes` has what each file adds to the bundle. A folder that is nearly all one of its own folders
 * gives way to that. */
void largest_find(const larder_file *files, const uint64_t *sizes, size_t count,
                  largest_parts *parts);

#endif
