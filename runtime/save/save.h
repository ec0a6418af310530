/* Where a game keeps what it has downloaded. */
#ifndef LARDER_RUNTIME_SAVE_SAVE_H
#define LARDER_RUNTIME_SAVE_SAVE_H

#include <larder/larder.h>

/* Makes a directory that the system neither backs up nor purges, and gives its clean absolute path.
 * The name is as for larder_writable_path. On Android a relative one then starts at "no_backup". */
larder_status larder_downloads_path(larder_context *context, const char *name, larder_path *path,
                                    larder_error *error);

#endif
