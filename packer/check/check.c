/* A whole check: take the inventory, walk the graph, judge, silence and sort. */
#include "check.h"

#include <inttypes.h>

#include "../support/url.h"
#include "content_hashes.h"
#include "findings/findings.h"
#include "silence.h"
#include "usage.h"

static void (*const judges[])(check_result *check) = {
    find_unreadable_files,         find_missing_references, find_case_mismatches,
    find_dangling_aliases,         find_missing_frames,     find_variant_gaps,
    find_duplicate_keys,           find_frame_collisions,   find_unportable_paths,
    find_duplicate_contents,       find_excluded_targets,   find_shadows,
    find_overlapping_search_paths, find_rules_mismatches,   find_unused_files,
    find_companion_files,          note_unread_formats,     mark_findings_among_dead,
};

/* A place comes up once for each device. */
static void drop_repeated_places(finding *found)
{
    table seen = {0};
    size_t kept = 0;
    for (size_t i = 0; i < found->places.count; i++) {
        const finding_place place = found->places.items[i];
        if (is_first_sight(&seen, "%s:%" PRIu32 ":%s", place.file, place.line,
                           place.note ? place.note : "")) {
            found->places.items[kept++] = place;
        }
    }
    found->places.count = kept;
    table_release(&seen);
}

static int compare_findings(const void *a, const void *b)
{
    const finding *left = a;
    const finding *right = b;
    if (left->level != right->level) {
        return left->level < right->level ? -1 : 1;
    }
    if (left->is_among_dead != right->is_among_dead) {
        return right->is_among_dead ? -1 : 1;
    }
    if (left->is_idle != right->is_idle) {
        return right->is_idle ? -1 : 1;
    }
    if (left->code != right->code) {
        return left->code < right->code ? -1 : 1;
    }
    if (left->memory != right->memory) {
        return left->memory > right->memory ? -1 : 1;
    }
    if (left->bytes != right->bytes) {
        return left->bytes > right->bytes ? -1 : 1;
    }
    const int order = strcmp(left->places.items[0].file, right->places.items[0].file);
    return order != 0 ? order : strcmp(left->message, right->message);
}

static bool fails(const check_options *options, finding_level level)
{
    return level == LEVEL_ERROR || (level == LEVEL_WARNING && options->strict);
}

bool is_folded(const check_result *result, const finding *found)
{
    return found->is_among_dead && !fails(result->options, found->level);
}

static void settle_findings(check_result *result, const silencer *silent)
{
    finding_list *findings = &result->findings;
    size_t kept = 0;
    for (size_t i = 0; i < findings->count; i++) {
        finding *found = &findings->items[i];
        text_list_sort(&found->paths);
        text_list_sort(&found->names);
        drop_repeated_places(found);
        if (is_selected(&silent->allowed, found)) {
            result->summary.allowed++;
            finding_release(found);
        } else if (is_known(silent, found)) {
            result->summary.known++;
            finding_release(found);
        } else {
            found->level = is_selected(&silent->denied, found) ? LEVEL_ERROR : found->level;
            result->summary.levels[found->level]++;
            result->summary.folded += is_folded(result, found);
            findings->items[kept++] = *found;
        }
    }
    findings->count = kept;
    if (kept > 1) {
        qsort(findings->items, kept, sizeof *findings->items, compare_findings);
    }
}

static void list_unchecked(const check_options *options, check_summary *summary)
{
    const bool has_code = summary->source_files > 0;
    const bool has_trace = summary->traced_names > 0;
    if (!has_code && !has_trace) {
        LIST_ADD(summary->unchecked,
                 "Without --code or --trace, the names that the game itself asks for went "
                 "unchecked, and no broken reference counts as an error.");
    } else if (!has_trace) {
        LIST_ADD(summary->unchecked, "Without --trace, names built at run time went unchecked.");
    } else if (!has_code) {
        LIST_ADD(summary->unchecked,
                 "Without --code, the parts of the game that no trace covers went unchecked.");
    }
    if (!has_code && !has_trace && options->unused) {
        LIST_ADD(summary->unchecked,
                 "No file is called unused, since --unused needs --code or --trace.");
    }
}

static void note_loose_files(check_result *result)
{
    for (size_t i = 0; i < result->assets.files.count; i++) {
        if (result->assets.files.items[i].fault == FAULT_OUT_OF_REACH) {
            LIST_ADD(result->summary.unchecked,
                     "Without --root, the references in the pack's loose files went unchecked.");
            return;
        }
    }
}

static void note_guessed_files(check_result *check)
{
    if (check->graph.hinted.rows.count > 0) {
        LIST_ADD(check->summary.unchecked,
                 check_text(check,
                            "For %s, such as \"%s\", the file was guessed from a folder that the "
                            "code mentions; is a --search-path missing?",
                            cli_count(check->graph.hinted.rows.count, "name").text,
                            check->graph.hinted.rows.items[0].key));
    }
}

static larder_status judge(check_result *check, larder_error *error)
{
    const larder_status status = find_usage(check, error);
    if (status != LARDER_OK) {
        return status;
    }
    check_summary *summary = &check->summary;
    for (size_t i = 0; i < check->assets.files.count; i++) {
        summary->files += !check_file(check, i)->excluded;
        summary->references += check_file(check, i)->document.reference_count;
    }
    for (size_t i = 0; i < LARDER_COUNT(judges); i++) {
        judges[i](check);
    }
    note_guessed_files(check);
    return LARDER_OK;
}

larder_status check_run(check_options *options, check_result *result, larder_error *error)
{
    *result = (check_result){.options = options, .shown_input = cli_shown_input(options->path)};
    silencer silent;
    larder_status status = silencer_open(options, &silent, error);
    options->unused = options->unused || selects_code(&silent.denied, CODE_UNUSED) ||
                      selects_code(&silent.denied, CODE_PERHAPS_USED);
    if (status == LARDER_OK) {
        const inventory_options input = {options->path, &options->input, options->excludes,
                                         (size_t)options->jobs};
        status = inventory_open(&input, &result->assets, error);
    }
    if (status == LARDER_OK) {
        examine_contents(options, &result->assets);
        status = judge(result, error);
    }
    if (status == LARDER_OK) {
        settle_findings(result, &silent);
        list_unchecked(options, &result->summary);
        note_loose_files(result);
    }
    silencer_release(&silent);
    return status;
}

cli_exit check_exit(const check_result *result)
{
    const finding_list *worst_first = &result->findings;
    const bool has_fault =
        worst_first->count > 0 && fails(result->options, worst_first->items[0].level);
    return has_fault ? CLI_FOUND_FAULT : CLI_FINE;
}

void check_release(check_result *result)
{
    for (size_t i = 0; i < result->findings.count; i++) {
        finding_release(&result->findings.items[i]);
    }
    free(result->findings.items);
    free(result->summary.unchecked.items);
    free(result->summary.unread_formats.items);
    free(result->summary.implied_options.items);
    free(result->shown_input);
    free(result->summary.unread_files.items);
    roots_release(&result->roots);
    code_facts_release(&result->code);
    graph_close(&result->graph);
    devices_close(&result->devices);
    free(result->aliases.items);
    inventory_close(&result->assets);
    *result = (check_result){0};
}
