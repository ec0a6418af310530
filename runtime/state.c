/* Building a state: settling which rules hold, and ranking each pack's variants under them. */
#include "state.h"

#include "../common/memory.h"
#include "tree.h"

enum { MOST_RULES = LARDER_MAX_SEARCH_PATHS + 1 };

_Static_assert(LARDER_MAX_RESOLUTIONS < 1 << LARDER_RANK_SHIFT &&
                   MOST_RULES << LARDER_RANK_SHIFT < LARDER_UNRANKED,
               "every rank must fit in 16 bits");

static larder_strings rules_of(const larder_index *index, larder_rule_kind kind,
                               const char *items[MOST_RULES])
{
    const bool paths = kind == LARDER_SEARCH_PATHS;
    const uint32_t count = paths ? index->search_path_count : index->resolution_count;
    for (uint32_t i = 0; i < count; i++) {
        items[i] = paths ? larder_index_search_path(index, i) : larder_index_resolution(index, i);
    }
    return (larder_strings){items, count};
}

static void add_slot(larder_state *state, larder_mounted *mounted)
{
    if (mounted != NULL) {
        state->slots[state->slot_count++] =
            (larder_slot){.mounted = mounted,
                          .index = mounted->base != NULL ? &mounted->index : NULL,
                          .directory = mounted->directory,
                          .id = mounted->id};
    }
}

static void add_root_slot(larder_state *state, larder_live position)
{
    if (state->settings.live == position) {
        state->slots[state->slot_count++] = (larder_slot){.directory = state->settings.root};
    }
}

static void place_layers(larder_state *state, const larder_state *last, larder_layer_edit edit)
{
    larder_mounted *const newcomer = edit.remove == NULL ? edit.add : NULL;
    add_root_slot(state, LARDER_LIVE_FIRST);
    add_slot(state, edit.behind ? NULL : newcomer);
    for (size_t i = 0; last != NULL && i < last->slot_count; i++) {
        larder_mounted *const mounted = last->slots[i].mounted;
        add_slot(state, mounted != NULL && mounted == edit.remove ? edit.add : mounted);
    }
    add_slot(state, edit.behind ? newcomer : NULL);
    add_root_slot(state, LARDER_LIVE_LAST);
}

static const larder_index *earliest_pack(const larder_state *state)
{
    const larder_slot *earliest = NULL;
    for (size_t i = 0; i < state->slot_count; i++) {
        const larder_slot *const slot = &state->slots[i];
        if (slot->index != NULL && (earliest == NULL || slot->id < earliest->id)) {
            earliest = slot;
        }
    }
    return earliest != NULL ? earliest->index : NULL;
}

static larder_status settle_rules(larder_state *state, const larder_settings *chosen,
                                  const larder_allocator *allocator, larder_error *error)
{
    const larder_index *const pack = earliest_pack(state);
    if (!chosen->owns_case) {
        state->settings.ignore_case = pack != NULL && pack->ignore_case;
    }
    for (larder_rule_kind kind = LARDER_SEARCH_PATHS; kind < LARDER_RULE_KINDS; kind++) {
        const char *items[MOST_RULES];
        larder_strings given = {0};
        if (chosen->owns_rules[kind]) {
            given = chosen->rules[kind];
        } else if (pack != NULL) {
            given = rules_of(pack, kind, items);
        }
        const larder_status status = larder_rules_clean(kind, given, &state->roots, allocator, NULL,
                                                        &state->settings.rules[kind], error);
        if (status != LARDER_OK) {
            return status;
        }
    }
    return LARDER_OK;
}

/* A search path that the packer never saw does no harm if the pack has nothing under it. */
static bool is_beside_the_point(const larder_state *state, const larder_index *index,
                                const char *search_path)
{
    larder_path path;
    return larder_roots_absolute(&state->roots, larder_name_of(search_path)) ||
           (larder_path_set(&path, larder_name_of(search_path)) &&
            !larder_tree_find_directory(index, &path, false));
}

static bool covers(const larder_state *state, const larder_index *index, larder_rule_kind kind,
                   larder_strings seen)
{
    const larder_strings rules = state->settings.rules[kind];
    for (size_t i = 0; i < rules.count; i++) {
        const bool indexed = larder_rules_find(seen, rules.items[i]) < seen.count &&
                             !larder_climbs_out(larder_name_of(rules.items[i]));
        if (!indexed &&
            (kind == LARDER_RESOLUTIONS || !is_beside_the_point(state, index, rules.items[i]))) {
            return false;
        }
    }
    return true;
}

