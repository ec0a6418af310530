/* A check's result in each of its formats. */
#ifndef LARDER_PACKER_CHECK_OUTPUT_H
#define LARDER_PACKER_CHECK_OUTPUT_H

#include <jansson.h>

#include "check.h"

/* In the form that compilers use. */
void check_print_text(check_result *result);
/* As a SARIF 2.1.0 log. */
void check_print_sarif(check_result *result);
/* As the workflow commands of GitHub Actions. */
void check_print_github(check_result *result);
/* The unused files alone, one a line. */
void check_print_paths(check_result *result);
/* The counts that end a list of findings. They hold no name of the user's. */
void print_totals(check_result *result);

/* What `larder check --json` prints; docs/reference/json.md lists the fields. */
json_t *check_json(const check_result *result);
json_t *check_summary_json(const check_summary *summary);
json_t *places_json(const finding_place *places, size_t count);
json_t *texts_json(const text_list *texts);

#endif
