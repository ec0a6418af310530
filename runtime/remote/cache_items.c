/* Naming the items of a cache, and reaching them on its shelves. */
#include "cache_items.h"

#include "../../common/bytes.h"
#include "../../common/hash.h"
#include "../storage/transport.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#define RECORD_PREFIX "pack-"

item_name larder_item_name_of(cache_item item)
{
    item_name name;
    if (item.kind == ITEM_RECORD) {
        (void)snprintf(name.text, sizeof name.text, RECORD_PREFIX "%016" PRIx64, item.key);
    } else {
        (void)snprintf(name.text, sizeof name.text, "%016" PRIx64 "-%" PRIu64, item.key, item.size);
    }
    return name;
}

/* A file of any other name is not Larder's, and is left alone. */
bool larder_item_parse_name(const char *name, cache_item *item)
{
    const bool is_record = strncmp(name, RECORD_PREFIX, strlen(RECORD_PREFIX)) == 0;
    char *rest = NULL;
    item->kind = is_record ? ITEM_RECORD : ITEM_BLOCK;
    item->key = strtoull(name + (is_record ? strlen(RECORD_PREFIX) : 0), &rest, 16);
    item->size = *rest == '-' ? strtoull(rest + 1, NULL, 10) : 0;
    return item->size <= UINT32_MAX && strcmp(name, larder_item_name_of(*item).text) == 0;
}

/* Disks hand out whole clusters. */
uint64_t larder_disk_cost(uint64_t size)
{
    return (size + CLUSTER - 1) / CLUSTER * CLUSTER;
}

cache_item larder_record_item(const larder_remote *remote)
{
    return (cache_item){.key = remote->cache.record_key,
                        .size = RECORD_KEYS + 8 * ((uint64_t)remote->pieces.count + 2),
                        .kind = ITEM_RECORD};
}

cache_item larder_tail_item_of_1_1(const larder_remote *remote)
{
    return (cache_item){.key = larder_key_of(remote->name),
                        .size = sizeof(larder_pack_end),
                        .shelf = (uint8_t)remote->cache.shelves.of_1_1};
}

cache_item larder_index_item(const larder_remote *remote)
{
    const larder_trailer *const trailer = &remote->opening.trailer;
    return (cache_item){.key = trailer->index_hash, .size = trailer->index_size};
}

/* Two blocks with one key would cost a download, but give no wrong bytes: each is verified. */
cache_item larder_piece_item(const larder_remote *remote, const larder_piece *piece)
{
    const larder_index *const index = &remote->pack->index;
    larder_block block;
    (void)larder_index_block(index, piece->number, &block);
    uint8_t facts[9 + LARDER_DIGEST_SIZE] = {[8] = (uint8_t)block.codec};
    larder_put64(facts, block.hash);
    if (index->digests != NULL) {
        memcpy(facts + 9, index->digests + (size_t)piece->number * LARDER_DIGEST_SIZE,
               LARDER_DIGEST_SIZE);
    }
    return (cache_item){
        .key = larder_hash64(facts, sizeof facts), .size = piece->size, .shelf = piece->shelf};
}

larder_status larder_item_get(larder_remote *remote, cache_item *item, uint8_t **bytes)
{
    *bytes = NULL;
    if (item->shelf >= remote->cache.shelves.count) {
        return LARDER_NOT_FOUND;
    }
    larder_shelf *const shelf = remote->cache.shelves.all[item->shelf];
    size_t size = item->kind == ITEM_RECORD ? 0 : (size_t)item->size;
    larder_os_unlock(&remote->lock);
    const larder_status status = shelf->get(shelf, larder_item_name_of(*item).text, &size, bytes);
    larder_os_lock(&remote->lock);
    item->size = status == LARDER_OK ? size : item->size;
    return status;
}

larder_status larder_item_put(larder_remote *remote, const char *name, const void *bytes,
                              uint64_t size, larder_error *error)
{
    larder_shelf *const shelf = remote->cache.shelves.all[0];
    larder_os_unlock(&remote->lock);
    const larder_status status = shelf->put(shelf, name, bytes, (size_t)size, error);
    larder_os_lock(&remote->lock);
    return status;
}

bool larder_item_is_lacking(larder_remote *remote, const char *name)
{
    larder_shelf *const shelf = remote->cache.shelves.all[0];
    larder_os_unlock(&remote->lock);
    const bool is_lacking = shelf->lacks(shelf, name);
    larder_os_lock(&remote->lock);
    return is_lacking;
}

void larder_item_remove(larder_remote *remote, cache_item item)
{
    larder_shelf *const shelf = remote->cache.shelves.all[item.shelf];
    larder_os_unlock(&remote->lock);
    shelf->remove(shelf, larder_item_name_of(item).text);
    larder_os_lock(&remote->lock);
}

/* ---- Which pack it is ------------------------------------------------------------------------ */

/* The parameters with which hosts sign a URL change while the file stays. Any other may choose the
 * file, as "lang=fr" does. */
static bool is_credential(larder_name parameter)
{
    static const char *const starts[] = {
        "token=",  "access_token=", "__token__=", "hdnts=",          "auth=",  "verify=",
        "md5=",    "sig=",          "signature=", "expires=",        "se=",    "st=",
        "policy=", "key-pair-id=",  "x-amz-",     "awsaccesskeyid=", "x-goog-"};
    bool is_one = false;
    for (size_t i = 0; i < LARDER_COUNT(starts) && !is_one; i++) {
        const larder_name start = larder_name_of(starts[i]);
        is_one = larder_name_equal_folded(
            (larder_name){parameter.text, larder_least(parameter.length, start.length)}, start);
    }
    return is_one;
}

void larder_append_pack_identity(larder_buffer *text, const char *location, const char *name)
{
    larder_url url = larder_url_split(location);
    if (url.path.length > 0 && url.path.text[url.path.length - 1] == '/') {
        url.path.length--;
    }
    larder_url_append_public(text, &url);
    larder_buffer_append_text(text, name[0] != '\0' ? "/" : "");
    larder_buffer_append_text(text, name);
    for (size_t at = 0; at < url.query.length;) {
        const larder_name parameter = {url.query.text + at, strcspn(url.query.text + at, "&#")};
        if (!is_credential(parameter)) {
            larder_buffer_append(text, "", 1);
            larder_buffer_append(text, parameter.text, parameter.length);
        }
        at += parameter.length + 1;
    }
}
