/* The command line, parsed. Every command gets the same struct, with zeroes for what it does not
 * take or was not given. */
#ifndef LARDER_PACKER_CLI_ARGUMENTS_H
#define LARDER_PACKER_CLI_ARGUMENTS_H

#include <larder/larder.h>

#include "../check/options.h"
#include "../pack/options.h"
#include "../patch/options.h"
#include "../publish/options.h"
#include "options.h"

/* Paths have '/' between their parts, and one from an @FILE is joined to that file's folder. */
typedef struct cli_arguments {
    const cli_command *command;
    larder_strings operands; /* as many as the command's row allows */
    const char *output;      /* never NULL with CLI_OUTPUT */
    output_guard guard;      /* its inputs hold every @FILE too */

    input_options input;
    larder_strings excludes;
    const char *channel;
    int jobs; /* the default unless given, so at least 1 */
    bool recursive;
    bool long_listing;

    /* The options that belong to one part. Its command adds those that several share. */
    pack_options pack;
    check_options check;
    patch_options patch;
    publish_options publish;
    cli_update_options update;

    bool json;
    bool strict;
    bool quiet;
    bool list_inputs;
    bool help;

    cli_arena strings;
} cli_arguments;

/* Parses the words after the command's name. Wrong usage is LARDER_INVALID_ARGUMENT. */
larder_status cli_parse_arguments(const cli_command *command, larder_strings words,
                                  cli_arguments *arguments, larder_error *error);
void cli_release_arguments(cli_arguments *arguments); /* after a failure too */

#endif
