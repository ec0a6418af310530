/* Asks for every file by its plain names, and keeps what answers and all that this refers to.
 *
 * A plain name is a path less its search path and its resolution: "ui/a.png" for "res/ui/3x/a.png".
 * A name that spells either out would keep every variant there is, so it counts only where an
 * alias, an asset or --needed-by uses it. */
#include "thin.h"

#include "../references/graph/walk.h"
#include "../references/text/read_trace.h"
#include "../references/text/slices.h"
#include "../support/message.h"
#include "source_graph.h"

typedef struct thinner {
    const pack_rules *rules;
    source_graph game;
    bool *is_alternative; /* for each of the finder's search paths */
} thinner;

/* What follows a folder in a path, or NULL. The root is no folder here. */
static const char *below(const char *folder, const char *path)
{
    const size_t length = strlen(folder);
    return length > 0 && strncmp(path, folder, length) == 0 && path[length] == '/'
               ? path + length + 1
               : NULL;
}

static void ask(thinner *self, const char *name, name_form form)
{
    name_request asked = game_request(name, FROM_OUTSIDE, (game_place){.file = ""});
    asked.target.form = form;
    asked.target.on_miss = MISS_EXPECTED;
    LIST_ADD(self->game.roots.requests, asked);
}

static bool is_among(text_list list, const char *text)
{
    for (size_t i = 0; i < list.count; i++) {
        if (strcmp(list.items[i], text) == 0) {
            return true;
        }
    }
    return false;
}

/* Only --variants makes search paths alternatives: those that it names, and the folder that holds
 * them, to which they fall back. */
static bool is_alternative(const pack_rules *rules, const char *folder)
{
    for (size_t i = 0; i < rules->variants.count; i++) {
        const char *const rest = path_inside(folder, rules->variants.items[i]);
        if (rest != NULL && strchr(rest, '/') == NULL) {
            return true;
        }
    }
    return is_among(rules->variants, folder);
}

/* Keeps the best file that the name has under each search path, or among the alternatives. */
static void ask_plainly(thinner *self, larder_name directory, const char *base)
{
    /* The "./" keeps an alias of that name from answering in the file's place. */
    char *const name = cli_format("./%.*s%s", (int)directory.length, directory.text, base);
    finder *const names = &self->game.devices.names;
    const match_list *const matches = finder_matches(names, name, false);
    for (size_t i = 0; i < matches->count; i++) {
        const finder_match one = matches->items[i];
        bool is_best = one.spelled == SPELLED_EXACTLY;
        for (size_t j = 0; is_best && j < matches->count; j++) {
            const finder_match other = matches->items[j];
            const bool competes =
                other.search_path == one.search_path ||
                (self->is_alternative[other.search_path] && self->is_alternative[one.search_path]);
            is_best = !competes || !match_precedes(names, other, one);
        }
        if (is_best) {
            ask(self, graph_file(&self->game.graph, one.file)->path, NAME_PATH);
        }
    }
    free(name);
}

static void ask_without_resolution(thinner *self, const char *name)
{
    const size_t base = larder_base_start(larder_name_of(name));
    bool is_variant = false;
    for (size_t start = 0; start < base; start += strcspn(name + start, "/") + 1) {
        for (size_t i = 0; i < self->rules->plan.resolutions.count; i++) {
            if (below(self->rules->plan.resolutions.items[i], name + start) == name + base) {
                ask_plainly(self, (larder_name){name, start}, name + base);
                is_variant = true;
            }
        }
    }
    if (!is_variant) {
        ask_plainly(self, (larder_name){name, base}, name + base);
    }
}

/* Of nested search paths each gives a name, since "res/ui" in "res" looks just like "res/sd" does.
 * Only --variants can say that no name spells out the inner one. */
static void ask_for_file(thinner *self, const char *path)
{
    const larder_strings folders = self->rules->plan.search_paths;
    const char *inside_variant = path;
    for (size_t i = 0; i < folders.count; i++) {
        const char *const name = below(folders.items[i], path);
        if (name != NULL && name > inside_variant &&
            is_among(self->rules->variants, folders.items[i])) {
            inside_variant = name;
        }
    }
    bool is_below_any = false;
    for (size_t i = 0; i < folders.count; i++) {
        const char *const name = below(folders.items[i], path);
        if (name != NULL && name >= inside_variant) {
            ask_without_resolution(self, name);
            is_below_any = true;
        }
    }
    if (!is_below_any) {
        ask_without_resolution(self, path);
    }
}

