/* What a check has found so far, or in the end. The names of codes and levels are part of the
 * command's interface. */
#ifndef LARDER_PACKER_CHECK_RESULT_H
#define LARDER_PACKER_CHECK_RESULT_H

#include "../references/code/code.h"
#include "../references/graph/graph.h"
#include "options.h"

/* Worst first, here and below. */
typedef enum finding_level { LEVEL_ERROR, LEVEL_WARNING, LEVEL_NOTE, LEVEL_COUNT } finding_level;

typedef enum finding_code {
    CODE_UNREADABLE,
    CODE_MISSING_REFERENCE,
    CODE_CASE_MISMATCH,
    CODE_DANGLING_ALIAS,
    CODE_MISSING_FRAME,
    CODE_VARIANT_GAP,
    CODE_DUPLICATE_KEY,
    CODE_FRAME_COLLISION,
    CODE_UNPORTABLE_PATH,
    CODE_DUPLICATE_CONTENT,
    CODE_EXCLUDED_TARGET,
    CODE_SHADOWED,
    CODE_OVERLAPPING_SEARCH_PATHS,
    CODE_RULES_MISMATCH,
    CODE_UNUSED,
    CODE_PERHAPS_USED,
    CODE_COUNT
} finding_code;

/* Such as "warning" and "duplicate-key". */
const char *finding_level_text(finding_level level);
const char *finding_code_text(finding_code code);
/* A sentence on what the code stands for. */
const char *finding_code_meaning(finding_code code);

typedef game_place finding_place;

/* Its strings belong to the check, and need not be UTF-8. */
typedef struct finding {
    finding_code code;
    finding_level level;
    const char *message;
    const char *advice;
    uint64_t bytes;                /* at stake */
    uint64_t memory;               /* that a duplicate costs the running game */
    size_t loads;                  /* how many identical files one device surely loads */
    bool is_idle;                  /* a duplicate that the game does not load twice */
    bool is_among_dead;            /* nothing loads the files that it is about */
    text_list paths;               /* every asset path involved, even one that is missing; sorted */
    text_list names;               /* sorted */
    LIST_OF(finding_place) places; /* at least one; the first is where to start */
} finding;

typedef LIST_OF(finding) finding_list;

void finding_release(finding *old);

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
static inline bool is_spelled(const name_request *asked)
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
