/* Nothing that a server sends may grow without bound: headers, the page of a redirect and the bytes
 * held here each have a limit, and the caller ends a body that is too long.
 *
 * Redirects are followed here, since libcurl would take the game's headers along to any server. */
#include "exchange.h"

#include "../../common/error.h"
#include "../../common/names.h"

#include <stdio.h>
#include <time.h>

enum {
    MOST_HELD = 1024 * 1024, /* then the transfer pauses */
    MOST_HEADER_BYTES = 256 * 1024,
    MOST_REDIRECT_BYTES = 1024 * 1024,
    MOST_REDIRECTS = 8,
    STALL_BYTES_A_SECOND = 100,
    GZIP_FIRST_BYTE = 0x1f
};

#define REFUSE(self, status, ...)                                                                  \
    larder_describe(&(self)->failure, status, (self)->label.data, __VA_ARGS__)
#define SET(self, option, value) (curl_easy_setopt((self)->easy, option, value) == CURLE_OK)

static bool has_failed(const larder_exchange *self)
{
    return self->failure.status != LARDER_OK;
}

/* ---- Headers --------------------------------------------------------------------------------- */

/* Takes `word`, in any case, and the spaces after it. */
static bool take_word(larder_name *line, const char *word)
{
    const larder_name wanted = larder_name_of(word);
    if (line->length < wanted.length ||
        !larder_name_equal_folded((larder_name){line->text, wanted.length}, wanted)) {
        return false;
    }
    *line = larder_name_from(*line, wanted.length);
    while (line->length > 0 && (line->text[0] == ' ' || line->text[0] == '\t')) {
        *line = larder_name_from(*line, 1);
    }
    return true;
}

static bool take_number(larder_name *line, uint64_t *number)
{
    enum { MOST_DIGITS = 18 };
    size_t digits = 0;
    uint64_t value = 0;
    for (; digits < line->length && line->text[digits] >= '0' && line->text[digits] <= '9';
         digits++) {
        value = value * 10 + (uint64_t)(line->text[digits] - '0');
    }
    if (digits == 0 || digits > MOST_DIGITS) {
        return false;
    }
    *line = larder_name_from(*line, digits);
    *number = value;
    return true;
}

/* "bytes FIRST-LAST/SIZE", where a star may stand for the range or for the size. */
static void read_content_range(larder_http_headers *headers, larder_name line)
{
    uint64_t first = 0;
    uint64_t last = 0;
    if (!take_word(&line, "bytes")) {
        return;
    }
    headers->has_range = !take_word(&line, "*") && take_number(&line, &first) &&
                         take_word(&line, "-") && take_number(&line, &last) && first <= last;
    headers->range = (larder_span){first, last + 1};
    if (take_word(&line, "/")) {
        (void)take_number(&line, &headers->file_size);
    }
}

/* Upload tools leave all sorts of words here, such as "aws-chunked", on plain bytes. */
static void read_content_encoding(larder_http_headers *headers, larder_name line)
{
    while (line.length > 0) {
        if (take_word(&line, "gzip")) {
            headers->is_gzip = true;
        } else if (take_word(&line, "br") || take_word(&line, "zstd") ||
                   take_word(&line, "deflate")) {
            headers->is_otherwise_compressed = true;
        } else {
            line = larder_name_from(line, 1);
        }
    }
}

/* Negative if it is no date. */
static time_t read_date(larder_name line)
{
    char text[64] = "";
    memcpy(text, line.text, larder_least(line.length, sizeof text - 1));
    return curl_getdate(text, NULL);
}

