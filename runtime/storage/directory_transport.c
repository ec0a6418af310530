/* The transport over a directory. Its bytes are always there, so nobody waits for them. */
#include "transport.h"

#include "../../common/error.h"
#include "../../common/memory.h"
#include "../../common/names.h"
#include "../../common/platform/platform.h"

typedef struct served_directory {
    larder_allocator allocator;
    larder_path path;
} served_directory;

typedef struct served_file {
    larder_os_file file;
    larder_span left;
    larder_path path;
} served_file;

static larder_status served_start(void *user, const larder_request *request,
                                  larder_transfer **transfer, larder_error *error)
{
    const served_directory *const self = user;
    const larder_name name = larder_name_of(request->name);
    *transfer = NULL;
    if (name.length > 0 && !larder_is_path(name)) {
        return LARDER_FAIL(error, LARDER_INVALID_ARGUMENT, request->name,
                           "is not a path inside the transport's directory");
    }
    served_file *const served = larder_allocate(&self->allocator, sizeof *served);
    if (served == NULL) {
        return LARDER_OUT_OF_MEMORY(error, request->name);
    }
    served->path = self->path;
    const larder_status status =
        larder_path_descend(&served->path, name)
            ? larder_os_open(served->path.text, &served->file, error)
            : LARDER_FAIL(error, LARDER_OVER_LIMIT, request->name, "its path is too long");
    if (status != LARDER_OK) {
        larder_release(&self->allocator, served);
        return status;
    }
    served->left = larder_request_span(request, served->file.size);
    *transfer = (larder_transfer *)served;
    return LARDER_OK;
}

static larder_status served_receive(void *user, larder_transfer *transfer, void *buffer,
                                    size_t capacity, larder_arrival *arrival, larder_error *error)
{
    (void)user;
    served_file *const served = (served_file *)transfer;
    const uint64_t left = served->left.end - served->left.start;
    const size_t size = larder_least(left, capacity);
    const larder_status status =
        larder_os_read(&served->file, served->path.text, served->left.start, buffer, size, error);
    if (status == LARDER_OK) {
        arrival->size = size;
        arrival->offset = served->left.start;
        arrival->file_size = served->file.size;
        arrival->done = size == left;
        served->left.start += size;
    }
    return status;
}

static void served_wait(void *user, larder_transfer *const *transfers, size_t count,
                        uint32_t milliseconds)
{
    (void)user;
    (void)transfers;
    if (count == 0) {
        larder_transport_sleep(milliseconds);
    }
}

static void served_end(void *user, larder_transfer *transfer)
{
    const served_directory *const self = user;
    larder_os_close(&((served_file *)transfer)->file);
    larder_release(&self->allocator, transfer);
}

larder_status larder_directory_transport_open(const char *directory,
                                              const larder_allocator *allocator,
                                              larder_transport *transport, larder_error *error)
{
    *transport = (larder_transport){0};
    allocator = allocator != NULL ? allocator : &larder_malloc_allocator;
    served_directory *const self = larder_allocate(allocator, sizeof *self);
    if (self == NULL) {
        return LARDER_OUT_OF_MEMORY(error, directory);
    }
    self->allocator = *allocator;
    if (!larder_path_clean(&self->path, larder_name_of(directory))) {
        larder_release(allocator, self);
        return LARDER_FAIL(error, LARDER_OVER_LIMIT, directory, "the path is too long");
    }
    *transport = (larder_transport){.struct_size = sizeof *transport,
                                    .start = served_start,
                                    .receive = served_receive,
                                    .wait = served_wait,
                                    .end = served_end,
                                    .user = self,
                                    .location = self->path.text};
    return LARDER_OK;
}

void larder_directory_transport_close(larder_transport *transport)
{
    served_directory *const self = transport->user;
    if (self != NULL) {
        const larder_allocator allocator = self->allocator;
        larder_release(&allocator, self);
    }
    *transport = (larder_transport){0};
}
