/* One request of a loading queue: what it keeps alive, and how it is read. */
#ifndef LARDER_RUNTIME_QUEUE_REQUEST_H
#define LARDER_RUNTIME_QUEUE_REQUEST_H

#include <larder/queue.h>

#include "../read/extent_reader.h"

/* A local file starts as ready. Any phase may lead straight to the end. */
typedef enum larder_load_phase {
    LARDER_LOAD_DISTANT,  /* on a server, and not asked for yet */
    LARDER_LOAD_ARRIVING, /* its blocks are held */
    LARDER_LOAD_READY,
    LARDER_LOAD_READING, /* a worker has it, without the lock */
    LARDER_LOAD_ENDED
} larder_load_phase;

typedef struct larder_load_request {
    /* Under the queue's lock. */
    struct larder_load_request *next;     /* in a list, a batch or a heap's run */
    struct larder_load_request *previous; /* in a run */
    size_t place;                         /* in a heap, if it leads its run */
    uint64_t order;
    int priority;
    larder_load_phase phase;
    bool is_cancelled;
    bool is_held;
    bool is_charged;              /* its size counts as memory in flight */
    uint64_t credited;            /* towards the progress */
    const larder_source *awaited; /* whose supplier was last given `waiter` */
    larder_waiter waiter;

    /* These do not change. */
    larder_queue *queue;
    larder_loaded_fn on_loaded;
    void *user;
    const larder_source *remote_sources[2]; /* of its base and its patch, or NULL */
    uint64_t remote_size;                   /* of its stored bytes in remote packs */
    bool is_quick;         /* its pack is in memory or a local file, and open already */
    larder_asset asset;    /* its strings are its layer's, or follow this struct */
    larder_mounted *layer; /* retained; NULL for a file on disk */

    /* Whoever has the request changes these. */
    larder_loaded result;
    larder_error *error;
    larder_content content;
    bool is_open;
    larder_read_cursor cursor;
} larder_load_request;

/* Resolves the name. A failure to do so is the request's result. NULL if memory ran out. */
larder_load_request *larder_load_request_new(larder_context *context, const char *name);
void larder_load_request_free(larder_context *context, larder_load_request *request);
void larder_load_request_fail(larder_context *context, larder_load_request *request,
                              const larder_error *error);

/* Reads on for a few milliseconds. */
void larder_load_request_read_part(larder_context *context, larder_load_request *request);

static inline bool larder_load_request_is_over(const larder_load_request *request)
{
    return request->result.status != LARDER_OK ||
           (request->result.bytes.data != NULL &&
            request->cursor.position == request->result.bytes.size);
}

/* These pass the call on to the suppliers of its remote parts. */
void larder_load_request_hold(const larder_load_request *request);
void larder_load_request_let_go(const larder_load_request *request);
bool larder_load_request_add_waiter(larder_load_request *request);

#endif
