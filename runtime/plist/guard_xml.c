/* Checking an XML plist's structure, and writing it again with nothing but bare elements. */
#include "../../common/names.h"
#include "scalars.h"
#include "xml_scan.h"

#include <errno.h>
#include <float.h>
#include <stdlib.h>

typedef struct rewriter {
    larder_xml xml;
    larder_buffer *out;
    larder_buffer text; /* of the element in hand */
    unsigned depth;
} rewriter;

typedef struct scalar {
    const char *name;
    bool (*spell)(larder_name text, larder_buffer *out);
    const char *expected; /* NULL for a string: any text will do, and its spaces count */
} scalar;

/* libplist moves the rest of a run of text for each entity in it, which takes minutes on a large
 * string. A comment ends a run. */
static bool spell_string(larder_name text, larder_buffer *out)
{
    enum { LONGEST_RUN = 512 };
    size_t run = 0;
    for (size_t i = LONGEST_RUN; i < text.length; i++) {
        if (text.text[i] == '&' && i - run >= LONGEST_RUN) {
            larder_buffer_append(out, text.text + run, i - run);
            larder_buffer_append_text(out, "<!---->");
            run = i;
        }
    }
    larder_buffer_append(out, text.text + run, text.length - run);
    return true;
}

static const scalar key_scalar = {"key", spell_string, NULL};
static const scalar scalars[] = {
    {"string", spell_string, NULL},
    {"integer", larder_spell_integer, "a whole number of 64 bits"},
    {"real", larder_spell_real, "a number such as 1.5"},
    {"true", larder_spell_nothing, "nothing"},
    {"false", larder_spell_nothing, "nothing"},
    {"data", larder_spell_data, "base64"},
    {"date", larder_spell_date, "a date such as 2001-12-31T23:59:00Z"},
};

static bool is_named(const larder_tag *tag, const char *name)
{
    return larder_name_compare(tag->name, larder_name_of(name)) == 0;
}

static bool opens(const larder_tag *tag, const char *name)
{
    return tag->form != LARDER_TAG_CLOSES && is_named(tag, name);
}

static bool closes(const larder_tag *tag, const char *name)
{
    return tag->form == LARDER_TAG_CLOSES && is_named(tag, name);
}

static larder_status unexpected(const rewriter *self, const larder_tag *tag, const char *expected)
{
    if (tag->form == LARDER_TAG_NONE) {
        return LARDER_XML_BROKEN(&self->xml, tag->name.text, "expected %s, but the file ends",
                                 expected);
    }
    return LARDER_XML_BROKEN(&self->xml, tag->name.text, "expected %s, but found <%s%.*s>",
                             expected, tag->form == LARDER_TAG_CLOSES ? "/" : "",
                             LARDER_QUOTE(tag->name));
}

static void write_tag(rewriter *self, const char *start, const char *name)
{
    larder_buffer_append_text(self->out, start);
    larder_buffer_append_text(self->out, name);
    larder_buffer_append_text(self->out, ">");
}

static larder_name trim(larder_name text)
{
    while (text.length > 0 && larder_is_xml_space(text.text[0])) {
        text = larder_name_from(text, 1);
    }
    while (text.length > 0 && larder_is_xml_space(text.text[text.length - 1])) {
        text.length--;
    }
    return text;
}

/* Reads an element's text and its closing tag. */
static larder_status read_text(rewriter *self, const larder_tag *tag, const char *name,
                               larder_name *text)
{
    *text = larder_name_of("");
    if (tag->form == LARDER_TAG_EMPTY) {
        return LARDER_OK;
    }
    larder_tag end;
    self->text.size = 0;
    larder_status status = larder_xml_text(&self->xml, &self->text);
    if (status == LARDER_OK) {
        status = larder_xml_tag(&self->xml, &end);
    }
    if (status == LARDER_OK && !closes(&end, name)) {
        return LARDER_XML_BROKEN(&self->xml, tag->name.text, "<%s> lacks its </%s>", name, name);
    }
    if (status == LARDER_OK && self->text.failed) {
        return LARDER_OUT_OF_MEMORY(self->xml.error, self->xml.label);
    }
    if (self->text.size > 0) {
        *text = (larder_name){self->text.data, self->text.size};
    }
    return status;
}

