/* The hash table behind an overlay: from a name to records of what it may mean.
 *
 * Records are only ever added, by the holder of the context's lock, while any thread reads. States
 * can therefore share a table: each passes over the records of layers that it does not have. */
#ifndef LARDER_RUNTIME_CONTEXT_RECORD_TABLE_H
#define LARDER_RUNTIME_CONTEXT_RECORD_TABLE_H

#include "../../common/atomic.h"
#include "../../common/format/index_probe.h"
#include "../../common/rules.h"

typedef enum larder_record_kind {
    LARDER_RECORD_FILE,     /* in the layer's index */
    LARDER_RECORD_CHANGE,   /* in its patch, which may remove the file */
    LARDER_RECORD_ALIAS,    /* that the layer's catalog has, or removes */
    LARDER_RECORD_SET_ALIAS /* in the game's dictionary */
} larder_record_kind;

/* Its name follows it, so that a lookup waits for memory once. */
typedef struct larder_name_record {
    /* The places in the table of older records, or 0. */
    uint32_t next;  /* in the bucket */
    uint32_t rival; /* of the same name */
    uint32_t check; /* the low half of the name's hash */

    uint32_t serial;  /* of the layer or the dictionary, which may have been freed */
    const char *path; /* inside that: the file's, in its entry, or a set alias's target */
    uint64_t key;     /* the hash of `path` */
    uint64_t size;
    union {
        struct {
            int32_t order;        /* of the layer */
            uint16_t search_path; /* positions among the table's rules */
            uint8_t resolution;
            uint8_t origin;
        };
        struct { /* a set alias's target in the base; SHAPE_NONE if it is not there */
            uint32_t entry;
            uint16_t shape;
        };
    };
    uint16_t name_length;
    uint16_t path_length;
    uint8_t kind;
} larder_name_record;

/* Two bits of one word for each name. It is small enough to stay in the processor's cache, and
 * tells nearly every name of the base that no other layer has it. */
typedef struct larder_filter {
    larder_word *words; /* NULL holds nothing */
    uint32_t mask;
} larder_filter;

LARDER_INLINE larder_word *larder_filter_word(const larder_filter *filter, uint64_t hash)
{
    return &filter->words[(uint32_t)hash >> 10 & filter->mask];
}

LARDER_INLINE bool larder_filter_may_hold(const larder_filter *filter, uint64_t hash)
{
    if (filter->words == NULL) {
        return false;
    }
    const uint32_t word = larder_word_load(larder_filter_word(filter, hash));
    return (word >> (hash & 31) & word >> (hash >> 5 & 31) & 1) != 0;
}

/* An amount of records. */
typedef struct larder_record_space {
    uint64_t count;
    uint64_t places; /* of eight bytes */
} larder_record_space;

void larder_count_record(larder_record_space *space, larder_name name);

typedef struct larder_record_table {
    larder_strings rules[LARDER_RULE_KINDS]; /* under which names were worked out, in no order */
    larder_filter filter;
    larder_word *buckets;
    uint32_t bucket_mask;
    uint64_t *places; /* the first is not used */

    /* Only for the holder of the lock. */
    larder_record_space capacity;
    larder_record_space used;
    uint32_t dictionaries; /* that have been added */
    uint64_t weight;       /* the files and aliases that the records are of */
} larder_record_table;

/* With room for half as much again as `needs`. It takes the rules over if it succeeds, and gives
 * NULL if memory ran out. */
larder_record_table *larder_table_new(larder_record_space needs,
                                      const larder_strings rules[LARDER_RULE_KINDS],
                                      const larder_allocator *allocator);
void larder_table_free(larder_record_table *table, const larder_allocator *allocator);

bool larder_table_has_room(const larder_record_table *table, larder_record_space needs);
/* There must be room. */
void larder_table_add(larder_record_table *table, larder_name name, larder_name_record record);

LARDER_INLINE const larder_name_record *larder_record_at(const larder_record_table *table,
                                                         uint32_t place)
{
    return (const larder_name_record *)(table->places + place);
}

LARDER_INLINE larder_word *larder_record_bucket(const larder_record_table *table, uint64_t hash)
{
    return &table->buckets[hash >> 32 & table->bucket_mask];
}

/* The place of the name's newest record, whose rivals are its others; or 0. NULL has none. */
LARDER_INLINE uint32_t larder_find_record(const larder_record_table *table, larder_name name,
                                          uint64_t hash)
{
    uint32_t place = table != NULL ? larder_word_load(larder_record_bucket(table, hash)) : 0;
    while (place != 0) {
        const larder_name_record *const record = larder_record_at(table, place);
        const uint8_t *const text = (const uint8_t *)(record + 1);
        LARDER_PREFETCH(text + name.length);
        if (LARDER_LIKELY(record->check == (uint32_t)hash && record->name_length == name.length &&
                          larder_same_text(text, name))) {
            break;
        }
        place = record->next;
    }
    return place;
}

#endif
