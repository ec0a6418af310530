/* --merge-copies: aliases that send the names of identical images and sounds to one copy. */
#ifndef LARDER_PACKER_CHECK_MERGE_H
#define LARDER_PACKER_CHECK_MERGE_H

#include <jansson.h>

#include "check.h"

/* Its texts last as long as the check's result. */
typedef struct merge_plan {
    LIST_OF(larder_alias) aliases; /* the new ones; some take the place of the game's own */
    text_list merged;              /* the copies that no name finds any more, sorted */
    size_t left;                   /* copies that could not be merged */
    uint64_t memory;               /* saved among the files that the game is sure to load */
    uint64_t most_memory;          /* saved if it loads every copy */
    uint64_t most_sound_memory;    /* the part of that which sounds take */
} merge_plan;

merge_plan plan_merge(check_result *result);
void merge_plan_release(merge_plan *plan);

/* Writes the game's aliases and the plan's as a lookup dictionary. */
larder_status merge_write(const check_result *result, const merge_plan *plan, larder_error *error);

/* `say` is cli_print_line or cli_note. */
void merge_print(const check_result *result, const merge_plan *plan,
                 void (*say)(const char *format, ...) LARDER_PRINTF(1, 2));
json_t *merge_json(const check_result *result, const merge_plan *plan);

#endif
