/* Finding and reading the files under --code. */
#ifndef LARDER_PACKER_REFERENCES_CODE_SOURCES_H
#define LARDER_PACKER_REFERENCES_CODE_SOURCES_H

#include "rule_calls.h"

/* What the code tells, besides roots. It starts as zeroes, and its texts belong to the graph. */
typedef struct code_facts {
    size_t source_files;
    number_list own_files;      /* the sources that lie among the assets */
    LIST_OF(game_place) unread; /* the note says why */
    implied_list implied[LARDER_RULE_KINDS];
    bool uses_cocos;
} code_facts;

typedef struct code_options {
    larder_strings paths;
    larder_strings excludes;
} code_options;

/* The path lasts as long as the graph. */
typedef void (*source_fn)(void *user, const char *path, larder_name bytes);

/* Visits them in order, and fills in what `facts` says of files. */
larder_status each_source(const code_options *options, game_graph *graph, code_facts *facts,
                          source_fn visit, void *user, larder_error *error);

#endif
