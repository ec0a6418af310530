/* What makes a path near to a name that missed, for `explain` and `check` alike. */
#ifndef LARDER_RUNTIME_INSPECT_NEAR_H
#define LARDER_RUNTIME_INSPECT_NEAR_H

#include <larder/larder.h>

/* Of the two bases, the nearest first. Case is ignored. */
typedef enum larder_base_match {
    LARDER_SAME_BASE,
    LARDER_SAME_STEM,
    LARDER_ONE_SLIP, /* a letter changed, added or dropped, or two swapped */
    LARDER_TWO_SLIPS,
    LARDER_UNLIKE
} larder_base_match;

typedef struct larder_nearness {
    larder_base_match likeness;
    bool holds_folder; /* the path holds the name's directory, which comes first among equals */
} larder_nearness;

larder_nearness larder_nearness_of(const char *name, const char *path);

/* Lower is nearer. */
static inline unsigned larder_remoteness(larder_nearness nearness)
{
    return 2 * (unsigned)nearness.likeness + !nearness.holds_folder;
}

#endif
