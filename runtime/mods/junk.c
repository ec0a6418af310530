/* The names of junk. */
#include "junk.h"

#include "../../common/compiler.h"
#include "../../common/platform/platform.h"

static bool is_junk_part(larder_name part)
{
    static const char *const names[] = {".git",      ".svn",      ".hg",        "__MACOSX",
                                        ".DS_Store", "Thumbs.db", "desktop.ini"};
    for (size_t i = 0; i < LARDER_COUNT(names); i++) {
        /* Windows writes both "desktop.ini" and "Desktop.ini". */
        if (larder_name_equal_folded(part, larder_name_of(names[i]))) {
            return true;
        }
    }
    const larder_name suffix = larder_name_of(LARDER_DRAFT_SUFFIX);
    return part.length >= suffix.length &&
           larder_name_starts_with(larder_name_from(part, part.length - suffix.length), suffix);
}

bool larder_is_junk(larder_name path)
{
    for (size_t start = 0; start < path.length; start += larder_part_at(path, start).length + 1) {
        if (is_junk_part(larder_part_at(path, start))) {
            return true;
        }
    }
    return false;
}
