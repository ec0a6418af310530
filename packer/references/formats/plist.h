/* Property lists, XML and binary, as a tree that has only structure, strings and lines. The engine
 * takes any spelling of a number, and no reader here needs one. */
#ifndef LARDER_PACKER_REFERENCES_FORMATS_PLIST_H
#define LARDER_PACKER_REFERENCES_FORMATS_PLIST_H

#include "reading.h"

typedef enum plist_item_kind {
    ITEM_OTHER,
    ITEM_STRING,
    ITEM_ARRAY,
    ITEM_DICTIONARY
} plist_item_kind;

/* Items lie in the file's order, each followed by those inside it. */
typedef struct plist_item {
    plist_item_kind kind;
    larder_name key;  /* empty outside a dictionary */
    larder_name text; /* empty unless it is a string */
    uint32_t key_line;
    uint32_t line;
    size_t size; /* how many items it spans, itself included */
} plist_item;

/* Like a format_reader, but of a parsed file. */
typedef void plist_reader(reading *file, const plist_item *root);

/* Calls `read` unless the file fails to parse. */
void read_plist_with(reading *file, plist_reader *read);

/* These two never give NULL: what is not there is an item with a size of 0. */
const plist_item *plist_member(const plist_item *dictionary, const char *key);
const plist_item *plist_member_of_kind(const plist_item *dictionary, const char *key,
                                       plist_item_kind kind);

/* The items directly inside a container. Start with an `item` of NULL, which also ends them. */
static inline const plist_item *plist_next(const plist_item *container, const plist_item *item)
{
    item = item != NULL ? item + item->size : container + 1;
    return item < container + container->size ? item : NULL;
}

#endif
