/* Mentions that should find something, and do not. Each function adds a use that misses. */
#ifndef LARDER_PACKER_CHECK_MISSES_H
#define LARDER_PACKER_CHECK_MISSES_H

#include "result.h"

/* Built names that match nothing, or only in another case. */
void judge_built_names(check_result *check);
/* Lua modules. The miss is expected where the module may well be native. */
void judge_modules(check_result *check);

#endif
