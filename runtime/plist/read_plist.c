/* Reading a plist: guard it, let libplist build it, and check its root. */
#include "read_plist.h"

#include "../../common/names.h"
#include "entries.h"

#include <stdlib.h>

static larder_status restore_odd_reals(void *user, const char *key, plist_t value)
{
    (void)key;
    if (PLIST_IS_DICT(value) || PLIST_IS_ARRAY(value)) {
        return larder_plist_each(value, restore_odd_reals, user, NULL, NULL);
    }
    const char *const text = PLIST_IS_STRING(value) ? plist_get_string_ptr(value, NULL) : "";
    if (text[0] == LARDER_PLIST_ODD_REAL[0]) {
        plist_set_real_val(value, strtod(text + 1, NULL));
    }
    return LARDER_OK;
}

static larder_status build(larder_name file, const char *label, plist_t *plist, larder_error *error)
{
    larder_status status;
    if (larder_name_starts_with(file, larder_name_of("bplist"))) {
        status = larder_plist_guard_binary((const uint8_t *)file.text, file.length, label, error);
        if (status == LARDER_OK) {
            plist_from_bin(file.text, (uint32_t)file.length, plist);
        }
    } else {
        larder_buffer plain = {.allocator = &larder_malloc_allocator};
        status = larder_plist_guard_xml(file, label, &plain, error);
        if (status == LARDER_OK) {
            plist_from_xml(plain.data, (uint32_t)plain.size, plist);
        }
        if (*plist != NULL && memchr(plain.data, LARDER_PLIST_ODD_REAL[0], plain.size) != NULL &&
            restore_odd_reals(NULL, NULL, *plist) != LARDER_OK) {
            status = LARDER_OUT_OF_MEMORY(error, label);
        }
        larder_buffer_release(&plain);
    }
    if (status == LARDER_OK && *plist == NULL) {
        return LARDER_FAIL(error, LARDER_BAD_SYNTAX, label, "libplist cannot read it");
    }
    return status;
}

static larder_status check_root(plist_t plist, larder_plist_root wanted, const char *label,
                                larder_error *error)
{
    static const char *const names[] = {
        [LARDER_PLIST_ANY] = "a single value",
        [LARDER_PLIST_DICTIONARY] = "a dictionary",
        [LARDER_PLIST_ARRAY] = "an array",
    };
    const plist_type type = plist_get_node_type(plist);
    const larder_plist_root found = type == PLIST_DICT    ? LARDER_PLIST_DICTIONARY
                                    : type == PLIST_ARRAY ? LARDER_PLIST_ARRAY
                                                          : LARDER_PLIST_ANY;
    if (wanted != LARDER_PLIST_ANY && found != wanted) {
        return LARDER_FAIL(error, LARDER_WRONG_TYPE, label, "the plist's root is %s, not %s",
                           names[found], names[wanted]);
    }
    return LARDER_OK;
}

larder_status larder_plist_parse(const void *data, size_t size, const char *label,
                                 larder_plist_root root, plist_t *plist, larder_error *error)
{
    if (plist == NULL) {
        return LARDER_FAIL(error, LARDER_INVALID_ARGUMENT, label, "the plist has nowhere to go");
    }
    *plist = NULL;
    if ((data == NULL && size > 0) || (unsigned)root > LARDER_PLIST_ARRAY) {
        return LARDER_FAIL(error, LARDER_INVALID_ARGUMENT, label, "no bytes, or no such root");
    }
    if (size > LARDER_PLIST_MAX_SIZE) {
        return LARDER_FAIL(error, LARDER_OVER_LIMIT, label, LARDER_PLIST_TOO_LARGE);
    }
    larder_status status = build((larder_name){size > 0 ? data : "", size}, label, plist, error);
    if (status == LARDER_OK) {
        status = check_root(*plist, root, label, error);
    }
    if (status != LARDER_OK) {
        plist_free(*plist);
        *plist = NULL;
    }
    return status;
}

static void *make_room(void *bytes, size_t size)
{
    return larder_buffer_extend(bytes, size);
}

larder_status larder_plist_read_file(larder_context *context, const char *name,
                                     larder_buffer *bytes, const char **path, larder_error *error)
{
    *bytes = (larder_buffer){.allocator = &larder_malloc_allocator};
    larder_asset asset;
    const larder_status status = larder_resolve(context, name, &asset, error);
    if (status != LARDER_OK) {
        return status;
    }
    *path = asset.path;
    if (asset.size > LARDER_PLIST_MAX_SIZE) {
        return LARDER_FAIL(error, LARDER_OVER_LIMIT, asset.path, LARDER_PLIST_TOO_LARGE);
    }
    return larder_read_into(context, &asset, make_room, bytes, error);
}

larder_status larder_plist_load(larder_context *context, const char *name, larder_plist_root root,
                                plist_t *plist, larder_error *error)
{
    if (plist != NULL) {
        *plist = NULL;
    }
    larder_buffer bytes;
    const char *path = NULL;
    const larder_ticket ticket = larder_pin(context);
    larder_status status = larder_plist_read_file(context, name, &bytes, &path, error);
    if (status == LARDER_OK) {
        status = larder_plist_parse(bytes.data, bytes.size, path, root, plist, error);
    }
    larder_unpin(context, ticket);
    larder_buffer_release(&bytes);
    return status;
}
