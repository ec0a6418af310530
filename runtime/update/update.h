/* What larder::update_url and the command need beyond <larder/update.h>. */
#ifndef LARDER_RUNTIME_UPDATE_UPDATE_H
#define LARDER_RUNTIME_UPDATE_UPDATE_H

#include <larder/update.h>

/* What an opener has made of the options. */
typedef struct larder_update_source {
    larder_transport transport;
    void (*close_transport)(larder_transport *transport); /* NULL if it is the game's */
    const larder_keyring *keyring;
    bool lacks_keys;       /* so only the base can be trusted */
    larder_error obstacle; /* unless its status is LARDER_OK, why no check can succeed */
} larder_update_source;

larder_status larder_update_read_options(larder_update_options *options,
                                         const larder_update_options *given, larder_error *error);
/* Takes the transport over, also when it fails. */
larder_status larder_update_open_source(larder_context *context,
                                        const larder_update_options *options,
                                        larder_update_source *source, larder_update **update,
                                        larder_error *error);

/* The mounted release. An empty path is the base, or no patch. */
typedef struct larder_update_details {
    larder_hash id;
    larder_path pack;
    larder_path patch;
    bool base_is_unknown; /* to the folder, at the last check */
    bool gave_up_newest;
} larder_update_details;

void larder_update_describe(larder_update *update, larder_update_details *details);
/* Ends the work, and tells whether all is recorded. After it, only describe and close. */
larder_status larder_update_finish(larder_update *update, larder_error *error);

#endif
