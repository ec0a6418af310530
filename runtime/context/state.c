/* Building a state: settling which rules hold, and how far the indexes alone can answer. */
#include "state.h"

#include "../layer/directory_layer.h"

static larder_status settle_rules(larder_state *state, const larder_settings *chosen,
                                  const larder_allocator *allocator, larder_error *error)
{
    const larder_mounted *const earliest = state->stack.summary.earliest;
    const larder_index *const pack = earliest != NULL ? earliest->rules : NULL;
    if (!chosen->owns_case) {
        state->settings.ignore_case = pack != NULL && pack->ignore_case;
    }
    for (larder_rule_kind kind = LARDER_SEARCH_PATHS; kind < LARDER_RULE_KINDS; kind++) {
        const char *items[LARDER_MOST_RULES];
        larder_strings given = {0};
        if (chosen->owns_rules[kind]) {
            given = chosen->rules[kind];
        } else if (pack != NULL) {
            given = larder_index_rules(pack, kind, items);
        }
        const larder_status status = larder_rules_clean(kind, given, &state->roots, allocator, NULL,
                                                        &state->settings.rules[kind], error);
        if (status != LARDER_OK) {
            return status;
        }
    }
    return LARDER_OK;
}

static bool prepare_base(larder_state *state, const larder_state *last,
                         const larder_allocator *allocator)
{
    const larder_mounted *const former = last != NULL ? last->base.layer : NULL;
    const larder_mounted *const base = state->stack.summary.largest;
    const larder_strings *const rules = state->settings.rules;
    state->base.layer = base;
    if (base == NULL) {
        return true;
    }
    const bool is_as_before = former != NULL && former->catalog.index == base->catalog.index &&
                              larder_rules_equal(last->settings.rules, rules);
    const bool covers = is_as_before
                            ? last->base.ranks != NULL
                            : larder_index_covers(base->catalog.index, rules, &state->roots);
    return !covers || larder_rank_base(&state->base, rules, allocator);
}

static const larder_index *dictionary_of(const larder_state *state)
{
    return state != NULL && state->settings.dictionary != NULL ? &state->settings.dictionary->index
                                                               : NULL;
}

static bool prepare_overlay(larder_state *state, const larder_state *last, larder_layer_edit edit,
                            const larder_allocator *allocator)
{
    const larder_mounted *const former = last != NULL ? last->base.layer : NULL;
    const bool keeps_targets =
        dictionary_of(state) == dictionary_of(last) && former == state->base.layer;
    const larder_overlay_plan plan = {
        .stack = &state->stack,
        .dictionary = dictionary_of(state),
        .rules = state->settings.rules,
        .roots = &state->roots,
        .new_layer = edit.add,
        .former_base = former != state->base.layer && former != edit.remove ? former : NULL,
        .new_dictionary = keeps_targets ? NULL : dictionary_of(state)};
    return larder_overlay_build(&state->overlay, last != NULL ? &last->overlay : NULL, &plan,
                                allocator);
}

static void summarise_state(larder_state *state)
{
    state->summary = state->stack.summary;
    larder_summary_add_aliases(&state->summary, &(larder_catalog){dictionary_of(state), NULL});
    state->live_order =
        state->summary.first_live != NULL ? state->summary.first_live->order : INT32_MIN;
    if (state->settings.live == LARDER_LIVE_FIRST) {
        state->live_order = INT32_MAX;
    }
}

static bool has_another_spelling(const larder_state *state, const char *rule)
{
    larder_path path;
    const larder_name name = larder_name_of(rule);
    for (size_t i = 0; !larder_name_is_ascii(name) && i < state->stack.count; i++) {
        (void)larder_path_set(&path, name);
        larder_catalog_respell(&state->stack.layers[i]->catalog, &path, false);
        if (strcmp(path.text, rule) != 0) {
            return true;
        }
    }
    return false;
}

