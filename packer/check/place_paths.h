/* Where on the disk a finding's places are. The texts last as long as the result. */
#ifndef LARDER_PACKER_CHECK_PLACE_PATHS_H
#define LARDER_PACKER_CHECK_PLACE_PATHS_H

#include "check.h"

/* Each gives a path that an editor can open; or, for an asset in a pack, its path from the root. */
typedef const char *(*place_path_fn)(check_result *result, const finding_place *place);
/* It starts as the option that led there does. */
const char *place_path(check_result *result, const finding_place *place);
/* It starts at the working directory, however that option was spelt. */
const char *place_relative_path(check_result *result, const finding_place *place);

/* Always a line of something on the disk, from the working directory: if need be, of the input. */
finding_place place_to_annotate(check_result *result, const finding_place *place);

/* Editors and build servers take only "file:line" for a place. */
static inline uint32_t place_line(const finding_place *place)
{
    return place->line ? place->line : 1;
}

/* A line for each of the first few places. Release `items` with free(). */
text_list place_lines(check_result *result, const finding *found, place_path_fn path_of);

#endif
