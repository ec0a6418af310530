/* Cutting up text that has a length and no terminator. */
#include "slices.h"

#include <ctype.h>
#include <stdio.h>
#include <utf8proc.h>

bool text_is(larder_name text, const char *literal)
{
    return text.length == strlen(literal) && text_starts(text, literal);
}

bool text_is_any(larder_name text, const char *const *literals)
{
    while (*literals != NULL && !text_is(text, *literals)) {
        literals++;
    }
    return *literals != NULL;
}

bool text_is_any_folded(larder_name text, const char *const *literals)
{
    while (*literals != NULL && !larder_name_equal_folded(text, larder_name_of(*literals))) {
        literals++;
    }
    return *literals != NULL;
}

bool text_starts_folded(larder_name text, const char *literal)
{
    const larder_name start = larder_name_of(literal);
    return text.length >= start.length &&
           larder_name_equal_folded((larder_name){text.text, start.length}, start);
}

bool text_starts(larder_name text, const char *literal)
{
    return larder_name_starts_with(text, larder_name_of(literal));
}

bool text_has_extension(larder_name name, const char *extension)
{
    const larder_name end = larder_name_of(extension);
    return name.length >= end.length &&
           larder_name_equal_folded(larder_name_from(name, name.length - end.length), end);
}

bool text_has_any_extension(larder_name name, const char *const *extensions)
{
    while (*extensions != NULL && !text_has_extension(name, *extensions)) {
        extensions++;
    }
    return *extensions != NULL;
}

larder_name text_without_extension(larder_name name)
{
    size_t end = name.length;
    while (end > 0 && name.text[end - 1] != '.') {
        end--;
    }
    return end > 0 ? (larder_name){name.text, end - 1} : name;
}

size_t text_find(larder_name text, const char *literal)
{
    for (size_t at = 0; at < text.length; at++) {
        at += text_before(larder_name_from(text, at), literal[0]).length;
        if (text_starts(larder_name_from(text, at), literal)) {
            return at;
        }
    }
    return text.length;
}

bool text_contains(larder_name text, const char *literal)
{
    return text_find(text, literal) < text.length;
}

larder_name text_before(larder_name text, char stop)
{
    const char *found = text.length > 0 ? memchr(text.text, stop, text.length) : NULL;
    return found != NULL ? (larder_name){text.text, (size_t)(found - text.text)} : text;
}

larder_name text_after(larder_name text, const char *literal)
{
    const size_t at = text_find(text, literal);
    return larder_name_from(text, at < text.length ? at + strlen(literal) : at);
}

uint32_t text_count_newlines(larder_name text)
{
    uint32_t count = 0;
    for (size_t i = 0; i < text.length; i++) {
        count += text.text[i] == '\n';
    }
    return count;
}

void text_append_newlines(larder_buffer *buffer, larder_name text)
{
    for (uint32_t count = text_count_newlines(text); count > 0; count--) {
        larder_buffer_append_text(buffer, "\n");
    }
}

larder_name text_of_file(larder_name bytes)
{
    const size_t mark = text_starts(bytes, "\xEF\xBB\xBF") ? 3 : 0;
    return text_before(larder_name_from(bytes, mark), '\0');
}

bool text_is_utf16(larder_name bytes)
{
    return text_starts(bytes, "\xFF\xFE") || text_starts(bytes, "\xFE\xFF");
}

bool text_is_markup(larder_name text)
{
    const larder_name start = cli_trim(text);
    return text_starts(start, "<") && !text_starts(start, "<<");
}

bool text_is_utf8(larder_name text)
{
    const uint8_t *bytes = (const uint8_t *)text.text;
    utf8proc_ssize_t size = 0;
    for (size_t at = 0; at < text.length && size >= 0; at += (size_t)size) {
        utf8proc_int32_t letter;
        const utf8proc_ssize_t left = (utf8proc_ssize_t)(text.length - at);
        size = bytes[at] < 0x80 ? 1 : utf8proc_iterate(bytes + at, left, &letter);
    }
    return size >= 0;
}

bool text_is_url(larder_name text)
{
    size_t length = 0;
    while (length < text.length && isalpha((unsigned char)text.text[length])) {
        length++;
    }
    const bool is_drive = length == 1;
    return length > 0 && !is_drive && text_starts(larder_name_from(text, length), ":");
}

char *text_of_uri(larder_name uri)
{
    char *text = cli_copy_n(uri.text, uri.length);
    char *end = text;
    for (const char *at = text; *at; at++) {
        if (at[0] == '%' && isxdigit((unsigned char)at[1]) && isxdigit((unsigned char)at[2])) {
            const char digits[] = {at[1], at[2], '\0'};
            *end++ = (char)strtol(digits, NULL, 16);
            at += 2;
        } else {
            *end++ = *at;
        }
    }
    *end = '\0';
    return text;
}

const char *keep_text_list(cli_arena *strings, const char *format, va_list values)
{
    va_list again;
    va_copy(again, values);
    char short_text[256];
    const size_t length = (size_t)vsnprintf(short_text, sizeof short_text, format, values);
    char *long_text = length < sizeof short_text ? NULL : cli_format_list(format, again);
    va_end(again);
    const char *text = long_text ? long_text : short_text;
    const char *kept = cli_arena_copy(strings, text, strlen(text));
    free(long_text);
    return kept;
}

const char *keep_text(cli_arena *strings, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    const char *kept = keep_text_list(strings, format, values);
    va_end(values);
    return kept;
}

const char *keep_clean(cli_arena *strings, const char *directory, const char *name)
{
    larder_path path;
    const bool fits = larder_path_set(&path, larder_name_of(directory)) &&
                      larder_path_descend(&path, larder_name_of(name));
    return fits ? cli_arena_copy(strings, path.text, path.length) : name;
}

const char *path_inside(const char *directory, const char *path)
{
    const size_t length = strlen(directory);
    if (strncmp(path, directory, length) != 0 || (length > 0 && path[length] != '/')) {
        return NULL;
    }
    return length > 0 ? path + length + 1 : path;
}
