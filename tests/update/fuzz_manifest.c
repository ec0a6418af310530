/* Fuzzes the manifest, the ledger, and the route that the two give. The input is a ledger and then
 * a manifest, whose hashes are mended first. */
#include "fuzz/fuzz.h"

#include "common/bytes.h"
#include "runtime/update/route.h"

static void mend_hash(uint8_t *bytes, size_t size)
{
    larder_put64(bytes + size - 8, larder_hash64(bytes, size - 8));
}

static void follow(const larder_manifest *manifest, const larder_ledger *ledger, uint64_t least)
{
    const larder_route route = larder_find_route(manifest, ledger, least, &(larder_dead_ends){0});
    uint64_t size = 0;
    for (uint32_t i = 0; i < route.file_count; i++) {
        const larder_published file = larder_route_file(&route, manifest, i);
        char name[LARDER_PUBLISHED_NAME_SIZE];
        larder_hash hash;
        larder_published_name(&file, LARDER_PUBLISHED_PACK, name);
        REQUIRE(larder_read_hashed_name(name + sizeof LARDER_FILES_DIRECTORY, ".lpak", &hash));
        REQUIRE(larder_hash_equal(&hash, &file.hash) && file.size > 0);
        size += file.size;
    }
    REQUIRE(size == route.size && size <= manifest->pack.size + manifest->loose.size);
    REQUIRE(strlen(manifest->channel) < LARDER_CHANNEL_SIZE);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (size < LARDER_LEDGER_SIZE + 8) {
        return 0;
    }
    uint8_t *const bytes = malloc(size);
    REQUIRE(bytes);
    memcpy(bytes, data, size);
    uint8_t *const second = bytes + LARDER_LEDGER_SIZE;
    mend_hash(bytes, LARDER_LEDGER_SIZE);
    mend_hash(second, size - LARDER_LEDGER_SIZE);

    larder_ledger ledger;
    larder_manifest manifest;
    if (larder_manifest_decode(second, size - LARDER_LEDGER_SIZE, "manifest", NULL, &manifest,
                               NULL) == LARDER_OK &&
        larder_ledger_decode(bytes, LARDER_LEDGER_SIZE, &ledger)) {
        follow(&manifest, &ledger, 0);
        larder_ledger_replay(&ledger, manifest.channel); /* as any text would do */
        follow(&manifest, &ledger, 1);
    }
    free(bytes);
    return 0;
}
