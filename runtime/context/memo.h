/* A table from names to answers that is read without a lock. It remembers lookups that had to ask a
 * live directory, and gives their strings a home; a second one records a trace.
 *
 * An answer holds for one generation of the context, so forgetting them all is one increment. */
#ifndef LARDER_RUNTIME_CONTEXT_MEMO_H
#define LARDER_RUNTIME_CONTEXT_MEMO_H

#include "../../common/atomic.h"
#include "../../common/platform/platform.h"

typedef struct larder_memo_answer {
    larder_asset asset;
    bool ignored_case;
} larder_memo_answer;

typedef struct larder_memo_entry {
    struct larder_memo_entry *older;
    larder_counter generation;
    uint64_t hash;
    larder_name name;
    larder_memo_answer answer;
} larder_memo_entry;

typedef struct larder_memo_entries {
    void *table; /* NULL if there are none */
    larder_memo_entry *newest;
} larder_memo_entries;

typedef struct larder_memo {
    const larder_allocator *allocator;
    larder_pointer table;
    larder_os_mutex lock; /* of all below, and of writing to the table */
    larder_memo_entry *newest;
    size_t name_count;
} larder_memo;

void larder_memo_init(larder_memo *memo, const larder_allocator *allocator);
void larder_memo_destroy(larder_memo *memo);

/* The answer for that generation, or NULL. */
const larder_memo_answer *larder_memo_find(const larder_memo *memo, larder_name name, uint64_t hash,
                                           uint64_t generation);
/* Copies the answer and the strings of a live file. NULL if memory ran out. */
const larder_memo_answer *larder_memo_keep(larder_memo *memo, larder_name name, uint64_t hash,
                                           uint64_t generation, const larder_memo_answer *answer);
/* Empties the memo, and gives what it held, which other threads may still be reading. */
larder_memo_entries larder_memo_clear(larder_memo *memo);
void larder_memo_entries_free(larder_memo_entries entries, const larder_allocator *allocator);

#endif
