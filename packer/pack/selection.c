/* The steps of a selection, and the first of them. */
#include "selection.h"

#include <inttypes.h>

#include "../references/graph/walk.h"
#include "../support/message.h"
#include "../support/pattern.h"
#include "except.h"
#include "names.h"
#include "thin.h"

typedef larder_status (*choose_fn)(const pack_options *options, const pack_rules *rules,
                                   const pack_source *source, bool *kept, larder_error *error);

static void warn_of_lost_names(game_graph *graph)
{
    table told = {0}; /* a name comes up once for each device */
    for (size_t i = 0; i < graph->uses.count; i++) {
        const use *one = &graph->uses.items[i];
        const request *asked = &one->asked;
        if (asked->origin == FROM_TRACE && asked->target.on_miss != MISS_EXPECTED &&
            (one->got.kind == ANSWER_MISSING || one->got.kind == ANSWER_WRONG_CASE) &&
            table_insert(&told, place_in_words(graph, asked->place))) {
            cli_warning("%s:%" PRIu32 ": \"%s\" finds no file", asked->place.file,
                        asked->place.line, asked->target.name);
        }
    }
    table_release(&told);
}

static larder_status choose_needed(const pack_options *options, const pack_rules *rules,
                                   const pack_source *source, bool *kept, larder_error *error)
{
    const larder_strings variants = {rules->variants.items, rules->variants.count};
    source_graph game;
    larder_status status = source_graph_open(source, &rules->plan, variants, &game, error);
    size_t names = 0;
    for (size_t i = 0; status == LARDER_OK && i < options->needed_by.count; i++) {
        status =
            roots_add_trace(&game.roots, &game.graph, options->needed_by.items[i], &names, error);
    }
    if (status == LARDER_OK) {
        graph_index(&game.graph);
        graph_walk(&game.graph, &game.roots, WALK_GUESSES);
        warn_of_lost_names(&game.graph);
    }
    for (size_t i = 0; i < source->count; i++) {
        const file_facts *facts = &game.graph.facts[i];
        kept[i] = kept[i] || facts->usage != USAGE_UNUSED;
        if (facts->unread) {
            cli_warning("%s: what it needs is unknown, and may be left out: %s",
                        source->files[i].path, facts->unread);
        }
    }
    source_graph_close(&game);
    return status;
}

static larder_status choose_wanted(const pack_options *options, const pack_rules *rules,
                                   const pack_source *source, bool *kept, larder_error *error)
{
    for (size_t i = 0; i < source->count; i++) {
        kept[i] = cli_any_glob_matches(options->includes, source->files[i].path);
    }
    return options->needed_by.count > 0 ? choose_needed(options, rules, source, kept, error)
                                        : LARDER_OK;
}

bool selection_takes(const pack_options *options, selection_step step)
{
    const bool taken[SELECT_STEPS] = {
        [SELECT_WANTED] = options->includes.count > 0 || options->needed_by.count > 0,
        [SELECT_THIN] = options->thin,
        [SELECT_EXCEPT] = options->excepts.count > 0,
    };
    return taken[step];
}

larder_status selection_apply(const pack_options *options, const pack_rules *rules,
                              pack_source *source, file_tally dropped[SELECT_STEPS],
                              larder_error *error)
{
    static const choose_fn choose[SELECT_STEPS] = {
        [SELECT_WANTED] = choose_wanted,
        [SELECT_THIN] = thin_choose,
        [SELECT_EXCEPT] = except_choose,
    };
    const size_t count_before = source->count;
    larder_status status = LARDER_OK;
    for (selection_step step = 0; status == LARDER_OK && step < SELECT_STEPS; step++) {
        if (selection_takes(options, step)) {
            bool *const kept = cli_allocate(source->count, sizeof *kept);
            status = choose[step](options, rules, source, kept, error);
            dropped[step] = source_narrow(source, kept);
            free(kept);
        }
    }
    if (status == LARDER_OK && source->count == 0 && count_before > 0) {
        cli_warning("%s: the options leave none of its files to pack", source->label);
    }
    return status;
}
