/* Where a cache keeps its items. A shelf is a folder, or a database in the browser. An item is
 * written whole or not at all, and nothing that comes back is trusted. */
#ifndef LARDER_RUNTIME_REMOTE_SHELVES_H
#define LARDER_RUNTIME_REMOTE_SHELVES_H

#include "../../common/memory.h"
#include "../context/context.h"

/* The item that says whose a folder is. Backup tools know the name, and pass the folder over. */
#define LARDER_CACHE_TAG "CACHEDIR.TAG"

enum { LARDER_MOST_SHELVES = 64 };

/* Each kind begins with this. Any threads may call it at once. */
typedef struct larder_shelf larder_shelf;
struct larder_shelf {
    larder_status (*list)(larder_shelf *shelf, larder_entry_fn add, void *sink);
    /* Allocates. An item of another size is not found, unless `*size` is 0. */
    larder_status (*get)(larder_shelf *shelf, const char *name, size_t *size, uint8_t **bytes);
    larder_status (*put)(larder_shelf *shelf, const char *name, const void *bytes, size_t size,
                         larder_error *error);
    /* Whether it is known at once not to be there. */
    bool (*lacks)(larder_shelf *shelf, const char *name);
    void (*remove)(larder_shelf *shelf, const char *name);
    void (*close)(larder_shelf *shelf);
    const larder_allocator *allocator;
};

/* Items are put on the first. Any others are those of Larder 1.1, which had one for each name. */
typedef struct larder_shelves {
    larder_shelf *all[LARDER_MOST_SHELVES];
    size_t count;
    size_t of_1_1; /* the one that it had for this pack */
    /* `list` and `get` give LARDER_NOT_READY at first, and must be called until they do not. */
    bool answer_later;
} larder_shelves;

/* `shelves` starts as zeroes, and stays so where there is no place for a cache. `cache_name` may be
 * NULL. Close them after a failure too. */
larder_status larder_shelves_open(larder_shelves *shelves, const larder_context *context,
                                  const char *cache_name, const char *pack_name,
                                  larder_error *error);
void larder_shelves_close(const larder_shelves *shelves);

#endif
