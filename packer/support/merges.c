/* Reading back the record of merges. */
#include "merges.h"

#include <string.h>

#include "allocate.h"
#include "files.h"
#include "input.h"

/* Release 1.1 kept no record, so any of its aliases may be a merge. */
static plist_t record_every_alias(const char *path)
{
    plist_t record = plist_new_dict();
    larder_alias_list aliases;
    larder_error ignored;
    if (cli_read_aliases(path, &aliases, &ignored) == LARDER_OK) {
        for (size_t i = 0; i < aliases.count; i++) {
            const char *const name = aliases.items[i].name;
            plist_dict_set_item(record, name, plist_new_string(name));
        }
        larder_plist_free_aliases(&aliases);
    }
    return record;
}

plist_t merges_read(const char *path)
{
    larder_bytes bytes;
    plist_t root = NULL;
    if (cli_read_file(path, &bytes, NULL) == LARDER_OK) {
        (void)larder_plist_parse(bytes.data, bytes.size, path, LARDER_PLIST_DICTIONARY, &root,
                                 NULL);
        free(bytes.data);
    }
    plist_t mark = root ? plist_access_path(root, 2, "metadata", "generator") : NULL;
    plist_t record = NULL;
    if (PLIST_IS_STRING(mark) && strcmp(plist_get_string_ptr(mark, NULL), MERGES_GENERATOR) == 0) {
        plist_t kept = plist_access_path(root, 2, "metadata", "merged");
        record = PLIST_IS_DICT(kept) ? plist_copy(kept) : record_every_alias(path);
    }
    plist_free(root);
    return record;
}
