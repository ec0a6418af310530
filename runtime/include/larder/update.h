/* Keeps a game's pack at the newest release that `larder publish` has put on a static host. The
 * conventions are those of <larder/larder.h>.
 *
 *     larder_update_options options = {.url = "https://cdn.example.com/game", .channel = "pantry",
 *                                      .public_key = "larder-public-1:..."};
 *     larder_update_open_url(assets, &options, &update, &error);     in place of larder_mount
 *     larder_update_poll(update, NULL, NULL);                        each frame
 *     larder_update_close(update);
 *
 * The network, the checks and the writing are left to a thread of the updater's own, which uses the
 * context and its allocator. Only opening and closing wait for a write. An updater belongs to one
 * thread at a time, and its callbacks may not call it. */
#ifndef LARDER_UPDATE_H
#define LARDER_UPDATE_H

#include <larder/transport.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct larder_update larder_update;

/* All is copied. */
// NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): fields are only ever appended
typedef struct larder_update_options {
    size_t struct_size;
    /* The pack that ships with the game, as larder_mount takes it. Default: "game.lpak". */
    const char *base;
    /* Where downloads go, named as a save is. Any number of updaters may share it. Default:
     * "updates", in a place that a phone does not back up. */
    const char *state;
    const larder_transport *transport; /* for larder_update_open; close it after the updater */
    const char *channel;               /* refuses a folder published with another; default: "" */
    uint64_t least_release;            /* the base's number, if known; none older is taken */
    /* A release that this many starts have left unconfirmed is given up, as by
     * larder_update_go_back. Default: none needs confirming. */
    uint32_t trial_starts;
    uint32_t tries; /* of a request, in a row without a new byte; default: 5 */
    /* Each poll does a little of the work. That is so anyway where there are no threads. */
    bool no_thread;

    /* If set, it checks by itself, at once and then this often, and downloads what it finds. After
     * a failure it tries sooner. Default: 3,600 for larder_update_open_url, else never. */
    uint64_t check_seconds;
    bool ask_first; /* it waits at AVAILABLE for larder_update_download all the same */
    /* With no key trusted, also take releases over plain HTTP, and unsigned ones for a signed base.
     */
    bool allow_unsigned;
    /* If set, a poll switches to a release as soon as it is READY, and tells this what changed. */
    larder_path_fn on_change;
    void (*on_failure)(void *user, const larder_error *error); /* a poll tells it of each, once */
    void *user;

    /* For larder_update_open_url. Releases must be signed by one of these keys, or by one that the
     * context trusts. The keys bind no other layer, so mods and sources mount as ever. */
    const char *url;                        /* of the published folder */
    const char *public_key;                 /* the text of NAME.public */
    larder_strings more_public_keys;        /* while keys change */
    const struct larder_http_options *http; /* from <larder/http.h>; or NULL */
} larder_update_options;

typedef enum larder_update_phase {
    LARDER_UPDATE_IDLE = 0,        /* nothing was asked, or it was cancelled */
    LARDER_UPDATE_CHECKING = 1,    /* then CURRENT, AVAILABLE, READY or FAILED */
    LARDER_UPDATE_CURRENT = 2,     /* there is nothing to fetch or to switch to */
    LARDER_UPDATE_AVAILABLE = 3,   /* `total` bytes would bring the `newest` release */
    LARDER_UPDATE_DOWNLOADING = 4, /* `done` of `total` bytes */
    LARDER_UPDATE_VERIFYING = 5,   /* `done` of `total`, in no unit */
    LARDER_UPDATE_READY = 6,       /* the next start will use it; or switch now */
    LARDER_UPDATE_FAILED = 7       /* the game is as it was, and may ask again */
} larder_update_phase;

/* Releases go by the numbers that `larder publish` gave them. */
typedef struct larder_update_progress {
    size_t struct_size;
    uint64_t running; /* the mounted release; 0 for the base, until a check has found it newest */
    uint64_t newest;  /* 0 until a check has told */
    uint64_t done;    /* when AVAILABLE, what an earlier download has left on disk */
    uint64_t total;
    uint64_t received;  /* bytes from the transport since the updater was opened */
    larder_layer layer; /* the same for every release */
    bool whole_pack;    /* no patches lead from here, or they would be larger */
} larder_update_progress;

/* Mounts the newest release on disk that opens, or else the base, and starts to check. It needs no
 * network and no room on the disk. Only a base that cannot be mounted fails it: a bad URL or key
 * leaves the game with its assets, and the updater FAILED. Close it before the context. Link
 * larder::update_url, which brings libcurl and libsodium. */
LARDER_API larder_status larder_update_open_url(larder_context *context,
                                                const larder_update_options *options,
                                                larder_update **update, larder_error *error);
/* The same over the game's `transport`, with the context's keys. Link larder::update. */
LARDER_API larder_status larder_update_open(larder_context *context,
                                            const larder_update_options *options,
                                            larder_update **update, larder_error *error);
/* Cancels what is under way. The layer stays mounted. NULL is fine. */
LARDER_API void larder_update_close(larder_update *update);

/* Starts to ask whether there is a newer release. Like the next, it does nothing while the updater
 * is checking, downloading or verifying. */
LARDER_API void larder_update_check(larder_update *update);
/* Starts to fetch what is AVAILABLE, going on from where any earlier download stopped; in another
 * phase it checks first. If the patches turn out to be of no use, the phase is AVAILABLE again,
 * with the size of another way. */
LARDER_API void larder_update_download(larder_update *update);
/* What has arrived stays on disk. It checks by itself no more until one of the last two calls. */
LARDER_API void larder_update_cancel(larder_update *update);
/* `progress` may be NULL. `error` is filled while the phase is FAILED. A NULL updater is IDLE. */
LARDER_API larder_update_phase larder_update_poll(larder_update *update,
                                                  larder_update_progress *progress,
                                                  larder_error *error);

/* Mounts the release that was downloaded last, as larder_mount would a patch. Without one it does
 * nothing. After a failure the game is as it was. */
LARDER_API larder_status larder_update_switch(larder_update *update, larder_path_fn on_change,
                                              void *user, larder_error *error);
/* Says that the mounted release works. See `trial_starts`. */
LARDER_API void larder_update_confirm(larder_update *update);
/* Gives the mounted release up for the last good one, or else the base, and cancels what is under
 * way. That release is not fetched again; the next one is. On the base it is LARDER_NOT_FOUND. */
LARDER_API larder_status larder_update_go_back(larder_update *update, larder_path_fn on_change,
                                               void *user, larder_error *error);

#ifdef __cplusplus
}
#endif

#endif
