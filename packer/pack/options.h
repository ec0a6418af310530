/* What to pack, and how. */
#ifndef LARDER_PACKER_PACK_OPTIONS_H
#define LARDER_PACKER_PACK_OPTIONS_H

#include "../support/outputs.h"

typedef struct pack_options {
    larder_strings sources; /* later ones lie over earlier ones */
    const char *output;
    output_guard guard;
    rule_options rules;
    key_options keys;

    /* Of an archive. */
    const char *folder;
    const char *charset;

    /* Which files go in. */
    larder_strings excludes;
    larder_strings includes;
    larder_strings needed_by; /* the paths of traces */
    larder_strings excepts;   /* the paths of packs */
    larder_strings variants;  /* lists of search paths, with commas */
    larder_strings ships;
    bool thin;

    /* How they are stored. */
    larder_strings stores;
    larder_strings looses;
    larder_strings orders; /* the paths of traces */
    larder_strings images; /* each FORM[:GLOB] */
    int image_growth;      /* in percent; 0 for the default */
    const char *loose_to;
    const char *preset;
    int level;         /* 0 to choose it by the size of the source */
    uint64_t max_size; /* 0 for no limit */

    int jobs;
    bool quiet;
} pack_options;

#endif
