/* larder cat: a file's contents, streamed to standard output. */
#include <stdio.h>

#include "../support/input.h"
#include "commands.h"

static larder_status copy_out(larder_context *context, const larder_asset *asset,
                              larder_error *error)
{
    larder_stream *stream = NULL;
    larder_status status = larder_stream_open(context, asset, &stream, error);
    char *const buffer = cli_allocate(LARDER_MAX_BLOCK, 1);
    size_t count = LARDER_MAX_BLOCK;
    while (status == LARDER_OK && count == LARDER_MAX_BLOCK && !ferror(stdout)) {
        status = larder_stream_read(stream, buffer, LARDER_MAX_BLOCK, &count, error);
        if (status == LARDER_OK) {
            (void)fwrite(buffer, 1, count, stdout);
        }
    }
    free(buffer);
    larder_stream_close(stream);
    return status;
}

cli_exit command_cat(const cli_arguments *arguments)
{
    cli_input input;
    larder_error error;
    if (cli_input_open(&arguments->input, arguments->operands.items[0], &input, &error) !=
        LARDER_OK) {
        return cli_fail(&error);
    }
    larder_asset asset;
    cli_exit result = CLI_FINE;
    if (larder_resolve(input.context, arguments->operands.items[1], &asset, &error) != LARDER_OK) {
        result = cli_fail_lookup(&error);
    } else if (copy_out(input.context, &asset, &error) != LARDER_OK) {
        result = cli_fail(&error);
    }
    cli_input_close(&input);
    return result;
}
