/* The engine's .material files. It reads them a line at a time, and takes unbalanced braces. */
#include "../text/slices.h"
#include "reading.h"

static bool starts_section(larder_name line, const char *section)
{
    return text_is(text_before(text_before(text_before(line, '{'), ' '), '\t'), section);
}

static bool ends_comment(larder_name line)
{
    return text_starts(line, "*/") ||
           (line.length >= 2 && text_is(larder_name_from(line, line.length - 2), "*/"));
}

static void read_setting(reading *file, const cli_lines *lines, bool in_sampler)
{
    const larder_name name = cli_trim(text_before(lines->line, '='));
    const larder_name value = cli_trim(text_after(lines->line, "="));
    const bool names_file = (in_sampler && text_is(name, "path")) ||
                            text_is(name, "vertexShader") || text_is(name, "fragmentShader");
    const bool is_variable = text_starts(value, "${"); /* which the game may set */
    if (names_file && !is_variable) {
        reading_refer(file, value, (text_place){.line = lines->number},
                      (reference_rule){BASE_ROOT, 0});
    }
}

void read_material(reading *file)
{
    bool in_comment = false;
    bool in_sampler = false;
    for (cli_lines lines = {.rest = text_of_file(file->bytes)}; cli_next_line(&lines);) {
        const larder_name line = lines.line;
        if (in_comment || text_starts(line, "/*")) {
            in_comment = !ends_comment(line);
        } else if (text_starts(line, "//")) {
            continue;
        } else if (text_contains(line, "=")) {
            read_setting(file, &lines, in_sampler);
        } else if (starts_section(line, "material")) {
            file->kind = DOCUMENT_MATERIAL;
        } else {
            in_sampler =
                (in_sampler || starts_section(line, "sampler")) && !text_contains(line, "}");
        }
    }
}
