/* Wavefront models (.obj), which name material libraries (.mtl), which name textures. Loaders show
 * a model without either, and games often set its texture in code. */
#include "../text/slices.h"
#include "reading.h"

/* Some exporters put a backslash before each space. */
static void refer(reading *file, larder_name name, uint32_t line)
{
    char *plain = cli_allocate(name.length + 1, 1);
    size_t length = 0;
    for (size_t i = 0; i < name.length; i++) {
        if (!text_starts(larder_name_from(name, i), "\\ ")) {
            plain[length++] = name.text[i];
        }
    }
    reading_refer(file, (larder_name){plain, length}, (text_place){.line = line},
                  (reference_rule){BASE_FOUND_DIR, REFERENCE_REPLACEABLE});
    free(plain);
}

static larder_name take_word(larder_name *rest)
{
    const larder_name word = text_before(text_before(*rest, ' '), '\t');
    *rest = cli_trim(larder_name_from(*rest, word.length));
    return word;
}

/* One line may name several libraries, but exporters also write names with spaces. */
static void read_libraries(reading *file, larder_name rest, uint32_t line)
{
    for (const char *start = rest.text; rest.length > 0;) {
        const larder_name word = take_word(&rest);
        if (rest.length == 0 || text_has_extension(word, ".mtl")) {
            const larder_name name = {start, (size_t)(word.text - start) + word.length};
            refer(file, name, line);
            start = rest.text;
        }
    }
}

static larder_name without_comment(larder_name line)
{
    return cli_trim((larder_name){line.text, text_find(line, " #")});
}

void read_obj(reading *file)
{
    const larder_name text = text_of_file(file->bytes);
    file->kind = DOCUMENT_MODEL;
    /* Nearly every line is a vertex or a face, so only the keyword is sought. */
    uint32_t line = 1;
    for (larder_name rest = text; text_contains(rest, "mtllib");) {
        const larder_name before = {rest.text, text_find(rest, "mtllib")};
        const char *start = before.text + before.length;
        line += text_count_newlines(before);
        rest = text_after(rest, "mtllib");
        while (start > text.text && (start[-1] == ' ' || start[-1] == '\t')) {
            start--;
        }
        if (start == text.text || start[-1] == '\n' || start[-1] == '\r') {
            cli_lines lines = {.rest = rest, .line = {"", 0}};
            cli_next_line(&lines);
            read_libraries(file, without_comment(lines.line), line);
        }
    }
}

static bool is_number(larder_name word)
{
    size_t length = 0;
    while (length < word.length && strchr("0123456789+-.eE", word.text[length])) {
        length++;
    }
    return length == word.length;
}

/* An option has one value, and then up to two more numbers. Options may follow the name too. */
static larder_name without_options(larder_name rest)
{
    while (text_starts(rest, "-") && (text_contains(rest, " ") || text_contains(rest, "\t"))) {
        take_word(&rest);
        take_word(&rest);
        for (larder_name next = rest; is_number(take_word(&next)) && next.length > 0;) {
            rest = next;
        }
    }
    const size_t dot = text_find(rest, ".");
    return cli_trim((larder_name){rest.text, dot + text_find(larder_name_from(rest, dot), " -")});
}

void read_mtl(reading *file)
{
    static const char *const other_maps[] = {"bump", "disp", "decal", "refl", "norm", NULL};
    file->kind = DOCUMENT_MATERIAL;
    for (cli_lines lines = {.rest = text_of_file(file->bytes)}; cli_next_line(&lines);) {
        larder_name rest = without_comment(lines.line);
        const larder_name keyword = take_word(&rest);
        const bool is_map =
            text_starts_folded(keyword, "map_") && !text_starts_folded(keyword, "map_aat");
        const larder_name name = without_options(rest);
        if ((is_map || text_is_any_folded(keyword, other_maps)) && larder_can_name_file(name)) {
            refer(file, name, lines.number);
        }
    }
}
