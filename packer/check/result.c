/* The names of levels and codes, and the texts of a check. */
#include "result.h"

#include "../references/text/slices.h"

const char *finding_level_text(finding_level level)
{
    static const char *const texts[LEVEL_COUNT] = {"error", "warning", "note"};
    return texts[level];
}

static const struct {
    const char *text;
    const char *meaning;
} codes[CODE_COUNT] = {
    [CODE_UNREADABLE] = {"unreadable", "A file cannot be read, or is not what its name says."},
    [CODE_MISSING_REFERENCE] = {"missing-reference", "A name finds no file."},
    [CODE_CASE_MISMATCH] = {"case-mismatch", "A name differs from its file only in case."},
    [CODE_DANGLING_ALIAS] = {"dangling-alias", "An alias leads to no file."},
    [CODE_MISSING_FRAME] = {"missing-frame", "No sprite sheet defines a frame."},
    [CODE_VARIANT_GAP] = {"variant-gap", "Some variant or resolution lacks a file."},
    [CODE_DUPLICATE_KEY] = {"duplicate-key", "One file is asked for under several names."},
    [CODE_FRAME_COLLISION] = {"frame-collision", "Several sprite sheets define one frame."},
    [CODE_UNPORTABLE_PATH] = {"unportable-path", "A path does not work on every system."},
    [CODE_DUPLICATE_CONTENT] = {"duplicate-content", "Several files are identical."},
    [CODE_EXCLUDED_TARGET] = {"excluded-target", "The game loads a file that --exclude covers."},
    [CODE_SHADOWED] = {"shadowed", "A file is hidden by another, or by an alias."},
    [CODE_OVERLAPPING_SEARCH_PATHS] = {"overlapping-search-paths",
                                       "Two search paths give the same files two names."},
    [CODE_RULES_MISMATCH] = {"rules-mismatch", "The code sets other rules than the options do."},
    [CODE_UNUSED] = {"unused", "Nothing seems to ask for a file."},
    [CODE_PERHAPS_USED] = {"perhaps-used", "Nothing names a file, but something may reach it."},
};

const char *finding_code_text(finding_code code)
{
    return codes[code].text;
}

const char *finding_code_meaning(finding_code code)
{
    return codes[code].meaning;
}

void finding_release(finding *old)
{
    free(old->paths.items);
    free(old->names.items);
    free(old->places.items);
    *old = (finding){0};
}

const char *check_text(check_result *check, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    const char *kept = keep_text_list(&check->graph.strings, format, values);
    va_end(values);
    return kept;
}

const char *check_clean(check_result *check, const char *directory, const char *name)
{
    return keep_clean(&check->graph.strings, directory, name);
}

bool is_first_sight(table *seen, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    char *key = cli_format_list(format, values);
    va_end(values);
    const bool is_new = table_insert(seen, key);
    free(key);
    return is_new;
}
