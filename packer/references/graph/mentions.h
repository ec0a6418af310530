/* The files that a string or a pattern may stand for. Each gets a use with a reason. */
#ifndef LARDER_PACKER_REFERENCES_GRAPH_MENTIONS_H
#define LARDER_PACKER_REFERENCES_GRAPH_MENTIONS_H

#include "graph.h"
#include "vocabulary.h"

typedef struct mention_search {
    game_graph *graph;
    const graph_roots *roots;
    LIST_OF(mention) waiting;
    vocabulary words;
    LIST_OF(struct vague_pattern) vague;
    table taken; /* strings and patterns */
    table data_words;
    LIST_OF(struct loose_word) loose;
    table used_folders;
    size_t next_use;
} mention_search;

void mentions_open(mention_search *search, game_graph *graph, const graph_roots *roots);
void mentions_close(mention_search *search);

void mentions_add(mention_search *search, mention said);
/* Takes the roots' mentions, or those that were added since the last call. */
void take_new_mentions(mention_search *search);
/* If the game's words spell none of a vague pattern's files, its holes are filled from somewhere
 * out of sight, and it may reach them all. */
void widen_unexplained_patterns(mention_search *search);

/* One that the game perhaps makes. Its name shows the holes. */
name_request request_for_mention(game_graph *graph, const mention *said);
/* Does nothing for a file that is in use already. `what` is such as "the built name", or NULL for a
 * plain string. */
void reach_file(game_graph *graph, const mention *said, size_t file, const char *what);

#endif
