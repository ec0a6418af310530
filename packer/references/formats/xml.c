/* Tidies XML that only the engine would accept, and walks it with expat. */
#include "xml.h"

#include <expat.h>

#include "../text/slices.h"

enum { LONGEST_ENTITY = 12, MOST_ATTRIBUTES_COMPARED = 32 };

/* ---- Tidying --------------------------------------------------------------------------------- */

static void append(larder_buffer *tidy, larder_name text)
{
    larder_buffer_append(tidy, text.text, text.length);
}

/* Whether "&#65" or "&#x41", which a ';' follows, is a character that XML allows. */
static bool is_allowed_character(larder_name entity)
{
    const bool is_hex = text_starts(entity, "&#x");
    const larder_name digits = larder_name_from(entity, is_hex ? 3 : 2);
    if (strspn(digits.text, is_hex ? "0123456789abcdefABCDEF" : "0123456789") != digits.length) {
        return false;
    }
    const unsigned long code = strtoul(digits.text, NULL, is_hex ? 16 : 10);
    return code == '\t' || code == '\n' || code == '\r' || (code >= ' ' && code < 0xD800) ||
           (code >= 0xE000 && code < 0xFFFE) || (code >= 0x10000 && code <= 0x10FFFF);
}

static bool starts_entity(larder_name text)
{
    static const char *const named[] = {"&amp", "&lt", "&gt", "&quot", "&apos", NULL};
    const larder_name window = {text.text,
                                text.length < LONGEST_ENTITY ? text.length : LONGEST_ENTITY};
    const larder_name entity = text_before(window, ';');
    return entity.length < window.length &&
           (text_starts(entity, "&#") ? is_allowed_character(entity) : text_is_any(entity, named));
}

/* The length of the construct that starts the text, or all of the text if it is left open. */
static size_t length_through(larder_name text, const char *end)
{
    return text.length - text_after(text, end).length;
}

/* The length of the comment or declaration that starts the text, or 0. */
static size_t aside_length(larder_name text)
{
    if (text_starts(text, "<!--")) {
        return length_through(text, "-->");
    }
    if (text_starts(text, "<?")) {
        return length_through(text, "?>");
    }
    if (text_starts(text, "<!DOCTYPE")) {
        const size_t inside =
            text_contains(text_before(text, '>'), "[") ? length_through(text, "]") : 0;
        return inside + length_through(larder_name_from(text, inside), ">");
    }
    return 0;
}

static void append_character_data(larder_buffer *tidy, larder_name text)
{
    size_t start = 0;
    for (size_t at = 0; at < text.length; at++) {
        const char letter = text.text[at];
        const char *instead = NULL;
        if (letter == '&' && !starts_entity(larder_name_from(text, at))) {
            instead = "&amp;";
        } else if (letter == '<') {
            instead = "&lt;";
        } else if (letter == '>' && at > 0 && text.text[at - 1] == ']') {
            instead = "&gt;";
        } else if ((uint8_t)letter < ' ' && letter != '\t' && letter != '\n' && letter != '\r') {
            instead = " ";
        }
        if (instead != NULL) {
            append(tidy, (larder_name){text.text + start, at - start});
            larder_buffer_append_text(tidy, instead);
            start = at + 1;
        }
    }
    append(tidy, larder_name_from(text, start));
}

typedef struct attribute_names {
    larder_name items[MOST_ATTRIBUTES_COMPARED];
    size_t count;
} attribute_names;

/* `lead` is all that stands before an attribute's value, such as ` width="`. */
static bool is_new_attribute(attribute_names *seen, larder_name lead)
{
    const larder_name words = cli_trim(text_before(lead, '='));
    size_t start = words.length;
    while (start > 0 && (uint8_t)words.text[start - 1] > ' ') {
        start--;
    }
    const larder_name name = larder_name_from(words, start);
    for (size_t i = 0; i < seen->count; i++) {
        if (larder_name_compare(seen->items[i], name) == 0) {
            return false;
        }
    }
    if (seen->count < MOST_ATTRIBUTES_COMPARED) {
        seen->items[seen->count++] = name;
    }
    return true;
}

/* Of two attributes with one name, the engine takes the first. */
static size_t append_tag(larder_buffer *tidy, larder_name text)
{
    attribute_names seen;
    seen.count = 0;
    size_t start = 0;
    size_t at = 0;
    while (at < text.length && text.text[at] != '>') {
        const char quote = text.text[at++];
        if (quote != '"' && quote != '\'') {
            continue;
        }
        const larder_name lead = {text.text + start, at - start};
        const larder_name value = text_before(larder_name_from(text, at), quote);
        const size_t closed = at + value.length < text.length;
        at += value.length + closed;
        if (is_new_attribute(&seen, lead)) {
            append(tidy, lead);
            append_character_data(tidy, value);
            larder_buffer_append(tidy, &quote, closed);
        } else {
            text_append_newlines(tidy, (larder_name){lead.text, at - start});
        }
        start = at;
    }
    append(tidy, (larder_name){text.text + start, at - start});
    return at;
}

