/* Making, renaming and removing files and directories on Windows. */
#include "win32.h"

#if defined(_WIN32)

/* From Windows 10 on, a rename can replace a file that is open. Older headers lack the names. */
#define RENAME_INFO_EX ((FILE_INFO_BY_HANDLE_CLASS)22)
enum { RENAME_REPLACES = 1, RENAME_LIKE_POSIX = 2 };

/* FILE_RENAME_INFO, with room for the name. */
typedef struct rename_request {
    DWORD flags;
    HANDLE directory;
    DWORD name_size;
    wchar_t name[sizeof(larder_win_path) / sizeof(wchar_t)];
} rename_request;

static bool is_busy(DWORD code)
{
    return code == ERROR_SHARING_VIOLATION || code == ERROR_ACCESS_DENIED ||
           code == ERROR_USER_MAPPED_FILE;
}

static bool is_directory(DWORD attributes)
{
    return attributes != INVALID_FILE_ATTRIBUTES && (attributes & FILE_ATTRIBUTE_DIRECTORY) != 0;
}

larder_status larder_win_fail_change(larder_error *error, DWORD code, const larder_win_path *wide,
                                     const char *path, const char *action)
{
    const DWORD attributes = GetFileAttributesW(wide->text);
    if (!is_busy(code) || attributes == INVALID_FILE_ATTRIBUTES || error == NULL) {
        return larder_win_fail(error, code, path, action);
    }
    larder_describe(error, LARDER_IO_ERROR, path, "cannot %s: it is %s", action,
                    is_directory(attributes) ? "a directory"
                                             : "protected, mounted, or open in some program");
    error->system_code = (int32_t)code;
    return LARDER_IO_ERROR;
}

static DWORD move_once(HANDLE handle, rename_request *request, bool replace)
{
    request->flags = RENAME_REPLACES | RENAME_LIKE_POSIX;
    if (replace && SetFileInformationByHandle(handle, RENAME_INFO_EX, request, sizeof *request)) {
        return 0;
    }
    request->flags = replace ? RENAME_REPLACES : 0;
    return SetFileInformationByHandle(handle, FileRenameInfo, request, sizeof *request)
               ? 0
               : GetLastError();
}

DWORD larder_win_move(HANDLE handle, const larder_win_path *to, bool replace)
{
    rename_request request = {.name_size = (DWORD)(to->length * sizeof(wchar_t))};
    wmemcpy(request.name, to->text, to->length);
    DWORD code = move_once(handle, &request, replace);
    /* Virus scanners and indexers hold a new file for a moment. */
    for (DWORD milliseconds = 1; milliseconds <= 256 && is_busy(code); milliseconds *= 2) {
        Sleep(milliseconds);
        code = move_once(handle, &request, replace);
    }
    return code;
}

/* NTFS logs changes in order, so flushing a file later makes its directories durable too. */
static DWORD make_directories(larder_win_path *path)
{
    if (is_directory(GetFileAttributesW(path->text))) {
        return 0;
    }
    const size_t length = path->length;
    const size_t parent = larder_win_parent_length(path);
    if (parent == length) {
        return ERROR_PATH_NOT_FOUND;
    }
    const wchar_t cut = path->text[parent];
    larder_win_cut(path, parent);
    DWORD code = make_directories(path);
    path->text[parent] = cut;
    path->length = length;

    if (code == 0 && !CreateDirectoryW(path->text, NULL)) {
        code = GetLastError();
    }
    return code == 0 || is_directory(GetFileAttributesW(path->text)) ? 0 : code;
}

larder_status larder_os_make_directories(const char *path, larder_error *error)
{
    larder_win_path wide;
    const larder_status status = larder_win_widen_new(&wide, path, error);
    if (status != LARDER_OK) {
        return status;
    }
    const DWORD code = make_directories(&wide);
    return code == 0 ? LARDER_OK : larder_win_fail(error, code, path, "make the directory");
}

larder_status larder_os_rename(const char *from, const char *to, larder_error *error)
{
    larder_win_path path;
    larder_status status = larder_win_widen(&path, from, error);
    if (status != LARDER_OK) {
        return status;
    }
    const bool moves_file = !is_directory(GetFileAttributesW(path.text));
    HANDLE handle = CreateFileW(
        path.text, DELETE, LARDER_WIN_SHARE_ALL, NULL, OPEN_EXISTING,
        FILE_FLAG_BACKUP_SEMANTICS | FILE_FLAG_OPEN_REPARSE_POINT | FILE_FLAG_WRITE_THROUGH, NULL);
    if (handle == INVALID_HANDLE_VALUE) {
        return larder_win_fail(error, GetLastError(), from, "rename it");
    }
    status = larder_win_widen_new(&path, to, error);
    /* Windows would let a directory replace a file. */
    const DWORD code = status == LARDER_OK ? larder_win_move(handle, &path, moves_file) : 0;
    CloseHandle(handle);
    return code == 0 ? status : larder_win_fail_change(error, code, &path, to, "rename to it");
}

/* Removes a file, a link or an empty directory. Returns 0 or an error code. */
static DWORD remove_one(const larder_win_path *path, DWORD attributes)
{
    if ((attributes & FILE_ATTRIBUTE_READONLY) != 0) {
        (void)SetFileAttributesW(path->text, attributes & ~(DWORD)FILE_ATTRIBUTE_READONLY);
    }
    const BOOL removed =
        is_directory(attributes) ? RemoveDirectoryW(path->text) : DeleteFileW(path->text);
    return removed ? 0 : GetLastError();
}

static bool is_real_directory(const WIN32_FIND_DATAW *entry)
{
    return is_directory(entry->dwFileAttributes) && !larder_win_is_link(entry);
}

static DWORD remove_tree(larder_win_path *path, const WIN32_FIND_DATAW *entry)
{
    DWORD code = 0;
    if (is_real_directory(entry)) {
        larder_win_search search = larder_win_begin(path);
        while (code == 0 && larder_win_next(&search)) {
            code = remove_tree(path, &search.entry);
        }
        const DWORD ending = larder_win_finish(&search);
        code = code != 0 ? code : ending;
    }
    return code != 0 ? code : remove_one(path, entry->dwFileAttributes);
}

static larder_status remove_path(const char *path, bool whole_tree, larder_error *error)
{
    larder_win_path wide;
    const larder_status status = larder_win_widen(&wide, path, error);
    if (status != LARDER_OK) {
        return status;
    }
    WIN32_FIND_DATAW entry = {0};
    DWORD code = larder_win_find(&wide, &entry);
    if (code == 0) {
        code = whole_tree || !is_real_directory(&entry) ? remove_tree(&wide, &entry)
                                                        : ERROR_ACCESS_DENIED;
    }
    if (code == 0) {
        return LARDER_OK;
    }
    return whole_tree ? larder_win_fail(error, code, path, "remove it")
                      : larder_win_fail_change(error, code, &wide, path, "remove it");
}

larder_status larder_os_remove(const char *path, larder_error *error)
{
    return remove_path(path, false, error);
}

larder_status larder_os_remove_tree(const char *path, larder_error *error)
{
    return remove_path(path, true, error);
}

#endif