// NOLINTNEXTLINE(readability-non-const-parameter): libcurl sets the type
static size_t on_header(char *data, size_t one, size_t size, void *user)
{
    (void)one;
    larder_exchange *const self = user;
    larder_http_headers *const headers = &self->headers;
    self->header_bytes += size;
    if (self->header_bytes > MOST_HEADER_BYTES) {
        REFUSE(self, LARDER_OVER_LIMIT, "the server sends headers without end");
        return 0;
    }
    larder_name line = {data, size};
    if (self->is_judged) {
        return size; /* a trailer */
    }
    if (take_word(&line, "HTTP/")) {
        *headers =
            (larder_http_headers){.length = LARDER_UNKNOWN_SIZE, .file_size = LARDER_UNKNOWN_SIZE};
    } else if (take_word(&line, "Content-Length:")) {
        (void)take_number(&line, &headers->length);
    } else if (take_word(&line, "Content-Range:")) {
        read_content_range(headers, line);
    } else if (take_word(&line, "Content-Encoding:")) {
        read_content_encoding(headers, line);
    } else if (take_word(&line, "Date:")) {
        headers->date = read_date(line);
    } else if (take_word(&line, "Retry-After:") && !take_number(&line, &headers->retry_seconds)) {
        headers->retry_date = read_date(line);
    }
    return size;
}

/* ---- Judging --------------------------------------------------------------------------------- */

static long status_code(const larder_exchange *self)
{
    long code = 0;
    (void)curl_easy_getinfo(self->easy, CURLINFO_RESPONSE_CODE, &code);
    return code;
}

static void accept_whole_file(larder_exchange *self)
{
    self->is_whole_file = true;
    self->headers.file_size = self->headers.length;
    self->coming = (larder_span){0, self->headers.length};
}

static void accept_range(larder_exchange *self)
{
    const larder_http_headers *const headers = &self->headers;
    /* Without a size, only the range itself tells where the file ends. */
    self->coming = larder_request_span(&self->request, headers->file_size != LARDER_UNKNOWN_SIZE
                                                           ? headers->file_size
                                                           : headers->range.end);
    if (!headers->has_range || headers->range.start != self->coming.start ||
        headers->range.end > self->coming.end) {
        REFUSE(self, LARDER_IO_ERROR, "the server sent another range than was asked for");
    }
}

/* A range that starts at or past the end of the file. */
static void accept_nothing(larder_exchange *self)
{
    if (self->headers.file_size == LARDER_UNKNOWN_SIZE) {
        self->coming = (larder_span){self->request.offset, self->request.offset};
        return;
    }
    self->coming = larder_request_span(&self->request, self->headers.file_size);
    if (self->coming.start != self->coming.end) {
        REFUSE(self, LARDER_IO_ERROR, "the server refused a range that lies in the file");
    }
}

/* A date is held against the server's own clock, since the device's may be wrong. */
static uint64_t milliseconds_to_wait(const larder_http_headers *headers)
{
    const time_t now = headers->date > 0 ? headers->date : time(NULL);
    const uint64_t seconds =
        headers->retry_date > now ? (uint64_t)(headers->retry_date - now) : headers->retry_seconds;
    return (uint64_t)larder_least(seconds, LARDER_LONGEST_RETRY_AFTER / 1000) * 1000;
}

static bool is_compressed(const larder_exchange *self, const char *body, size_t size)
{
    return self->headers.is_otherwise_compressed ||
           (self->headers.is_gzip && self->headers.range.start == 0 && size > 0 &&
            body[0] == GZIP_FIRST_BYTE);
}

/* `body` is its first bytes, if it has any. */
static void judge(larder_exchange *self, const char *body, size_t size)
{
    const long code = status_code(self);
    self->is_judged = true;
    if (code == 416) {
        accept_nothing(self);
    } else if (code != 200 && code != 206) {
        const larder_status status = larder_status_of_http(code);
        REFUSE(self, status, "the server answered with HTTP status %ld", code);
        self->retry_after = status == LARDER_UNAVAILABLE ? milliseconds_to_wait(&self->headers) : 0;
    } else if (is_compressed(self, body, size)) {
        REFUSE(
            self, LARDER_IO_ERROR,
            "the server compresses it (Content-Encoding); it must serve these files as they are");
    } else if (code == 200) {
        accept_whole_file(self);
    } else {
        accept_range(self);
    }
}

