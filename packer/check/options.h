/* What to check, and what to say of it. */
#ifndef LARDER_PACKER_CHECK_OPTIONS_H
#define LARDER_PACKER_CHECK_OPTIONS_H

#include "../support/input.h"

typedef struct check_options {
    const char *path;
    input_options input;
    larder_strings excludes;

    larder_strings code;
    larder_strings traces;
    larder_strings used;
    larder_strings variants; /* each as typed: "1x,2x,3x" */
    larder_strings allows;   /* likewise: "CODE" or "CODE:GLOB" */
    larder_strings denies;   /* likewise */
    const char *baseline;
    bool unused;
    bool strict;
    int jobs;

    /* For `larder check` alone. */
    const char *format;       /* as typed, or NULL */
    const char *merge_copies; /* where to write a lookup dictionary, or NULL */
} check_options;

#endif
