/* The names of codes and levels. */
#include "finding.h"

const char *finding_level_text(finding_level level)
{
    static const char *const texts[LEVEL_COUNT] = {"error", "warning", "note"};
    return texts[level];
}

const char *finding_code_text(finding_code code)
{
    static const char *const texts[CODE_COUNT] = {
        [CODE_UNREADABLE] = "unreadable",
        [CODE_MISSING_REFERENCE] = "missing-reference",
        [CODE_CASE_MISMATCH] = "case-mismatch",
        [CODE_DANGLING_ALIAS] = "dangling-alias",
        [CODE_VARIANT_GAP] = "variant-gap",
        [CODE_DUPLICATE_KEY] = "duplicate-key",
        [CODE_FRAME_COLLISION] = "frame-collision",
        [CODE_UNPORTABLE_PATH] = "unportable-path",
        [CODE_DUPLICATE_CONTENT] = "duplicate-content",
        [CODE_SHADOWED] = "shadowed",
        [CODE_OVERLAPPING_SEARCH_PATHS] = "overlapping-search-paths",
        [CODE_UNUSED] = "unused",
    };
    return texts[code];
}

void finding_release(finding *old)
{
    free(old->paths.items);
    free(old->names.items);
    free(old->places.items);
    *old = (finding){0};
}
