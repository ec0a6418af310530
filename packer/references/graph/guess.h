/* The files that a string may stand for, when the rules do not say: whatever their folder, and in
 * any case. */
#ifndef LARDER_PACKER_REFERENCES_GRAPH_GUESS_H
#define LARDER_PACKER_REFERENCES_GRAPH_GUESS_H

#include "finder.h"

/* A bit for each pair of neighbouring letters. A text that lacks one of a pattern's cannot match.
 */
typedef struct letter_pairs {
    uint64_t bits[2];
} letter_pairs;

/* Something that a pattern can match: a path, a name, or a frame. */
typedef struct subject {
    const char *text;
    const char *folded;
    size_t file;        /* or NO_FILE */
    letter_pairs pairs; /* of `folded` */
} subject;

typedef struct guesser {
    const inventory *assets;
    table by_base;        /* a folded last part, also less its extension or its size, to files */
    table folders;        /* the folded last part of every folder */
    table extensions;     /* folded, with the dot */
    bool has_underscores; /* some file starts with one, so "_a.png" need be no suffix */
    LIST_OF(subject) subjects;
    cli_arena strings;
    number_list found;
} guesser;

void guesser_open(guesser *guess, finder *names);
/* The text is lent. */
void guesser_add_subject(guesser *guess, const char *text, size_t file);
void guesser_close(guesser *guess);

/* These results are valid until the next call. */

/* The files with the text's last part, or with a name that stands in the text. */
const number_list *guess_files(guesser *guess, const char *text);
/* The same where any letters may come before a name. */
const number_list *guess_files_in_bytes(guesser *guess, const char *bytes);
/* The numbers of the subjects that the pattern matches in some case. */
const number_list *guess_subjects(guesser *guess, const char *pattern);

/* Whether some path ends in this name. */
bool guess_has_tail(guesser *guess, const char *name);

/* The pattern less its first folders, as far as the game has none of their names. */
const char *guess_inside_root(const guesser *guess, const char *pattern);
/* Whether some folder has the name of the text's last part. */
bool guess_is_folder(const guesser *guess, const char *text);
/* Whether finding nothing under this name or pattern is worth a warning. */
bool looks_like_asset(const guesser *guess, const char *text);
/* Whether a pattern fixes little but its extension, such as "%s.png". */
bool is_vague(const char *pattern);

#endif
