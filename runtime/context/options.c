/* Taking the options of a context or a mount, and an allocator, from the game. */
#include "options.h"

#include "../../common/error.h"
#include "../../common/memory.h"

larder_status larder_copy_open_options(larder_options *options, const larder_options *given,
                                       larder_error *error)
{
    return larder_read_options(options, LARDER_LAYOUT(larder_options, keyring), given, error);
}

larder_status larder_copy_mount_options(larder_mount_options *options,
                                        const larder_mount_options *given, larder_error *error)
{
    return larder_read_options(options, LARDER_LAYOUT(larder_mount_options, map), given, error);
}

larder_status larder_choose_allocator(const larder_allocator **allocator, larder_error *error)
{
    if (*allocator == NULL) {
        *allocator = &larder_malloc_allocator;
    } else if ((*allocator)->allocate == NULL || (*allocator)->release == NULL) {
        return LARDER_FAIL(error, LARDER_INVALID_ARGUMENT, NULL,
                           "an allocator needs both of its functions");
    }
    return LARDER_OK;
}
