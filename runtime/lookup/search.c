/* The whole rule for resolving a name; docs/reference/resolution.md says it in words. It keeps one
 * full path on the stack, and helpers that need a second one are never inlined. */
#include "search.h"

#include "../../common/hash.h"
#include "../layer/directory_layer.h"
#include "../read/copies.h"
#include "../read/loose.h"
#include "indexed.h"
#include "plain_name.h"

static const char *const just_empty[] = {""};

typedef struct name_search {
    const larder_state *state;
    const larder_query *query;
    larder_attempt *attempt;
    larder_asset *asset;
    larder_error *error;

    larder_question question;
    char cleaned[LARDER_MAX_NAME + 1]; /* behind the question's name, unless that is as typed */
    larder_strings search_paths;
    larder_strings resolutions;
    larder_live live;

    bool asked_live;
    bool won; /* while visiting, which goes on past the winner */
} name_search;

static LARDER_NOINLINE void visit_candidate(name_search *work, larder_candidate candidate,
                                            bool found)
{
    larder_path path; /* the layer may have rewritten the attempt's */
    if (found) {
        candidate.verdict = work->won ? LARDER_HIDDEN : LARDER_WINS;
        candidate.asset = work->asset;
        candidate.path = work->asset->path;
        work->won = true;
    } else if (candidate.path == NULL) {
        larder_path_cut(&path, 0);
        (void)larder_candidate_path(&path, larder_name_of(candidate.search_path),
                                    work->question.name, larder_name_of(candidate.resolution));
        candidate.path = path.text;
    }
    candidate.ignoring_case = work->attempt->fold_case;
    candidate.disk_path = work->attempt->is_on_disk ? work->attempt->path.text : NULL;
    work->query->visit(work->query->user, &candidate);
}

/* A live file that a pack knows in another Unicode form takes the pack's path, and so its key. */
static LARDER_NOINLINE void adopt_packed_spelling(const larder_state *state, larder_asset *asset)
{
    larder_path path;
    for (size_t i = 0; i < state->stack.count; i++) {
        const larder_mounted *const layer = state->stack.layers[i];
        if (!larder_layer_is_live(layer) &&
            larder_path_set(&path, (larder_name){asset->path, asset->path_length})) {
            const larder_listed file = larder_catalog_find(&layer->catalog, &path, false);
            if (file.entry.head != NULL) {
                larder_set_asset_path(asset, larder_listed_path(file));
                return;
            }
        }
    }
}

static void finish_live_asset(const larder_state *state, larder_asset *asset)
{
    larder_name path = {asset->path, asset->path_length};
    if (asset->origin == LARDER_ORIGIN_OUTSIDE &&
        larder_lies_within(path, state->roots.root, &path)) {
        asset->origin = LARDER_ORIGIN_LIVE;
        larder_set_asset_path(asset, path);
    }
    if (asset->origin == LARDER_ORIGIN_LIVE && state->summary.with_spellings &&
        !larder_name_is_ascii(path)) {
        adopt_packed_spelling(state, asset);
    }
}

/* Passes a candidate's outcome on, unless every candidate is to be visited. */
static larder_status conclude(name_search *work, larder_candidate candidate, larder_status status)
{
    work->asked_live |= work->attempt->is_on_disk;
    if (status == LARDER_OK) {
        work->asset->resolution = candidate.resolution;
        finish_live_asset(work->state, work->asset);
    }
    if (work->query->visit != NULL && (status == LARDER_OK || status == LARDER_NOT_FOUND)) {
        visit_candidate(work, candidate, status == LARDER_OK);
        status = LARDER_NOT_FOUND;
    }
    work->attempt->is_on_disk = false;
    return status;
}

/* The candidate's spelling is the game's own as far as it follows the search path. */
static size_t trusted_outside(larder_name candidate, const char *search_path)
{
    size_t shared = 0;
    while (search_path[shared] != '\0' && search_path[shared] == candidate.text[shared]) {
        shared++;
    }
    return larder_base_start((larder_name){
        candidate.text,
        search_path[shared] == '\0' && shared < candidate.length ? shared + 1 : shared});
}

/* The fallback must not bring back a loose file that a patch has removed. */
static bool is_left_over(const name_search *work, const larder_mounted *layer)
{
    return layer == work->state->root && work->live == LARDER_LIVE_LAST &&
           larder_is_removed_loose(work->state,
                                   (larder_name){work->asset->path, work->asset->path_length});
}