static larder_status status_of_result(CURLcode result)
{
    switch (result) {
    case CURLE_OUT_OF_MEMORY:
        return LARDER_NO_MEMORY;
#if !CURL_AT_LEAST_VERSION(7, 62, 0)
    case CURLE_SSL_CACERT:
#endif
    case CURLE_PEER_FAILED_VERIFICATION:
        return LARDER_UNTRUSTED;
    case CURLE_UNSUPPORTED_PROTOCOL:
    case CURLE_URL_MALFORMAT:
    case CURLE_SSL_CACERT_BADFILE:
        return LARDER_IO_ERROR;
    default:
        return LARDER_UNAVAILABLE;
    }
}

static void end(larder_exchange *self, CURLcode result)
{
    self->has_ended = true;
    if (result == CURLE_OK && !self->is_judged && !has_failed(self)) {
        judge(self, NULL, 0);
    }
    const bool has_all = self->is_judged && self->coming.start == self->coming.end;
    if (has_failed(self) || has_all) {
        return;
    }
    if (result != CURLE_OK) {
        REFUSE(self, status_of_result(result), "%s",
               self->detail[0] != '\0' ? self->detail : curl_easy_strerror(result));
    } else if (self->coming.end != LARDER_UNKNOWN_SIZE) {
        REFUSE(self, LARDER_UNAVAILABLE, "the server stopped before the end");
    }
}

void larder_exchange_put_off(larder_exchange *exchange, uint64_t milliseconds)
{
    exchange->has_ended = true;
    exchange->retry_after = milliseconds;
    REFUSE(exchange, LARDER_UNAVAILABLE, "the server has asked to be left alone for %u s more",
           (unsigned)((milliseconds + 999) / 1000));
}

/* ---- The body -------------------------------------------------------------------------------- */

// NOLINTNEXTLINE(readability-non-const-parameter): libcurl sets the type
static size_t on_body(char *data, size_t one, size_t size, void *user)
{
    (void)one;
    larder_exchange *const self = user;
    if (!self->is_judged && status_code(self) / 100 == 3) {
        self->redirect_bytes += size;
        if (self->redirect_bytes <= MOST_REDIRECT_BYTES) {
            return size;
        }
        REFUSE(self, LARDER_OVER_LIMIT, "the server sends a redirect without end");
    } else if (!self->is_judged) {
        judge(self, data, size);
    }
    if (has_failed(self)) {
        return 0;
    }
    if (self->body.size >= MOST_HELD) {
        self->is_paused = true;
        return CURL_WRITEFUNC_PAUSE;
    }
    /* Any more ends the transfer. */
    const size_t kept = larder_least(self->coming.end - self->coming.start, size);
    larder_buffer_append(&self->body, data, kept);
    if (self->body.failed) {
        REFUSE(self, LARDER_NO_MEMORY, "out of memory");
        return 0;
    }
    self->coming.start += kept;
    return kept;
}

static larder_status tell_failure(const larder_exchange *self, larder_arrival *arrival,
                                  larder_error *error)
{
    const larder_status status = self->failure.status;
    if (arrival->struct_size == 0 || arrival->struct_size >= sizeof *arrival) {
        arrival->retry_after = self->retry_after;
        arrival->may_be_blocked = status == LARDER_IO_ERROR || status == LARDER_UNTRUSTED;
    }
    if (error != NULL) {
        *error = self->failure;
    }
    return status;
}

larder_status larder_exchange_take(larder_exchange *exchange, void *buffer, size_t capacity,
                                   larder_arrival *arrival, larder_error *error)
{
    const size_t held = exchange->body.size - exchange->taken;
    if (held == 0 && has_failed(exchange)) {
        return tell_failure(exchange, arrival, error);
    }
    arrival->size = held < capacity ? held : capacity;
    arrival->offset = exchange->coming.start - held;
    arrival->file_size = exchange->headers.file_size;
    arrival->whole_file = exchange->is_whole_file;
    arrival->done = exchange->has_ended && arrival->size == held && !has_failed(exchange);
    if (arrival->size > 0) {
        memcpy(buffer, (const char *)exchange->body.data + exchange->taken, arrival->size);
        exchange->taken += arrival->size;
    }
    if (exchange->taken == exchange->body.size) {
        exchange->taken = exchange->body.size = 0;
        if (exchange->is_paused && !exchange->has_ended) {
            exchange->is_paused = false;
            const CURLcode result = curl_easy_pause(exchange->easy, CURLPAUSE_CONT);
            if (result != CURLE_OK) {
                end(exchange, result);
            }
        }
    }
    return LARDER_OK;
}

