/* The larder command: finds the subcommand, parses its words, and runs it. */
#include <stdio.h>
#include <string.h>

#include "../common/error.h"
#include "cli/help.h"
#include "commands/commands.h"
#include "platform/tool.h"
#include "support/files.h"
#include "support/json_output.h"

static void *allocate_for_json(size_t size)
{
    return cli_require(malloc(size));
}

static const cli_command *find_command(const char *name)
{
    for (const cli_command *command = cli_commands; command->name != NULL; command++) {
        if (strcmp(command->name, name) == 0) {
            return command;
        }
    }
    cli_error("unknown command '%s'; 'larder --help' lists them", name);
    return NULL;
}

/* For a build system. Not through cli_print_line, whose escapes would name another file. */
static larder_status print_inputs(larder_strings paths, larder_error *error)
{
    for (size_t i = 0; i < paths.count; i++) {
        if (cli_is_url(paths.items[i])) {
            continue; /* no build system can watch one */
        }
        larder_path full;
        const larder_status status = cli_absolute(paths.items[i], &full, error);
        if (status != LARDER_OK) {
            return status;
        }
        if (strpbrk(full.text, "\r\n") != NULL) {
            return LARDER_FAIL(error, LARDER_INVALID_ARGUMENT, full.text,
                               "holds a line break, so it cannot be listed; rename it");
        }
        printf("%s\n", full.text);
    }
    return LARDER_OK;
}

/* A command makes the folders above its output before it knows that it will succeed. */
static cli_exit run_tidily(const cli_arguments *arguments)
{
    const char *const output = arguments->output != NULL ? arguments->output : "";
    const size_t existing_length = output_existing_length(output);
    const cli_exit result = arguments->command->run(arguments);
    if (result != CLI_FINE) {
        output_remove_made_folders(output, existing_length);
    }
    return result;
}

static cli_exit run_command(const cli_command *command, larder_strings words)
{
    cli_arguments arguments;
    larder_error error;
    cli_exit result = CLI_FINE;
    if (cli_parse_arguments(command, words, &arguments, &error) != LARDER_OK) {
        cli_error("%s", error.message);
        cli_note("'larder %s --help' lists the options", command->name);
        result = CLI_FAILED;
    } else if (arguments.help) {
        cli_print_command_help(command);
    } else if (arguments.list_inputs) {
        result =
            print_inputs(arguments.guard.inputs, &error) == LARDER_OK ? CLI_FINE : cli_fail(&error);
    } else {
        result = run_tidily(&arguments);
    }
    if (result == CLI_FINE && arguments.strict && cli_warnings().count > 0) {
        result = CLI_FOUND_FAULT;
    }
    cli_release_arguments(&arguments);
    return result;
}

static cli_exit run(larder_strings words)
{
    if (words.count == 0) {
        cli_print_overview(cli_commands);
        return CLI_FAILED;
    }
    const char *name = words.items[0];
    larder_strings rest = {words.items + 1, words.count - 1};
    if (strcmp(name, "--version") == 0) {
        cli_print_line("larder %s", LARDER_VERSION);
        return CLI_FINE;
    }
    if (strcmp(name, "--man") == 0) {
        cli_print_man_page(cli_commands);
        return CLI_FINE;
    }
    if (strcmp(name, "--help") == 0 || strcmp(name, "-h") == 0 || strcmp(name, "help") == 0) {
        static const char *const help[] = {"--help"};
        if (rest.count == 0) {
            cli_print_overview(cli_commands);
            return CLI_FINE;
        }
        name = rest.items[0];
        rest = (larder_strings){help, 1};
    }
    const cli_command *const command = find_command(name);
    return command != NULL ? run_command(command, rest) : CLI_FAILED;
}

int main(int argc, char **argv)
{
    if (!larder_os_start_tool(&argc, &argv)) {
        (void)cli_require(NULL);
    }
    json_set_alloc_funcs(allocate_for_json, free);

    const size_t count = argc > 0 ? (size_t)argc - 1 : 0;
    cli_exit result = run((larder_strings){(const char *const *)argv + 1, count});
    cli_progress_end();
    if (fflush(stdout) != 0 || ferror(stdout)) {
        cli_error("standard output: cannot be written");
        result = CLI_FAILED;
    }
    return (int)result;
}
