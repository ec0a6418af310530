/* A PNG whose deflate blocks are all stored ones. libpng could write that too, but where it ends
 * each block depends on zlib's version. */
#include "write.h"

#include <png.h>
#include <zlib.h>

#include "../../common/bytes.h"
#include "../support/allocate.h"

enum { STORED_HEADER_SIZE = 5, LONGEST_STORED = 65535, ZLIB_OVERHEAD = 2 + 4, INTERLACE_AT = 28 };

/* ---- Filters --------------------------------------------------------------------------------- */

/* A row and the one above it, each behind a pixel of zeroes. */
typedef struct row_pair {
    const uint8_t *row;
    const uint8_t *above;
    size_t size;
    size_t step; /* from a byte to its like in the next pixel */
} row_pair;

static uint8_t paeth(int left, int up, int corner)
{
    const int from_left = abs(up - corner);
    const int from_up = abs(left - corner);
    const int from_corner = abs(left + up - 2 * corner);
    const int up_or_corner = from_up <= from_corner ? up : corner;
    return (uint8_t)(from_left <= from_up && from_left <= from_corner ? left : up_or_corner);
}

/* Writes the filter's number, and then the row. */
static void apply_filter(row_pair rows, image_filter filter, uint8_t *restrict out)
{
    const uint8_t *const left = rows.row - rows.step;
    const uint8_t *const corner = rows.above - rows.step;
    *out++ = (uint8_t)filter;
    if (filter == IMAGE_FILTER_NONE) {
        memcpy(out, rows.row, rows.size);
    } else if (filter == IMAGE_FILTER_AVERAGE) {
        for (size_t i = 0; i < rows.size; i++) {
            out[i] = (uint8_t)(rows.row[i] - (left[i] + rows.above[i]) / 2);
        }
    } else if (filter == IMAGE_FILTER_PAETH) {
        for (size_t i = 0; i < rows.size; i++) {
            out[i] = (uint8_t)(rows.row[i] - paeth(left[i], rows.above[i], corner[i]));
        }
    } else {
        const uint8_t *const neighbour = filter == IMAGE_FILTER_SUB ? left : rows.above;
        for (size_t i = 0; i < rows.size; i++) {
            out[i] = (uint8_t)(rows.row[i] - neighbour[i]);
        }
    }
}

/* By the sum of what is left, as the PNG specification advises. */
static image_filter filter_that_leaves_least(row_pair rows, image_filter last, uint8_t *scratch)
{
    image_filter best = IMAGE_FILTER_NONE;
    uint32_t least = UINT32_MAX;
    for (image_filter filter = IMAGE_FILTER_NONE; filter <= last && least > 0; filter++) {
        apply_filter(rows, filter, scratch);
        uint32_t sum = 0;
        for (size_t i = 1; i <= rows.size; i++) {
            sum += scratch[i] < 128 ? scratch[i] : 256U - scratch[i];
        }
        if (sum < least) {
            least = sum;
            best = filter;
        }
    }
    return best;
}

static image_filter filter_for_row(row_pair rows, image_filter filter, uint8_t *scratch)
{
    if (memcmp(rows.row, rows.row - 1, rows.size) == 0) {
        return IMAGE_FILTER_NONE; /* all zeroes, as around a sprite */
    }
    if (filter == IMAGE_FILTER_ANY_BUT_PAETH) {
        return filter_that_leaves_least(rows, IMAGE_FILTER_AVERAGE, scratch);
    }
    return filter == IMAGE_FILTER_ANY ? filter_that_leaves_least(rows, IMAGE_FILTER_PAETH, scratch)
                                      : filter;
}

static void filter_rows(const image_pixels *pixels, image_filter filter, uint8_t *out)
{
    const size_t size = pixels->shape.row_size;
    const size_t step = (pixels->shape.pixel_bits + 7) / 8;
    uint8_t *const padded = cli_allocate(2, step + size);
    for (size_t y = 0; y < pixels->shape.height; y++, out += 1 + size) {
        uint8_t *const row = padded + y % 2 * (step + size) + step;
        const row_pair rows = {row, padded + (y + 1) % 2 * (step + size) + step, size, step};
        memcpy(row, pixels->rows + y * size, size);
        apply_filter(rows, filter_for_row(rows, filter, out), out);
    }
    free(padded);
}

