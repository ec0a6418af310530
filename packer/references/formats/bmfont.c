/* AngelCode's bitmap fonts: text, binary, and the XML that other engines read. */
#include "../../../common/bytes.h"
#include "../text/slices.h"
#include "xml.h"

enum { BINARY_VERSION = 3, BLOCK_HEADER_SIZE = 5, PAGES_BLOCK = 3 };

static const reference_rule page_rule = {BASE_ASKED_DIR, REFERENCE_BARE_ALIAS};

static void read_page_names(reading *file, larder_name names)
{
    reference_rule rule = page_rule;
    while (names.length > 0) {
        const larder_name name = text_before(names, '\0');
        reading_refer(file, name, (text_place){0}, rule);
        rule.flags |= REFERENCE_OPTIONAL; /* the engine reads only the first */
        names = larder_name_from(names, name.length + (name.length < names.length));
    }
}

static void read_binary(reading *file)
{
    if (file->bytes.length < 4 || file->bytes.text[3] != BINARY_VERSION) {
        reading_fail(file, LARDER_BAD_SYNTAX, 0, "a binary font, but not of version 3");
        return;
    }
    for (larder_name rest = larder_name_from(file->bytes, 4); rest.length > 0;) {
        const uint8_t *header = (const uint8_t *)rest.text;
        if (rest.length < BLOCK_HEADER_SIZE ||
            larder_get32(header + 1) > rest.length - BLOCK_HEADER_SIZE) {
            reading_fail(file, LARDER_BAD_SYNTAX, 0, "a binary font that is cut short");
            return;
        }
        const larder_name block = {rest.text + BLOCK_HEADER_SIZE, larder_get32(header + 1)};
        if (header[0] == PAGES_BLOCK) {
            read_page_names(file, block);
        }
        rest = larder_name_from(rest, BLOCK_HEADER_SIZE + block.length);
    }
}

static void read_text(reading *file, larder_name text)
{
    for (cli_lines lines = {.rest = text}; cli_next_line(&lines);) {
        if (!text_starts(lines.line, "page ") && !text_starts(lines.line, "page\t")) {
            continue;
        }
        const larder_name rest = text_after(lines.line, "file=\"");
        if (!text_contains(rest, "\"")) {
            reading_fail(file, LARDER_BAD_SYNTAX, lines.number,
                         "the page has no file=\"...\" in double quotes");
        }
        reading_refer(file, text_before(rest, '"'), (text_place){.line = lines.number}, page_rule);
    }
}

static void read_element(reading *file, const xml_element *element)
{
    if (text_is(element->name, "page")) {
        reading_refer(file, xml_attribute(element, "file"), (text_place){.line = element->line},
                      page_rule);
    }
}

/* Windows' raster fonts have the same extension, and start with their version. */
static bool is_windows_font(larder_name bytes)
{
    return bytes.length > 2 && bytes.text[0] == 0 && bytes.text[1] >= 1 && bytes.text[1] <= 3;
}

void read_bmfont(reading *file)
{
    const larder_name text = text_of_file(file->bytes);
    if (is_windows_font(file->bytes) || text_starts(cli_trim(text), "{")) {
        return;
    }
    file->kind = DOCUMENT_FONT;
    if (text_starts(text, "BMF")) {
        read_binary(file);
    } else if (text_starts(cli_trim(text), "<")) {
        xml_walk(file, (xml_visitor){.start = read_element});
    } else {
        read_text(file, text);
    }
    if (file->name_count == 0) {
        reading_fail(file, LARDER_BAD_SYNTAX, 0, "no page names the font's image");
    }
}
