/* The user's word on findings: --allow, --baseline and --deny. */
#ifndef LARDER_PACKER_CHECK_SILENCE_H
#define LARDER_PACKER_CHECK_SILENCE_H

#include "options.h"
#include "result.h"

/* A CODE[:GLOB]. */
typedef struct selector {
    finding_code code;
    const char *glob; /* NULL takes every path */
} selector;

typedef LIST_OF(selector) selector_list;

typedef struct silencer {
    selector_list allowed;
    selector_list denied;
    table known; /* "code:path" to the numbers of the baseline's findings that have both */
} silencer;

/* Release it either way. */
larder_status silencer_open(const check_options *options, silencer *silent, larder_error *error);
void silencer_release(silencer *silent);

/* Whether a selector has its code, and matches any of its paths or files. */
bool is_selected(const selector_list *selectors, const finding *found);
bool selects_code(const selector_list *selectors, finding_code code);
/* Whether a finding of the baseline has its code and all its paths. One that was partly mended is
 * therefore not new. */
bool is_known(const silencer *silent, const finding *found);

#endif
