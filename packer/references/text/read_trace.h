/* Reading a trace, or a plain list of names. */
#ifndef LARDER_PACKER_REFERENCES_TEXT_READ_TRACE_H
#define LARDER_PACKER_REFERENCES_TEXT_READ_TRACE_H

#include <larder/larder.h>

/* Valid during the callback. */
typedef struct traced_name {
    const char *name; /* NULL for a file outside the root: a save, or a downloaded update */
    const char *path; /* what it found in the game, or "" */
    uint32_t line;
    bool is_full_path; /* the name is then a path from the root */
    bool is_probe;     /* the engine tries such names, and most of them miss */
} traced_name;

typedef void (*traced_fn)(void *user, const traced_name *traced);

/* Visits the names in order, and warns if there are none. */
larder_status each_traced_name(const char *path, traced_fn visit, void *user, larder_error *error);

#endif
