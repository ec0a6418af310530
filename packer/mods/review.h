/* What a mod does to a game, for `larder check --mount`. */
#ifndef LARDER_PACKER_MODS_REVIEW_H
#define LARDER_PACKER_MODS_REVIEW_H

#include "../support/input.h"
#include "../support/json_output.h"

/* Mounts each --mount as larder_mount_mods would, and gives an array with an object for each:
 * {"mod", "folder", "warning", "files": [{"path", "effect", "other", "reason"}]}. An effect is
 * "replaces", "adds" or "none". Patches and packs at URLs are mounted, but are no mods. */
larder_status mods_review(const input_options *options, const char *path, json_t **mods,
                          larder_error *error);
void mods_print(const json_t *mods);
/* Gives a warning for each mod that does not do all that its maker meant. */
void mods_warn(const json_t *mods);

#endif
