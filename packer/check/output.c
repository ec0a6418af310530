/* A check's result as text, in the form that compilers use, and as JSON. */
#include "output.h"

#include <inttypes.h>
#include <string.h>

#include "../support/json_output.h"
#include "place_paths.h"

/* ---- Text ------------------------------------------------------------------------------------ */

static bool places_add_to_message(const finding *found)
{
    bool adds = false;
    for (size_t i = 0; found->places.count > 1 && i < found->places.count && !adds; i++) {
        adds = found->places.items[i].note || !strstr(found->message, found->places.items[i].file);
    }
    return adds;
}

static const char *count_if_any(check_result *check, size_t count, const char *noun)
{
    return count > 0 ? check_text(check, ", %s", cli_count(count, noun).text) : "";
}

void print_totals(check_result *result)
{
    const check_summary *summary = &result->summary;
    cli_print_line("%s, %s, %s (%s, %s%s%s)", cli_count(summary->levels[LEVEL_ERROR], "error").text,
                   cli_count(summary->levels[LEVEL_WARNING], "warning").text,
                   cli_count(summary->levels[LEVEL_NOTE], "note").text,
                   cli_count(summary->files, "file").text,
                   cli_count(summary->references, "reference").text,
                   count_if_any(result, summary->source_files, "source file"),
                   count_if_any(result, summary->traced_names, "traced name"));
    if (summary->folded > 0) {
        cli_print_line("That counts %s among dead files, which --json and the report list.",
                       cli_count(summary->folded, "finding").text);
    }
    if (summary->allowed > 0) {
        cli_print_line("--allow silenced %s.", cli_count(summary->allowed, "finding").text);
    }
    if (summary->known > 0) {
        cli_print_line("The baseline silenced %s.", cli_count(summary->known, "finding").text);
    }
}

/* A long list shows only the worst few of each level and code. */
static bool is_cut(const check_result *result, const finding *found, size_t place)
{
    enum { LONG_LIST = 30, MOST_ERRORS = 20, MOST_OTHERS = 6 };
    return result->findings.count - result->summary.folded > LONG_LIST &&
           place >= (found->level == LEVEL_ERROR ? MOST_ERRORS : MOST_OTHERS);
}

static void print_cut(size_t cut[LEVEL_COUNT][CODE_COUNT])
{
    for (finding_level level = 0; level < LEVEL_COUNT; level++) {
        for (finding_code code = 0; code < CODE_COUNT; code++) {
            if (cut[level][code] > 0) {
                cli_print_line("Not shown: %s [%s], which --json and the report list.",
                               cli_count(cut[level][code], finding_level_text(level)).text,
                               finding_code_text(code));
            }
        }
    }
}

void check_print_text(check_result *result)
{
    const char *advised = "";
    size_t seen[LEVEL_COUNT][CODE_COUNT] = {0};
    size_t cut[LEVEL_COUNT][CODE_COUNT] = {0};
    for (size_t i = 0; i < result->findings.count; i++) {
        const finding *found = &result->findings.items[i];
        if (is_folded(result, found)) {
            continue;
        }
        if (is_cut(result, found, seen[found->level][found->code]++)) {
            cut[found->level][found->code]++;
            continue;
        }
        const finding_place *first = &found->places.items[0];
        cli_print_line("%s:%" PRIu32 ": %s: %s [%s]", place_path(result, first), place_line(first),
                       finding_level_text(found->level), found->message,
                       finding_code_text(found->code));
        if (places_add_to_message(found)) {
            const text_list lines = place_lines(result, found, place_path);
            for (size_t j = 0; j < lines.count; j++) {
                cli_print_line("    %s", lines.items[j]);
            }
            free(lines.items);
        }
        /* A run of findings shares its advice. */
        if (strcmp(found->advice, advised) != 0) {
            advised = found->advice;
            cli_print_line("    %s", advised);
        }
    }
    print_cut(cut);
    print_totals(result);
    for (size_t i = 0; i < result->summary.unchecked.count; i++) {
        cli_print_line("%s", result->summary.unchecked.items[i]);
    }
}

