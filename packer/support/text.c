/* Decoding text with iconv, and cutting it into lines. */
#include "text.h"

#include <errno.h>
#include <iconv.h>

#include "../../common/error.h"
#include "allocate.h"
#include "files.h"

/* ---- Decoding -------------------------------------------------------------------------------- */

/* Takes a byte order mark off the bytes, and gives its encoding. NULL if there is none. */
static const char *take_mark(larder_name *bytes)
{
    static const struct {
        larder_name mark;
        const char *encoding;
    } marks[] = {
        {{"\xEF\xBB\xBF", 3}, "UTF-8"},    {{"\xFF\xFE\0\0", 4}, "UTF-32LE"},
        {{"\0\0\xFE\xFF", 4}, "UTF-32BE"}, {{"\xFF\xFE", 2}, "UTF-16LE"},
        {{"\xFE\xFF", 2}, "UTF-16BE"},
    };
    for (size_t i = 0; i < sizeof marks / sizeof *marks; i++) {
        if (larder_name_starts_with(*bytes, marks[i].mark)) {
            *bytes = larder_name_from(*bytes, marks[i].mark.length);
            return marks[i].encoding;
        }
    }
    return NULL;
}

/* After a failure, `text` holds what came before the fault. */
static bool convert(iconv_t converter, larder_name bytes, larder_bytes *text)
{
    char *in = (char *)bytes.text;
    size_t unread = bytes.length;
    size_t capacity = 0;
    size_t result = 0;
    do {
        text->data = cli_grow(text->data, &capacity, text->size + unread + 16, 1);
        char *out = text->data + text->size;
        size_t room = capacity - text->size - 1;
        result = unread > 0 ? iconv(converter, &in, &unread, &out, &room) : 0;
        if (result != (size_t)-1) { /* Some converters hold the last letter back for an accent. */
            result = iconv(converter, NULL, NULL, &out, &room);
        }
        text->size = (size_t)(out - text->data);
    } while (result == (size_t)-1 && errno == E2BIG);
    text->data[text->size] = '\0';
    return result != (size_t)-1;
}

static unsigned last_line_number(const char *text)
{
    unsigned number = 1;
    for (; *text != '\0'; text++) {
        number += text[0] == '\n' || (text[0] == '\r' && text[1] != '\n');
    }
    return number;
}

larder_status cli_decode_text(larder_name bytes, const char *encoding, const char *label,
                              larder_bytes *text, larder_error *error)
{
    *text = (larder_bytes){0};
    const char *const marked = take_mark(&bytes);
    const char *const from = marked != NULL ? marked : encoding != NULL ? encoding : "UTF-8";
    iconv_t converter = iconv_open("UTF-8", from);
    if ((intptr_t)converter == -1) {
        return LARDER_FAIL(error, LARDER_BAD_ENCODING, label, "'%s' is not a known encoding", from);
    }
    const bool is_whole = convert(converter, bytes, text);
    (void)iconv_close(converter);
    while (text->size > 0 && text->data[text->size - 1] == '\0') {
        text->size--;
    }
    const bool has_zero = strlen(text->data) != text->size;
    if (is_whole && !has_zero) {
        return LARDER_OK;
    }
    const unsigned line = last_line_number(text->data);
    free(text->data);
    *text = (larder_bytes){0};
    return has_zero ? LARDER_FAIL(error, LARDER_BAD_ENCODING, label,
                                  "line %u holds a zero byte, so it is binary, or UTF-16 with no "
                                  "byte order mark; save it as UTF-8",
                                  line)
                    : LARDER_FAIL(error, LARDER_BAD_ENCODING, label,
                                  "line %u is not %s; save the file as UTF-8", line, from);
}

larder_status cli_read_text(const char *path, larder_bytes *text, larder_error *error)
{
    larder_bytes bytes;
    larder_status status = cli_read_file(path, &bytes, error);
    if (status == LARDER_OK) {
        status = cli_decode_text((larder_name){bytes.data, bytes.size}, NULL, path, text, error);
        free(bytes.data);
    }
    return status;
}

/* ---- Lines ----------------------------------------------------------------------------------- */

static bool is_space(char letter)
{
    return letter == ' ' || (letter >= '\t' && letter <= '\r');
}

larder_name cli_trim(larder_name text)
{
    while (text.length > 0 && is_space(text.text[0])) {
        text = larder_name_from(text, 1);
    }
    while (text.length > 0 && is_space(text.text[text.length - 1])) {
        text.length--;
    }
    return text;
}

bool cli_next_line(cli_lines *lines)
{
    const larder_name text = lines->rest;
    if (text.length == 0) {
        return false;
    }
    size_t end = 0;
    while (end < text.length && text.text[end] != '\n' && text.text[end] != '\r') {
        end++;
    }
    const larder_name ending = larder_name_from(text, end);
    const bool is_pair = larder_name_starts_with(ending, larder_name_of("\r\n"));
    lines->whole = (larder_name){text.text, end};
    lines->line = cli_trim(lines->whole);
    lines->rest = larder_name_from(ending, is_pair ? 2 : ending.length > 0);
    lines->number++;
    return true;
}

/* Whether the last word is a folder, or has a dot with a letter somewhere behind it. */
static bool ends_as_name(larder_name text)
{
    bool has_letter = false;
    for (size_t i = text.length; i-- > 0 && !is_space(text.text[i]);) {
        const char letter = larder_fold(text.text[i]);
        if (letter == '/' || letter == '.') {
            return letter == '.' ? has_letter : i + 1 == text.length;
        }
        has_letter = has_letter || (letter >= 'a' && letter <= 'z');
    }
    return false;
}

static bool unquote(larder_name line, larder_name *name)
{
    const bool is_quoted = line.length > 1 && (line.text[0] == '"' || line.text[0] == '\'');
    const char *const close =
        is_quoted ? memchr(line.text + 1, line.text[0], line.length - 1) : NULL;
    if (close == NULL) {
        return false;
    }
    *name = (larder_name){line.text + 1, (size_t)(close - line.text) - 1};
    const larder_name rest = cli_trim(larder_name_from(line, name->length + 2));
    return rest.length == 0 || rest.text[0] == '#';
}

larder_name cli_listed_name(larder_name line)
{
    line = cli_trim(line);
    larder_name name;
    if (unquote(line, &name)) {
        return name;
    }
    if (line.length > 0 && line.text[0] == '#') {
        return (larder_name){line.text, 0};
    }
    name = line;
    for (size_t i = 1; i < line.length; i++) {
        const bool is_apart = line.text[i] == '#' && is_space(line.text[i - 1]);
        const larder_name before = is_apart ? cli_trim((larder_name){line.text, i}) : line;
        if (is_apart && ends_as_name(before)) {
            return before;
        }
        if (is_apart && name.length == line.length &&
            (i + 1 == line.length || is_space(line.text[i + 1]))) {
            name = before;
        }
    }
    return ends_as_name(line) ? line : name;
}
