/* Fuzzes --images. The input is a PNG, whose CRCs are mended so that a change gets past them.
 * Whatever is made of it must hold the same pixels. */
#include "fuzz/fuzz.h"

#include <png.h>
#include <zlib.h>

#include "judge.h"

enum { MOST_PIXELS = 256 * 256 };

static void mend_crcs(uint8_t *bytes, size_t size)
{
    for (size_t at = 8; at + 12 <= size && png_get_uint_32(bytes + at) <= size - at - 12;) {
        const uint32_t length = png_get_uint_32(bytes + at);
        png_save_uint_32(bytes + at + 8 + length, (uint32_t)crc32(0, bytes + at + 4, length + 4));
        at += length + (size_t)12;
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    uint8_t *const bytes = malloc(size + (size == 0));
    REQUIRE(bytes);
    memcpy(bytes, data, size);
    mend_crcs(bytes, size);

    image_shape shape;
    const bool is_slow = image_read_shape(bytes, size, &shape) == IMAGE_NO_OBSTACLE &&
                         shape.width * shape.height > MOST_PIXELS;
    for (image_form asked = IMAGE_PNG; asked < IMAGE_FORMS && !is_slow; asked++) {
        const larder_image_mark mark = image_mark_for(bytes, size, asked, UINT8_MAX);
        const image_choice choice = image_choose(bytes, size, &mark);
        REQUIRE((choice.form == IMAGE_KEEP) == (choice.obstacle != IMAGE_NO_OBSTACLE));
        if (choice.form != IMAGE_KEEP) {
            REQUIRE(judge_image(bytes, size, choice.form, choice.file) == NULL);
            free(choice.file.bytes);
        }
    }
    free(bytes);
    return 0;
}
