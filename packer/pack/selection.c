/* The steps of a selection, and the first of them. */
#include "selection.h"

#include <inttypes.h>

#include "../../common/format/image_mark.h"
#include "../../common/hash.h"
#include "../references/graph/walk.h"
#include "../support/message.h"
#include "../support/pattern.h"
#include "../support/stored.h"
#include "../support/workers.h"
#include "images.h"
#include "pack_rules.h"
#include "source_graph.h"
#include "thin.h"

/* ---- --except: leaving out what other packs hold already ------------------------------------- */

typedef struct twin {
    size_t file; /* of the source */
    larder_hash content;
    larder_hash made_from; /* the same, unless --images made it */
} twin;

typedef struct except_search {
    const pack_options *options;
    const pack_source *source;
    bool *kept;
    LIST_OF(twin) twins; /* in one pack, so each file at most once */
    larder_decoder decoder;
} except_search;

static void add_if_twin(except_search *self, size_t number, const larder_pack *pack,
                        const larder_file *held)
{
    uint8_t head[LARDER_MARKED_HEAD_SIZE];
    larder_image_mark mark;
    const bool is_marked = images_may_convert(held->path) &&
                           stored_read_start(pack, held, &self->decoder, head, sizeof head) &&
                           larder_read_image_mark(head, sizeof head, &mark);
    if (is_marked || self->source->files[number].size == held->size) {
        LIST_ADD(self->twins,
                 (twin){number, held->content, is_marked ? mark.source : held->content});
    }
}

static larder_status find_twins(except_search *self, const larder_pack *pack, larder_error *error)
{
    const source_file *const files = self->source->files;
    size_t at = 0;
    self->twins.count = 0;
    for (uint32_t i = 0; i < pack->index.file_count; i++) {
        larder_file held;
        const larder_status status = stored_file(pack, i, &held, error);
        if (status != LARDER_OK) {
            return status;
        }
        for (; at < self->source->count && strcmp(files[at].path, held.path) <= 0; at++) {
            if (self->kept[at] && strcmp(files[at].path, held.path) == 0) {
                add_if_twin(self, at, pack, &held);
            }
        }
    }
    return LARDER_OK;
}

static larder_status compare_twin(void *user, const cli_job *job, larder_error *error)
{
    const except_search *const self = user;
    const twin *const pair = &self->twins.items[job->number];
    larder_hash content;
    const larder_status status = source_hash(self->source, &self->source->files[pair->file],
                                             self->options->output, NULL, &content, error);
    self->kept[pair->file] = !larder_hash_equal(&content, &pair->content) &&
                             !larder_hash_equal(&content, &pair->made_from);
    return status;
}

static larder_status show_progress(void *user, const cli_job *job, larder_error *error)
{
    (void)error;
    cli_progress("comparing", job->number, ((const except_search *)user)->twins.count);
    return LARDER_OK;
}

static larder_status compare_with(except_search *self, const char *path, larder_error *error)
{
    cli_pack other;
    larder_status status = cli_pack_open(&self->options->keys, path, &other, error);
    if (status == LARDER_OK) {
        status = cli_refuse_patch(other.pack, "give --except a whole pack", error);
    }
    if (status == LARDER_OK) {
        status = find_twins(self, other.pack, error);
    }
    cli_pack_close(&other);
    const cli_work work = {self->twins.count, (size_t)self->options->jobs, compare_twin,
                           show_progress, self};
    return status == LARDER_OK ? cli_run_jobs(&work, error) : status;
}

/* The dropped file that one of this kept file's names should find in its place, or NO_FILE. */
static size_t find_better_variant(source_names *names, size_t file, const bool *kept)
{
    cli_arena strings = {0};
    text_list list = {0};
    finder_names_of(&names->finder, file, &strings, &list);
    size_t better = NO_FILE;
    for (size_t i = 0; better == NO_FILE && i < list.count; i++) {
        char *const unaliased = cli_format("./%s", list.items[i]);
        const size_t winner = finder_winner(&names->finder, unaliased, false);
        better = winner != NO_FILE && !kept[winner] ? winner : NO_FILE;
        free(unaliased);
    }
    free((void *)list.items);
    cli_arena_release(&strings);
    return better;
}

/* A layer outranks every rule, so a name's variants must not be split between two. */
static void warn_about_split_variants(const pack_rules *rules, const pack_source *source,
                                      const bool *kept)
{
    source_names names;
    names_open(source, &rules->plan, &names);
    for (size_t i = 0; i < source->count; i++) {
        const size_t better = kept[i] ? find_better_variant(&names, i, kept) : NO_FILE;
        if (better != NO_FILE) {
            cli_warning("'%s' will hide '%s', which --except leaves to a pack behind this one; "
                        "keep a name's variants in one pack, or ship changes with 'larder patch'",
                        source->files[i].path, source->files[better].path);
            break;
        }
    }
    names_close(&names);
}

/* Fills `kept`, which has a flag for each of the source's files. */
static larder_status except_choose(const pack_options *options, const pack_rules *rules,
                                   const pack_source *source, bool *kept, larder_error *error)
{
    except_search self = {.options = options,
                          .source = source,
                          .kept = kept,
                          .decoder = {.allocator = &cli_allocator}};
    for (size_t i = 0; i < source->count; i++) {
        kept[i] = true;
    }
    larder_status status = LARDER_OK;
    for (size_t i = 0; status == LARDER_OK && i < options->excepts.count; i++) {
        status = compare_with(&self, options->excepts.items[i], error);
    }
    free(self.twins.items);
    larder_decoder_release(&self.decoder);
    if (status == LARDER_OK && rules->plan.search_paths.count + rules->plan.resolutions.count > 0) {
        warn_about_split_variants(rules, source, kept);
    }
    return status;
}

/* ---- The steps of a selection ---------------------------------------------------------------- */

typedef larder_status (*choose_fn)(const pack_options *options, const pack_rules *rules,
                                   const pack_source *source, bool *kept, larder_error *error);

static void warn_of_lost_names(game_graph *graph)
{
    table told = {0}; /* a name comes up once for each device */
    for (size_t i = 0; i < graph->uses.count; i++) {
        const use *one = &graph->uses.items[i];
        const name_request *asked = &one->asked;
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
