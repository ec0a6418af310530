/* The command line, parsed. Every command gets the same struct, with zeroes for what it does not
 * take or was not given. */
#ifndef LARDER_PACKER_ARGUMENTS_H
#define LARDER_PACKER_ARGUMENTS_H

#include <larder/larder.h>

#include "allocate.h"

struct cli_command;

/* Paths have '/' between their parts, and one from an @FILE is joined to that file's folder. */
typedef struct cli_arguments {
    const struct cli_command *command;
    larder_strings operands;     /* as many as the command's row allows */
    larder_strings option_files; /* every @FILE that was read */
    const char *output;          /* never NULL for a command that takes it */

    larder_strings search_paths;
    larder_strings resolutions;
    const char *aliases;
    bool ignore_case;

    larder_strings mounts;
    const char *root;
    bool recursive;

    larder_strings excludes;
    larder_strings stores;
    larder_strings looses;
    const char *loose_to;
    const char *preset;
    int level; /* the default, unless given */
    int jobs;  /* likewise, so at least 1 */

    larder_strings code;
    larder_strings traces;
    larder_strings variants; /* each as typed: "1x,2x,3x" */
    larder_strings allows;   /* likewise: "CODE" or "CODE:GLOB" */
    const char *baseline;
    bool unused;

    const char *sign;
    larder_strings trusts;
    const char *key;

    bool json;
    bool strict;
    bool quiet;
    bool help;

    cli_arena strings;
} cli_arguments;

/* Parses the words after the command's name. Wrong usage is LARDER_INVALID_ARGUMENT. */
larder_status cli_parse_arguments(const struct cli_command *command, larder_strings words,
                                  cli_arguments *arguments, larder_error *error);
void cli_release_arguments(cli_arguments *arguments); /* after a failure too */

#endif
