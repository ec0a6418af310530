/* Spelling a block's matches and literals in the codec of common/format/lz.h. */
#ifndef LARDER_PACKER_WRITE_LZ_WRITE_H
#define LARDER_PACKER_WRITE_LZ_WRITE_H

#include "../../common/format/format.h"
#include "matches.h"

enum { LZ_PART_ROOM = LARDER_MAX_BLOCK + 64 };

typedef struct lz_parts_room {
    uint8_t literals[LZ_PART_ROOM];
    uint8_t records[LZ_PART_ROOM];
} lz_parts_room;

/* The result lies in `room`. */
larder_lz_parts lz_write_parts(match_list matches, const uint8_t *bytes, size_t size,
                               lz_parts_room *room);
size_t lz_joined_size(const larder_lz_parts *parts);
void lz_join(const larder_lz_parts *parts, uint8_t *stored);

#endif
