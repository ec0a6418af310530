/* The engine's 3D models in binary: a table of sections, one of which holds the materials. */
#include "../../../common/bytes.h"
#include "../text/slices.h"
#include "reading.h"

enum {
    SIGNATURE_SIZE = 4,
    MATERIAL_SECTION = 16,
    COLOURS_SIZE = 14 * 4, /* floats */
    UV_SIZE = 4 * 4,
    TEXTURE_SETTINGS = 3 /* strings: its use, and how it wraps each way */
};

typedef struct c3b_cursor {
    reading *file;
    larder_name rest;
} c3b_cursor;

static bool is_sound(const c3b_cursor *at)
{
    return at->file->status == LARDER_OK;
}

static larder_name take(c3b_cursor *at, size_t size)
{
    if (size > at->rest.length) {
        reading_fail(at->file, LARDER_BAD_SYNTAX, 0, "a binary model that is cut short");
        size = 0;
    }
    const larder_name taken = {at->rest.text, size};
    at->rest = larder_name_from(at->rest, size);
    return taken;
}

static uint32_t take_number(c3b_cursor *at)
{
    const larder_name bytes = take(at, sizeof(uint32_t));
    return bytes.length > 0 ? larder_get32((const uint8_t *)bytes.text) : 0;
}

static larder_name take_string(c3b_cursor *at)
{
    return take(at, take_number(at));
}

/* A game often gives a model its texture in code. The engine stops at an empty name. */
static bool take_texture_name(c3b_cursor *at)
{
    const larder_name name = take_string(at);
    reading_refer(at->file, name, (text_place){0},
                  (reference_rule){BASE_FOUND_DIR, REFERENCE_REPLACEABLE});
    return name.length > 0;
}

static bool take_material(c3b_cursor *at)
{
    take_string(at);
    take(at, COLOURS_SIZE);
    for (uint32_t left = take_number(at); left > 0; left--) {
        if (take_string(at).length == 0 || !take_texture_name(at)) {
            return false;
        }
        take(at, UV_SIZE);
        for (size_t i = 0; i < TEXTURE_SETTINGS; i++) {
            take_string(at);
        }
    }
    return is_sound(at);
}

/* Version 0.1 has one texture's name, and 0.2 a list of them. */
static void take_materials(c3b_cursor *at, larder_name version)
{
    const bool has_names_only = version.text[0] == 0 && version.text[1] <= 2;
    uint32_t left = has_names_only && version.text[1] == 1 ? 1 : take_number(at);
    while (left > 0 && (has_names_only ? take_texture_name(at) : take_material(at))) {
        left--;
    }
}

void read_c3b(reading *file)
{
    if (!text_starts(file->bytes, "C3B")) {
        reading_fail(file, LARDER_BAD_SYNTAX, 0, "it does not start as a binary model does");
        return;
    }
    file->kind = DOCUMENT_MODEL;
    c3b_cursor at = {file, file->bytes};
    take(&at, SIGNATURE_SIZE);
    const larder_name version = take(&at, 2);
    for (uint32_t left = take_number(&at); left > 0 && is_sound(&at); left--) {
        take_string(&at);
        const uint32_t type = take_number(&at);
        const uint32_t offset = take_number(&at);
        if (type == MATERIAL_SECTION && is_sound(&at)) {
            at.rest = file->bytes;
            take(&at, offset);
            take_materials(&at, version);
            return;
        }
    }
}
