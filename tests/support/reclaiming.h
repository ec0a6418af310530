/* A pack that keeps being replaced and reclaimed. The game's heap scribbles over what it frees, so
 * a call that lacks a pin gives a wrong answer or crashes. */
#ifndef LARDER_TESTS_RECLAIMING_H
#define LARDER_TESTS_RECLAIMING_H

#include "pack_builder.h"

void mount_replaceable(const pack_recipe *recipe);
void replace_and_reclaim(void);
/* At the worst moment: when a call has its answer, and has yet to use it. */
void reclaim_after_each_lookup(void);

#endif
