/* Replaying addSearchPath and its kin, in the order in which they are written. */
#include "rule_calls.h"

#include "../text/holes.h"
#include "../text/slices.h"

typedef struct rule_call {
    const char *name;
    larder_rule_kind kind;
    bool replaces;
} rule_call;

static const rule_call *call_named(larder_name name)
{
    static const rule_call calls[] = {
        {"addSearchPath", LARDER_SEARCH_PATHS, false},
        {"setSearchPaths", LARDER_SEARCH_PATHS, true},
        {"setSearchPath", LARDER_SEARCH_PATHS, true},
        {"addSearchResolutionsOrder", LARDER_RESOLUTIONS, false},
        {"setSearchResolutionsOrder", LARDER_RESOLUTIONS, true},
        {"larder_add_search_path", LARDER_SEARCH_PATHS, false},
        {"larder_set_search_paths", LARDER_SEARCH_PATHS, true},
        {"larder_add_resolution", LARDER_RESOLUTIONS, false},
        {"larder_set_resolutions", LARDER_RESOLUTIONS, true},
    };
    for (size_t i = 0; i < LARDER_COUNT(calls); i++) {
        if (text_is(name, calls[i].name)) {
            return &calls[i];
        }
    }
    return NULL;
}

/* A folder keeps its earliest place. */
static void insert(implied_list *list, implied_folder folder, size_t place)
{
    size_t old = 0;
    while (old < list->count && strcmp(list->items[old].folder, folder.folder) != 0) {
        old++;
    }
    if (old < place || list->count > LARDER_MAX_SEARCH_PATHS) {
        return;
    }
    if (old == list->count) {
        LIST_ADD(*list, folder);
    }
    memmove(list->items + place + 1, list->items + place, (old - place) * sizeof folder);
    list->items[place] = folder;
}

/* The engine starts with the root alone, and with no resolution. */
static implied_list *rules_of(const rule_reader *reader, larder_rule_kind kind)
{
    implied_list *list = &reader->implied[kind];
    insert(list, (implied_folder){.folder = ""}, list->count);
    return list;
}

/* A call that sets a list may be one of several for different scenes, so the old one stays behind
 * the new. */
static void set_rules(const rule_reader *reader, larder_rule_kind kind, const implied_list *given)
{
    implied_list *list = rules_of(reader, kind);
    for (size_t i = given->count; i-- > 0;) {
        insert(list, given->items[i], 0);
    }
}

static implied_list *variable_named(rule_reader *reader, larder_name name)
{
    const table_row *row = table_row_for_n(&reader->names, name.text, name.length);
    const size_t number = (size_t)(row - reader->names.rows.items);
    if (number == reader->lists.count) {
        LIST_ADD(reader->lists, (implied_list){0});
    }
    return &reader->lists.items[number];
}

static void add_to_variable(rule_reader *reader, const literal *found, implied_folder folder)
{
    static const char *const to_back[] = {"push_back", "emplace_back", "push", NULL};
    static const char *const to_front[] = {"insert", "unshift", NULL};
    const bool is_lua = text_is(found->receiver, "table");
    const bool goes_first = !is_lua && text_is_any(found->callee, to_front);
    larder_name name = found->list;
    if (is_lua || goes_first || text_is_any(found->callee, to_back)) {
        name = is_lua ? found->subject : found->receiver;
    }
    if (name.length > 0) {
        implied_list *list = variable_named(reader, name);
        insert(list, folder, goes_first ? 0 : list->count);
    }
}

void rule_calls_take_literal(rule_reader *reader, const literal *found)
{
    static const char *const at_front[] = {"true", "LARDER_FRONT", NULL};
    game_graph *graph = reader->graph;
    const rule_call *call = call_named(found->callee);
    const char *text = found->text;
    if (strpbrk(text, HOLES CONSTANT_MARK "%") || found->is_fragment ||
        larder_is_separator(*text) || (!call && !guess_is_folder(&graph->guess, text))) {
        return;
    }
    const implied_folder folder = {keep_clean(&graph->strings, "", graph_text(graph, "%s", text)),
                                   {.file = reader->path, .line = found->line},
                                   found->is_conditional};
    if (!call) {
        add_to_variable(reader, found, folder);
        return;
    }
    implied_list *list = rules_of(reader, call->kind);
    if (call->replaces) {
        insert(list, folder, reader->set_count < list->count ? reader->set_count : list->count);
        reader->set_count++;
    } else {
        insert(list, folder, text_is_any(found->next, at_front) ? 0 : list->count);
    }
}

void rule_calls_take_word(rule_reader *reader, const source_word *word)
{
    if (call_named(word->text)) {
        reader->set_count = 0;
    }
    const bool gets_paths = text_is(word->text, "getSearchPaths");
    if (word->assigns.length > 0 &&
        (gets_paths || text_is(word->text, "getSearchResolutionsOrder"))) {
        const implied_list *now =
            rules_of(reader, gets_paths ? LARDER_SEARCH_PATHS : LARDER_RESOLUTIONS);
        implied_list *copy = variable_named(reader, word->assigns);
        for (size_t i = 0; i < now->count; i++) {
            insert(copy, now->items[i], copy->count);
        }
    }
    const rule_call *call = call_named(word->callee);
    if (call && call->replaces) {
        set_rules(reader, call->kind, variable_named(reader, word->text));
    }
}

void rule_calls_end_source(rule_reader *reader)
{
    for (size_t i = 0; i < reader->lists.count; i++) {
        free(reader->lists.items[i].items);
    }
    free(reader->lists.items);
    table_release(&reader->names);
    *reader = (rule_reader){.graph = reader->graph, .implied = reader->implied};
}
