/* Looking names up, and the fast path that most lookups take: one hash, one probe of the front
 * pack. Whatever that cannot settle goes to search.c. */
#include "ranking.h"
#include "search.h"
#include "trace.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

/* Enough lookups in flight to keep the memory system busy. */
enum { BATCH = 32 };

LARDER_INLINE uint64_t hash_of(larder_name name)
{
    return XXH3_64bits(name.text, name.length);
}

static LARDER_NOINLINE larder_status describe_miss(larder_name name, larder_error *error)
{
    larder_path shown;
    name.length = name.length < sizeof shown.text ? name.length : sizeof shown.text - 1;
    (void)larder_path_set(&shown, name);
    return LARDER_FAIL(error, LARDER_NOT_FOUND, shown.text, "not found");
}

static LARDER_NOINLINE larder_status resolve_slowly(larder_context *context, larder_name name,
                                                    uint64_t hash, larder_asset *asset,
                                                    larder_error *error)
{
    const larder_query query = {.name = name, .hash = hash};
    larder_answer answer;
    const larder_status status = larder_search(context, &query, &answer, error);
    if (status != LARDER_OK) {
        answer = (larder_answer){.ignored_case = false};
    }
    *asset = answer.asset;
    const larder_settings *const settings = &larder_current(context)->settings;
    if (settings->recording || settings->observe != NULL) {
        const larder_lookup lookup = {name, status, status == LARDER_OK ? asset : NULL,
                                      answer.ignored_case};
        larder_tell_watchers(context, settings, &lookup);
    }
    return status;
}

static LARDER_NOINLINE bool is_diverted(const larder_state *state, larder_name name, uint64_t hash)
{
    return larder_roots_absolute(&state->roots, name) ||
           larder_state_alias(state, name, hash) != NULL;
}

/* A miss is left undescribed. Probing comes before any look at the name's form, because the index
 * holds only collapsed names: a hit has proved it. */
LARDER_INLINE larder_status resolve(larder_context *context, larder_name name, uint64_t hash,
                                    larder_asset *asset, larder_error *error)
{
    const larder_state *const state = larder_current(context);
    const larder_slot *const front = state->front;
    if (LARDER_LIKELY(front != NULL &&
                      (!state->front_may_be_diverted || !is_diverted(state, name, hash)))) {
        const larder_index_entry entry = larder_index_probe(front->index, name, hash);
        const larder_rank_range range = {0, state->front_rank_limit};
        if (entry.head == NULL) {
            if (state->front_is_all && larder_is_plain(name)) {
                asset->path = NULL;
                return LARDER_NOT_FOUND;
            }
        } else if (LARDER_LIKELY(!larder_entry_has(entry, larder_map_flag(LARDER_ALIASES)) &&
                                 larder_pick_variant(state, front, entry, range, asset) ==
                                     LARDER_OK)) {
            return LARDER_OK;
        }
    }
    return resolve_slowly(context, name, hash, asset, error);
}

larder_status larder_resolve_n(larder_context *context, const char *name, size_t length,
                               larder_asset *asset, larder_error *error)
{
    const larder_name typed = {length > 0 ? name : "", length};
    const larder_status status = resolve(context, typed, hash_of(typed), asset, error);
    return status == LARDER_NOT_FOUND && error != NULL ? describe_miss(typed, error) : status;
}

larder_status larder_resolve(larder_context *context, const char *name, larder_asset *asset,
                             larder_error *error)
{
    return larder_resolve_n(context, name, name != NULL ? strlen(name) : 0, asset, error);
}

bool larder_exists(larder_context *context, const char *name, larder_error *error)
{
    larder_asset asset;
    return larder_resolve(context, name, &asset, error) == LARDER_OK;
}

larder_status larder_size(larder_context *context, const char *name, uint64_t *size,
                          larder_error *error)
{
    larder_asset asset;
    const larder_status status = larder_resolve(context, name, &asset, error);
    *size = status == LARDER_OK ? asset.size : 0;
    return status;
}

static void prefetch_entry(const larder_index *index, size_t length, uint64_t hash)
{
    const uint8_t *const bucket =
        larder_index_bucket(index, larder_home_bucket(hash, index->bucket_count));
    const uint64_t matches = larder_bucket_matches(bucket, hash);
    if (matches != 0) {
        const uint32_t offset = larder_bucket_first_entry(bucket, matches);
        if (larder_entry_fits(index, offset, length)) {
            const uint8_t *const entry = index->entries + offset;
            LARDER_PREFETCH(entry - FACTS_SIZE + FACTS_KEY);
            LARDER_PREFETCH(entry + ENTRY_NAME + length / 2);
            LARDER_PREFETCH(entry + ENTRY_NAME + length);
        }
    }
}

/* Three passes, so that the cache misses of each overlap: buckets, entries, answers. */
static larder_status resolve_batch(larder_context *context, const larder_name *names, size_t count,
                                   larder_asset *assets, larder_error *error)
{
    const larder_slot *const front = larder_current(context)->front;
    uint64_t hashes[BATCH];
    for (size_t i = 0; i < count; i++) {
        hashes[i] = hash_of(names[i]);
        if (front != NULL) {
            LARDER_PREFETCH(larder_index_bucket(
                front->index, larder_home_bucket(hashes[i], front->index->bucket_count)));
        }
    }
    for (size_t i = 0; front != NULL && i < count; i++) {
        prefetch_entry(front->index, names[i].length, hashes[i]);
    }
    for (size_t i = 0; i < count; i++) {
        const larder_name name = {names[i].length > 0 ? names[i].text : "", names[i].length};
        const larder_status status = resolve(context, name, hashes[i], &assets[i], error);
        if (status != LARDER_OK && status != LARDER_NOT_FOUND) {
            return status;
        }
    }
    return LARDER_OK;
}

larder_status larder_resolve_many(larder_context *context, const larder_name *names, size_t count,
                                  larder_asset *assets, larder_error *error)
{
    for (size_t done = 0; done < count; done += BATCH) {
        const size_t size = count - done < BATCH ? count - done : BATCH;
        for (size_t i = done + size; i < count && i < done + size + BATCH; i++) {
            LARDER_PREFETCH(names[i].text);
        }
        const larder_status status =
            resolve_batch(context, names + done, size, assets + done, error);
        if (status != LARDER_OK) {
            memset(assets, 0, count * sizeof *assets);
            return status;
        }
    }
    return LARDER_OK;
}
