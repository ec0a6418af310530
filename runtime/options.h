/* Reading option structs that a program compiled against another release may have filled. */
#ifndef LARDER_RUNTIME_OPTIONS_H
#define LARDER_RUNTIME_OPTIONS_H

#include <larder/larder.h>

/* `given` may be NULL. The copy is of this release's size, and says so. */
larder_status larder_copy_open_options(larder_options *options, const larder_options *given,
                                       larder_error *error);
larder_status larder_copy_mount_options(larder_mount_options *options,
                                        const larder_mount_options *given, larder_error *error);

#endif