/* A full path in a trace only echoes what a name found on the traced device. */
static void ask_as_listed(void *user, const traced_name *traced)
{
    thinner *const self = user;
    if (traced->name != NULL && !traced->is_full_path) {
        ask(self, graph_text(&self->game.graph, "%s", traced->name), NAME_WRITTEN);
    }
}

/* Engines load a file by its names, and also by the full path that one found. A 3x sheet then takes
 * the 3x texture beside it, although that texture's plain name finds a 2x one. */
static void ask_in_every_way(thinner *self, size_t file)
{
    game_graph *const graph = &self->game.graph;
    finder *const names = &self->game.devices.names;
    if (graph_file(graph, file)->document.reference_count == 0) {
        return;
    }
    ask(self, graph_file(graph, file)->path, NAME_PATH);
    text_list list = {0};
    finder_names_of(names, file, &graph->strings, &list);
    for (size_t i = 0; i < list.count; i++) {
        if (finder_winner(names, list.items[i], false) == file) {
            ask(self, list.items[i], NAME_ASSUMED);
        }
    }
    free(list.items);
}

static void keep_needed(thinner *self, bool *kept)
{
    game_graph *const graph = &self->game.graph;
    while (self->game.roots.requests.count > 0) {
        graph_walk(graph, &self->game.roots, WALK_NAMES);
        self->game.roots.requests.count = 0;
        for (size_t i = 0; i < graph->assets->files.count; i++) {
            const inventory_file *const file = graph_file(graph, i);
            if (!kept[i] && graph->facts[i].usage != USAGE_UNUSED) {
                kept[i] = true;
                ask_in_every_way(self, i);
                if (file->fault_text != NULL && file->fault != FAULT_UNDECODED) {
                    cli_warning("%s: what it needs is unknown: %s", file->path, file->fault_text);
                }
            }
        }
    }
}

static void mention_undeclared_variants(thinner *self, const bool *kept)
{
    const game_graph *const graph = &self->game.graph;
    const file_variant *const places = self->game.devices.files;
    for (size_t i = 0; i < graph->assets->files.count; i++) {
        const char *const name = shortest_name(first_device(graph), i);
        const size_t winner = kept[i] ? finder_winner(&self->game.devices.names, name, false) : i;
        if (winner != NO_FILE && finder_alias(&self->game.devices.names, name) == NULL &&
            strcmp(places[winner].plain_path, places[i].plain_path) != 0) {
            cli_note("--thin keeps both '%s' and '%s'; if the game picks one of their search "
                     "paths, name those in --variants",
                     graph_file(graph, winner)->path, graph_file(graph, i)->path);
            return;
        }
    }
}

larder_status thin_choose(const pack_options *options, const pack_rules *rules,
                          const pack_source *source, bool *kept, larder_error *error)
{
    thinner self = {.rules = rules};
    larder_status status =
        source_graph_open(source, &rules->plan, (larder_strings){0}, &self.game, error);
    devices_keep_first(&self.game.devices);
    const folder_list *const folders = &self.game.devices.names.search_paths;
    self.is_alternative = cli_allocate(folders->folders.rows.count, sizeof(bool));
    for (size_t i = 0; i < folders->folders.rows.count; i++) {
        self.is_alternative[i] = is_alternative(rules, folder_at(folders, i));
    }
    for (size_t i = 0; i < source->count; i++) {
        ask_for_file(&self, source->files[i].path);
        cli_progress("thinning", i, source->count);
    }
    for (size_t i = 0; i < rules->aliases.count; i++) {
        ask(&self, rules->aliases.items[i].name, NAME_WRITTEN);
    }
    for (size_t i = 0; status == LARDER_OK && i < options->needed_by.count; i++) {
        status = each_traced_name(options->needed_by.items[i], ask_as_listed, &self, error);
    }
    keep_needed(&self, kept);
    if (rules->variants.count == 0 && !options->quiet) {
        mention_undeclared_variants(&self, kept);
    }
    free(self.is_alternative);
    source_graph_close(&self.game);
    return status;
}
