/* larder explain: why a name finds the file that it does, in the runtime's own words. */
#include <larder/inspect.h>
#include <string.h>

#include "../support/input.h"
#include "../support/json_output.h"
#include "commands.h"

static larder_status print_text(larder_context *context, const char *name, larder_error *error)
{
    larder_bytes text;
    const larder_status status = larder_explain(context, name, &text, error);
    if (status != LARDER_OK) {
        return status;
    }
    for (const char *line = text.data; *line != '\0';) {
        const size_t length = strcspn(line, "\n");
        cli_print_line("%.*s", (int)length, line);
        line += length + (line[length] == '\n');
    }
    larder_free(context, text.data);
    return LARDER_OK;
}

static void add_candidate(void *user, const larder_candidate *candidate)
{
    static const char *const verdicts[] = {[LARDER_ABSENT] = "absent",
                                           [LARDER_WINS] = "wins",
                                           [LARDER_HIDDEN] = "hidden",
                                           [LARDER_SKIPPED] = "skipped"};
    json_t *const row = json_object();
    json_object_set_new(row, "path", cli_json_text(candidate->path));
    json_object_set_new(row, "verdict", json_string(verdicts[candidate->verdict]));
    json_object_set_new(row, "layer", cli_json_text(candidate->place));
    json_object_set_new(row, "search_path", cli_json_text(candidate->search_path));
    json_object_set_new(row, "resolution", cli_json_text(candidate->resolution));
    json_object_set_new(row, "ignoring_case", json_boolean(candidate->ignoring_case));
    json_array_append_new(user, row);
}

/* They are only hints, so a folder that cannot be read must not cost the answer. */
static void add_near_paths(larder_context *context, const char *name, json_t *paths)
{
    larder_listing listing;
    if (larder_near_paths(context, name, &listing, NULL) == LARDER_OK) {
        for (size_t i = 0; i < listing.count; i++) {
            json_array_append_new(paths, cli_json_text(listing.entries[i].name));
        }
        larder_free(context, listing.entries);
    }
}

/* `asset` is NULL for a miss. */
static larder_status print_json(larder_context *context, const char *name,
                                const larder_asset *asset, larder_error *error)
{
    json_t *const result = cli_json_answer(name, asset);
    json_t *const candidates = json_array();
    json_t *const near_paths = json_array();
    json_object_set_new(result, "alias_target", cli_json_text(larder_alias_target(context, name)));
    json_object_set_new(result, "candidates", candidates);
    json_object_set_new(result, "near", near_paths);

    larder_status status = larder_each_candidate(context, name, add_candidate, candidates, error);
    if (status == LARDER_NOT_FOUND) {
        add_near_paths(context, name, near_paths);
        status = LARDER_OK;
    }
    if (status == LARDER_OK) {
        cli_print_json(result);
    } else {
        json_decref(result);
    }
    return status;
}

cli_exit command_explain(const cli_arguments *arguments)
{
    cli_input input;
    larder_error error;
    if (cli_input_open(&arguments->input, arguments->operands.items[0], &input, &error) !=
        LARDER_OK) {
        return cli_fail(&error);
    }
    const char *const name = arguments->operands.items[1];
    larder_asset asset;
    larder_status status = larder_resolve(input.context, name, &asset, &error);
    const bool found = status == LARDER_OK;
    if (found || status == LARDER_NOT_FOUND) {
        status = arguments->json ? print_json(input.context, name, found ? &asset : NULL, &error)
                                 : print_text(input.context, name, &error);
    }
    cli_input_close(&input);
    if (status != LARDER_OK) {
        return cli_fail(&error);
    }
    return found ? CLI_FINE : CLI_FOUND_FAULT;
}
