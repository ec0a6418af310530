/* What the `larder` command asks of Windows. */
#include "../../common/platform/win32.h"

#include "tool.h"

#if defined(_WIN32)

#include <fcntl.h>
#include <io.h>
#include <locale.h>
#include <shellapi.h>
#include <stdio.h>
#include <stdlib.h>

/* ---- The process ----------------------------------------------------------------------------- */

static UINT previous_code_page;
static volatile LONG interrupted;

static void restore_console(void)
{
    (void)fflush(NULL);
    SetConsoleOutputCP(previous_code_page);
}

/* libarchive takes its character set from the locale of the Universal C Runtime, which need not be
 * the runtime that this program was linked with. */
static void use_utf8_names(void)
{
    typedef char *(__cdecl * setlocale_fn)(int, const char *);
    HMODULE universal = GetModuleHandleW(L"ucrtbase.dll");
    const FARPROC found = universal != NULL ? GetProcAddress(universal, "setlocale") : NULL;
    const setlocale_fn set = found != NULL ? (setlocale_fn)(void (*)(void))found : setlocale;
    (void)set(LC_CTYPE, ".UTF8");
}

/* One allocation holds the pointers and then their text. */
static char **narrow_arguments(wchar_t *const *wide, size_t count)
{
    size_t room = 0;
    for (size_t i = 0; i < count; i++) {
        room += 3 * wcslen(wide[i]) + 1;
    }
    char **const arguments = calloc(1, (count + 1) * sizeof *arguments + room);
    if (arguments == NULL) {
        return NULL;
    }
    char *text = (char *)(arguments + count + 1);
    for (size_t i = 0; i < count; i++) {
        arguments[i] = text;
        text += larder_win_narrow(text, 3 * wcslen(wide[i]) + 1, wide[i]) + 1;
    }
    return arguments;
}

bool larder_os_start_tool(int *count, char ***arguments)
{
    (void)_setmode(_fileno(stdin), _O_BINARY);
    (void)_setmode(_fileno(stdout), _O_BINARY);
    (void)_setmode(_fileno(stderr), _O_BINARY);
    previous_code_page = GetConsoleOutputCP();
    if (previous_code_page != 0 && SetConsoleOutputCP(CP_UTF8)) {
        (void)atexit(restore_console);
    }
    use_utf8_names();

    wchar_t **const wide = CommandLineToArgvW(GetCommandLineW(), count);
    *arguments = wide != NULL ? narrow_arguments(wide, (size_t)*count) : NULL;
    LocalFree(wide);
    return *arguments != NULL;
}

static BOOL WINAPI note_interrupt(DWORD event)
{
    (void)event;
    InterlockedExchange(&interrupted, 1);
    return TRUE;
}

void larder_os_catch_interrupts(void)
{
    SetConsoleCtrlHandler(note_interrupt, TRUE);
}

bool larder_os_interrupted(void)
{
    return InterlockedOr(&interrupted, 0) != 0;
}

bool larder_os_messages_go_to_terminal(void)
{
    DWORD mode;
    return GetConsoleMode(GetStdHandle(STD_ERROR_HANDLE), &mode);
}

/* ---- Source trees ---------------------------------------------------------------------------- */

static larder_os_entry entry_of(const BY_HANDLE_FILE_INFORMATION *facts)
{
    const larder_os_info info = larder_win_info(facts);
    const FILETIME written = facts->ftLastWriteTime;
    return (larder_os_entry){
        .type = info.kind == LARDER_FILE ? LARDER_OS_REGULAR : LARDER_OS_DIRECTORY,
        .size = info.size,
        .device = info.device,
        .inode = info.inode,
        .stamp = larder_win_join(written.dwHighDateTime, written.dwLowDateTime) ^
                 info.inode * UINT64_C(0x9E3779B97F4A7C15)};
}

typedef struct scan_request {
    const char *path;
    larder_os_scan_fn add;
    void *sink;
    larder_error *error;
} scan_request;

static larder_status scan_entry(const void *request, const larder_win_search *search,
                                const char *name)
{
    const scan_request *const scan = request;
    BY_HANDLE_FILE_INFORMATION facts = {0};
    const DWORD code = larder_win_stat(search->path, &facts);
    const bool is_link = (search->entry.dwFileAttributes & FILE_ATTRIBUTE_REPARSE_POINT) != 0;
    larder_os_entry entry = {.type = LARDER_OS_DANGLING};
    if (code == 0) {
        entry = entry_of(&facts);
    } else if (code == ERROR_CANT_RESOLVE_FILENAME) {
        entry.type = LARDER_OS_LOOP;
    } else if (code == LARDER_WIN_SPECIAL_FILE) {
        entry.type = LARDER_OS_SPECIAL;
    } else if (!is_link || !larder_win_leads_nowhere(code)) {
        char full[LARDER_MAX_FULL_PATH + 3 * MAX_PATH];
        (void)snprintf(full, sizeof full, "%s/%s", scan->path, name);
        return larder_win_fail(scan->error, code, full, "examine it");
    }
    return scan->add(scan->sink, name, &entry);
}

larder_status larder_os_scan(const char *path, larder_os_scan_fn add, void *sink,
                             larder_error *error)
{
    return larder_win_visit(path, scan_entry, &(scan_request){path, add, sink, error}, error);
}

larder_status larder_os_examine(const larder_os_file *file, const char *label,
                                larder_os_entry *entry, larder_error *error)
{
    BY_HANDLE_FILE_INFORMATION facts = {0};
    const DWORD code = larder_win_examine(larder_win_handle(file), &facts);
    *entry = entry_of(&facts);
    return code == 0 ? LARDER_OK : larder_win_fail(error, code, label, "examine it");
}

bool larder_os_is_link(const char *path)
{
    larder_win_path wide;
    WIN32_FIND_DATAW entry;
    return larder_win_widen(&wide, path, NULL) == LARDER_OK &&
           larder_win_find(&wide, &entry) == 0 && larder_win_is_link(&entry);
}

bool larder_os_remove_empty_directory(const char *path)
{
    larder_win_path wide;
    return !larder_os_is_link(path) && larder_win_widen(&wide, path, NULL) == LARDER_OK &&
           RemoveDirectoryW(wide.text);
}

uint64_t larder_os_free_space(const char *directory)
{
    larder_win_path wide; /* a share needs its final separator */
    ULARGE_INTEGER available;
    const bool known = larder_win_widen(&wide, directory, NULL) == LARDER_OK &&
                       larder_win_descend(&wide, L"") &&
                       GetDiskFreeSpaceExW(wide.text, &available, NULL, NULL);
    return known ? available.QuadPart : UINT64_MAX;
}

#endif
