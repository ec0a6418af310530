/* Writing decoded pixels in each form. Release what comes back with free(). */
#ifndef LARDER_PACKER_IMAGES_WRITE_H
#define LARDER_PACKER_IMAGES_WRITE_H

#include "../../common/format/image_mark.h"
#include "decode.h"

typedef struct image_file {
    uint8_t *bytes;
    size_t size;
} image_file;

/* The first five are PNG's own numbers. */
typedef enum image_filter {
    IMAGE_FILTER_NONE,
    IMAGE_FILTER_SUB,
    IMAGE_FILTER_UP,
    IMAGE_FILTER_AVERAGE,
    IMAGE_FILTER_PAETH,
    IMAGE_FILTER_ANY,          /* for each row, whichever leaves the least */
    IMAGE_FILTER_ANY_BUT_PAETH /* which takes three times as long to undo as any other */
} image_filter;

/* The source with other IDAT, from its pixels IMAGE_AS_STORED. */
image_file image_write_png(const image_source *source, const image_pixels *pixels,
                           image_filter filter, const larder_image_mark *mark);

/* From RGB or RGBA in IMAGE_EIGHT_BITS, which it premultiplies where they lie. */
image_file image_write_pvr(image_pixels *pixels, const larder_image_mark *mark);

#endif
