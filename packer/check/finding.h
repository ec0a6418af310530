/* What a check finds. The names of codes and levels are part of the command's interface. */
#ifndef LARDER_PACKER_CHECK_FINDING_H
#define LARDER_PACKER_CHECK_FINDING_H

#include "../references/graph/graph.h"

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

#endif
