/* A transport over HTTP and HTTPS, on libcurl. Link larder::http. The conventions are those of
 * <larder/larder.h>.
 *
 *     larder_transport server;
 *     larder_http_open("https://cdn.example.com/game", NULL, &server, &error);
 *
 * It starts no thread: bytes move while someone calls the transport. It keeps connections, follows
 * redirects (but none to a less secure URL), and always verifies certificates. After a Retry-After,
 * requests fail unsent until that time has passed, or an hour. */
#ifndef LARDER_HTTP_H
#define LARDER_HTTP_H

#include <larder/transport.h>

#ifdef __cplusplus
extern "C" {
#endif

/* All is copied. */
typedef struct larder_http_options {
    size_t struct_size;
    /* A PEM file, or a directory of them, with the only authorities to trust. Default: the
     * system's; see docs/reference/hosts.md for what that asks of libcurl. */
    const char *certificates;
    /* A transfer fails when it cannot connect, or brings under 100 bytes a second, for this long.
     * Default: 20. */
    uint32_t stall_seconds;
    /* More lines for each request, each "Name: value". No redirect takes them, or the URL's
     * password, to another origin. */
    larder_strings headers;
    const larder_allocator *allocator; /* for all but libcurl's own memory; default: malloc */
} larder_http_options;

/* A request's name is added to the URL's path, and the URL's query is kept. The name "" is the URL
 * itself. No message shows the URL's password or query. */
LARDER_API larder_status larder_http_open(const char *url, const larder_http_options *options,
                                          larder_transport *transport, larder_error *error);
/* End its transfers first. Zeroes are fine, and a failed open leaves them. */
LARDER_API void larder_http_close(larder_transport *transport);

#ifdef __cplusplus
}
#endif

#endif
