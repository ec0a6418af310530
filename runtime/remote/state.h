/* All that a remote pack knows.
 *
 * To the rest of the runtime it is an ordinary pack, on a source with a supplier. Readers mark the
 * pieces that they want. One thread at a time, the driver, turns those marks into transfers, and
 * checks and stores what comes. It is the remote's own thread if there is one, or else whoever
 * calls.
 *
 * Every function in this folder is called with the lock held, unless it says otherwise. Those that
 * do I/O give it up meanwhile. */
#ifndef LARDER_RUNTIME_REMOTE_STATE_H
#define LARDER_RUNTIME_REMOTE_STATE_H

#include <larder/remote.h>

#include "../../common/memory.h"
#include "../../common/platform/thread.h"
#include "shelves.h"

enum {
    LARDER_REMOTE_TRANSFERS = 7, /* as many as a browser opens to one host, and one to spare */
    LARDER_REMOTE_BUFFER = 64 * 1024
};

/* The stored bytes of one block. */
typedef struct larder_piece {
    uint64_t offset;
    uint32_t size;
    uint32_t number;                    /* of the block */
    uint8_t *bytes;                     /* checked; NULL unless it is in memory */
    struct larder_piece *older, *newer; /* among those in memory that nobody holds */
    struct larder_piece *next_loading;
    larder_waiter *waiters;
    uint64_t order; /* of asking, while it is in the heap */
    uint32_t place; /* in the heap, plus 1; or 0 */
    uint32_t holds;
    int priority;    /* the highest of its holders' */
    uint8_t shelf;   /* on which it is cached */
    bool is_wished;  /* asked for by somebody who is not waiting */
    bool is_awaited; /* by a read that may not wait, and will be tried again */
    bool is_coming;  /* in a transfer */
    bool is_loading; /* from a shelf that answers later */
    bool is_cached;
    bool is_spoilt;  /* the shelves list it, but could not give it */
    bool was_used;   /* since the cache last looked for room */
    bool has_failed; /* until somebody who held it has let go */
} larder_piece;

typedef struct larder_pieces {
    larder_piece *all; /* in the order of their offsets */
    size_t count;
    larder_piece **wanted; /* a heap of those that nothing brings yet, the most urgent first */
    size_t wanted_count;
    uint64_t next_order;
    bool has_new_wants;
    larder_piece *loading;
    larder_piece *oldest, *newest;
    uint64_t unheld_size;
    uint64_t missing_size; /* neither in memory nor cached */
} larder_pieces;

/* Learning what is on the shelves, which other packs and other copies of the game change too. */
typedef struct larder_recount {
    bool is_due;
    bool has_gaps; /* a shelf could not be listed, so what is not seen may still be there */
    size_t shelves_listed;
    size_t records_read;
    larder_buffer items;
    larder_buffer records; /* their keys */
} larder_recount;

typedef struct larder_cache {
    larder_shelves shelves; /* none without a cache */
    uint64_t record_key;
    uint64_t used_at; /* when the game last opened the pack, or asked for all of it */
    bool is_record_current;
    larder_recount recount;

    /* Sizes here are in whole clusters. */
    uint64_t limit;
    uint64_t own_size;       /* of the pieces */
    uint64_t other_size;     /* of all else that counts */
    uint64_t stored_size;    /* since the recount */
    larder_buffer spare;     /* items of other packs that may go, the last first */
    size_t hand;             /* the piece at which the search for room goes on */
    larder_buffer leftovers; /* items in the folders of Larder 1.1 that no record names */
    uint64_t leftover_size;
} larder_cache;

/* A transfer of neighbouring pieces. */
typedef struct larder_piece_run {
    larder_transfer *transfer; /* NULL if this slot is free */
    larder_piece *next, *end;
    uint8_t *bytes; /* of `next` */
    size_t filled;
    unsigned round; /* `failures` when it started */
    int64_t rank;   /* of the piece that it was started for */
    bool is_probe;  /* the file seemed to be another, so this fetches its head instead */
} larder_piece_run;

typedef enum larder_opening_stage {
    LARDER_OPENING_RECORD,
    LARDER_OPENING_TAIL_OF_1_1,
    LARDER_OPENING_HEAD,
    LARDER_OPENING_TAIL,
    LARDER_OPENING_CACHED_INDEX,
    LARDER_OPENING_INDEX,
    LARDER_OPENING_PACK,
    LARDER_OPENING_RECOUNT,
    LARDER_OPENING_DONE,
    LARDER_OPENING_FAILED
} larder_opening_stage;

/* A pack's size and its last bytes, which tell its version. The cache keeps them like this. */
typedef struct larder_pack_end {
    uint8_t size[8];
    uint8_t tail[LARDER_TAIL_SIZE];
} larder_pack_end;

typedef enum larder_remembered {
    LARDER_REMEMBERED_NOTHING,
    LARDER_REMEMBERED_BY_1_1,  /* which did not note the server */
    LARDER_REMEMBERED_BY_NAME, /* the transport has no location */
    LARDER_REMEMBERED_FOR_SURE
} larder_remembered;

typedef struct larder_opening {
    larder_opening_stage stage;
    larder_transfer *transfer;
    larder_buffer body; /* the head, the tail and then the index, which stays; or all of the pack */
    bool is_whole;      /* the server ignores ranges */
    unsigned restarts;
    size_t shelf; /* on which the index is sought */
    larder_pack_end end;
    larder_trailer trailer;

    larder_remembered remembered;
    larder_pack_end remembered_end;
    bool size_is_a_guess;
    bool uses_remembered;
    bool has_given_up; /* on the server, for the reason in `remote->failure` */
} larder_opening;

struct larder_remote {
    /* These do not change once it is open. */
    larder_context *context;
    const larder_allocator *allocator;
    larder_pack_settings settings;
    larder_remote_options options;
    larder_transport transport;
    const char *name;
    const char *label;
    larder_source source;
    larder_pack *pack;
    larder_os_thread thread;
    bool has_thread;
    larder_counter references; /* the game's, and the pack's */

    larder_os_mutex decoder_lock;
    larder_decoder decoder;

    larder_os_mutex lock;
    larder_os_condition news;
    larder_pieces pieces;
    larder_cache cache;
    uint64_t size;
    uint64_t downloaded;
    bool is_driven;
    bool is_closed;
    bool is_offline;
    bool fetches_all;
    size_t all_from;      /* no piece before this one is left for the background */
    unsigned failures;    /* rounds of tries that failed in a row */
    uint64_t not_before;  /* the time of the next round */
    uint64_t quiet_until; /* the server has asked for no request before this time */
    larder_error failure; /* why a piece last failed */
    bool is_failing;      /* and the game has not asked for the rest since */

    /* Only the driver changes these. */
    larder_opening opening;
    larder_piece_run runs[LARDER_REMOTE_TRANSFERS];
    uint8_t buffer[LARDER_REMOTE_BUFFER];
};

static inline larder_status larder_remote_failure(const larder_remote *remote, larder_error *error)
{
    if (error != NULL) {
        *error = remote->failure;
    }
    return remote->failure.status;
}

#endif
