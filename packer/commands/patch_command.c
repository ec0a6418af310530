/* larder patch: writes the update from one pack to another, and sums it up. */
#include "../patch/make_patch.h"
#include "../support/json_output.h"
#include "commands.h"

static void report(const cli_arguments *arguments, const cli_versions *versions,
                   const cli_changes *changes, const cli_written *written)
{
    if (arguments->input.keys.sign == NULL &&
        larder_pack_has(versions->before.pack, LARDER_FEATURE_SIGNED)) {
        cli_warning("%s is signed and the patch is not, so a game that trusts a key will refuse "
                    "it; add --sign",
                    versions->before.pack->label);
    }
    if (arguments->json) {
        json_t *const result = json_object();
        json_object_set_new(result, "output", cli_json_text(arguments->output));
        json_object_set_new(result, "bytes", cli_json_number(written->size));
        json_object_set_new(result, "base_id", cli_json_hash(&versions->before.pack->index.id));
        json_object_set_new(result, "id", cli_json_hash(&written->id));
        for (cli_change_kind kind = CLI_ADDED; kind < CLI_VACATED; kind++) {
            json_object_set_new(result, cli_change_name(kind),
                                cli_json_number(changes->counts[kind]));
        }
        json_object_set_new(result, "warnings", cli_json_texts(cli_warnings()));
        cli_print_json(result);
    } else if (!arguments->quiet) {
        char *const summary = cli_summarise_changes(changes);
        cli_print_line("%s: %s; %s", arguments->output, cli_size(written->size).text, summary);
        free(summary);
    }
}

patch_options cli_patch_options(const cli_arguments *arguments)
{
    patch_options options = arguments->patch;
    options.old_pack = arguments->operands.items[0];
    options.new_pack = arguments->operands.items[1];
    options.output = arguments->output;
    options.root = arguments->input.root;
    options.keys = arguments->input.keys;
    return options;
}

cli_exit command_patch(const cli_arguments *arguments)
{
    larder_error error;
    if (output_check(&arguments->guard, "-o", arguments->output, OUTPUT_PATCH, &error) !=
        LARDER_OK) {
        return cli_fail(&error);
    }
    const patch_options options = cli_patch_options(arguments);
    cli_versions versions;
    larder_status status = cli_versions_open(&options, &versions, &error);
    if (status == LARDER_OK) {
        cli_changes changes = cli_find_changes(&versions);
        cli_written written;
        status = cli_write_patch(&options, &versions, &changes, &written, &error);
        if (status == LARDER_OK) {
            report(arguments, &versions, &changes, &written);
        }
        cli_release_changes(&changes);
    }
    cli_versions_close(&versions);
    return status == LARDER_OK ? CLI_FINE : cli_fail(&error);
}
