/* How small a pack will make a file. It asks no compressor and counts in integers, so the answer is
 * the same at every level, with every version of zstd, and on every machine. */
#ifndef LARDER_PACKER_IMAGES_ESTIMATE_H
#define LARDER_PACKER_IMAGES_ESTIMATE_H

#include <stddef.h>
#include <stdint.h>

/* At IMAGES_LEVEL, and with the records of its blocks. */
uint64_t estimate_packed_size(const uint8_t *bytes, size_t size);

#endif
