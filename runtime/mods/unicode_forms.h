/* Composed and decomposed names. A pack needs no tables for these, since the packer has indexed
 * both forms. A zip or a folder from a Mac has not been through the packer. */
#ifndef LARDER_RUNTIME_MODS_UNICODE_FORMS_H
#define LARDER_RUNTIME_MODS_UNICODE_FORMS_H

#include "../../common/names.h"

bool larder_is_utf8(larder_name text);
/* If the text is not UTF-8, puts '?' for all that is not ASCII. */
void larder_make_printable(larder_path *text);

/* Both append to `result`, and take UTF-8 within LARDER_MAX_NAME. Marks are not reordered, so they
 * give NFC and NFD for text that is in either form, or has some letters in each. */
void larder_compose(larder_name text, larder_path *result);
void larder_decompose(larder_name text, larder_path *result);

#endif
