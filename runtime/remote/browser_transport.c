/* A transport on the browser's fetch. */
#include <larder/remote.h>

#include "../../common/error.h"
#include "../storage/transport.h"

#if defined(__EMSCRIPTEN__)

#include <emscripten.h>
#include <string.h>

/* What larder_js_fetch_receive tells, as doubles: JavaScript's numbers hold any file's size. */
enum {
    TOLD_SIZE,
    TOLD_OFFSET,
    TOLD_FILE_SIZE,
    TOLD_WHOLE,
    TOLD_DONE,
    TOLD_RETRY_AFTER,
    TOLD_COUNT
};

/* Transports and transfers are numbers in one table. A failure is an HTTP status, or one of these.
 */
enum { NO_CONNECTION = 1, NO_CONTENT_RANGE = 2 };

typedef struct browser_site {
    int number;
    char location[];
} browser_site;

// clang-format off
EM_JS(int, larder_js_fetch_open, (const char *url, size_t length), {
    const all = Module.larderFetches = Module.larderFetches || {
        last: 0,
        items: new Map(),
        add: item => (all.items.set(++all.last, item), all.last),
        text: (start, size) => new TextDecoder().decode(HEAPU8.slice(start >>> 0, (start >>> 0) + size))
    };
    try {
        const page = globalThis.document ? document.baseURI : globalThis.location && location.href;
        return all.add(new URL(all.text(url, length) || ".", page));
    } catch (error) {
        return 0;
    }
})

/* Copies as much as fits, and gives the length. The page's own origin is left out: it is trusted as
 * far as the page's code is, and has storage of its own. */
EM_JS(size_t, larder_js_fetch_location, (int id, char *buffer, size_t capacity), {
    const url = Module.larderFetches.items.get(id);
    const isOwn = globalThis.location && location.origin == url.origin;
    const text = new TextEncoder().encode(isOwn ? url.pathname + url.search : url.href);
    HEAPU8.set(text.subarray(0, capacity), buffer >>> 0);
    return text.length;
})

EM_JS(int, larder_js_fetch_start, (int id, const char *name, size_t length, double offset, double size, bool from_end), {
    const all = Module.larderFetches;
    const site = all.items.get(id);
    const url = new URL(site);
    if (length) {
        const path = all.text(name, length).split("/").map(encodeURIComponent).join("/");
        url.pathname += (url.pathname.endsWith("/") ? "" : "/") + path;
    }
    const range = from_end ? "-" + size : offset + "-" + (size ? offset + size - 1 : "");
    const transfer = {site, url, chunks: [], offset: 0, fileSize: -1, stopper: new AbortController()};
    /* Only the time without bytes counts, so a tab that is not being drawn loses nothing. */
    const watch = async promise => {
        const timer = setTimeout(() => transfer.stopper.abort(), 20000);
        return promise.finally(() => clearTimeout(timer));
    };
    const run = async () => {
        if (performance.now() < site.quietUntil) return 429;
        /* The HTTP cache would keep a second copy, and makes ranges of one URL take turns. */
        const response = await watch(fetch(url, {
            headers: offset || size ? {Range: "bytes=" + range} : {},
            cache: "no-store",
            signal: transfer.stopper.signal
        }));
        const numbers = (response.headers.get("Content-Range") || "").match(/[0-9]+|[*]/g) || [];
        if (response.status == 416) return;
        if (response.status != 200 && response.status != 206) {
            const asked = response.headers.get("Retry-After") || "0";
            const now = Date.parse(response.headers.get("Date")) || Date.now();
            const pause = isNaN(asked) ? Date.parse(asked) - now : asked * 1000;
            if (pause > 0) site.quietUntil = performance.now() + Math.min(pause, 3600000);
            return response.status;
        }
        if (response.status == 206 && numbers.length != 3) return 2;
        transfer.whole = response.status == 200;
        if (!transfer.whole) {
            transfer.offset = Number(numbers[0]);
            transfer.fileSize = numbers[2] == "*" ? -1 : Number(numbers[2]);
        }
        const reader = response.body.getReader();
        for (let next; !(next = await watch(reader.read())).done;) {
            /* A server that sends without end is held back until Larder has looked. */
            if (transfer.chunks.push(next.value) >= 256) {
                await new Promise(resume => transfer.resume = resume);
            }
        }
    };
    run().catch(() => 1).then(failure => Object.assign(transfer, {failure, ended: true}));
    return all.add(transfer);
})

EM_JS(int, larder_js_fetch_receive, (int id, uint8_t *buffer, size_t capacity, double *told), {
    const transfer = Module.larderFetches.items.get(id);
    let size = 0;
    while (transfer.chunks.length && size < capacity) {
        const chunk = transfer.chunks.shift();
        const part = chunk.subarray(0, capacity - size);
        HEAPU8.set(part, (buffer >>> 0) + size);
        size += part.length;
        if (part.length < chunk.length) transfer.chunks.unshift(chunk.subarray(part.length));
    }
    if (transfer.resume && transfer.chunks.length < 256) transfer.resume();
    const done = transfer.ended && !transfer.chunks.length && !transfer.failure;
    const pause = Math.max(Math.ceil(transfer.site.quietUntil - performance.now()) || 0, 0);
    HEAPF64.set([size, transfer.offset, transfer.fileSize, +!!transfer.whole, +!!done, pause], told >>> 3);
    transfer.offset += size;
    return !size && transfer.failure || 0;
})

