/* Named edges are followed first, on each device, as the engine follows them. Then guessed edges
 * are, from every file that the game may load, until no file is new. */
#include "walk.h"

#include "../text/slices.h"
#include "mentions.h"

/* An asset is followed again under each of its names, since they may lead to other files. The limit
 * ends a file that names itself by ever longer names. */
enum { MAX_NAMES_FOLLOWED = 8 };

typedef enum edges_followed { NOT_FOLLOWED, NAMES_FOLLOWED, GUESSES_FOLLOWED } edges_followed;

typedef struct graph_walker {
    game_graph *graph;
    const graph_roots *roots;
    walk_policy policy;
    edges_followed *files;
    size_t next_named; /* the next use to follow each kind of edge from */
    size_t next_guessed;
    mention_search mentions;
    table families; /* to their files */
    table starts;   /* of the paths that unread files have reached */
} graph_walker;

/* The walk on one device. */
typedef struct device_walk {
    graph_walker *whole;
    const device *on;
    table loads; /* a path to the uses under which it was followed */
    table hints_taken;
} device_walk;

/* The edges of one file are being visited. Each request starts as a copy of `asked`. */
typedef struct edge_walk {
    device_walk *walk;
    name_request asked;
} edge_walk;

static void device_walk_release(device_walk *walk)
{
    table_release(&walk->loads);
    table_release(&walk->hints_taken);
}

/* ---- Named edges ----------------------------------------------------------------------------- */

/* Returns the file that the rules give, or NO_FILE. */
static size_t ask(device_walk *walk, const name_request *asked)
{
    game_graph *graph = walk->whole->graph;
    const wanted_name *target = &asked->target;
    const device_answer got = look_up(walk->on, target->name, target->form == NAME_PATH);
    const bool is_lost = got.kind == ANSWER_MISSING || got.kind == ANSWER_WRONG_CASE;
    const bool takes_hints = target->form == NAME_WRITTEN ||
                             (target->form == NAME_ASSUMED && asked->origin == FROM_CODE);
    const table_row *hint =
        is_lost && takes_hints ? table_find(&walk->whole->roots->hints, target->name) : NULL;
    if (hint) {
        if (asked->origin == FROM_CODE && target->on_miss != MISS_EXPECTED) {
            table_insert(&graph->hinted, target->name);
        }
        const bool is_new = table_insert(&walk->hints_taken, target->name);
        for (size_t i = 0; is_new && i < hint->numbers.count; i++) {
            add_guessed_use(graph, walk->on, *asked, hint->numbers.items[i]);
        }
    } else if (got.kind != ANSWER_MISSING || target->on_miss != MISS_EXPECTED) {
        add_use(graph, walk->on, asked, got);
    }
    return got.file;
}

static void ask_for_reference(device_walk *walk, name_request asked, const edge *found)
{
    game_graph *graph = walk->whole->graph;
    if (found->alias) {
        table_insert(&graph->bare_aliases, found->alias);
    }
    asked.target = found->target;
    asked.target.name = graph_text(graph, "%s", found->target.name);
    if (asked.reach == REACH_SURE &&
        (asked.target.on_miss == MISS_EXPECTED || asked.target.route == ROUTE_GUESS)) {
        asked.reach = REACH_MAYBE;
    }
    if (asked.target.form == NAME_WRITTEN || asked.target.form == NAME_PATH) {
        asked.home = "";
    }
    ask(walk, &asked);
}

static bool is_worth_warning(game_graph *graph, const file_string *string)
{
    return string->kind == STRING_IMPORT || (looks_like_asset(&graph->guess, string->text) &&
                                             !table_find(&graph->frames, string->text) &&
                                             !guess_has_tail(&graph->guess, string->text));
}

/* Nothing says how the game reads its data, so the first target that finds a file is taken. */
static void ask_for_data_name(device_walk *walk, name_request asked, const file_string *string)
{
    game_graph *graph = walk->whole->graph;
    string_target target;
    size_t chosen = 0;
    answer_kind best = ANSWER_MISSING;
    for (size_t turn = 0;
         best != ANSWER_FOUND && string_target_at(asked.place.file, string, turn, &target);
         turn++) {
        const answer_kind kind = look_up(walk->on, target.name.text, target.is_full_path).kind;
        if (kind == ANSWER_FOUND || (best == ANSWER_MISSING && kind != ANSWER_MISSING)) {
            best = kind;
            chosen = turn;
        }
    }
    if (string_target_at(asked.place.file, string, chosen, &target)) {
        const bool is_excused = best == ANSWER_MISSING && !is_worth_warning(graph, string);
        asked.target.name = graph_text(graph, "%s", target.name.text);
        asked.target.form = target.is_full_path ? NAME_PATH : NAME_WRITTEN;
        asked.target.on_miss = is_excused ? MISS_EXPECTED : MISS_SURVIVED;
        asked.reach = REACH_MAYBE;
        asked.home = "";
        ask(walk, &asked);
    }
}

