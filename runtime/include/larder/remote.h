/* A pack on a server, mounted before it has arrived. Link larder::remote.
 *
 * Opening fetches the index alone. After that a read fetches the blocks that it needs, and each
 * block is checked and kept in a cache. Any static host that serves ranges will do.
 *
 *     larder_remote_open(assets, &transport, "game.lpak", NULL, &remote, NULL);
 *     larder_remote_mount(remote, NULL, NULL, NULL);
 *     larder_load(assets, "ui/logo.png", &logo, NULL);
 *
 * A call that needs bytes which have not arrived waits for them. Where it may not, as on a
 * browser's main thread, it asks for them and returns LARDER_NOT_READY. <larder/queue.h> never
 * waits. Any thread may call these, but nothing may follow larder_remote_close. */
#ifndef LARDER_REMOTE_H
#define LARDER_REMOTE_H

#include <larder/transport.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct larder_remote larder_remote;

typedef struct larder_remote_options {
    size_t struct_size;
    const char *label; /* the pack in messages; default: its name */
    /* Packs share blocks and one limit with all that have the same cache name, or none. */
    const char *cache_name;
    uint64_t cache_limit; /* bytes; the greatest that a cached pack gave holds; default: 1 GiB */
    size_t memory_limit;  /* for blocks that no read is waiting for; default: 32 MiB */
    bool no_cache;
    bool no_thread;  /* download only within reads, pumps and larder_remote_poll */
    bool never_wait; /* as in a browser */
    uint8_t private_padding[5];
    /* Where no key is trusted: accept plain HTTP from another machine, and an unsigned pack that
     * patches or replaces a signed one. Both are LARDER_UNTRUSTED otherwise. */
    bool allow_unsigned;
} larder_remote_options;

typedef struct larder_remote_progress {
    size_t struct_size;
    uint64_t size;       /* of the pack; 0 until that is known */
    uint64_t arrived;    /* how much of it is in the cache or in memory */
    uint64_t downloaded; /* since it was opened */
    bool offline;        /* the last try did not reach the pack on its server */
} larder_remote_progress;

/* Starts to fetch the index of the transport's file `name`, and returns at once. The transport is
 * copied, and used until larder_remote_close. `options` may be NULL. */
LARDER_API larder_status larder_remote_open(larder_context *context,
                                            const larder_transport *transport, const char *name,
                                            const larder_remote_options *options,
                                            larder_remote **remote, larder_error *error);
/* As larder_mount, once the index is here. Without the server, the cached version is mounted. */
LARDER_API larder_status larder_remote_mount(larder_remote *remote,
                                             const larder_mount_options *options,
                                             larder_layer *layer, larder_error *error);
/* Never waits. LARDER_NOT_READY until the index is here. Then LARDER_OK, or why downloading has
 * stopped, such as LARDER_REPLACED. `progress`, unless NULL, is filled whatever the status. */
LARDER_API larder_status larder_remote_poll(larder_remote *remote, larder_remote_progress *progress,
                                            larder_error *error);
/* Starts or stops filling the cache with the rest of the pack, behind every read. The index must be
 * here. LARDER_OVER_LIMIT if the cache cannot hold the pack. */
LARDER_API larder_status larder_remote_fetch_all(larder_remote *remote, bool on,
                                                 larder_error *error);
/* Ends all downloads. A layer that stays mounted serves what has arrived. Call it before
 * larder_close. NULL is fine. */
LARDER_API void larder_remote_close(larder_remote *remote);

/* Whether the asset can be read without a server. That is so of all but those of remote packs. */
LARDER_API bool larder_has_arrived(larder_context *context, const larder_asset *asset);

#if defined(__EMSCRIPTEN__)
/* A transport on the browser's fetch, for the thread that opens it. Names start at `url`, which may
 * be relative to the page: "" is the page's own directory. */
LARDER_API larder_status larder_fetch_open(const char *url, larder_transport *transport,
                                           larder_error *error);
LARDER_API void larder_fetch_close(larder_transport *transport);
#endif

#ifdef __cplusplus
}
#endif

#endif
