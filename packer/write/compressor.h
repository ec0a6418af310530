/* Compressing one block at a time, in the way that its level stands for. */
#ifndef LARDER_PACKER_WRITE_COMPRESSOR_H
#define LARDER_PACKER_WRITE_COMPRESSOR_H

#include "../../common/format/index.h"

enum {
    /* Raise it whenever some level comes to write other bytes, or a repack would keep the old. */
    COMPRESSOR_REVISION = 1,

    SMALL_SOURCE_LEVEL = 7,
    DEFAULT_LEVEL = 3,
    IMAGES_LEVEL = 16 /* below it, decoded pictures take more room than well-made PNGs */
};

/* For a pack with so many bytes to compress. zstd costs a small game milliseconds, and can save a
 * fifth of its size. A large one is mostly images and sound, and would wait longer for a few
 * percent. */
int default_level_for(uint64_t bytes);

typedef struct compressor compressor;

compressor *compressor_open(int level);
void compressor_close(compressor *self);

/* Replaces a block's bytes with their compressed form if that saves enough, and sets its `codec`
 * and `stored_size`. The result depends only on the bytes, the level and zstd's version. */
void compressor_compress(compressor *self, larder_block *block, uint8_t *bytes);

#endif
