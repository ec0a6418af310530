/* Damages a pack in every small way, and surveys what is left. */
#ifndef LARDER_TESTS_DAMAGE_H
#define LARDER_TESTS_DAMAGE_H

#include "support/suite.h"

typedef enum damage_promise {
    NO_WRONG_ANSWER, /* each call gives the right answer or an error, and an error is no miss */
    NO_CRASH
} damage_promise;

/* Cuts the pack at every length and alters every byte. `base` is the fixture that a patch needs. */
void damage_everywhere(const char *base, larder_bytes pack, damage_promise promise);

/* One of those that tests/packs/make_packs.py makes, with a shorter long.txt. */
larder_bytes small_pack(const char *kind);
char *find_text(larder_bytes pack, const char *text);
larder_trailer trailer_of(larder_bytes pack);

#endif
