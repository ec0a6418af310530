/* Filling a caller's larder_error. */
#ifndef LARDER_COMMON_ERROR_H
#define LARDER_COMMON_ERROR_H

#include <larder/larder.h>

#include "compiler.h"

/* Does nothing when `error` is NULL. `file` may be NULL. The system code becomes 0. */
void larder_describe(larder_error *error, larder_status status, const char *file, const char *cause,
                     ...) LARDER_PRINTF(4, 5);

/* Describes a failure and yields its status: LARDER_FAIL(error, status, file, cause, ...). It is a
 * macro so that compilers and analysers see which status comes back. */
#define LARDER_FAIL(error, status, ...)                                                            \
    (larder_describe(error, status, __VA_ARGS__), (larder_status)(status))

#define LARDER_OUT_OF_MEMORY(error, file)                                                          \
    LARDER_FAIL(error, LARDER_NO_MEMORY, file, "out of memory")

#endif
