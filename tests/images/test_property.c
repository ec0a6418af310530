/* Seeded pictures of every kind that PNG has, written by libpng and put into every form. */
#include "support/random.h"
#include "support/testing.h"

#include <png.h>
#include <zstd.h>

#include "common/memory.h"
#include "judge.h"
#include "packer/images/estimate.h"
#include "packer/support/allocate.h"
#include "packer/write/compressor.h"

enum { PICTURES = 150 };

static const struct {
    int colour_type;
    int depth;
} kinds[] = {{0, 1}, {0, 2}, {0, 4}, {0, 8}, {0, 16}, {2, 8}, {2, 16}, {3, 1},
             {3, 2}, {3, 4}, {3, 8}, {4, 8}, {4, 16}, {6, 8}, {6, 16}, {6, 8}};

static void append(png_structp png, png_bytep bytes, size_t size)
{
    larder_buffer_append(png_get_io_ptr(png), bytes, size);
}

static void flush(png_structp png)
{
    (void)png;
}

/* Bands of emptiness, noise, slopes and repeats, so that every filter has its turn. */
static void paint(uint64_t *seed, uint8_t *rows, size_t row_size, size_t height)
{
    const size_t styles = 1 + random_below(seed, 5);
    size_t style = 0;
    for (size_t y = 0; y < height; y++) {
        style = y % 8 == 0 ? random_below(seed, styles) : style;
        for (size_t x = 0; x < row_size; x++) {
            const uint8_t noise = (uint8_t)random_next(seed);
            const uint8_t by_style[] = {(uint8_t)(x / 3 + y * 2 + noise % 4), 0,
                                        (uint8_t)(x % 12 * 23), noise, 255};
            rows[y * row_size + x] = by_style[style];
        }
    }
}

static void describe(uint64_t *seed, png_structp png, png_infop info, int colour_type, int depth)
{
    png_color palette[256];
    png_byte alphas[256];
    for (size_t i = 0; i < 256; i++) {
        const uint64_t bits = random_next(seed);
        palette[i] = (png_color){(png_byte)bits, (png_byte)(bits >> 8), (png_byte)(bits >> 16)};
        alphas[i] = (png_byte)(bits >> 24);
    }
    if (colour_type == PNG_COLOR_TYPE_PALETTE) {
        png_set_PLTE(png, info, palette, 1 << depth);
    }
    if (!(colour_type & PNG_COLOR_MASK_ALPHA) && random_below(seed, 2) == 0) {
        png_color_16 black = {0};
        png_set_tRNS(png, info, alphas, 1 + (int)random_below(seed, depth < 16 ? 1U << depth : 1),
                     &black);
    }
    if (random_below(seed, 2) == 0) {
        png_set_gAMA_fixed(png, info, 70000);
    }
    png_set_compression_level(png, (int)random_below(seed, 10));
    png_set_compression_buffer_size(png, 16 + random_below(seed, 9000));
}

/* One in ten is over the size of a stored deflate block. */
static larder_buffer random_png(uint64_t number)
{
    uint64_t seed = number;
    const int colour_type = kinds[number % LARDER_COUNT(kinds)].colour_type;
    const int depth = kinds[number % LARDER_COUNT(kinds)].depth;
    const uint32_t least = number % 10 == 3 ? 130 : 1;
    const uint32_t width = least + (uint32_t)random_below(&seed, 70);
    const uint32_t height = least + (uint32_t)random_below(&seed, 70);

    larder_buffer file = {.allocator = &cli_allocator};
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_infop info = png_create_info_struct(png);
    png_set_write_fn(png, &file, append, flush);
    png_set_IHDR(png, info, width, height, depth, colour_type, (int)random_below(&seed, 2), 0, 0);
    describe(&seed, png, info, colour_type, depth);
    png_write_info(png, info);

    const size_t row_size = png_get_rowbytes(png, info);
    uint8_t *const rows = cli_allocate(height, row_size);
    paint(&seed, rows, row_size, height);
    for (int pass = png_set_interlace_handling(png); pass > 0; pass--) {
        for (size_t y = 0; y < height; y++) {
            png_write_row(png, rows + y * row_size);
        }
    }
    png_write_chunk(png, (png_const_bytep) "tEXt", (png_const_bytep) "Title\0Test", 10);
    png_write_end(png, NULL);
    png_destroy_write_struct(&png, &info);
    free(rows);
    return file;
}

