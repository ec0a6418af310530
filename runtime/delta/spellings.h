/* The spellings of a patched pack, as its own pack would list them. */
#ifndef LARDER_RUNTIME_DELTA_SPELLINGS_H
#define LARDER_RUNTIME_DELTA_SPELLINGS_H

#include "patched.h"

/* Leaves in the patched pack's map each spelling that holds, once. */
larder_status larder_settle_spellings(larder_patched *patched, larder_error *error);

#endif
