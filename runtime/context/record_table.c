/* Making a table of records, and adding to it. */
#include "record_table.h"

#include "../../common/hash.h"
#include "../../common/memory.h"

enum { FEWEST_RECORDS = 64, RECORDS_PER_FILTER_WORD = 2, BUCKETS_PER_RECORD = 2 };

void larder_count_record(larder_record_space *space, larder_name name)
{
    space->count++;
    space->places += (sizeof(larder_name_record) + name.length + 7) / sizeof(uint64_t);
}

larder_record_table *larder_table_new(larder_record_space needs,
                                      const larder_strings rules[LARDER_RULE_KINDS],
                                      const larder_allocator *allocator)
{
    enum { SPARE_PLACES = 512 };
    larder_record_space capacity = {FEWEST_RECORDS, needs.places + needs.places / 2 + SPARE_PLACES};
    while (capacity.count < needs.count + needs.count / 2) {
        capacity.count *= 2;
    }
    const uint64_t bucket_count = capacity.count * BUCKETS_PER_RECORD;
    const uint64_t word_count = capacity.count / RECORDS_PER_FILTER_WORD;
    const uint64_t zeroed =
        sizeof(larder_record_table) + (bucket_count + word_count) * sizeof(larder_word);
    larder_record_table *const table =
        capacity.places <= UINT32_MAX
            ? larder_allocate(allocator, zeroed + capacity.places * sizeof(uint64_t))
            : NULL;
    if (table != NULL) {
        memset(table, 0, (size_t)zeroed);
        memcpy(table->rules, rules, sizeof table->rules);
        table->buckets = (larder_word *)(table + 1);
        table->bucket_mask = (uint32_t)bucket_count - 1;
        table->filter = (larder_filter){table->buckets + bucket_count, (uint32_t)word_count - 1};
        table->places = (uint64_t *)(table->filter.words + word_count);
        table->capacity = capacity;
        table->used.places = 1;
    }
    return table;
}

void larder_table_free(larder_record_table *table, const larder_allocator *allocator)
{
    for (size_t kind = 0; table != NULL && kind < LARDER_RULE_KINDS; kind++) {
        larder_rules_release(allocator, table->rules[kind]);
    }
    larder_release(allocator, table);
}

bool larder_table_has_room(const larder_record_table *table, larder_record_space needs)
{
    return table->used.count + needs.count <= table->capacity.count &&
           table->used.places + needs.places <= table->capacity.places;
}

void larder_table_add(larder_record_table *table, larder_name name, larder_name_record record)
{
    const uint64_t hash = larder_hash64(name.text, name.length);
    larder_word *const bucket = larder_record_bucket(table, hash);
    record.next = larder_word_load(bucket);
    record.rival = larder_find_record(table, name, hash);
    record.check = (uint32_t)hash;
    record.name_length = (uint16_t)name.length;

    const uint32_t place = (uint32_t)table->used.places;
    uint8_t *const room = (uint8_t *)(table->places + place);
    memcpy(room, &record, sizeof record);
    memcpy(room + sizeof record, name.text, name.length);
    larder_count_record(&table->used, name);
    larder_word_store(bucket, place);

    larder_word *const word = larder_filter_word(&table->filter, hash);
    larder_word_store(word, larder_word_load(word) | UINT32_C(1) << (hash & 31) |
                                UINT32_C(1) << (hash >> 5 & 31));
}
