/* Tiled's XML: maps (.tmx), tilesets (.tsx) and object templates (.tx). */
#include "tiled.h"

#include "../text/slices.h"
#include "xml.h"

void tiled_refer(reading *file, tiled_field field, larder_name text, text_place place)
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