/* ---- Chunks ---------------------------------------------------------------------------------- */

/* Completes the chunk whose data is in place, and returns its end. */
static uint8_t *seal_chunk(uint8_t *start, const char type[4], size_t length)
{
    png_save_uint_32(start, (uint32_t)length);
    memcpy(start + 4, type, 4);
    png_save_uint_32(start + 8 + length, (uint32_t)crc32(0, start + 4, (uInt)length + 4));
    return start + IMAGE_CHUNK_OVERHEAD + length;
}

static size_t filtered_size(const image_shape *shape)
{
    return (1 + shape->row_size) * shape->height;
}

static size_t data_length(const image_shape *shape)
{
    const size_t blocks = (filtered_size(shape) + LONGEST_STORED - 1) / LONGEST_STORED;
    return ZLIB_OVERHEAD + blocks * STORED_HEADER_SIZE + filtered_size(shape);
}

/* One IDAT, which spares decoders the joining of several. The rows are filtered into its end, and
 * then moved down to make way for the headers of the blocks. */
static uint8_t *put_data(uint8_t *start, const image_pixels *pixels, image_filter filter)
{
    const size_t length = data_length(&pixels->shape);
    uint8_t *const adler = start + 8 + length - 4;
    uint8_t *from = adler - filtered_size(&pixels->shape);
    filter_rows(pixels, filter, from);
    png_save_uint_32(adler, (uint32_t)adler32(1, from, (uInt)(adler - from)));

    uint8_t *out = start + 8;
    *out++ = 0x08; /* deflate with the smallest window, into which zlib copies all that it reads */
    *out++ = 0x1D;
    while (from < adler) {
        const uint16_t size =
            (uint16_t)(adler - from < LONGEST_STORED ? adler - from : LONGEST_STORED);
        out[0] = from + size == adler;
        larder_put16(out + 1, size);
        larder_put16(out + 3, (uint16_t)~size);
        memmove(out + STORED_HEADER_SIZE, from, size);
        out += STORED_HEADER_SIZE + size;
        from += size;
    }
    return seal_chunk(start, "IDAT", length);
}

/* Apple's iDOT points into the old IDAT. */
static bool is_copied(image_chunk chunk)
{
    return !image_chunk_is(chunk, "IDAT") && !image_chunk_is(chunk, "iDOT") &&
           !image_chunk_is(chunk, LARDER_MARK_TAG);
}

image_file image_write_png(const image_source *source, const image_pixels *pixels,
                           image_filter filter, const larder_image_mark *mark)
{
    uint8_t *const bytes = cli_require(
        malloc(source->size + IMAGE_CHUNK_OVERHEAD + sizeof *mark + data_length(&pixels->shape)));
    memcpy(bytes, source->bytes, IMAGE_HEAD_SIZE);
    bytes[INTERLACE_AT] = PNG_INTERLACE_NONE;
    uint8_t *out = seal_chunk(bytes + 8, "IHDR", 13);
    memcpy(out + 8, mark, sizeof *mark);
    out = seal_chunk(out, LARDER_MARK_TAG, sizeof *mark);

    bool has_data = false;
    for (size_t offset = IMAGE_HEAD_SIZE; offset < source->end;) {
        const image_chunk chunk = image_chunk_at(source, offset);
        if (is_copied(chunk)) {
            memcpy(out, chunk.start, chunk.size);
            out += chunk.size;
        } else if (!has_data && image_chunk_is(chunk, "IDAT")) {
            out = put_data(out, pixels, filter);
            has_data = true;
        }
        offset += chunk.size;
    }
    memcpy(out, source->bytes + source->end, source->size - source->end);
    return (image_file){bytes, (size_t)(out - bytes) + source->size - source->end};
}