/* Without its query, which may be a secret. It is cut to fit, and the buffer is zeroes. */
EM_JS(void, larder_js_fetch_url, (int id, char *buffer, size_t capacity), {
    const url = Module.larderFetches.items.get(id).url;
    HEAPU8.set(new TextEncoder().encode(url.origin + url.pathname).subarray(0, capacity), buffer >>> 0);
})

EM_JS(void, larder_js_fetch_end, (int id), {
    const item = Module.larderFetches.items.get(id);
    if (item.stopper && !item.ended) item.stopper.abort();
    Module.larderFetches.items.delete(id);
})
// clang-format on

static int number_of(const void *handle)
{
    return (int)(intptr_t)handle;
}

static void *handle_of(int number)
{
    return (void *)(intptr_t)number; // NOLINT(performance-no-int-to-ptr)
}

static larder_status start_fetch(void *user, const larder_request *request,
                                 larder_transfer **transfer, larder_error *error)
{
    (void)error;
    *transfer = handle_of(larder_js_fetch_start(((const browser_site *)user)->number, request->name,
                                                strlen(request->name), (double)request->offset,
                                                (double)request->size, request->from_end));
    return LARDER_OK;
}

static larder_status describe_failure(larder_transfer *transfer, int code, larder_error *error)
{
    char url[sizeof error->file] = "";
    larder_js_fetch_url(number_of(transfer), url, sizeof url - 1);
    if (code == NO_CONNECTION) {
        return LARDER_FAIL(error, LARDER_UNAVAILABLE, url,
                           "it cannot be fetched: there is no connection, or CORS forbids it");
    }
    if (code == NO_CONTENT_RANGE) {
        return LARDER_FAIL(error, LARDER_IO_ERROR, url,
                           "the answer has no Content-Range that the page may read; a server of "
                           "another origin must list it in Access-Control-Expose-Headers");
    }
    const larder_status status = larder_status_of_http(code);
    return LARDER_FAIL(error, status, url, "the server answered %d", code);
}

static larder_status receive_fetch(void *user, larder_transfer *transfer, void *buffer,
                                   size_t capacity, larder_arrival *arrival, larder_error *error)
{
    (void)user;
    double told[TOLD_COUNT];
    const int failure = larder_js_fetch_receive(number_of(transfer), buffer, capacity, told);
    if (failure != 0) {
        const larder_status status = describe_failure(transfer, failure, error);
        if (arrival->struct_size == 0 || arrival->struct_size >= sizeof *arrival) {
            arrival->retry_after = (uint64_t)told[TOLD_RETRY_AFTER];
            arrival->may_be_blocked = status == LARDER_IO_ERROR;
        }
        return status;
    }
    const double most = 0x1p53; /* the server chose these numbers */
    const double file_size = told[TOLD_FILE_SIZE];
    arrival->size = (size_t)told[TOLD_SIZE];
    arrival->offset = (uint64_t)(told[TOLD_OFFSET] < most ? told[TOLD_OFFSET] : most);
    arrival->file_size =
        file_size >= 0 && file_size < most ? (uint64_t)file_size : LARDER_UNKNOWN_SIZE;
    arrival->whole_file = told[TOLD_WHOLE] != 0;
    arrival->done = told[TOLD_DONE] != 0;
    return LARDER_OK;
}

static void end_fetch(void *user, larder_transfer *transfer)
{
    (void)user;
    larder_js_fetch_end(number_of(transfer));
}

larder_status larder_fetch_open(const char *url, larder_transport *transport, larder_error *error)
{
    *transport = (larder_transport){0};
    const int number = url != NULL ? larder_js_fetch_open(url, strlen(url)) : 0;
    if (number == 0) {
        return LARDER_FAIL(error, LARDER_INVALID_ARGUMENT, url, "it is not a URL");
    }
    const size_t length = larder_js_fetch_location(number, NULL, 0);
    browser_site *const site =
        larder_allocate_zeroed(&larder_malloc_allocator, sizeof *site + length + 1);
    if (site == NULL) {
        larder_js_fetch_end(number);
        return LARDER_OUT_OF_MEMORY(error, NULL);
    }
    site->number = number;
    (void)larder_js_fetch_location(number, site->location, length);
    *transport = (larder_transport){.struct_size = sizeof *transport,
                                    .start = start_fetch,
                                    .receive = receive_fetch,
                                    .end = end_fetch,
                                    .user = site,
                                    .location = site->location};
    return LARDER_OK;
}

void larder_fetch_close(larder_transport *transport)
{
    browser_site *const site = transport->user;
    if (site != NULL) {
        larder_js_fetch_end(site->number);
        larder_release(&larder_malloc_allocator, site);
    }
    *transport = (larder_transport){0};
}

#endif
