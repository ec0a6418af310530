/* larder check: duplicate keys, wasted copies and broken references. */
#include <string.h>

#include "../../common/error.h"
#include "../check/merge.h"
#include "../check/output.h"
#include "../mods/review.h"
#include "../support/json_output.h"
#include "commands.h"

check_options cli_check_options(const cli_arguments *arguments)
{
    check_options options = arguments->check;
    options.path = arguments->operands.items[0];
    options.input = arguments->input;
    options.excludes = arguments->excludes;
    options.strict = arguments->strict;
    options.jobs = arguments->jobs;
    return options;
}

typedef enum output_format {
    AS_TEXT,
    AS_JSON,
    AS_SARIF,
    AS_GITHUB,
    AS_PATHS,
    FORMAT_COUNT
} output_format;

static larder_status choose_format(const cli_arguments *arguments, output_format *format,
                                   larder_error *error)
{
    static const char *const names[FORMAT_COUNT] = {"text", "json", "sarif", "github", "paths"};
    const char *implied = names[arguments->json ? AS_JSON : AS_TEXT];
    const char *name = arguments->check.format ? arguments->check.format : implied;
    if (arguments->json && strcmp(name, implied) != 0) {
        return LARDER_FAIL(error, LARDER_INVALID_ARGUMENT, "--format",
                           "%s and --json are two formats; give one", name);
    }
    for (*format = AS_TEXT; *format < FORMAT_COUNT; ++*format) {
        if (strcmp(names[*format], name) == 0) {
            return LARDER_OK;
        }
    }
    return LARDER_FAIL(error, LARDER_INVALID_ARGUMENT, "--format",
                       "no format is called \"%s\"; there are text, json, sarif, github and paths",
                       name);
}

/* `merge` is NULL without --merge-copies, and `mods` without --mount. */
static void print(output_format format, check_result *result, const merge_plan *merge, json_t *mods)
{
    mods_warn(mods);
    if (format == AS_JSON) {
        json_t *all = check_json(result);
        if (merge) {
            json_object_set_new(all, "merged", merge_json(result, merge));
        }
        if (mods) {
            json_object_set(all, "mods", mods);
        }
        cli_print_json(all);
        return;
    }
    if (format == AS_TEXT) {
        check_print_text(result);
        mods_print(mods);
    } else if (format == AS_PATHS) {
        check_print_paths(result);
    } else if (format == AS_SARIF) {
        check_print_sarif(result);
    } else {
        check_print_github(result);
    }
    if (merge) {
        merge_print(result, merge, format == AS_TEXT ? cli_print_line : cli_note);
    }
}

cli_exit command_check(const cli_arguments *arguments)
{
    larder_error error;
    output_format format = AS_TEXT;
    if (choose_format(arguments, &format, &error) != LARDER_OK) {
        return cli_fail(&error);
    }
    const char *const merges = arguments->check.merge_copies;
    if (merges && output_check(&arguments->guard, "--merge-copies", merges, OUTPUT_MERGES,
                               &error) != LARDER_OK) {
        return cli_fail(&error);
    }
    check_options options = cli_check_options(arguments);
    options.unused |= format == AS_PATHS;
    check_result result;
    merge_plan merge = {0};
    larder_status status = check_run(&options, &result, &error);
    if (status == LARDER_OK && options.merge_copies) {
        merge = plan_merge(&result);
        status = merge_write(&result, &merge, &error);
    }
    json_t *mods = NULL;
    if (status == LARDER_OK && options.input.mounts.count > 0) {
        status = mods_review(&options.input, options.path, &mods, &error);
    }
    if (status == LARDER_OK) {
        print(format, &result, options.merge_copies ? &merge : NULL, mods);
    }
    json_decref(mods);
    const cli_exit outcome = status == LARDER_OK ? check_exit(&result) : cli_fail(&error);
    merge_plan_release(&merge);
    check_release(&result);
    return outcome;
}
