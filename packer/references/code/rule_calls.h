/* Learning a game's search paths and resolutions from the calls that set them. */
#ifndef LARDER_PACKER_REFERENCES_CODE_RULE_CALLS_H
#define LARDER_PACKER_REFERENCES_CODE_RULE_CALLS_H

#include "../../../common/rules.h"
#include "../graph/graph.h"
#include "../syntax/literals.h"

/* A search path or a resolution that the code sets. */
typedef struct implied_folder {
    const char *folder;
    game_place place; /* its file is NULL for the "" that the engine starts with */
    bool is_conditional;
} implied_folder;

typedef LIST_OF(implied_folder) implied_list;

/* Set the first two fields, and leave the rest zero. */
typedef struct rule_reader {
    game_graph *graph;
    implied_list *implied; /* what it fills: a list for each kind of rule */
    const char *path;      /* of the source that is being read */
    table names;           /* of the variables that may hold lists, each with a row of `lists` */
    LIST_OF(implied_list) lists;
    size_t set_count; /* the literals so far in a call that sets a whole list */
} rule_reader;

void rule_calls_take_literal(rule_reader *reader, const literal *found);
void rule_calls_take_word(rule_reader *reader, const source_word *word);
/* Forgets the variables of one source. */
void rule_calls_end_source(rule_reader *reader);

#endif
