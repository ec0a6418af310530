/* Choosing among a name's files by layer and by rank, and among its aliases by layer. */
#include "indexed.h"

#include "../../common/hash.h"
#include "../context/context.h"

/* A run of mounts gives its layers successive orders, so most need no search. */
LARDER_INLINE const larder_mounted *layer_of_record(const larder_stack *stack,
                                                    const larder_name_record *record)
{
    if (stack->count == 0) {
        return NULL;
    }
    const uint32_t guess = (uint32_t)stack->layers[0]->order - (uint32_t)record->order;
    if (LARDER_LIKELY(guess < stack->count && stack->layers[guess]->serial == record->serial)) {
        return stack->layers[guess];
    }
    const larder_mounted *const layer = larder_stack_at_order(stack, record->order);
    return layer != NULL && layer->serial == record->serial ? layer : NULL;
}

LARDER_INLINE larder_index_entry file_of_record(const larder_name_record *record)
{
    return (larder_index_entry){(const uint8_t *)record->path - ENTRY_NAME, record->path_length};
}

static bool counts(const larder_question *question, uint32_t rank)
{
    return rank >= question->first_rank && rank < question->end_rank;
}

/* The newest record of the name, or NULL. */
LARDER_INLINE const larder_name_record *first_record(const larder_state *state, larder_name name,
                                                     uint64_t hash)
{
    const uint32_t place = larder_find_record(state->overlay.table, name, hash);
    return place != 0 ? larder_record_at(state->overlay.table, place) : NULL;
}

LARDER_INLINE const larder_name_record *next_record(const larder_state *state,
                                                    const larder_name_record *record)
{
    return record->rival != 0 ? larder_record_at(state->overlay.table, record->rival) : NULL;
}

LARDER_INLINE bool is_candidate(const larder_question *question, const larder_name_record *record,
                                uint32_t rank)
{
    return question->is_path ? record->path_length == record->name_length : counts(question, rank);
}

LARDER_INLINE uint32_t rank_of_record(const larder_state *state, const larder_name_record *record)
{
    return state->overlay.search_path_ranks[record->search_path] |
           state->overlay.resolution_ranks[record->resolution];
}

/* Unless its layer's patch has removed or replaced it. */
LARDER_INLINE bool is_in_force(const larder_mounted *layer, const larder_name_record *record)
{
    if (LARDER_LIKELY(layer->catalog.changes == NULL)) {
        return true;
    }
    const larder_name path = {record->path, record->path_length};
    return record->kind == LARDER_RECORD_CHANGE
               ? !larder_entry_has(file_of_record(record), LARDER_FILE_REMOVED)
               : larder_index_find_file(layer->catalog.changes, path).head == NULL;
}

larder_hit larder_ask_overlay(const larder_state *state, const larder_question *question)
{
    larder_hit best = {NULL, NULL};
    uint64_t best_merit = 0;
    for (const larder_name_record *record = first_record(state, question->name, question->hash);
         record != NULL; record = next_record(state, record)) {
        if (record->kind > LARDER_RECORD_CHANGE) {
            continue;
        }
        /* The layer further in front wins, and within a layer the lower rank. */
        const uint32_t rank = rank_of_record(state, record);
        const uint64_t merit = (uint64_t)((int64_t)record->order - INT32_MIN) << 32 | ~rank;
        if (merit <= best_merit || !is_candidate(question, record, rank)) {
            continue;
        }
        const larder_mounted *const layer = layer_of_record(&state->stack, record);
        if (layer != NULL && layer != state->base.layer && is_in_force(layer, record)) {
            best = (larder_hit){layer, record};
            best_merit = merit;
        }
    }
    return best;
}

larder_asset larder_asset_of_hit(const larder_state *state, const larder_hit *hit)
{
    const larder_name_record *const record = hit->record;
    return (larder_asset){
        .path = record->path,
        .resolution = state->overlay.table->rules[LARDER_RESOLUTIONS].items[record->resolution],
        .key = record->key,
        .size = record->size,
        .path_length = record->path_length,
        .layer = hit->layer->id,
        .origin = (larder_origin)record->origin,
        .private_place = hit->layer,
    };
}

/* ---- The base -------------------------------------------------------------------------------- */

typedef struct ranked_file {
    larder_index_entry file;
    uint32_t rank;
} ranked_file;

