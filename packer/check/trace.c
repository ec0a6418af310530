/* Turning a trace into requests. Each line is a name that the game looked up and, after a tab, the
 * path that it found. The game ran elsewhere, so its full paths start with another root. */
#include "../../common/names.h"
#include "survey.h"
#include "text_file.h"

static bool ends_with(const char *text, const char *ending)
{
    const size_t length = strlen(text);
    return length >= strlen(ending) && strcmp(text + length - strlen(ending), ending) == 0;
}

/* The engine looks for these beside every script and ETC image, and seldom finds them. */
static bool is_engine_probe(const char *name)
{
    return ends_with(name, ".luac") || ends_with(name, ".lua") || ends_with(name, ".jsc") ||
           ends_with(name, "@alpha");
}

static bool is_absolute_anywhere(const char *name)
{
    return larder_is_separator(name[0]) || (name[0] && name[1] == ':');
}

/* What follows the root in a full path that found `path`, or NULL if the name is no such thing. */
static const char *after_root(survey *game, const char *name, const char *path)
{
    const char *root = larder_root(game->context);
    if (strncmp(name, root, strlen(root)) == 0) {
        return name + strlen(root);
    }
    const char *rest = name;
    while (*path && (rest = strpbrk(rest, "/\\")) != NULL) {
        const larder_name clean = larder_name_of(survey_clean(game, "", ++rest));
        if (larder_name_equal_folded(clean, larder_name_of(path))) {
            return rest;
        }
    }
    return NULL;
}

static void add_lookup(survey *game, finding_place place, const char *name, const char *path)
{
    request asked = {.name = survey_text(game, "%s", name),
                     .place = place,
                     .origin = FROM_TRACE,
                     .reach = REACH_SURE,
                     .takes_hints = true,
                     .referrer = NO_FILE,
                     .parent = NO_USE,
                     .home = ""};
    game->result->summary.traced_names++;
    const outcome here = look_up(game, name, false).kind;
    const bool is_absolute = is_absolute_anywhere(name);
    /* Android's root is "assets/", which does not look absolute. */
    const char *inside =
        is_absolute || here == ANSWER_MISSING ? after_root(game, asked.name, path) : NULL;
    if (is_absolute_anywhere(path) || (is_absolute && !inside)) {
        return; /* a save, or a downloaded update */
    }
    const size_t file = inventory_find(game->assets, path);
    if (inside) {
        asked.name = inside;
        asked.is_full_path = true;
    } else if (here == ANSWER_MISSING && file != NO_FILE) {
        table_add(&game->hints, name, file); /* the game has added a search path */
    }
    asked.is_spelled = !inside;
    asked.may_miss = !*path && is_engine_probe(name);
    LIST_ADD(game->requests, asked);
}

static char *trim(char *text)
{
    text += strspn(text, " \t");
    size_t length = strlen(text);
    while (length > 0 && (text[length - 1] == ' ' || text[length - 1] == '\t')) {
        text[--length] = '\0';
    }
    return text;
}

static void add_line(survey *game, finding_place place, char *line)
{
    char *name = trim(line);
    char *path = name + strcspn(name, "\t");
    if (*path) {
        *path++ = '\0';
    }
    if (*name && *name != '#') {
        add_lookup(game, place, trim(name), trim(path));
    }
}

larder_status read_trace(survey *game, const char *path, larder_error *error)
{
    larder_bytes text;
    const larder_status status = read_text_file(path, &text, error);
    if (status != LARDER_OK) {
        return status;
    }
    char *rest = text.data;
    for (uint32_t number = 1; *rest; number++) {
        char *line = rest;
        char *end = line + strcspn(line, "\r\n");
        rest = end + (end[0] == '\r' && end[1] == '\n' ? 2 : end[0] != '\0');
        *end = '\0';
        add_line(game, (finding_place){.file = path, .line = number}, line);
    }
    free(text.data);
    return LARDER_OK;
}
