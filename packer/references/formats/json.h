/* JSON through jansson, with the limits and the lines that jansson does not keep. */
#ifndef LARDER_PACKER_REFERENCES_FORMATS_JSON_H
#define LARDER_PACKER_REFERENCES_FORMATS_JSON_H

#include <jansson.h>

#include "reading.h"

/* Like a format_reader, but of a parsed file. */
typedef void json_reader(reading *file, const json_t *root);

json_reader read_studio_tree, read_tiled_tree;

/* Parses the file, lets `read` add what it names, and finds the lines of those. */
void read_json_with(reading *file, json_reader *read);

/* Empty unless the value is a string. */
larder_name text_of_json(const json_t *value);

static inline larder_name text_of_member(const json_t *object, const char *key)
{
    return text_of_json(json_object_get(object, key));
}

/* Valid during the callback. */
typedef struct json_text {
    larder_name text;
    larder_name key; /* the latest before it */
    uint32_t line;
    size_t depth; /* 1 at the top level */
    bool is_key;
} json_text;

typedef void json_string_fn(void *user, const json_text *string);

/* Visits every string, even of a text that is not quite JSON. False if some may have been
 * missed, as in single quotes. */
bool visit_json_strings(larder_name text, json_string_fn *visit, void *user);

typedef void json_object_fn(reading *file, const json_t *object);

/* Visits every object in the value, itself included. */
void visit_json_objects(reading *file, const json_t *value, json_object_fn *visit);

#endif
