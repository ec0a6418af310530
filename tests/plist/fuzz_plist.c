/* Any bytes as a plist, and as a lookup dictionary. */
#include "fuzz/fuzz.h"

#include <larder/plist.h>

#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    plist_t plist;
    larder_error error;
    const larder_status status =
        larder_plist_parse(data, size, "input", LARDER_PLIST_ANY, &plist, &error);
    REQUIRE((status == LARDER_OK) == (plist != NULL));
    if (status != LARDER_OK) {
        REQUIRE(error.status == status);
        /* XML that passes the guard is XML that libplist reads. */
        REQUIRE(strstr(error.message, "input: libplist") != error.message || data[0] == 'b');
        return 0;
    }
    plist_free(plist);

    larder_alias_list aliases;
    if (larder_plist_parse_aliases(data, size, "input", &aliases, NULL) == LARDER_OK) {
        for (size_t i = 0; i < aliases.count; i++) {
            const larder_alias pair = aliases.items[i];
            REQUIRE(pair.target == pair.name + strlen(pair.name) + 1);
        }
        larder_plist_free_aliases(&aliases);
    }
    return 0;
}
