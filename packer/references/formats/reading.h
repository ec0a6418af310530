/* What the readers share. To add a format, write a format_reader and list it in readers.c. */
#ifndef LARDER_PACKER_REFERENCES_FORMATS_READING_H
#define LARDER_PACKER_REFERENCES_FORMATS_READING_H

#include "../../../common/names.h"
#include "format.h"

/* One file being read. The first failure sticks, and whatever is added after it is dropped. */
typedef struct reading {
    larder_name bytes;
    document_kind kind;
    larder_status status;
    format_error error;
    void *user; /* for a caller that walks a file for ends of its own */

    struct noted_name *names;
    size_t name_count;
    size_t name_capacity;
    size_t text_size;
    cli_arena strings;
} reading;

/* Sets `kind` if the file is its own, and adds what the file names. */
typedef void format_reader(reading *file);

format_reader read_bmfont, read_c3b, read_c3t, read_csb, read_glb, read_gltf, read_mtl, read_obj,
    read_material, read_plist, read_spine_atlas, read_studio_json, read_tiled_json, read_tmx,
    read_tsx, read_tiled_template;

/* How the engine follows one kind of reference. */
typedef struct reference_rule {
    reference_base base;
    unsigned flags;
} reference_rule;

/* Where a text stands: on a line, or, for JSON, whose parser keeps no lines, under a key that is
 * a literal. Zeroes leave reading_locate to take the text's first occurrence. */
typedef struct text_place {
    uint32_t line;
    const char *key;
} text_place;

/* Each copies the text, and ignores an empty one. */
void reading_refer(reading *file, larder_name text, text_place place, reference_rule rule);
void reading_define_frame(reading *file, larder_name text, text_place place);
void reading_use_frame(reading *file, larder_name text, text_place place);

void reading_fail(reading *file, larder_status status, uint32_t line, const char *cause, ...)
    LARDER_PRINTF(4, 5);
/* For formats that are Unicode text. False, and the reading fails, if the bytes do not decode.
 * Release `text->data` with free(). */
bool reading_decode(reading *file, larder_name bytes, larder_bytes *text);
/* Fails the reading, and returns false, if either count is past its limit. */
bool reading_within_limits(reading *file, size_t depth, size_t values, uint32_t line);

/* To give lines to what was added without one, call reading_sort, and then reading_locate for each
 * string of the file in turn, with the latest key. */
void reading_sort(reading *file);
void reading_locate(reading *file, larder_name key, larder_name text, uint32_t line);

/* Moves what was added into the document, unless the reading failed, and releases the rest. */
void reading_finish(reading *file, document *result);

#endif
