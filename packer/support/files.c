/* Reading, writing and naming the user's files. */
#include "files.h"

#include "../../common/error.h"
#include "../../common/hash.h"
#include "../../common/names.h"
#include "../../runtime/storage/disk.h"
#include "allocate.h"

enum { HASHED_AT_ONCE = 256 * 1024 };

larder_status cli_read_file(const char *path, larder_bytes *bytes, larder_error *error)
{
    larder_os_file file;
    larder_status status = larder_os_open(path, &file, error);
    if (status != LARDER_OK) {
        return status;
    }
    if (file.size > CLI_MAX_PARSED_FILE) {
        larder_os_close(&file);
        return LARDER_FAIL(error, LARDER_OVER_LIMIT, path,
                           "is over the limit of 64 MiB for a file that is parsed");
    }
    *bytes = (larder_bytes){cli_allocate((size_t)file.size + 1, 1), (size_t)file.size};
    status = larder_os_read(&file, path, 0, bytes->data, bytes->size, error);
    larder_os_close(&file);
    if (status != LARDER_OK) {
        free(bytes->data);
        *bytes = (larder_bytes){0};
    }
    return status;
}

larder_status cli_hash_file(const char *path, uint64_t *size, larder_hash *hash,
                            larder_error *error)
{
    larder_os_file file;
    larder_status status = larder_os_open(path, &file, error);
    if (status != LARDER_OK) {
        return status;
    }
    uint8_t *const chunk = cli_require(malloc(HASHED_AT_ONCE));
    *size = file.size;
    status = larder_hash_open_file(&file, path, chunk, HASHED_AT_ONCE, hash, error);
    free(chunk);
    larder_os_close(&file);
    return status;
}

bool cli_file_holds(const char *path, uint64_t size, const larder_hash *content)
{
    larder_os_info info;
    larder_hash found;
    return larder_os_stat(path, &info, NULL) == LARDER_OK && info.size == size &&
           cli_hash_file(path, &size, &found, NULL) == LARDER_OK &&
           larder_hash_equal(&found, content);
}

bool cli_is_same_file(const char *path, const larder_os_info *info)
{
    larder_os_info other;
    return larder_os_stat(path, &other, NULL) == LARDER_OK && other.device == info->device &&
           other.inode == info->inode;
}

larder_status cli_make_parents(const char *path, larder_error *error)
{
    char *const parent = cli_parent(path);
    const larder_status status = larder_os_make_directories(parent, error);
    free(parent);
    return status;
}

larder_status cli_begin_draft(larder_os_draft *draft, const char *path, unsigned flags,
                              larder_error *error)
{
    const larder_status status = cli_make_parents(path, error);
    return status == LARDER_OK ? larder_os_draft_begin(draft, path, flags, error) : status;
}

larder_status cli_end_draft(larder_os_draft *draft, larder_status status, larder_error *error)
{
    if (status != LARDER_OK) {
        larder_os_draft_discard(draft);
        return status;
    }
    return larder_os_draft_commit(draft, error);
}

larder_status cli_write_file(const char *path, const void *data, size_t size, larder_error *error)
{
    const larder_status status = cli_make_parents(path, error);
    return status == LARDER_OK ? larder_replace_file(path, 0, data, size, error) : status;
}

char *cli_join(const char *directory, const char *name)
{
    const size_t length = strlen(directory);
    if (length == 0 || strcmp(directory, ".") == 0 ||
        larder_anchor_length(larder_name_of(name)) > 0) {
        return cli_copy(name);
    }
    return cli_format("%s%s%s", directory, directory[length - 1] == '/' ? "" : "/", name);
}

char *cli_parent(const char *path)
{
    const char *const slash = strrchr(path, '/');
    if (slash == NULL) {
        return cli_copy(".");
    }
    const size_t length = (size_t)(slash - path);
    const size_t anchor = larder_anchor_length(larder_name_of(path));
    return cli_copy_n(path, length > anchor ? length : anchor);
}

size_t cli_shared_directories(const char *a, const char *b)
{
    size_t length = 0;
    for (size_t i = 0; a[i] != '\0' && a[i] == b[i]; i++) {
        length = a[i] == '/' ? i + 1 : length;
    }
    return length;
}

larder_status cli_absolute(const char *path, larder_path *absolute, larder_error *error)
{
    const larder_name name = larder_name_of(path);
    bool fits = false;
    if (larder_anchor_length(name) > 0) {
        fits = larder_path_clean(absolute, name);
    } else {
        const larder_status status = larder_os_find_place(LARDER_OS_WORKING, NULL, absolute, error);
        if (status != LARDER_OK) {
            return status;
        }
        fits = larder_path_descend(absolute, name);
    }
    return fits ? LARDER_OK
                : LARDER_FAIL(error, LARDER_OVER_LIMIT, path,
                              "is over the limit of %d bytes for a full path",
                              LARDER_MAX_FULL_PATH - 1);
}

char *cli_native_path(const char *typed)
{
    char *const path = cli_copy(typed);
    for (char *at = path; *at != '\0'; at++) {
        if (LARDER_OS_HAS_DRIVES && *at == '\\') {
            *at = '/';
        }
    }
    return path;
}
