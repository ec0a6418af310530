/* Errors, wide paths and locks on Windows. */
#include "win32.h"

#if defined(_WIN32)

/* ---- Errors ---------------------------------------------------------------------------------- */

void larder_win_describe(larder_error *error, larder_status status, DWORD code, const char *path,
                         const char *action)
{
    if (error == NULL) {
        return;
    }
    wchar_t wide[256];
    DWORD length = FormatMessageW(FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS |
                                      FORMAT_MESSAGE_MAX_WIDTH_MASK,
                                  NULL, code, 0, wide, LARDER_COUNT(wide), NULL);
    while (length > 0 && (wide[length - 1] <= L' ' || wide[length - 1] == L'.')) {
        length--;
    }
    wide[length] = L'\0';
    char reason[3 * LARDER_COUNT(wide)];
    if (larder_win_narrow(reason, sizeof reason, wide) > 0) {
        larder_describe(error, status, path, "cannot %s: %s", action, reason);
    } else {
        larder_describe(error, status, path, "cannot %s: error %lu", action, code);
    }
    error->system_code = (int32_t)code;
}

static larder_status status_of(DWORD code)
{
    switch (code) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND:
    case ERROR_INVALID_NAME:
    case ERROR_INVALID_DRIVE:
    case ERROR_BAD_PATHNAME:
    case ERROR_BAD_NETPATH:
    case ERROR_BAD_NET_NAME:
    case ERROR_DIRECTORY:
    case ERROR_DELETE_PENDING:
    case ERROR_FILENAME_EXCED_RANGE:
    case ERROR_CANT_RESOLVE_FILENAME:
        return LARDER_NOT_FOUND;
    case ERROR_DISK_FULL:
    case ERROR_HANDLE_DISK_FULL:
    case 1295: /* ERROR_DISK_QUOTA_EXCEEDED, which MinGW lacks */
        return LARDER_DISK_FULL;
    case ERROR_NOT_ENOUGH_MEMORY:
    case ERROR_OUTOFMEMORY:
        return LARDER_NO_MEMORY;
    default:
        return LARDER_IO_ERROR;
    }
}

bool larder_win_leads_nowhere(DWORD code)
{
    return status_of(code) == LARDER_NOT_FOUND;
}

larder_status larder_win_fail(larder_error *error, DWORD code, const char *path, const char *action)
{
    larder_win_describe(error, status_of(code), code, path, action);
    return status_of(code);
}

/* ---- Paths ----------------------------------------------------------------------------------- */

static const wchar_t VERBATIM[] = L"\\\\?\\";
static const wchar_t VERBATIM_UNC[] = L"\\\\?\\UNC\\";
enum { HIDDEN_DOT = L'<', HIDDEN_SPACE = L'>' };

static bool starts_with(const wchar_t *text, const wchar_t *start)
{
    return wcsncmp(text, start, wcslen(start)) == 0;
}

static void replace_all(wchar_t *text, wchar_t old, wchar_t replacement)
{
    while ((text = wcschr(text, old)) != NULL) {
        *text++ = replacement;
    }
}

/* Windows would read ':' as the start of a stream, and '*' as a pattern. */
static bool is_allowed(const wchar_t *text)
{
    if (starts_with(text, VERBATIM)) {
        text += wcslen(VERBATIM);
    }
    if (text[0] != L'\0' && text[1] == L':' && (text[2] == L'\\' || text[2] == L'\0')) {
        text += 2;
    }
    while (*text >= L' ' && wcschr(L"<>:\"|?*", *text) == NULL) {
        text++;
    }
    return *text == L'\0';
}

/* GetFullPathName would drop the dot or space that ends a part, and so give "a.png" a second name.
 * Two forbidden characters stand in for them meanwhile. Returns whether there were any. */
static bool hide_endings(wchar_t *text)
{
    bool any = false;
    while (*(text += wcsspn(text, L"\\")) != L'\0') {
        const size_t length = wcscspn(text, L"\\");
        wchar_t *const last = &text[length - 1];
        const bool is_dots = length <= 2 && wcsspn(text, L".") == length;
        if (!is_dots && (*last == L'.' || *last == L' ')) {
            *last = *last == L'.' ? HIDDEN_DOT : HIDDEN_SPACE;
            any = true;
        }
        text += length;
    }
    return any;
}

static void append(larder_win_path *path, const wchar_t *text)
{
    const size_t length = wcslen(text);
    wmemmove(path->text + path->length, text, length + 1);
    path->length += length;
}

