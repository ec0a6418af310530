/* The judges, one for each code, and what they share. Each adds its findings to the result. */
#ifndef LARDER_PACKER_CHECK_FINDINGS_H
#define LARDER_PACKER_CHECK_FINDINGS_H

#include <string.h>

#include "../../references/text/slices.h"
#include "../../support/message.h"
#include "../result.h"

void find_unreadable_files(check_result *check);
void find_missing_references(check_result *check);
void find_case_mismatches(check_result *check);
void find_dangling_aliases(check_result *check);
void find_missing_frames(check_result *check);
void find_variant_gaps(check_result *check);
void find_duplicate_keys(check_result *check);
void find_frame_collisions(check_result *check);
void find_unportable_paths(check_result *check);
void find_duplicate_contents(check_result *check);
void find_excluded_targets(check_result *check);
void find_shadows(check_result *check);
void find_overlapping_search_paths(check_result *check);
void find_rules_mismatches(check_result *check);
void find_unused_files(check_result *check);
void find_companion_files(check_result *check);
void note_unread_formats(check_result *check);
/* After all the others. */
void mark_findings_among_dead(check_result *check);

/* Valid until the next one is begun. Repeats in its lists are dropped later. */
finding *finding_begin(check_result *check, finding_code code, finding_level level);
/* Adds a path, and a place for it. `note` may be NULL. */
void finding_add_file(finding *found, const char *path, const char *note);
/* Adds a use's name and place, and the path of the asset that asks. */
void finding_add_use(check_result *check, finding *found, const use *one);

/* "a, b, c and 4 more", in the list's order, each between two `quote`s. */
const char *list_in_words(check_result *check, const text_list *texts, const char *quote);
/* A search path, or a folder, as a message shows it. */
const char *folder_in_words(const char *folder);

/* The file that the aliases came from. */
finding_place alias_place(const check_result *check, const char *note);
/* For paths that may name no file. */
bool is_excluded(const check_result *check, const char *path);

/* Files that a missing name may have meant. Want every name first, then index once. */
typedef struct near_index {
    table stems;  /* a last part, folded and without its extension, to files */
    table wanted; /* a wanted stem, whole or less one byte, to rows of `stems` */
} near_index;

void near_want(near_index *near, const char *name);
void near_build(near_index *near, const check_result *check);
void near_release(near_index *near);
/* "; did you mean a or b?", or "". */
const char *near_suggestion(const near_index *near, check_result *check, const char *name);

#endif
