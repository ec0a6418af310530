/* Taking the options of a context or a mount, and an allocator, from the game. */
#ifndef LARDER_RUNTIME_CONTEXT_OPTIONS_H
#define LARDER_RUNTIME_CONTEXT_OPTIONS_H

#include "../../common/struct_size.h"

larder_status larder_copy_open_options(larder_options *options, const larder_options *given,
                                       larder_error *error);
larder_status larder_copy_mount_options(larder_mount_options *options,
                                        const larder_mount_options *given, larder_error *error);
/* Puts malloc in the place of NULL, and refuses half an allocator. */
larder_status larder_choose_allocator(const larder_allocator **allocator, larder_error *error);

#endif
