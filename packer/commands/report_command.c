/* larder report: a check, as one HTML page. */
#include "commands.h"

#include "../check/output.h"
#include "../report/report.h"
#include "../support/files.h"
#include "../support/json_output.h"

static void print_summary(const cli_arguments *arguments, const check_summary *summary, size_t size)
{
    const size_t *levels = summary->levels;
    if (arguments->json) {
        cli_print_json(json_pack("{so so so}", "output", cli_json_text(arguments->output), "bytes",
                                 cli_json_number(size), "summary", check_summary_json(summary)));
    } else if (!arguments->quiet) {
        cli_print_line("%s: %s; %s, %s and %s in %s", arguments->output, cli_size(size).text,
                       cli_count(levels[LEVEL_ERROR], "error").text,
                       cli_count(levels[LEVEL_WARNING], "warning").text,
                       cli_count(levels[LEVEL_NOTE], "note").text,
                       cli_count(summary->files, "file").text);
    }
}

cli_exit command_report(const cli_arguments *arguments)
{
    larder_error error;
    if (output_check(&arguments->guard, "-o", arguments->output, OUTPUT_REPORT, &error) !=
        LARDER_OK) {
        return cli_fail(&error);
    }
    check_options options = cli_check_options(arguments);
    check_result result;
    larder_buffer page = {.allocator = &cli_allocator};
    larder_status status = check_run(&options, &result, &error);
    if (status == LARDER_OK) {
        status = report_page(&result, &page, &error);
    }
    if (status == LARDER_OK) {
        status = cli_write_file(arguments->output, page.data, page.size, &error);
    }

    cli_exit outcome;
    if (status == LARDER_OK) {
        print_summary(arguments, &result.summary, page.size);
        outcome = check_exit(&result);
    } else {
        outcome = cli_fail(&error);
    }
    larder_buffer_release(&page);
    check_release(&result);
    return outcome;
}
