/* One HTTP request, with its redirects. The response is judged by its headers, and held until it is
 * taken. */
#ifndef LARDER_RUNTIME_HTTP_EXCHANGE_H
#define LARDER_RUNTIME_HTTP_EXCHANGE_H

#include <curl/curl.h>

#include "../storage/transport.h"

/* What all requests of one transport share. It never changes once that is open. */
typedef struct larder_http_settings {
    larder_allocator allocator;
    char *location;
    larder_url url;                        /* the parts of `location` */
    struct curl_slist *own_headers[2];     /* by larder_request.fresh; with the game's */
    struct curl_slist *foreign_headers[2]; /* for other origins; without them */
    char *certificate_file;
    larder_buffer certificates; /* those of a directory, as one text */
    long stall_seconds;
} larder_http_settings;

/* What the headers of one response say. */
typedef struct larder_http_headers {
    bool is_gzip;
    bool is_otherwise_compressed;
    bool has_range;
    larder_span range;
    uint64_t length; /* of the body */
    uint64_t file_size;
    uint64_t retry_seconds;
    time_t retry_date, date;
} larder_http_headers;

typedef struct larder_exchange {
    const larder_http_settings *settings;
    larder_request request; /* without its name */
    larder_buffer label;    /* the URL, as messages may show it */
    larder_buffer url;      /* where it has got to */
    CURL *easy;
    unsigned redirects;

    size_t header_bytes;
    size_t redirect_bytes;
    larder_http_headers headers;
    bool is_judged;
    bool is_whole_file;
    bool is_paused;
    bool has_ended;
    larder_span coming; /* what has not arrived yet */
    larder_buffer body;
    size_t taken; /* of the body's bytes */

    larder_error failure;
    uint64_t retry_after; /* in milliseconds */
    char detail[CURL_ERROR_SIZE];
} larder_exchange;

/* Its handle is then ready for a multi handle. */
larder_status larder_exchange_new(const larder_http_settings *settings,
                                  const larder_request *request, larder_exchange **exchange,
                                  larder_error *error);
void larder_exchange_free(larder_exchange *exchange);

/* libcurl has finished with its handle, which is in no multi handle now. True if it goes on, with a
 * new handle, to the target of a redirect. */
bool larder_exchange_finish(larder_exchange *exchange, CURLcode result);
/* Ends it unsent, since the server has asked to be left alone for this long. */
void larder_exchange_put_off(larder_exchange *exchange, uint64_t milliseconds);

static inline bool larder_exchange_has_news(const larder_exchange *exchange)
{
    return exchange->has_ended || exchange->taken < exchange->body.size;
}

/* As a transport's `receive`. */
larder_status larder_exchange_take(larder_exchange *exchange, void *buffer, size_t capacity,
                                   larder_arrival *arrival, larder_error *error);

#endif
