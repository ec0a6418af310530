/* Which files a name may find, under any order or subset of some rules.
 *
 * The runtime walks from a name through its candidates to a file. This goes the other way, once:
 * each file is listed under every name that the rules can give it. A name then costs one probe,
 * however many rules there are, and shows its other variants and spellings too. */
#ifndef LARDER_PACKER_REFERENCES_GRAPH_FINDER_H
#define LARDER_PACKER_REFERENCES_GRAPH_FINDER_H

#include "inventory.h"

/* Lent for as long as they are used. "" is added to either list unless it is there. */
typedef struct name_rules {
    larder_strings search_paths;
    larder_strings resolutions;
    const larder_alias *aliases;
    size_t alias_count;
    bool ignore_case;
} name_rules;

/* How a name differs from its file, best first. */
typedef enum name_difference {
    SPELLED_EXACTLY,
    SPELLED_IN_OTHER_FORM, /* of Unicode, which a pack forgives */
    SPELLED_IN_ASCII_CASE, /* which rules that ignore case forgive */
    SPELLED_IN_OTHER_CASE
} name_difference;

typedef struct finder_match {
    size_t file;
    size_t search_path; /* numbers in the finder's lists */
    size_t resolution;
    name_difference spelled;
} finder_match;

typedef LIST_OF(finder_match) match_list;

/* Cleaned, and each once. */
typedef struct folder_list {
    table folders;
    table by_folded;
} folder_list;

typedef struct finder {
    const inventory *assets;
    name_rules rules;
    folder_list search_paths;
    folder_list resolutions;
    table aliases; /* a name to its places in `rules.aliases` */
    table names;   /* a folded name to `entries` */
    match_list entries;
    match_list found; /* part of `known` */
    table
        asked[2]; /* names, and full paths, to the start and the end of their matches in `known` */
    match_list known;
} finder;

void finder_open(finder *names, const inventory *assets, const name_rules *rules);
void finder_close(finder *names);

static inline const char *folder_at(const folder_list *list, size_t number)
{
    return list->folders.rows.items[number].key;
}

/* NULL for a name that is no alias. */
const char *finder_alias(const finder *names, const char *name);
/* The target of an alias, or else the name. */
const char *unaliased(const finder *names, const char *name, bool is_full_path);
/* Every file that the name may find, after its alias. Valid until the next call. */
const match_list *finder_matches(finder *names, const char *name, bool is_full_path);
/* The file that the runtime finds, or NO_FILE. */
size_t finder_winner(finder *names, const char *name, bool is_full_path);
/* Whether the runtime would take `a` before `b`, if search paths stand in the finder's order. */
bool match_precedes(const finder *names, finder_match a, finder_match b);
/* Whether the runtime forgives the match's spelling. */
bool match_is_found(const finder *names, finder_match one);

/* Adds the names that the rules can give a file, aliases apart. They point into `strings`. */
void finder_names_of(const finder *names, size_t file, cli_arena *strings, text_list *list);

#endif
