/* Writing the patch that turns one pack into another. */
#ifndef LARDER_PACKER_PATCH_MAKE_PATCH_H
#define LARDER_PACKER_PATCH_MAKE_PATCH_H

#include "../write/writer.h"
#include "changes.h"

larder_status cli_write_patch(const patch_options *options, const cli_versions *versions,
                              const cli_changes *changes, cli_written *written,
                              larder_error *error);
/* The same, for a caller that needs neither the versions nor their changes. */
larder_status cli_make_patch(const patch_options *options, cli_written *written,
                             larder_error *error);

#endif
