/* The one traversal, behind `check`, `report`, `pack --needed-by` and `pack --thin`. */
#ifndef LARDER_PACKER_REFERENCES_GRAPH_WALK_H
#define LARDER_PACKER_REFERENCES_GRAPH_WALK_H

#include "graph.h"

/* Each goes as far as the one before, and further. The last two need graph_index. */
typedef enum walk_policy {
    WALK_NAMES,     /* what whole names lead to */
    WALK_GUESSES,   /* and all that the game perhaps loads */
    WALK_EVERY_FILE /* and the references of files that nothing loads, which put nothing in use */
} walk_policy;

/* Adds the uses that the roots lead to, on each of the graph's devices. */
void graph_walk(game_graph *graph, const graph_roots *roots, walk_policy policy);

#endif
