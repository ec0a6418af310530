/* Globs and junk names. */
#include "pattern.h"

#include <utf8proc.h>

#include "../../common/compiler.h"
#include "../../common/names.h"
#include "../../runtime/mods/junk.h"

/* Steps over one character, or over one byte that is not UTF-8. */
static int32_t take_character(const char **text)
{
    utf8proc_int32_t code = 0;
    const utf8proc_ssize_t length = utf8proc_iterate((const utf8proc_uint8_t *)*text, -1, &code);
    *text += length > 0 ? length : 1;
    return code;
}

/* Steps over the "[...]" that starts the glob. Returns NULL if it is not closed, and so no set. */
static const char *match_set(const char *glob, int32_t code, bool *matched)
{
    const bool negated = glob[1] == '!' || glob[1] == '^';
    bool found = false;
    glob += negated ? 2 : 1;
    do {
        if (*glob == '\0' || larder_is_separator(*glob)) {
            return NULL;
        }
        const int32_t low = take_character(&glob);
        int32_t high = low;
        if (glob[0] == '-' && glob[1] != ']' && glob[1] != '\0') {
            glob++;
            high = take_character(&glob);
        }
        found = found || (code >= low && code <= high);
    } while (*glob != ']');
    *matched = found != negated;
    return glob + 1;
}

/* Steps over one character of the path, and one item of the glob that is not a star. */
static bool match_item(const char **glob, const char **path)
{
    const int32_t code = take_character(path);
    bool matched = false;
    const char *const after = **glob == '[' ? match_set(*glob, code, &matched) : NULL;
    if (after != NULL) {
        *glob = after;
        return matched;
    }
    const int32_t wanted = take_character(glob);
    return wanted == '?' || wanted == code;
}

static bool ends_part(char letter)
{
    return letter == '\0' || larder_is_separator(letter);
}

/* Only the latest star ever needs to take more, so no glob takes exponential time. */
static bool match_part(const char *glob, const char *path)
{
    const char *after_star = NULL;
    const char *star_end = NULL;
    while (*glob == '*' || !ends_part(*path)) {
        if (*glob == '*') {
            after_star = ++glob;
            star_end = path;
        } else if (ends_part(*glob) || !match_item(&glob, &path)) {
            if (after_star == NULL) {
                return false;
            }
            (void)take_character(&star_end);
            glob = after_star;
            path = star_end;
        }
    }
    return ends_part(*glob);
}

static const char *part_end(const char *text)
{
    return text + strcspn(text, "/\\");
}

static const char *next_part(const char *text)
{
    const char *const end = part_end(text);
    return *end == '\0' ? end : end + 1;
}

/* "**" is to parts what '*' is to characters. A floating glob acts as if it began with one. */
static bool match_parts(const char *glob, const char *path, bool floating)
{
    const char *after_stars = floating ? glob : NULL;
    const char *stars_end = path;
    while (*path != '\0') {
        const char *const end = part_end(glob);
        const bool wants_directory = *end != '\0';
        if (end == glob + 2 && glob[0] == '*' && glob[1] == '*' && *next_part(glob) != '\0') {
            after_stars = glob = next_part(glob);
            stars_end = path;
        } else if (match_part(glob, path) && (!wants_directory || *part_end(path) != '\0')) {
            glob = next_part(glob);
            path = next_part(path);
            if (*glob == '\0') {
                return true;
            }
        } else if (after_stars != NULL) {
            glob = after_stars;
            path = stars_end = next_part(stars_end);
        } else {
            return false;
        }
    }
    return false;
}

bool cli_glob_matches(const char *glob, const char *path)
{
    const bool floating = *next_part(glob) == '\0';
    if (larder_is_separator(glob[0]) || (glob[0] == '.' && larder_is_separator(glob[1]))) {
        glob = next_part(glob);
    }
    return *glob != '\0' && match_parts(glob, path, floating);
}

bool cli_any_glob_matches(larder_strings globs, const char *path)
{
    for (size_t i = 0; i < globs.count; i++) {
        if (cli_glob_matches(globs.items[i], path)) {
            return true;
        }
    }
    return false;
}

bool cli_is_junk(const char *path)
{
    return larder_is_junk(larder_name_of(path));
}
