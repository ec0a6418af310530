/* Files that no game wants, which neither a pack nor a mod supplies. */
#ifndef LARDER_RUNTIME_MODS_JUNK_H
#define LARDER_RUNTIME_MODS_JUNK_H

#include "../../common/names.h"

/* Whether any part of the path is what a version control system, a file manager or an unfinished
 * write leaves behind: .git, .DS_Store and the like. */
bool larder_is_junk(larder_name path);

#endif
