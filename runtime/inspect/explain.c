/* Telling why a name resolves as it does, by watching the real search. */
#include "../lookup/search.h"

#include "../../common/hash.h"
#include "../../common/memory.h"

#include <stdio.h>

larder_status larder_each_candidate(larder_context *context, const char *name,
                                    larder_candidate_fn visit, void *user, larder_error *error)
{
    const larder_name typed = larder_name_of(name != NULL ? name : "");
    const larder_query query = {typed, larder_hash64(typed.text, typed.length), visit, user};
    larder_memo_answer unused;
    const larder_ticket ticket = larder_pin(context);
    const larder_status status = larder_search(context, &query, &unused, error);
    larder_unpin(context, ticket);
    return status == LARDER_NOT_FOUND ? LARDER_FAIL(error, LARDER_NOT_FOUND, name, "not found")
                                      : status;
}

typedef struct explanation {
    larder_buffer text;
    larder_buffer outcome; /* comes last, but is known at the winner */
    const char *place;
    bool ignoring_case;
} explanation;

static void say(larder_buffer *text, const char *before, const char *subject, const char *after)
{
    larder_buffer_append_text(text, before);
    larder_buffer_append_text(text, subject);
    larder_buffer_append_text(text, after);
}

static void say_winner(larder_buffer *text, const larder_candidate *candidate)
{
    static const char *const origins[] = {[LARDER_ORIGIN_PACKED] = "packed",
                                          [LARDER_ORIGIN_LOOSE] = "loose",
                                          [LARDER_ORIGIN_LIVE] = "live",
                                          [LARDER_ORIGIN_OUTSIDE] = "outside the root"};
    const larder_asset *const asset = candidate->asset;
    char facts[96];
    (void)snprintf(facts, sizeof facts, "%s, %llu bytes, key %016llx", origins[asset->origin],
                   (unsigned long long)asset->size, (unsigned long long)asset->key);
    say(text, "found ", asset->path, " (");
    larder_buffer_append_text(text, facts);
    if (asset->resolution[0] != '\0') {
        say(text, ", resolution ", asset->resolution, "");
    }
    larder_buffer_append_text(text, ")\n");
}

static void say_candidate(void *user, const larder_candidate *candidate)
{
    static const char *const verdicts[] = {[LARDER_ABSENT] = "    absent   ",
                                           [LARDER_WINS] = "    wins     ",
                                           [LARDER_HIDDEN] = "    hidden   ",
                                           [LARDER_SKIPPED] = "    skipped  "};
    explanation *const out = user;
    if (candidate->place != out->place || candidate->ignoring_case != out->ignoring_case) {
        say(&out->text, "  in ", candidate->place,
            candidate->ignoring_case ? ", ignoring case\n" : "\n");
        out->place = candidate->place;
        out->ignoring_case = candidate->ignoring_case;
    }
    say(&out->text, verdicts[candidate->verdict], candidate->path,
        candidate->verdict == LARDER_SKIPPED ? " (it leaves the root)\n" : "\n");
    if (candidate->verdict == LARDER_WINS) {
        say_winner(&out->outcome, candidate);
    }
}

static void say_hidden_by_alias(void *user, const larder_candidate *candidate)
{
    if (candidate->verdict == LARDER_WINS && !candidate->ignoring_case) {
        say(user, "  hides the file ", candidate->path, "\n");
    }
}

/* Returns the name that is searched for. */
static const char *say_alias(larder_context *context, const char *name, larder_buffer *text)
{
    const char *const target = larder_alias_target(context, name);
    if (target == NULL || name[0] == '\0' || larder_is_absolute(context, name)) {
        return name;
    }
    say(text, "  is an alias for ", target, "\n");
    /* An alias matches only as typed, so another spelling reaches what is behind it. */
    larder_path other;
    if (strcmp(name, target) != 0 && larder_path_set(&other, larder_name_of("./")) &&
        larder_path_append(&other, larder_name_of(name))) {
        (void)larder_each_candidate(context, other.text, say_hidden_by_alias, text, NULL);
    }
    return target;
}

