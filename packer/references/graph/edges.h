/* What one file leads to. Every rule of an engine or a loader on that is here, and nothing here
 * depends on a device, or on what else is in use. */
#ifndef LARDER_PACKER_REFERENCES_GRAPH_EDGES_H
#define LARDER_PACKER_REFERENCES_GRAPH_EDGES_H

#include "finder.h"

/* Where a name comes from, which says how it is looked up. */
typedef enum name_form {
    NAME_ASSUMED, /* the graph chose this spelling */
    NAME_WRITTEN, /* somebody wrote it as it stands */
    NAME_JOINED,  /* a reference, joined to the folder of a written name */
    NAME_PATH,    /* a path from the root: no alias and no search */
    NAME_PATTERN  /* it shows the holes of a built name */
} name_form;

/* What happens if a name finds nothing, mildest last. */
typedef enum miss_cost {
    MISS_FATAL,
    MISS_SURVIVED, /* the game runs on, or supplies another file */
    MISS_EXPECTED  /* it is no fault */
} miss_cost;

/* Who looks a name up, least certain last. */
typedef enum request_route {
    ROUTE_ENGINE,
    ROUTE_GAME, /* the stock engine never does, so it fills none of its caches */
    ROUTE_GUESS /* the rules do not lead to this file, or to its referrer */
} request_route;

typedef struct wanted_name {
    const char *name;
    name_form form;
    miss_cost on_miss;
    request_route route;
    bool brings_texture; /* a sheet that is loaded with a texture of the asker's choice */
} wanted_name;

/* An examined file, and how it was come by. */
typedef struct file_load {
    size_t file;
    wanted_name asked;
    const char *found; /* the engine's full path for it, less the root */
    bool is_of_model;  /* a model names it */
} file_load;

typedef enum edge_kind {
    /* These are named edges. */
    EDGE_REFERENCE, /* `target` is looked up */
    EDGE_DATA_NAME, /* one of the targets of `string` is */
    /* These are guessed edges. */
    EDGE_STRING,    /* `string` may be a name, or part of one */
    EDGE_COMPANION, /* loaders open `file` too */
    EDGE_UNREAD,    /* some names went unseen; `why` is the cause */
    EDGE_FOLDER,    /* so it may name any path that is `target.name` and a last part */
    EDGE_TREE       /* or any path that starts so */
} edge_kind;

typedef enum edge_set { NAMED_EDGES, GUESSED_EDGES } edge_set;

/* Valid during the callback. */
typedef struct edge {
    edge_kind kind;
    uint32_t line;
    wanted_name target;
    const char *alias; /* that the reference was taken for, before its folder was added; or NULL */
    const file_string *string;
    size_t file;
    const char *why; /* what a companion is to the file, or NULL if it is always opened */
} edge;

typedef void (*edge_fn)(void *user, const edge *found);

void each_edge(const finder *names, const file_load *load, edge_set wanted, edge_fn visit,
               void *user);

typedef struct string_target {
    larder_path name;
    bool is_full_path;
} string_target;

/* What the game may look up for a string of the file at `path`. Call it with `turn` 0, 1, and so
 * on, until it returns false. */
bool string_target_at(const char *path, const file_string *string, size_t turn,
                      string_target *target);

#endif