static void take_named_edge(void *user, const edge *found)
{
    edge_walk *from = user;
    from->asked.place.line = found->line;
    if (found->kind == EDGE_REFERENCE) {
        ask_for_reference(from->walk, from->asked, found);
    } else if (from->asked.reach != REACH_NONE) {
        ask_for_data_name(from->walk, from->asked, found->string);
    }
}

/* The search path under which a name found this file. */
static const char *home_of(game_graph *graph, size_t file, const char *name)
{
    const char *path = graph->devices->files[file].plain_path;
    const size_t length = strlen(path);
    const char *clean = keep_clean(&graph->strings, "", name);
    const size_t rest = strlen(clean) + 1;
    return length > rest && path[length - rest] == '/' &&
                   strcmp(path + length - rest + 1, clean) == 0
               ? graph_text(graph, "%.*s", (int)(length - rest), path)
               : "";
}

/* `one` is a copy, since the uses move as they grow. */
static void follow(device_walk *walk, use one, size_t number, edge_set wanted, edge_fn take)
{
    game_graph *graph = walk->whole->graph;
    const size_t file = one.got.file;
    const char *path = inventory_examine(graph->assets, file)->path;
    file_load load = {file, one.asked.target, one.got.engine_path ? one.got.engine_path : path,
                      graph->facts[file].is_of_model};
    edge_walk from = {walk, game_request("", FROM_ASSET, asset_place(path, 0))};
    if (wanted == NAMED_EDGES) {
        if (load.asked.route == ROUTE_GUESS) {
            const char *name = shortest_name(walk->on, file);
            const bool finds_it = look_up(walk->on, name, false).file == file;
            load.asked.name = finds_it ? name : path;
            load.asked.form = finds_it ? NAME_ASSUMED : NAME_PATH;
        }
        from.asked.home = home_of(graph, file, load.asked.name);
    }
    from.asked.target.route = load.asked.route;
    from.asked.reach = one.asked.reach;
    from.asked.reason = one.asked.reason;
    from.asked.referrer = file;
    from.asked.parent = number;
    each_edge(&graph->devices->names, &load, wanted, take, &from);
}

static void follow_names(device_walk *walk, use one, size_t number)
{
    edges_followed *done = &walk->whole->files[one.got.file];
    *done = *done == NOT_FOLLOWED ? NAMES_FOLLOWED : *done;
    follow(walk, one, number, NAMED_EDGES, take_named_edge);
}

static bool is_new_load(device_walk *walk, size_t number)
{
    const game_graph *graph = walk->whole->graph;
    const use *load = &graph->uses.items[number];
    const wanted_name *now = &load->asked.target;
    number_list *loads =
        &table_row_for(&walk->loads, graph_file(graph, load->got.file)->path)->numbers;
    size_t alike = 0;
    for (size_t i = 0; i < loads->count; i++) {
        const name_request *earlier = &graph->uses.items[loads->items[i]].asked;
        const wanted_name *then = &earlier->target;
        if (earlier->reach < load->asked.reach || (earlier->reason && !load->asked.reason)) {
            continue;
        }
        alike++;
        if (then->route != ROUTE_GUESS && strcmp(then->name, now->name) == 0 &&
            (then->form == NAME_PATH) == (now->form == NAME_PATH) &&
            then->brings_texture == now->brings_texture) {
            return false;
        }
    }
    if (alike < MAX_NAMES_FOLLOWED) {
        LIST_ADD(*loads, number);
    }
    return alike < MAX_NAMES_FOLLOWED;
}

static bool names_others(const inventory_file *file)
{
    return file->document.reference_count + file->strings.list.count > 0;
}

static void examine_if_used(void *user, size_t file, size_t thread)
{
    const game_graph *graph = user;
    (void)thread;
    if (graph->facts[file].usage != USAGE_UNUSED) {
        (void)inventory_examine(graph->assets, file);
    }
}

