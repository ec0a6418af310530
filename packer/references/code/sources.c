/* Finding and reading the source files under --code. */
#include "sources.h"

#include "../../support/files.h"
#include "../../support/message.h"
#include "../../support/pattern.h"
#include "../syntax/language.h"
#include "../text/slices.h"

typedef struct source_walk {
    const code_options *options;
    game_graph *graph;
    code_facts *facts;
    source_fn visit;
    void *user;
    table seen; /* the identities of the files and folders read, so that links cannot loop */
    const char *top_in_root; /* where the current --code lies inside the root, or NULL */
} source_walk;

static void report_unreadable(source_walk *walk, const char *path, const char *cause)
{
    LIST_ADD(walk->facts->unread,
             (game_place){.file = path, .note = graph_text(walk->graph, "%s", cause)});
}

/* Where --code holds the whole root, it holds the assets too. Those name others only if the game
 * loads them. Tiled's tilesets share their extension with TypeScript. */
static bool is_asset(const char *path, larder_name bytes)
{
    static const char *const data[] = {".xml", ".csv", ".tsv",  ".txt", ".html", ".htm", ".css",
                                       ".svg", ".md",  ".yaml", ".yml", ".toml", ".ini", NULL};
    if (language_of(path) != LANGUAGE_NONE) {
        return text_is_markup(text_of_file(bytes));
    }
    return format_is_known(path) || is_shader_path(path) || is_known_to_name_files(path) ||
           text_has_any_extension(larder_name_of(path), data) ||
           text_before(bytes, '\0').length < bytes.length;
}

static void read_source(source_walk *walk, const char *path, bool was_named)
{
    const inventory *assets = walk->graph->assets;
    const char *inside = inventory_path_of(assets, path, &walk->graph->strings);
    const size_t file = inside ? inventory_find(assets, inside) : NO_FILE;
    const bool may_be_asset = file != NO_FILE && !was_named && !walk->top_in_root;
    larder_bytes read = {0};
    larder_error error;
    const larder_status status =
        may_hold_names(path) ? cli_read_file(path, &read, &error) : LARDER_OK;
    const larder_name bytes = {read.data, read.size};
    if (may_be_asset && (read.data ? is_asset(path, bytes) : language_of(path) == LANGUAGE_NONE)) {
        free(read.data);
        return;
    }
    if (file != NO_FILE) {
        LIST_ADD(walk->facts->own_files, file);
    }
    if (status != LARDER_OK) {
        report_unreadable(walk, path, error.message);
    } else if (read.data) {
        walk->visit(walk->user, path, bytes);
        cli_progress("scanning code", ++walk->facts->source_files, 0);
    }
    free(read.data);
}

static larder_status add_entry(void *sink, const char *name, larder_kind kind)
{
    text_list *names = sink;
    (void)kind;
    if (!cli_is_junk(name) && strcmp(name, "node_modules") != 0) {
        LIST_ADD(*names, cli_copy(name));
    }
    return LARDER_OK;
}

/* Globs see the path from byte `top` on. */
static larder_status read_tree(source_walk *walk, const char *path, size_t top, larder_error *error)
{
    game_graph *graph = walk->graph;
    larder_os_info info;
    larder_status status = larder_os_stat(path, &info, error);
    if (status != LARDER_OK) {
        return status;
    }
    const bool is_file = info.kind == LARDER_FILE;
    const char *inner = strlen(path) > top ? path + top : "";
    if (cli_any_glob_matches(walk->options->excludes,
                             graph_text(graph, "%s%s", inner, is_file ? "" : "/")) ||
        !table_insert(&walk->seen, graph_text(graph, "%llu:%llu", (unsigned long long)info.device,
                                              (unsigned long long)info.inode))) {
        return LARDER_OK;
    }
    if (is_file) {
        read_source(walk, path, !*inner);
        return LARDER_OK;
    }
    text_list names = {0};
    status = larder_os_list(path, add_entry, &names, error);
    text_list_sort(&names);
    for (size_t i = 0; i < names.count; i++) {
        const char *child = graph_text(graph, "%s/%s", path, names.items[i]);
        larder_error fault;
        if (read_tree(walk, child, top, &fault) != LARDER_OK) {
            report_unreadable(walk, child, fault.message);
        }
        free((char *)names.items[i]);
    }
    free(names.items);
    return status;
}

larder_status each_source(const code_options *options, game_graph *graph, code_facts *facts,
                          source_fn visit, void *user, larder_error *error)
{
    const larder_strings tops = options->paths;
    source_walk walk = {options, graph, facts, visit, user, .top_in_root = NULL};
    larder_status status = LARDER_OK;
    for (size_t i = 0; i < tops.count && status == LARDER_OK; i++) {
        size_t length = strlen(tops.items[i]);
        while (length > 1 && tops.items[i][length - 1] == '/') {
            length--;
        }
        const char *top = graph_text(graph, "%.*s", (int)length, tops.items[i]);
        walk.top_in_root = inventory_path_of(graph->assets, top, &graph->strings);
        status = read_tree(&walk, top, length + 1, error);
    }
    cli_progress_end();
    if (status == LARDER_OK && tops.count > 0 && facts->source_files == 0) {
        cli_warning("--code: found no source to read");
    }
    table_release(&walk.seen);
    return status;
}
