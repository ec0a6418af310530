/* Making patterns, and matching paths against them. */
#include "holes.h"

#include "../../../common/names.h"
#include "../../support/allocate.h"
#include "slices.h"

enum { LONGEST_EXTENSION = 10 };

#define DIGITS "0123456789"
#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"

/* The length of the placeholder that starts the text, or 0. */
static size_t placeholder_length(const char *text, char *hole)
{
    *hole = *HOLE_TEXT;
    if (*text == '%') {
        size_t end = 1 + strspn(text + 1, DIGITS "$-+#.*");
        end += strspn(text + end, "hlzjt");
        if (text[end] && strchr("diu", text[end])) {
            *hole = *HOLE_NUMBER;
        }
        if (text[end] && strchr("diuxXofgcsS@" HOLE_TEXT, text[end])) {
            return end + 1; /* a hole here is a macro such as PRIu32 */
        }
        return strspn(text + 1, DIGITS) == 1 ? 2 : 0; /* Qt's "%1" */
    }
    if (*text == '$' && strspn(text + 1, LETTERS) > 0) {
        return 1 + strspn(text + 1, LETTERS);
    }
    const size_t brace = text[0] == '$' && text[1] == '{' ? 1 : 0;
    if (text[brace] == '{') {
        const size_t end = brace + 1 + strspn(text + brace + 1, LETTERS DIGITS "_:.");
        return text[end] == '}' ? end + 1 : 0;
    }
    return *text == '*' || *text == *HOLE_TEXT ? 1 : 0;
}

char *pattern_of(const char *text)
{
    const bool is_legacy = !text_is_utf8(larder_name_of(text));
    char *pattern = cli_allocate(strlen(text) + 1, 1);
    size_t length = 0;
    while (*text) {
        char letter;
        size_t taken = placeholder_length(text, &letter);
        if (is_legacy && (unsigned char)*text >= 0x80) {
            taken = text[1] >= '@' ? 2 : 1; /* GBK and Shift JIS end some letters in ASCII */
        } else if (taken == 0) {
            letter = (char)(*text == '\\' ? '/' : *text);
            taken = 1;
        }
        if (letter != *HOLE_TEXT || length == 0 || pattern[length - 1] != letter) {
            pattern[length++] = letter;
        }
        text += taken;
    }
    return pattern;
}

char *pattern_in_words(const char *pattern)
{
    char *words = cli_copy(pattern);
    for (char *hole = strpbrk(words, HOLES); hole; hole = strpbrk(hole, HOLES)) {
        *hole = '*';
    }
    return words;
}

bool is_pattern(const char *text)
{
    return strpbrk(text, HOLES) != NULL;
}

bool has_fixed_extension(const char *text)
{
    const char *extension = larder_extension(text);
    const size_t length = strlen(extension);
    return length > 1 && length <= LONGEST_EXTENSION + 1 &&
           strspn(extension + 1, LETTERS DIGITS) == length - 1 && strpbrk(extension, LETTERS);
}

/* `ends[i]` says whether the pattern so far can end before path[i]. This adds one letter to it. */
static bool extend(bool *ends, larder_name path, char letter, bool crosses_folders)
{
    bool can_end = false;
    bool could_before = ends[0];
    ends[0] = ends[0] && letter == *HOLE_TEXT;
    for (size_t i = 1; i <= path.length; i++) {
        const char passed = path.text[i - 1];
        const bool could_here = ends[i];
        if (letter == *HOLE_TEXT) {
            ends[i] = could_here || (ends[i - 1] && (crosses_folders || passed != '/'));
        } else if (letter == *HOLE_NUMBER) {
            const bool is_digit = passed >= '0' && passed <= '9';
            ends[i] = is_digit ? could_before || ends[i - 1] : passed == '-' && could_before;
        } else {
            ends[i] = could_before && passed == letter;
        }
        could_before = could_here;
        can_end |= ends[i];
    }
    return can_end;
}

/* A quick test that most paths fail: the pattern's fixed letters must come in order. */
static bool has_letters_of(const char *pattern, const char *path)
{
    for (; *pattern && path; pattern++) {
        if (!is_hole(*pattern)) {
            path = strchr(path, *pattern);
            path = path ? path + 1 : NULL;
        }
    }
    return path != NULL;
}

bool pattern_matches(const char *pattern, const char *path)
{
    const larder_name whole = larder_name_of(path);
    if (whole.length > LARDER_MAX_NAME || !has_letters_of(pattern, path)) {
        return false;
    }
    bool ends[LARDER_MAX_NAME + 1];
    for (size_t i = 0; i <= whole.length; i++) {
        ends[i] = i == 0 || path[i - 1] == '/';
    }
    const bool has_extension = has_fixed_extension(pattern);
    const bool crosses_folders = has_extension || strchr(pattern, '/');
    for (const char *at = pattern; *at; at++) {
        if (!extend(ends, whole, *at, crosses_folders)) {
            return false;
        }
    }
    const char *dot = strchr(path + larder_base_start(whole), '.');
    return ends[whole.length] || (!has_extension && dot && ends[dot - path]);
}
