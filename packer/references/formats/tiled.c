/* Tiled's worlds, maps, tilesets and object templates, as XML and as JSON. */
#include "../text/slices.h"
#include "json.h"
#include "xml.h"

typedef enum tiled_field {
    TILED_MAP,
    TILED_TILESET,
    TILED_IMAGE,
    TILED_TEMPLATE,
    TILED_PROPERTY
} tiled_field;

static void tiled_refer(reading *file, tiled_field field, larder_name text, text_place place)
{
    /* Tiled's own resources, images held inline, and the way it writes a file left blank. */
    if (text_starts(text, ":/") || text_starts(text, "qrc:") || text_starts(text, "data:") ||
        !larder_can_name_file(text)) {
        return;
    }
    /* The engine opens neither templates nor properties, though a game may. */
    const bool is_needed = field != TILED_TEMPLATE && field != TILED_PROPERTY;
    reading_refer(file, text, place,
                  (reference_rule){BASE_FOUND_DIR, is_needed ? 0 : REFERENCE_REPLACEABLE});
}

/* ---- XML ------------------------------------------------------------------------------------- */

static document_kind kind_of_root(larder_name name)
{
    if (text_is(name, "map")) {
        return DOCUMENT_MAP;
    }
    if (text_is(name, "tileset")) {
        return DOCUMENT_TILESET;
    }
    return text_is(name, "template") ? DOCUMENT_TEMPLATE : DOCUMENT_FOREIGN;
}

static void visit(reading *file, const xml_element *element)
{
    const text_place place = {.line = element->line};
    if (element->depth == 1) {
        file->kind = kind_of_root(element->name);
    }
    if (text_is(element->name, "tileset")) {
        tiled_refer(file, TILED_TILESET, xml_attribute(element, "source"), place);
    } else if (text_is(element->name, "image")) {
        tiled_refer(file, TILED_IMAGE, xml_attribute(element, "source"), place);
    } else if (text_is(element->name, "object")) {
        tiled_refer(file, TILED_TEMPLATE, xml_attribute(element, "template"), place);
    } else if ((text_is(element->name, "property") || text_is(element->name, "item")) &&
               text_is(xml_attribute(element, "type"), "file")) {
        tiled_refer(file, TILED_PROPERTY, xml_attribute(element, "value"), place);
    }
}

void read_tmx(reading *file)
{
    xml_walk(file, (xml_visitor){.start = visit});
}

/* TypeScript has the same extension. */
void read_tsx(reading *file)
{
    static const char *const words[] = {"import ", "export ", "const ", "function ", "=>"};
    const larder_name text = cli_trim(text_of_file(file->bytes));
    for (size_t i = 0; i < LARDER_COUNT(words) && !text_starts(text, "<"); i++) {
        if (text_contains(text, words[i])) {
            return;
        }
    }
    xml_walk(file, (xml_visitor){.start = visit});
}

void read_tiled_template(reading *file)
{
    if (text_contains(text_of_file(file->bytes), "<template")) {
        xml_walk(file, (xml_visitor){.start = visit});
    }
}

/* ---- JSON ------------------------------------------------------------------------------------ */

static bool has(const json_t *object, const char *key)
{
    return json_object_get(object, key) != NULL;
}

/* Files from before Tiled 1.2 may not state their type. */
static document_kind kind_of(const json_t *root)
{
    const larder_name type = text_of_member(root, "type");
    if (text_is(type, "world") && (has(root, "maps") || has(root, "patterns"))) {
        return DOCUMENT_WORLD;
    }
    const bool has_tiles = has(root, "tilewidth") || has(root, "tiledversion");
    if (json_is_array(json_object_get(root, "tilesets")) &&
        (text_is(type, "map") || has_tiles || has(root, "layers"))) {
        return DOCUMENT_MAP;
    }
    if ((text_is(type, "tileset") || has_tiles) && (has(root, "image") || has(root, "tiles"))) {
        return DOCUMENT_TILESET;
    }
    return text_is(type, "template") && has(root, "object") ? DOCUMENT_TEMPLATE : DOCUMENT_FOREIGN;
}

static void refer(reading *file, tiled_field field, const json_t *object, const char *key)
{
    tiled_refer(file, field, text_of_member(object, key), (text_place){.key = key});
}

static void read_tileset(reading *file, const json_t *tileset)
{
    refer(file, TILED_TILESET, tileset, "source");
    refer(file, TILED_IMAGE, tileset, "image");

    /* An array, but once an object keyed by the tiles' numbers. */
    json_t *tiles = json_object_get(tileset, "tiles");
    for (size_t i = 0; i < json_array_size(tiles); i++) {
        refer(file, TILED_IMAGE, json_array_get(tiles, i), "image");
    }
    for (void *at = json_object_iter(tiles); at != NULL; at = json_object_iter_next(tiles, at)) {
        refer(file, TILED_IMAGE, json_object_iter_value(at), "image");
    }
}

static void read_layers(reading *file, const json_t *group)
{
    const json_t *layers = json_object_get(group, "layers");
    for (size_t i = 0; i < json_array_size(layers); i++) {
        const json_t *layer = json_array_get(layers, i);
        refer(file, TILED_IMAGE, layer, "image");
        const json_t *objects = json_object_get(layer, "objects");
        for (size_t j = 0; j < json_array_size(objects); j++) {
            refer(file, TILED_TEMPLATE, json_array_get(objects, j), "template");
        }
        read_layers(file, layer);
    }
}

/* The items of a list are properties without names. */
static void read_values(reading *file, const json_t *properties)
{
    for (size_t i = 0; i < json_array_size(properties); i++) {
        const json_t *property = json_array_get(properties, i);
        if (text_is(text_of_member(property, "type"), "file")) {
            refer(file, TILED_PROPERTY, property, "value");
        } else if (text_is(text_of_member(property, "type"), "list")) {
            read_values(file, json_object_get(property, "value"));
        }
    }
}

static void read_properties(reading *file, const json_t *owner)
{
    read_values(file, json_object_get(owner, "properties"));
}

static void read_world_entry(reading *file, const json_t *entry)
{
    refer(file, TILED_MAP, entry, "fileName");
}

void read_tiled_tree(reading *file, const json_t *root)
{
    file->kind = kind_of(root);
    if (file->kind == DOCUMENT_TILESET) {
        read_tileset(file, root);
    } else if (file->kind == DOCUMENT_WORLD) {
        visit_json_objects(file, json_object_get(root, "maps"), read_world_entry);
    } else if (file->kind == DOCUMENT_TEMPLATE) {
        read_tileset(file, json_object_get(root, "tileset"));
    }
    const json_t *tilesets = json_object_get(root, "tilesets");
    for (size_t i = 0; i < json_array_size(tilesets); i++) {
        read_tileset(file, json_array_get(tilesets, i));
    }
    read_layers(file, root);
    visit_json_objects(file, root, read_properties);
}

void read_tiled_json(reading *file)
{
    read_json_with(file, read_tiled_tree);
}
