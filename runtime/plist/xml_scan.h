/* The little of XML that plists use: tags and text. A real XML parser would refuse the DOCTYPE that
 * cocos2d-x writes into every save. */
#ifndef LARDER_RUNTIME_PLIST_XML_SCAN_H
#define LARDER_RUNTIME_PLIST_XML_SCAN_H

#include "guard.h"

typedef struct larder_xml {
    const char *start;
    const char *at;
    const char *end;
    const char *label;
    larder_error *error;
    bool is_engine_save; /* its DOCTYPE ended in "/>" */
} larder_xml;

typedef enum larder_tag_form {
    LARDER_TAG_OPENS,
    LARDER_TAG_CLOSES,
    LARDER_TAG_EMPTY,
    LARDER_TAG_NONE /* the text has ended */
} larder_tag_form;

typedef struct larder_tag {
    larder_tag_form form;
    larder_name name;
} larder_tag;

/* Describes a failure with the line of `where`. */
void larder_xml_describe(const larder_xml *xml, larder_status status, const char *where,
                         const char *cause, ...) LARDER_PRINTF(4, 5);

#define LARDER_XML_FAIL(xml, status, ...) (larder_xml_describe(xml, status, __VA_ARGS__), (status))
#define LARDER_XML_BROKEN(xml, ...) LARDER_XML_FAIL(xml, LARDER_BAD_SYNTAX, __VA_ARGS__)

/* The arguments for "%.*s" that quote the start of some text. */
#define LARDER_QUOTE(name) larder_quoted_length(name), (name).text
int larder_quoted_length(larder_name text);

/* The next tag, past spaces, comments and declarations. Attributes are passed over. */
larder_status larder_xml_tag(larder_xml *xml, larder_tag *tag);
/* Appends the text up to the next tag, still escaped, but without comments, CDATA or CR. */
larder_status larder_xml_text(larder_xml *xml, larder_buffer *out);

#endif
