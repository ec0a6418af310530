/* Where things lie in an index: shared by its reader and its builder, and specified in
 * docs/internals/format.md. The sections follow the header in the order of this file, without gaps.
 */
#ifndef LARDER_COMMON_FORMAT_INDEX_LAYOUT_H
#define LARDER_COMMON_FORMAT_INDEX_LAYOUT_H

#include <stddef.h>
#include <stdint.h>

enum {
    HEADER_ID = 0,
    HEADER_BASE_ID = 16,
    HEADER_BUCKET_COUNT = 32,
    HEADER_ENTRIES_SIZE = 36,
    HEADER_FILE_COUNT = 40,
    HEADER_BLOCK_COUNT = 44,
    HEADER_MAP_SIZES = 48, /* one for each larder_map */
    HEADER_SEARCH_PATH_COUNT = 56,
    HEADER_RESOLUTION_COUNT = 60,
    HEADER_NAME_COUNT = 64,
    HEADER_FLAGS = 68,
    HEADER_ZSTD_VERSION = 72,
    HEADER_LEVEL = 76,
    HEADER_SHAPE_COUNT = 80,
    HEADER_OTHER_BUCKET_COUNT = 84,
    HEADER_SIZE = 128,

    HEADER_IGNORE_CASE = 1,
    HEADER_HAS_DIGESTS = 2
};

/* A bucket is one cache line: a tag for each slot, a mask that tells whether a name may have
 * spilled into the next bucket, and each slot's entry. A hit touches this line and the entry; most
 * misses, this line alone. */
enum { BUCKET_SLOTS = 12, BUCKET_SPILLED = 12, BUCKET_ENTRIES = 16, BUCKET_SIZE = 64 };

/* A name's place in a table, as a bucket number with 32 bits of fraction. */
static inline uint64_t larder_table_place(uint64_t hash, uint32_t bucket_count)
{
    return (hash >> 32) * bucket_count;
}

static inline uint32_t larder_home_bucket(uint64_t hash, uint32_t bucket_count)
{
    return (uint32_t)(larder_table_place(hash, bucket_count) >> 32);
}

/* Never 0, which marks an empty slot. */
static inline uint8_t larder_tag_of(uint64_t hash)
{
    return (uint8_t)((uint8_t)hash + ((uint8_t)hash == 0));
}

static inline uint32_t larder_spill_bit(uint64_t hash)
{
    return UINT32_C(1) << (hash >> 8 & 31);
}

/* Entries lie in the order of their buckets. A guide is the offset at which those of a few buckets
 * of the first table start, and the last guide is where they end. From the guides, which stay in
 * the processor's cache, a reader can tell roughly where an entry is before it has the bucket. */
enum { BUCKETS_PER_GUIDE = 4, GUIDE_SIZE = 4 };

static inline size_t larder_guide_count(uint32_t bucket_count)
{
    return (size_t)(((uint64_t)bucket_count + BUCKETS_PER_GUIDE - 1) / BUCKETS_PER_GUIDE + 1);
}

/* An entry holds all that a name means. After the name and its terminator come the count of its
 * variants and those, if it has any, and then its value in each map that has it. If the name is a
 * file's path, that file's facts lie just before the entry. Plain terminated texts follow the
 * entries, and the section ends in zeroes. */
enum {
    ENTRY_LENGTH = 0,
    ENTRY_SHAPE = 2,
    ENTRY_FILE = 4,  /* 24 bits */
    ENTRY_FLAGS = 7, /* larder_file_flag, and those below */
    ENTRY_NAME = 8,

    ENTRY_FILE_FLAGS = 0x07,
    ENTRY_HAS_SHORTCUT = 0x08,
    ENTRY_IS_FILE = 0x10,
    ENTRY_IN_MAP = 0x20, /* see larder_map_flag */
    ENTRY_HAS_VARIANTS = 0x80,
    ENTRY_FILE_MASK = 0xFFFFFF,

    FACTS_FIRST_BLOCK = 0,
    FACTS_BLOCK_COUNT = 4,
    FACTS_DATA_HINT = 8,
    FACTS_FILE_SIZE = 12,
    FACTS_SIZE = 20,

    DATA_HINT_UNIT = 64,

    /* A file with no variants is the only one that its path reaches; otherwise it is listed among
     * them. A variant repeats what an answer needs, which spares a lookup a third cache miss. */
    VARIANT_COUNT_SIZE = 2,
    VARIANT_KEY = 0,
    VARIANT_FILE_SIZE = 8,
    VARIANT_ENTRY = 16,
    VARIANT_PATH_LENGTH = 20,
    VARIANT_RULE = 22, /* search path * resolution count + resolution */
    VARIANT_SIZE = 24,

    /* An alias that is nothing else may end in a shortcut to its target's entry, which spares a
     * lookup a second probe. It is laid out as a variant, with that entry's shape for the rule. */
    SHORTCUT_SHAPE = VARIANT_RULE,

    ENTRIES_PADDING = VARIANT_COUNT_SIZE, /* so that a count may be read before it is checked */
    TEXT_REFERENCE_SIZE = 4
};

/* From the start of an entry to one of its variants, less the length of its name. */
static inline uint32_t larder_variant_distance(uint32_t position)
{
    return ENTRY_NAME + 1 + VARIANT_COUNT_SIZE + position * VARIANT_SIZE;
}

#define LARDER_NO_TEXT UINT32_MAX

static inline unsigned larder_map_flag(size_t map)
{
    return (unsigned)ENTRY_IN_MAP << map;
}

enum { FILE_ENTRY = 0, FILE_CONTENT = 4, FILE_RECORD_SIZE = 20 };

enum {
    BLOCK_OFFSET = 0,
    BLOCK_START = 8,
    BLOCK_HASH = 16,
    BLOCK_STORED_SIZE = 24,
    BLOCK_DECODED_SIZE = 28, /* 24 bits */
    BLOCK_CODEC = 31,
    BLOCK_RECORD_SIZE = 32,

    BLOCK_SIZE_MASK = 0xFFFFFF
};

/* A shape is a list of rules, which most names share with many others. The reader works out each
 * shape's winner when the rules change, so a lookup compares no ranks. Shape n is one rule in
 * front of an earlier shape. */
enum {
    SHAPE_SHORTER = 0,
    SHAPE_RULE = 2,
    SHAPE_SIZE = 4,

    MOST_SHAPES = 1024,
    /* The empty list. An alias has it, as has a name that reaches a loose file or found no room for
     * its own shape, so that a reader takes a closer look. */
    SHAPE_NONE = 0,
    SHAPE_LONE_FILE = 0xFFFF /* of the path of a stored file that has no variants */
};

/* Then the digests, the two maps as pairs of text references, and the rules as text references. */
enum { PAIR_SIZE = 2 * TEXT_REFERENCE_SIZE };

#endif
