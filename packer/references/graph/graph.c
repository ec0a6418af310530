/* Keeping the uses, and taking a trace's names for roots. */
#include "graph.h"

#include <inttypes.h>

#include "../text/read_trace.h"
#include "../text/slices.h"

void graph_open(game_graph *graph, device_set *devices)
{
    const size_t count = devices->assets->files.count;
    *graph =
        (game_graph){devices->assets, devices, .facts = cli_allocate(count, sizeof(file_facts))};
    for (size_t i = 0; i < count; i++) {
        graph->facts[i].first_use = graph->facts[i].best_use = NO_USE;
    }
}

void graph_index(game_graph *graph)
{
    guesser_open(&graph->guess, &graph->devices->names);
    for (size_t i = 0; i < graph->assets->files.count; i++) {
        const document *parsed = &graph_file(graph, i)->document;
        for (size_t j = 0; j < parsed->frame_count; j++) {
            table_add(&graph->frames, parsed->frames[j].text, i);
        }
    }
    for (size_t i = 0; i < graph->frames.rows.count; i++) {
        guesser_add_subject(&graph->guess, graph->frames.rows.items[i].key, NO_FILE);
    }
}

void graph_close(game_graph *graph)
{
    free(graph->facts);
    free(graph->uses.items);
    guesser_close(&graph->guess);
    table_release(&graph->frames);
    table_release(&graph->other_frames);
    table_release(&graph->hinted);
    table_release(&graph->bare_aliases);
    cli_arena_release(&graph->strings);
}

const char *graph_text(game_graph *graph, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    const char *kept = keep_text_list(&graph->strings, format, values);
    va_end(values);
    return kept;
}

const char *place_in_words(game_graph *graph, game_place place)
{
    return place.line ? graph_text(graph, "%s:%" PRIu32, place.file, place.line) : place.file;
}

/* ---- Uses ------------------------------------------------------------------------------------ */

void add_use(game_graph *graph, const device *on, const name_request *asked, device_answer got)
{
    if (got.file != NO_FILE) {
        file_facts *facts = &graph->facts[got.file];
        if (facts->first_use == NO_USE || asked->reach > facts->reach) {
            facts->first_use = graph->uses.count;
            facts->reach = asked->reach;
        }
        facts->is_of_model |= asked->referrer != NO_FILE && asked->target.form == NAME_PATH &&
                              graph_file(graph, asked->referrer)->document.kind == DOCUMENT_MODEL;
        const file_usage usage =
            asked->reason || asked->target.form == NAME_PATTERN ? USAGE_PERHAPS : USAGE_CERTAIN;
        if (usage > facts->usage && asked->reach != REACH_NONE) {
            facts->usage = usage;
            facts->best_use = graph->uses.count;
        }
    } else if (asked->referrer != NO_FILE) {
        graph->facts[asked->referrer].lacks_file = true;
    }
    got.engine_path = asked->target.route == ROUTE_GAME || asked->reason ? NULL : got.engine_path;
    LIST_ADD(graph->uses, (use){*asked, got, on});
}

/* Only a trace can be sure of such a use. */
void add_guessed_use(game_graph *graph, const device *on, name_request asked, size_t file)
{
    const bool is_seen = asked.origin == FROM_TRACE;
    asked.target.route = ROUTE_GUESS;
    asked.reach = is_seen || asked.reach == REACH_NONE ? asked.reach : REACH_MAYBE;
    add_use(graph, on, &asked,
            (device_answer){ANSWER_FOUND, file, is_seen ? graph_file(graph, file)->path : NULL});
}

/* ---- Roots ----------------------------------------------------------------------------------- */

typedef struct trace_roots {
    graph_roots *roots;
    game_graph *graph;
    const char *path;
    size_t count;
} trace_roots;

static bool may_find(finder *names, const char *name, size_t file)
{
    const match_list *matches = finder_matches(names, name, false);
    for (size_t i = 0; i < matches->count; i++) {
        if (matches->items[i].file == file) {
            return true;
        }
    }
    return false;
}

static void add_traced(void *user, const traced_name *traced)
{
    trace_roots *work = user;
    game_graph *graph = work->graph;
    work->count++;
    if (!traced->name) {
        return;
    }
    name_request asked = game_request(graph_text(graph, "%s", traced->name), FROM_TRACE,
                                      (game_place){.file = work->path, .line = traced->line});
    asked.target.form = traced->is_full_path ? NAME_PATH : NAME_WRITTEN;
    asked.target.on_miss = traced->is_probe ? MISS_EXPECTED : MISS_FATAL;
    LIST_ADD(work->roots->requests, asked);

    /* The game may have added a search path of its own. */
    const size_t file =
        traced->is_full_path ? NO_FILE : inventory_find(graph->assets, traced->path);
    if (file != NO_FILE &&
        look_up(first_device(graph), traced->name, false).kind == ANSWER_MISSING) {
        table_add(&work->roots->hints, traced->name, file);
    } else if (file != NO_FILE && !may_find(&graph->devices->names, traced->name, file)) {
        LIST_ADD(work->roots->openings, (use){asked, .got.file = file});
    }
}

larder_status roots_add_trace(graph_roots *roots, game_graph *graph, const char *path,
                              size_t *count, larder_error *error)
{
    trace_roots work = {roots, graph, path, 0};
    const larder_status status = each_traced_name(path, add_traced, &work, error);
    *count += work.count;
    return status;
}

void roots_release(graph_roots *roots)
{
    free(roots->requests.items);
    free(roots->openings.items);
    free(roots->mentions.items);
    free(roots->frame_requests.items);
    table_release(&roots->hints);
    table_release(&roots->words);
    table_release(&roots->scripts);
    *roots = (graph_roots){0};
}