/* Tries each resolution under one search path: in a layer, or else outside the root. */
static larder_status try_candidates(name_search *work, const larder_mounted *layer,
                                    const char *search_path)
{
    larder_attempt *const attempt = work->attempt;
    larder_status status = LARDER_NOT_FOUND;
    for (size_t r = 0; status == LARDER_NOT_FOUND && r < work->resolutions.count; r++) {
        larder_candidate candidate = {.search_path = search_path,
                                      .resolution = work->resolutions.items[r],
                                      .place = layer != NULL ? layer->place.label : search_path};
        const bool fits =
            larder_candidate_path(&attempt->path, larder_name_of(search_path), work->question.name,
                                  larder_name_of(candidate.resolution));
        const larder_name path = larder_name_of_path(&attempt->path);
        if (!fits || larder_climbs_out(path) ||
            (layer == NULL && !larder_roots_absolute(&work->state->roots, path))) {
            candidate.verdict = LARDER_SKIPPED;
        } else if (layer != NULL) {
            status = layer->kind->find(layer, attempt, work->asset, work->error);
            status = status == LARDER_OK && is_left_over(work, layer) ? LARDER_NOT_FOUND : status;
        } else {
            status = larder_find_on_disk(work->state->disk, trusted_outside(path, search_path),
                                         attempt, work->asset, work->error);
        }
        status = conclude(work, candidate, status);
    }
    return status;
}

/* What the indexes say of a layer, so that its candidates need not be tried. */
static larder_outcome ask_indexes(name_search *work, const larder_mounted *layer,
                                  const larder_hit *hit)
{
    const larder_state *const state = work->state;
    const larder_question *const question = &work->question;
    if (larder_layer_is_live(layer) ||
        (larder_catalog_pair_count(&layer->catalog, LARDER_SPELLINGS) > 0 &&
         !larder_name_is_ascii(question->name))) {
        return LARDER_UNSURE;
    }
    if (layer == state->base.layer) {
        return state->base.ranks == NULL ? LARDER_UNSURE
                                         : larder_ask_base(state, question, work->asset);
    }
    if (layer != hit->layer) {
        return LARDER_MISSED;
    }
    *work->asset = larder_asset_of_hit(state, hit);
    return LARDER_FOUND;
}

/* Goes through the layers under search paths [first, end). */
static larder_status try_layers(name_search *work, size_t first, size_t end)
{
    const larder_state *const state = work->state;
    const bool uses_indexes = state->overlay_is_exact && !work->attempt->fold_case &&
                              work->query->visit == NULL && !larder_climbs_out(work->question.name);
    work->question.first_rank = (uint32_t)first << LARDER_RANK_SHIFT;
    work->question.end_rank = (uint32_t)end << LARDER_RANK_SHIFT;
    const larder_hit hit = larder_ask_overlay(state, &work->question);

    larder_status status = LARDER_NOT_FOUND;
    for (size_t i = 0; status == LARDER_NOT_FOUND && i < larder_state_depth(state, work->live);
         i++) {
        const larder_mounted *const layer = larder_state_layer(state, work->live, i);
        const larder_outcome outcome =
            uses_indexes ? ask_indexes(work, layer, &hit) : LARDER_UNSURE;
        if (outcome == LARDER_FOUND) {
            return LARDER_OK;
        }
        for (size_t s = first; outcome == LARDER_UNSURE && status == LARDER_NOT_FOUND && s < end;
             s++) {
            status = try_candidates(work, layer, work->search_paths.items[s]);
        }
    }
    return status;
}

/* A search path outside the root splits the list: what is before it goes through every layer. */
static larder_status try_everywhere(name_search *work)
{
    const size_t count = work->search_paths.count;
    larder_status status = LARDER_NOT_FOUND;
    for (size_t first = 0; status == LARDER_NOT_FOUND && first < count;) {
        const size_t end =
            work->question.is_path ? count : larder_state_next_outside(work->state, first);
        if (first < end) {
            status = try_layers(work, first, end);
        }
        if (status == LARDER_NOT_FOUND && end < count) {
            status = try_candidates(work, NULL, work->search_paths.items[end]);
        }
        first = end + 1;
    }
    return status;
}

/* The name is collapsed, and within the limit. */
static larder_status try_both_cases(name_search *work, larder_name name)
{
    work->question.hash = work->query->hash;
    if (name.text != work->query->name.text) {
        char *room = work->cleaned;
        name.text = larder_put_text(&room, name);
        work->question.hash = larder_hash64(name.text, name.length);
    }
    work->question.name = name;
    const larder_status status = try_everywhere(work);
    if (status != LARDER_NOT_FOUND || work->won || !work->state->settings.ignore_case) {
        return status;
    }
    work->attempt->fold_case = true;
    return try_everywhere(work);
}

/* The name may have no terminator, and an error shows only its end. */
static larder_status name_too_long(name_search *work, larder_name name, int limit)
{
    char *room = work->cleaned;
    const larder_name end = larder_name_from(name, name.length - LARDER_MAX_NAME);
    return larder_name_too_long(larder_put_text(&room, end), limit, work->error);
}