/* False for a damaged entry. */
static bool pick_variant(const larder_base *base, const larder_question *question,
                         larder_index_entry entry, ranked_file *best)
{
    const larder_index *const index = base->layer->catalog.index;
    const size_t count = question->is_path ? 0 : larder_entry_variant_count(entry);
    if (count == 0) {
        if (larder_entry_has(entry, ENTRY_IS_FILE) &&
            (question->is_path || counts(question, base->own_rank))) {
            *best = (ranked_file){entry, base->own_rank};
        }
        return true;
    }
    if (larder_entry_variant(index, entry, count) > index->entries_size) {
        return false;
    }
    const uint8_t *winner = NULL;
    for (size_t i = 0; i < count; i++) {
        const uint8_t *const variant = index->entries + larder_entry_variant(index, entry, i);
        const uint32_t rank = larder_rank_of(base, larder_get16(variant + VARIANT_RULE));
        if (counts(question, rank) && rank < best->rank) {
            winner = variant;
            best->rank = rank;
        }
    }
    if (winner != NULL) {
        best->file = larder_index_entry_at(index, larder_get32(winner + VARIANT_ENTRY));
    }
    return winner == NULL || larder_entry_has(best->file, ENTRY_IS_FILE);
}

/* The base's patch may have a better file, or a removal. At one rank, the two have one path. */
static void weigh_patch(const larder_state *state, const larder_question *question,
                        ranked_file *best)
{
    for (const larder_name_record *record = first_record(state, question->name, question->hash);
         record != NULL; record = next_record(state, record)) {
        if (record->kind == LARDER_RECORD_CHANGE && record->serial == state->base.layer->serial) {
            const uint32_t rank = rank_of_record(state, record);
            if (rank <= best->rank && is_candidate(question, record, rank)) {
                *best = (ranked_file){file_of_record(record), rank};
            }
        }
    }
}

LARDER_NOINLINE larder_outcome larder_ask_base(const larder_state *state,
                                               const larder_question *question, larder_asset *asset)
{
    larder_guess_ahead(&state->fast, question->hash);
    const larder_index_entry entry =
        larder_index_probe(state->base.layer->catalog.index, question->name, question->hash);
    ranked_file best = {.rank = LARDER_UNRANKED};
    if (!pick_variant(&state->base, question, entry, &best)) {
        return LARDER_UNSURE;
    }
    if (state->base.layer->catalog.changes != NULL) {
        weigh_patch(state, question, &best);
    }
    if (best.file.head == NULL) {
        return LARDER_MISSED;
    }
    if (larder_entry_has(best.file, LARDER_FILE_REMOVED)) {
        return LARDER_UNSURE;
    }
    const bool is_name = best.file.length == question->name.length;
    *asset = larder_asset_with_key(
        state->base.layer, best.file,
        is_name ? "" : larder_resolution_at(state->settings.rules, best.rank),
        is_name ? question->hash : larder_hash64(larder_entry_name(best.file), best.file.length));
    return LARDER_FOUND;
}

/* ---- Aliases --------------------------------------------------------------------------------- */

static LARDER_NOINLINE const char *find_layers_alias(const larder_state *state, larder_name name,
                                                     uint64_t hash)
{
    const larder_mounted *best = state->base.layer;
    const char *target =
        best != NULL ? larder_catalog_value(&best->catalog, LARDER_ALIASES, name, hash) : NULL;
    for (const larder_name_record *record = first_record(state, name, hash); record != NULL;
         record = next_record(state, record)) {
        const larder_mounted *const layer =
            record->kind == LARDER_RECORD_ALIAS && (target == NULL || record->order > best->order)
                ? layer_of_record(&state->stack, record)
                : NULL;
        const char *const its =
            layer != NULL ? larder_catalog_value(&layer->catalog, LARDER_ALIASES, name, hash)
                          : NULL;
        if (its != NULL) {
            best = layer;
            target = its;
        }
    }
    return target;
}

LARDER_INLINE const larder_name_record *find_set_alias(const larder_state *state, larder_name name,
                                                       uint64_t hash)
{
    const larder_name_record *record = first_record(state, name, hash);
    while (record != NULL && (record->kind != LARDER_RECORD_SET_ALIAS ||
                              record->serial != state->overlay.dictionary)) {
        record = next_record(state, record);
    }
    return record;
}

const char *larder_find_alias(const larder_state *state, larder_name name, uint64_t hash)
{
    if (state->settings.dictionary == NULL) {
        return state->summary.with_aliases ? find_layers_alias(state, name, hash) : NULL;
    }
    const larder_name_record *const record = find_set_alias(state, name, hash);
    return record != NULL ? record->path : NULL;
}

static const char *target_of(const larder_state *state, const char *text)
{
    const larder_name name = larder_name_of(text);
    return larder_find_alias(state, name, larder_hash64(name.text, name.length));
}

const char *larder_alias_target(const larder_context *context, const char *name)
{
    return target_of(larder_current(context), name != NULL ? name : "");
}

static void visit_aliases(const larder_state *state, const larder_catalog *catalog,
                          larder_alias_fn visit, void *user)
{
    larder_alias alias;
    for (size_t position = 0; larder_catalog_next_alias(catalog, &position, &alias);) {
        /* The same address, unless a layer further in front has an alias of this name. */
        if (alias.target == target_of(state, alias.name)) {
            visit(user, &alias);
        }
    }
}