/* The output ends with an open <real>, which starts at `start`, and its spelling. */
static void close_real(rewriter *self, size_t start)
{
    write_tag(self, "</", "real");
    if (self->out->failed) {
        return;
    }
    const char *const number = (const char *)self->out->data + start + strlen("<real>");
    errno = 0;
    const double size = strtod(number + (number[0] == '-'), NULL);
    if (errno == ERANGE || !(size == 0 || (size >= DBL_MIN && size <= DBL_MAX))) {
        self->text.size = 0;
        larder_buffer_append(&self->text, number,
                             self->out->size - start - strlen("<real></real>"));
        self->out->size = start;
        self->out->failed = self->text.failed;
        larder_buffer_append_text(self->out, "<string>" LARDER_PLIST_ODD_REAL);
        larder_buffer_append(self->out, self->text.data, self->text.size);
        write_tag(self, "</", "string");
    }
}

static larder_status copy_scalar(rewriter *self, const larder_tag *tag, const scalar *type)
{
    larder_name text;
    const larder_status status = read_text(self, tag, type->name, &text);
    if (status != LARDER_OK) {
        return status;
    }
    if (type->expected != NULL) {
        text = trim(text);
    }
    const size_t start = self->out->size;
    write_tag(self, "<", type->name);
    if (!type->spell(text, self->out)) {
        return LARDER_XML_BROKEN(&self->xml, tag->name.text, "<%s> takes %s, not \"%.*s\"",
                                 type->name, type->expected, LARDER_QUOTE(text));
    }
    if (type->spell == larder_spell_real) {
        close_real(self, start);
    } else {
        write_tag(self, "</", type->name);
    }
    return LARDER_OK;
}

static larder_status copy_value(rewriter *self, const larder_tag *tag, const char *expected);

/* Each of these two starts at an entry's first tag, and ends with the tag after the entry. */
typedef larder_status (*copy_entry_fn)(rewriter *self, larder_tag *tag);

static larder_status copy_item(rewriter *self, larder_tag *tag)
{
    const larder_status status = copy_value(self, tag, "a value or </array>");
    return status == LARDER_OK ? larder_xml_tag(&self->xml, tag) : status;
}

static larder_status copy_pair(rewriter *self, larder_tag *tag)
{
    if (!opens(tag, "key")) {
        return unexpected(self, tag, "<key> or </dict>");
    }
    const size_t before_key = self->out->size;
    larder_status status = copy_scalar(self, tag, &key_scalar);
    if (status == LARDER_OK) {
        status = larder_xml_tag(&self->xml, tag);
    }
    if (status != LARDER_OK) {
        return status;
    }
    /* cocos2d-x saves a null as a key without a value, and passes over it when it reads. */
    if (self->xml.is_engine_save && (opens(tag, "key") || closes(tag, "dict"))) {
        self->out->size = before_key;
        return LARDER_OK;
    }
    status = copy_value(self, tag, "the key's value");
    return status == LARDER_OK ? larder_xml_tag(&self->xml, tag) : status;
}

static larder_status copy_container(rewriter *self, const larder_tag *start, const char *name,
                                    copy_entry_fn copy_entry)
{
    if (++self->depth > LARDER_PLIST_MAX_DEPTH) {
        return LARDER_XML_FAIL(&self->xml, LARDER_OVER_LIMIT, start->name.text,
                               "the plist " LARDER_PLIST_TOO_DEEP);
    }
    write_tag(self, "<", name);
    larder_status status = LARDER_OK;
    if (start->form != LARDER_TAG_EMPTY) {
        larder_tag tag;
        status = larder_xml_tag(&self->xml, &tag);
        while (status == LARDER_OK && !closes(&tag, name)) {
            status = copy_entry(self, &tag);
        }
    }
    write_tag(self, "</", name);
    self->depth--;
    return status;
}

