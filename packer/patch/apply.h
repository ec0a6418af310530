/* Making the whole pack that a base and its patches give. */
#ifndef LARDER_PACKER_PATCH_APPLY_H
#define LARDER_PACKER_PATCH_APPLY_H

#include "../support/outputs.h"
#include "../write/writer.h"

typedef struct apply_options {
    const char *base;
    larder_strings patches; /* of any kind, oldest first; there may be none */
    const char *output;     /* NULL to write only the loose files */
    const char *root;       /* of the base's loose files; NULL for the base's own directory */
    const char *loose_to;   /* gets every loose file of the result; may be NULL */
    output_guard guard;
    key_options keys;
} apply_options;

/* Checks every block. It compresses only those that no input holds at the newest level. */
larder_status cli_apply(const apply_options *options, cli_written *written, larder_error *error);

#endif
