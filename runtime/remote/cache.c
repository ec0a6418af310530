/* Keeping a cache's records, making room in it, and recounting what it holds. */
#include "cache.h"

#include "../../common/bytes.h"
#include "../../common/hash.h"
#include "cache_items.h"

#include <stdlib.h>

/* Each writer may pass the limit unawares by what it stores between two recounts. */
enum { RECOUNTS_PER_LIMIT = 32 };

/* ---- Opening and closing --------------------------------------------------------------------- */

larder_status larder_cache_open(larder_remote *remote, larder_error *error)
{
    larder_cache *const cache = &remote->cache;
    cache->spare.allocator = cache->leftovers.allocator = remote->allocator;
    cache->recount.items.allocator = cache->recount.records.allocator = remote->allocator;
    if (remote->options.no_cache) {
        return LARDER_OK;
    }
    const char *const location = remote->transport.location;
    larder_buffer identity = {.allocator = remote->allocator};
    larder_append_pack_identity(&identity, location != NULL ? location : "", remote->name);
    const bool is_short = identity.failed;
    cache->record_key = is_short ? 0 : larder_hash64(identity.data, identity.size);
    larder_buffer_release(&identity);
    return is_short ? LARDER_OUT_OF_MEMORY(error, remote->label)
                    : larder_shelves_open(&cache->shelves, remote->context,
                                          remote->options.cache_name, remote->name, error);
}

static void end_recount(larder_recount *recount)
{
    larder_buffer_release(&recount->items);
    larder_buffer_release(&recount->records);
    recount->has_gaps = false;
    recount->shelves_listed = recount->records_read = 0;
}

void larder_cache_close(larder_remote *remote)
{
    larder_shelves_close(&remote->cache.shelves);
    end_recount(&remote->cache.recount);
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
    larder_status status = larder_item_get(remote, &item, &bytes);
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
    return get_pack_end(remote, larder_record_item(remote), end);
}

larder_status larder_cache_get_tail_of_1_1(larder_remote *remote, larder_pack_end *end)
{
    return get_pack_end(remote, larder_tail_item_of_1_1(remote), end);
}

larder_status larder_cache_get_index(larder_remote *remote, size_t shelf, uint8_t **bytes)
{
    cache_item item = larder_index_item(remote);
    item.shelf = (uint8_t)shelf;
    return larder_item_get(remote, &item, bytes);
}

static larder_status put_record(larder_remote *remote, larder_error *error)
{
    const cache_item item = larder_record_item(remote);
    uint8_t *const bytes = larder_allocate(remote->allocator, item.size);
    if (bytes == NULL) {
        return LARDER_OUT_OF_MEMORY(error, remote->label);
    }
    memcpy(bytes, &remote->opening.end, sizeof remote->opening.end);
    larder_put64(bytes + RECORD_USED_AT, remote->cache.used_at);
    larder_put64(bytes + RECORD_LIMIT, remote->options.cache_limit);
    larder_put64(bytes + RECORD_KEYS, larder_index_item(remote).key);
    for (size_t i = 0; i < remote->pieces.count; i++) {
        larder_put64(bytes + RECORD_KEYS + 8 * (i + 1),
                     larder_piece_item(remote, &remote->pieces.all[i]).key);
    }
    larder_put64(bytes + item.size - 8, larder_hash64(bytes, (size_t)item.size - 8));
    const larder_status status =
        larder_item_put(remote, larder_item_name_of(item).text, bytes, item.size, error);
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
    if (larder_item_is_lacking(remote, LARDER_CACHE_TAG)) {
        status = larder_item_put(remote, LARDER_CACHE_TAG, tag, sizeof tag - 1, error);
    }
    if (status == LARDER_OK && !has_index) {
        const uint8_t *const index = (const uint8_t *)opening->body.data +
                                     (opening->is_whole ? opening->trailer.index_offset : 0);
        status = larder_item_put(remote, larder_item_name_of(larder_index_item(remote)).text, index,
                                 opening->trailer.index_size, error);
    }
    if (status == LARDER_OK && !remote->cache.is_record_current) {
        remote->cache.is_record_current = true; /* unless it is renewed meanwhile */
        status = put_record(remote, error);
        remote->cache.is_record_current = remote->cache.is_record_current && status == LARDER_OK;
        if (status == LARDER_OK && opening->remembered == LARDER_REMEMBERED_BY_1_1) {
            larder_item_remove(remote, larder_tail_item_of_1_1(remote));
        }
    }
    return status;
}

