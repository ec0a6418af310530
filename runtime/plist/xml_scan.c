/* Cutting an XML plist into tags and text. */
#include "xml_scan.h"

#include "../../common/names.h"
#include "scalars.h"

#include <stdarg.h>
#include <stdio.h>

void larder_xml_describe(const larder_xml *xml, larder_status status, const char *where,
                         const char *cause, ...)
{
    unsigned line = 1;
    for (const char *at = xml->start; at < where; at++) {
        line += *at == '\n' || (*at == '\r' && (at + 1 == xml->end || at[1] != '\n'));
    }
    char text[256];
    va_list arguments;
    va_start(arguments, cause);
    (void)vsnprintf(text, sizeof text, cause, arguments);
    va_end(arguments);
    larder_describe(xml->error, status, xml->label, "line %u: %s", line, text);
}

int larder_quoted_length(larder_name text)
{
    enum { LONGEST = 40 };
    size_t length = 0;
    while (length < text.length && length < LONGEST && (uint8_t)text.text[length] >= ' ') {
        length++;
    }
    return (int)larder_utf8_span((larder_name){text.text, length});
}

static larder_name rest_of(const larder_xml *xml)
{
    return (larder_name){xml->at, (size_t)(xml->end - xml->at)};
}

static bool take(larder_xml *xml, const char *word)
{
    const larder_name prefix = larder_name_of(word);
    const bool found = larder_name_starts_with(rest_of(xml), prefix);
    xml->at += found ? prefix.length : 0;
    return found;
}

static larder_status skip_past(larder_xml *xml, const char *ending, const char *what)
{
    const char *const start = xml->at;
    for (; xml->at < xml->end; xml->at++) {
        if (*xml->at == ending[0] && take(xml, ending)) {
            return LARDER_OK;
        }
    }
    return LARDER_XML_BROKEN(xml, start, "%s is never closed", what);
}

/* Moves past the '>' that is neither quoted nor in a DOCTYPE's brackets. */
static larder_status skip_attributes(larder_xml *xml)
{
    const char *const start = xml->at;
    char awaited = '\0';
    for (; xml->at < xml->end && (awaited != '\0' || *xml->at != '<'); xml->at++) {
        const char letter = *xml->at;
        if (awaited != '\0') {
            if (letter == awaited) {
                awaited = '\0';
            }
        } else if (letter == '"' || letter == '\'') {
            awaited = letter;
        } else if (letter == '[') {
            awaited = ']';
        } else if (letter == '>') {
            xml->at++;
            return LARDER_OK;
        }
    }
    return LARDER_XML_BROKEN(xml, start, "a tag lacks its '>'");
}

static larder_status skip_to_tag(larder_xml *xml)
{
    larder_status status = LARDER_OK;
    while (status == LARDER_OK && xml->at < xml->end) {
        if (larder_is_xml_space(*xml->at)) {
            xml->at++;
        } else if (take(xml, "<!--")) {
            status = skip_past(xml, "-->", "a comment");
        } else if (take(xml, "<?")) {
            status = skip_past(xml, "?>", "a declaration");
        } else if (take(xml, "<!DOCTYPE")) {
            status = skip_attributes(xml);
            xml->is_engine_save = xml->at[-2] == '/';
        } else {
            break;
        }
    }
    return status;
}

larder_status larder_xml_tag(larder_xml *xml, larder_tag *tag)
{
    larder_status status = skip_to_tag(xml);
    *tag = (larder_tag){LARDER_TAG_NONE, {xml->at, 0}};
    if (status != LARDER_OK || xml->at == xml->end) {
        return status;
    }
    if (!take(xml, "<")) {
        return LARDER_XML_BROKEN(xml, xml->at, "expected a plist's tag, but found \"%.*s\"",
                                 LARDER_QUOTE(rest_of(xml)));
    }
    tag->form = take(xml, "/") ? LARDER_TAG_CLOSES : LARDER_TAG_OPENS;
    tag->name.text = xml->at;
    while (xml->at < xml->end && !larder_is_xml_space(*xml->at) && !strchr("</>", *xml->at)) {
        xml->at++;
        tag->name.length++;
    }
    status = skip_attributes(xml);
    if (status == LARDER_OK && tag->form == LARDER_TAG_OPENS && xml->at[-2] == '/') {
        tag->form = LARDER_TAG_EMPTY;
    }
    return status;
}

/* Appends the next letter as XML text, with any line ending as "\n". */
static void copy_letter(larder_xml *xml, larder_buffer *out)
{
    const char letter = *xml->at++;
    if (letter == '\r') {
        (void)take(xml, "\n");
        larder_buffer_append_text(out, "\n");
    } else if (letter == '<' || letter == '&') {
        larder_buffer_append_text(out, letter == '<' ? "&lt;" : "&amp;");
    } else {
        larder_buffer_append(out, &letter, 1);
    }
}

static larder_status copy_cdata(larder_xml *xml, larder_buffer *out)
{
    const char *const start = xml->at;
    while (!take(xml, "]]>")) {
        if (xml->at == xml->end) {
            return LARDER_XML_BROKEN(xml, start, "a CDATA section is never closed");
        }
        copy_letter(xml, out);
    }
    return LARDER_OK;
}

static bool copy_character_number(larder_xml *xml, larder_buffer *out)
{
    const unsigned base = take(xml, "&#x") ? 16 : take(xml, "&#") ? 10 : 0;
    const char *const end = base != 0 ? memchr(xml->at, ';', rest_of(xml).length) : NULL;
    uint64_t code;
    if (end == NULL ||
        !larder_read_digits((larder_name){xml->at, (size_t)(end - xml->at)}, base, &code) ||
        code > UINT32_MAX || !larder_is_character((uint32_t)code)) {
        return false;
    }
    char spelling[16];
    (void)snprintf(spelling, sizeof spelling, "&#x%X;", (unsigned)code);
    larder_buffer_append_text(out, spelling);
    xml->at = end + 1;
    return true;
}

static larder_status copy_entity(larder_xml *xml, larder_buffer *out)
{
    static const char *const entities[] = {"&amp;", "&lt;", "&gt;", "&quot;", "&apos;"};
    for (size_t i = 0; i < LARDER_COUNT(entities); i++) {
        if (take(xml, entities[i])) {
            larder_buffer_append_text(out, entities[i]);
            return LARDER_OK;
        }
    }
    const char *const start = xml->at;
    if (!copy_character_number(xml, out)) {
        return LARDER_XML_BROKEN(xml, start, "this '&' names no character; write it as &amp;");
    }
    return LARDER_OK;
}

larder_status larder_xml_text(larder_xml *xml, larder_buffer *out)
{
    larder_status status = LARDER_OK;
    while (status == LARDER_OK && xml->at < xml->end) {
        if (*xml->at == '&') {
            status = copy_entity(xml, out);
        } else if (*xml->at != '<') {
            copy_letter(xml, out);
        } else if (take(xml, "<!--")) {
            status = skip_past(xml, "-->", "a comment");
        } else if (take(xml, "<![CDATA[")) {
            status = copy_cdata(xml, out);
        } else {
            break;
        }
    }
    return status;
}