/* ---- Asking ---------------------------------------------------------------------------------- */

static bool set_range(const larder_exchange *self)
{
    const larder_request *const request = &self->request;
    char range[48];
    const unsigned long long first = request->offset;
    const unsigned long long size = request->size;
    if (size == 0 && first == 0) {
        return true;
    }
    if (request->from_end) {
        (void)snprintf(range, sizeof range, "-%llu", size);
    } else if (size == 0 || size > INT64_MAX - first) {
        (void)snprintf(range, sizeof range, "%llu-", first);
    } else {
        (void)snprintf(range, sizeof range, "%llu-%llu", first, first + size - 1);
    }
    return SET(self, CURLOPT_RANGE, range);
}

/* A libcurl that is built without any such setting has none to undo. */
static bool set_authorities(const larder_exchange *self)
{
    const larder_http_settings *const settings = self->settings;
    if (settings->certificate_file != NULL) {
        (void)SET(self, CURLOPT_CAPATH, NULL);
        return SET(self, CURLOPT_CAINFO, settings->certificate_file);
    }
#if CURL_AT_LEAST_VERSION(7, 77, 0)
    if (settings->certificates.size > 0) {
        const struct curl_blob text = {settings->certificates.data, settings->certificates.size,
                                       CURL_BLOB_NOCOPY};
        (void)SET(self, CURLOPT_CAPATH, NULL);
        return SET(self, CURLOPT_CAINFO_BLOB, &text);
    }
#endif
#if CURL_AT_LEAST_VERSION(7, 71, 0)
    (void)SET(self, CURLOPT_SSL_OPTIONS, (long)CURLSSLOPT_NATIVE_CA);
#endif
    return settings->certificates.size == 0;
}

/* Makes a new handle for `self->url`, so that none of the last URL's credentials stay. */
static void ask(larder_exchange *self, bool is_own_origin)
{
    const larder_http_settings *const settings = self->settings;
    struct curl_slist *const headers =
        (is_own_origin ? settings->own_headers : settings->foreign_headers)[self->request.fresh];
    curl_easy_cleanup(self->easy);
    self->easy = curl_easy_init();
    const bool is_set =
        self->easy != NULL && !self->url.failed && SET(self, CURLOPT_URL, self->url.data) &&
        set_range(self) && SET(self, CURLOPT_HTTPHEADER, headers) &&
        SET(self, CURLOPT_USERAGENT, "larder/" LARDER_VERSION) &&
        SET(self, CURLOPT_CONNECTTIMEOUT, settings->stall_seconds) &&
        SET(self, CURLOPT_LOW_SPEED_TIME, settings->stall_seconds) &&
        SET(self, CURLOPT_LOW_SPEED_LIMIT, (long)STALL_BYTES_A_SECOND) &&
        SET(self, CURLOPT_NOSIGNAL, 1L) && SET(self, CURLOPT_PRIVATE, self) &&
        SET(self, CURLOPT_ERRORBUFFER, self->detail) &&
        SET(self, CURLOPT_HEADERFUNCTION, on_header) && SET(self, CURLOPT_HEADERDATA, self) &&
        SET(self, CURLOPT_WRITEFUNCTION, on_body) && SET(self, CURLOPT_WRITEDATA, self);
    if (!is_set) {
        REFUSE(self, LARDER_NO_MEMORY, "out of memory");
    } else if (!set_authorities(self)) {
        REFUSE(self, LARDER_UNSUPPORTED, "this build of libcurl cannot be given certificates");
    }
}

