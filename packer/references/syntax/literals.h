/* Finding the strings in source code, each with all that is joined to it. It touches no disk. */
#ifndef LARDER_PACKER_REFERENCES_SYNTAX_LITERALS_H
#define LARDER_PACKER_REFERENCES_SYNTAX_LITERALS_H

#include <larder/larder.h>

#include "language.h"

/* Stands on each side of an identifier that is spelt like a constant, in a literal's text. */
#define CONSTANT_MARK "\x03"

/* Valid during the callback. Each word is empty where there is none. */
typedef struct literal {
    const char *text; /* with its escapes undone, and a hole (holes.h) for each unknown operand */
    uint32_t line;
    larder_name callee;   /* the function that it is passed to */
    larder_name receiver; /* the word before that: `Sprite` in `Sprite::create(...)` */
    larder_name subject;  /* the call's first argument, if that is a word */
    larder_name key;      /* the constant, macro, variable or table entry that it defines */
    larder_name origin;   /* the variable or function that is its first operand */
    larder_name list;     /* the variable that is given the list in which it stands */
    larder_name next;     /* the first token of the next argument */
    uint32_t stretch;     /* equal for code with no branch or loop in between */
    bool is_appended;     /* to `key`. Then it may be all hole. */
    bool is_member;       /* `key` is a field of something */
    bool is_fragment;     /* compared with something, or one choice of an operand */
    bool is_conditional;  /* in a branch of an `if` or a `switch` */
    bool is_later_argument;
    bool more_arguments;
} literal;

/* A word, with its neighbours. */
typedef struct source_word {
    larder_name text;
    larder_name callee;  /* if it is a whole argument, the function that it is passed to */
    larder_name assigns; /* the variable that gets the value of its expression */
    uint32_t line;
    bool is_assigned;
} source_word;

typedef struct literal_visitor {
    void (*on_literal)(void *user, const literal *found);
    void (*on_word)(void *user,
                    const source_word *word); /* identifiers, keywords and numbers; may be NULL */
    void *user;
} literal_visitor;

/* A literal's text, with a hole for each constant. Release it with free(). */
char *without_constants(const char *text);

/* Visits the literals outside comments, #include lines and "#if 0" blocks. One that cannot be a
 * name, being too long or holding control characters, is passed over. Any bytes may be given. */
void scan_literals(language syntax, const char *source, size_t size, literal_visitor visitor);

#endif
