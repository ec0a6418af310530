/* What the Windows files share. It selects the system's version, so each includes it first. */
#ifndef LARDER_COMMON_PLATFORM_WIN32_H
#define LARDER_COMMON_PLATFORM_WIN32_H

#if defined(_WIN32)
#if !defined(_WIN32_WINNT) || _WIN32_WINNT < 0x0602
#undef _WIN32_WINNT
#define _WIN32_WINNT 0x0602 /* Windows 8 */
#endif
#ifndef WIN32_LEAN_AND_MEAN
#define WIN32_LEAN_AND_MEAN
#endif
#include <windows.h>
#endif

#include "../error.h"
#include "platform.h"

#if defined(_WIN32)

#include <string.h>
#include <wchar.h>

#define LARDER_WIN_SHARE_ALL (FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE)

enum { LARDER_WIN_MAX_TRANSFER = 1 << 24 }; /* network disks refuse much more at once */

bool larder_win_leads_nowhere(DWORD code);
/* Describes the system's error `code` as "path: cannot ACTION: reason". */
void larder_win_describe(larder_error *error, larder_status status, DWORD code, const char *path,
                         const char *action);
/* The same, with the status that the seam gives that code; never LARDER_OK. */
larder_status larder_win_fail(larder_error *error, DWORD code, const char *path,
                              const char *action);

static inline HANDLE larder_win_handle(const larder_os_file *file)
{
    return (HANDLE)file->handle; // NOLINT(performance-no-int-to-ptr)
}

static inline uint64_t larder_win_join(DWORD high, DWORD low)
{
    return (uint64_t)high << 32 | low;
}

static inline OVERLAPPED larder_win_position(uint64_t offset)
{
    OVERLAPPED position = {0};
    position.Offset = (DWORD)offset;
    position.OffsetHigh = (DWORD)(offset >> 32);
    return position;
}

/* ---- Paths ----------------------------------------------------------------------------------- */

/* An absolute path in the "\\?\" form, which has no limit of 260 characters. */
typedef struct larder_win_path {
    size_t length;
    size_t anchor;       /* the length of "\\?\C:\" or "\\?\UNC\server\share\" */
    bool has_odd_ending; /* some part ends in a dot or a space */
    wchar_t text[LARDER_MAX_FULL_PATH + 16];
} larder_win_path;

/* A name that Windows would take for something else, such as "a:b" or "nul", is
 * LARDER_NOT_FOUND. */
larder_status larder_win_widen(larder_win_path *wide, const char *path, larder_error *error);
/* For a name to be created. It also refuses odd endings, which most programs could not remove. */
larder_status larder_win_widen_new(larder_win_path *wide, const char *path, larder_error *error);
/* Adds a part. False if it does not fit. */
bool larder_win_descend(larder_win_path *path, const wchar_t *name);
/* The length of the path without its last part; at least the anchor's. */
size_t larder_win_parent_length(const larder_win_path *path);
void larder_win_cut(larder_win_path *path, size_t length);
/* Returns the length in bytes, or 0 if it does not fit. What is not Unicode becomes bytes that are
 * not UTF-8, so that it names no other file. */
size_t larder_win_narrow(char *text, size_t capacity, const wchar_t *wide);

/* ---- Looking --------------------------------------------------------------------------------- */

#define LARDER_WIN_SPECIAL_FILE ERROR_CANT_ACCESS_FILE /* what opening a socket gives */

/* These return 0 or an error code, and follow links. */
DWORD larder_win_examine(HANDLE handle, BY_HANDLE_FILE_INFORMATION *facts);
DWORD larder_win_stat(const larder_win_path *path, BY_HANDLE_FILE_INFORMATION *facts);
larder_os_info larder_win_info(const BY_HANDLE_FILE_INFORMATION *facts);

/* The directory's record of one name, which follows no link. Returns 0 or an error code. */
DWORD larder_win_find(const larder_win_path *path, WIN32_FIND_DATAW *entry);
bool larder_win_is_link(const WIN32_FIND_DATAW *entry);

/* Reads a directory's entries, without "." and "..". While an entry is current, it is the last
 * part of `path`; after larder_win_finish, `path` is the directory again. */
typedef struct larder_win_search {
    larder_win_path *path;
    size_t length;
    HANDLE handle;
    DWORD code;
    WIN32_FIND_DATAW entry;
} larder_win_search;

larder_win_search larder_win_begin(larder_win_path *path);
bool larder_win_next(larder_win_search *search);
/* Returns 0, or the error code that ended the search. */
DWORD larder_win_finish(const larder_win_search *search);

/* `name` is the current entry's, in UTF-8. */
typedef larder_status (*larder_win_visit_fn)(const void *request, const larder_win_search *search,
                                             const char *name);

/* Visits each entry, and stops at the first status that is not LARDER_OK. */
larder_status larder_win_visit(const char *path, larder_win_visit_fn visit, const void *request,
                               larder_error *error);

/* ---- Writing --------------------------------------------------------------------------------- */

/* Renames through a handle that has DELETE access. Returns 0 or an error code. */
DWORD larder_win_move(HANDLE handle, const larder_win_path *to, bool replace);
/* As larder_win_fail, for a change to `wide` that may have met a directory or a file in use. */
larder_status larder_win_fail_change(larder_error *error, DWORD code, const larder_win_path *wide,
                                     const char *path, const char *action);

#endif

#endif
