/* Undoes the premultiplying of `larder pack --images pvr`. The pixels alone could not tell how, so
 * the packer keeps what they lost in the PVR's metadata, which the engine skips. */
#include <larder/fileutils.h>

#include "../../common/bytes.h"
#include "../../common/format/image_mark.h"

/* Where things lie in such a file. */
enum { FLAGS = 4, METADATA_SIZE = 48, METADATA = 52, LOST_BLOCK = 84, LOST_BYTES = 96 };
enum { PREMULTIPLIED = 2, LOST_KEY = 1 };

bool larder_fileutils_is_premultiplied(const void *file, size_t size)
{
    const uint8_t *const bytes = file;
    return size >= LOST_BYTES && memcmp(bytes, LARDER_PVR_SIGNATURE, 4) == 0 &&
           memcmp(bytes + LOST_BLOCK, LARDER_MARK_TAG, 4) == 0 &&
           larder_get32(bytes + LOST_BLOCK + 4) == LOST_KEY &&
           larder_get32(bytes + FLAGS) == PREMULTIPLIED &&
           larder_get32(bytes + METADATA_SIZE) >= LOST_BYTES - METADATA &&
           larder_get32(bytes + METADATA_SIZE) <= size - METADATA;
}

void larder_fileutils_unpremultiply(void *file, size_t size, bool flagged)
{
    if (!larder_fileutils_is_premultiplied(file, size)) {
        return;
    }
    uint8_t *const bytes = file;
    const size_t first_pixel = METADATA + (size_t)larder_get32(bytes + METADATA_SIZE);
    size_t lost = LOST_BYTES;
    for (size_t at = first_pixel; at + 4 <= size; at += 4) {
        const unsigned alpha = bytes[at + 3];
        for (size_t i = at; alpha < 255 && i < at + 3; i++) {
            /* The least colour that gives this one, and how far the PNG's lay above it. */
            const unsigned least = (bytes[i] * 256U + alpha) / (alpha + 1);
            bytes[i] = (uint8_t)(least + (lost < first_pixel ? bytes[lost++] : 0U));
        }
    }
    larder_put32(bytes + FLAGS, flagged ? PREMULTIPLIED : 0);
    larder_put32(bytes + LOST_BLOCK + 4, 0); /* so that it is not done twice */
}
