/* What the judges share: starting a finding, and putting lists into words. */
#include "findings.h"
#include "../../support/pattern.h"

enum { MOST_LISTED = 4 };

finding *finding_begin(check_result *check, finding_code code, finding_level level)
{
    finding_list *findings = &check->findings;
    LIST_ADD(*findings, (finding){.code = code, .level = level});
    return &findings->items[findings->count - 1];
}

void finding_add_file(finding *found, const char *path, const char *note)
{
    LIST_ADD(found->paths, path);
    LIST_ADD(found->places, (finding_place){.file = path, .is_asset = true, .note = note});
}

void finding_add_use(check_result *check, finding *found, const use *one)
{
    finding_place place = one->asked.place;
    place.note = check_text(check, "asks for \"%s\"", one->asked.target.name);
    LIST_ADD(found->places, place);
    LIST_ADD(found->names, one->asked.target.name);
    if (place.is_asset) {
        LIST_ADD(found->paths, place.file);
    }
}

const char *list_in_words(check_result *check, const text_list *texts, const char *quote)
{
    const size_t listed = texts->count > MOST_LISTED ? MOST_LISTED - 1 : texts->count;
    const char *words = "";
    for (size_t i = 0; i < listed; i++) {
        const char *joint = i + 1 == texts->count ? " and " : ", ";
        words =
            check_text(check, "%s%s%s%s%s", words, i ? joint : "", quote, texts->items[i], quote);
    }
    return listed == texts->count
               ? words
               : check_text(check, "%s and %zu more", words, texts->count - listed);
}

const char *folder_in_words(const char *folder)
{
    return *folder ? folder : "the root";
}

finding_place alias_place(const check_result *check, const char *note)
{
    const char *aliases = check->options->input.rules.aliases;
    return (finding_place){.file = aliases ? aliases : check->shown_input, .note = note};
}

bool is_excluded(const check_result *check, const char *path)
{
    return cli_any_glob_matches(check->options->excludes, path);
}