/* Finds the anchor, and leaves a final separator only there. */
static void settle(larder_win_path *path)
{
    const bool shared = starts_with(path->text, VERBATIM_UNC);
    append(path, L"\\");
    path->anchor = wcslen(shared ? VERBATIM_UNC : VERBATIM);
    for (int parts = shared ? 2 : 1; parts > 0 && path->anchor < path->length; parts--) {
        path->anchor += wcscspn(path->text + path->anchor, L"\\") + 1;
    }
    while (path->length > path->anchor && path->text[path->length - 1] == L'\\') {
        larder_win_cut(path, path->length - 1);
    }
}

larder_status larder_win_widen(larder_win_path *wide, const char *path, larder_error *error)
{
    wchar_t given[LARDER_MAX_FULL_PATH];
    if (MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, path, -1, given, LARDER_COUNT(given)) ==
        0) {
        return LARDER_FAIL(error, LARDER_NOT_FOUND, path, "the name is too long, or not UTF-8");
    }
    replace_all(given, L'/', L'\\');
    if (!is_allowed(given)) {
        return LARDER_FAIL(error, LARDER_NOT_FOUND, path, "Windows does not allow such a name");
    }
    wide->has_odd_ending = hide_endings(given);

    wchar_t *const full = wide->text + LARDER_COUNT(VERBATIM_UNC); /* past room for a prefix */
    const DWORD length = GetFullPathNameW(given, LARDER_MAX_FULL_PATH, full, NULL);
    if (length == 0 || length >= LARDER_MAX_FULL_PATH) {
        return larder_win_fail(error, length == 0 ? ERROR_INVALID_NAME : ERROR_FILENAME_EXCED_RANGE,
                               path, "find it");
    }
    if (starts_with(full, L"\\\\.\\")) {
        return LARDER_FAIL(error, LARDER_NOT_FOUND, path, "Windows keeps this name for a device");
    }
    replace_all(full, HIDDEN_DOT, L'.');
    replace_all(full, HIDDEN_SPACE, L' ');
    wide->length = 0;
    if (starts_with(full, VERBATIM)) {
        append(wide, full);
    } else if (starts_with(full, L"\\\\")) {
        append(wide, VERBATIM_UNC);
        append(wide, full + 2);
    } else {
        append(wide, VERBATIM);
        append(wide, full);
    }
    settle(wide);
    return LARDER_OK;
}

larder_status larder_win_widen_new(larder_win_path *wide, const char *path, larder_error *error)
{
    const larder_status status = larder_win_widen(wide, path, error);
    if (status == LARDER_OK && wide->has_odd_ending) {
        return LARDER_FAIL(error, LARDER_NOT_FOUND, path,
                           "on Windows a name cannot end in a dot or a space");
    }
    return status;
}

bool larder_win_descend(larder_win_path *path, const wchar_t *name)
{
    if (path->length + 1 + wcslen(name) >= LARDER_COUNT(path->text)) {
        return false;
    }
    append(path, path->length > path->anchor ? L"\\" : L"");
    append(path, name);
    return true;
}

size_t larder_win_parent_length(const larder_win_path *path)
{
    size_t length = path->length;
    while (length > path->anchor && path->text[--length] != L'\\') {
    }
    return length;
}

void larder_win_cut(larder_win_path *path, size_t length)
{
    path->length = length;
    path->text[length] = L'\0';
}

size_t larder_win_narrow(char *text, size_t capacity, const wchar_t *wide)
{
    int size = WideCharToMultiByte(CP_UTF8, WC_ERR_INVALID_CHARS, wide, -1, text, (int)capacity,
                                   NULL, NULL);
    if (size == 0) {
        size = WideCharToMultiByte(CP_UTF8, 0, wide, -1, text, (int)capacity, NULL, NULL);
        char *const replacement = size > 0 ? strstr(text, "\xEF\xBF\xBD") : NULL;
        if (replacement != NULL) {
            replacement[0] = '\xFF';
        }
    }
    return size > 0 ? (size_t)size - 1 : 0;
}

/* ---- Locks ----------------------------------------------------------------------------------- */

static SRWLOCK *native(larder_os_mutex *mutex)
{
    return (SRWLOCK *)(void *)mutex->storage;
}

void larder_os_mutex_init(larder_os_mutex *mutex)
{
    InitializeSRWLock(native(mutex));
}

void larder_os_mutex_destroy(larder_os_mutex *mutex)
{
    (void)mutex;
}

void larder_os_lock(larder_os_mutex *mutex)
{
    AcquireSRWLockExclusive(native(mutex));
}

void larder_os_unlock(larder_os_mutex *mutex)
{
    ReleaseSRWLockExclusive(native(mutex));
}

#endif
