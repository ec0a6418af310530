/* larder pack: lists the source, writes its contents and then its index, and sums up. */
#include "../json.h"
#include "../output_guard.h"
#include "../pack/contents.h"
#include "../pack/encoder.h"
#include "../pack/loose.h"
#include "../pack/rules.h"
#include "../pack/treatment.h"
#include "../pack/warnings.h"
#include "commands.h"

typedef struct pack_summary {
    pack_contents contents;
    cli_written written;
} pack_summary;

static larder_status write_pack(const cli_arguments *arguments, pack_rules *rules,
                                cli_writer *writer, pack_summary *summary, larder_error *error)
{
    pack_encoder *const encoder = encoder_open(arguments); /* before the listing takes memory */
    pack_source source;
    larder_status status = source_open(arguments, &source, error);
    if (status == LARDER_OK) {
        warn_about_source(arguments, &source, &rules->plan);
        status = contents_write(arguments, &source, encoder, writer, &summary->contents, error);
    }
    encoder_close(encoder);
    if (status == LARDER_OK) {
        status = loose_copy(arguments, &source, summary->contents.files, error);
    }
    if (status == LARDER_OK) {
        rules_add_spellings(rules, &source);
        larder_index_plan plan = rules->plan;
        plan.files = summary->contents.files;
        plan.file_count = source.count;
        encoder_describe(arguments, &plan);
        source_keep_only_paths(&source); /* building the index takes the most memory */
        status = cli_writer_index(writer, &plan, error);
    }
    free(summary->contents.files);
    source_close(&source);
    return status == LARDER_OK ? cli_writer_finish(writer, &summary->written, error) : status;
}

static larder_status make_pack(const cli_arguments *arguments, pack_summary *summary,
                               larder_error *error)
{
    pack_rules rules;
    cli_writer *writer = NULL;
    larder_os_info ignored;
    larder_status status = rules_read(arguments, &rules, error);
    if (status == LARDER_OK) {
        status = treatment_check_preset(arguments, error);
    }
    if (status == LARDER_OK) { /* before the writer makes directories for a mistyped command */
        status = larder_os_stat(arguments->operands.items[0], &ignored, error);
    }
    if (status == LARDER_OK) {
        status = cli_writer_begin(arguments, &writer, error);
    }
    if (status == LARDER_OK) {
        status = write_pack(arguments, &rules, writer, summary, error);
    }
    cli_writer_close(writer);
    rules_release(&rules);
    return status;
}

static void print_text(const cli_arguments *arguments, const pack_summary *summary)
{
    const pack_contents *const contents = &summary->contents;
    cli_print_line(
        "%s: %s, %s, %s%s%s", arguments->output, cli_count(contents->all.count, "file").text,
        cli_count(summary->written.name_count, "name").text,
        cli_count(cli_warnings().count, "warning").text, arguments->sign != NULL ? ", signed" : "",
        arguments->key != NULL ? ", encrypted" : "");
    cli_print_line("  size        %s before, %s after",
                   cli_size(contents->all.bytes - contents->loose.bytes).text,
                   cli_size(summary->written.size).text);
    cli_print_line("  duplicates  %s, %s saved%s",
                   cli_count(contents->duplicates.count, "file").text,
                   cli_size(contents->duplicates.bytes).text,
                   contents->duplicates.count > 0 ? "; 'larder check' lists them" : "");
    if (contents->loose.count > 0) {
        const bool copied = arguments->loose_to != NULL;
        cli_print_line("  loose       %s, %s more, %s%s",
                       cli_count(contents->loose.count, "file").text,
                       cli_size(contents->loose.bytes).text,
                       copied ? "copied to " : "to ship with the pack; --loose-to copies them",
                       copied ? arguments->loose_to : "");
    }
    if (contents->reused_blocks > 0) {
        cli_print_line("  reused      %s of the earlier pack",
                       cli_count(contents->reused_blocks, "block").text);
    }
}

static void print_json(const pack_summary *summary)
{
    const pack_contents *const contents = &summary->contents;
    const struct {
        const char *key;
        uint64_t number;
    } figures[] = {
        {"files", contents->all.count},
        {"names", summary->written.name_count},
        {"source_bytes", contents->all.bytes},
        {"pack_bytes", summary->written.size},
        {"duplicate_files", contents->duplicates.count},
        {"duplicate_bytes", contents->duplicates.bytes},
        {"loose_files", contents->loose.count},
        {"loose_bytes", contents->loose.bytes},
        {"blocks", contents->block_count},
        {"reused_blocks", contents->reused_blocks},
    };
    json_t *const json = json_object();
    json_object_set_new(json, "id", cli_json_hash(&summary->written.id));
    for (size_t i = 0; i < LARDER_COUNT(figures); i++) {
        json_object_set_new(json, figures[i].key, cli_json_number(figures[i].number));
    }
    json_object_set_new(json, "warnings", cli_json_texts(cli_warnings()));
    cli_print_json(json);
}

cli_exit command_pack(const cli_arguments *arguments)
{
    pack_summary summary = {0};
    larder_error error;
    if (cli_guard_output(arguments, &error) != LARDER_OK ||
        make_pack(arguments, &summary, &error) != LARDER_OK) {
        cli_error("%s", error.message);
        return CLI_FAILED;
    }
    if (arguments->aliases != NULL) {
        warn_about_aliases(arguments);
    }
    if (arguments->json) {
        print_json(&summary);
    } else if (!arguments->quiet) {
        print_text(arguments, &summary);
    }
    return CLI_FINE;
}
