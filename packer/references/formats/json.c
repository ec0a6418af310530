/* Parses JSON, and steps through its strings. */
#include "json.h"

#include "../text/slices.h"

/* Steps through the strings of a text that need not be valid, and counts what lies between. */
typedef struct json_cursor {
    larder_name rest;
    larder_name string; /* as it is written, without its quotes */
    larder_name key;    /* the latest string that a colon followed */
    uint32_t line;
    size_t depth;
    size_t deepest;
    size_t values;
    bool has_strays; /* text outside the strings that JSON has no use for */
} json_cursor;

static json_cursor scanner_of(larder_name text)
{
    return (json_cursor){.rest = text, .string = {"", 0}, .key = {"", 0}, .line = 1, .values = 1};
}

static void count_letter(json_cursor *scan, char letter)
{
    if (letter == '{' || letter == '[') {
        scan->values++;
        if (++scan->depth > scan->deepest) {
            scan->deepest = scan->depth;
        }
    } else if (letter == '}' || letter == ']') {
        scan->depth -= scan->depth > 0;
    } else if (letter == ',') {
        scan->values++;
    } else if (letter == ':') {
        scan->key = scan->string;
    } else if (letter == '\n') {
        scan->line++;
    } else if (letter != ' ' && !strchr("0123456789.+-eE\t\rtruefalsn", letter)) {
        scan->has_strays = true;
    }
}

/* The length of the comment that starts the text, or 0. Many loaders allow them. */
static size_t comment_length(larder_name text)
{
    if (text_starts(text, "//")) {
        return text_before(text_before(text, '\n'), '\r').length;
    }
    return text_starts(text, "/*")
               ? text.length - text_after(larder_name_from(text, 2), "*/").length
               : 0;
}

static bool next_string(json_cursor *scan)
{
    const larder_name text = scan->rest;
    size_t start = 0;
    while (start < text.length && text.text[start] != '"') {
        const size_t comment =
            text.text[start] == '/' ? comment_length(larder_name_from(text, start)) : 0;
        if (comment > 0) {
            scan->line += text_count_newlines((larder_name){text.text + start, comment});
            start += comment;
        } else {
            count_letter(scan, text.text[start++]);
        }
    }
    size_t end = ++start;
    while (end < text.length && text.text[end] != '"') {
        end += text.text[end] == '\\' ? 2 : 1;
    }
    if (end >= text.length) {
        scan->has_strays |= start <= text.length; /* a quote that is never closed */
        return false;
    }
    scan->string = (larder_name){text.text + start, end - start};
    scan->rest = larder_name_from(text, end + 1);
    return true;
}

static bool within_limits(reading *file, larder_name text)
{
    json_cursor whole = scanner_of(text);
    while (next_string(&whole)) {
    }
    return reading_within_limits(file, whole.deepest, whole.values, 0);
}

bool visit_json_strings(larder_name text, json_string_fn *visit, void *user)
{
    json_cursor at = scanner_of(text);
    while (next_string(&at)) {
        json_t *unescaped = NULL;
        if (text_contains(at.string, "\\")) {
            unescaped = json_loadb(at.string.text - 1, at.string.length + 2, JSON_DECODE_ANY, NULL);
        }
        const json_text string = {unescaped != NULL ? text_of_json(unescaped) : at.string, at.key,
                                  at.line, at.depth, text_starts(cli_trim(at.rest), ":")};
        visit(user, &string);
        json_decref(unescaped);
    }
    return !at.has_strays;
}

static void locate(void *user, const json_text *string)
{
    reading_locate(user, string->key, string->text, string->line);
}

void read_json_with(reading *file, json_reader *read)
{
    larder_bytes decoded;
    if (!within_limits(file, text_of_file(file->bytes)) ||
        !reading_decode(file, file->bytes, &decoded)) {
        return;
    }
    const larder_name text = {decoded.data, decoded.size};
    json_error_t error;
    json_t *root =
        json_loadb(text.text, text.length, JSON_DECODE_INT_AS_REAL | JSON_ALLOW_NUL, &error);
    if (root == NULL) {
        reading_fail(file, LARDER_BAD_SYNTAX, error.line > 0 ? (uint32_t)error.line : 0,
                     "broken JSON: %s", error.text);
    } else {
        read(file, root);
        reading_sort(file);
        visit_json_strings(text, locate, file);
        json_decref(root);
    }
    free(decoded.data);
}

larder_name text_of_json(const json_t *value)
{
    return larder_name_of(json_is_string(value) ? json_string_value(value) : "");
}

void visit_json_objects(reading *file, const json_t *value, json_object_fn *visit)
{
    for (size_t i = 0; i < json_array_size(value); i++) {
        visit_json_objects(file, json_array_get(value, i), visit);
    }
    if (json_is_object(value)) {
        visit(file, value);
        json_t *object = (json_t *)value; /* jansson has no iterator over a constant */
        for (void *at = json_object_iter(object); at != NULL;
             at = json_object_iter_next(object, at)) {
            visit_json_objects(file, json_object_iter_value(at), visit);
        }
    }
}
