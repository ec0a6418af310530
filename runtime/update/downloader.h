/* One published file at a time from a transport, over as many requests as it takes. No step waits
 * for the network. */
#ifndef LARDER_RUNTIME_UPDATE_DOWNLOADER_H
#define LARDER_RUNTIME_UPDATE_DOWNLOADER_H

#include <larder/transport.h>

#include "../../common/memory.h"
#include "../../common/platform/platform.h"
#include "manifest.h"

/* Whose fault a failure is. */
typedef enum larder_blame {
    LARDER_BLAME_DEVICE,
    LARDER_BLAME_NETWORK, /* or a host that is busy, or refuses */
    LARDER_BLAME_HOST,    /* it lacks the file, or has something else under its name */
    LARDER_BLAME_COPY     /* the complete copy on the device is not that file */
} larder_blame;

/* Starts as zeroes but for the first two fields and the allocator of `bytes`. */
typedef struct larder_downloader {
    larder_transport transport;
    uint32_t tries;
    larder_buffer bytes; /* the manifest or history so far, and room to receive in */

    uint64_t received; /* over all files */
    bool is_waiting;   /* the last step found nothing to do */
    uint64_t retry_at; /* on larder_os_milliseconds */
    larder_blame blame;
    larder_transfer *transfer;

    char name[LARDER_PUBLISHED_NAME_SIZE];
    bool is_manifest; /* so the size is only a limit, and a new request starts again */
    larder_published wanted;
    uint64_t have;
    bool has_grown;    /* since it began */
    uint32_t failures; /* in a row */
    bool was_wrong;    /* once already, so caches are passed by */

    /* For a pack or a patch. */
    bool has_file;
    bool is_copy;
    bool is_durable;
    larder_os_file file;
    larder_path path;
    uint64_t hashed;
    larder_hasher hasher;
} larder_downloader;

void larder_download_manifest(larder_downloader *downloader);
void larder_download_history(larder_downloader *downloader, const larder_published *history);
/* Goes on from what `path` holds. A `durable` file survives a power cut once it is finished. */
larder_status larder_download_file(larder_downloader *downloader, const larder_published *file,
                                   const larder_path *path, bool durable, larder_error *error);
/* Only checks a copy that should be complete, and that a game may be reading. */
larder_status larder_download_check_copy(larder_downloader *downloader,
                                         const larder_published *file, const larder_path *path,
                                         larder_error *error);

/* It fails only once no try is left. A file is finished when it has its size and its hash. */
larder_status larder_download_step(larder_downloader *downloader, bool *finished,
                                   larder_error *error);
/* Says that the finished bytes are wrong. True if they are fetched again, past any cache. */
bool larder_download_again(larder_downloader *downloader);
/* Ends the transfer, and closes the file. */
void larder_download_stop(larder_downloader *downloader);

#endif