static void append_name(larder_buffer *text, larder_name name)
{
    if (name.length > 0 && !text->failed) {
        text->size -= ((const char *)text->data)[text->size - 1] == '/';
    }
    for (size_t next = 0; next < name.length && !text->failed;) {
        const larder_name part = larder_part_at(name, next);
        char *const escaped = curl_easy_escape(NULL, part.text, (int)part.length);
        text->failed = escaped == NULL;
        larder_buffer_append_text(text, "/");
        larder_buffer_append_text(text, escaped != NULL ? escaped : "");
        curl_free(escaped);
        next += part.length + 1;
    }
}

larder_status larder_exchange_new(const larder_http_settings *settings,
                                  const larder_request *request, larder_exchange **exchange,
                                  larder_error *error)
{
    const larder_name name = larder_name_of(request->name);
    if (name.length > 0 && !larder_is_path(name)) {
        return LARDER_FAIL(error, LARDER_INVALID_ARGUMENT, request->name,
                           "is not a path below the transport's URL");
    }
    larder_exchange *const self = larder_allocate_zeroed(&settings->allocator, sizeof *self);
    if (self == NULL) {
        return LARDER_OUT_OF_MEMORY(error, request->name);
    }
    self->settings = settings;
    self->request = *request;
    self->request.name = NULL;
    self->label.allocator = self->url.allocator = self->body.allocator = &settings->allocator;

    larder_url_append_public(&self->label, &settings->url);
    append_name(&self->label, name);
    larder_buffer_append(&self->label, "", 1);
    const char *const rest = settings->url.path.text + settings->url.path.length;
    larder_buffer_append(&self->url, settings->location, (size_t)(rest - settings->location));
    append_name(&self->url, name);
    larder_buffer_append(&self->url, rest, strlen(rest) + 1);
    if (self->label.failed) {
        (void)LARDER_OUT_OF_MEMORY(&self->failure, request->name);
    } else {
        ask(self, true);
    }
    const larder_status status = self->failure.status;
    if (status != LARDER_OK) {
        (void)tell_failure(self, &(larder_arrival){0}, error);
        larder_exchange_free(self);
        return status;
    }
    *exchange = self;
    return LARDER_OK;
}

void larder_exchange_free(larder_exchange *exchange)
{
    curl_easy_cleanup(exchange->easy);
    larder_buffer_release(&exchange->label);
    larder_buffer_release(&exchange->url);
    larder_buffer_release(&exchange->body);
    larder_release(&exchange->settings->allocator, exchange);
}

/* ---- Redirects ------------------------------------------------------------------------------- */

static void follow(larder_exchange *self, const char *location)
{
    const char *const last = self->url.data;
    const larder_url own = self->settings->url;
    const larder_url target = larder_url_split(location);
    if (self->redirects++ == MOST_REDIRECTS) {
        REFUSE(self, LARDER_IO_ERROR, "the server redirects it over %d times", MOST_REDIRECTS);
    } else if (!larder_may_redirect(last, location)) {
        REFUSE(self, LARDER_IO_ERROR, "the server redirects it to a less secure URL (%.*s:)",
               (int)target.scheme.length, target.scheme.text);
    } else {
        /* Secrets go only to the root that the game gave, however libcurl reads the server's. */
        const bool is_own_origin = larder_same_origin(&own, &target);
        const larder_name root = is_own_origin ? own.root : target.root;
        self->url.size = 0;
        larder_buffer_append(&self->url, root.text, root.length);
        larder_buffer_append(&self->url, target.path.text, strlen(target.path.text) + 1);
        ask(self, is_own_origin);
    }
}

bool larder_exchange_finish(larder_exchange *exchange, CURLcode result)
{
    char *location = NULL;
    if (result == CURLE_OK && !exchange->is_judged &&
        curl_easy_getinfo(exchange->easy, CURLINFO_REDIRECT_URL, &location) == CURLE_OK &&
        location != NULL) {
        follow(exchange, location);
        if (!has_failed(exchange)) {
            return true;
        }
    }
    end(exchange, result);
    return false;
}
