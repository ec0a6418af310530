/* libplist's iterators, and its way of freeing, in versions 2.2 and later. */
#include "entries.h"

void larder_plist_release(void *memory)
{
#ifdef PLIST_IS_INT /* from 2.3 */
    plist_mem_free(memory);
#else
    plist_to_bin_free(memory);
#endif
}

larder_status larder_plist_each(plist_t container, larder_plist_entry_fn visit, void *user,
                                const char *label, larder_error *error)
{
    const bool has_keys = plist_get_node_type(container) == PLIST_DICT;
    void *iterator = NULL;
    (has_keys ? plist_dict_new_iter : plist_array_new_iter)(container, &iterator);
    if (iterator == NULL) {
        return LARDER_OUT_OF_MEMORY(error, label);
    }
    larder_status status = LARDER_OK;
    while (status == LARDER_OK) {
        char *key = NULL;
        plist_t value = NULL;
        if (has_keys) {
            plist_dict_next_item(container, iterator, &key, &value);
        } else {
            plist_array_next_item(container, iterator, &value);
        }
        if (value == NULL) {
            break;
        }
        if (has_keys && key == NULL) {
            status = LARDER_OUT_OF_MEMORY(error, label);
            break;
        }
        status = visit(user, key, value);
        larder_plist_release(key);
    }
    larder_plist_release(iterator);
    return status;
}
