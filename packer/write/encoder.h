/* Turning a block into the bytes that are stored for it: by zstd, or by taking them from the pack
 * that this one replaces, which gives the same bytes sooner. */
#ifndef LARDER_PACKER_WRITE_ENCODER_H
#define LARDER_PACKER_WRITE_ENCODER_H

#include "../../common/format/index_build.h"
#include "../support/input.h"

enum { LEVEL_TO_COME = 0 };

typedef struct encoder_options {
    int level;
    int jobs;
    const char *earlier; /* the pack whose blocks may be reused */
    key_options keys;    /* which open it */
} encoder_options;

typedef struct pack_encoder pack_encoder;

/* Says in the plan what makes the blocks, for the next repack to compare. */
void encoder_describe(int level, larder_index_plan *plan);

/* An earlier pack that is missing, damaged or made in another way is simply not used. */
pack_encoder *encoder_open(const encoder_options *options);
/* 0 if there is no earlier pack. */
int encoder_earlier_level(const pack_encoder *encoder);
/* Before any block is encoded, if it was opened with LEVEL_TO_COME. */
void encoder_set_level(pack_encoder *encoder, int level);
void encoder_close(pack_encoder *encoder);

/* Replaces a block's bytes with those to store, which are never more, and sets its `codec` and
 * `stored_size`. It needs its `size` and `hash`. `thread` is below --jobs. */
void encoder_encode(pack_encoder *encoder, size_t thread, larder_block *block, uint8_t *bytes,
                    bool *reused);

#endif
