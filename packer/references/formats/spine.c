/* Spine's texture atlases. A page's image is on the first line, and after each blank one. */
#include "../text/slices.h"
#include "reading.h"

/* Other engines have an .atlas too. In Spine's, a page's settings follow its name. */
static bool precedes_page_setting(cli_lines lines)
{
    static const char *const settings[] = {"size", "format", "filter", "repeat",
                                           "pma",  "scale",  NULL};
    return cli_next_line(&lines) && text_contains(lines.line, ":") &&
           text_is_any(cli_trim(text_before(lines.line, ':')), settings);
}

void read_spine_atlas(reading *file)
{
    bool in_page = false;
    for (cli_lines lines = {.rest = text_of_file(file->bytes)}; cli_next_line(&lines);) {
        const bool is_first = file->kind == DOCUMENT_FOREIGN;
        if (lines.line.length == 0) {
            in_page = false;
        } else if (is_first && text_contains(lines.line, ":")) {
            continue; /* Spine 4 may put settings ahead of the first page */
        } else if (!in_page) {
            if (is_first && (text_contains(lines.line, "{") || !precedes_page_setting(lines))) {
                return;
            }
            file->kind = DOCUMENT_SPINE_ATLAS;
            in_page = true;
            reading_refer(file, lines.line, (text_place){.line = lines.number},
                          (reference_rule){BASE_ASKED_DIR, 0});
        }
    }
}