static void expect_sound(uint64_t number, const larder_buffer *png, image_form form,
                         image_file made)
{
    const char *const broken = judge_image(png->data, png->size, form, made);
    free(made.bytes);
    if (broken != NULL) {
        fail_msg("picture %u as %s: %s", (unsigned)number, image_form_name(form), broken);
    }
}

static void every_filter_and_form_keeps_the_pixels(void **state)
{
    (void)state;
    for (uint64_t number = 0; number < PICTURES; number++) {
        larder_buffer png = random_png(number);
        const larder_image_mark mark =
            image_mark_for(png.data, png.size, IMAGE_PVR, IMAGE_DEFAULT_GROWTH);
        image_source source;
        image_pixels pixels;
        assert_int_equal(image_open(png.data, png.size, &source), IMAGE_NO_OBSTACLE);
        assert_true(image_decode(&source, IMAGE_AS_STORED, &pixels));
        for (image_filter filter = 0; filter <= IMAGE_FILTER_ANY_BUT_PAETH; filter++) {
            expect_sound(number, &png, IMAGE_PNG, image_write_png(&source, &pixels, filter, &mark));
        }
        free(pixels.rows);
        if (source.has_colour) {
            assert_true(image_decode(&source, IMAGE_EIGHT_BITS, &pixels));
            expect_sound(number, &png, IMAGE_PVR, image_write_pvr(&pixels, &mark));
            free(pixels.rows);
        }
        larder_buffer_release(&png);
    }
}

static size_t size_by_zstd(const void *bytes, size_t size)
{
    void *const frame = cli_allocate(ZSTD_compressBound(size), 1);
    const size_t packed = ZSTD_compress(frame, ZSTD_compressBound(size), bytes, size, IMAGES_LEVEL);
    free(frame);
    return packed;
}

/* For one picture, the estimate may be off by some percent. */
static void what_is_chosen_is_sound_and_hardly_grows(void **state)
{
    (void)state;
    size_t counts[IMAGE_FORMS] = {0};
    for (uint64_t number = PICTURES; number < 2 * (uint64_t)PICTURES; number++) {
        larder_buffer png = random_png(number);
        const larder_image_mark mark = image_mark_for(
            png.data, png.size, number % 3 == 0 ? IMAGE_PNG : IMAGE_PVR, IMAGE_DEFAULT_GROWTH);
        const image_choice choice = image_choose(png.data, png.size, &mark);
        counts[choice.form]++;
        if (choice.form == IMAGE_KEEP) {
            assert_int_equal(choice.obstacle, IMAGE_WOULD_GROW);
        } else {
            assert_in_range(size_by_zstd(choice.file.bytes, choice.file.size), 1,
                            png.size * 110 / 100 + 16);
            expect_sound(number, &png, choice.form, choice.file);
        }
        larder_buffer_release(&png);
    }
    for (size_t form = 0; form < IMAGE_FORMS; form++) {
        assert_in_range(counts[form], 10, PICTURES);
    }
}

static void any_damage_keeps_a_file_as_it_is(void **state)
{
    (void)state;
    uint64_t seed = 1;
    for (uint64_t number = 0; number < PICTURES; number++) {
        larder_buffer png = random_png(number);
        const larder_image_mark mark =
            image_mark_for(png.data, png.size, IMAGE_PVR, IMAGE_DEFAULT_GROWTH);
        const size_t at = 4 + random_below(&seed, png.size - 4);
        assert_in_range(image_choose(png.data, at, &mark).obstacle, IMAGE_NOT_A_PNG, IMAGE_DAMAGED);
        ((uint8_t *)png.data)[at] ^= (uint8_t)(1 << random_below(&seed, 8));
        assert_int_equal(image_choose(png.data, png.size, &mark).obstacle, IMAGE_DAMAGED);
        larder_buffer_release(&png);
    }
}

/* Ids must agree across machines. A change here needs a new IMAGES_REVISION. */
static void the_estimate_is_the_same_everywhere(void **state)
{
    (void)state;
    enum { ROW_SIZE = 1000, HEIGHT = 400 };
    static uint8_t rows[ROW_SIZE * HEIGHT];
    uint64_t total = 0;
    for (uint64_t number = 0; number < 6; number++) {
        uint64_t seed = number;
        paint(&seed, rows, ROW_SIZE, HEIGHT);
        total += estimate_packed_size(rows, sizeof rows);
    }
    assert_int_equal(total, 1286993);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_filter_and_form_keeps_the_pixels),
        cmocka_unit_test(what_is_chosen_is_sound_and_hardly_grows),
        cmocka_unit_test(any_damage_keeps_a_file_as_it_is),
        cmocka_unit_test(the_estimate_is_the_same_everywhere),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