void larder_cache_renew(larder_remote *remote)
{
    remote->cache.used_at = (uint64_t)larder_os_calendar_time();
    remote->cache.is_record_current = false;
    remote->cache.recount.is_due = larder_has_cache(remote);
}

void larder_cache_check(larder_remote *remote)
{
    if (remote->cache.is_record_current &&
        (larder_item_is_lacking(remote, larder_item_name_of(larder_record_item(remote)).text) ||
         larder_item_is_lacking(remote, larder_item_name_of(larder_index_item(remote)).text))) {
        remote->cache.recount.is_due = true;
    }
}

/* ---- Making room ----------------------------------------------------------------------------- */

static void set_cached(larder_remote *remote, larder_piece *piece, bool is_cached)
{
    if (piece->is_cached != is_cached) {
        remote->cache.own_size +=
            is_cached ? larder_disk_cost(piece->size) : 0 - larder_disk_cost(piece->size);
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
        cache->other_size -= larder_disk_cost(victim->size);
        return true;
    }
    for (size_t step = 0; step < 2 * remote->pieces.count && !spares_pieces && cache->own_size > 0;
         step++) {
        larder_piece *const piece = &remote->pieces.all[cache->hand];
        cache->hand = (cache->hand + 1) % remote->pieces.count;
        if (piece->is_cached && piece->holds == 0 && !piece->is_loading) {
            if (!piece->was_used) {
                *victim = larder_piece_item(remote, piece);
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
         freed += larder_disk_cost(victim.size)) {
        cache->leftover_size -= larder_disk_cost(victim.size);
        larder_item_remove(remote, victim);
    }
    while (cache->own_size + cache->other_size + cost > cache->limit) {
        if (!choose_victim(remote, spares_pieces, &victim)) {
            return false;
        }
        larder_item_remove(remote, victim);
    }
    return true;
}

static uint64_t cost_of_version(const larder_remote *remote)
{
    return larder_disk_cost(larder_index_item(remote).size) +
           larder_disk_cost(larder_record_item(remote).size) + CLUSTER;
}

static uint64_t cost_of_pieces(const larder_remote *remote)
{
    uint64_t cost = 0;
    for (size_t i = 0; i < remote->pieces.count; i++) {
        cost += larder_disk_cost(remote->pieces.all[i].size);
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
    cache_item item = larder_piece_item(remote, piece);
    larder_status status = larder_item_get(remote, &item, &bytes);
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
    remote->cache.recount.is_due = remote->cache.recount.is_due || status == LARDER_NOT_FOUND;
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
        !make_room(remote, larder_disk_cost(piece->size), remote->fetches_all)) {
        return cache_is_full(remote, error);
    }
    const larder_status status =
        larder_item_put(remote, larder_item_name_of(larder_piece_item(remote, piece)).text, bytes,
                        piece->size, error);
    if (status == LARDER_OK) {
        piece->shelf = 0;
        piece->is_spoilt = false;
        set_cached(remote, piece, true);
        cache->stored_size += larder_disk_cost(piece->size);
        cache->recount.is_due =
            cache->recount.is_due || cache->stored_size > cache->limit / RECOUNTS_PER_LIMIT;
    }
    return status;
}

/* ---- The recount ----------------------------------------------------------------------------- */

static cache_item *items_in(const larder_buffer *buffer, size_t *count)
{
    *count = buffer->size / sizeof(cache_item);
    return buffer->data;
}

static larder_status add_listed(void *sink, const char *name, larder_kind kind)
{
    larder_recount *const recount = sink;
    cache_item item = {.shelf = (uint8_t)recount->shelves_listed};
    if (kind == LARDER_FILE && larder_item_parse_name(name, &item)) {
        larder_buffer_append(item.kind == ITEM_RECORD ? &recount->records : &recount->items, &item,
                             sizeof item);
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
static cache_item *find_listed(const larder_recount *recount, uint64_t key)
{
    size_t count;
    cache_item *const items = items_in(&recount->items, &count);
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

static cache_item *claim(const larder_recount *recount, cache_item item)
{
    cache_item *const found = find_listed(recount, item.key);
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
        const cache_item *const found =
            claim(&remote->cache.recount, larder_piece_item(remote, piece));
        if (!piece->is_loading && (found != NULL || !remote->cache.recount.has_gaps)) {
            piece->shelf = found != NULL ? found->shelf : 0;
            set_cached(remote, piece, found != NULL && !piece->is_spoilt);
        }
    }
    larder_os_wake_all(&remote->news);
}

/* Other packs' records matter only if something may have to go before the next recount. */
static bool may_run_out_of_room(const larder_remote *remote)
{
    const larder_recount *const recount = &remote->cache.recount;
    size_t count;
    const cache_item *const items = items_in(&recount->items, &count);
    uint64_t cost = cost_of_version(remote) + cost_of_pieces(remote) - remote->cache.own_size;
    for (size_t i = 0; i < count; i++) {
        cost += larder_disk_cost(items[i].size);
    }
    cost += recount->records.size / sizeof(cache_item) *
            larder_disk_cost(larder_record_item(remote).size);
    return cost > remote->options.cache_limit;
}

static larder_status list_shelves(larder_remote *remote)
{
    larder_recount *const recount = &remote->cache.recount;
    const larder_shelves *const shelves = &remote->cache.shelves;
    for (; recount->shelves_listed < shelves->count; recount->shelves_listed++) {
        larder_shelf *const shelf = shelves->all[recount->shelves_listed];
        larder_os_unlock(&remote->lock);
        const larder_status status = shelf->list(shelf, add_listed, recount);
        larder_os_lock(&remote->lock);
        if (status == LARDER_NOT_READY || status == LARDER_NO_MEMORY) {
            return status;
        }
        recount->has_gaps =
            recount->has_gaps || (status != LARDER_OK && status != LARDER_NOT_FOUND);
    }
    if (recount->items.failed || recount->records.failed) {
        return LARDER_NO_MEMORY;
    }
    size_t count;
    cache_item *const items = items_in(&recount->items, &count);
    if (count > 0) {
        qsort(items, count, sizeof *items, by_key_and_shelf);
    }
    claim_pieces(remote);
    remote->cache.limit = remote->options.cache_limit;
    if (!may_run_out_of_room(remote)) {
        recount->records_read = recount->records.size / sizeof(cache_item);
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
        cache_item *const item = find_listed(&cache->recount, larder_get64(bytes + at));
        if (item != NULL && item->used_at < record->used_at) {
            item->used_at = record->used_at;
            item->kind = at == RECORD_KEYS ? ITEM_INDEX : ITEM_BLOCK;
        }
    }
}

static larder_status read_records(larder_remote *remote)
{
    larder_recount *const recount = &remote->cache.recount;
    size_t count;
    cache_item *const records = items_in(&recount->records, &count);
    for (; recount->records_read < count; recount->records_read++) {
        cache_item *const record = &records[recount->records_read];
        uint8_t *bytes = NULL;
        const larder_status status = record->key != remote->cache.record_key
                                         ? larder_item_get(remote, record, &bytes)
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
        *(is_leftover ? &cache->leftover_size : &cache->other_size) += larder_disk_cost(item.size);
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
    sort_out(cache, &cache->recount.items);
    sort_out(cache, &cache->recount.records);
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
    const cache_item *const records = items_in(&cache->recount.records, &count);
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

static larder_status act_on_recount(larder_remote *remote, larder_error *error)
{
    larder_cache *const cache = &remote->cache;
    const cache_item *const index = claim(&cache->recount, larder_index_item(remote));
    const bool is_first = remote->opening.stage == LARDER_OPENING_RECOUNT;
    /* A copy that the opening could not use is damaged. */
    const bool has_index =
        index != NULL && index->shelf == 0 && (!is_first || remote->opening.shelf == 0);
    if (is_opened_as_by_1_1(remote)) {
        (void)claim(&cache->recount, larder_tail_item_of_1_1(remote));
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

larder_status larder_cache_recount(larder_remote *remote, larder_error *error)
{
    larder_recount *const recount = &remote->cache.recount;
    if (!recount->is_due) {
        return LARDER_OK;
    }
    larder_status status =
        recount->shelves_listed < remote->cache.shelves.count ? list_shelves(remote) : LARDER_OK;
    if (status == LARDER_OK) {
        status = read_records(remote);
    }
    if (status == LARDER_NOT_READY) {
        return status;
    }
    const uint64_t used_at = remote->cache.used_at;
    status = status == LARDER_OK ? act_on_recount(remote, error)
                                 : LARDER_OUT_OF_MEMORY(error, remote->label);
    end_recount(recount);
    recount->is_due = remote->cache.used_at != used_at; /* it was renewed meanwhile */
    return status;
}
