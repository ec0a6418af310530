/* What the users and the makers of a transport share. */
#ifndef LARDER_RUNTIME_STORAGE_TRANSPORT_H
#define LARDER_RUNTIME_STORAGE_TRANSPORT_H

#include <larder/transport.h>

#include "../../common/memory.h"

enum { LARDER_LONGEST_RETRY_AFTER = 60 * 60 * 1000 };

typedef struct larder_span {
    uint64_t start;
    uint64_t end;
} larder_span;

/* The bytes that a request means, in a file of this size. */
static inline larder_span larder_request_span(const larder_request *request, uint64_t file_size)
{
    const uint64_t wanted = request->size != 0 ? request->size : UINT64_MAX;
    if (request->from_end) {
        return (larder_span){wanted < file_size ? file_size - wanted : 0, file_size};
    }
    const uint64_t start = request->offset < file_size ? request->offset : file_size;
    return (larder_span){start, wanted < file_size - start ? start + wanted : file_size};
}

/* scheme://credentials@host:port/path?query#fragment. A part that is absent is empty, and text
 * without a scheme is all path and query. */
typedef struct larder_url {
    larder_name scheme, host, port, path, query;
    larder_name root; /* all that comes before the path */
} larder_url;

larder_url larder_url_split(const char *text);
bool larder_url_has_scheme(const larder_url *url, const char *scheme);
/* Appends it without the credentials and the query, which may be secrets. */
void larder_url_append_public(larder_buffer *text, const larder_url *url);
/* Whether it is plain HTTP to another machine, which anybody on the way can answer. Nothing is
 * looked up, so only "localhost" and loopback's own addresses count as this machine. NULL is not.
 */
bool larder_is_exposed_url(const char *text);
bool larder_same_origin(const larder_url *a, const larder_url *b);
/* Not out of HTTPS, and not from this machine to an exposed URL. */
bool larder_may_redirect(const char *from, const char *to);

/* For the status of an HTTP response that does not bring the file. */
static inline larder_status larder_status_of_http(long code)
{
    if (code == 404 || code == 410) {
        return LARDER_NOT_FOUND;
    }
    return code == 408 || code == 429 || code >= 500 ? LARDER_UNAVAILABLE : LARDER_IO_ERROR;
}

/* Copies a transport that a game filled, perhaps for another release, and refuses half of one. */
larder_status larder_copy_transport(larder_transport *transport, const larder_transport *given,
                                    larder_error *error);

/* These two call the transport, and describe a failure under `label` if it has not. `error` may not
 * be NULL. The first gives NULL if it fails, and the second zeroes `arrival` first and keeps
 * its `retry_after` within an hour. */
larder_status larder_transport_start(const larder_transport *transport, larder_request request,
                                     const char *label, larder_transfer **transfer,
                                     larder_error *error);
larder_status larder_transport_receive(const larder_transport *transport, larder_transfer *transfer,
                                       const char *label, void *buffer, size_t capacity,
                                       larder_arrival *arrival, larder_error *error);

/* For a `wait` that has nothing to wait on. */
void larder_transport_sleep(uint32_t milliseconds);

/* The milliseconds to let pass after this many failures in a row, from 1 on. */
static inline uint32_t larder_retry_delay(uint32_t failures)
{
    enum { FIRST = 250, MOST_DOUBLINGS = 6 };
    return (uint32_t)FIRST << (failures <= MOST_DOUBLINGS ? failures - 1 : MOST_DOUBLINGS);
}

#endif
