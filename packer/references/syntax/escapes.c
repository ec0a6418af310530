/* Undoing the escapes of C, Lua and JavaScript. */
#include "escapes.h"

#include <utf8proc.h>

#include "../../../common/names.h"
#include "../text/holes.h"

static void add_byte(decoded *out, uint32_t byte)
{
    if (byte < ' ' || byte > UINT8_MAX || out->length == LARDER_MAX_NAME) {
        out->is_no_name = true;
    } else {
        out->text[out->length++] = (char)byte;
    }
}

static void add_character(decoded *out, uint32_t character)
{
    utf8proc_uint8_t bytes[4];
    if (character >= 0xD800 && character <= 0xDFFF) { /* half of a letter */
        decode_verbatim(out, larder_name_of(HOLE_TEXT));
        return;
    }
    if (character > INT32_MAX || !utf8proc_codepoint_valid((utf8proc_int32_t)character)) {
        out->is_no_name = true;
        return;
    }
    const utf8proc_ssize_t count = utf8proc_encode_char((utf8proc_int32_t)character, bytes);
    for (utf8proc_ssize_t i = 0; i < count; i++) {
        add_byte(out, bytes[i]);
    }
}

static bool take_letter(larder_name *rest, char letter)
{
    const bool seen = rest->length > 0 && rest->text[0] == letter;
    *rest = larder_name_from(*rest, seen ? 1 : 0);
    return seen;
}

static uint32_t take_number(larder_name *rest, uint32_t base, size_t most_digits)
{
    static const char digits[] = "0123456789abcdef";
    uint32_t number = 0;
    for (; most_digits > 0 && rest->length > 0; most_digits--) {
        const char *digit = memchr(digits, larder_fold(rest->text[0]), base);
        if (!digit) {
            break;
        }
        number = number * base + (uint32_t)(digit - digits);
        *rest = larder_name_from(*rest, 1);
    }
    return number;
}

/* After a backslash. An escape that is none of these gives 0, as no name holds what it means. */
static void add_escape(decoded *out, larder_name *rest, language syntax)
{
    static const char themselves[] = "\\\"'`/?$ ";
    if (rest->length > 0 && memchr(themselves, rest->text[0], sizeof themselves - 1)) {
        add_byte(out, (unsigned char)rest->text[0]);
        *rest = larder_name_from(*rest, 1);
    } else if (take_letter(rest, 'u')) {
        const bool has_braces = take_letter(rest, '{');
        add_character(out, take_number(rest, 16, has_braces ? 6 : 4));
        if (has_braces) {
            take_letter(rest, '}');
        }
    } else if (take_letter(rest, 'U')) {
        add_character(out, take_number(rest, 16, 8));
    } else if (take_letter(rest, 'x')) {
        (syntax == LANGUAGE_JAVASCRIPT ? add_character : add_byte)(out, take_number(rest, 16, 2));
    } else if (take_letter(rest, '\r')) {
        take_letter(rest, '\n');
    } else if (!take_letter(rest, '\n')) {
        add_byte(out, take_number(rest, syntax == LANGUAGE_LUA ? 10 : 8, 3));
    }
}

void decode_string(decoded *out, token string, language syntax)
{
    for (larder_name rest = string.text; rest.length > 0 && !out->is_no_name;) {
        const unsigned char byte = (unsigned char)rest.text[0];
        rest = larder_name_from(rest, 1);
        if (byte == '\\' && !string.is_raw) {
            add_escape(out, &rest, syntax);
        } else {
            add_byte(out, byte);
        }
    }
    out->text[out->length] = '\0';
}

void decode_verbatim(decoded *out, larder_name text)
{
    if (text.length > LARDER_MAX_NAME - out->length) {
        out->is_no_name = true;
        return;
    }
    memcpy(out->text + out->length, text.text, text.length);
    out->length += text.length;
    out->text[out->length] = '\0';
}
