/* A record is a larder_pack_end, and then little-endian 64-bit numbers: the time of the last use,
 * the pack's `cache_limit`, the key of its index, those of its blocks, and a hash of all this. */
#include "cache.h"

#include "../../common/bytes.h"
#include "../../common/hash.h"
#include "../storage/transport.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    CLUSTER = 4096,
    /* Each writer may pass the limit unawares by what it stores between two inventories. */
    INVENTORIES_PER_LIMIT = 32,
    RECORD_USED_AT = sizeof(larder_pack_end),
    RECORD_LIMIT = RECORD_USED_AT + 8,
    RECORD_KEYS = RECORD_LIMIT + 8
};

/* ---- Items ----------------------------------------------------------------------------------- */

/* Those of one pack are given up in this order. */
typedef enum item_kind { ITEM_BLOCK, ITEM_INDEX, ITEM_RECORD } item_kind;

typedef struct cache_item {
    uint64_t key;
    uint64_t size;
    uint64_t used_at; /* by the latest record that names it, or 0 */
    item_kind kind;
    uint8_t shelf;
    bool is_own;
} cache_item;

/* That of a block or an index holds its size, so that a listing tells all there is to know. */
typedef struct item_name {
    char text[40];
} item_name;

#define RECORD_PREFIX "pack-"

static item_name name_of(cache_item item)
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
static bool parse_name(const char *name, cache_item *item)
{
    const bool is_record = strncmp(name, RECORD_PREFIX, strlen(RECORD_PREFIX)) == 0;
    char *rest = NULL;
    item->kind = is_record ? ITEM_RECORD : ITEM_BLOCK;
    item->key = strtoull(name + (is_record ? strlen(RECORD_PREFIX) : 0), &rest, 16);
    item->size = *rest == '-' ? strtoull(rest + 1, NULL, 10) : 0;
    return item->size <= UINT32_MAX && strcmp(name, name_of(*item).text) == 0;
}

/* Disks hand out whole clusters. */
static uint64_t cost_of(uint64_t size)
{
    return (size + CLUSTER - 1) / CLUSTER * CLUSTER;
}

static cache_item record_item(const larder_remote *remote)
{
    return (cache_item){.key = remote->cache.record_key,
                        .size = RECORD_KEYS + 8 * ((uint64_t)remote->pieces.count + 2),
                        .kind = ITEM_RECORD};
}

static cache_item tail_item_of_1_1(const larder_remote *remote)
{
    return (cache_item){.key = larder_key_of(remote->name),
                        .size = sizeof(larder_pack_end),
                        .shelf = (uint8_t)remote->cache.shelves.of_1_1};
}

static cache_item index_item(const larder_remote *remote)
{
    const larder_trailer *const trailer = &remote->opening.trailer;
    return (cache_item){.key = trailer->index_hash, .size = trailer->index_size};
}

/* Two blocks with one key would cost a download, but give no wrong bytes: each is verified. */
static cache_item item_of(const larder_remote *remote, const larder_piece *piece)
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

static larder_status get(larder_remote *remote, cache_item *item, uint8_t **bytes)
{
    *bytes = NULL;
    if (item->shelf >= remote->cache.shelves.count) {
        return LARDER_NOT_FOUND;
    }
    larder_shelf *const shelf = remote->cache.shelves.all[item->shelf];
    size_t size = item->kind == ITEM_RECORD ? 0 : (size_t)item->size;
    larder_os_unlock(&remote->lock);
    const larder_status status = shelf->get(shelf, name_of(*item).text, &size, bytes);
    larder_os_lock(&remote->lock);
    item->size = status == LARDER_OK ? size : item->size;
    return status;
}

static larder_status put(larder_remote *remote, const char *name, const void *bytes, uint64_t size,
                         larder_error *error)
{
    larder_shelf *const shelf = remote->cache.shelves.all[0];
    larder_os_unlock(&remote->lock);
    const larder_status status = shelf->put(shelf, name, bytes, (size_t)size, error);
    larder_os_lock(&remote->lock);
    return status;
}

static bool lacks(larder_remote *remote, const char *name)
{
    larder_shelf *const shelf = remote->cache.shelves.all[0];
    larder_os_unlock(&remote->lock);
    const bool is_lacking = shelf->lacks(shelf, name);
    larder_os_lock(&remote->lock);
    return is_lacking;
}

