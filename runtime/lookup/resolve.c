/* Looking names up, in three steps. Most end at the first, base_probe.h: one hash, a look at the
 * overlay's filter, and one probe of the base. The second, indexed.c, asks the overlay and the base
 * in full. What needs a disk or a cleaned name goes to search.c. */
#include "../../common/hash.h"
#include "indexed.h"
#include "plain_name.h"
#include "search.h"
#include "trace.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

enum { BATCH = 32 }; /* enough lookups in flight to keep the memory system busy */

static LARDER_NOINLINE larder_status describe_miss(larder_name name, larder_error *error)
{
    larder_path shown;
    name.length = name.length < sizeof shown.text ? name.length : sizeof shown.text - 1;
    (void)larder_path_set(&shown, name);
    return LARDER_FAIL(error, LARDER_NOT_FOUND, shown.text, "not found");
}

static LARDER_NOINLINE larder_status resolve_fully(larder_context *context, larder_name name,
                                                   uint64_t hash, larder_asset *asset,
                                                   larder_error *error)
{
    const larder_query query = {.name = name, .hash = hash};
    larder_memo_answer answer;
    const larder_status status = larder_search(context, &query, &answer, error);
    if (status != LARDER_OK) {
        answer = (larder_memo_answer){.ignored_case = false};
    }
    *asset = answer.asset;
    const larder_settings *const settings = &larder_current(context)->settings;
    if (settings->recording || settings->observe != NULL || settings->watch != NULL) {
        const larder_lookup lookup = {name, status, status == LARDER_OK ? asset : NULL,
                                      answer.ignored_case};
        larder_tell_observers(context, settings, &lookup, asset);
    }
    return status == LARDER_NOT_FOUND && error != NULL ? describe_miss(name, error) : status;
}

/* For a name that the base lacks, when nothing lies behind it. */
static LARDER_NOINLINE larder_status resolve_absent(larder_context *context, larder_name name,
                                                    uint64_t hash, larder_asset *asset,
                                                    larder_error *error)
{
    if (!larder_is_plain(name)) {
        return resolve_fully(context, name, hash, asset, error);
    }
    asset->path = NULL;
    return error != NULL ? describe_miss(name, error) : LARDER_NOT_FOUND;
}

/* For a name that another layer may have, that is an alias or is not its file's shortest, or that
 * shares its tag or has spilled. */
static LARDER_NOINLINE larder_status resolve_by_probing(larder_context *context, larder_name name,
                                                        uint64_t hash, larder_asset *asset,
                                                        larder_error *error)
{
    const larder_state *const state = larder_current(context);
    const larder_outcome outcome =
        state->indexes_settle ? larder_ask_indexes(state, name, hash, asset) : LARDER_UNSURE;
    if (outcome == LARDER_FOUND) {
        return LARDER_OK;
    }
    return outcome == LARDER_MISSED && state->indexes_are_all
               ? resolve_absent(context, name, hash, asset, error)
               : resolve_fully(context, name, hash, asset, error);
}

LARDER_INLINE bool is_quick(larder_name name)
{
    return name.length > 0 && name.length <= LARDER_QUICK_HASH_SIZE;
}

/* For a name that is not as it was typed, and so is no alias. */
LARDER_INLINE bool finds_name(const larder_fast_path *fast, larder_name name, larder_asset *asset)
{
    if (!is_quick(name)) {
        return false;
    }
    return larder_probe_base(fast, name, XXH3_64bits(name.text, name.length), false, asset) ==
           LARDER_FOUND;
}

/* The name is not empty. Every call that this makes is its last act, so it keeps all that it has in
 * registers. */
LARDER_INLINE larder_status resolve(larder_context *context, const larder_state *state,
                                    larder_name name, uint64_t hash, larder_asset *asset,
                                    larder_error *error)
{
    const larder_outcome seen = larder_probe_base(&state->fast, name, hash, true, asset);
    if (LARDER_LIKELY(seen == LARDER_FOUND)) {
        return LARDER_OK;
    }
    if (seen == LARDER_UNSURE) {
        return resolve_by_probing(context, name, hash, asset, error);
    }
    return state->indexes_are_all ? resolve_absent(context, name, hash, asset, error)
                                  : resolve_fully(context, name, hash, asset, error);
}