static larder_status search_absolute(name_search *work)
{
    const larder_state *const state = work->state;
    larder_path *const whole = &work->attempt->path;
    larder_name name = work->query->name;
    if (name.length >= LARDER_MAX_FULL_PATH) {
        return name_too_long(work, name, LARDER_MAX_FULL_PATH - 1);
    }
    if (!larder_can_name_file(name) || !larder_roots_clean(&state->roots, name, whole)) {
        return LARDER_NOT_FOUND;
    }
    const bool is_save = larder_is_marked_as_save(state, name);
    if (!larder_is_extracted_path(state, larder_name_of_path(whole), &name) &&
        !larder_is_beside_pack(state, larder_name_of_path(whole), &name) &&
        !larder_lies_within(larder_name_of_path(whole), state->roots.root, &name)) {
        const larder_candidate candidate = {
            .path = whole->text, .search_path = "", .resolution = "", .place = "the disk"};
        return conclude(work, candidate,
                        larder_find_on_disk(state->disk, whole->length, work->attempt, work->asset,
                                            work->error));
    }
    if (name.length > LARDER_MAX_NAME) {
        return name_too_long(work, name, LARDER_MAX_NAME);
    }
    work->question.is_path = true;
    work->search_paths = work->resolutions = (larder_strings){just_empty, 1};
    work->live =
        is_save ? LARDER_LIVE_FIRST : larder_state_live_for(state, larder_name_of_path(whole));
    return name.length > 0 ? try_both_cases(work, name) : LARDER_NOT_FOUND;
}

static larder_status search_relative(name_search *work)
{
    const larder_settings *const settings = &work->state->settings;
    const char *const target = larder_find_alias(work->state, work->query->name, work->query->hash);
    larder_name name = target != NULL ? larder_name_of(target) : work->query->name;
    if (name.length > LARDER_MAX_NAME) {
        return name_too_long(work, name, LARDER_MAX_NAME);
    }
    if (!larder_can_name_file(name)) {
        return LARDER_NOT_FOUND;
    }
    if (!larder_is_plain(name)) {
        larder_path_cut(&work->attempt->path, 0);
        (void)larder_path_descend(&work->attempt->path, name);
        name = larder_name_of_path(&work->attempt->path);
    }
    work->search_paths = settings->rules[LARDER_SEARCH_PATHS];
    work->resolutions = settings->rules[LARDER_RESOLUTIONS];
    work->live = settings->live;
    return try_both_cases(work, name);
}

larder_status larder_search_state(const larder_state *state, const larder_query *query,
                                  larder_attempt *attempt, larder_memo_answer *answer,
                                  larder_error *error)
{
    name_search work; /* its buffer needs no zeroes */
    work.state = state;
    work.query = query;
    work.attempt = attempt;
    work.asset = &answer->asset;
    work.error = error;
    work.question.is_path = work.asked_live = work.won = false;
    attempt->fold_case = attempt->is_on_disk = false;
    larder_status status = LARDER_NOT_FOUND;
    if (query->name.length > 0) {
        status = larder_roots_absolute(&state->roots, query->name) ? search_absolute(&work)
                                                                   : search_relative(&work);
    }
    answer->ignored_case = attempt->fold_case;
    attempt->is_on_disk = work.asked_live;
    return status == LARDER_NOT_FOUND && work.won ? LARDER_OK : status;
}

static LARDER_NOINLINE larder_status search_afresh(larder_context *context,
                                                   const larder_query *query, uint64_t generation,
                                                   larder_memo_answer *answer, larder_error *error)
{
    larder_attempt attempt;
    const larder_status status =
        larder_search_state(larder_current(context), query, &attempt, answer, error);
    if (status != LARDER_OK || !attempt.is_on_disk || query->visit != NULL) {
        return status;
    }
    const larder_memo_answer *const kept =
        larder_memo_keep(&context->answers, query->name, query->hash, generation, answer);
    if (kept == NULL) {
        return LARDER_OUT_OF_MEMORY(error, answer->asset.path);
    }
    *answer = *kept;
    return LARDER_OK;
}

larder_status larder_search(larder_context *context, const larder_query *query,
                            larder_memo_answer *answer, larder_error *error)
{
    const uint64_t generation = larder_counter_load(&context->generation);
    const larder_memo_answer *const kept =
        query->visit == NULL
            ? larder_memo_find(&context->answers, query->name, query->hash, generation)
            : NULL;
    if (kept == NULL) {
        return search_afresh(context, query, generation, answer, error);
    }
    *answer = *kept;
    return LARDER_OK;
}
