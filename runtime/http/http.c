/* The transport over one libcurl multi handle, which only one thread may use at a time.
 *
 * A waiting thread sleeps inside libcurl, without the lock, and moves every transfer's bytes. Other
 * waiters sleep until it tells them to look again. A thread that needs the handle wakes it. */
#include <larder/http.h>

#include "../../common/error.h"
#include "../../common/platform/thread.h"
#include "../context/options.h"
#include "answer.h"
#include "request.h"

enum { KEPT_CONNECTIONS = 16 };

typedef struct client {
    larder_allocator allocator;
    larder_site site;
    CURLM *multi;
    larder_os_mutex mutex;
    larder_os_condition changed;
    bool polling;    /* a thread sleeps inside libcurl */
    unsigned wanted; /* threads that wait for it to come out */
} client;

typedef struct exchange {
    larder_answer answer;
    larder_buffer label;
} exchange;

static larder_answer *answer_of(larder_transfer *transfer)
{
    return &((exchange *)transfer)->answer;
}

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

static void move_bytes(client *self)
{
    int count = 0;
    (void)curl_multi_perform(self->multi, &count);
    for (const CURLMsg *message; (message = curl_multi_info_read(self->multi, &count)) != NULL;) {
        char *answer = NULL;
        if (message->msg == CURLMSG_DONE &&
            curl_easy_getinfo(message->easy_handle, CURLINFO_PRIVATE, &answer) == CURLE_OK) {
            larder_answer_end((larder_answer *)(void *)answer, message->data.result);
        }
    }
}

static void release(client *self, exchange *ended)
{
    curl_easy_cleanup(ended->answer.easy);
    larder_buffer_release(&ended->label);
    larder_buffer_release(&ended->answer.body);
    larder_release(&self->allocator, ended);
}

static larder_status begin(client *self, const larder_request *request, exchange *begun,
                           larder_error *error)
{
    larder_answer *const answer = &begun->answer;
    answer->body.allocator = begun->label.allocator = &self->allocator;
    answer->easy = curl_easy_init();
    if (answer->easy == NULL || !larder_answer_listen(answer)) {
        return LARDER_OUT_OF_MEMORY(error, request->name);
    }
    const larder_status status =
        larder_site_ask(&self->site, request, answer->easy, &begun->label, error);
    if (status != LARDER_OK) {
        return status;
    }
    answer->label = begun->label.data;
    answer->request = (larder_request){
        .offset = request->offset, .size = request->size, .from_end = request->from_end};

    enter(self);
    const bool added = curl_multi_add_handle(self->multi, answer->easy) == CURLM_OK;
    move_bytes(self);
    leave(self);
    return added ? LARDER_OK : LARDER_OUT_OF_MEMORY(error, answer->label);
}

static larder_status http_start(void *user, const larder_request *request,
                                larder_transfer **transfer, larder_error *error)
{
    client *const self = user;
    *transfer = NULL;
    exchange *const begun = larder_allocate_zeroed(&self->allocator, sizeof *begun);
    if (begun == NULL) {
        return LARDER_OUT_OF_MEMORY(error, request->name);
    }
    const larder_status status = begin(self, request, begun, error);
    if (status == LARDER_OK) {
        *transfer = (larder_transfer *)begun;
    } else {
        release(self, begun);
    }
    return status;
}

static larder_status http_receive(void *user, larder_transfer *transfer, void *buffer,
                                  size_t capacity, larder_arrival *arrival, larder_error *error)
{
    client *const self = user;
    larder_answer *const answer = answer_of(transfer);
    enter(self);
    if (!larder_answer_has_news(answer)) {
        move_bytes(self);
    }
    const larder_status status = larder_answer_take(answer, buffer, capacity, arrival, error);
    leave(self);
    return status;
}

static bool any_has_news(larder_transfer *const *transfers, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (larder_answer_has_news(answer_of(transfers[i]))) {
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
    (void)curl_multi_remove_handle(self->multi, answer_of(transfer)->easy);
    leave(self);
    release(self, (exchange *)transfer);
}

static larder_status open_client(client *self, const char *url, const larder_http_options *options,
                                 larder_error *error)
{
    self->multi = curl_multi_init();
    if (self->multi == NULL ||
        curl_multi_setopt(self->multi, CURLMOPT_MAXCONNECTS, (long)KEPT_CONNECTIONS) != CURLM_OK) {
        return LARDER_OUT_OF_MEMORY(error, NULL);
    }
    return larder_site_open(&self->site, url, options, error);
}

larder_status larder_http_open(const char *url, const larder_http_options *options,
                               larder_transport *transport, larder_error *error)
{
    *transport = (larder_transport){0};
    larder_http_options chosen;
    larder_status status = larder_copy_options(
        &chosen, sizeof chosen, LARDER_FIRST_SIZE(larder_http_options, allocator), options, error);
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
    self->allocator = *chosen.allocator;
    self->site.allocator = &self->allocator;
    larder_os_mutex_init(&self->mutex);
    larder_os_condition_init(&self->changed);
    *transport = (larder_transport){.struct_size = sizeof *transport,
                                    .start = http_start,
                                    .receive = http_receive,
                                    .wait = http_wait,
                                    .end = http_end,
                                    .user = self};
    status = open_client(self, url, &chosen, error);
    transport->location = self->site.url;
    if (status != LARDER_OK) {
        larder_http_close(transport);
    }
    return status;
}

void larder_http_close(larder_transport *transport)
{
    client *const self = transport->user;
    if (self != NULL) {
        const larder_allocator allocator = self->allocator;
        (void)curl_multi_cleanup(self->multi);
        larder_site_close(&self->site);
        larder_os_condition_destroy(&self->changed);
        larder_os_mutex_destroy(&self->mutex);
        larder_release(&allocator, self);
        curl_global_cleanup();
    }
    *transport = (larder_transport){0};
}
