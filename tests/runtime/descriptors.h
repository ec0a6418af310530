/* C library descriptors for scratch files, on every platform. */
#ifndef LARDER_TESTS_DESCRIPTORS_H
#define LARDER_TESTS_DESCRIPTORS_H

#include "support/suite.h"

#include "common/platform/platform.h"

#include <unistd.h>

static inline int open_descriptor(const char *path)
{
    larder_os_file file;
    int descriptor = -1;
    expect_ok(larder_os_open(path, &file, &game.error));
    expect_ok(larder_os_share(&file, path, &descriptor, &game.error));
    larder_os_close(&file);
    return descriptor;
}

/* Reads the range as a player would, and closes it. */
static inline larder_bytes take_range(const larder_range *range)
{
    const larder_bytes bytes = {scratch_memory((size_t)range->size + 1), (size_t)range->size};
    larder_os_file file;
    expect_ok(larder_os_adopt(range->descriptor, "range", &file, &game.error));
    expect_ok(larder_os_read(&file, "range", range->offset, bytes.data, bytes.size, &game.error));
    larder_os_close(&file);
    assert_int_equal(close(range->descriptor), 0);
    return bytes;
}

#endif