void check_print_paths(check_result *result)
{
    text_list paths = {0};
    for (size_t i = 0; i < result->findings.count; i++) {
        const finding *found = &result->findings.items[i];
        for (size_t j = 0; found->code == CODE_UNUSED && j < found->paths.count; j++) {
            LIST_ADD(paths, found->paths.items[j]);
        }
    }
    text_list_sort(&paths);
    for (size_t i = 0; i < paths.count; i++) {
        cli_print_line("%s", paths.items[i]);
    }
    if (!knows_game(result)) {
        cli_warning("no file is called unused without --code or --trace");
    } else if (paths.count > 0 && result->doubt) {
        cli_warning("no reference to these was found, but the game may use them: %s",
                    result->doubt);
    }
    if (check_exit(result) != CLI_FINE) {
        cli_note("the check fails; run it without --format paths to see why");
    }
    free(paths.items);
}

/* ---- JSON ------------------------------------------------------------------------------------ */

json_t *texts_json(const text_list *texts)
{
    return cli_json_texts((larder_strings){texts->items, texts->count});
}

json_t *places_json(const finding_place *places, size_t count)
{
    json_t *list = json_array();
    for (const finding_place *place = places; count-- > 0; place++) {
        json_array_append_new(list,
                              json_pack("{so so so}", "file", cli_json_text(place->file), "line",
                                        place->line ? cli_json_number(place->line) : json_null(),
                                        "note", cli_json_text(place->note)));
    }
    return list;
}

static json_t *finding_json(const finding *found)
{
    json_t *entry = json_object();
    json_object_set_new(entry, "code", json_string(finding_code_text(found->code)));
    json_object_set_new(entry, "level", json_string(finding_level_text(found->level)));
    json_object_set_new(entry, "message", cli_json_text(found->message));
    json_object_set_new(entry, "advice", cli_json_text(found->advice));
    json_object_set_new(entry, "bytes", cli_json_number(found->bytes));
    json_object_set_new(entry, "paths", texts_json(&found->paths));
    json_object_set_new(entry, "names", texts_json(&found->names));
    json_object_set_new(entry, "places", places_json(found->places.items, found->places.count));
    json_object_set_new(entry, "memory", cli_json_number(found->memory));
    json_object_set_new(entry, "loads", cli_json_number(found->loads));
    json_object_set_new(entry, "dead", json_boolean(found->is_among_dead));
    return entry;
}

json_t *check_summary_json(const check_summary *summary)
{
    json_t *entry = json_object();
    json_object_set_new(entry, "errors", cli_json_number(summary->levels[LEVEL_ERROR]));
    json_object_set_new(entry, "warnings", cli_json_number(summary->levels[LEVEL_WARNING]));
    json_object_set_new(entry, "notes", cli_json_number(summary->levels[LEVEL_NOTE]));
    json_object_set_new(entry, "files", cli_json_number(summary->files));
    json_object_set_new(entry, "references", cli_json_number(summary->references));
    json_object_set_new(entry, "source_files", cli_json_number(summary->source_files));
    json_object_set_new(entry, "traced_names", cli_json_number(summary->traced_names));
    json_object_set_new(entry, "allowed", cli_json_number(summary->allowed));
    json_object_set_new(entry, "known", cli_json_number(summary->known));
    json_object_set_new(entry, "unchecked", texts_json(&summary->unchecked));
    json_object_set_new(entry, "folded", cli_json_number(summary->folded));
    json_object_set_new(entry, "unread_formats", texts_json(&summary->unread_formats));
    json_object_set_new(entry, "unread_files", texts_json(&summary->unread_files));
    json_object_set_new(entry, "implied_options", texts_json(&summary->implied_options));
    return entry;
}

json_t *check_json(const check_result *result)
{
    json_t *findings = json_array();
    for (size_t i = 0; i < result->findings.count; i++) {
        json_array_append_new(findings, finding_json(&result->findings.items[i]));
    }
    return json_pack("{so so}", "findings", findings, "summary",
                     check_summary_json(&result->summary));
}
