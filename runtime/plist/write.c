/* Writing a plist that reads back as it was, here and in other programs. */
#include "../../common/names.h"
#include "entries.h"

typedef struct checker {
    larder_plist_format format;
    unsigned depth;
    const char *name;
    larder_error *error;
} checker;

static bool xml_can_hold(const char *text)
{
    for (const char *at = text; *at != '\0'; at++) {
        if ((uint8_t)*at < ' ' && *at != '\t' && *at != '\n' && *at != '\r') {
            return false;
        }
    }
    /* U+FFFE and U+FFFF */
    return strstr(text, "\xEF\xBF\xBE") == NULL && strstr(text, "\xEF\xBF\xBF") == NULL;
}

static larder_status check_text(const checker *self, const char *text)
{
    if (text[larder_utf8_span(larder_name_of(text))] != '\0') {
        return LARDER_FAIL(self->error, LARDER_BAD_ENCODING, self->name,
                           "a key or string is not UTF-8; store such bytes as data");
    }
    if (self->format == LARDER_PLIST_XML && !xml_can_hold(text)) {
        return LARDER_FAIL(self->error, LARDER_BAD_ENCODING, self->name,
                           "a key or string has a control character, which XML cannot hold; "
                           "write a binary plist");
    }
    return LARDER_OK;
}

static larder_status check_entry(void *user, const char *key, plist_t value)
{
    checker *const self = user;
    larder_status status = key != NULL ? check_text(self, key) : LARDER_OK;
    if (status != LARDER_OK) {
        return status;
    }
    if (PLIST_IS_STRING(value)) {
        return check_text(self, plist_get_string_ptr(value, NULL));
    }
    if (PLIST_IS_DICT(value) || PLIST_IS_ARRAY(value)) {
        if (++self->depth > LARDER_PLIST_MAX_DEPTH) {
            return LARDER_FAIL(self->error, LARDER_OVER_LIMIT, self->name, LARDER_PLIST_TOO_DEEP);
        }
        status = larder_plist_each(value, check_entry, self, self->name, self->error);
        self->depth--;
    }
    return status;
}

/* libplist leaves a CR for readers to turn into a newline, may use the locale's decimal mark, which
 * can be several bytes, and gives an early year, such as Apple's "distant past", too few digits. */
static void mend_xml(larder_name xml, larder_buffer *out)
{
    bool in_real = false;
    bool in_date = false;
    bool in_mark = false;
    for (size_t i = 0; i < xml.length; i++) {
        const char letter = xml.text[i];
        if (letter == '<') {
            in_real = larder_name_starts_with(larder_name_from(xml, i), larder_name_of("<real>"));
            in_date = larder_name_starts_with(larder_name_from(xml, i), larder_name_of("<date>"));
        }
        const bool follows_mark = in_mark;
        in_mark = in_real && (letter == ',' || (uint8_t)letter >= 0x80);
        if (in_mark) {
            larder_buffer_append_text(out, follows_mark ? "" : ".");
        } else if (letter == '\r') {
            larder_buffer_append_text(out, "&#13;");
        } else {
            larder_buffer_append(out, &letter, 1);
        }
        if (in_date && letter == '>') {
            const size_t digits = strspn(xml.text + i + 1, "0123456789");
            larder_buffer_append(out, "0000", digits < 4 ? 4 - digits : 0);
        }
    }
}

static larder_status serialise(plist_t plist, larder_plist_format format, const char *name,
                               larder_buffer *out, larder_error *error)
{
    char *bytes = NULL;
    uint32_t size = 0;
    (format == LARDER_PLIST_XML ? plist_to_xml : plist_to_bin)(plist, &bytes, &size);
    if (bytes == NULL) {
        return LARDER_FAIL(error, LARDER_WRONG_TYPE, name, "libplist cannot write these values");
    }
    if (format == LARDER_PLIST_XML) {
        mend_xml((larder_name){bytes, size}, out);
    } else {
        larder_buffer_append(out, bytes, size);
    }
    larder_plist_release(bytes);
    return out->failed ? LARDER_OUT_OF_MEMORY(error, name) : LARDER_OK;
}

larder_status larder_plist_write(larder_context *context, const char *name, plist_t plist,
                                 larder_plist_format format, larder_error *error)
{
    if (plist == NULL || (unsigned)format > LARDER_PLIST_BINARY) {
        return LARDER_FAIL(error, LARDER_INVALID_ARGUMENT, name, "no plist, or no such format");
    }
    checker rules = {format, 0, name, error};
    larder_buffer bytes = {.allocator = &larder_malloc_allocator};
    larder_status status = check_entry(&rules, NULL, plist);
    if (status == LARDER_OK) {
        status = serialise(plist, format, name, &bytes, error);
    }
    /* A save that cannot be loaded must not replace one that can. */
    if (status == LARDER_OK) {
        plist_t copy = NULL;
        status = larder_plist_parse(bytes.data, bytes.size, name, LARDER_PLIST_ANY, &copy, error);
        plist_free(copy);
    }
    if (status == LARDER_OK) {
        status = larder_write(context, name, bytes.data, bytes.size, error);
    }
    larder_buffer_release(&bytes);
    return status;
}
