/* larder apply: writes the pack that a base and its patches give. */
#include "../../common/hash.h"
#include "../patch/apply.h"
#include "../support/json_output.h"
#include "../support/message.h"
#include "commands.h"

static void report(const cli_arguments *arguments, const cli_written *written)
{
    if (arguments->json) {
        cli_print_json(json_pack("{so so so so}", "output", cli_json_text(arguments->output),
                                 "bytes", cli_json_number(written->size), "id",
                                 cli_json_hash(&written->id), "warnings",
                                 cli_json_texts(cli_warnings())));
    } else if (!arguments->quiet) {
        char id[LARDER_HASH_HEX_SIZE];
        larder_hash_hex(&written->id, id);
        cli_print_line("%s: %s, id %s", arguments->output, cli_size(written->size).text, id);
    }
}

cli_exit command_apply(const cli_arguments *arguments)
{
    const larder_strings operands = arguments->operands;
    const apply_options options = {.base = operands.items[0],
                                   .patches = {operands.items + 1, operands.count - 1},
                                   .output = arguments->output,
                                   .root = arguments->input.root,
                                   .loose_to = arguments->pack.loose_to,
                                   .guard = arguments->guard,
                                   .keys = arguments->input.keys};
    larder_error error;
    cli_written written;
    if (output_check(&arguments->guard, "-o", arguments->output, OUTPUT_PACK, &error) !=
            LARDER_OK ||
        cli_apply(&options, &written, &error) != LARDER_OK) {
        return cli_fail(&error);
    }
    report(arguments, &written);
    return CLI_FINE;
}
