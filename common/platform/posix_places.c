/* Where a game's resources, saves and cache are by each POSIX system's convention. */
#include "posix.h"

#if !defined(_WIN32)

#include <stdlib.h>

#if defined(__APPLE__)
#include <mach-o/dyld.h>
#include <sys/xattr.h>
#endif

static larder_status find_working(larder_path *path, larder_error *error)
{
    if (getcwd(path->text, sizeof path->text) == NULL) {
        return larder_posix_fail(error, errno, NULL, "find the working directory");
    }
    path->length = strlen(path->text);
    return LARDER_OK;
}

#if defined(__ANDROID__) || defined(__EMSCRIPTEN__)

static larder_status find_resources(larder_path *path, larder_error *error)
{
#if defined(__EMSCRIPTEN__)
    (void)error;
    *path = (larder_path){1, "/"}; /* where --preload-file puts things */
    return LARDER_OK;
#else
    (void)path;
    return LARDER_FAIL(error, LARDER_UNSUPPORTED, NULL,
                       "Android has no default root: use larder_android_open, or set `root`");
#endif
}

static larder_status find_user_directory(larder_os_place place, const char *app_name,
                                         larder_path *path, larder_error *error)
{
    (void)app_name;
    (void)path;
    return LARDER_FAIL(error, LARDER_UNSUPPORTED, NULL, "on this platform the app must set `%s`",
                       place == LARDER_OS_SAVES ? "writable_directory" : "cache_directory");
}

#else

static larder_status append(larder_path *path, const char *text, larder_error *error)
{
    const size_t length = strlen(text);
    if (length >= sizeof path->text - path->length) {
        return LARDER_FAIL(error, LARDER_OVER_LIMIT, text, "the path is longer than %d bytes",
                           LARDER_MAX_FULL_PATH - 1);
    }
    memcpy(path->text + path->length, text, length + 1);
    path->length += length;
    return LARDER_OK;
}

/* The result is absolute, with links resolved. */
static larder_status find_executable(larder_path *path, larder_error *error)
{
#if defined(__APPLE__)
    char launched[LARDER_MAX_FULL_PATH];
    uint32_t size = sizeof launched;
    errno = ENAMETOOLONG;
    if (_NSGetExecutablePath(launched, &size) != 0 || realpath(launched, path->text) == NULL) {
        return larder_posix_fail(error, errno, NULL, "find the executable");
    }
    path->length = strlen(path->text);
#else
    static const char link[] = "/proc/self/exe";
    const ssize_t length = readlink(link, path->text, sizeof path->text);
    if (length < 0 || (size_t)length == sizeof path->text) {
        return larder_posix_fail(error, length < 0 ? errno : ENAMETOOLONG, link,
                                 "find the executable");
    }
    path->length = (size_t)length;
    path->text[length] = '\0';
#endif
    return LARDER_OK;
}

static bool cut_ending(larder_path *path, const char *ending)
{
    const size_t length = strlen(ending);
    if (path->length < length || strcmp(path->text + path->length - length, ending) != 0) {
        return false;
    }
    path->length -= length;
    path->text[path->length] = '\0';
    return true;
}

static larder_status find_resources(larder_path *path, larder_error *error)
{
    const larder_status status = find_executable(path, error);
    if (status != LARDER_OK) {
        return status;
    }
    while (path->length > 1 && path->text[--path->length] != '/') {
    }
    path->text[path->length] = '\0';
#if defined(__APPLE__)
    /* An iOS bundle is flat, so there the executable's directory is right already. */
    if (cut_ending(path, "/Contents/MacOS")) {
        return append(path, "/Contents/Resources", error);
    }
#endif
    return LARDER_OK;
}

static const char *absolute_variable(const char *name)
{
    const char *const value = getenv(name);
    return value != NULL && value[0] == '/' ? value : NULL;
}

/* The directory that all apps share, ending in '/'. */
static larder_status find_user_base(larder_os_place place, larder_path *path, larder_error *error)
{
    const bool saves = place == LARDER_OS_SAVES;
#if defined(__APPLE__)
    const char *const chosen = NULL;
    const char *const usual = saves ? "/Library/Application Support/" : "/Library/Caches/";
#else
    const char *const chosen = absolute_variable(saves ? "XDG_DATA_HOME" : "XDG_CACHE_HOME");
    const char *const usual = saves ? "/.local/share/" : "/.cache/";
#endif
    const char *const start = chosen != NULL ? chosen : absolute_variable("HOME");
    if (start == NULL) {
        return LARDER_FAIL(error, LARDER_UNSUPPORTED, NULL, "HOME is not set, so `%s` must be",
                           saves ? "writable_directory" : "cache_directory");
    }
    const larder_status status = append(path, start, error);
    while (cut_ending(path, "/")) {
    }
    return status == LARDER_OK ? append(path, chosen != NULL ? "/" : usual, error) : status;
}

static larder_status find_user_directory(larder_os_place place, const char *app_name,
                                         larder_path *path, larder_error *error)
{
    larder_path executable;
    if (app_name == NULL) {
        const larder_status status = find_executable(&executable, error);
        if (status != LARDER_OK) {
            return status;
        }
        (void)cut_ending(&executable, " (deleted)"); /* Linux's mark on an updated game */
        const char *const slash = strrchr(executable.text, '/');
        app_name = slash != NULL ? slash + 1 : executable.text;
    }
    const larder_status status = find_user_base(place, path, error);
    return status == LARDER_OK ? append(path, app_name, error) : status;
}

#endif

/* The attribute behind NSURLIsExcludedFromBackupKey, which spares every game linking Foundation. */
void larder_os_skip_backup(const char *directory)
{
#if defined(__APPLE__)
    /* A binary plist of one string: its header, the string, its offset, and the trailer. */
    static const char value[] =
        "bplist00"
        "\x5F\x10\x11"
        "com.apple.backupd"
        "\x08"
        "\0\0\0\0\0\0\1\1\0\0\0\0\0\0\0\1\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\x1C";
    (void)setxattr(directory, "com.apple.metadata:com_apple_backup_excludeItem", value,
                   sizeof value - 1, 0, 0);
#else
    (void)directory;
#endif
}

larder_status larder_os_find_place(larder_os_place place, const char *app_name, larder_path *path,
                                   larder_error *error)
{
    path->length = 0;
    path->text[0] = '\0';
    switch (place) {
    case LARDER_OS_WORKING:
        return find_working(path, error);
    case LARDER_OS_RESOURCES:
        return find_resources(path, error);
    default:
        return find_user_directory(place, app_name, path, error);
    }
}

#endif
