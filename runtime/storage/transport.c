/* Taking a transport from the game, reading its location, and calling it. */
#include "transport.h"

#include "../../common/error.h"
#include "../../common/names.h"
#include "../../common/platform/thread.h"
#include "../../common/struct_size.h"

/* ---- URLs ------------------------------------------------------------------------------------ */

static larder_name text_between(const char *start, const char *end)
{
    return (larder_name){start, (size_t)(end - start)};
}

larder_url larder_url_split(const char *text)
{
    const larder_name none = {text, 0};
    larder_url url = {none, none, none, none, none, none};
    const char *path = text;
    const char *const colon = text + strcspn(text, ":/?#");
    if (strncmp(colon, "://", 3) == 0) {
        const char *const authority = colon + 3;
        path = authority + strcspn(authority, "/?#");
        const char *host = path;
        while (host > authority && host[-1] != '@') {
            host--;
        }
        const char *host_end = host + (*host == '[' ? strcspn(host, "]/?#") : 0);
        host_end += strcspn(host_end, ":/?#");
        url.scheme = text_between(text, colon);
        url.host = text_between(host, host_end);
        url.port = text_between(host_end + (host_end < path), path);
        url.root = text_between(text, path);
    }
    const char *const query = path + strcspn(path, "?#");
    url.path = text_between(path, query);
    url.query = *query == '?' ? (larder_name){query + 1, strcspn(query + 1, "#")} : none;
    return url;
}

bool larder_url_has_scheme(const larder_url *url, const char *scheme)
{
    return larder_name_equal_folded(url->scheme, larder_name_of(scheme));
}

void larder_url_append_public(larder_buffer *text, const larder_url *url)
{
    if (url->root.length > 0) {
        larder_buffer_append(text, url->scheme.text, url->scheme.length + strlen("://"));
        larder_buffer_append(text, url->host.text, (size_t)(url->path.text - url->host.text));
    }
    larder_buffer_append(text, url->path.text, url->path.length);
}

static bool is_loopback_host(larder_name host)
{
    return larder_name_equal_folded(host, larder_name_of("localhost")) ||
           larder_name_equal_folded(host, larder_name_of("[::1]")) ||
           (larder_name_starts_with(host, larder_name_of("127.")) &&
            strspn(host.text, "0123456789.") == host.length);
}

bool larder_is_exposed_url(const char *text)
{
    const larder_url url = larder_url_split(text != NULL ? text : "");
    return larder_url_has_scheme(&url, "http") && !is_loopback_host(url.host);
}

static larder_name port_of_url(const larder_url *url)
{
    const char *const usual = larder_url_has_scheme(url, "https") ? "443" : "80";
    return url->port.length > 0 ? url->port : larder_name_of(usual);
}

bool larder_same_origin(const larder_url *a, const larder_url *b)
{
    return larder_name_equal_folded(a->scheme, b->scheme) &&
           larder_name_equal_folded(a->host, b->host) &&
           larder_name_compare(port_of_url(a), port_of_url(b)) == 0;
}

bool larder_may_redirect(const char *from, const char *to)
{
    const larder_url source = larder_url_split(from);
    const larder_url target = larder_url_split(to);
    return larder_url_has_scheme(&target, "https") ||
           (larder_url_has_scheme(&target, "http") && larder_url_has_scheme(&source, "http") &&
            (is_loopback_host(target.host) || !is_loopback_host(source.host)));
}

/* ---- Transports ------------------------------------------------------------------------------ */

larder_status larder_copy_transport(larder_transport *transport, const larder_transport *given,
                                    larder_error *error)
{
    const larder_status status =
        larder_read_options(transport, LARDER_LAYOUT(larder_transport, location), given, error);
    if (status != LARDER_OK) {
        return status;
    }
    if (transport->start == NULL || transport->receive == NULL || transport->end == NULL) {
        return LARDER_FAIL(error, LARDER_INVALID_ARGUMENT, NULL,
                           "a transport needs its start, receive and end");
    }
    return LARDER_OK;
}

static larder_status explain_transport(larder_status status, const char *label, larder_error *error)
{
    if (status != LARDER_OK && error->message[0] == '\0') {
        larder_describe(error, status, label, "its transport failed: %s",
                        larder_status_text(status));
    }
    error->status = status;
    return status;
}

larder_status larder_transport_start(const larder_transport *transport, larder_request request,
                                     const char *label, larder_transfer **transfer,
                                     larder_error *error)
{
    request.struct_size = sizeof request;
    error->message[0] = '\0';
    larder_transfer *started = NULL;
    const larder_status status = transport->start(transport->user, &request, &started, error);
    *transfer = status == LARDER_OK ? started : NULL;
    return explain_transport(status, label, error);
}

larder_status larder_transport_receive(const larder_transport *transport, larder_transfer *transfer,
                                       const char *label, void *buffer, size_t capacity,
                                       larder_arrival *arrival, larder_error *error)
{
    *arrival = (larder_arrival){.struct_size = sizeof *arrival};
    error->message[0] = '\0';
    const larder_status status =
        transport->receive(transport->user, transfer, buffer, capacity, arrival, error);
    arrival->retry_after = larder_least(arrival->retry_after, LARDER_LONGEST_RETRY_AFTER);
    return explain_transport(status, label, error);
}

void larder_transport_sleep(uint32_t milliseconds)
{
    larder_os_mutex mutex;
    larder_os_condition never;
    larder_os_mutex_init(&mutex);
    larder_os_condition_init(&never);
    larder_os_lock(&mutex);
    larder_os_wait_at_most(&never, &mutex, milliseconds);
    larder_os_unlock(&mutex);
    larder_os_condition_destroy(&never);
    larder_os_mutex_destroy(&mutex);
}