static void follow_new_uses(device_walk *walk)
{
    game_graph *graph = walk->whole->graph;
    const inventory *assets = graph->assets;
    /* Many new files are worth all threads, unless they share a listing's one reader. */
    if (graph->uses.count - walk->whole->next_named > assets->files.count / 16 &&
        !assets->listed.read) {
        inventory_each_file(assets, "reading", assets->jobs, examine_if_used, graph);
    }
    while (walk->whole->next_named < graph->uses.count) {
        const size_t number = walk->whole->next_named++;
        const use one = graph->uses.items[number];
        if (one.got.file != NO_FILE &&
            names_others(inventory_examine(graph->assets, one.got.file)) &&
            is_new_load(walk, number)) {
            follow_names(walk, one, number);
        }
    }
}

static bool is_worth_asking_again(const device_walk *walk, size_t last_found)
{
    return last_found == NO_FILE ? walk->on->first_resolution == 0
                                 : may_differ(walk->on, last_found) ||
                                       names_others(graph_file(walk->whole->graph, last_found));
}

static void follow_requests(graph_walker *whole)
{
    const request_list *requests = &whole->roots->requests;
    const device_set *devices = whole->graph->devices;
    size_t *last_found = cli_allocate(requests->count, sizeof *last_found);
    for (size_t i = 0; i < devices->all.count; i++) {
        device_walk walk = {whole, .on = &devices->all.items[i]};
        for (certainty level = REACH_SURE; level != REACH_NONE; level--) {
            for (size_t j = 0; j < requests->count; j++) {
                if (requests->items[j].reach == level &&
                    is_worth_asking_again(&walk, last_found[j])) {
                    last_found[j] = ask(&walk, &requests->items[j]);
                }
            }
            follow_new_uses(&walk);
        }
        device_walk_release(&walk);
    }
    free(last_found);
}

/* ---- Files that nothing loads ---------------------------------------------------------------- */

/* Maps go before tilesets, and so on, so that chains are whole. What no name finds goes last. */
typedef enum turn { TURN_LEADERS, TURN_FOUND, TURN_HIDDEN, TURN_COUNT } turn;

static bool has_turn(const device_walk *walk, size_t file, turn now)
{
    const document *parsed = &graph_file(walk->whole->graph, file)->document;
    const size_t variant = walk->on->set->files[file].variant;
    if (walk->whole->files[file] != NOT_FOLLOWED || parsed->reference_count == 0 ||
        (variant != NO_VARIANT && variant != walk->on->variant)) {
        return false;
    }
    const document_kind kind = parsed->kind;
    const bool leads = kind == DOCUMENT_WORLD || kind == DOCUMENT_MAP || kind == DOCUMENT_SCENE ||
                       kind == DOCUMENT_ARMATURE || kind == DOCUMENT_ANIMATIONS;
    return now == TURN_HIDDEN ||
           ((leads || now == TURN_FOUND) &&
            look_up(walk->on, shortest_name(walk->on, file), false).file == file);
}

static void follow_unreached(graph_walker *whole, const device *on, turn now)
{
    device_walk walk = {whole, .on = on};
    for (size_t i = 0; i < whole->graph->assets->files.count; i++) {
        if (has_turn(&walk, i, now)) {
            const wanted_name target = {shortest_name(on, i),
                                        .route = now == TURN_HIDDEN ? ROUTE_GUESS : ROUTE_ENGINE};
            follow_names(&walk, (use){{target, .referrer = NO_FILE}, .got.file = i}, NO_USE);
            follow_new_uses(&walk);
        }
    }
    device_walk_release(&walk);
}

/* ---- Guessed edges --------------------------------------------------------------------------- */

static bool is_unused(const game_graph *graph, size_t file)
{
    return graph->facts[file].usage == USAGE_UNUSED;
}

/* A `reason` of NULL leaves the one that the request has. */
static void reach(game_graph *graph, name_request asked, size_t file, const char *reason)
{
    asked.target = (wanted_name){graph_file(graph, file)->path, .on_miss = MISS_EXPECTED};
    asked.origin = asked.origin == FROM_TRACE ? FROM_CODE : asked.origin;
    asked.reason = reason ? reason : asked.reason;
    asked.module = NULL;
    add_guessed_use(graph, first_device(graph), asked, file);
}

