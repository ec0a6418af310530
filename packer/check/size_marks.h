/* Folders and suffixes that look like resolutions, though nobody declared them. */
#ifndef LARDER_PACKER_CHECK_SIZE_MARKS_H
#define LARDER_PACKER_CHECK_SIZE_MARKS_H

#include "result.h"

/* The file's family, less the first thing that looks like a size, which `size` gets if there is
 * one: "hd/" or "@2x". */
const char *without_size(check_result *check, size_t file, const char **size);
/* Whether what sets two variants of a file apart is their size, and not, say, their language. */
bool differ_in_size(const check_result *check, size_t file, size_t other);
/* The same of all the game's variants. */
bool variants_are_sizes(const check_result *check);

#endif
