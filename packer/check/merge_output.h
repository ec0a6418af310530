/* What --merge-copies writes, and what it says of that. */
#ifndef LARDER_PACKER_CHECK_MERGE_OUTPUT_H
#define LARDER_PACKER_CHECK_MERGE_OUTPUT_H

#include <jansson.h>

#include "merge.h"

/* Writes the game's aliases and the plan's as a lookup dictionary. */
larder_status merge_write(const check_result *result, const merge_plan *plan, larder_error *error);

/* `say` is cli_print_line or cli_note. */
void merge_print(const check_result *result, const merge_plan *plan,
                 void (*say)(const char *format, ...) LARDER_PRINTF(1, 2));
json_t *merge_json(const check_result *result, const merge_plan *plan);

#endif
