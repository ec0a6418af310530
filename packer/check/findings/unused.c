/* unused: the files that nothing can ask for, by folder. perhaps-used: those that something may, by
 * the reason. And the findings that concern only the first kind. */
#include "../../../common/names.h"
#include "../usage.h"
#include "findings.h"

static const char *link_in_words(check_result *check, const name_request *asked)
{
    if (asked->origin == FROM_OUTSIDE) {
        return NULL;
    }
    return check_text(check, "\"%s\" in %s", asked->target.name,
                      place_in_words(&check->graph, asked->place));
}

static finding *begin_list(check_result *check, finding_code code, const number_list *files)
{
    finding *found = finding_begin(check, code, LEVEL_NOTE);
    for (size_t i = 0; i < files->count; i++) {
        const inventory_file *file = check_file(check, files->items[i]);
        const size_t best = check->graph.facts[files->items[i]].best_use;
        finding_add_file(
            found, file->path,
            best == NO_USE ? NULL : link_in_words(check, &check->graph.uses.items[best].asked));
        found->bytes += file->size;
    }
    return found;
}

static void report_unused(check_result *check, const table_row *folder)
{
    finding *found = begin_list(check, CODE_UNUSED, &folder->numbers);
    const char *files =
        check_text(check, "%s in %s (%s)", cli_count(folder->numbers.count, "file").text,
                   folder_in_words(folder->key), cli_size(found->bytes).text);
    if (check->doubt) {
        found->message = check_text(check, "no reference found to %s, but %s", files, check->doubt);
        found->advice = check->code.source_files > 0
                            ? "The game may use them. A trace of it shows what those files load."
                            : "The game may use them. Give its sources as --code.";
    } else {
        found->message = check_text(check, "nothing seems to ask for %s", files);
        found->advice = "Delete them, unless something outside the game opens them; then say so "
                        "with --used.";
    }
}

static void report_possible(check_result *check, const table_row *reason)
{
    finding *found = begin_list(check, CODE_PERHAPS_USED, &reason->numbers);
    found->message =
        check_text(check, "%s (%s) %s perhaps in use, through %s",
                   cli_count(reason->numbers.count, "file").text, cli_size(found->bytes).text,
                   reason->numbers.count == 1 ? "is" : "are", reason->key);
    found->advice = "Keep them, unless you know that the game never builds these names.";
}

void find_unused_files(check_result *check)
{
    const size_t count = gives_verdicts(check) ? check->assets.files.count : 0;
    table by_folder = {0};
    table by_reason = {0};
    size_t perhaps = 0;
    for (size_t i = 0; i < count; i++) {
        const inventory_file *file = check_file(check, i);
        /* A file that no name can reach has a finding of its own. */
        if (file->excluded || !file->asset.path) {
            continue;
        }
        if (check->graph.facts[i].usage == USAGE_UNUSED) {
            const size_t base = larder_base_start(larder_name_of(file->path));
            table_add(&by_folder, check_text(check, "%.*s", (int)base, file->path), i);
        } else if (check->graph.facts[i].usage == USAGE_PERHAPS) {
            table_add(&by_reason, verdict_reason(check, i), i);
            perhaps++;
        }
    }
    for (size_t i = 0; i < by_folder.rows.count; i++) {
        report_unused(check, &by_folder.rows.items[i]);
    }
    for (size_t i = 0; i < by_reason.rows.count; i++) {
        report_possible(check, &by_reason.rows.items[i]);
    }
    if (2 * perhaps > check->summary.files) {
        LIST_ADD(check->summary.unchecked,
                 "The check cannot tell whether most files are in use. Record a trace with "
                 "larder_record and larder_write_trace, and give it as --trace.");
    }
    table_release(&by_folder);
    table_release(&by_reason);
}

static bool is_among_dead(const check_result *check, const finding *found)
{
    for (size_t i = 0; i < found->places.count; i++) {
        if (!found->places.items[i].is_asset) {
            return false;
        }
    }
    size_t dead = 0;
    for (size_t i = 0; i < found->paths.count; i++) {
        const size_t file = inventory_find(&check->assets, found->paths.items[i]);
        if (file != NO_FILE && check->graph.facts[file].usage != USAGE_UNUSED) {
            return false;
        }
        dead += file != NO_FILE && check_file(check, file)->asset.path;
    }
    return dead > 0;
}

/* A trace covers only what was played, so it takes the code to call a file dead. */
void mark_findings_among_dead(check_result *check)
{
    const finding_list *findings = &check->findings;
    for (size_t i = 0; check->code.source_files > 0 && i < findings->count; i++) {
        finding *found = &findings->items[i];
        found->is_among_dead = found->code != CODE_UNUSED && is_among_dead(check, found);
    }
}
