/* A check's result as a log in the Static Analysis Results Interchange Format, version 2.1.0. */
#include <stdio.h>
#include <string.h>

#include "../../common/memory.h"
#include "../support/json_output.h"
#include "../support/unicode.h"
#include "output.h"
#include "place_paths.h"

/* A file may be asked for from thousands of places, and readers of SARIF refuse so many. */
enum { MOST_RELATED_PLACES = 100 };

static const char schema[] =
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";

static json_t *take_text(larder_buffer *text)
{
    json_t *string = json_stringn(text->size ? (const char *)text->data : "", text->size);
    larder_buffer_release(text);
    return string;
}

/* In a message "{0}" is a placeholder and "[a](b)" a link. Brackets may stand as they are unless
 * they could make one, which keeps a name with a backslash as it is spelt. */
static json_t *message_of(const char *words)
{
    char *printable = cli_printable(words);
    const bool has_link = strstr(printable, "](") != NULL;
    larder_buffer text = {.allocator = &cli_allocator};
    for (const char *at = printable; *at; at++) {
        if (*at == '{' || *at == '}') {
            larder_buffer_append(&text, at, 1);
        } else if (has_link && strchr("[]\\", *at)) {
            larder_buffer_append_text(&text, "\\");
        }
        larder_buffer_append(&text, at, 1);
    }
    free(printable);
    return json_pack("{so}", "text", take_text(&text));
}

static json_t *uri_of(const char *path)
{
    static const char plain[] =
        "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-._~/";
    larder_buffer uri = {.allocator = &cli_allocator};
    for (; *path; path++) {
        char code[sizeof "%00"] = {*path};
        if (!strchr(plain, *path)) {
            (void)snprintf(code, sizeof code, "%%%02X", (unsigned char)*path);
        }
        larder_buffer_append_text(&uri, code);
    }
    return take_text(&uri);
}

static json_t *location_of(check_result *result, const finding_place *place)
{
    const finding_place on_disk = place_to_annotate(result, place);
    json_t *location =
        json_pack("{s{s{so} s{so}}}", "physicalLocation", "artifactLocation", "uri",
                  uri_of(on_disk.file), "region", "startLine", cli_json_number(on_disk.line));
    if (place->is_asset) {
        json_object_set_new(location, "logicalLocations",
                            json_pack("[{so ss}]", "fullyQualifiedName", cli_json_text(place->file),
                                      "kind", "resource"));
    }
    if (place->note) {
        json_object_set_new(location, "message", message_of(place->note));
    }
    return location;
}

static json_t *result_of(check_result *result, const finding *found)
{
    json_t *related = json_array();
    for (size_t i = 1; i < found->places.count && i <= MOST_RELATED_PLACES; i++) {
        json_t *location = location_of(result, &found->places.items[i]);
        json_object_set_new(location, "id", cli_json_number(i));
        json_array_append_new(related, location);
    }
    const char *stop = found->message[strlen(found->message) - 1] == '?' ? "" : ".";
    const char *words = check_text(result, "%s%s %s", found->message, stop, found->advice);
    return json_pack("{ss si ss so s[o] so s{so so sb}}", "ruleId", finding_code_text(found->code),
                     "ruleIndex", (int)found->code, "level", finding_level_text(found->level),
                     "message", message_of(words), "locations",
                     location_of(result, &found->places.items[0]), "relatedLocations", related,
                     "properties", "bytes", cli_json_number(found->bytes), "memory",
                     cli_json_number(found->memory), "dead", found->is_among_dead);
}

static json_t *tool(void)
{
    json_t *rules = json_array();
    for (finding_code code = 0; code < CODE_COUNT; code++) {
        json_array_append_new(rules, json_pack("{ss so}", "id", finding_code_text(code),
                                               "shortDescription",
                                               message_of(finding_code_meaning(code))));
    }
    return json_pack("{s{ss ss so}}", "driver", "name", "Larder", "version", LARDER_VERSION,
                     "rules", rules);
}

static json_t *invocation_of(const check_summary *summary)
{
    json_t *notes = json_array();
    for (size_t i = 0; i < summary->unchecked.count; i++) {
        json_array_append_new(notes, json_pack("{ss so}", "level", "note", "message",
                                               message_of(summary->unchecked.items[i])));
    }
    return json_pack("{sb so}", "executionSuccessful", true, "toolExecutionNotifications", notes);
}

void check_print_sarif(check_result *result)
{
    json_t *results = json_array();
    for (size_t i = 0; i < result->findings.count; i++) {
        json_array_append_new(results, result_of(result, &result->findings.items[i]));
    }
    cli_print_json(json_pack("{ss ss s[{so s[o] so}]}", "$schema", schema, "version", "2.1.0",
                             "runs", "tool", tool(), "invocations", invocation_of(&result->summary),
                             "results", results));
}
