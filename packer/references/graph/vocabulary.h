/* The words that a game has at hand to build names from. */
#ifndef LARDER_PACKER_REFERENCES_GRAPH_VOCABULARY_H
#define LARDER_PACKER_REFERENCES_GRAPH_VOCABULARY_H

#include "../../support/table.h"

/* Starts as zeroes. All of it is folded. */
typedef struct vocabulary {
    table fragments; /* the parts of strings, with and without their extensions */
    table found;     /* whole names, less their extensions */
    table folders;   /* those that may be meant as folders */
} vocabulary;

/* A string or a pattern. */
void vocabulary_add(vocabulary *words, const char *text);
/* A name that finds a file as it stands. It spells only itself, with any extension. */
void vocabulary_add_found(vocabulary *words, const char *name);
void vocabulary_release(vocabulary *words);

bool vocabulary_has_folder(const vocabulary *words, larder_name folder);
/* Whether it is such a name, or a few fragments, numbers and separators make up the name's last
 * folder, if it has one, and its last part less the extension. */
bool vocabulary_spells(const vocabulary *words, const char *name);

#endif
