/* The strings of all the sources, each made as whole as the code allows. */
#ifndef LARDER_PACKER_REFERENCES_CODE_PHRASES_H
#define LARDER_PACKER_REFERENCES_CODE_PHRASES_H

#include "../graph/graph.h"
#include "../syntax/purpose.h"

/* Its texts last as long as the graph. */
typedef struct phrase {
    const char *text; /* with a hole for each operand that is no known constant */
    game_place place;
    language syntax;
    purpose meant;
    bool is_fragment;  /* only part of a name, so that finding nothing is no fault */
    bool is_spent;     /* it has gone into other phrases, and has no other use */
    bool is_left_over; /* the value of a constant that nothing mentions */
    bool more_arguments;
} phrase;

/* Start it as {.graph = ...}. */
typedef struct phrase_book {
    game_graph *graph;
    LIST_OF(phrase) phrases;
    table words; /* each with a row of `counts` */
    LIST_OF(struct word_count) counts;
    table definitions; /* a name to the phrases that it is given */
    table constants;   /* those of them that are no fields, and look like assets */
    table variables;   /* in this source: a name to the phrases that built it, the latest last */
    number_list stretches; /* for each phrase */
} phrase_book;

void phrases_add(phrase_book *book, const literal *found, const char *path, language syntax);
void phrases_count_word(phrase_book *book, const source_word *word);
void phrases_end_source(phrase_book *book);
/* After the last source: puts in the values of constants. */
void phrases_finish(phrase_book *book);
void phrases_release(phrase_book *book);

#endif
