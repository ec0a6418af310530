/* Errors, paths, flushing and locks on POSIX systems. */
#include "posix.h"

#if !defined(_WIN32)

#include <pthread.h>

void larder_posix_describe(larder_error *error, larder_status status, int code, const char *path,
                           const char *action)
{
    if (error != NULL) {
        larder_describe(error, status, path, "cannot %s: %s", action, strerror(code));
        error->system_code = code;
    }
}

int larder_posix_open(const char *path, int flags, mode_t mode)
{
    int descriptor;
    do {
        descriptor = open(path, flags | O_CLOEXEC, mode);
    } while (descriptor < 0 && errno == EINTR);
    return descriptor;
}

bool larder_posix_copy(char copy[LARDER_MAX_FULL_PATH], const char *path)
{
    size_t length = strlen(path);
    while (length > 1 && path[length - 1] == '/') {
        length--;
    }
    if (length >= LARDER_MAX_FULL_PATH) {
        return false;
    }
    memcpy(copy, path, length);
    copy[length] = '\0';
    return true;
}

void larder_posix_parent(char parent[LARDER_MAX_FULL_PATH], const char *path)
{
    char *const slash = larder_posix_copy(parent, path) ? strrchr(parent, '/') : NULL;
    if (slash != NULL) {
        slash[1] = '\0';
    } else {
        memcpy(parent, "./", sizeof "./");
    }
}

int larder_posix_flush(int descriptor)
{
#if defined(__APPLE__)
    /* Apple's fsync stops at the drive's cache. Network disks offer nothing better. */
    if (fcntl(descriptor, F_FULLFSYNC) == 0) {
        return 0;
    }
    if (errno == EIO || errno == ENOSPC || errno == EDQUOT) {
        return errno;
    }
#endif
    while (fsync(descriptor) != 0) {
        if (errno != EINTR) {
            return errno == EINVAL || errno == ENOTSUP ? 0 : errno; /* nothing there to flush */
        }
    }
    return 0;
}

larder_status larder_posix_flush_name(const char *path, larder_error *error)
{
    char parent[LARDER_MAX_FULL_PATH];
    larder_posix_parent(parent, path);
    const int directory = larder_posix_open(parent, O_RDONLY | O_DIRECTORY, 0);
    const int code = directory < 0 ? errno : larder_posix_flush(directory);
    if (directory >= 0) {
        (void)close(directory);
    }
    if (code != 0) {
        larder_posix_describe(error, LARDER_NOT_DURABLE, code, path, "flush its directory");
        return LARDER_NOT_DURABLE;
    }
    return LARDER_OK;
}

_Static_assert(sizeof(pthread_mutex_t) <= sizeof(larder_os_mutex), "the storage is too small");

static pthread_mutex_t *native(larder_os_mutex *mutex)
{
    return (pthread_mutex_t *)(void *)mutex->storage;
}

void larder_os_mutex_init(larder_os_mutex *mutex)
{
    (void)pthread_mutex_init(native(mutex), NULL);
}

void larder_os_mutex_destroy(larder_os_mutex *mutex)
{
    (void)pthread_mutex_destroy(native(mutex));
}

void larder_os_lock(larder_os_mutex *mutex)
{
    (void)pthread_mutex_lock(native(mutex));
}

void larder_os_unlock(larder_os_mutex *mutex)
{
    (void)pthread_mutex_unlock(native(mutex));
}

#endif
