/* The transport over one libcurl multi handle, which only one thread may use at a time.
 *
 * A waiting thread sleeps inside libcurl, without the lock, and moves every transfer's bytes. Other
 * waiters sleep until it tells them to look again. A thread that needs the handle wakes it. */
#include <larder/http.h>

#include "../../common/error.h"
#include "../../common/names.h"
#include "../../common/platform/thread.h"
#include "../context/options.h"
#include "exchange.h"

enum { KEPT_CONNECTIONS = 16, DEFAULT_STALL_SECONDS = 20, LARGEST_CERTIFICATE_FILE = 4 << 20 };

typedef struct client {
    larder_http_settings settings;
    CURLM *multi;
    larder_os_mutex mutex;
    larder_os_condition changed;
    bool polling;         /* a thread sleeps inside libcurl */
    unsigned wanted;      /* threads that wait for it to come out */
    uint64_t quiet_until; /* the server has asked for no request before this time */
} client;

static larder_exchange *exchange_of(larder_transfer *transfer)
{
    return (larder_exchange *)transfer;
}

/* ---- Taking turns ---------------------------------------------------------------------------- */

#if CURL_AT_LEAST_VERSION(7, 68, 0)

static void sleep_on_sockets(CURLM *multi, uint32_t milliseconds)
{
    enum { LONGEST = 1000 };
    (void)curl_multi_poll(multi, NULL, 0, milliseconds < LONGEST ? (int)milliseconds : LONGEST,
                          NULL);
}

static void wake_sleeper(CURLM *multi)
{
    (void)curl_multi_wakeup(multi);
}

#else /* Engines bundle such versions. Nothing can wake them, so they sleep briefly. */

static void sleep_on_sockets(CURLM *multi, uint32_t milliseconds)
{
    (void)milliseconds;
    int ready = 0;
    (void)curl_multi_wait(multi, NULL, 0, 1, &ready);
    if (ready == 0) { /* without a socket it has not slept at all */
        larder_transport_sleep(1);
    }
}

static void wake_sleeper(CURLM *multi)
{
    (void)multi;
}

#endif

static void enter(client *self)
{
    larder_os_lock(&self->mutex);
    self->wanted++;
    while (self->polling) {
        wake_sleeper(self->multi);
        larder_os_wait(&self->changed, &self->mutex);
    }
    self->wanted--;
}

static void leave(client *self)
{
    larder_os_wake_all(&self->changed);
    larder_os_unlock(&self->mutex);
}

/* ---- Transfers ------------------------------------------------------------------------------- */

static void send_request(client *self, larder_exchange *exchange)
{
    if (curl_multi_add_handle(self->multi, exchange->easy) != CURLM_OK) {
        (void)larder_exchange_finish(exchange, CURLE_OUT_OF_MEMORY);
    }
}

static void finish(client *self, larder_exchange *exchange, CURLcode result)
{
    (void)curl_multi_remove_handle(self->multi, exchange->easy);
    if (larder_exchange_finish(exchange, result)) {
        send_request(self, exchange);
    } else if (exchange->retry_after > 0) {
        const uint64_t until = larder_os_milliseconds() + exchange->retry_after;
        self->quiet_until = until > self->quiet_until ? until : self->quiet_until;
    }
}

static void move_bytes(client *self)
{
    int count = 0;
    (void)curl_multi_perform(self->multi, &count);
    for (const CURLMsg *message; (message = curl_multi_info_read(self->multi, &count)) != NULL;) {
        char *exchange = NULL;
        if (message->msg == CURLMSG_DONE &&
            curl_easy_getinfo(message->easy_handle, CURLINFO_PRIVATE, &exchange) == CURLE_OK) {
            finish(self, (larder_exchange *)(void *)exchange, message->data.result);
        }
    }
}

static larder_status http_start(void *user, const larder_request *request,
                                larder_transfer **transfer, larder_error *error)
{
    client *const self = user;
    larder_exchange *exchange = NULL;
    const larder_status status = larder_exchange_new(&self->settings, request, &exchange, error);
    *transfer = (larder_transfer *)exchange;
    if (status == LARDER_OK) {
        enter(self);
        const uint64_t now = larder_os_milliseconds();
        if (now < self->quiet_until) {
            larder_exchange_put_off(exchange, self->quiet_until - now);
        } else {
            send_request(self, exchange);
            move_bytes(self);
        }
        leave(self);
    }
    return status;
}

static larder_status http_receive(void *user, larder_transfer *transfer, void *buffer,
                                  size_t capacity, larder_arrival *arrival, larder_error *error)
{
    client *const self = user;
    larder_exchange *const exchange = exchange_of(transfer);
    enter(self);
    if (!larder_exchange_has_news(exchange)) {
        move_bytes(self);
    }
    const larder_status status = larder_exchange_take(exchange, buffer, capacity, arrival, error);
    leave(self);
    return status;
}

