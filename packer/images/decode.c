/* The chunks are checked here, and libpng sees only those that make the pixels. Its versions differ
 * in what they think of the others, and what a pack holds must not depend on that. */
#include "decode.h"

#include <png.h>
#include <zlib.h>

#include "../../common/format/image_mark.h"
#include "../support/allocate.h"

enum {
    SIGNATURE_SIZE = 8,
    LONGEST_SIDE = 1000000, /* libpng's own limit, which an engine would meet */
    LOWER_CASE = 0x20
};

/* ---- Chunks ---------------------------------------------------------------------------------- */

image_obstacle image_read_shape(const uint8_t *head, size_t size, image_shape *shape)
{
    static const uint8_t channels[] = {[PNG_COLOR_TYPE_GRAY] = 1,
                                       [PNG_COLOR_TYPE_RGB] = 3,
                                       [PNG_COLOR_TYPE_PALETTE] = 1,
                                       [PNG_COLOR_TYPE_GRAY_ALPHA] = 2,
                                       [PNG_COLOR_TYPE_RGB_ALPHA] = 4};
    if (size < SIGNATURE_SIZE || memcmp(head, LARDER_PNG_SIGNATURE, 4) != 0 ||
        (size >= 16 && memcmp(head + 12, "CgBI", 4) == 0)) { /* Apple's own variant */
        return IMAGE_NOT_A_PNG;
    }
    if (size < IMAGE_HEAD_SIZE || memcmp(head, LARDER_PNG_SIGNATURE "\0\0\0\15IHDR", 16) != 0 ||
        crc32(0, head + 12, 17) != png_get_uint_32(head + 29)) {
        return IMAGE_DAMAGED;
    }
    const unsigned depth = head[24];
    const unsigned colour_type = head[25];
    shape->width = png_get_uint_32(head + 16);
    shape->height = png_get_uint_32(head + 20);
    shape->pixel_bits =
        depth <= 16 && colour_type < sizeof channels ? depth * channels[colour_type] : 0;
    if (shape->width == 0 || shape->height == 0 || shape->pixel_bits == 0) {
        return IMAGE_DAMAGED;
    }
    if (shape->width > LONGEST_SIDE || shape->height > LONGEST_SIDE ||
        (uint64_t)shape->width * shape->height > IMAGE_MOST_PIXELS) {
        return IMAGE_TOO_LARGE;
    }
    shape->row_size = ((size_t)shape->width * shape->pixel_bits + 7) / 8;
    return IMAGE_NO_OBSTACLE;
}

image_chunk image_chunk_at(const image_source *source, size_t offset)
{
    const uint8_t *const start = source->bytes + offset;
    return (image_chunk){start, png_get_uint_32(start) + (size_t)IMAGE_CHUNK_OVERHEAD};
}

bool image_chunk_is(image_chunk chunk, const char type[4])
{
    return memcmp(chunk.start + 4, type, 4) == 0;
}

/* Four letters, of which the third is a capital. */
static bool is_chunk_type(const uint8_t *type)
{
    bool is_type = (type[2] & LOWER_CASE) == 0;
    for (size_t i = 0; i < 4; i++) {
        is_type &= (type[i] | LOWER_CASE) >= 'a' && (type[i] | LOWER_CASE) <= 'z';
    }
    return is_type;
}

static bool is_whole_chunk(const uint8_t *start, size_t available)
{
    if (available < IMAGE_CHUNK_OVERHEAD || !is_chunk_type(start + 4) ||
        png_get_uint_32(start) > available - IMAGE_CHUNK_OVERHEAD) {
        return false;
    }
    const uint32_t length = png_get_uint_32(start);
    return crc32(0, start + 4, length + 4) == png_get_uint_32(start + 8 + length);
}

static bool may_be_for_the_game(image_chunk chunk)
{
    /* Those of Larder, macOS, ImageMagick and Fireworks. */
    static const char *const of_tools[] = {LARDER_MARK_TAG, "iDOT", "caNv", "orNT", "vpAg",
                                           "mkBF",          "mkBS", "mkBT", "mkTS", "prVW"};
    for (size_t i = 0; i < LARDER_COUNT(of_tools); i++) {
        if (image_chunk_is(chunk, of_tools[i])) {
            return false;
        }
    }
    return (chunk.start[5] & LOWER_CASE) != 0;
}