static void take_string(graph_walker *whole, const name_request *asked, const file_string *string)
{
    game_graph *graph = whole->graph;
    if (string->kind == STRING_FRAME) {
        if (table_insert(&graph->other_frames, string->text)) {
            guesser_add_subject(&graph->guess, string->text, NO_FILE);
        }
        return;
    }
    const bool may_be_whole = string->kind == STRING_MODULE || strpbrk(string->text, "./");
    string_target target;
    for (size_t i = 0; may_be_whole && string_target_at(asked->place.file, string, i, &target);
         i++) {
        const size_t file =
            look_up(first_device(graph), target.name.text, target.is_full_path).file;
        if (file != NO_FILE && is_unused(graph, file)) {
            name_request named = *asked;
            named.target =
                (wanted_name){graph_text(graph, "%s", target.name.text), .on_miss = MISS_EXPECTED};
            named.reason = graph_text(graph, "strings in %s", asked->place.file);
            add_guessed_use(graph, first_device(graph), named, file);
        }
    }
    if (whole->policy != WALK_NAMES) {
        mentions_add(&whole->mentions,
                     (mention){string->text, asked->place,
                               string->kind == STRING_BYTES ? MENTION_BYTES : MENTION_WORD,
                               asked->parent});
    }
}

static void reach_paths_from(graph_walker *whole, const name_request *asked, const char *start,
                             bool is_deep)
{
    game_graph *graph = whole->graph;
    if (!table_insert(&whole->starts, graph_text(graph, "%d%s", is_deep, start))) {
        return;
    }
    const char *reason = graph_text(graph, "%s, whose names could not be read", asked->place.file);
    const size_t length = strlen(start);
    for (size_t i = inventory_first_from(graph->assets, start);
         i < graph->assets->files.count && strncmp(graph_file(graph, i)->path, start, length) == 0;
         i++) {
        if (is_unused(graph, i) && (is_deep || !strchr(graph_file(graph, i)->path + length, '/'))) {
            reach(graph, *asked, i, reason);
        }
    }
}

static void take_guessed_edge(void *user, const edge *found)
{
    edge_walk *from = user;
    graph_walker *whole = from->walk->whole;
    game_graph *graph = whole->graph;
    name_request *asked = &from->asked;
    asked->place.line = found->line;
    if (found->kind == EDGE_STRING) {
        take_string(whole, asked, found->string);
    } else if (found->kind == EDGE_UNREAD) {
        graph->facts[asked->referrer].unread = found->why;
    } else if (found->kind != EDGE_COMPANION) {
        if (whole->policy != WALK_NAMES) {
            reach_paths_from(whole, asked, found->target.name, found->kind == EDGE_TREE);
        }
    } else if (is_unused(graph, found->file)) {
        reach(graph, *asked, found->file,
              found->why ? graph_text(graph, "being %s %s", found->why, asked->place.file) : NULL);
    }
}

/* Some device takes each variant of a file, and some other order of the rules each file that its
 * name hides. */
static void reach_variants(graph_walker *whole, const use *one)
{
    game_graph *graph = whole->graph;
    const file_facts *facts = &graph->facts[one->got.file];
    const number_list *family =
        &table_find(&whole->families, graph->devices->files[one->got.file].family)->numbers;
    for (size_t i = 0; i < family->count; i++) {
        if (graph->facts[family->items[i]].usage < facts->usage) {
            name_request asked = graph->uses.items[facts->best_use].asked;
            asked.target.on_miss = MISS_EXPECTED;
            asked.origin = asked.origin == FROM_TRACE ? FROM_CODE : asked.origin;
            add_guessed_use(graph, first_device(graph), asked, family->items[i]);
        }
    }
    const wanted_name *target = &one->asked.target;
    const match_list *matches =
        finder_matches(&graph->devices->names, target->name, target->form == NAME_PATH);
    for (size_t i = 0; i < matches->count; i++) {
        if (is_unused(graph, matches->items[i].file)) {
            reach(graph, one->asked, matches->items[i].file,
                  graph_text(graph, "the name of %s, if the game changes its search paths",
                             graph_file(graph, one->got.file)->path));
        }
    }
}

/* Its names come from its source, which says more of them. */
static bool is_among_sources(const graph_walker *whole, size_t number)
{
    const inventory_file *file = inventory_examine(whole->graph->assets, number);
    char *key = script_key(file->path, file->strings.text_hash);
    const bool is_known = table_find(&whole->roots->scripts, key) != NULL;
    free(key);
    return is_known;
}

