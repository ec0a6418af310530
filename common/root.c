/* Telling what is absolute, and what lies inside the root. */
#include "root.h"

/* Collapsing takes the final '/' from the virtual root itself, which needs it to be absolute. */
static bool keep_absolute(const larder_roots *roots, larder_path *path)
{
    return larder_roots_absolute(roots, larder_name_of_path(path)) ||
           (larder_path_end_directory(path) &&
            larder_roots_virtual(roots, larder_name_of_path(path)));
}

bool larder_roots_clean(const larder_roots *roots, larder_name name, larder_path *path)
{
    return larder_path_clean(path, name) && keep_absolute(roots, path);
}

bool larder_roots_locate(const larder_roots *roots, larder_name name, larder_path *path)
{
    if (larder_roots_absolute(roots, name)) {
        return larder_roots_clean(roots, name, path);
    }
    return larder_path_set(path, roots->root) && larder_path_descend(path, name) &&
           keep_absolute(roots, path);
}

bool larder_lies_within(larder_name path, larder_name directory, larder_name *rest)
{
    if (directory.length == 0 || path.length < directory.length - 1) {
        return false;
    }
    const size_t shared = path.length < directory.length ? path.length : directory.length;
    const larder_name ours = {path.text, shared};
    const larder_name theirs = {directory.text, shared};
    /* Windows hands out the same directory in several cases, "c:" and "C:" at the least. */
    const bool same = LARDER_OS_HAS_DRIVES ? larder_name_equal_folded(ours, theirs)
                                           : larder_name_starts_with(ours, theirs);
    if (same) {
        *rest = larder_name_from(path, shared);
    }
    return same;
}
