/* XML, read as leniently as the engine reads it. */
#ifndef LARDER_PACKER_REFERENCES_FORMATS_XML_H
#define LARDER_PACKER_REFERENCES_FORMATS_XML_H

#include "reading.h"

/* Valid during the callback. */
typedef struct xml_element {
    larder_name name;
    const char **attributes; /* name, value, ..., NULL */
    size_t depth;            /* the root's is 1 */
    uint32_t line;
    larder_name content; /* of a run of text */
} xml_element;

typedef void xml_element_fn(reading *file, const xml_element *element);

typedef struct xml_visitor {
    xml_element_fn *start;
    /* These two may be NULL. A run of text has no attributes, and a name only if an end tag
     * follows. */
    xml_element_fn *content;
    void (*end)(reading *file);
    bool goes_past_root; /* the engine stops there, but a game may read its own data further */
} xml_visitor;

/* Decodes the file, and visits it until the reading fails. */
void xml_walk(reading *file, xml_visitor visit);
/* The same for text that is UTF-8 already. */
void xml_walk_text(reading *file, larder_name decoded, xml_visitor visit);
/* Empty if the element has no such attribute. */
larder_name xml_attribute(const xml_element *element, const char *name);

#endif