void larder_each_alias(const larder_context *context, larder_alias_fn visit, void *user)
{
    const larder_ticket ticket = larder_pin(context);
    const larder_state *const state = larder_current(context);
    if (state->settings.dictionary != NULL) {
        visit_aliases(state, &(larder_catalog){&state->settings.dictionary->index, NULL}, visit,
                      user);
    }
    for (size_t i = 0; state->settings.dictionary == NULL && i < state->stack.count; i++) {
        visit_aliases(state, &state->stack.layers[i]->catalog, visit, user);
    }
    larder_unpin(context, ticket);
}

/* ---- All together ---------------------------------------------------------------------------- */

LARDER_INLINE larder_outcome ask_base_and_overlay(const larder_state *state, larder_name name,
                                                  uint64_t hash, bool is_path, larder_asset *asset)
{
    const larder_hit hit =
        larder_ask_overlay(state, &(larder_question){name, hash, is_path, 0, state->rank_limit});
    const larder_mounted *const base = state->base.layer;
    if (base != NULL && (hit.layer == NULL || base->order > hit.layer->order)) {
        if (base->order < state->live_order) {
            return LARDER_UNSURE;
        }
        const larder_outcome outcome = larder_ask_base(
            state, &(larder_question){name, hash, is_path, 0, state->rank_limit}, asset);
        if (outcome != LARDER_MISSED) {
            return outcome;
        }
    }
    if (hit.layer == NULL) {
        return LARDER_MISSED;
    }
    *asset = larder_asset_of_hit(state, &hit);
    /* The base's names are in NFC, which is what any other layer would make of them. */
    const bool may_be_respelled = state->summary.with_spellings && !larder_name_is_ascii(name);
    return hit.layer->order > state->live_order && !may_be_respelled ? LARDER_FOUND : LARDER_UNSURE;
}

/* For a name or a path that stands for what was typed. */
static LARDER_NOINLINE larder_outcome ask_instead(const larder_state *state, larder_name name,
                                                  bool is_path, larder_asset *asset)
{
    const uint64_t hash = larder_hash64(name.text, name.length);
    return ask_base_and_overlay(state, name, hash, is_path, asset) == LARDER_FOUND ? LARDER_FOUND
                                                                                   : LARDER_UNSURE;
}

static LARDER_NOINLINE larder_outcome ask_for_full_path(const larder_state *state,
                                                        larder_name full_path, larder_asset *asset)
{
    larder_name path;
    return larder_lies_within(full_path, state->saves, &path) ||
                   !larder_lies_within(full_path, state->roots.root, &path)
               ? LARDER_UNSURE
               : ask_instead(state, path, true, asset);
}

static LARDER_NOINLINE LARDER_FLATTEN larder_outcome ask_for_name(const larder_state *state,
                                                                  larder_name name, uint64_t hash,
                                                                  larder_asset *asset)
{
    return larder_is_dotted(name) ? ask_instead(state, larder_name_from(name, 2), false, asset)
                                  : ask_base_and_overlay(state, name, hash, false, asset);
}

static LARDER_NOINLINE larder_outcome ask_with_set_aliases(const larder_state *state,
                                                           larder_name name, uint64_t hash,
                                                           larder_asset *asset)
{
    const larder_name_record *const alias = find_set_alias(state, name, hash);
    if (alias == NULL) {
        return ask_for_name(state, name, hash, asset);
    }
    const larder_known_name target = {alias->entry, alias->path_length, alias->shape, alias->key,
                                      alias->size};
    return larder_take_target(&state->fast, target, asset) == LARDER_FOUND
               ? LARDER_FOUND
               : ask_instead(state, (larder_name){alias->path, alias->path_length}, false, asset);
}

static LARDER_NOINLINE larder_outcome ask_with_layers_aliases(const larder_state *state,
                                                              larder_name name, uint64_t hash,
                                                              larder_asset *asset)
{
    const char *const target = find_layers_alias(state, name, hash);
    return target != NULL ? ask_instead(state, larder_name_of(target), false, asset)
                          : ask_for_name(state, name, hash, asset);
}

larder_outcome larder_ask_indexes(const larder_state *state, larder_name name, uint64_t hash,
                                  larder_asset *asset)
{
    if (name.length == 0) {
        return LARDER_UNSURE;
    }
    if (larder_roots_absolute(&state->roots, name)) {
        return ask_for_full_path(state, name, asset);
    }
    if (state->settings.dictionary != NULL) {
        return ask_with_set_aliases(state, name, hash, asset);
    }
    return state->summary.with_aliases ? ask_with_layers_aliases(state, name, hash, asset)
                                       : ask_for_name(state, name, hash, asset);
}
