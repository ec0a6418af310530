/* The mirror of common/format/lz.c. */
#include "lz_write.h"

#include "../../common/bytes.h"

enum { SHORT_RUN = 16 };

static uint8_t *put_number(uint8_t *at, size_t number)
{
    const bool is_long = number >= LZ_LONG_NUMBER;
    larder_put32(at, (uint32_t)(is_long ? number << 8 | LZ_LONG_NUMBER : number));
    return at + (is_long ? LZ_LONG_NUMBER_SIZE : 1);
}

/* Gives the field, and puts what it cannot hold among the literals. */
static uint32_t field_for(size_t value, uint8_t **literals)
{
    if (value < LZ_FULL_FIELD) {
        return (uint32_t)value;
    }
    *literals = put_number(*literals, value - LZ_FULL_FIELD);
    return LZ_FULL_FIELD;
}

/* Nearly all runs are short, and a copy of a fixed size is one instruction. */
static uint8_t *put_run(uint8_t *at, const uint8_t *run, size_t count, size_t available)
{
    if (count <= SHORT_RUN && available >= SHORT_RUN) {
        memcpy(at, run, SHORT_RUN);
    } else {
        memcpy(at, run, count);
    }
    return at + count;
}

larder_lz_parts lz_write_parts(match_list matches, const uint8_t *bytes, size_t size,
                               lz_parts_room *room)
{
    const size_t first_run = matches.count > 0 ? matches.items[0].start : size;
    uint8_t *literals = put_run(put_number(room->literals, first_run), bytes, first_run, size);
    uint8_t *records = room->records;
    uint32_t pending = 0; /* the bits of a byte that is not yet full */
    unsigned pending_count = 0;
    unsigned width = LZ_FIRST_WIDTH;
    for (size_t i = 0; i < matches.count; i++) {
        const lz_match found = matches.items[i];
        const size_t end = (size_t)found.start + found.length;
        const size_t count = (i + 1 < matches.count ? matches.items[i + 1].start : size) - end;
        uint32_t record = (found.start - found.source - LZ_NEAREST) << LZ_DISTANCE_SHIFT;
        record |= field_for(found.length - LZ_SHORTEST, &literals);
        record |= field_for(count, &literals) << LZ_COUNT_SHIFT;
        literals = put_run(literals, bytes + end, count, size - end);

        while (found.start >= larder_lz_width_end(width)) {
            width++;
        }
        pending |= record << pending_count;
        pending_count += LZ_DISTANCE_SHIFT + width;
        larder_put32(records, pending);
        records += pending_count / 8;
        pending >>= pending_count / 8 * 8;
        pending_count %= 8;
    }
    return (larder_lz_parts){
        .literals = room->literals,
        .literals_size = (size_t)(literals - room->literals),
        .records = room->records,
        .records_size = (size_t)(records - room->records) + (pending_count > 0),
    };
}

size_t lz_joined_size(const larder_lz_parts *parts)
{
    return LZ_HEADER_SIZE + parts->literals_size + parts->records_size;
}

void lz_join(const larder_lz_parts *parts, uint8_t *stored)
{
    const size_t header = 2 * parts->literals_size + parts->literals_are_zstd;
    larder_put16(stored, (uint16_t)header);
    stored[2] = (uint8_t)(header >> 16);
    memcpy(stored + LZ_HEADER_SIZE, parts->literals, parts->literals_size);
    memcpy(stored + LZ_HEADER_SIZE + parts->literals_size, parts->records, parts->records_size);
}
