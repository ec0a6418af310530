/* From a route's downloads to a checked release on disk, and from that to a layer. */
#ifndef LARDER_RUNTIME_UPDATE_INSTALL_H
#define LARDER_RUNTIME_UPDATE_INSTALL_H

#include "../delta/fold.h"
#include "../layer/layer.h"
#include "../storage/verify.h"
#include "route.h"
#include "state_directory.h"

/* Whether a failure lies in the files that were read, so that trying them again would not help. */
static inline bool larder_is_fault_of_files(larder_status status)
{
    return status == LARDER_NOT_FOUND || status == LARDER_NOT_A_PACK ||
           status == LARDER_TRUNCATED || status == LARDER_DAMAGED || status == LARDER_WRONG_BASE ||
           status == LARDER_UNTRUSTED;
}

/* ---- The layer, which only the game's thread changes ----------------------------------------- */

typedef struct larder_update_layer {
    larder_layer id;
    larder_pack *base; /* it never changes, so any thread may use it */
    larder_os_info base_info;
    larder_packs mounted;
} larder_update_layer;

/* Fills in the directory's `base_path` and `base`. `layer` starts as zeroes. */
larder_status larder_update_layer_open(larder_update_layer *layer, larder_update_dir *dir,
                                       const char *base, larder_error *error);
/* The layer stays mounted. */
void larder_update_layer_close(larder_update_layer *layer);
/* In one step, so a failure leaves it as it was. */
larder_status larder_update_layer_mount(larder_update_layer *layer, const larder_update_dir *dir,
                                        const larder_installed *version, larder_path_fn on_change,
                                        void *user, larder_error *error);

/* ---- Installing ------------------------------------------------------------------------------ */

/* Starts as zeroes but for the first four fields. */
typedef struct larder_installer {
    const larder_update_dir *dir;
    larder_pack *base;
    const larder_manifest *manifest;
    const larder_route *route;

    uint64_t done;
    uint64_t total;

    larder_folding *fold;
    larder_pack *pack;
    larder_verifier verifier;
    uint32_t verified_count;
} larder_installer;

/* Once it is finished, the files of the route's result are complete and checked. */
larder_status larder_install_step(larder_installer *installer, bool *finished, larder_error *error);
/* Whether the game has the cipher key of the route's last file, and so of the newest release. */
bool larder_install_has_key(const larder_installer *installer);
/* Makes it ready for another route. */
void larder_install_stop(larder_installer *installer);

#endif