image_obstacle image_open(const uint8_t *bytes, size_t size, image_source *source)
{
    *source = (image_source){.bytes = bytes, .size = size, .end = IMAGE_HEAD_SIZE};
    const image_obstacle obstacle = image_read_shape(bytes, size, &source->shape);
    if (obstacle != IMAGE_NO_OBSTACLE) {
        return obstacle;
    }
    source->has_colour = (bytes[25] & PNG_COLOR_MASK_COLOR) != 0;
    size_t end_of_data = 0;
    while (is_whole_chunk(bytes + source->end, size - source->end)) {
        const image_chunk chunk = image_chunk_at(source, source->end);
        if (image_chunk_is(chunk, "acTL")) {
            return IMAGE_ANIMATED;
        }
        if (image_chunk_is(chunk, "IDAT")) {
            if (end_of_data != 0 && end_of_data != source->end) {
                return IMAGE_DAMAGED;
            }
            end_of_data = source->end + chunk.size;
        }
        source->end += chunk.size;
        source->has_game_data |= may_be_for_the_game(chunk);
        if (image_chunk_is(chunk, "IEND")) {
            source->has_game_data |= source->end < size;
            return end_of_data != 0 ? IMAGE_NO_OBSTACLE : IMAGE_DAMAGED;
        }
    }
    return IMAGE_DAMAGED;
}

/* ---- Pixels ---------------------------------------------------------------------------------- */

typedef struct png_feeder {
    const image_source *source;
    size_t offset;
    size_t end_of_chunk;
} png_feeder;

static bool makes_pixels(image_chunk chunk)
{
    return (chunk.start[4] & LOWER_CASE) == 0 || image_chunk_is(chunk, "tRNS");
}

/* libpng never reads across the end of a chunk. */
static void feed(png_structp png, png_bytep out, size_t size)
{
    png_feeder *const self = png_get_io_ptr(png);
    while (self->offset == self->end_of_chunk && self->offset < self->source->end) {
        const image_chunk chunk = image_chunk_at(self->source, self->offset);
        self->end_of_chunk += chunk.size;
        self->offset += makes_pixels(chunk) ? 0 : chunk.size;
    }
    if (size > self->end_of_chunk - self->offset) {
        png_error(png, "");
    }
    memcpy(out, self->source->bytes + self->offset, size);
    self->offset += size;
}

static void give_up(png_structp png, png_const_charp message)
{
    (void)message;
    png_longjmp(png, 1);
}

/* Running out of memory must end the command, not pass for damage. */
static png_voidp allocate_for_libpng(png_structp png, png_alloc_size_t size)
{
    (void)png;
    return cli_require(malloc(size));
}

static void read_pixels(png_structp png, png_infop info, image_samples samples,
                        image_pixels *pixels)
{
    png_set_check_for_invalid_index(png, 0);
    png_read_info(png, info);
    if (samples == IMAGE_EIGHT_BITS) {
        png_set_expand(png);
        png_set_strip_16(png);
    }
    const int passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);

    image_shape *const shape = &pixels->shape;
    shape->pixel_bits = (unsigned)png_get_bit_depth(png, info) * png_get_channels(png, info);
    shape->row_size = png_get_rowbytes(png, info);
    pixels->rows = cli_allocate(shape->height, shape->row_size);
    for (int pass = 0; pass < passes; pass++) {
        for (size_t y = 0; y < shape->height; y++) {
            png_read_row(png, pixels->rows + y * shape->row_size, NULL);
        }
    }
    png_read_end(png, info);
}

static bool try_to_read(png_structp png, png_infop info, image_samples samples,
                        image_pixels *pixels)
{
    if (setjmp(png_jmpbuf(png)) != 0) {
        return false;
    }
    read_pixels(png, info, samples, pixels);
    return true;
}

bool image_decode(const image_source *source, image_samples samples, image_pixels *pixels)
{
    *pixels = (image_pixels){.shape = source->shape};
    png_feeder feeder = {source, 0, SIGNATURE_SIZE};
    png_structp png = cli_require(png_create_read_struct_2(
        PNG_LIBPNG_VER_STRING, NULL, give_up, give_up, NULL, allocate_for_libpng, NULL));
    png_infop info = cli_require(png_create_info_struct(png));
    png_set_read_fn(png, &feeder, feed);
    const bool is_sound = try_to_read(png, info, samples, pixels);
    png_destroy_read_struct(&png, &info, NULL);
    if (!is_sound) {
        free(pixels->rows);
        pixels->rows = NULL;
    }
    return is_sound;
}
