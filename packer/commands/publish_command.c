/* larder publish: adds a release to a folder of static files, and sums it up. */
#include <string.h>

#include "../publish/publish.h"
#include "../support/json_output.h"
#include "commands.h"

static void report(const cli_arguments *arguments, const publish_result *result)
{
    const larder_manifest *const manifest = &result->manifest;
    const uint64_t whole = manifest->pack.size + manifest->loose.size;
    if (arguments->json) {
        cli_print_json(json_pack(
            "{so so sb so so so so}", "release", cli_json_number(manifest->release), "id",
            cli_json_hash(&manifest->id), "new", result->is_new, "bytes", cli_json_number(whole),
            "patch_bytes", cli_json_number(result->delta.size), "releases",
            cli_json_number(result->kept_count), "warnings", cli_json_texts(cli_warnings())));
    } else if (!arguments->quiet) {
        const bool has_patch = result->delta.size > 0;
        cli_print_line("%s: %srelease %llu, %s whole%s%s; %s kept", arguments->publish.to,
                       result->is_new ? "" : "still ", (unsigned long long)manifest->release,
                       cli_size(whole).text, has_patch ? ", patch " : "",
                       has_patch ? cli_size(result->delta.size).text : "",
                       cli_count(result->kept_count, "release").text);
    }
}

cli_exit command_publish(const cli_arguments *arguments)
{
    publish_options options = arguments->publish;
    options.pack = arguments->operands.items[0];
    options.root = arguments->input.root;
    options.channel = arguments->channel;
    options.keys = arguments->input.keys;
    if (options.to == NULL) {
        cli_error("publish needs --to DIR");
        return CLI_FAILED;
    }
    if (strstr(options.to, "://") != NULL) {
        cli_error("--to takes a folder on this machine, not a URL; publish there, then upload it");
        return CLI_FAILED;
    }
    larder_error error;
    publish_result result;
    if (cli_publish(&options, &result, &error) != LARDER_OK) {
        return cli_fail(&error);
    }
    report(arguments, &result);
    return CLI_FINE;
}
