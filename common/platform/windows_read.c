/* Opening, reading and mapping files on Windows. */
#include "win32.h"

#if defined(_WIN32)

#include <fcntl.h>
#include <io.h>

/* A 32-bit game needs most of its 2 GiB of addresses for itself. */
#define MAX_MAPPING (UINT64_C(1) << (sizeof(size_t) > 4 ? 62 : 29))

static larder_status refuse_directory(const char *path, larder_error *error)
{
    return LARDER_FAIL(error, LARDER_NOT_FOUND, path, "a directory, not a file");
}

/* Takes the handle over, and closes it on a failure. */
static larder_status take_file(HANDLE handle, const char *label, larder_os_file *file,
                               larder_error *error)
{
    BY_HANDLE_FILE_INFORMATION facts = {0};
    const DWORD code = larder_win_examine(handle, &facts);
    const larder_os_info info = larder_win_info(&facts);
    if (code != 0 || info.kind != LARDER_FILE) {
        CloseHandle(handle);
        return code != 0 ? larder_win_fail(error, code, label, "open it")
                         : refuse_directory(label, error);
    }
    *file =
        (larder_os_file){.handle = (intptr_t)handle, .size = info.size, .modified = info.modified};
    return LARDER_OK;
}

larder_status larder_os_open(const char *path, larder_os_file *file, larder_error *error)
{
    larder_win_path wide;
    const larder_status status = larder_win_widen(&wide, path, error);
    if (status != LARDER_OK) {
        return status;
    }
    /* Without the flag, a directory would look like a file that may not be read. */
    HANDLE handle = CreateFileW(wide.text, GENERIC_READ, LARDER_WIN_SHARE_ALL, NULL, OPEN_EXISTING,
                                FILE_FLAG_BACKUP_SEMANTICS, NULL);
    return handle != INVALID_HANDLE_VALUE ? take_file(handle, path, file, error)
                                          : larder_win_fail(error, GetLastError(), path, "open it");
}

/* Reading by offset still moves a handle's position, so a handle of its own is better than a
 * duplicate, which would share it. */
static larder_status reopen(HANDLE handle, const char *label, HANDLE *copy, larder_error *error)
{
    *copy = ReOpenFile(handle, GENERIC_READ, LARDER_WIN_SHARE_ALL, 0);
    if (*copy != INVALID_HANDLE_VALUE ||
        DuplicateHandle(GetCurrentProcess(), handle, GetCurrentProcess(), copy, 0, FALSE,
                        DUPLICATE_SAME_ACCESS)) {
        return LARDER_OK;
    }
    return larder_win_fail(error, GetLastError(), label, "use its descriptor");
}

larder_status larder_os_adopt(int descriptor, const char *label, larder_os_file *file,
                              larder_error *error)
{
    const larder_os_file given = {.handle = descriptor >= 0 ? _get_osfhandle(descriptor) : -1};
    if (given.handle < 0) {
        return larder_win_fail(error, ERROR_INVALID_HANDLE, label, "use its descriptor");
    }
    HANDLE copy;
    const larder_status status = reopen(larder_win_handle(&given), label, &copy, error);
    return status == LARDER_OK ? take_file(copy, label, file, error) : status;
}

larder_status larder_os_share(const larder_os_file *file, const char *label, int *descriptor,
                              larder_error *error)
{
    HANDLE copy;
    const larder_status status = reopen(larder_win_handle(file), label, &copy, error);
    if (status != LARDER_OK) {
        return status;
    }
    *descriptor = _open_osfhandle((intptr_t)copy, _O_RDONLY | _O_NOINHERIT);
    if (*descriptor < 0) {
        CloseHandle(copy);
        return larder_win_fail(error, ERROR_TOO_MANY_OPEN_FILES, label, "make a descriptor");
    }
    return LARDER_OK;
}

larder_status larder_os_read(const larder_os_file *file, const char *label, uint64_t offset,
                             void *buffer, size_t size, larder_error *error)
{
    for (size_t done = 0; done < size;) {
        const size_t left = size - done;
        OVERLAPPED position = larder_win_position(offset + done);
        DWORD count = 0;
        if (!ReadFile(larder_win_handle(file), (char *)buffer + done,
                      left < LARDER_WIN_MAX_TRANSFER ? (DWORD)left : LARDER_WIN_MAX_TRANSFER,
                      &count, &position) &&
            GetLastError() != ERROR_HANDLE_EOF) {
            return larder_win_fail(error, GetLastError(), label, "read it");
        }
        if (count == 0) {
            return LARDER_FAIL(error, LARDER_TRUNCATED, label, "the file ends too soon");
        }
        done += count;
    }
    return LARDER_OK;
}

bool larder_os_was_written(const larder_os_file *file)
{
    BY_HANDLE_FILE_INFORMATION facts = {0};
    return larder_win_examine(larder_win_handle(file), &facts) == 0 &&
           larder_win_info(&facts).modified != file->modified;
}

/* Windows takes this hint only for memory. The pages stay cached after the view has gone. */
void larder_os_read_ahead(const larder_os_file *file, uint64_t offset, uint64_t size)
{
    larder_os_mapping mapping;
    if (larder_os_map(file, offset, size, &mapping)) {
        WIN32_MEMORY_RANGE_ENTRY range = {mapping.base, mapping.size};
        (void)PrefetchVirtualMemory(GetCurrentProcess(), 1, &range, 0);
        larder_os_unmap(&mapping);
    }
}

void larder_os_close(const larder_os_file *file)
{
    CloseHandle(larder_win_handle(file));
}

void larder_os_prepare_memory(void *memory, size_t size)
{
    (void)memory;
    (void)size;
}

bool larder_os_map(const larder_os_file *file, uint64_t offset, uint64_t size,
                   larder_os_mapping *mapping)
{
    if (size == 0 || size > MAX_MAPPING || offset > file->size || size > file->size - offset) {
        return false;
    }
    HANDLE section = CreateFileMappingW(larder_win_handle(file), NULL, PAGE_READONLY, 0, 0, NULL);
    if (section == NULL) {
        return false;
    }
    SYSTEM_INFO system;
    GetSystemInfo(&system);
    const size_t lead = (size_t)(offset % system.dwAllocationGranularity);
    const size_t length = lead + (size_t)size;
    const uint64_t start = offset - lead;
    void *const base =
        MapViewOfFile(section, FILE_MAP_READ, (DWORD)(start >> 32), (DWORD)start, length);
    CloseHandle(section);
    if (base == NULL) {
        return false;
    }
    *mapping = (larder_os_mapping){(const uint8_t *)base + lead, base, length};
    return true;
}

void larder_os_unmap(const larder_os_mapping *mapping)
{
    if (mapping->base != NULL) {
        UnmapViewOfFile(mapping->base);
    }
}

#endif
