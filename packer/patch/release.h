/* Signing a release, for the patches that devices fold of its deltas. */
#ifndef LARDER_PACKER_PATCH_RELEASE_H
#define LARDER_PACKER_PATCH_RELEASE_H

#include "compared.h"
#include "file_reader.h"

/* `secret` is the path of the key. */
larder_status cli_sign_release(const compared_pack *side, file_reader *release, const char *secret,
                               uint8_t signature[LARDER_SIGNATURE_SIZE], larder_error *error);

#endif
