/* Opening, reading and mapping files on POSIX systems. */
#include "posix.h"

#if !defined(_WIN32)

#include <limits.h>
#include <sys/mman.h>

/* A 32-bit game needs most of its addresses for itself. */
#if defined(__EMSCRIPTEN__)
#define MAX_MAPPING 0 /* its mmap copies the whole range into the heap */
#elif SIZE_MAX > UINT32_MAX
#define MAX_MAPPING (UINT64_C(1) << 62)
#else
#define MAX_MAPPING (UINT64_C(1) << 30)
#endif

static int64_t modified_time(const struct stat *facts)
{
    return larder_os_time(facts->st_mtim.tv_sec, facts->st_mtim.tv_nsec);
}

/* Takes the descriptor over, and closes it on a failure. */
static larder_status take_file(int descriptor, const char *label, larder_os_file *file,
                               larder_error *error)
{
    struct stat facts;
    larder_status status = LARDER_OK;
    if (fstat(descriptor, &facts) != 0) {
        status = larder_posix_fail(error, errno, label, "open it");
    } else if (!S_ISREG(facts.st_mode)) {
        status = LARDER_FAIL(error, LARDER_NOT_FOUND, label, "%s",
                             S_ISDIR(facts.st_mode) ? "a directory, not a file" : "not a file");
    }
    if (status != LARDER_OK) {
        (void)close(descriptor);
        return status;
    }
    *file = (larder_os_file){
        .handle = descriptor, .size = (uint64_t)facts.st_size, .modified = modified_time(&facts)};
    return LARDER_OK;
}

larder_status larder_os_open(const char *path, larder_os_file *file, larder_error *error)
{
    /* O_NONBLOCK keeps a FIFO from waiting for a writer, and means nothing to a regular file. */
    const int descriptor = larder_posix_open(path, O_RDONLY | O_NONBLOCK | O_NOCTTY, 0);
    if (descriptor >= 0) {
        return take_file(descriptor, path, file, error);
    }
    if (errno == ENXIO || errno == EOPNOTSUPP || errno == EISDIR) {
        return LARDER_FAIL(error, LARDER_NOT_FOUND, path, "not a file");
    }
    return larder_posix_fail(error, errno, path, "open it");
}

static larder_status duplicate(int descriptor, const char *label, int *copy, larder_error *error)
{
#if defined(__EMSCRIPTEN__)
    *copy = dup(descriptor);
#else
    *copy = fcntl(descriptor, F_DUPFD_CLOEXEC, 0);
#endif
    return *copy >= 0 ? LARDER_OK : larder_posix_fail(error, errno, label, "use its descriptor");
}

larder_status larder_os_adopt(int descriptor, const char *label, larder_os_file *file,
                              larder_error *error)
{
    int copy;
    const larder_status status = duplicate(descriptor, label, &copy, error);
    return status == LARDER_OK ? take_file(copy, label, file, error) : status;
}

larder_status larder_os_share(const larder_os_file *file, const char *label, int *descriptor,
                              larder_error *error)
{
    return duplicate(larder_posix_descriptor(file), label, descriptor, error);
}

larder_status larder_os_read(const larder_os_file *file, const char *label, uint64_t offset,
                             void *buffer, size_t size, larder_error *error)
{
    for (size_t done = 0; done < size;) {
        const size_t left = size - done;
        const ssize_t count =
            pread(larder_posix_descriptor(file), (char *)buffer + done,
                  left < LARDER_POSIX_MAX_TRANSFER ? left : LARDER_POSIX_MAX_TRANSFER,
                  (off_t)(offset + done));
        if (count > 0) {
            done += (size_t)count;
        } else if (count == 0) {
            return LARDER_FAIL(error, LARDER_TRUNCATED, label, "the file ends too soon");
        } else if (errno != EINTR) {
            return larder_posix_fail(error, errno, label, "read it");
        }
    }
    return LARDER_OK;
}

bool larder_os_was_written(const larder_os_file *file)
{
    struct stat facts;
    return fstat(larder_posix_descriptor(file), &facts) == 0 &&
           modified_time(&facts) != file->modified;
}

void larder_os_read_ahead(const larder_os_file *file, uint64_t offset, uint64_t size)
{
    if (size == 0) {
        return; /* to the system, that means the rest of the file */
    }
#if defined(__APPLE__)
    struct radvisory range = {(off_t)offset, size < INT_MAX ? (int)size : INT_MAX};
    (void)fcntl(larder_posix_descriptor(file), F_RDADVISE, &range);
#elif defined(__ANDROID_API__) && __ANDROID_API__ < 21
    (void)file;
    (void)offset;
#else
    (void)posix_fadvise(larder_posix_descriptor(file), (off_t)offset, (off_t)size,
                        POSIX_FADV_WILLNEED);
#endif
}

void larder_os_close(const larder_os_file *file)
{
    (void)close(larder_posix_descriptor(file));
}

/* Linux then reads a missing part of the file in pages of 2 MiB, which take a thirtieth of the
 * faults. A game that touches a large pack here and there would be made to read too much. */
static void ask_for_large_pages(void *base, size_t length)
{
#if defined(MADV_HUGEPAGE) && !defined(__ANDROID__)
    if (length <= (size_t)512 << 20) {
        (void)madvise(base, length, MADV_HUGEPAGE);
    }
#else
    (void)base;
    (void)length;
#endif
}

/* One call takes half the time of a fault for each page. Older kernels refuse it. */
void larder_os_prepare_memory(void *memory, size_t size)
{
#if defined(MADV_POPULATE_WRITE) && !defined(__ANDROID__) && !defined(__EMSCRIPTEN__)
    const size_t page = (size_t)sysconf(_SC_PAGESIZE);
    const size_t lead = (0 - (uintptr_t)memory) % page;
    if (size >= lead + 16 * page) {
        const size_t length = (size - lead) / page * page;
        (void)madvise((char *)memory + lead, length, MADV_HUGEPAGE);
        (void)madvise((char *)memory + lead, length, MADV_POPULATE_WRITE);
    }
#else
    (void)memory;
    (void)size;
#endif
}

bool larder_os_map(const larder_os_file *file, uint64_t offset, uint64_t size,
                   larder_os_mapping *mapping)
{
    if (size == 0 || size > MAX_MAPPING || offset > file->size || size > file->size - offset) {
        return false;
    }
    const size_t lead = (size_t)(offset % (uint64_t)sysconf(_SC_PAGESIZE));
    const size_t length = lead + (size_t)size;
    void *const base = mmap(NULL, length, PROT_READ, MAP_PRIVATE, larder_posix_descriptor(file),
                            (off_t)(offset - lead));
    if (base == MAP_FAILED) {
        return false;
    }
    ask_for_large_pages(base, length);
    *mapping = (larder_os_mapping){(const uint8_t *)base + lead, base, length};
    return true;
}

void larder_os_unmap(const larder_os_mapping *mapping)
{
    if (mapping->base != NULL) {
        (void)munmap(mapping->base, mapping->size);
    }
}

#endif
