/* Downloading with retries. No server can keep it going for ever: the size is known or bounded, and
 * only a new byte of a file earns new tries. */
#include "downloader.h"

#include "../../common/error.h"
#include "../../common/platform/append.h"
#include "../../common/platform/thread.h"
#include "../storage/transport.h"

#include <string.h>

enum {
    MOST_AT_ONCE = 256 * 1024,
    LONGEST_PAUSE = 60 * 1000 /* a server that asks for more is left until a later check */
};

/* ---- Beginning and ending -------------------------------------------------------------------- */

static void end_transfer(larder_downloader *self)
{
    if (self->transfer != NULL) {
        self->transport.end(self->transport.user, self->transfer);
        self->transfer = NULL;
    }
}

void larder_download_stop(larder_downloader *downloader)
{
    end_transfer(downloader);
    if (downloader->has_file) {
        larder_os_close(&downloader->file);
    }
    downloader->has_file = downloader->is_copy = downloader->was_wrong = downloader->has_grown =
        false;
    downloader->have = downloader->hashed = downloader->failures = 0;
    downloader->blame = LARDER_BLAME_DEVICE;
}

static void begin(larder_downloader *self, const larder_published *file, larder_published_kind kind)
{
    larder_download_stop(self);
    larder_published_name(file, kind, self->name);
    larder_hasher_begin(&self->hasher);
    self->wanted = *file;
    self->is_manifest = false;
    self->bytes.size = 0;
}

void larder_download_history(larder_downloader *downloader, const larder_published *history)
{
    begin(downloader, history, LARDER_PUBLISHED_HISTORY);
}

void larder_download_manifest(larder_downloader *downloader)
{
    larder_download_history(downloader, &(larder_published){.size = LARDER_MAX_MANIFEST});
    memcpy(downloader->name, LARDER_MANIFEST_NAME, sizeof LARDER_MANIFEST_NAME);
    downloader->is_manifest = true;
}

larder_status larder_download_file(larder_downloader *downloader, const larder_published *file,
                                   const larder_path *path, bool durable, larder_error *error)
{
    begin(downloader, file, LARDER_PUBLISHED_PACK);
    downloader->path = *path;
    downloader->is_durable = durable;
    const larder_status status = larder_os_open_to_append(path->text, &downloader->file, error);
    downloader->has_file = status == LARDER_OK;
    if (status == LARDER_OK && downloader->file.size > file->size) {
        return larder_os_truncate(&downloader->file, path->text, 0, error);
    }
    downloader->have = status == LARDER_OK ? downloader->file.size : 0;
    return status;
}

static larder_status wrong_copy(larder_downloader *self, larder_error *error)
{
    self->blame = LARDER_BLAME_COPY;
    return LARDER_FAIL(error, LARDER_DAMAGED, self->path.text, "is damaged");
}

larder_status larder_download_check_copy(larder_downloader *downloader,
                                         const larder_published *file, const larder_path *path,
                                         larder_error *error)
{
    begin(downloader, file, LARDER_PUBLISHED_PACK);
    downloader->path = *path;
    downloader->is_copy = true;
    downloader->is_durable = false;
    downloader->have = file->size;
    const larder_status status = larder_os_open(path->text, &downloader->file, error);
    downloader->has_file = status == LARDER_OK;
    return status;
}

/* ---- Requests -------------------------------------------------------------------------------- */

bool larder_download_again(larder_downloader *downloader)
{
    const bool is_first = !downloader->was_wrong;
    larder_hasher_begin(&downloader->hasher);
    downloader->have = downloader->hashed = downloader->bytes.size = 0;
    downloader->was_wrong = true;
    downloader->blame = is_first ? LARDER_BLAME_DEVICE : LARDER_BLAME_HOST;
    return is_first;
}

static larder_status ask(larder_downloader *self, larder_error *error)
{
    if (self->is_manifest) {
        self->have = self->bytes.size = 0;
    }
    const larder_request request = {
        .name = self->name, .offset = self->have, .fresh = self->is_manifest || self->was_wrong};
    return larder_transport_start(&self->transport, request, self->name, &self->transfer, error);
}

/* Finds a wrong answer out before it spoils what has been fetched. */
static larder_status judge(const larder_downloader *self, const larder_arrival *arrival,
                           const uint8_t *data, larder_error *error)
{
    const uint8_t first_byte = self->has_file ? 'P' : (uint8_t)LARDER_MANIFEST_MAGIC[0];
    if (arrival->size > 0 && arrival->offset == 0 && data[0] != first_byte) {
        return LARDER_FAIL(error, LARDER_UNAVAILABLE, self->name,
                           "the server sent something else, such as a web page to log in on");
    }
    if (!self->is_manifest && arrival->file_size != LARDER_UNKNOWN_SIZE &&
        arrival->file_size != self->wanted.size) {
        return LARDER_FAIL(error, LARDER_UNAVAILABLE, self->name,
                           "the server has %llu bytes of it, and the manifest says %llu",
                           (unsigned long long)arrival->file_size,
                           (unsigned long long)self->wanted.size);
    }
    if (arrival->offset > self->have || arrival->size > MOST_AT_ONCE) {
        return LARDER_FAIL(error, LARDER_IO_ERROR, self->name,
                           "the transport gave other bytes than were asked for");
    }
    return LARDER_OK;
}

