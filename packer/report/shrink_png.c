/* Makes a small PNG from a large one. */
#include "report.h"

#include <png.h>

#include "../../common/bytes.h"
#include "../../common/format/image_mark.h"

enum { CHANNELS = 4, ALPHA = 3 };

typedef struct picture {
    uint8_t *pixels; /* RGBA */
    size_t width;
    size_t height;
} picture;

/* Averages the pixels that one small pixel covers. Each counts by its opacity, or the colour of
 * the transparent ones would fringe the sprite. */
static void average(const picture *large, const picture *small, size_t x, size_t y)
{
    uint64_t sums[CHANNELS] = {0};
    uint64_t count = 0;
    for (size_t row = y * large->height / small->height;
         row < (y + 1) * large->height / small->height; row++) {
        for (size_t column = x * large->width / small->width;
             column < (x + 1) * large->width / small->width; column++, count++) {
            const uint8_t *pixel = large->pixels + (row * large->width + column) * CHANNELS;
            for (size_t channel = 0; channel < ALPHA; channel++) {
                sums[channel] += (uint64_t)pixel[channel] * pixel[ALPHA];
            }
            sums[ALPHA] += pixel[ALPHA];
        }
    }
    if (sums[ALPHA] > 0) {
        uint8_t *pixel = small->pixels + (y * small->width + x) * CHANNELS;
        for (size_t channel = 0; channel < ALPHA; channel++) {
            pixel[channel] = (uint8_t)(sums[channel] / sums[ALPHA]);
        }
        pixel[ALPHA] = (uint8_t)(sums[ALPHA] / count);
    }
}

static picture shrink(const picture *large, size_t side)
{
    const size_t longer = large->width > large->height ? large->width : large->height;
    picture small = *large;
    if (longer > side) {
        small.width = (large->width * side + longer - 1) / longer;
        small.height = (large->height * side + longer - 1) / longer;
    }
    small.pixels = cli_allocate(small.width * small.height, CHANNELS);
    for (size_t y = 0; y < small.height; y++) {
        for (size_t x = 0; x < small.width; x++) {
            average(large, &small, x, y);
        }
    }
    return small;
}

static bool encode(const picture *small, larder_buffer *png)
{
    png_image image = {.version = PNG_IMAGE_VERSION,
                       .width = (png_uint_32)small->width,
                       .height = (png_uint_32)small->height,
                       .format = PNG_FORMAT_RGBA};
    png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
    void *bytes = cli_allocate(size, 1);
    const bool encoded = png_image_write_to_memory(&image, bytes, &size, 0, small->pixels, 0, NULL);
    larder_buffer_append(png, bytes, encoded ? size : 0);
    free(bytes);
    return encoded;
}

static bool decode_png(larder_bytes png, picture *large)
{
    png_image image = {.version = PNG_IMAGE_VERSION};
    if (!png_image_begin_read_from_memory(&image, png.data, png.size)) {
        return false;
    }
    image.format = PNG_FORMAT_RGBA;
    *large = (picture){cli_allocate((size_t)image.width * image.height, CHANNELS), image.width,
                       image.height};
    return png_image_finish_read(&image, NULL, large->pixels, 0, NULL);
}

/* Of --images. The bits that premultiplying lost cannot be seen, and are left out. */
static bool decode_pvr(larder_bytes pvr, picture *large)
{
    const uint8_t *const bytes = (const uint8_t *)pvr.data;
    const size_t channels = bytes[11] == 'a' ? CHANNELS : ALPHA;
    *large = (picture){NULL, larder_get32(bytes + 28), larder_get32(bytes + 24)};
    const uint64_t count = (uint64_t)large->width * large->height;
    if (count == 0 || count > (pvr.size - LARDER_MARKED_HEAD_SIZE) / channels) {
        return false;
    }
    uint8_t *out = large->pixels = cli_allocate((size_t)count, CHANNELS);
    for (size_t at = pvr.size - (size_t)count * channels; at < pvr.size; at += channels) {
        const unsigned alpha = channels == CHANNELS ? bytes[at + ALPHA] : 255;
        for (size_t i = 0; i < ALPHA; i++) {
            *out++ = (uint8_t)((bytes[at + i] * 256U + alpha) / (alpha + 1));
        }
        *out++ = (uint8_t)alpha;
    }
    return true;
}

bool report_shrink_png(larder_bytes file, uint32_t side, larder_buffer *small)
{
    picture large = {0};
    const bool is_pvr =
        file.size >= LARDER_MARKED_HEAD_SIZE && memcmp(file.data, LARDER_PVR_SIGNATURE, 4) == 0;
    bool made = is_pvr ? decode_pvr(file, &large) : decode_png(file, &large);
    if (made) {
        const picture shrunk = shrink(&large, side);
        made = encode(&shrunk, small);
        free(shrunk.pixels);
    }
    free(large.pixels);
    return made;
}
