/* What to publish and where, and where to update from. */
#ifndef LARDER_PACKER_PUBLISH_OPTIONS_H
#define LARDER_PACKER_PUBLISH_OPTIONS_H

#include "../support/input.h"

typedef struct publish_options {
    const char *pack;
    const char *root; /* of the pack's loose files; NULL for the pack's own directory */
    const char *to;
    const char *channel; /* NULL for the folder's own */
    key_options keys;
    int keep;                /* releases; 0 for all */
    int expires;             /* days; 0 for never */
    int number;              /* 0 for the next */
    larder_strings replaces; /* bases that the folder does not list */
    const char *bases;       /* "any" or "listed"; NULL for the folder's own choice */
    bool force;
} publish_options;

typedef struct cli_update_options {
    const char *from;
    const char *state;
    const char *certificates;
    bool check;
    bool go_back;
    bool allow_unsigned;
} cli_update_options;

#endif