static bool any_has_news(larder_transfer *const *transfers, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (larder_exchange_has_news(exchange_of(transfers[i]))) {
            return true;
        }
    }
    return false;
}

static void poll_unlocked(client *self, uint32_t milliseconds)
{
    self->polling = true;
    larder_os_unlock(&self->mutex);
    sleep_on_sockets(self->multi, milliseconds);
    larder_os_lock(&self->mutex);
    self->polling = false;
    move_bytes(self);
    larder_os_wake_all(&self->changed);
}

static void http_wait(void *user, larder_transfer *const *transfers, size_t count,
                      uint32_t milliseconds)
{
    client *const self = user;
    uint64_t now = larder_os_milliseconds();
    const uint64_t deadline = now + milliseconds;
    larder_os_lock(&self->mutex);
    for (; now < deadline && !any_has_news(transfers, count); now = larder_os_milliseconds()) {
        if (self->polling || self->wanted > 0) {
            larder_os_wait_at_most(&self->changed, &self->mutex, (uint32_t)(deadline - now));
        } else {
            poll_unlocked(self, (uint32_t)(deadline - now));
        }
    }
    larder_os_unlock(&self->mutex);
}

static void http_end(void *user, larder_transfer *transfer)
{
    client *const self = user;
    enter(self);
    (void)curl_multi_remove_handle(self->multi, exchange_of(transfer)->easy);
    leave(self);
    larder_exchange_free(exchange_of(transfer));
}

/* ---- Settings -------------------------------------------------------------------------------- */

static larder_status read_url(larder_http_settings *settings, const char *text, larder_error *error)
{
    const larder_url url = larder_url_split(text != NULL ? text : "");
    if (!(larder_url_has_scheme(&url, "https") || larder_url_has_scheme(&url, "http")) ||
        url.host.length == 0 || strpbrk(url.root.text, " \t\r\n") != NULL) {
        return LARDER_FAIL(
            error, LARDER_INVALID_ARGUMENT, NULL,
            "the URL must start with https:// or http://, and have %%20 for a space");
    }
    settings->location = larder_copy_text(&settings->allocator, text);
    if (settings->location == NULL) {
        return LARDER_OUT_OF_MEMORY(error, NULL);
    }
    settings->url = larder_url_split(settings->location);
    return LARDER_OK;
}

static bool add_header(struct curl_slist **list, const char *line)
{
    struct curl_slist *const longer = curl_slist_append(*list, line);
    *list = longer != NULL ? longer : *list;
    return longer != NULL;
}

static bool make_headers(struct curl_slist *lists[2], larder_strings lines)
{
    bool added = add_header(&lists[true], "Cache-Control: no-cache");
    for (size_t fresh = 0; fresh < 2; fresh++) {
        added = added && add_header(&lists[fresh], "Accept-Encoding: identity");
        for (size_t i = 0; i < lines.count; i++) {
            added = added && add_header(&lists[fresh], lines.items[i]);
        }
    }
    return added;
}

static larder_status read_headers(larder_http_settings *settings, larder_strings lines,
                                  larder_error *error)
{
    for (size_t i = 0; i < lines.count; i++) {
        if (strchr(lines.items[i], ':') == NULL || strpbrk(lines.items[i], "\r\n") != NULL) {
            return LARDER_FAIL(error, LARDER_INVALID_ARGUMENT, NULL,
                               "header %u is not one line of the form \"Name: value\"",
                               (unsigned)(i + 1));
        }
    }
    return make_headers(settings->own_headers, lines) &&
                   make_headers(settings->foreign_headers, (larder_strings){0})
               ? LARDER_OK
               : LARDER_OUT_OF_MEMORY(error, NULL);
}

typedef struct certificate_folder {
    const char *path;
    larder_buffer *text;
} certificate_folder;

/* A file that cannot be read is one authority less. */
static larder_status add_certificate(void *sink, const char *name, larder_kind kind)
{
    const certificate_folder *const folder = sink;
    larder_path path;
    larder_os_file file;
    if (kind == LARDER_FILE && larder_path_clean(&path, larder_name_of(folder->path)) &&
        larder_path_descend(&path, larder_name_of(name)) &&
        larder_os_open(path.text, &file, NULL) == LARDER_OK) {
        const size_t size = larder_least(file.size, LARGEST_CERTIFICATE_FILE);
        char *const room = larder_buffer_extend(folder->text, size + 1);
        if (room != NULL) {
            room[size] = '\n';
            if (larder_os_read(&file, path.text, 0, room, size, NULL) != LARDER_OK) {
                folder->text->size -= size + 1;
            }
        }
        larder_os_close(&file);
    }
    return LARDER_OK;
}

static bool is_directory(const char *path)
{
    larder_os_info info;
    return larder_os_stat(path, &info, NULL) == LARDER_OK && info.kind == LARDER_DIRECTORY;
}

