/* Whether a manifest's release is a step forward for a device, and the cheapest way there. Nothing
 * here does I/O. */
#ifndef LARDER_RUNTIME_UPDATE_ROUTE_H
#define LARDER_RUNTIME_UPDATE_ROUTE_H

#include "ledger.h"
#include "manifest.h"

typedef enum larder_route_kind {
    LARDER_ROUTE_NONE,         /* the device has that release or a later one, or has given it up */
    LARDER_ROUTE_UNKNOWN_BASE, /* the folder has never known the base, which may be the newer */
    LARDER_ROUTE_BLOCKED,      /* every way has failed */
    LARDER_ROUTE_HISTORY,      /* the history may list the base, or hold a cheaper way */
    LARDER_ROUTE_AT_HAND,      /* `start` is that release */
    LARDER_ROUTE_DELTAS,       /* fold the steps from `first_step` on into `start` */
    LARDER_ROUTE_WHOLE
} larder_route_kind;

typedef struct larder_route {
    larder_route_kind kind;
    larder_installed start;
    larder_installed result;
    uint32_t first_step;
    uint32_t file_count;
    uint64_t size;
} larder_route;

enum { LARDER_STARTS = 3 }; /* the base, the newest release and the fallback */

/* What has failed since a check began, with one manifest. Starts as zeroes. */
typedef struct larder_dead_ends {
    bool whole_pack;
    bool history;
    uint32_t first_usable_step; /* counted in the manifest or its history, whichever is in use */
    larder_installed starts[LARDER_STARTS];
    size_t start_count;
} larder_dead_ends;

/* `least_release` is 0, or a number that the base is known not to be above. */
larder_route larder_find_route(const larder_manifest *manifest, const larder_ledger *ledger,
                               uint64_t least_release, const larder_dead_ends *dead_ends);

larder_published larder_route_file(const larder_route *route, const larder_manifest *manifest,
                                   uint32_t number);
/* What that file is called on the device. */
larder_hash larder_route_file_name(const larder_route *route, const larder_manifest *manifest,
                                   uint32_t number);

#endif
