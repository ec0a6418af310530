/* How Larder fetches files from elsewhere. The library does no networking: updates and remote packs
 * call a transport, which is four functions in the manner of non-blocking sockets.
 * <larder/http.h> supplies one on libcurl, and a game may wrap its engine's own client.
 *
 * A transport never calls back, and only `wait` blocks. Its functions may be called from any
 * threads at once, but a transfer belongs to one thread at a time. It does not retry, and nothing
 * that it delivers is trusted. `error` may be NULL. */
#ifndef LARDER_TRANSPORT_H
#define LARDER_TRANSPORT_H

#include <larder/larder.h>

#ifdef __cplusplus
extern "C" {
#endif

#define LARDER_UNKNOWN_SIZE UINT64_MAX

/* A range of a file. One that reaches past the file's end stops there, and may be empty. */
typedef struct larder_request {
    size_t struct_size;
    const char *name; /* from the transport's own base, with '/' between parts; not escaped */
    uint64_t offset;
    uint64_t size; /* 0 is all that follows `offset` */
    bool from_end; /* the last `size` bytes. Larder never sets it: many hosts get that wrong */
    bool fresh;    /* the file changes under its name, so caches must ask their source */
} larder_request;

/* What one call of `receive` brought. Larder zeroes it first. Pieces come in order, without gaps.
 * A server that ignores ranges sends the whole file instead, and that is passed on as it comes. */
typedef struct larder_arrival {
    size_t struct_size;
    size_t size;        /* bytes put in the buffer; 0 while there are none */
    uint64_t offset;    /* of the first of them, in the file */
    uint64_t file_size; /* of the whole file, or LARDER_UNKNOWN_SIZE */
    bool whole_file;    /* the answer is the whole file, whatever range was asked for */
    bool done;          /* nothing follows these bytes */
    /* These two go with a failure. */
    uint64_t retry_after; /* milliseconds for which the server has asked to be left alone */
    bool may_be_blocked;  /* a network's filter or login page may be the cause, as of a 403 */
} larder_arrival;

typedef struct larder_transfer larder_transfer; /* whatever the transport makes of it */

typedef struct larder_transport {
    size_t struct_size;
    /* Begins to fetch, and keeps nothing of `request`. Many transfers may be under way. */
    larder_status (*start)(void *user, const larder_request *request, larder_transfer **transfer,
                           larder_error *error);
    /* Gives what has arrived, up to `capacity` bytes. The rest of `arrival` has meaning once there
     * are bytes or it is done. Bytes that came before a failure are given first. A failure is
     * LARDER_NOT_FOUND for a file that is not there, LARDER_UNAVAILABLE if another try may help (no
     * connection, a cut or stalled one, a busy server), and any other status if it will not. */
    larder_status (*receive)(void *user, larder_transfer *transfer, void *buffer, size_t capacity,
                             larder_arrival *arrival, larder_error *error);
    /* Sleeps until `receive` has news of one of the transfers, or the time is up. It may return
     * sooner. With no transfers it only sleeps. NULL where nothing may block, as in a browser. */
    void (*wait)(void *user, larder_transfer *const *transfers, size_t count,
                 uint32_t milliseconds);
    /* Frees a transfer, and cancels it if it is under way. Each is ended once. */
    void (*end)(void *user, larder_transfer *transfer);
    void *user;
    /* The URL or directory at which names start. It keeps the cached files of two servers apart,
     * and shows plain HTTP for what it is. It lasts as long as the transport, and may be NULL. */
    const char *location;
} larder_transport;

/* A transport over the files of a directory, such as a network share or a folder under test. A
 * relative one starts at the working directory. `allocator` may be NULL, and is copied. */
LARDER_API larder_status larder_directory_transport_open(const char *directory,
                                                         const larder_allocator *allocator,
                                                         larder_transport *transport,
                                                         larder_error *error);
/* End its transfers first. Zeroes are fine, and a failed open leaves them. */
LARDER_API void larder_directory_transport_close(larder_transport *transport);

#ifdef __cplusplus
}
#endif

#endif
