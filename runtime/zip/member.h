/* One file of a zip, as a source. */
#ifndef LARDER_RUNTIME_ZIP_MEMBER_H
#define LARDER_RUNTIME_ZIP_MEMBER_H

#include "../layer/layer.h"
#include "archive.h"

/* Opens the entry at `at`. The source keeps `owner`, which holds the zip and `path`, and so
 * outlasts its unmounting. Members share nothing that changes, so each may be on its own thread. */
larder_status larder_zip_member_open(const larder_mounted *owner, const larder_zip *zip,
                                     uint32_t at, const char *path, larder_source *source,
                                     larder_error *error);

#endif
