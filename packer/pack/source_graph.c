/* Listing a source for the graph of references. */
#include "source_graph.h"

static name_rules rules_of(const larder_index_plan *plan)
{
    return (name_rules){plan->search_paths, plan->resolutions, plan->maps[LARDER_ALIASES],
                        plan->map_sizes[LARDER_ALIASES], plan->ignore_case};
}

static larder_status read_start(void *user, size_t file, void *buffer, size_t size,
                                larder_error *error)
{
    const pack_source *const source = user;
    return source_read(source, &source->files[file], 0, buffer, size, error);
}

/* Release its files with free(), once an inventory has been made of them. */
static file_listing listing_of(const pack_source *source)
{
    listed_file *const files = cli_allocate(source->count, sizeof *files);
    for (size_t i = 0; i < source->count; i++) {
        files[i] = (listed_file){source->files[i].path, source->files[i].size};
    }
    return (file_listing){files, source->count, read_start, (void *)source};
}

void names_open(const pack_source *source, const larder_index_plan *plan, source_names *names)
{
    const file_listing listing = listing_of(source);
    const name_rules rules = rules_of(plan);
    inventory_of_listing(&listing, &names->assets);
    free((void *)listing.files);
    finder_open(&names->finder, &names->assets, &rules);
}

void names_close(source_names *names)
{
    finder_close(&names->finder);
    inventory_close(&names->assets);
}

larder_status source_graph_open(const pack_source *source, const larder_index_plan *plan,
                                larder_strings variants, source_graph *game, larder_error *error)
{
    const file_listing listing = listing_of(source);
    const name_rules rules = rules_of(plan);
    *game = (source_graph){0};
    inventory_of_listing(&listing, &game->assets);
    free((void *)listing.files);
    const larder_status status =
        devices_open(&game->assets, &rules, variants, &game->devices, error);
    graph_open(&game->graph, &game->devices);
    return status;
}

void source_graph_close(source_graph *game)
{
    roots_release(&game->roots);
    graph_close(&game->graph);
    devices_close(&game->devices);
    inventory_close(&game->assets);
}