/* Leaves the new bytes at the start of `room`. A server that ignores ranges repeats the others. */
static larder_status receive(larder_downloader *self, uint8_t *room, size_t *size, bool *is_last,
                             larder_error *error)
{
    larder_arrival arrival;
    larder_status status = larder_transport_receive(&self->transport, self->transfer, self->name,
                                                    room, MOST_AT_ONCE, &arrival, error);
    if (status != LARDER_OK) {
        self->retry_at = larder_os_milliseconds() + arrival.retry_after;
        return status;
    }
    self->is_waiting = arrival.size == 0 && !arrival.done;
    self->received += arrival.size;
    status = self->is_waiting ? LARDER_OK : judge(self, &arrival, room, error);
    if (status != LARDER_OK || self->is_waiting) {
        self->blame = status != LARDER_OK ? LARDER_BLAME_HOST : self->blame;
        return status;
    }
    const uint64_t repeated = self->have - arrival.offset;
    if (repeated < arrival.size) {
        *size = larder_least(self->wanted.size - self->have, arrival.size - (size_t)repeated);
        memmove(room, room + repeated, *size);
    }
    *is_last = self->have + *size == self->wanted.size || (self->is_manifest && arrival.done);
    return arrival.done && !*is_last ? LARDER_FAIL(error, LARDER_UNAVAILABLE, self->name,
                                                   "the server stopped before the end")
                                     : LARDER_OK;
}

static bool is_left_alone(const larder_downloader *self)
{
    return self->retry_at > larder_os_milliseconds() + LONGEST_PAUSE;
}

/* LARDER_OK if there is to be another try. */
static larder_status after_failure(larder_downloader *self, larder_status status)
{
    end_transfer(self);
    if (status == LARDER_UNAVAILABLE && !is_left_alone(self) && ++self->failures < self->tries) {
        const uint64_t time = larder_os_milliseconds() + larder_retry_delay(self->failures);
        self->retry_at = time > self->retry_at ? time : self->retry_at;
        self->blame = LARDER_BLAME_DEVICE;
        return LARDER_OK;
    }
    if (status != LARDER_NO_MEMORY && self->blame != LARDER_BLAME_HOST) {
        self->blame = status == LARDER_NOT_FOUND ? LARDER_BLAME_HOST : LARDER_BLAME_NETWORK;
    }
    return status;
}

/* ---- Steps ----------------------------------------------------------------------------------- */

static larder_status keep(larder_downloader *self, const uint8_t *data, size_t size,
                          larder_error *error)
{
    self->have += size;
    self->has_grown = true;
    self->failures = self->is_manifest ? self->failures : 0;
    if (!self->has_file) {
        self->bytes.size += size;
        return LARDER_OK;
    }
    larder_hasher_add(&self->hasher, data, size);
    self->hashed += size;
    return larder_os_append(&self->file, self->path.text, data, size, error);
}

/* A power cut may have put anything in what an earlier run left. */
static larder_status hash_earlier_bytes(larder_downloader *self, uint8_t *room, larder_error *error)
{
    const size_t size = larder_least(self->have - self->hashed, MOST_AT_ONCE);
    const larder_status status =
        larder_os_read(&self->file, self->path.text, self->hashed, room, size, error);
    if (status == LARDER_OK) {
        larder_hasher_add(&self->hasher, room, size);
        self->hashed += size;
    }
    return status;
}

static larder_status conclude_file(larder_downloader *self, bool *finished, larder_error *error)
{
    const larder_hash hash = larder_hasher_end(&self->hasher);
    if (larder_hash_equal(&hash, &self->wanted.hash)) {
        const larder_status status =
            self->is_durable ? larder_os_flush(&self->file, self->path.text, error) : LARDER_OK;
        *finished = status == LARDER_OK;
        return status;
    }
    if (self->is_copy) {
        return wrong_copy(self, error);
    }
    const larder_status status = larder_os_truncate(&self->file, self->path.text, 0, error);
    return status != LARDER_OK || larder_download_again(self)
               ? status
               : LARDER_FAIL(error, LARDER_DAMAGED, self->name,
                             "the server's copy is not the file that the manifest names");
}

static larder_status step_transfer(larder_downloader *self, uint8_t *room, bool *finished,
                                   larder_error *error)
{
    size_t size = 0;
    bool is_last = false;
    larder_status status = LARDER_OK;
    if (self->transfer != NULL) {
        status = receive(self, room, &size, &is_last, error);
    } else if (is_left_alone(self)) {
        status = LARDER_FAIL(error, LARDER_UNAVAILABLE, self->name,
                             "the server has asked to be left alone for a while");
    } else if (larder_os_milliseconds() < self->retry_at) {
        self->is_waiting = true;
    } else {
        status = ask(self, error);
    }
    const larder_status kept = size > 0 ? keep(self, room, size, error) : LARDER_OK;
    if (is_last) {
        end_transfer(self);
        *finished = !self->has_file;
    }
    return kept == LARDER_OK && status != LARDER_OK ? after_failure(self, status) : kept;
}

larder_status larder_download_step(larder_downloader *downloader, bool *finished,
                                   larder_error *error)
{
    larder_buffer *const bytes = &downloader->bytes;
    if (!larder_buffer_reserve(bytes, MOST_AT_ONCE)) {
        larder_buffer_release(bytes);
        return LARDER_OUT_OF_MEMORY(error, downloader->name);
    }
    uint8_t *const room = (uint8_t *)bytes->data + bytes->size;
    if (downloader->is_copy && downloader->file.size != downloader->wanted.size) {
        return wrong_copy(downloader, error);
    }
    if (downloader->has_file && downloader->hashed < downloader->have) {
        return hash_earlier_bytes(downloader, room, error);
    }
    return downloader->has_file && downloader->have == downloader->wanted.size
               ? conclude_file(downloader, finished, error)
               : step_transfer(downloader, room, finished, error);
}
