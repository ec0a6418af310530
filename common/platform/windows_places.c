/* Where a game's resources, saves and cache are by Windows's convention. */
#include "win32.h"

#if defined(_WIN32)

#include <stdio.h>

static larder_status refuse_long_path(larder_error *error)
{
    return LARDER_FAIL(error, LARDER_OVER_LIMIT, NULL, "a path is longer than %d bytes",
                       LARDER_MAX_FULL_PATH - 1);
}

/* Takes the answer of a system call that wrote `length` characters into a buffer of full size. */
static larder_status take_path(larder_path *path, wchar_t *wide, DWORD length, const char *action,
                               larder_error *error)
{
    if (length == 0) {
        return larder_win_fail(error, GetLastError(), NULL, action);
    }
    if (length >= LARDER_MAX_FULL_PATH) {
        return refuse_long_path(error);
    }
    if (wcsncmp(wide, L"\\\\?\\UNC\\", 8) == 0) {
        wide += 6;
        wide[0] = L'\\';
    } else if (wcsncmp(wide, L"\\\\?\\", 4) == 0) {
        wide += 4;
    }
    for (wchar_t *slash = wide; (slash = wcschr(slash, L'\\')) != NULL;) {
        *slash = L'/';
    }
    path->length = larder_win_narrow(path->text, sizeof path->text, wide);
    return path->length > 0 ? LARDER_OK : refuse_long_path(error);
}

static larder_status find_working(larder_path *path, larder_error *error)
{
    wchar_t wide[LARDER_MAX_FULL_PATH];
    const DWORD length = GetCurrentDirectoryW(LARDER_COUNT(wide), wide);
    return take_path(path, wide, length, "find the working directory", error);
}

static larder_status find_executable(larder_path *path, larder_error *error)
{
    wchar_t wide[LARDER_MAX_FULL_PATH];
    const DWORD length = GetModuleFileNameW(NULL, wide, LARDER_COUNT(wide));
    return take_path(path, wide, length, "find the executable", error);
}

static larder_status find_resources(larder_path *path, larder_error *error)
{
    const larder_status status = find_executable(path, error);
    if (status == LARDER_OK) {
        while (path->length > strlen("C:/") && path->text[--path->length] != '/') {
        }
        path->text[path->length] = '\0';
    }
    return status;
}

/* Returns the executable's name, without its extension. */
static const char *cut_to_name(larder_path *executable)
{
    char *const slash = strrchr(executable->text, '/');
    char *const name = slash != NULL ? slash + 1 : executable->text;
    char *const dot = strrchr(name, '.');
    if (dot != NULL && dot != name) {
        *dot = '\0';
    }
    return name;
}

/* Saves roam with the user's profile; the cache stays on the machine. */
static larder_status find_user_base(larder_os_place place, larder_path *path, larder_error *error)
{
    const bool saves = place == LARDER_OS_SAVES;
    wchar_t wide[LARDER_MAX_FULL_PATH];
    const DWORD length =
        GetEnvironmentVariableW(saves ? L"APPDATA" : L"LOCALAPPDATA", wide, LARDER_COUNT(wide));
    if (length == 0) {
        return LARDER_FAIL(error, LARDER_UNSUPPORTED, NULL, "%s is not set, so `%s` must be",
                           saves ? "APPDATA" : "LOCALAPPDATA",
                           saves ? "writable_directory" : "cache_directory");
    }
    return take_path(path, wide, length, "find AppData", error);
}

static larder_status find_user_directory(larder_os_place place, const char *app_name,
                                         larder_path *path, larder_error *error)
{
    larder_path executable;
    larder_status status = find_user_base(place, path, error);
    if (status == LARDER_OK && app_name == NULL) {
        status = find_executable(&executable, error);
    }
    if (status != LARDER_OK) {
        return status;
    }
    path->length -= path->text[path->length - 1] == '/';
    path->length += (size_t)snprintf(path->text + path->length, sizeof path->text - path->length,
                                     "/%s", app_name != NULL ? app_name : cut_to_name(&executable));
    return path->length < sizeof path->text ? LARDER_OK : refuse_long_path(error);
}

void larder_os_skip_backup(const char *directory)
{
    (void)directory;
}

larder_status larder_os_find_place(larder_os_place place, const char *app_name, larder_path *path,
                                   larder_error *error)
{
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