_Static_assert(LARDER_PLIST_MAX_SIZE / (sizeof "<true/>" - 1) < LARDER_PLIST_MAX_VALUES,
               "XML within the size limit is within the limit on values");

static larder_status copy_value(rewriter *self, const larder_tag *tag, const char *expected)
{
    if (opens(tag, "dict")) {
        return copy_container(self, tag, "dict", copy_pair);
    }
    if (opens(tag, "array")) {
        return copy_container(self, tag, "array", copy_item);
    }
    for (size_t i = 0; i < LARDER_COUNT(scalars); i++) {
        if (opens(tag, scalars[i].name)) {
            return copy_scalar(self, tag, &scalars[i]);
        }
    }
    return unexpected(self, tag, expected);
}

/* One value, with or without <plist> around it. */
static larder_status copy_document(rewriter *self)
{
    larder_tag tag;
    larder_status status = larder_xml_tag(&self->xml, &tag);
    const bool wrapped = tag.form == LARDER_TAG_OPENS && is_named(&tag, "plist");
    if (status == LARDER_OK && wrapped) {
        status = larder_xml_tag(&self->xml, &tag);
    }
    if (status == LARDER_OK) {
        status = copy_value(self, &tag, wrapped ? "a value" : "a plist");
    }
    if (status == LARDER_OK && wrapped) {
        status = larder_xml_tag(&self->xml, &tag);
        if (status == LARDER_OK && !closes(&tag, "plist")) {
            return unexpected(self, &tag, "</plist>");
        }
    }
    if (status == LARDER_OK) {
        status = larder_xml_tag(&self->xml, &tag);
    }
    if (status == LARDER_OK && tag.form != LARDER_TAG_NONE) {
        return unexpected(self, &tag, "the end of the file");
    }
    return status;
}

static larder_status check_encoding(const larder_xml *xml, larder_name text)
{
    const size_t span = larder_utf8_span(text);
    if (span == text.length) {
        return LARDER_OK;
    }
    const uint8_t byte = (uint8_t)text.text[span];
    if (span < 2 && text.length > 2 && (byte == 0 || byte >= 0xFE) &&
        memchr(text.text, '<', text.length < 4 ? text.length : 4) != NULL) {
        return LARDER_FAIL(xml->error, LARDER_BAD_ENCODING, xml->label,
                           "is UTF-16; save it as UTF-8");
    }
    return LARDER_XML_FAIL(xml, LARDER_BAD_ENCODING, text.text + span,
                           "the byte 0x%02X is not UTF-8 text; save the file as UTF-8", byte);
}

larder_status larder_plist_guard_xml(larder_name text, const char *label, larder_buffer *plain,
                                     larder_error *error)
{
    if (larder_name_starts_with(text, larder_name_of("\xEF\xBB\xBF"))) {
        text = larder_name_from(text, 3);
    }
    /* A program that writes a C string's terminator too. */
    if (text.length > 0 && text.text[text.length - 1] == '\0') {
        text.length--;
    }
    rewriter self = {
        .xml = {text.text, text.text, text.text + text.length, label, error, false},
        .out = plain,
        .text = {.allocator = plain->allocator},
    };
    larder_status status = check_encoding(&self.xml, text);
    if (status == LARDER_OK) {
        write_tag(&self, "<", "plist");
        status = copy_document(&self);
        write_tag(&self, "</", "plist");
    }
    larder_buffer_release(&self.text);
    if (status == LARDER_OK && plain->failed) {
        return LARDER_OUT_OF_MEMORY(error, label);
    }
    return status;
}
