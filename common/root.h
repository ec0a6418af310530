/* Telling what is absolute, and what lies inside the root. */
#ifndef LARDER_COMMON_ROOT_H
#define LARDER_COMMON_ROOT_H

#include "names.h"

/* Both end in '/', or are empty. */
typedef struct larder_roots {
    larder_name root;
    larder_name virtual_name; /* names that start with it are absolute too, as "assets/" is */
} larder_roots;

static inline bool larder_roots_virtual(const larder_roots *roots, larder_name name)
{
    return roots->virtual_name.length > 0 && larder_name_starts_with(name, roots->virtual_name);
}

static inline bool larder_roots_absolute(const larder_roots *roots, larder_name name)
{
    const bool is_anchored = LARDER_OS_HAS_DRIVES ? larder_anchor_length(name) > 0
                                                  : name.length > 0 && name.text[0] == '/';
    return is_anchored || larder_roots_virtual(roots, name);
}

/* Collapses an absolute name. False if it is too long, or climbs out of the virtual root. */
bool larder_roots_clean(const larder_roots *roots, larder_name name, larder_path *path);
/* The same for any name; a relative one starts at the root. */
bool larder_roots_locate(const larder_roots *roots, larder_name name, larder_path *path);
/* If a clean absolute path is `directory` or lies below it, gives the rest. */
bool larder_lies_within(larder_name path, larder_name directory, larder_name *rest);

#endif
