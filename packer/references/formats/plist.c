/* Building the tree of a property list: XML in one pass through expat, binary through libplist. */
#include "plist.h"

#include "../../../runtime/plist/entries.h"
#include "../../support/table.h"
#include "../text/slices.h"
#include "xml.h"

static const plist_item absent = {.key = {"", 0}, .text = {"", 0}};

const plist_item *plist_member(const plist_item *dictionary, const char *key)
{
    const plist_item *last = &absent;
    for (const plist_item *item = NULL; (item = plist_next(dictionary, item)) != NULL;) {
        last = text_is(item->key, key) ? item : last;
    }
    return last;
}

const plist_item *plist_member_of_kind(const plist_item *dictionary, const char *key,
                                       plist_item_kind kind)
{
    const plist_item *item = plist_member(dictionary, key);
    return item->kind == kind ? item : &absent;
}

typedef struct plist_builder {
    LIST_OF(plist_item) items;
    number_list open; /* for each open element, its item or NO_ITEM */
    larder_name key;  /* for the next item */
    uint32_t key_line;
    cli_arena strings;
} plist_builder;

#define NO_ITEM SIZE_MAX

static larder_name keep(plist_builder *tree, larder_name text)
{
    return (larder_name){cli_arena_copy(&tree->strings, text.text, text.length), text.length};
}

static void open_item(plist_builder *tree, plist_item_kind kind, uint32_t line)
{
    LIST_ADD(tree->open, tree->items.count);
    LIST_ADD(tree->items, (plist_item){kind, tree->key, absent.text, tree->key_line, line, 1});
    tree->key = absent.key;
}

static void close_item(reading *file)
{
    plist_builder *tree = file->user;
    const size_t item = tree->open.items[--tree->open.count];
    if (item != NO_ITEM) {
        tree->items.items[item].size = tree->items.count - item;
    }
}

/* ---- XML ------------------------------------------------------------------------------------- */

static void take_element(reading *file, const xml_element *element)
{
    plist_builder *tree = file->user;
    const larder_name name = element->name;
    if (element->depth == 1 && !text_is(name, "plist") && !text_is(name, "dict") &&
        !text_is(name, "array")) {
        reading_fail(file, LARDER_BAD_SYNTAX, element->line, "<%s> starts no property list",
                     name.text);
    } else if (text_is(name, "key") || text_is(name, "plist")) {
        tree->key_line = element->line;
        LIST_ADD(tree->open, NO_ITEM);
    } else {
        open_item(tree,
                  text_is(name, "string")  ? ITEM_STRING
                  : text_is(name, "dict")  ? ITEM_DICTIONARY
                  : text_is(name, "array") ? ITEM_ARRAY
                                           : ITEM_OTHER,
                  element->line);
    }
}

static void take_content(reading *file, const xml_element *element)
{
    plist_builder *tree = file->user;
    if (text_is(element->name, "key")) {
        tree->key = keep(tree, element->content);
    } else if (text_is(element->name, "string")) {
        tree->items.items[tree->open.items[tree->open.count - 1]].text =
            keep(tree, element->content);
    }
}

/* ---- Binary ---------------------------------------------------------------------------------- */

static larder_status take_node(void *user, const char *key, plist_t node)
{
    reading *file = user;
    plist_builder *tree = file->user;
    const plist_type type = plist_get_node_type(node);
    larder_status status = LARDER_OK;
    tree->key = keep(tree, larder_name_of(key != NULL ? key : ""));
    if (type == PLIST_DICT || type == PLIST_ARRAY) {
        open_item(tree, type == PLIST_DICT ? ITEM_DICTIONARY : ITEM_ARRAY, 0);
        status = larder_plist_each(node, take_node, file, "", NULL);
    } else if (type == PLIST_STRING) {
        open_item(tree, ITEM_STRING, 0);
        tree->items.items[tree->items.count - 1].text =
            keep(tree, larder_name_of(plist_get_string_ptr(node, NULL)));
    } else {
        open_item(tree, ITEM_OTHER, 0);
    }
    close_item(file);
    return status;
}

static void take_binary(reading *file)
{
    plist_t root;
    larder_error error;
    const larder_status status = larder_plist_parse(file->bytes.text, file->bytes.length, NULL,
                                                    LARDER_PLIST_ANY, &root, &error);
    if (status == LARDER_OK) {
        if (take_node(file, NULL, root) != LARDER_OK) {
            reading_fail(file, LARDER_OVER_LIMIT, 0, "out of memory");
        }
        plist_free(root);
    } else {
        reading_fail(file, status == LARDER_OVER_LIMIT ? status : LARDER_BAD_SYNTAX, 0, "%s",
                     error.message);
    }
}

void read_plist_with(reading *file, plist_reader *read)
{
    plist_builder tree = {.key = absent.key};
    void *const user = file->user;
    file->user = &tree;
    if (text_starts(file->bytes, "bplist")) {
        take_binary(file);
    } else {
        xml_walk(file, (xml_visitor){take_element, take_content, close_item, false});
    }
    file->user = user;
    if (file->status == LARDER_OK && tree.items.count > 0) {
        read(file, tree.items.items);
    }
    free(tree.items.items);
    free(tree.open.items);
    cli_arena_release(&tree.strings);
}