static bool rules_run_backwards(const larder_state *state)
{
    for (size_t kind = 0; kind < LARDER_RULE_KINDS; kind++) {
        const larder_strings rules = state->settings.rules[kind];
        for (size_t i = 0; i < rules.count; i++) {
            if ((kind == LARDER_RESOLUTIONS && larder_climbs_out(larder_name_of(rules.items[i]))) ||
                (state->summary.with_spellings && has_another_spelling(state, rules.items[i]))) {
                return false;
            }
        }
    }
    return true;
}

/* A guess saves a hit a tenth once the index outgrows a core's own cache, and more once it outgrows
 * them all. It costs a miss a fifth, which matters only if a miss never goes on to the disk. */
static bool is_worth_guessing(const larder_index *index, bool misses_are_cheap)
{
    enum { BUCKETS_IN_OWN_CACHE = 1024, BUCKETS_IN_ANY_CACHE = 8192 };
    return index->shortest.bucket_count >
           (misses_are_cheap ? BUCKETS_IN_ANY_CACHE : BUCKETS_IN_OWN_CACHE);
}

static bool prepare_short_cuts(larder_state *state, const larder_allocator *allocator)
{
    const larder_settings *const settings = &state->settings;
    const larder_base *const base = &state->base;
    const size_t outside = larder_state_next_outside(state, 0);
    const bool is_watched =
        settings->observe != NULL || settings->recording || settings->watch != NULL;
    summarise_state(state);
    state->rank_limit = (uint32_t)outside << LARDER_RANK_SHIFT;
    state->overlay_is_exact = rules_run_backwards(state);
    const bool disk_is_first =
        state->live_order >= (state->stack.count > 0 ? state->stack.layers[0]->order : 0);
    state->indexes_settle = !is_watched && !disk_is_first && state->overlay_is_exact &&
                            (base->layer == NULL || base->ranks != NULL);
    state->indexes_are_all = state->indexes_settle && settings->live == LARDER_LIVE_OFF &&
                             state->live_order == INT32_MIN && !settings->ignore_case &&
                             outside == settings->rules[LARDER_SEARCH_PATHS].count;
    if (state->overlay.table != NULL) {
        state->fast.filter = state->overlay.table->filter;
    }
    /* Under a virtual root, a name in the index may be absolute. */
    if (!state->indexes_settle || base->layer == NULL || base->layer->order < state->live_order ||
        state->roots.virtual_name.length > 0) {
        larder_fast_path_close(&state->fast);
        return true;
    }
    state->fast.takes_aliases = settings->dictionary == NULL;
    state->fast.guesses = is_worth_guessing(base->layer->catalog.index, state->indexes_are_all);
    return larder_fast_path_open(&state->fast, base, settings->rules, state->rank_limit, allocator);
}

static larder_state *allocate_state(const larder_settings *settings, larder_disk *disk,
                                    const larder_allocator *allocator)
{
    const larder_name writable = larder_name_of(settings->writable);
    larder_state *const state =
        larder_allocate_zeroed(allocator, sizeof *state + writable.length + 1);
    const larder_placement place = {
        .allocator = allocator, .label = settings->root, .path = settings->root};
    larder_mounted *const root = state != NULL ? larder_directory_layer_new(disk, &place) : NULL;
    if (root == NULL) {
        larder_release(allocator, state);
        return NULL;
    }
    char *room = (char *)(state + 1);
    state->disk = disk;
    state->root = root;
    state->settings = *settings;
    state->settings.root = root->place.path;
    state->settings.writable = larder_put_text(&room, writable);
    memset(state->settings.rules, 0, sizeof state->settings.rules);
    state->roots = (larder_roots){larder_name_of(state->settings.root), disk->virtual_name};

    larder_name rest;
    if (larder_lies_within(writable, state->roots.root, &rest) && rest.length > 0) {
        state->saves = larder_name_of(state->settings.writable);
    }
    return state;
}

