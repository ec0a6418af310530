/* A source and its rules, in the form in which packer/references takes them. */
#ifndef LARDER_PACKER_PACK_SOURCE_GRAPH_H
#define LARDER_PACKER_PACK_SOURCE_GRAPH_H

#include "../../common/format/index_build.h"
#include "../references/graph/graph.h"
#include "pack_source.h"

/* Both kinds number the files as the source does. It and the rules are lent until they are closed,
 * and neither struct may move. */
typedef struct source_names {
    inventory assets;
    finder finder;
} source_names;

void names_open(const pack_source *source, const larder_index_plan *plan, source_names *names);
void names_close(source_names *names);

typedef struct source_graph {
    inventory assets;
    device_set devices;
    game_graph graph;
    graph_roots roots;
} source_graph;

/* A file is read once the walk comes to it. Close it either way. */
larder_status source_graph_open(const pack_source *source, const larder_index_plan *plan,
                                larder_strings variants, source_graph *game, larder_error *error);
void source_graph_close(source_graph *game);

#endif