static larder_status say_miss(larder_context *context, const char *name, larder_buffer *text,
                              larder_error *error)
{
    larder_buffer_append_text(text, larder_can_name_file(larder_name_of(name))
                                        ? "not found\n"
                                        : "not found: no file can have such a name\n");
    larder_listing paths;
    larder_error failure;
    const larder_status status = larder_near_paths(context, name, &paths, &failure);
    if (status == LARDER_NO_MEMORY) {
        return LARDER_OUT_OF_MEMORY(error, name);
    }
    /* A folder that has nothing to do with the name should not cost the whole explanation. */
    if (status != LARDER_OK) {
        say(text, "  near names are unknown: ", failure.message, "\n");
    }
    for (size_t i = 0; i < paths.count; i++) {
        say(text, "  near: ", paths.entries[i].name, "\n");
    }
    larder_free(context, paths.entries);
    return LARDER_OK;
}

/* A pack's rules count only while it is the earliest, and the game has set none of their kind. */
static void say_idle_rules(const larder_state *state, larder_buffer *text)
{
    static const char *const kinds[] = {[LARDER_SEARCH_PATHS] = " was packed with the search path ",
                                        [LARDER_RESOLUTIONS] = " was packed with the resolution "};
    const char *items[LARDER_MOST_RULES];
    for (size_t i = 0; i < state->stack.count; i++) {
        const larder_mounted *const layer = state->stack.layers[i];
        const larder_packs packs = larder_layer_packs(layer);
        const larder_pack *const newest = packs.patch != NULL ? packs.patch : packs.base;
        for (larder_rule_kind kind = LARDER_SEARCH_PATHS;
             newest != NULL && kind < LARDER_RULE_KINDS; kind++) {
            const larder_strings own = larder_index_rules(&newest->index, kind, items);
            const larder_strings in_force = state->settings.rules[kind];
            for (size_t rule = 0; rule < own.count; rule++) {
                if (larder_rules_find(in_force, own.items[rule]) == in_force.count) {
                    say(text, "  ", layer->place.label, kinds[kind]);
                    say(text, "", own.items[rule], ", which is not in force\n");
                }
            }
        }
    }
}

/* larder_mount takes a zip as it is, with the folder that was zipped. */
static LARDER_NOINLINE void say_wrapped_files(const larder_state *state, const char *name,
                                              larder_buffer *text)
{
    for (size_t i = 0; i < state->stack.count; i++) {
        const larder_mounted *const layer = state->stack.layers[i];
        larder_cursor cursor = {.catalog = layer->catalog};
        const larder_listed first = larder_cursor_next(&cursor);
        if (first.entry.head == NULL || larder_layer_packs(layer).base != NULL ||
            layer->place.mod.fit != NULL || layer->place.mount_point[0] != '\0') {
            continue;
        }
        const larder_name folder = larder_part_at(larder_listed_path(first), 0);
        larder_path path;
        const larder_strings search_paths = state->settings.rules[LARDER_SEARCH_PATHS];
        if (larder_path_set(&path, folder) &&
            larder_rules_find(search_paths, path.text) == search_paths.count &&
            larder_path_descend(&path, larder_name_of(name)) &&
            larder_catalog_find(&layer->catalog, &path, false).entry.head != NULL) {
            say(text, "  ", layer->place.label, " has ");
            say(text, "", path.text, "; larder_mount_mods looks inside such a folder\n");
        }
    }
}

larder_status larder_explain(larder_context *context, const char *name, larder_bytes *text,
                             larder_error *error)
{
    *text = (larder_bytes){0};
    name = name != NULL ? name : "";
    explanation out = {.text = {.allocator = &context->allocator},
                       .outcome = {.allocator = &context->allocator}};
    say(&out.text, "", name, "\n");
    const larder_ticket ticket = larder_pin(context);
    const char *const sought = say_alias(context, name, &out.text);
    larder_status status = larder_each_candidate(context, name, say_candidate, &out, error);
    if (status == LARDER_NOT_FOUND) {
        status = say_miss(context, sought, &out.outcome, error);
    }
    say_idle_rules(larder_current(context), &out.text);
    say_wrapped_files(larder_current(context), sought, &out.text);
    larder_unpin(context, ticket);
    larder_buffer_append(&out.text, out.outcome.data, out.outcome.size);
    larder_buffer_append(&out.text, "", 1);
    if (status == LARDER_OK && (out.text.failed || out.outcome.failed)) {
        status = LARDER_OUT_OF_MEMORY(error, name);
    }
    larder_buffer_release(&out.outcome);
    if (status == LARDER_OK) {
        *text = (larder_bytes){out.text.data, out.text.size - 1};
    } else {
        larder_buffer_release(&out.text);
    }
    return status;
}