/* Appends whatever starts the text, and returns its length. */
static size_t append_next(larder_buffer *tidy, larder_name text)
{
    if (text.text[0] != '<') {
        const larder_name data = text_before(text, '<');
        append_character_data(tidy, data);
        return data.length;
    }
    if (text_starts(text, "<![CDATA[")) {
        text.length = length_through(text, "]]>");
        append(tidy, text);
        return text.length;
    }
    const larder_name aside = {text.text, aside_length(text)};
    text_append_newlines(tidy, aside);
    return aside.length > 0 ? aside.length : append_tag(tidy, text);
}

/* The engine's parser lets through much that XML forbids: a bare '&', "--" in a comment, a repeated
 * attribute, a misplaced or malformed declaration. This gives the text without those, line for
 * line. Release its `text` with free(). */
static larder_name tidied(larder_name text)
{
    larder_buffer tidy = {.allocator = &cli_allocator};
    while (text.length > 0) {
        text = larder_name_from(text, append_next(&tidy, text));
    }
    larder_buffer_append(&tidy, "", 1);
    return (larder_name){tidy.data, tidy.size - 1};
}

/* ---- Walking --------------------------------------------------------------------------------- */

typedef struct xml_parse {
    reading *file;
    xml_visitor visit;
    larder_buffer content;
    XML_Parser parser;
    size_t depth;
    size_t values;
} xml_parse;

static void visit_content(xml_parse *state, const char *name)
{
    if (state->content.size > 0 && state->file->status == LARDER_OK) {
        const xml_element element = {larder_name_of(name),
                                     NULL,
                                     state->depth,
                                     (uint32_t)XML_GetCurrentLineNumber(state->parser),
                                     {state->content.data, state->content.size}};
        state->visit.content(state->file, &element);
    }
    state->content.size = 0;
}

static void XMLCALL open_element(void *user, const char *name, const char **attributes)
{
    xml_parse *state = user;
    visit_content(state, "");
    const xml_element element = {larder_name_of(name),
                                 attributes,
                                 ++state->depth,
                                 (uint32_t)XML_GetCurrentLineNumber(state->parser),
                                 {"", 0}};
    if (reading_within_limits(state->file, element.depth, ++state->values, element.line)) {
        state->visit.start(state->file, &element);
    } else {
        (void)XML_StopParser(state->parser, XML_FALSE);
    }
}

static void XMLCALL close_element(void *user, const char *name)
{
    xml_parse *state = user;
    visit_content(state, name);
    if (state->visit.end != NULL && state->file->status == LARDER_OK) {
        state->visit.end(state->file);
    }
    state->depth--;
}

static void XMLCALL add_content(void *user, const char *text, int length)
{
    larder_buffer_append(&((xml_parse *)user)->content, text, (size_t)length);
}

void xml_walk_text(reading *file, larder_name decoded, xml_visitor visit)
{
    const larder_name text = tidied(decoded);
    xml_parse state = {.file = file,
                       .visit = visit,
                       .content.allocator = &cli_allocator,
                       .parser = cli_require(XML_ParserCreate("UTF-8"))};
    XML_SetUserData(state.parser, &state);
    XML_SetElementHandler(state.parser, open_element, close_element);
    XML_SetCharacterDataHandler(state.parser, visit.content != NULL ? add_content : NULL);
    if (XML_Parse(state.parser, text.text, (int)text.length, XML_TRUE) != XML_STATUS_OK) {
        const enum XML_Error fault = XML_GetErrorCode(state.parser);
        const bool cut_short = fault == XML_ERROR_NO_ELEMENTS && state.values > 0;
        const bool is_past_root = state.depth == 0 && state.values > 0;
        if (!is_past_root || visit.goes_past_root) {
            reading_fail(file, LARDER_BAD_SYNTAX, (uint32_t)XML_GetCurrentLineNumber(state.parser),
                         "broken XML: %s", cut_short ? "it ends too soon" : XML_ErrorString(fault));
        }
    }
    XML_ParserFree(state.parser);
    larder_buffer_release(&state.content);
    free((void *)text.text);
}

void xml_walk(reading *file, xml_visitor visit)
{
    larder_bytes text;
    if (reading_decode(file, file->bytes, &text)) {
        xml_walk_text(file, (larder_name){text.data, text.size}, visit);
        free(text.data);
    }
}

larder_name xml_attribute(const xml_element *element, const char *name)
{
    for (const char **pair = element->attributes; pair[0] != NULL; pair += 2) {
        if (strcmp(pair[0], name) == 0) {
            return larder_name_of(pair[1]);
        }
    }
    return larder_name_of("");
}
