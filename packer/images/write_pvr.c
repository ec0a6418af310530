/* A PVR of version 3, whose pixels are those that cocos2d-x's Image holds after reading the PNG.
 *
 * Premultiplying loses bits, which a game that turns it off must get back. They go into the
 * metadata, which engines skip: for each pixel that is not opaque, by how much its red, green and
 * blue exceed the least values that give the same product. Zeroes at the end are left off. */
#include "write.h"

#include "../../common/bytes.h"
#include "../support/allocate.h"

enum { HEADER_SIZE = 52, METADATA_HEADER_SIZE = 12, PREMULTIPLIED = 2, FULL_ALPHA = 255 };
enum { KEY_OF_MARK, KEY_OF_LOST_BITS };

/* In the engine's rounding. Gives the size of what it has put in `lost`, which starts as zeroes. */
static size_t premultiply(uint8_t *rgba, size_t size, uint8_t *lost)
{
    size_t count = 0;
    size_t needed = 0;
    for (uint8_t *pixel = rgba; pixel < rgba + size; pixel += 4) {
        const unsigned alpha = pixel[3];
        if (alpha != FULL_ALPHA && larder_get32(pixel) != 0) {
            for (size_t i = 0; i < 3; i++) {
                const unsigned product = pixel[i] * (alpha + 1) >> 8;
                lost[count + i] = (uint8_t)(pixel[i] - (product * 256 + alpha) / (alpha + 1));
                pixel[i] = (uint8_t)product;
                needed = lost[count + i] != 0 ? count + i + 1 : needed;
            }
        }
        count += alpha != FULL_ALPHA ? 3 : 0;
    }
    return (needed + 3) / 4 * 4; /* which keeps the pixels aligned */
}

static void put_letters(uint8_t *at, const char *letters, size_t count)
{
    memcpy(at, letters, count);
}

/* Completes the metadata whose bytes are in place, and returns its end. */
static uint8_t *seal_metadata(uint8_t *start, uint32_t key, size_t size)
{
    put_letters(start, LARDER_MARK_TAG, 4);
    larder_put32(start + 4, key);
    larder_put32(start + 8, (uint32_t)size);
    return start + METADATA_HEADER_SIZE + size;
}

image_file image_write_pvr(image_pixels *pixels, const larder_image_mark *mark)
{
    const image_shape *const shape = &pixels->shape;
    const bool has_alpha = shape->pixel_bits == 32;
    const size_t size = shape->row_size * shape->height;
    uint8_t *const bytes =
        cli_allocate(LARDER_MARKED_HEAD_SIZE + METADATA_HEADER_SIZE + 2 * size, 1);

    memcpy(bytes + HEADER_SIZE + METADATA_HEADER_SIZE, mark, sizeof *mark);
    uint8_t *out = seal_metadata(bytes + HEADER_SIZE, KEY_OF_MARK, sizeof *mark);
    if (has_alpha) {
        out = seal_metadata(out, KEY_OF_LOST_BITS,
                            premultiply(pixels->rows, size, out + METADATA_HEADER_SIZE));
    }
    memcpy(out, pixels->rows, size);

    put_letters(bytes, LARDER_PVR_SIGNATURE, 4);
    larder_put32(bytes + 4, has_alpha ? PREMULTIPLIED : 0);
    put_letters(bytes + 8, has_alpha ? "rgba\10\10\10\10" : "rgb\0\10\10\10\0", 8);
    larder_put32(bytes + 24, shape->height);
    larder_put32(bytes + 28, shape->width);
    for (size_t at = 32; at < 48; at += 4) {
        larder_put32(bytes + at, 1); /* depth, surfaces, faces and mipmaps */
    }
    larder_put32(bytes + 48, (uint32_t)(out - bytes) - HEADER_SIZE);
    return (image_file){bytes, (size_t)(out - bytes) + size};
}
