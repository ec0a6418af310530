/* What a check has found so far, or in the end. */
#ifndef LARDER_PACKER_CHECK_RESULT_H
#define LARDER_PACKER_CHECK_RESULT_H

#include "../references/code/code.h"
#include "finding.h"
#include "options.h"

typedef struct check_summary {
    size_t levels[LEVEL_COUNT]; /* findings at each */
    size_t files;               /* but those excluded */
    size_t references;
    size_t source_files;
    size_t traced_names;
    size_t allowed;            /* findings that --allow silenced */
    size_t known;              /* findings that the baseline holds */
    size_t folded;             /* findings for which is_folded holds; the levels count them too */
    text_list unchecked;       /* sentences on what the options left unchecked */
    text_list unread_formats;  /* extensions of loaded files that may name others */
    text_list unread_files;    /* that the game may load, and whose names may have gone unseen */
    text_list implied_options; /* the rules that the code sets */
} check_summary;

/* It stays in place, since its parts point to one another. */
typedef struct check_result {
    const check_options *options;
    char *shown_input; /* its path, or its URL without any secret */
    inventory assets;  /* still open, so its files can be read */
    LIST_OF(larder_alias) aliases;
    device_set devices;
    graph_roots roots;
    code_facts code;
    game_graph graph;
    bool is_on_cocos; /* so what is known of that engine holds */
    /* Why a file that nothing leads to may be in use all the same; NULL if all was read. */
    const char *doubt;
    finding_list findings; /* worst first, without those silenced */
    check_summary summary;
} check_result;

static inline const inventory_file *check_file(const check_result *check, size_t number)
{
    return &check->assets.files.items[number];
}

static inline const file_variant *check_variant(const check_result *check, size_t file)
{
    return &check->devices.files[file];
}

/* Without code or a trace, nothing is known of what is in use. */
static inline bool knows_game(const check_result *check)
{
    return check->summary.source_files > 0 || check->summary.traced_names > 0;
}

/* Whether somebody chose the spelling of the name, and the check did not guess it. */
static inline bool is_spelled(const request *asked)
{
    return asked->target.form == NAME_WRITTEN || asked->target.form == NAME_JOINED;
}

/* These two texts last as long as the check. */
const char *check_text(check_result *check, const char *format, ...) LARDER_PRINTF(2, 3);
/* The name, collapsed, inside a directory. */
const char *check_clean(check_result *check, const char *directory, const char *name);
/* As table_insert, with a key that is formatted. */
bool is_first_sight(table *seen, const char *format, ...) LARDER_PRINTF(2, 3);

#endif
