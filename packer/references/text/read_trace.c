/* Reading a trace. Each line is a name that the game looked up and, after a tab, the
 * path that it found. The game ran elsewhere, so its full paths start with a root of its own. */
#include "read_trace.h"

#include "../../../common/names.h"
#include "../../support/allocate.h"
#include "../../support/message.h"
#include "slices.h"

typedef struct trace_reader {
    traced_fn visit;
    void *user;
    char *root; /* NULL until the trace gives it */
    uint32_t line;
    size_t name_count;
} trace_reader;

static const char *after(const char *prefix, const char *text)
{
    const size_t length = strlen(prefix);
    return strncmp(text, prefix, length) == 0 ? text + length : NULL;
}

/* The engine tries several of these for every script and ETC image, and most miss. */
static bool is_engine_probe(const char *name)
{
    static const char *const endings[] = {".luac", ".lua", ".jsc", "@alpha", NULL};
    return text_has_any_extension(larder_name_of(name), endings);
}

static bool is_absolute_anywhere(const char *name)
{
    return larder_is_separator(name[0]) || (name[0] && name[1] == ':');
}

static void add_lookup(trace_reader *reader, const char *name, const char *path)
{
    const char *inside = reader->root ? after(reader->root, name) : NULL;
    const bool is_absolute = !inside && is_absolute_anywhere(name);
    traced_name traced = {inside        ? inside
                          : is_absolute ? path
                                        : name,
                          path, reader->line, inside || is_absolute,
                          !*path && is_engine_probe(name)};
    if (is_absolute_anywhere(path) || !*traced.name) {
        traced.name = NULL;
    }
    reader->name_count++;
    reader->visit(reader->user, &traced);
}

/* Beside a tab, as in a trace, a name may start with '#'. */
static char *copy_field(larder_name field, bool has_tab)
{
    field = cli_trim(field);
    const bool is_hashed = has_tab && field.length > 1 && field.text[0] == '#' &&
                           field.text[1] != ' ' && field.text[1] != '#';
    const larder_name name = is_hashed ? field : cli_listed_name(field);
    return cli_copy_n(name.text, name.length);
}

static void add_line(trace_reader *reader, const cli_lines *lines)
{
    const larder_name line = lines->line;
    const larder_name root_mark = larder_name_of("# root: ");
    if (larder_name_starts_with(line, root_mark)) {
        free(reader->root);
        reader->root = cli_copy_n(line.text + root_mark.length, line.length - root_mark.length);
        return;
    }
    const larder_name unindented =
        larder_name_from(lines->whole, (size_t)(line.text - lines->whole.text));
    const bool has_tab = text_contains(unindented, "\t");
    const larder_name first = text_before(line, '\t');
    char *const name = copy_field(first, has_tab);
    char *const path = copy_field(larder_name_from(line, first.length), has_tab);
    if (*name) {
        add_lookup(reader, name, path);
    }
    free(path);
    free(name);
}

larder_status each_traced_name(const char *path, traced_fn visit, void *user, larder_error *error)
{
    larder_bytes text;
    const larder_status status = cli_read_text(path, &text, error);
    if (status != LARDER_OK) {
        return status;
    }
    trace_reader reader = {.visit = visit, .user = user};
    for (cli_lines lines = {.rest = {text.data, text.size}}; cli_next_line(&lines);) {
        reader.line = lines.number;
        add_line(&reader, &lines);
    }
    free(reader.root);
    free(text.data);
    if (reader.name_count == 0) {
        cli_warning("%s: the trace holds no names", path);
    }
    return LARDER_OK;
}
