/* Lookup dictionaries: the plists in which cocos2d-x keeps its aliases. */
#include "entries.h"
#include "read_plist.h"

#include <string.h>

typedef struct collector {
    larder_buffer block; /* room for the pairs, then each name and target, terminated */
    const char *label;
    larder_error *error;
} collector;

/* The engine converts whatever it finds to an integer. */
static bool is_one(plist_t version)
{
    switch (plist_get_node_type(version)) {
    case PLIST_UINT:
        return plist_uint_val_compare(version, 1) == 0;
    case PLIST_REAL:
        return plist_real_val_compare(version, 1.0) == 0;
    case PLIST_STRING:
        return plist_string_val_compare(version, "1") == 0 ||
               plist_string_val_compare(version, "1.0") == 0;
    default:
        return false;
    }
}

static larder_status find_filenames(plist_t root, const char *label, plist_t *filenames,
                                    larder_error *error)
{
    plist_t metadata = plist_dict_get_item(root, "metadata");
    plist_t version = PLIST_IS_DICT(metadata) ? plist_dict_get_item(metadata, "version") : NULL;
    *filenames = plist_dict_get_item(root, "filenames");
    if (version != NULL && !is_one(version)) {
        return LARDER_FAIL(error, LARDER_UNSUPPORTED, label,
                           "the lookup dictionary's \"version\" is not 1");
    }
    if (!PLIST_IS_DICT(*filenames)) {
        return LARDER_FAIL(error, LARDER_WRONG_TYPE, label,
                           "is not a lookup dictionary: it lacks the dictionary \"filenames\"");
    }
    if (version == NULL) {
        return LARDER_FAIL(error, LARDER_WRONG_TYPE, label,
                           "is not a lookup dictionary: it lacks \"metadata\" with \"version\" 1");
    }
    return LARDER_OK;
}

static larder_status collect(void *user, const char *name, plist_t value)
{
    collector *const self = user;
    if (!PLIST_IS_STRING(value)) {
        return LARDER_FAIL(self->error, LARDER_WRONG_TYPE, self->label,
                           "the target of the alias \"%s\" is not a string", name);
    }
    const char *const target = plist_get_string_ptr(value, NULL);
    larder_buffer_append(&self->block, name, strlen(name) + 1);
    larder_buffer_append(&self->block, target, strlen(target) + 1);
    return self->block.failed ? LARDER_OUT_OF_MEMORY(self->error, self->label) : LARDER_OK;
}

static larder_status list_pairs(plist_t filenames, const char *label, larder_alias_list *aliases,
                                larder_error *error)
{
    const size_t count = plist_dict_get_size(filenames);
    if (count == 0) {
        return LARDER_OK;
    }
    collector self = {{.allocator = &larder_malloc_allocator}, label, error};
    (void)larder_buffer_extend(&self.block, count * sizeof(larder_alias));
    const larder_status status = larder_plist_each(filenames, collect, &self, label, error);
    if (status != LARDER_OK) {
        larder_buffer_release(&self.block);
        return status;
    }
    *aliases = (larder_alias_list){self.block.data, count};
    const char *text = (const char *)(aliases->items + count);
    for (size_t i = 0; i < count; i++) {
        const char *const target = text + strlen(text) + 1;
        aliases->items[i] = (larder_alias){text, target};
        text = target + strlen(target) + 1;
    }
    return LARDER_OK;
}

larder_status larder_plist_parse_aliases(const void *data, size_t size, const char *label,
                                         larder_alias_list *aliases, larder_error *error)
{
    if (aliases == NULL) {
        return LARDER_FAIL(error, LARDER_INVALID_ARGUMENT, label, "the aliases have nowhere to go");
    }
    *aliases = (larder_alias_list){0};
    plist_t root = NULL;
    plist_t filenames = NULL;
    larder_status status =
        larder_plist_parse(data, size, label, LARDER_PLIST_DICTIONARY, &root, error);
    if (status == LARDER_OK) {
        status = find_filenames(root, label, &filenames, error);
    }
    if (status == LARDER_OK) {
        status = list_pairs(filenames, label, aliases, error);
    }
    plist_free(root);
    return status;
}

void larder_plist_free_aliases(larder_alias_list *aliases)
{
    if (aliases != NULL) {
        larder_release(&larder_malloc_allocator, aliases->items);
        *aliases = (larder_alias_list){0};
    }
}

larder_status larder_plist_load_aliases(larder_context *context, const char *name,
                                        larder_error *error)
{
    larder_buffer bytes;
    larder_alias_list aliases = {0};
    const char *path = NULL;
    const larder_ticket ticket = larder_pin(context);
    larder_status status = larder_plist_read_file(context, name, &bytes, &path, error);
    if (status == LARDER_OK) {
        status = larder_plist_parse_aliases(bytes.data, bytes.size, path, &aliases, error);
    }
    larder_unpin(context, ticket);
    if (status == LARDER_OK) {
        status = larder_set_aliases(context, aliases.items, aliases.count, error);
    }
    larder_plist_free_aliases(&aliases);
    larder_buffer_release(&bytes);
    return status;
}
