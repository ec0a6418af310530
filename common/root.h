/* Telling what is absolute, and what lies inside the root. */
#ifndef LARDER_COMMON_ROOT_H
#define LARDER_COMMON_ROOT_H

#include "names.h"

/* Both end in '/', or are empty. */
typedef struct larder_roots {
    larder_name root;
    larder_name virtual_name; /* names that start with it are absolute too, as "assets/" is */
} larder_roots;

bool larder_roots_absolute(const larder_roots *roots, larder_name name);
/* Collapses an absolute name. False if it is too long, or climbs out of the virtual root. */
bool larder_roots_clean(const larder_roots *roots, larder_name name, larder_path *path);
/* The same for any name; a relative one starts at the root. */
bool larder_roots_locate(const larder_roots *roots, larder_name name, larder_path *path);
/* If a clean absolute path is `directory` or lies below it, gives the rest. */
bool larder_lies_within(larder_name path, larder_name directory, larder_name *rest);

#endif