/* A path inside the root that no other layer has. */
LARDER_INLINE bool finds_path(const larder_state *state, larder_name full_path, larder_asset *asset)
{
    const larder_fast_path *const fast = &state->fast;
    larder_name path;
    if (fast->mounted == NULL ||
        (state->saves.length > 0 && larder_lies_within(full_path, state->saves, &path)) ||
        !larder_name_starts_with(full_path, state->roots.root)) {
        return false;
    }
    path = larder_name_from(full_path, state->roots.root.length);
    if (!is_quick(path)) {
        return false;
    }
    const uint64_t hash = XXH3_64bits(path.text, path.length);
    larder_guess_ahead(fast, hash);
    const larder_index_entry file = larder_index_probe(&fast->index, path, hash);
    if (!larder_entry_has(file, ENTRY_IS_FILE) || larder_filter_may_hold(&fast->filter, hash)) {
        return false;
    }
    *asset = larder_asset_with_key(fast->mounted, file, "", hash);
    return true;
}

/* For "./name" and full paths, which are hashed without what leads them; and for any name that is
 * empty or long. */
static LARDER_NOINLINE larder_status resolve_spelt(larder_context *context, larder_name name,
                                                   larder_asset *asset, larder_error *error)
{
    const larder_state *const state = larder_current(context);
    name.text = name.length > 0 ? name.text : "";
    if (larder_is_dotted(name) ? !state->summary.with_dotted_alias &&
                                     finds_name(&state->fast, larder_name_from(name, 2), asset)
                               : finds_path(state, name, asset)) {
        return LARDER_OK;
    }
    return resolve_by_probing(context, name, larder_hash64(name.text, name.length), asset, error);
}

LARDER_FLATTEN larder_status larder_resolve_n(larder_context *context, const char *name,
                                              size_t length, larder_asset *asset,
                                              larder_error *error)
{
    const larder_name typed = {name, length};
    if (!LARDER_LIKELY(is_quick(typed) && name[0] != '.' && name[0] != '/')) {
        return resolve_spelt(context, typed, asset, error);
    }
    const uint64_t hash = XXH3_64bits(name, length);
    return resolve(context, larder_current(context), typed, hash, asset, error);
}

larder_status larder_resolve(larder_context *context, const char *name, larder_asset *asset,
                             larder_error *error)
{
    return larder_resolve_n(context, name, name != NULL ? strlen(name) : 0, asset, error);
}

larder_status larder_size(larder_context *context, const char *name, uint64_t *size,
                          larder_error *error)
{
    larder_asset asset;
    const larder_ticket ticket = larder_pin(context);
    const larder_status status = larder_resolve(context, name, &asset, error);
    larder_unpin(context, ticket);
    *size = status == LARDER_OK ? asset.size : 0;
    return status;
}

bool larder_exists(larder_context *context, const char *name, larder_error *error)
{
    uint64_t size;
    return larder_size(context, name, &size, error) == LARDER_OK;
}

static void prefetch_entry(const larder_index *index, size_t length, uint64_t hash)
{
    const uint8_t *const bucket = larder_table_home(&index->shortest, hash);
    const uint64_t matches = larder_bucket_matches(bucket, hash);
    if (matches != 0) {
        const uint32_t offset = larder_bucket_first_entry(bucket, matches);
        if (larder_entry_fits(index, offset, length)) {
            const uint8_t *const entry = index->entries + offset;
            LARDER_PREFETCH(entry - FACTS_SIZE + FACTS_FILE_SIZE);
            LARDER_PREFETCH(entry + ENTRY_NAME + length / 2);
            LARDER_PREFETCH(entry + ENTRY_NAME + length);
        }
    }
}

/* Three passes, so that the cache misses of each overlap: buckets, entries, answers. */
static larder_status resolve_batch(larder_context *context, const larder_name *names, size_t count,
                                   larder_asset *assets, larder_error *error)
{
    const larder_state *const state = larder_current(context);
    const larder_index *const index =
        state->base.layer != NULL ? state->base.layer->catalog.index : &state->fast.index;
    uint64_t hashes[BATCH];
    for (size_t i = 0; i < count; i++) {
        hashes[i] = is_quick(names[i]) ? XXH3_64bits(names[i].text, names[i].length) : 0;
        LARDER_PREFETCH(larder_table_home(&index->shortest, hashes[i]));
    }
    for (size_t i = 0; i < count; i++) {
        prefetch_entry(index, names[i].length, hashes[i]);
    }
    for (size_t i = 0; i < count; i++) {
        larder_status status =
            is_quick(names[i])
                ? resolve(context, larder_current(context), names[i], hashes[i], &assets[i], NULL)
                : resolve_spelt(context, names[i], &assets[i], NULL);
        /* Asking again for a failure's cause spares every miss the making of a message. */
        if (status != LARDER_OK && status != LARDER_NOT_FOUND && error != NULL) {
            status = larder_resolve_n(context, names[i].text, names[i].length, &assets[i], error);
        }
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
