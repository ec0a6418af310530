/* What the tests of the platform seam share. */
#ifndef LARDER_TESTS_PLATFORM_SEAM_H
#define LARDER_TESTS_PLATFORM_SEAM_H

#include "support/suite.h"

#include "common/platform/platform.h"

#define expect_file(name, text) assert_string_equal(file_bytes(scratch_path(name)).data, (text))
/* In the form of expect_list. */
#define expect_on_disk(directory, list) assert_string_equal(listed_on_disk(directory), (list))

static inline larder_status log_entry(void *log, const char *name, larder_kind kind)
{
    log_path(log, text_of("%s%s", name, kind == LARDER_DIRECTORY ? "/" : ""));
    return LARDER_OK;
}

static inline const char *listed_on_disk(const char *directory)
{
    path_log log = {0};
    expect_ok(larder_os_list(scratch_path(directory), log_entry, &log, &game.error));
    return logged_paths(&log);
}

static inline larder_status stat_status(const char *name)
{
    larder_os_info info;
    return larder_os_stat(scratch_path(name), &info, &game.error);
}

static inline larder_status open_status(const char *name)
{
    larder_os_file file;
    const larder_status status = larder_os_open(scratch_path(name), &file, &game.error);
    if (status == LARDER_OK) {
        larder_os_close(&file);
    }
    return status;
}

/* Only the scratch directory is trusted. */
static inline larder_status spelling_status(const char *name)
{
    return larder_os_check_spelling(scratch_path(name), strlen(scratch_path("")), &game.error);
}

static inline void begin_draft(larder_os_draft *draft, const char *name, unsigned flags,
                               const char *text)
{
    expect_ok(larder_os_draft_begin(draft, scratch_path(name), flags, &game.error));
    expect_ok(larder_os_draft_write(draft, text, strlen(text), &game.error));
}

#endif
