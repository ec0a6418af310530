/* Making, renaming and removing files and directories on POSIX systems. */
#include "posix.h"

#if !defined(_WIN32)

static larder_status make_directory(const char *path, larder_error *error)
{
    if (mkdir(path, 0777) == 0) {
        /* LARDER_NOT_DURABLE would tell a writer that its file is in place. */
        if (larder_posix_flush_name(path, error) == LARDER_OK) {
            return LARDER_OK;
        }
        if (error != NULL) {
            error->status = LARDER_IO_ERROR;
        }
        return LARDER_IO_ERROR;
    }
    const int code = errno;
    struct stat facts;
    if (stat(path, &facts) == 0 && S_ISDIR(facts.st_mode)) {
        return LARDER_OK;
    }
    return larder_posix_fail(error, code, path, "make the directory");
}

larder_status larder_os_make_directories(const char *path, larder_error *error)
{
    char prefix[LARDER_MAX_FULL_PATH];
    if (!larder_posix_copy(prefix, path)) {
        return larder_posix_fail(error, ENAMETOOLONG, path, "make the directory");
    }
    /* Climb by cutting at slashes until something exists, then mend the cuts on the way down. */
    const size_t length = strlen(prefix);
    struct stat facts;
    while (stat(prefix, &facts) != 0) {
        char *const slash = strrchr(prefix, '/');
        if (slash == NULL || slash == prefix) {
            break;
        }
        *slash = '\0';
    }
    larder_status status = make_directory(prefix, error);
    while (status == LARDER_OK && strlen(prefix) < length) {
        prefix[strlen(prefix)] = '/';
        status = make_directory(prefix, error);
    }
    return status;
}

larder_status larder_os_rename(const char *from, const char *to, larder_error *error)
{
    if (rename(from, to) != 0) {
        const int code = errno;
        struct stat facts;
        return lstat(from, &facts) != 0 ? larder_posix_fail(error, code, from, "rename it")
                                        : larder_posix_fail(error, code, to, "rename to it");
    }
    const larder_status status = larder_posix_flush_name(to, error);
    return status == LARDER_OK ? larder_posix_flush_name(from, error) : status;
}

larder_status larder_os_remove(const char *path, larder_error *error)
{
    return unlink(path) == 0 ? LARDER_OK : larder_posix_fail(error, errno, path, "remove it");
}

static int remove_entry(int parent, const char *name);

/* Some disks skip entries of a directory that shrinks as it is read, hence the further passes. */
static int remove_contents(DIR *directory)
{
    for (bool removed_any = true; removed_any; rewinddir(directory)) {
        removed_any = false;
        for (const struct dirent *entry; (entry = readdir(directory)) != NULL;) {
            if (larder_posix_is_dots(entry->d_name)) {
                continue;
            }
            const int code = remove_entry(dirfd(directory), entry->d_name);
            if (code != 0 && code != ENOENT) {
                return code;
            }
            removed_any |= code == 0;
        }
    }
    return 0;
}

/* Works from descriptors, so that a directory swapped for a link midway leads nowhere else.
 * Returns 0 or an errno value. */
static int remove_entry(int parent, const char *name)
{
    struct stat facts;
    if (fstatat(parent, name, &facts, AT_SYMLINK_NOFOLLOW) != 0) {
        return errno;
    }
    if (!S_ISDIR(facts.st_mode)) {
        return unlinkat(parent, name, 0) == 0 ? 0 : errno;
    }
    const int descriptor = openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    if (descriptor < 0) {
        return errno;
    }
    DIR *const directory = fdopendir(descriptor);
    if (directory == NULL) {
        const int code = errno;
        (void)close(descriptor);
        return code;
    }
    const int code = remove_contents(directory);
    (void)closedir(directory);
    return code != 0 || unlinkat(parent, name, AT_REMOVEDIR) == 0 ? code : errno;
}

larder_status larder_os_remove_tree(const char *path, larder_error *error)
{
    char top[LARDER_MAX_FULL_PATH]; /* a final slash would follow a link */
    const int code = larder_posix_copy(top, path) ? remove_entry(AT_FDCWD, top) : ENAMETOOLONG;
    return code == 0 ? LARDER_OK : larder_posix_fail(error, code, path, "remove it");
}

#endif