larder_status larder_state_build(const larder_state *last, const larder_settings *settings,
                                 larder_layer_edit edit, larder_disk *disk,
                                 const larder_allocator *allocator, larder_state **state,
                                 larder_error *error)
{
    larder_state *const next = allocate_state(settings, disk, allocator);
    if (next == NULL) {
        return LARDER_OUT_OF_MEMORY(error, NULL);
    }
    if (last != NULL) {
        next->serial = last->serial + 1;
        next->stack = last->stack;
    }
    larder_status status = larder_stack_edit(&next->stack, edit, allocator)
                               ? settle_rules(next, settings, allocator, error)
                               : LARDER_OUT_OF_MEMORY(error, NULL);
    if (status == LARDER_OK &&
        !(prepare_base(next, last, allocator) && prepare_overlay(next, last, edit, allocator) &&
          prepare_short_cuts(next, allocator))) {
        status = LARDER_OUT_OF_MEMORY(error, NULL);
    }
    if (status != LARDER_OK) {
        larder_state_leave(next, last);
        larder_state_free(next, allocator);
        return status;
    }
    *state = next;
    return LARDER_OK;
}

void larder_state_leave(larder_state *state, const larder_state *heir)
{
    if (heir == NULL || heir->stack.room != state->stack.room) {
        state->leftovers.stack_room = state->stack.room;
    }
    if (heir == NULL || heir->overlay.table != state->overlay.table) {
        state->leftovers.table = state->overlay.table;
    }
}

void larder_dictionary_free(larder_built_index *dictionary, const larder_allocator *allocator)
{
    if (dictionary != NULL) {
        larder_release(allocator, dictionary->bytes);
        larder_release(allocator, dictionary);
    }
}

void larder_state_free(larder_state *state, const larder_allocator *allocator)
{
    larder_layer_release(state->leftovers.layer);
    larder_dictionary_free(state->leftovers.dictionary, allocator);
    larder_release(allocator, (void *)state->leftovers.stack_room);
    larder_table_free(state->leftovers.table, allocator);

    for (size_t kind = 0; kind < LARDER_RULE_KINDS; kind++) {
        larder_rules_release(allocator, state->settings.rules[kind]);
    }
    larder_layer_release(state->root);
    larder_release(allocator, state->base.ranks);
    larder_release(allocator, state->fast.winners);
    larder_release(allocator, state);
}

bool larder_settings_equal(const larder_settings *a, const larder_settings *b)
{
    return larder_rules_equal(a->rules, b->rules) &&
           memcmp(a->owns_rules, b->owns_rules, sizeof a->owns_rules) == 0 &&
           strcmp(a->root, b->root) == 0 && strcmp(a->writable, b->writable) == 0 &&
           a->live == b->live && a->ignore_case == b->ignore_case && a->owns_case == b->owns_case &&
           a->recording == b->recording && a->dictionary == b->dictionary &&
           a->observe == b->observe && a->observer == b->observer && a->watch == b->watch;
}

larder_live larder_state_live_for(const larder_state *state, larder_name path)
{
    larder_name rest;
    if (larder_lies_within(path, state->saves, &rest)) {
        return LARDER_LIVE_FIRST;
    }
    /* Where saves lie among the assets, a packed file must keep its full path. */
    return state->settings.live == LARDER_LIVE_OFF &&
                   larder_lies_within(path, larder_name_of(state->settings.writable), &rest)
               ? LARDER_LIVE_LAST
               : state->settings.live;
}

bool larder_saves_share_root(const larder_state *state)
{
    larder_name rest;
    return larder_lies_within(state->roots.root, larder_name_of(state->settings.writable), &rest);
}

void larder_mark_as_save(const larder_state *state, larder_path *path)
{
    const larder_name writable = larder_name_of(state->settings.writable);
    larder_name rest;
    if (larder_saves_share_root(state) && path->length >= writable.length &&
        path->length + 2 < sizeof path->text &&
        larder_lies_within(larder_name_of_path(path), writable, &rest)) {
        char *const mark = path->text + writable.length;
        memmove(mark + 2, mark, rest.length);
        mark[0] = '.';
        mark[1] = '/';
        larder_path_cut(path, path->length + 2);
    }
}

bool larder_is_marked_as_save(const larder_state *state, larder_name typed)
{
    larder_name rest;
    return larder_lies_within(typed, larder_name_of(state->settings.writable), &rest) &&
           larder_name_starts_with(rest, (larder_name){"./", 2});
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
