/* Fails the Nth call of one kind, for every N: once, and from then on. Each time there must be the
 * fault's own status, no leak, and a context that still works. */
#ifndef LARDER_TESTS_SWEEP_H
#define LARDER_TESTS_SWEEP_H

#include "support/suite.h"

typedef struct fault_kind {
    fault_plan *plan;
    larder_status status;
} fault_kind;

/* `prepare` sets up a fresh context, whose live fallback is off. A `change` that fails must change
 * nothing, and work next time. Returns how many calls of that kind the change makes. */
size_t sweep_change(fault_kind kind, void (*prepare)(void), larder_status (*change)(void));
/* The same for every call that only reads. */
size_t sweep_reads(fault_kind kind, void (*prepare)(void));

#endif
