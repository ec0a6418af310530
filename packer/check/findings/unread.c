/* What the check did not read: formats that have no reader, and macOS's companion files. */
#include "findings.h"

static bool went_unparsed(const check_result *check, size_t number)
{
    const inventory_file *file = check_file(check, number);
    const file_facts *facts = &check->graph.facts[number];
    return !file->fault && (facts->unread || (facts->usage != USAGE_UNUSED &&
                                              file->document.kind == DOCUMENT_FOREIGN &&
                                              file->strings.source == STRINGS_OF_TEXT));
}

void note_unread_formats(check_result *check)
{
    check_summary *summary = &check->summary;
    for (size_t i = 0; i < check->assets.files.count; i++) {
        if (went_unparsed(check, i)) {
            char *extension = fold_name(larder_extension(check_file(check, i)->path));
            LIST_ADD(summary->unread_formats,
                     check_text(check, "%s", *extension ? extension : "(none)"));
            free(extension);
        }
    }
    text_list_sort(&summary->unread_formats);
    const char *formats = "";
    for (size_t i = 0; i < summary->unread_formats.count; i++) {
        formats = check_text(check, "%s %s", formats, summary->unread_formats.items[i]);
    }
    if (*formats) {
        LIST_ADD(summary->unchecked,
                 check_text(check,
                            "These formats went unread, so what they name and lack is "
                            "unchecked:%s",
                            formats));
    }
}

void find_companion_files(check_result *check)
{
    const text_list *companions = &check->assets.companions;
    finding *found = NULL;
    for (size_t i = 0; i < companions->count; i++) {
        if (!is_excluded(check, companions->items[i])) {
            found = found ? found : finding_begin(check, CODE_UNREADABLE, LEVEL_NOTE);
            finding_add_file(found, companions->items[i], NULL);
        }
    }
    if (found) {
        found->message =
            check_text(check, "passed over %s that macOS left, such as %s",
                       cli_count(found->paths.count, "companion file").text, found->paths.items[0]);
        found->advice = "Delete them: they hold the Finder's notes on other files, and no assets.";
    }
}