static void remove_item(larder_remote *remote, cache_item item)
{
    larder_shelf *const shelf = remote->cache.shelves.all[item.shelf];
    larder_os_unlock(&remote->lock);
    shelf->remove(shelf, name_of(item).text);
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

static void append_identity(larder_buffer *text, const char *location, const char *name)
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

larder_status larder_cache_open(larder_remote *remote, larder_error *error)
{
    larder_cache *const cache = &remote->cache;
    cache->spare.allocator = cache->leftovers.allocator = remote->allocator;
    cache->inventory.items.allocator = cache->inventory.records.allocator = remote->allocator;
    if (remote->options.no_cache) {
        return LARDER_OK;
    }
    const char *const location = remote->transport.location;
    larder_buffer identity = {.allocator = remote->allocator};
    append_identity(&identity, location != NULL ? location : "", remote->name);
    const bool is_short = identity.failed;
    cache->record_key = is_short ? 0 : larder_hash64(identity.data, identity.size);
    larder_buffer_release(&identity);
    return is_short ? LARDER_OUT_OF_MEMORY(error, remote->label)
                    : larder_shelves_open(&cache->shelves, remote->context,
                                          remote->options.cache_name, remote->name, error);
}

static void end_inventory(larder_inventory *inventory)
{
    larder_buffer_release(&inventory->items);
    larder_buffer_release(&inventory->records);
    inventory->has_gaps = false;
    inventory->shelves_listed = inventory->records_read = 0;
}

void larder_cache_close(larder_remote *remote)
{
    larder_shelves_close(&remote->cache.shelves);
    end_inventory(&remote->cache.inventory);
    larder_buffer_release(&remote->cache.spare);
    larder_buffer_release(&remote->cache.leftovers);
}

/* ---- Records --------------------------------------------------------------------------------- */

static bool is_sound_record(const uint8_t *bytes, size_t size)
{
    return size >= RECORD_KEYS + 16 && size % 8 == 0 &&
           larder_hash64(bytes, size - 8) == larder_get64(bytes + size - 8);
}

static larder_status get_pack_end(larder_remote *remote, cache_item item, larder_pack_end *end)
{
    uint8_t *bytes = NULL;
    larder_status status = get(remote, &item, &bytes);
    if (status == LARDER_OK && item.kind == ITEM_RECORD &&
        !is_sound_record(bytes, (size_t)item.size)) {
        status = LARDER_DAMAGED;
    }
    if (status == LARDER_OK) {
        memcpy(end, bytes, sizeof *end);
    }
    larder_release(remote->allocator, bytes);
    return status;
}

larder_status larder_cache_get_record(larder_remote *remote, larder_pack_end *end)
{
    return get_pack_end(remote, record_item(remote), end);
}

larder_status larder_cache_get_tail_of_1_1(larder_remote *remote, larder_pack_end *end)
{
    return get_pack_end(remote, tail_item_of_1_1(remote), end);
}

larder_status larder_cache_get_index(larder_remote *remote, size_t shelf, uint8_t **bytes)
{
    cache_item item = index_item(remote);
    item.shelf = (uint8_t)shelf;
    return get(remote, &item, bytes);
}

static larder_status put_record(larder_remote *remote, larder_error *error)
{
    const cache_item item = record_item(remote);
    uint8_t *const bytes = larder_allocate(remote->allocator, item.size);
    if (bytes == NULL) {
        return LARDER_OUT_OF_MEMORY(error, remote->label);
    }
    memcpy(bytes, &remote->opening.end, sizeof remote->opening.end);
    larder_put64(bytes + RECORD_USED_AT, remote->cache.used_at);
    larder_put64(bytes + RECORD_LIMIT, remote->options.cache_limit);
    larder_put64(bytes + RECORD_KEYS, index_item(remote).key);
    for (size_t i = 0; i < remote->pieces.count; i++) {
        larder_put64(bytes + RECORD_KEYS + 8 * (i + 1),
                     item_of(remote, &remote->pieces.all[i]).key);
    }
    larder_put64(bytes + item.size - 8, larder_hash64(bytes, (size_t)item.size - 8));
    const larder_status status = put(remote, name_of(item).text, bytes, item.size, error);
    larder_release(remote->allocator, bytes);
    return status;
}

/* Then it may be another server's pack of the same name, and must not be recorded as this one's. */
static bool is_opened_as_by_1_1(const larder_remote *remote)
{
    return remote->opening.uses_remembered &&
           remote->opening.remembered == LARDER_REMEMBERED_BY_1_1;
}

/* The record goes last, so that it never leads to an index that is not there. */
static larder_status keep_version(larder_remote *remote, bool has_index, larder_error *error)
{
    static const char tag[] =
        "Signature: 8a477f597d28d172789f06886806bc55\n"
        "# Larder keeps parts of remote packs here. They can be fetched again.\n";
    const larder_opening *const opening = &remote->opening;
    larder_status status = LARDER_OK;
    if (lacks(remote, LARDER_CACHE_TAG)) {
        status = put(remote, LARDER_CACHE_TAG, tag, sizeof tag - 1, error);
    }
    if (status == LARDER_OK && !has_index) {
        const uint8_t *const index = (const uint8_t *)opening->body.data +
                                     (opening->is_whole ? opening->trailer.index_offset : 0);
        status = put(remote, name_of(index_item(remote)).text, index, opening->trailer.index_size,
                     error);
    }
    if (status == LARDER_OK && !remote->cache.is_record_current) {
        remote->cache.is_record_current = true; /* unless it is renewed meanwhile */
        status = put_record(remote, error);
        remote->cache.is_record_current = remote->cache.is_record_current && status == LARDER_OK;
        if (status == LARDER_OK && opening->remembered == LARDER_REMEMBERED_BY_1_1) {
            remove_item(remote, tail_item_of_1_1(remote));
        }
    }
    return status;
}

void larder_cache_renew(larder_remote *remote)
{
    remote->cache.used_at = (uint64_t)larder_os_calendar_time();
    remote->cache.is_record_current = false;
    remote->cache.inventory.is_due = larder_has_cache(remote);
}

void larder_cache_check(larder_remote *remote)
{
    if (remote->cache.is_record_current && (lacks(remote, name_of(record_item(remote)).text) ||
                                            lacks(remote, name_of(index_item(remote)).text))) {
        remote->cache.inventory.is_due = true;
    }
}

/* ---- Making room ----------------------------------------------------------------------------- */

static void set_cached(larder_remote *remote, larder_piece *piece, bool is_cached)
{
    if (piece->is_cached != is_cached) {
        remote->cache.own_size += is_cached ? cost_of(piece->size) : 0 - cost_of(piece->size);
        larder_piece_set_cached(remote, piece, is_cached);
    }
}

static bool take_last(larder_buffer *items, cache_item *item)
{
    if (items->size == 0) {
        return false;
    }
    items->size -= sizeof *item;
    memcpy(item, (const char *)items->data + items->size, sizeof *item);
    return true;
}

/* Other packs' items go first. Then a hand goes round the pieces, and spares each once for having
 * been used since it last came by. */
static bool choose_victim(larder_remote *remote, bool spares_pieces, cache_item *victim)
{
    larder_cache *const cache = &remote->cache;
    if (take_last(&cache->spare, victim)) {
        cache->other_size -= cost_of(victim->size);
        return true;
    }
    for (size_t step = 0; step < 2 * remote->pieces.count && !spares_pieces && cache->own_size > 0;
         step++) {
        larder_piece *const piece = &remote->pieces.all[cache->hand];
        cache->hand = (cache->hand + 1) % remote->pieces.count;
        if (piece->is_cached && piece->holds == 0 && !piece->is_loading) {
            if (!piece->was_used) {
                *victim = item_of(remote, piece);
                set_cached(remote, piece, false);
                return true;
            }
            piece->was_used = false;
        }
    }
    return false;
}

/* Leftovers may be of packs that are still to be opened, and 1.1 gave each of those the whole
 * limit. So they give way only to as much as is added. */
static bool make_room(larder_remote *remote, uint64_t cost, bool spares_pieces)
{
    larder_cache *const cache = &remote->cache;
    cache_item victim;
    for (uint64_t freed = 0;
         freed < cost &&
         cache->own_size + cache->other_size + cache->leftover_size + cost > cache->limit &&
         take_last(&cache->leftovers, &victim);
         freed += cost_of(victim.size)) {
        cache->leftover_size -= cost_of(victim.size);
        remove_item(remote, victim);
    }
    while (cache->own_size + cache->other_size + cost > cache->limit) {
        if (!choose_victim(remote, spares_pieces, &victim)) {
            return false;
        }
        remove_item(remote, victim);
    }
    return true;
}

static uint64_t cost_of_version(const larder_remote *remote)
{
    return cost_of(index_item(remote).size) + cost_of(record_item(remote).size) + CLUSTER;
}

static uint64_t cost_of_pieces(const larder_remote *remote)
{
    uint64_t cost = 0;
    for (size_t i = 0; i < remote->pieces.count; i++) {
        cost += cost_of(remote->pieces.all[i].size);
    }
    return cost;
}

bool larder_cache_can_hold_all(const larder_remote *remote)
{
    return larder_has_cache(remote) &&
           cost_of_version(remote) + cost_of_pieces(remote) <= remote->options.cache_limit;
}

static larder_status cache_is_full(const larder_remote *remote, larder_error *error)
{
    return LARDER_FAIL(error, LARDER_OVER_LIMIT, remote->label,
                       "its cache is full, with this pack and those that were opened after it");
}

/* ---- Pieces ---------------------------------------------------------------------------------- */

larder_status larder_cache_load(larder_remote *remote, larder_piece *piece)
{
    uint8_t *bytes = NULL;
    cache_item item = item_of(remote, piece);
    larder_status status = get(remote, &item, &bytes);
    if (status == LARDER_OK) {
        larder_os_unlock(&remote->lock);
        status = larder_piece_verify(remote, piece, bytes, NULL);
        larder_os_lock(&remote->lock);
    }
    if (status == LARDER_OK) {
        larder_piece_install(remote, piece, bytes);
        larder_piece_let_go(remote, piece);
        return LARDER_OK;
    }
    larder_release(remote->allocator, bytes);
    if (status == LARDER_NOT_READY || status == LARDER_NO_MEMORY) {
        return status;
    }
    piece->is_spoilt = true;
    set_cached(remote, piece, false);
    /* More may have gone with it. */
    remote->cache.inventory.is_due = remote->cache.inventory.is_due || status == LARDER_NOT_FOUND;
    return LARDER_OK;
}

larder_status larder_cache_store(larder_remote *remote, larder_piece *piece, const uint8_t *bytes,
                                 larder_error *error)
{
    larder_cache *const cache = &remote->cache;
    if (piece->is_cached) {
        return LARDER_OK;
    }
    if (!larder_has_cache(remote) ||
        !make_room(remote, cost_of(piece->size), remote->fetches_all)) {
        return cache_is_full(remote, error);
    }
    const larder_status status =
        put(remote, name_of(item_of(remote, piece)).text, bytes, piece->size, error);
    if (status == LARDER_OK) {
        piece->shelf = 0;
        piece->is_spoilt = false;
        set_cached(remote, piece, true);
        cache->stored_size += cost_of(piece->size);
        cache->inventory.is_due =
            cache->inventory.is_due || cache->stored_size > cache->limit / INVENTORIES_PER_LIMIT;
    }
    return status;
}

/* ---- The inventory --------------------------------------------------------------------------- */

static cache_item *items_in(const larder_buffer *buffer, size_t *count)
{
    *count = buffer->size / sizeof(cache_item);
    return buffer->data;
}

static larder_status add_listed(void *sink, const char *name, larder_kind kind)
{
    larder_inventory *const inventory = sink;
    cache_item item = {.shelf = (uint8_t)inventory->shelves_listed};
    if (kind == LARDER_FILE && parse_name(name, &item)) {
        larder_buffer_append(item.kind == ITEM_RECORD ? &inventory->records : &inventory->items,
                             &item, sizeof item);
    }
    return LARDER_OK;
}

static int compare_numbers(uint64_t a, uint64_t b)
{
    return (a > b) - (a < b);
}

static int by_key_and_shelf(const void *left, const void *right)
{
    const cache_item *const a = left;
    const cache_item *const b = right;
    return a->key != b->key ? compare_numbers(a->key, b->key) : compare_numbers(a->shelf, b->shelf);
}

static int first_to_go_last(const void *left, const void *right)
{
    const cache_item *const a = left;
    const cache_item *const b = right;
    return a->used_at != b->used_at ? compare_numbers(b->used_at, a->used_at)
                                    : compare_numbers(b->kind, a->kind);
}

/* The copy on the first shelf that has one, or NULL. */
static cache_item *find_listed(const larder_inventory *inventory, uint64_t key)
{
    size_t count;
    cache_item *const items = items_in(&inventory->items, &count);
    size_t first = 0;
    for (size_t end = count; first < end;) {
        const size_t middle = first + (end - first) / 2;
        if (items[middle].key < key) {
            first = middle + 1;
        } else {
            end = middle;
        }
    }
    return first < count && items[first].key == key ? &items[first] : NULL;
}

static cache_item *claim(const larder_inventory *inventory, cache_item item)
{
    cache_item *const found = find_listed(inventory, item.key);
    if (found == NULL || found->size != item.size) {
        return NULL;
    }
    found->is_own = true;
    return found;
}

static void claim_pieces(larder_remote *remote)
{
    for (size_t i = 0; i < remote->pieces.count; i++) {
        larder_piece *const piece = &remote->pieces.all[i];
        const cache_item *const found = claim(&remote->cache.inventory, item_of(remote, piece));
        if (!piece->is_loading && (found != NULL || !remote->cache.inventory.has_gaps)) {
            piece->shelf = found != NULL ? found->shelf : 0;
            set_cached(remote, piece, found != NULL && !piece->is_spoilt);
        }
    }
    larder_os_wake_all(&remote->news);
}

/* Other packs' records matter only if something may have to go before the next inventory. */
static bool may_run_out_of_room(const larder_remote *remote)
{
    const larder_inventory *const inventory = &remote->cache.inventory;
    size_t count;
    const cache_item *const items = items_in(&inventory->items, &count);
    uint64_t cost = cost_of_version(remote) + cost_of_pieces(remote) - remote->cache.own_size;
    for (size_t i = 0; i < count; i++) {
        cost += cost_of(items[i].size);
    }
    cost += inventory->records.size / sizeof(cache_item) * cost_of(record_item(remote).size);
    return cost > remote->options.cache_limit;
}

static larder_status list_shelves(larder_remote *remote)
{
    larder_inventory *const inventory = &remote->cache.inventory;
    const larder_shelves *const shelves = &remote->cache.shelves;
    for (; inventory->shelves_listed < shelves->count; inventory->shelves_listed++) {
        larder_shelf *const shelf = shelves->all[inventory->shelves_listed];
        larder_os_unlock(&remote->lock);
        const larder_status status = shelf->list(shelf, add_listed, inventory);
        larder_os_lock(&remote->lock);
        if (status == LARDER_NOT_READY || status == LARDER_NO_MEMORY) {
            return status;
        }
        inventory->has_gaps =
            inventory->has_gaps || (status != LARDER_OK && status != LARDER_NOT_FOUND);
    }
    if (inventory->items.failed || inventory->records.failed) {
        return LARDER_NO_MEMORY;
    }
    size_t count;
    cache_item *const items = items_in(&inventory->items, &count);
    if (count > 0) {
        qsort(items, count, sizeof *items, by_key_and_shelf);
    }
    claim_pieces(remote);
    remote->cache.limit = remote->options.cache_limit;
    if (!may_run_out_of_room(remote)) {
        inventory->records_read = inventory->records.size / sizeof(cache_item);
    }
    return LARDER_OK;
}

/* The greatest limit holds, or a pack that has the default would empty a cache that another needs.
 * A time that is still to come was set by a wrong clock. */
static void heed_record(larder_cache *cache, cache_item *record, const uint8_t *bytes)
{
    const uint64_t used_at = larder_get64(bytes + RECORD_USED_AT);
    const uint64_t limit = larder_get64(bytes + RECORD_LIMIT);
    record->used_at = used_at <= (uint64_t)larder_os_calendar_time() ? used_at : 1;
    cache->limit = limit > cache->limit ? limit : cache->limit;
    for (size_t at = RECORD_KEYS; at < record->size - 8; at += 8) {
        cache_item *const item = find_listed(&cache->inventory, larder_get64(bytes + at));
        if (item != NULL && item->used_at < record->used_at) {
            item->used_at = record->used_at;
            item->kind = at == RECORD_KEYS ? ITEM_INDEX : ITEM_BLOCK;
        }
    }
}

static larder_status read_records(larder_remote *remote)
{
    larder_inventory *const inventory = &remote->cache.inventory;
    size_t count;
    cache_item *const records = items_in(&inventory->records, &count);
    for (; inventory->records_read < count; inventory->records_read++) {
        cache_item *const record = &records[inventory->records_read];
        uint8_t *bytes = NULL;
        const larder_status status = record->key != remote->cache.record_key
                                         ? get(remote, record, &bytes)
                                         : LARDER_NOT_FOUND;
        if (status == LARDER_NOT_READY || status == LARDER_NO_MEMORY) {
            return status;
        }
        if (status == LARDER_OK && is_sound_record(bytes, (size_t)record->size)) {
            heed_record(&remote->cache, record, bytes);
        }
        larder_release(remote->allocator, bytes);
    }
    return LARDER_OK;
}

/* A pack takes nothing from one that was used later, so two can never take turns for ever. */
static void sort_out(larder_cache *cache, const larder_buffer *listed)
{
    size_t count;
    const cache_item *const items = items_in(listed, &count);
    for (size_t i = 0; i < count; i++) {
        const cache_item item = items[i];
        if (item.kind == ITEM_RECORD ? item.key == cache->record_key : item.is_own) {
            continue;
        }
        const bool is_leftover = item.shelf != 0 && item.used_at == 0;
        *(is_leftover ? &cache->leftover_size : &cache->other_size) += cost_of(item.size);
        if (item.used_at < cache->used_at) {
            larder_buffer_append(is_leftover ? &cache->leftovers : &cache->spare, &item,
                                 sizeof item);
        }
    }
}

static larder_status count_others(larder_remote *remote)
{
    larder_cache *const cache = &remote->cache;
    larder_buffer_release(&cache->spare);
    larder_buffer_release(&cache->leftovers);
    cache->other_size = cost_of_version(remote);
    cache->leftover_size = cache->stored_size = 0;
    sort_out(cache, &cache->inventory.items);
    sort_out(cache, &cache->inventory.records);
    size_t count;
    cache_item *const spare = items_in(&cache->spare, &count);
    if (count > 0) {
        qsort(spare, count, sizeof *spare, first_to_go_last);
    }
    return cache->spare.failed || cache->leftovers.failed ? LARDER_NO_MEMORY : LARDER_OK;
}

static bool lists_own_record(const larder_cache *cache)
{
    size_t count;
    const cache_item *const records = items_in(&cache->inventory.records, &count);
    bool is_listed = false;
    for (size_t i = 0; i < count; i++) {
        is_listed = is_listed || records[i].key == cache->record_key;
    }
    return is_listed;
}

/* Pieces that only memory has would be missed by the background, and lost at the end of the run. */
static larder_status store_what_memory_has(larder_remote *remote, larder_error *error)
{
    larder_status status = LARDER_OK;
    for (size_t i = 0; i < remote->pieces.count && status == LARDER_OK; i++) {
        larder_piece *const piece = &remote->pieces.all[i];
        if (piece->bytes != NULL && !piece->is_cached) {
            larder_piece_hold(remote, piece, piece->priority);
            status = larder_cache_store(remote, piece, piece->bytes, error);
            larder_piece_let_go(remote, piece);
        }
    }
    return status;
}

static larder_status act_on_inventory(larder_remote *remote, larder_error *error)
{
    larder_cache *const cache = &remote->cache;
    const cache_item *const index = claim(&cache->inventory, index_item(remote));
    const bool is_first = remote->opening.stage == LARDER_OPENING_INVENTORY;
    /* A copy that the opening could not use is damaged. */
    const bool has_index =
        index != NULL && index->shelf == 0 && (!is_first || remote->opening.shelf == 0);
    if (is_opened_as_by_1_1(remote)) {
        (void)claim(&cache->inventory, tail_item_of_1_1(remote));
    }
    cache->is_record_current = cache->is_record_current && lists_own_record(cache);
    if (count_others(remote) != LARDER_OK) {
        return LARDER_OUT_OF_MEMORY(error, remote->label);
    }
    const bool keeps_all = make_room(remote, 0, true);
    if (!keeps_all && !make_room(remote, 0, false)) {
        return cache_is_full(remote, error);
    }
    const larder_status status =
        is_opened_as_by_1_1(remote) ? LARDER_OK : keep_version(remote, has_index, error);
    if (status != LARDER_OK || !remote->fetches_all) {
        return status;
    }
    return keeps_all ? store_what_memory_has(remote, error) : cache_is_full(remote, error);
}

larder_status larder_cache_take_inventory(larder_remote *remote, larder_error *error)
{
    larder_inventory *const inventory = &remote->cache.inventory;
    if (!inventory->is_due) {
        return LARDER_OK;
    }
    larder_status status =
        inventory->shelves_listed < remote->cache.shelves.count ? list_shelves(remote) : LARDER_OK;
    if (status == LARDER_OK) {
        status = read_records(remote);
    }
    if (status == LARDER_NOT_READY) {
        return status;
    }
    const uint64_t used_at = remote->cache.used_at;
    status = status == LARDER_OK ? act_on_inventory(remote, error)
                                 : LARDER_OUT_OF_MEMORY(error, remote->label);
    end_inventory(inventory);
    inventory->is_due = remote->cache.used_at != used_at; /* it was renewed meanwhile */
    return status;
}
