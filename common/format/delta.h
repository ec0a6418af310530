/* The constants of a delta, which docs/internals/format.md specifies.
 *
 * A delta is a patch that holds two files of its own. Its `changes` go through the base's files in
 * order and say what becomes of them, and its `literals` are the bytes that the base lacks. */
#ifndef LARDER_COMMON_FORMAT_DELTA_H
#define LARDER_COMMON_FORMAT_DELTA_H

#include <stdint.h>

#define LARDER_DELTA_CHANGES_PATH "changes"
#define LARDER_DELTA_LITERALS_PATH "literals"

/* The two files' numbers. */
typedef enum larder_delta_part {
    LARDER_DELTA_CHANGES,
    LARDER_DELTA_LITERALS,
    LARDER_DELTA_PARTS
} larder_delta_part;

/* A record starts with its kind, plus the flags below. */
typedef enum larder_delta_record {
    LARDER_DELTA_END,  /* the rest of the base's files stay */
    LARDER_DELTA_KEEP, /* some of them stay */
    LARDER_DELTA_DROP, /* some are gone */
    LARDER_DELTA_SAME, /* a file has its source's contents */
    LARDER_DELTA_TWIN, /* a file has the contents of an earlier one of the new pack */
    LARDER_DELTA_MAKE, /* a file is made of copies and literals */
    LARDER_DELTA_RECORD_MASK = 7
} larder_delta_record;

typedef enum larder_delta_flag {
    LARDER_DELTA_REPLACES = 8,    /* it takes the place and the path of the base's next file */
    LARDER_DELTA_HAS_SOURCE = 16, /* it names a file of the base */
    LARDER_DELTA_LOOSE = 32,
    LARDER_DELTA_KEPT = 64, /* raw on request */
    LARDER_DELTA_RECORD_LIMIT = 128
} larder_delta_flag;

enum { LARDER_DELTA_CHECK_SIZE = 4 }; /* the start of a loose file's long hash */

/* A difference modulo 2^64 as a number that is small if the difference is, either way. */
static inline uint64_t larder_zigzag(uint64_t from, uint64_t to)
{
    const uint64_t difference = to - from;
    return difference << 1 ^ (0 - (difference >> 63));
}

static inline uint64_t larder_unzigzag(uint64_t from, uint64_t number)
{
    return from + (number >> 1 ^ (0 - (number & 1)));
}

#endif
