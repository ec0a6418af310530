/* What the page knows of each file: its sizes, its use, and its links to others. */
#include "report.h"

#include <string.h>

#include "../check/links.h"
#include "../check/usage.h"
#include "../support/json_output.h"

/* As columns, which at 100,000 files are much smaller and quicker to parse than objects. */
json_t *report_files(check_result *result, const uint64_t *packed_sizes, json_t *reasons)
{
    json_t *paths = json_array();
    json_t *raw = json_array();
    json_t *packed = json_array();
    json_t *uses = json_array();
    json_t *reason_numbers = json_array();
    table known = {0};
    for (size_t i = 0; i < result->assets.files.count; i++) {
        const inventory_file *file = &result->assets.files.items[i];
        if (file->excluded) {
            continue;
        }
        json_array_append_new(paths, cli_json_text(file->path));
        json_array_append_new(raw, cli_json_number(file->size));
        json_array_append_new(packed, cli_json_number(packed_sizes[i]));
        if (gives_verdicts(result)) {
            const table_row *reason = table_row_for(&known, verdict_reason(result, i));
            const size_t number = (size_t)(reason - known.rows.items);
            if (number == json_array_size(reasons)) {
                json_array_append_new(reasons, cli_json_text(reason->key));
            }
            json_array_append_new(uses, json_integer(verdict_of(result, i)));
            json_array_append_new(reason_numbers, cli_json_number(number));
        }
    }
    table_release(&known);
    return json_pack("{so so so so so}", "paths", paths, "raw", raw, "packed", packed, "use", uses,
                     "reason", reason_numbers);
}

/* Most files of a large game have their path for a name, and nothing more. */
static bool is_plain(const file_links *links, const char *path)
{
    return links->names.count == 1 && strcmp(links->names.items[0], path) == 0 &&
           links->referrers.count == 0 && links->needs.count == 0;
}

static json_t *links_json(const check_result *check, const file_links *links, const char *path)
{
    json_t *needs = json_array();
    for (size_t i = 0; i < links->needs.count; i++) {
        json_array_append_new(needs, cli_json_text(check_file(check, links->needs.items[i])->path));
    }
    return json_pack("{so so so so}", "path", cli_json_text(path), "names",
                     texts_json(&links->names), "referrers",
                     places_json(links->referrers.items, links->referrers.count), "needs", needs);
}

json_t *report_links(check_result *check)
{
    json_t *list = json_array();
    file_links *links = links_of_files(check);
    for (size_t i = 0; i < check->assets.files.count; i++) {
        const inventory_file *file = check_file(check, i);
        if (!file->excluded && !is_plain(&links[i], file->path)) {
            json_array_append_new(list, links_json(check, &links[i], file->path));
        }
    }
    links_release(links, check->assets.files.count);
    return list;
}

size_t report_game_references(check_result *check)
{
    table places = {0}; /* each comes up once for each device, and a pattern for each file */
    size_t count = 0;
    for (size_t i = 0; i < check->graph.uses.count; i++) {
        const name_request *asked = &check->graph.uses.items[i].asked;
        if (asked->origin == FROM_CODE || asked->origin == FROM_TRACE) {
            count +=
                is_first_sight(&places, "%s:%zu:%s", asked->place.file, (size_t)asked->place.line,
                               asked->target.route == ROUTE_GUESS ? "" : asked->target.name);
        }
    }
    table_release(&places);
    return count;
}