static uint16_t rank_at(const larder_state *state, size_t search_path, size_t resolution)
{
    const bool in_force = search_path < state->settings.rules[LARDER_SEARCH_PATHS].count &&
                          resolution < state->settings.rules[LARDER_RESOLUTIONS].count;
    return (uint16_t)(in_force ? search_path << LARDER_RANK_SHIFT | resolution : LARDER_UNRANKED);
}

static size_t power_of_two_from(size_t count)
{
    size_t power = 1;
    while (power < count) {
        power *= 2;
    }
    return power;
}

/* False if memory ran out, here and below. */
static bool find_winners(larder_slot *slot, const larder_allocator *allocator)
{
    const size_t count = power_of_two_from(slot->index->shape_count);
    uint32_t *const winners = larder_allocate(allocator, count * sizeof *winners);
    if (winners == NULL) {
        return false;
    }
    memset(winners, 0xFF, count * sizeof *winners); /* LARDER_UNRANKED */
    slot->winners = winners;
    slot->shape_mask = (uint32_t)count - 1;
    for (size_t i = 1; i < slot->index->shape_count; i++) {
        const uint8_t *const shape = slot->index->shapes + i * SHAPE_SIZE;
        const uint32_t earlier = winners[larder_get16(shape + SHAPE_SHORTER) & slot->shape_mask];
        const uint32_t last =
            larder_standing(larder_rank_of(slot, larder_get16(shape + SHAPE_RULE)),
                            larder_get16(shape + SHAPE_POSITION));
        winners[i] = last < earlier ? last : earlier;
    }
    return true;
}

static bool rank_variants(const larder_state *state, larder_slot *slot,
                          const larder_allocator *allocator)
{
    const char *items[LARDER_RULE_KINDS][MOST_RULES];
    const larder_strings paths = rules_of(slot->index, LARDER_SEARCH_PATHS, items[0]);
    const larder_strings resolutions = rules_of(slot->index, LARDER_RESOLUTIONS, items[1]);
    if (!covers(state, slot->index, LARDER_SEARCH_PATHS, paths) ||
        !covers(state, slot->index, LARDER_RESOLUTIONS, resolutions)) {
        return true;
    }
    const size_t count = paths.count * resolutions.count;
    uint16_t *const ranks = larder_allocate(allocator, count * sizeof *ranks);
    if (ranks == NULL) {
        return false;
    }
    const larder_strings *const rules = state->settings.rules;
    size_t places[MOST_RULES];
    for (size_t r = 0; r < resolutions.count; r++) {
        places[r] = larder_rules_find(rules[LARDER_RESOLUTIONS], resolutions.items[r]);
    }
    for (size_t s = 0; s < paths.count; s++) {
        const size_t place = larder_rules_find(rules[LARDER_SEARCH_PATHS], paths.items[s]);
        for (size_t r = 0; r < resolutions.count; r++) {
            ranks[s * resolutions.count + r] = rank_at(state, place, places[r]);
        }
    }
    slot->ranks = ranks;
    slot->rule_count = (uint32_t)count;
    slot->own_rank = rank_at(state, larder_rules_find(rules[LARDER_SEARCH_PATHS], ""),
                             larder_rules_find(rules[LARDER_RESOLUTIONS], ""));
    return find_winners(slot, allocator);
}

static void add_alias_source(larder_state *state, const larder_index *index)
{
    if (index != NULL && index->map_sizes[LARDER_ALIASES] > 0) {
        state->alias_sources[state->alias_source_count++] = index;
    }
}

static void find_alias_sources(larder_state *state)
{
    if (state->settings.aliases != NULL) {
        add_alias_source(state, &state->settings.aliases->index);
        return;
    }
    for (size_t i = 0; i < state->slot_count; i++) {
        add_alias_source(state, state->slots[i].index);
    }
}

