/* The linker puts the wrappers between the runtime and the platform. */
#define _DEFAULT_SOURCE // NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
#include "world.h"

#include "common/error.h"
#include "common/hash.h"
#include "common/platform/append.h"
#include "common/platform/thread.h"
#include "support/random.h"

#include <dirent.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

uint64_t random_state;
simulated_device device;

size_t pick(size_t bound)
{
    return random_below(&random_state, bound);
}

const char *format(const char *pattern, ...)
{
    static char texts[16][PATH_SIZE];
    static size_t next;
    char *const text = texts[next++ % 16];
    va_list arguments;
    va_start(arguments, pattern);
    (void)vsnprintf(text, PATH_SIZE, pattern, arguments);
    va_end(arguments);
    return text;
}

/* ---- The device ------------------------------------------------------------------------------ */

#define WRAP(name) __typeof__(name) __real_##name, __wrap_##name

int larder_posix_flush(int descriptor);

WRAP(larder_posix_flush);
WRAP(larder_os_milliseconds);
WRAP(larder_os_open_to_append);
WRAP(larder_os_append);
WRAP(larder_os_truncate);
WRAP(larder_os_draft_begin);
WRAP(larder_os_draft_write);
WRAP(larder_os_draft_commit);
WRAP(larder_os_make_directories);
WRAP(larder_os_rename);
WRAP(larder_os_remove);
WRAP(larder_os_remove_tree);

int __wrap_larder_posix_flush(int descriptor)
{
    (void)descriptor;
    return 0;
}

/* A poll's share of a frame is then a step or two, the same on every machine. */
uint64_t __wrap_larder_os_milliseconds(void)
{
    return ++device.clock;
}

static bool refuses(bool needs_room)
{
    if (device.kill_in > 0 && --device.kill_in == 0) {
        device.is_killed = true;
    }
    return device.is_killed || (device.is_full && needs_room);
}

static bool is_absent(const char *path)
{
    larder_os_info info;
    return device.is_full && larder_os_stat(path, &info, NULL) != LARDER_OK;
}

#define UNLESS_REFUSED(needs_room, call)                                                           \
    (refuses(needs_room) ? LARDER_FAIL(error, LARDER_DISK_FULL, NULL, "the disk is full") : (call))

larder_status __wrap_larder_os_open_to_append(const char *path, larder_os_file *file,
                                              larder_error *error)
{
    return UNLESS_REFUSED(is_absent(path), __real_larder_os_open_to_append(path, file, error));
}

larder_status __wrap_larder_os_append(larder_os_file *file, const char *label, const void *data,
                                      size_t size, larder_error *error)
{
    const size_t half = size / 2;
    const larder_status status =
        UNLESS_REFUSED(size > 0, __real_larder_os_append(file, label, data, half, error));
    return status != LARDER_OK
               ? status
               : UNLESS_REFUSED(false,
                                __real_larder_os_append(file, label, (const char *)data + half,
                                                        size - half, error));
}

larder_status __wrap_larder_os_truncate(larder_os_file *file, const char *label, uint64_t size,
                                        larder_error *error)
{
    return UNLESS_REFUSED(false, __real_larder_os_truncate(file, label, size, error));
}

larder_status __wrap_larder_os_draft_begin(larder_os_draft *draft, const char *target,
                                           unsigned flags, larder_error *error)
{
    return UNLESS_REFUSED(true, __real_larder_os_draft_begin(draft, target, flags, error));
}

larder_status __wrap_larder_os_draft_write(larder_os_draft *draft, const void *data, size_t size,
                                           larder_error *error)
{
    return UNLESS_REFUSED(true, __real_larder_os_draft_write(draft, data, size, error));
}

larder_status __wrap_larder_os_draft_commit(larder_os_draft *draft, larder_error *error)
{
    if (refuses(true)) {
        larder_os_draft_discard(draft);
        return LARDER_FAIL(error, LARDER_DISK_FULL, NULL, "the disk is full");
    }
    return __real_larder_os_draft_commit(draft, error);
}

larder_status __wrap_larder_os_make_directories(const char *path, larder_error *error)
{
    return UNLESS_REFUSED(is_absent(path), __real_larder_os_make_directories(path, error));
}

larder_status __wrap_larder_os_rename(const char *from, const char *to, larder_error *error)
{
    return UNLESS_REFUSED(false, __real_larder_os_rename(from, to, error));
}

larder_status __wrap_larder_os_remove(const char *path, larder_error *error)
{
    return UNLESS_REFUSED(false, __real_larder_os_remove(path, error));
}

larder_status __wrap_larder_os_remove_tree(const char *path, larder_error *error)
{
    return UNLESS_REFUSED(false, __real_larder_os_remove_tree(path, error));
}

/* ---- Files ----------------------------------------------------------------------------------- */

static void require(bool holds, const char *path)
{
    if (!holds) {
        perror(path);
        abort();
    }
}

larder_bytes read_whole(const char *path)
{
    larder_os_file file;
    if (larder_os_open(path, &file, NULL) != LARDER_OK) {
        return (larder_bytes){0};
    }
    const larder_bytes bytes = {calloc((size_t)file.size + 1, 1), (size_t)file.size};
    require(bytes.data != NULL &&
                larder_os_read(&file, path, 0, bytes.data, bytes.size, NULL) == LARDER_OK,
            path);
    larder_os_close(&file);
    return bytes;
}

larder_bytes fixture(const char *name)
{
    enum { SLOTS = 4096 };
    static struct {
        uint64_t key;
        larder_bytes bytes;
    } slots[SLOTS];
    const uint64_t key = larder_hash64(name, strlen(name));
    size_t at = key % SLOTS;
    while (slots[at].key != 0 && slots[at].key != key) {
        at = (at + 1) % SLOTS;
    }
    if (slots[at].key == 0) {
        slots[at].key = key;
        slots[at].bytes = read_whole(format("fixtures/%s", name));
    }
    return slots[at].bytes;
}

