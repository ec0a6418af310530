/* Adding a release to a folder of static files. */
#ifndef LARDER_PACKER_PUBLISH_PUBLISH_H
#define LARDER_PACKER_PUBLISH_PUBLISH_H

#include "../../runtime/update/manifest.h"
#include "options.h"

typedef struct publish_result {
    larder_manifest manifest; /* which counts all the steps, but does not point to them */
    larder_published delta;   /* from the release before, if that is kept */
    uint32_t kept_count;      /* the releases that deltas lead from, and the newest */
    bool is_new;              /* or else only the manifest's settings can have changed */
} publish_result;

/* After a failure or a kill, players see the folder as it was. */
larder_status cli_publish(const publish_options *options, publish_result *result,
                          larder_error *error);

#endif
