/* Reading options from, and writing progress to, structs of another size. */
#include "struct_size.h"

#include "error.h"

#include <string.h>

static size_t size_given(const void *given, larder_struct_layout layout)
{
    const size_t stated = *(const size_t *)given;
    return stated != 0 ? stated : layout.unstated;
}

/* All but `struct_size`. */
static void copy_fields(void *to, const void *from, size_t size)
{
    if (size > sizeof(size_t)) {
        memcpy((size_t *)to + 1, (const size_t *)from + 1, size - sizeof(size_t));
    }
}

larder_status larder_read_options(void *options, larder_struct_layout layout, const void *given,
                                  larder_error *error)
{
    memset(options, 0, layout.size);
    *(size_t *)options = layout.size;
    if (given == NULL) {
        return LARDER_OK;
    }
    const size_t size = size_given(given, layout);
    if (size <= sizeof(size_t) || size % sizeof(size_t) != 0) {
        return LARDER_FAIL(error, LARDER_INVALID_ARGUMENT, NULL,
                           "struct_size is not the size of the options");
    }
    for (size_t i = layout.size; i < size; i++) {
        if (((const uint8_t *)given)[i] != 0) {
            return LARDER_FAIL(error, LARDER_UNSUPPORTED, NULL,
                               "an option is set that needs a newer Larder than " LARDER_VERSION);
        }
    }
    copy_fields(options, given, size < layout.size ? size : layout.size);
    return LARDER_OK;
}

void larder_write_progress(void *given, larder_struct_layout layout, const void *progress)
{
    if (given != NULL) {
        const size_t size = size_given(given, layout);
        copy_fields(given, progress, size < layout.size ? size : layout.size);
    }
}
