/* Results as JSON. jansson allocates through cli_allocate, so building a value cannot fail. */
#ifndef LARDER_PACKER_SUPPORT_JSON_OUTPUT_H
#define LARDER_PACKER_SUPPORT_JSON_OUTPUT_H

#include <larder/larder.h>

#include <jansson.h>

/* Unlike json_string, takes any bytes: those that are not UTF-8 become U+FFFD. NULL gives null. */
json_t *cli_json_text(const char *text);
json_t *cli_json_texts(larder_strings texts);
json_t *cli_json_number(uint64_t number);
json_t *cli_json_hash(const larder_hash *hash);
/* What a name found: {"name", "path", "key", "size", "resolution", "origin"}. `asset` is NULL for a
 * miss, which has only the name and a null path. */
json_t *cli_json_answer(const char *name, const larder_asset *asset);

/* Writes a value to standard output, and releases it. */
void cli_print_json(json_t *value);

#endif
