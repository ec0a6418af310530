/* Gives the runtime's fuzz targets an empty, read-only disk, so that no path which the fuzzer makes
 * up reaches a real file. The linker routes each larder_os_X through __wrap_larder_os_X. */
#include "fuzz.h"

#include "common/error.h"
#include "common/platform/platform.h"

#include <string.h>

__typeof__(larder_os_stat) __wrap_larder_os_stat;
__typeof__(larder_os_list) __wrap_larder_os_list;
__typeof__(larder_os_open) __wrap_larder_os_open;
__typeof__(larder_os_make_directories) __wrap_larder_os_make_directories;
__typeof__(larder_os_draft_begin) __wrap_larder_os_draft_begin;

larder_status __wrap_larder_os_stat(const char *path, larder_os_info *info, larder_error *error)
{
    (void)info;
    return LARDER_FAIL(error, LARDER_NOT_FOUND, path, "not found");
}

larder_status __wrap_larder_os_list(const char *path, larder_entry_fn add, void *sink,
                                    larder_error *error)
{
    (void)add;
    (void)sink;
    return LARDER_FAIL(error, LARDER_NOT_FOUND, path, "not found");
}

larder_status __wrap_larder_os_open(const char *path, larder_os_file *file, larder_error *error)
{
    (void)file;
    return LARDER_FAIL(error, LARDER_NOT_FOUND, path, "not found");
}

larder_status __wrap_larder_os_make_directories(const char *path, larder_error *error)
{
    /* Only the files that a patch carries are written, and no path may lead them elsewhere. */
    REQUIRE(strncmp(path, "/cache/", 7) == 0 && !strstr(path, "/../"));
    return LARDER_FAIL(error, LARDER_IO_ERROR, path, "read-only");
}

larder_status __wrap_larder_os_draft_begin(larder_os_draft *draft, const char *target,
                                           unsigned flags, larder_error *error)
{
    (void)draft;
    (void)flags;
    return LARDER_FAIL(error, LARDER_IO_ERROR, target, "read-only");
}