static void guess_from_new_uses(device_walk *walk)
{
    graph_walker *whole = walk->whole;
    game_graph *graph = whole->graph;
    const bool guesses = whole->policy != WALK_NAMES;
    while (whole->next_guessed < graph->uses.count) {
        const use one = graph->uses.items[whole->next_guessed++];
        const size_t file = one.got.file;
        if (one.asked.reach == REACH_NONE) {
            continue;
        }
        if (file == NO_FILE) {
            /* Loaders that miss a reference often try its last part elsewhere. */
            if (guesses && one.asked.referrer != NO_FILE) {
                mentions_add(&whole->mentions, (mention){one.asked.target.name, one.asked.place,
                                                         MENTION_WORD, one.asked.parent});
            }
            continue;
        }
        if (guesses) {
            reach_variants(whole, &one);
        }
        if (whole->files[file] != GUESSES_FOLLOWED) {
            whole->files[file] = GUESSES_FOLLOWED;
            const size_t best = graph->facts[file].best_use;
            if (!is_among_sources(whole, file)) {
                follow(walk, graph->uses.items[best], best, GUESSED_EDGES, take_guessed_edge);
            }
        }
    }
}

/* A frame that no loaded sheet defines must come from one that is loaded some other way. */
static void reach_sheets_of(game_graph *graph, const name_request *frame)
{
    const table_row *sheets = table_find(&graph->frames, frame->target.name);
    for (size_t i = 0; sheets && i < sheets->numbers.count; i++) {
        if (!is_unused(graph, sheets->numbers.items[i])) {
            return;
        }
    }
    for (size_t i = 0; sheets && i < sheets->numbers.count; i++) {
        reach_file(graph, &(mention){frame->target.name, frame->place, MENTION_FRAME, NO_USE},
                   sheets->numbers.items[i], "the frame");
    }
}

/* A theme or a mod has the game's own folders inside its own: wide_hud/menus/a.txt. */
static void reach_if_replacement(game_graph *graph, size_t file)
{
    const char *path = graph_file(graph, file)->path;
    for (const char *rest = strchr(path, '/');
         rest && strchr(rest + 1, '/') && is_unused(graph, file); rest = strchr(rest + 1, '/')) {
        const size_t other = look_up(first_device(graph), rest + 1, false).file;
        if (other != NO_FILE && !is_unused(graph, other)) {
            reach(graph, graph->uses.items[graph->facts[other].best_use].asked, file,
                  graph_text(graph, "%.*s/, which holds replacements for files in use",
                             (int)(rest - path), path));
        }
    }
}

/* These say least, so they wait until nothing else is new. */
static void make_last_guesses(graph_walker *whole)
{
    game_graph *graph = whole->graph;
    widen_unexplained_patterns(&whole->mentions);
    for (size_t i = 0; i < whole->roots->frame_requests.count; i++) {
        reach_sheets_of(graph, &whole->roots->frame_requests.items[i]);
    }
    for (size_t i = 0; i < graph->assets->files.count; i++) {
        reach_if_replacement(graph, i);
    }
}

static void follow_guesses(graph_walker *whole)
{
    game_graph *graph = whole->graph;
    const bool guesses = whole->policy != WALK_NAMES;
    device_walk walk = {whole, .on = first_device(graph)};
    for (size_t i = 0; guesses && i < graph->assets->files.count; i++) {
        table_add(&whole->families, graph->devices->files[i].family, i);
    }
    for (size_t i = 0; i < whole->roots->openings.count; i++) {
        const use *opened = &whole->roots->openings.items[i];
        add_guessed_use(graph, walk.on, opened->asked, opened->got.file);
    }
    size_t known;
    do {
        known = graph->uses.count;
        follow_new_uses(&walk);
        guess_from_new_uses(&walk);
        follow_new_uses(&walk);
        if (guesses) {
            take_new_mentions(&whole->mentions);
        }
        if (guesses && graph->uses.count == known) {
            make_last_guesses(whole);
        }
    } while (graph->uses.count > known);
    device_walk_release(&walk);
}

void graph_walk(game_graph *graph, const graph_roots *roots, walk_policy policy)
{
    graph_walker whole = {graph,
                          roots,
                          policy,
                          cli_allocate(graph->assets->files.count, sizeof(edges_followed)),
                          .next_named = graph->uses.count,
                          .next_guessed = graph->uses.count};
    mentions_open(&whole.mentions, graph, roots);
    follow_requests(&whole);
    for (turn now = TURN_LEADERS; policy == WALK_EVERY_FILE && now < TURN_COUNT; now++) {
        for (size_t i = 0; i < graph->devices->all.count; i++) {
            follow_unreached(&whole, &graph->devices->all.items[i], now);
        }
    }
    follow_guesses(&whole);
    mentions_close(&whole.mentions);
    table_release(&whole.families);
    table_release(&whole.starts);
    free(whole.files);
}
