/* Going through a dictionary or an array in order. libplist's lookups are slow on large ones. */
#ifndef LARDER_RUNTIME_PLIST_ENTRIES_H
#define LARDER_RUNTIME_PLIST_ENTRIES_H

#include "guard.h"

/* In an array, `key` is NULL. It is valid during the call. */
typedef larder_status (*larder_plist_entry_fn)(void *user, const char *key, plist_t value);

/* Stops at the first status that is not LARDER_OK. */
larder_status larder_plist_each(plist_t container, larder_plist_entry_fn visit, void *user,
                                const char *label, larder_error *error);

/* Frees what libplist allocated, on its own heap where it can tell us how. */
void larder_plist_release(void *memory);

#endif
