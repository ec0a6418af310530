/* Splitting an @FILE into options and their values. */
#include "option_file.h"

#include <string.h>

#include "../../common/error.h"
#include "../support/allocate.h"
#include "../support/text.h"

#define BLANKS " \t"

static bool is_blank(char letter)
{
    return letter == ' ' || letter == '\t';
}

static larder_status split_quoted(char *text, option_line *line, larder_error *error)
{
    char *const close = strchr(text + 1, *text);
    if (close == NULL) {
        return LARDER_FAIL(error, LARDER_INVALID_ARGUMENT, line->place, "a quote is not closed");
    }
    const char *const rest = close + 1 + strspn(close + 1, BLANKS);
    if (*rest != '\0' && *rest != '#') {
        return LARDER_FAIL(error, LARDER_INVALID_ARGUMENT, line->place,
                           "'%s' follows the value; write one option a line", rest);
    }
    *close = '\0';
    line->value = text + 1;
    return LARDER_OK;
}

/* An unquoted value runs to the end of the line, or to a comment, and may hold spaces. */
static larder_status split_value(char *text, option_line *line, larder_error *error)
{
    if (*text == '"' || *text == '\'') {
        return split_quoted(text, line, error);
    }
    size_t length = 0;
    for (size_t i = 0; text[i] != '\0'; i++) {
        const bool starts_word = i == 0 || is_blank(text[i - 1]);
        if (starts_word && text[i] == '#') {
            break;
        }
        if (starts_word && text[i] == '-' && text[i + 1] == '-') {
            return LARDER_FAIL(error, LARDER_INVALID_ARGUMENT, line->place,
                               "'%s' needs a line of its own", text + i);
        }
        if (starts_word && text[i] == '\\' && text[i + 1 + strspn(text + i + 1, BLANKS)] == '\0') {
            return LARDER_FAIL(error, LARDER_INVALID_ARGUMENT, line->place,
                               "remove the '\\' at the end of the line; only a shell needs it");
        }
        length = is_blank(text[i]) ? length : i + 1;
    }
    text[length] = '\0';
    line->value = length > 0 ? text : NULL;
    return LARDER_OK;
}

static larder_status split_line(char *text, option_line *line, larder_error *error)
{
    if (*text == '@') {
        line->word = "@";
        return split_value(text + 1, line, error);
    }
    char *const word_end = text + strcspn(text, BLANKS "=");
    char *value = word_end + strspn(word_end, BLANKS);
    if (*value == '=') {
        value += 1 + strspn(value + 1, BLANKS);
    }
    const larder_status status = split_value(value, line, error);
    *word_end = '\0';
    line->word = text;
    return status;
}

static larder_status read_lines(const char *path, larder_name text, option_line_fn visit,
                                void *user, larder_error *error)
{
    larder_status status = LARDER_OK;
    for (cli_lines lines = {.rest = text}; status == LARDER_OK && cli_next_line(&lines);) {
        if (lines.line.length == 0 || lines.line.text[0] == '#') {
            continue;
        }
        char *const start = cli_copy_n(lines.line.text, lines.line.length);
        char *const place = cli_format("%s:%u", path, (unsigned)lines.number);
        option_line line = {.file = path, .place = place};
        status = split_line(start, &line, error);
        if (status == LARDER_OK) {
            status = visit(user, &line, error);
        }
        free(place);
        free(start);
    }
    return status;
}

larder_status option_file_read(const char *path, option_line_fn visit, void *user,
                               larder_error *error)
{
    larder_bytes text;
    larder_status status = cli_read_text(path, &text, error);
    if (status == LARDER_OK) {
        status = read_lines(path, (larder_name){text.data, text.size}, visit, user, error);
        free(text.data);
    }
    return status;
}