static void plan_lookups(larder_state *state)
{
    const larder_settings *const settings = &state->settings;
    const size_t outside = larder_state_next_outside(state, 0);
    state->has_live = outside < settings->rules[LARDER_SEARCH_PATHS].count;
    for (size_t i = 0; i < state->slot_count; i++) {
        state->has_live |= state->slots[i].index == NULL;
    }
    if (state->slot_count == 0 || state->slots[0].ranks == NULL || outside == 0 ||
        settings->observe != NULL || settings->recording) {
        return;
    }
    bool guarded = state->roots.virtual_name.length > 0;
    for (size_t i = 0; i < state->alias_source_count; i++) {
        guarded |= state->alias_sources[i] != state->slots[0].index;
    }
    *(guarded ? &state->guarded_front : &state->front) = &state->slots[0];
    state->front_rank_limit = (uint32_t)outside << LARDER_RANK_SHIFT;
    state->front_is_all = state->slot_count == 1 && !state->has_live && !settings->ignore_case;
}

/* One allocation holds the state, its two arrays and its root. */
static larder_state *allocate_state(size_t most_slots, const larder_settings *settings,
                                    const larder_allocator *allocator)
{
    const size_t root_size = strlen(settings->root) + 1;
    larder_state *const state = larder_allocate_zeroed(
        allocator, sizeof *state + most_slots * (sizeof(larder_slot) + sizeof(void *)) + root_size);
    if (state != NULL) {
        state->slots = (larder_slot *)(state + 1);
        state->alias_sources = (const larder_index **)(state->slots + most_slots);
        state->settings = *settings;
        state->settings.root = memcpy(state->alias_sources + most_slots, settings->root, root_size);
        memset(state->settings.rules, 0, sizeof state->settings.rules);
    }
    return state;
}

larder_status larder_state_build(const larder_state *last, const larder_settings *settings,
                                 larder_layer_edit edit, larder_name virtual_name,
                                 const larder_allocator *allocator, larder_state **state,
                                 larder_error *error)
{
    larder_state *const next =
        allocate_state((last != NULL ? last->slot_count : 0) + 2, settings, allocator);
    if (next == NULL) {
        return LARDER_OUT_OF_MEMORY(error, NULL);
    }
    next->roots = (larder_roots){larder_name_of(next->settings.root), virtual_name};
    place_layers(next, last, edit);
    larder_status status = settle_rules(next, settings, allocator, error);
    for (size_t i = 0; status == LARDER_OK && i < next->slot_count; i++) {
        if (next->slots[i].index != NULL && !rank_variants(next, &next->slots[i], allocator)) {
            status = LARDER_OUT_OF_MEMORY(error, NULL);
        }
    }
    if (status != LARDER_OK) {
        larder_state_free(allocator, next);
        return status;
    }
    find_alias_sources(next);
    plan_lookups(next);
    *state = next;
    return LARDER_OK;
}

void larder_state_free(const larder_allocator *allocator, larder_state *state)
{
    for (size_t kind = 0; kind < LARDER_RULE_KINDS; kind++) {
        larder_rules_release(allocator, state->settings.rules[kind]);
    }
    for (size_t i = 0; i < state->slot_count; i++) {
        larder_release(allocator, (void *)state->slots[i].ranks);
        larder_release(allocator, (void *)state->slots[i].winners);
    }
    larder_release(allocator, state);
}

static bool lists_equal(larder_strings a, larder_strings b)
{
    size_t shared = 0;
    while (shared < a.count && shared < b.count && strcmp(a.items[shared], b.items[shared]) == 0) {
        shared++;
    }
    return shared == a.count && shared == b.count;
}

bool larder_settings_equal(const larder_settings *a, const larder_settings *b)
{
    for (size_t kind = 0; kind < LARDER_RULE_KINDS; kind++) {
        if (a->owns_rules[kind] != b->owns_rules[kind] ||
            !lists_equal(a->rules[kind], b->rules[kind])) {
            return false;
        }
    }
    return strcmp(a->root, b->root) == 0 && a->live == b->live &&
           a->ignore_case == b->ignore_case && a->owns_case == b->owns_case &&
           a->recording == b->recording && a->aliases == b->aliases && a->observe == b->observe &&
           a->observer == b->observer;
}

size_t larder_state_next_outside(const larder_state *state, size_t first)
{
    const larder_strings paths = state->settings.rules[LARDER_SEARCH_PATHS];
    while (first < paths.count &&
           !larder_roots_absolute(&state->roots, larder_name_of(paths.items[first]))) {
        first++;
    }
    return first;
}

const char *larder_state_alias(const larder_state *state, larder_name name, uint64_t hash)
{
    const char *target = NULL;
    for (size_t i = 0; target == NULL && i < state->alias_source_count; i++) {
        target = larder_index_map_value(state->alias_sources[i], LARDER_ALIASES, name, hash);
    }
    return target;
}
