#include "judge.h"

#include <png.h>
#include <stdlib.h>

#include "common/bytes.h"

typedef struct decoded {
    const uint8_t *next;
    size_t left;
    png_structp png;
    png_infop info;
} decoded;

static void read_bytes(png_structp png, png_bytep out, size_t size)
{
    decoded *const self = png_get_io_ptr(png);
    if (size > self->left) {
        png_error(png, "cut short");
    }
    memcpy(out, self->next, size);
    self->next += size;
    self->left -= size;
}

static void ignore(png_structp png, png_const_charp message)
{
    (void)png;
    (void)message;
}

static void stop(png_structp png, png_const_charp message)
{
    (void)message;
    png_longjmp(png, 1);
}

static bool decode(decoded *self, int transforms)
{
    self->png = png_create_read_struct(PNG_LIBPNG_VER_STRING, NULL, stop, ignore);
    self->info = png_create_info_struct(self->png);
    if (setjmp(png_jmpbuf(self->png)) != 0) {
        return false;
    }
    png_set_read_fn(self->png, self, read_bytes);
    png_read_png(self->png, self->info, transforms, NULL);
    return true;
}

static bool has_same_rows(const decoded *a, const decoded *b)
{
    for (uint32_t y = 0; y < png_get_image_height(a->png, a->info); y++) {
        if (memcmp(png_get_rows(a->png, a->info)[y], png_get_rows(b->png, b->info)[y],
                   png_get_rowbytes(a->png, a->info)) != 0) {
            return false;
        }
    }
    return true;
}

/* All after IHDR, without the chunks that the packer may change. */
static size_t other_chunks(const uint8_t *file, size_t size, uint8_t *out)
{
    size_t count = 0;
    size_t at = IMAGE_HEAD_SIZE;
    for (bool is_last = false; !is_last;) {
        const uint8_t *const type = file + at + 4;
        const size_t length = png_get_uint_32(file + at) + (size_t)12;
        if (memcmp(type, "IDAT", 4) != 0 && memcmp(type, "laRD", 4) != 0 &&
            memcmp(type, "iDOT", 4) != 0) {
            memcpy(out + count, file + at, length);
            count += length;
        }
        is_last = memcmp(type, "IEND", 4) == 0;
        at += length;
    }
    memcpy(out + count, file + at, size - at);
    return count + size - at;
}

static bool has_same_chunks(const uint8_t *source, size_t size, image_file made)
{
    uint8_t *const before = malloc(size);
    uint8_t *const after = malloc(made.size);
    const size_t count = before != NULL ? other_chunks(source, size, before) : 0;
    const bool is_same = count > 0 && after != NULL &&
                         count == other_chunks(made.bytes, made.size, after) &&
                         memcmp(before, after, count) == 0;
    free(before);
    free(after);
    return is_same;
}

static const char *judge_png(const uint8_t *source, size_t size, const decoded *before,
                             image_file made)
{
    decoded after = {made.bytes, made.size, NULL, NULL};
    const char *broken = NULL;
    if (memcmp(source, made.bytes, 28) != 0) {
        broken = "the size, depth or colour type differs";
    } else if (!decode(&after, PNG_TRANSFORM_PACKING) || !has_same_rows(before, &after)) {
        broken = "the pixels differ";
    } else if (!has_same_chunks(source, size, made)) {
        broken = "the chunks differ";
    }
    png_destroy_read_struct(&after.png, &after.info, NULL);
    return broken;
}

/* The engine's pixel must be there, and the lost bits must lead back to the PNG's. */
static bool holds_pixel(const uint8_t *held, const uint8_t *rgba, const uint8_t *lost,
                        size_t lost_size, size_t *lost_at)
{
    const unsigned alpha = rgba[3];
    bool holds = held[3] == alpha;
    for (size_t i = 0; i < 3; i++) {
        const unsigned least = (held[i] * 256U + alpha) / (alpha + 1);
        const unsigned excess = alpha < 255 && *lost_at < lost_size ? lost[(*lost_at)++] : 0;
        holds = holds && held[i] == rgba[i] * (alpha + 1) >> 8 && least + excess == rgba[i];
    }
    return holds;
}

static const char *judge_pvr(const decoded *before, image_file made)
{
    const uint32_t width = png_get_image_width(before->png, before->info);
    const uint32_t height = png_get_image_height(before->png, before->info);
    const size_t channels = png_get_channels(before->png, before->info);
    const size_t start = 52 + (size_t)larder_get32(made.bytes + 48);
    if (channels < 3 || larder_get32(made.bytes + 4) != (channels == 4 ? 2 : 0) ||
        larder_get64(made.bytes + 8) != (channels == 4 ? 0x0808080861626772 : 0x0008080800626772) ||
        larder_get32(made.bytes + 24) != height || larder_get32(made.bytes + 28) != width ||
        larder_get32(made.bytes + 44) != 1 || start % 4 != 0 ||
        made.size != start + channels * width * height) {
        return "the header is wrong";
    }
    const uint8_t *held = made.bytes + start;
    size_t lost_at = 0;
    for (uint32_t y = 0; y < height; y++) {
        for (uint32_t x = 0; x < width; x++, held += channels) {
            const uint8_t *const pixel = png_get_rows(before->png, before->info)[y] + x * channels;
            if (channels == 3 ? memcmp(held, pixel, 3) != 0
                              : !holds_pixel(held, pixel, made.bytes + 96,
                                             larder_get32(made.bytes + 92), &lost_at)) {
                return "the pixels differ";
            }
        }
    }
    return NULL;
}

const char *judge_image(const uint8_t *source, size_t size, image_form form, image_file made)
{
    decoded before = {source, size, NULL, NULL};
    larder_image_mark mark;
    const char *broken;
    if (!larder_read_image_mark(made.bytes, made.size, &mark) ||
        image_form_of(made.bytes, &mark) != form) {
        broken = "the mark is wrong";
    } else if (!decode(&before, form == IMAGE_PNG
                                    ? PNG_TRANSFORM_PACKING
                                    : PNG_TRANSFORM_EXPAND | PNG_TRANSFORM_STRIP_16)) {
        broken = "a damaged file was converted";
    } else {
        broken =
            form == IMAGE_PNG ? judge_png(source, size, &before, made) : judge_pvr(&before, made);
    }
    png_destroy_read_struct(&before.png, &before.info, NULL);
    return broken;
}
