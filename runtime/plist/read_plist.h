/* Reading a plist's bytes, for the calls that take a name. */
#ifndef LARDER_RUNTIME_PLIST_READ_PLIST_H
#define LARDER_RUNTIME_PLIST_READ_PLIST_H

#include "guard.h"

/* Reads nothing of a file past the size limit. Release `bytes` either way. `path` is lent, so
 * the caller holds a pin. */
larder_status larder_plist_read_file(larder_context *context, const char *name,
                                     larder_buffer *bytes, const char **path, larder_error *error);

#endif
