/* What needs what in a game.
 *
 * Code, traces and assets make requests for names. A request with its answer on one device is a
 * use. walk.h turns a game's roots into uses, from which each file gets its usage. */
#ifndef LARDER_PACKER_REFERENCES_GRAPH_GRAPH_H
#define LARDER_PACKER_REFERENCES_GRAPH_GRAPH_H

#include "devices.h"
#include "edges.h"
#include "guess.h"

#define NO_USE SIZE_MAX

typedef struct game_place {
    const char *file;
    uint32_t line;    /* 0 where there are no lines */
    bool is_asset;    /* `file` is then a path from the root, and otherwise as the user gave it */
    const char *note; /* what happens there, or NULL */
} game_place;

/* How sure it is that the game makes a request. Only what is sure can be an error. */
typedef enum certainty { REACH_NONE, REACH_MAYBE, REACH_SURE } certainty;

typedef enum request_origin { FROM_CODE, FROM_TRACE, FROM_ASSET, FROM_OUTSIDE } request_origin;

typedef struct name_request {
    wanted_name target;
    game_place place;
    request_origin origin;
    certainty reach;
    const char *reason; /* why it is perhaps made, such as a pattern; NULL if it is known to be */
    const char *module; /* what a script gave to `require`, as spelt, or NULL */

    /* Of a request from an asset. */
    size_t referrer;
    size_t parent;    /* the use that loaded the referrer, or NO_USE */
    const char *home; /* the search path where the file is expected */
} name_request;

typedef struct use {
    name_request asked;
    device_answer got;
    const device *on;
} use;

typedef enum mention_kind {
    MENTION_WORD,       /* any string or pattern */
    MENTION_BUILT_NAME, /* a pattern that should match something */
    MENTION_TEXT,       /* in which whole names may stand */
    MENTION_BYTES,      /* likewise, of a binary file, where nothing marks a name's start */
    MENTION_LISTING,    /* a folder that the code lists */
    MENTION_MODULE,
    MENTION_FRAME,
    MENTION_NEW_FRAME, /* one that the code adds to the cache */
    MENTION_UNSEEN     /* a pattern of all that a file may name unseen */
} mention_kind;

/* Text that may stand for files, though it is no request. */
typedef struct mention {
    const char *text;
    game_place place;
    mention_kind kind;
    size_t parent; /* the use that loaded the asset in which it stands, or NO_USE */
} mention;

typedef LIST_OF(name_request) request_list;

/* Where a walk starts. It starts as zeroes, and its texts belong to the graph. */
typedef struct graph_roots {
    request_list requests;
    LIST_OF(use) openings; /* files that something outside the game opens */
    table hints; /* a name to the files that the game finds under it, by ways that the rules lack */

    /* Of the code. */
    bool has_code;
    bool lists_folders;
    bool sets_search_paths;
    LIST_OF(mention) mentions;
    request_list frame_requests;
    table words;   /* that are no strings, but may get into names */
    table scripts; /* the script_key of each source */
} graph_roots;

typedef enum file_usage { USAGE_UNUSED, USAGE_PERHAPS, USAGE_CERTAIN } file_usage;

typedef struct file_facts {
    certainty reach;
    size_t first_use; /* the first of the surest, or NO_USE */
    file_usage usage;
    size_t best_use;    /* the one that gave it that, or NO_USE */
    bool lacks_file;    /* one of its references finds nothing */
    bool is_of_model;   /* a model names it */
    const char *unread; /* if the game may load it, why its names may have gone unseen */
} file_facts;

typedef struct game_graph {
    const inventory *assets;
    device_set *devices;
    file_facts *facts; /* for each file */
    LIST_OF(use) uses;

    guesser guess;
    table frames;       /* a sprite frame to the sheets that define it */
    table other_frames; /* that sheets in the formats of other engines define */
    table hinted;       /* the names in code for which a hint was taken */
    table bare_aliases; /* those that an asset applies before it adds its own folder */
    cli_arena strings;
} game_graph;

/* It has no uses yet. The devices are lent. */
void graph_open(game_graph *graph, device_set *devices);
/* Prepares `guess` and `frames`, which code and guessed edges need. */
void graph_index(game_graph *graph);
void graph_close(game_graph *graph);

void add_use(game_graph *graph, const device *on, const name_request *asked, device_answer got);
/* A file that the game loads in some way that the rules lack. */
void add_guessed_use(game_graph *graph, const device *on, name_request asked, size_t file);

/* Adds the names of a trace or a list, and counts them in `count`. */
larder_status roots_add_trace(graph_roots *roots, game_graph *graph, const char *path,
                              size_t *count, larder_error *error);
void roots_release(graph_roots *roots);

static inline const inventory_file *graph_file(const game_graph *graph, size_t number)
{
    return &graph->assets->files.items[number];
}

/* The one that has every rule. Guesses are made on it. */
static inline const device *first_device(const game_graph *graph)
{
    return graph->devices->all.items;
}

static inline name_request game_request(const char *name, request_origin origin, game_place place)
{
    return (name_request){.target.name = name,
                          .place = place,
                          .origin = origin,
                          .reach = REACH_SURE,
                          .referrer = NO_FILE,
                          .parent = NO_USE,
                          .home = ""};
}

static inline game_place asset_place(const char *path, uint32_t line)
{
    return (game_place){.file = path, .line = line, .is_asset = true};
}

/* These two texts last as long as the graph. */
const char *graph_text(game_graph *graph, const char *format, ...) LARDER_PRINTF(2, 3);
/* "game.c:3", or the file alone where there are no lines. */
const char *place_in_words(game_graph *graph, game_place place);

#endif