void write_whole(const char *path, const void *data, size_t size)
{
    const char *const parent = format("%.*s", (int)(strrchr(path, '/') - path), path);
    require(__real_larder_os_make_directories(parent, NULL) == LARDER_OK, parent);
    FILE *const file = fopen(path, "wb");
    require(file != NULL && fwrite(data, 1, size, file) == size && fclose(file) == 0, path);
}

void remove_all(const char *path)
{
    (void)__real_larder_os_remove_tree(path, NULL);
}

void list_files(const char *directory, path_list *list)
{
    struct dirent **entries;
    const int count = scandir(directory, &entries, NULL, alphasort);
    for (int i = 0; i < count; i++) {
        char path[PATH_SIZE];
        (void)snprintf(path, sizeof path, "%.200s/%s", directory, entries[i]->d_name);
        if (entries[i]->d_type == DT_DIR && entries[i]->d_name[0] != '.') {
            list_files(path, list);
        } else if (entries[i]->d_type != DT_DIR && list->count < LARDER_COUNT(list->paths)) {
            memcpy(list->paths[list->count++], path, sizeof path);
        }
        free(entries[i]);
    }
    if (count >= 0) {
        free(entries);
    }
}

/* ---- Hosts ----------------------------------------------------------------------------------- */

typedef enum mishap {
    NO_MISHAP,
    MISSING,
    FORBIDDEN,
    FLIPPED,
    SHORT,
    WEB_PAGE,
    CUT,
    MISHAPS
} mishap;

struct larder_transfer {
    larder_bytes file;
    size_t offset;
    mishap mishap;
    size_t trouble_at;
};

static larder_bytes published_file(const simulated_host *host, int release, const char *name)
{
    return fixture(format("%s-%s-%d/%s", host->line, host->history, release, name));
}

/* Whether it is the newest whole pack or its loose files, or else the manifest. */
static bool is_way_of_last_resort(const simulated_host *host, const char *name)
{
    enum { AT_PACK_HASH = 120, AT_LOOSE_HASH = 144 };
    const char *const manifest = published_file(host, host->published, "manifest.lman").data;
    char pack[LARDER_HASH_HEX_SIZE];
    char loose[LARDER_HASH_HEX_SIZE];
    larder_hash_hex((const larder_hash *)(manifest + AT_PACK_HASH), pack);
    larder_hash_hex((const larder_hash *)(manifest + AT_LOOSE_HASH), loose);
    return strstr(name, ".lman") != NULL || strstr(name, pack) != NULL ||
           strstr(name, loose) != NULL;
}

static larder_status start(void *user, const larder_request *request, larder_transfer **transfer,
                           larder_error *error)
{
    (void)error;
    const simulated_host *const host = user;
    const int release = host->published > host->lag ? host->published - host->lag : 1;
    larder_transfer answer = {.file = published_file(host, release, request->name),
                              .offset = (size_t)request->offset};
    /* The keys are new in each run, and so are the names, but not the sizes. */
    uint64_t fate = host->lost_deltas + answer.file.size;
    if (host->lost_deltas != 0 && !is_way_of_last_resort(host, request->name)) {
        answer.mishap = (mishap)random_below(&fate, MISHAPS);
    } else if (pick(16) < host->trouble) {
        answer.mishap = (mishap)pick(MISHAPS);
        fate = pick(SIZE_MAX);
    }
    answer.mishap = answer.file.data == NULL ? MISSING : answer.mishap;
    answer.trouble_at = random_below(&fate, answer.file.size + (answer.file.size == 0));
    if (answer.mishap == SHORT) {
        answer.file.size = answer.trouble_at;
    } else if (answer.mishap == WEB_PAGE) {
        static char page[] = "<html>Log in</html>";
        answer = (larder_transfer){.file = {page, sizeof page}};
    }
    answer.offset = larder_least(answer.offset, answer.file.size);
    *transfer = malloc(sizeof answer);
    require(*transfer != NULL, request->name);
    **transfer = answer;
    return LARDER_OK;
}

static larder_status receive(void *user, larder_transfer *transfer, void *buffer, size_t capacity,
                             larder_arrival *arrival, larder_error *error)
{
    (void)user;
    (void)error;
    const size_t end = transfer->mishap == CUT ? transfer->trouble_at : transfer->file.size;
    if (transfer->mishap == MISSING || transfer->mishap == FORBIDDEN) {
        return transfer->mishap == MISSING ? LARDER_NOT_FOUND : LARDER_IO_ERROR;
    }
    if (transfer->mishap == CUT && transfer->offset >= end) {
        return LARDER_UNAVAILABLE;
    }
    const size_t size = larder_least(end - transfer->offset, larder_least(capacity, 3000));
    memcpy(buffer, transfer->file.data + transfer->offset, size);
    if (transfer->mishap == FLIPPED && transfer->trouble_at - transfer->offset < size) {
        ((char *)buffer)[transfer->trouble_at - transfer->offset] ^= 1;
    }
    arrival->size = size;
    arrival->offset = transfer->offset;
    arrival->file_size = transfer->file.size;
    transfer->offset += size;
    arrival->done = transfer->offset == transfer->file.size;
    return LARDER_OK;
}

static void end(void *user, larder_transfer *transfer)
{
    (void)user;
    free(transfer);
}

larder_transport transport_to(simulated_host *host)
{
    return (larder_transport){.struct_size = sizeof(larder_transport),
                              .start = start,
                              .receive = receive,
                              .end = end,
                              .user = host};
}
