#include "other_file.h"

#include <larder/raylib.h>

bool exists_for_other_file(const char *name)
{
    return larder_raylib_file_exists(name);
}