/* libcurl does not know where Android keeps them, and OpenSSL would seek them by other names. */
static const char *system_certificates(void)
{
#if defined(__ANDROID__) && CURL_AT_LEAST_VERSION(7, 77, 0)
    static const char *const folders[] = {"/apex/com.android.conscrypt/cacerts",
                                          "/system/etc/security/cacerts"};
    for (size_t i = 0; i < LARDER_COUNT(folders); i++) {
        if (is_directory(folders[i])) {
            return folders[i];
        }
    }
#endif
    return NULL;
}

static larder_status read_certificates(larder_http_settings *settings, const char *given,
                                       larder_error *error)
{
    const char *const path = given != NULL ? given : system_certificates();
    if (path == NULL) {
        return LARDER_OK;
    }
    if (!is_directory(path)) {
        settings->certificate_file = larder_copy_text(&settings->allocator, path);
        return settings->certificate_file != NULL ? LARDER_OK : LARDER_OUT_OF_MEMORY(error, path);
    }
    certificate_folder folder = {path, &settings->certificates};
    const larder_status status = larder_os_list(path, add_certificate, &folder, error);
    if (folder.text->failed) {
        return LARDER_OUT_OF_MEMORY(error, path);
    }
    return status == LARDER_OK && folder.text->size == 0
               ? LARDER_FAIL(error, LARDER_NOT_FOUND, path, "it holds no certificates")
               : status;
}

/* ---- Opening and closing --------------------------------------------------------------------- */

static larder_status open_client(client *self, const char *url, const larder_http_options *options,
                                 larder_error *error)
{
    enum { A_DAY = 24 * 60 * 60 };
    self->multi = curl_multi_init();
    if (self->multi == NULL ||
        curl_multi_setopt(self->multi, CURLMOPT_MAXCONNECTS, (long)KEPT_CONNECTIONS) != CURLM_OK) {
        return LARDER_OUT_OF_MEMORY(error, NULL);
    }
    const size_t seconds = larder_least(options->stall_seconds, A_DAY);
    self->settings.stall_seconds = seconds != 0 ? (long)seconds : DEFAULT_STALL_SECONDS;
    larder_status status = read_url(&self->settings, url, error);
    if (status == LARDER_OK) {
        status = read_headers(&self->settings, options->headers, error);
    }
    return status == LARDER_OK ? read_certificates(&self->settings, options->certificates, error)
                               : status;
}

larder_status larder_http_open(const char *url, const larder_http_options *options,
                               larder_transport *transport, larder_error *error)
{
    *transport = (larder_transport){0};
    larder_http_options chosen;
    larder_status status =
        larder_read_options(&chosen, LARDER_LAYOUT(larder_http_options, allocator), options, error);
    if (status == LARDER_OK) {
        status = larder_choose_allocator(&chosen.allocator, error);
    }
    if (status != LARDER_OK) {
        return status;
    }
    client *const self = larder_allocate_zeroed(chosen.allocator, sizeof *self);
    if (self == NULL) {
        return LARDER_OUT_OF_MEMORY(error, NULL);
    }
    if (curl_global_init(CURL_GLOBAL_DEFAULT) != CURLE_OK) {
        larder_release(chosen.allocator, self);
        return LARDER_FAIL(error, LARDER_UNSUPPORTED, NULL, "libcurl cannot start");
    }
    self->settings.allocator = *chosen.allocator;
    self->settings.certificates.allocator = &self->settings.allocator;
    larder_os_mutex_init(&self->mutex);
    larder_os_condition_init(&self->changed);
    *transport = (larder_transport){.struct_size = sizeof *transport,
                                    .start = http_start,
                                    .receive = http_receive,
                                    .wait = http_wait,
                                    .end = http_end,
                                    .user = self};
    status = open_client(self, url, &chosen, error);
    transport->location = self->settings.location;
    if (status != LARDER_OK) {
        larder_http_close(transport);
    }
    return status;
}

void larder_http_close(larder_transport *transport)
{
    client *const self = transport->user;
    if (self != NULL) {
        const larder_allocator allocator = self->settings.allocator;
        (void)curl_multi_cleanup(self->multi);
        for (size_t fresh = 0; fresh < 2; fresh++) {
            curl_slist_free_all(self->settings.own_headers[fresh]);
            curl_slist_free_all(self->settings.foreign_headers[fresh]);
        }
        larder_release(&allocator, self->settings.location);
        larder_release(&allocator, self->settings.certificate_file);
        larder_buffer_release(&self->settings.certificates);
        larder_os_condition_destroy(&self->changed);
        larder_os_mutex_destroy(&self->mutex);
        larder_release(&allocator, self);
        curl_global_cleanup();
    }
    *transport = (larder_transport){0};
}
