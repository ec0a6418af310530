/* The mark that `larder pack --images` leaves in a picture, which tells what it was made from. So
 * a repack need not decode the source again, and a debug build can tell whether it has changed. */
#ifndef LARDER_COMMON_FORMAT_IMAGE_MARK_H
#define LARDER_COMMON_FORMAT_IMAGE_MARK_H

#include <larder/larder.h>

#include <string.h>

/* The type of a PNG's chunk, right after IHDR, or the owner of a PVR's metadata. */
#define LARDER_MARK_TAG "laRD"
#define LARDER_PNG_SIGNATURE "\x89PNG\r\n\x1A\n"
#define LARDER_PVR_SIGNATURE "PVR\3"

/* Bytes only, so it is stored as it is. */
typedef struct larder_image_mark {
    uint8_t revision;   /* of the way in which pictures are stored */
    uint8_t asked_form; /* which the picture may have fallen back from */
    uint8_t growth;     /* by how many percent it was allowed to grow */
    uint8_t zero;
    larder_hash source; /* the content hash of the PNG */
} larder_image_mark;

_Static_assert(sizeof(larder_image_mark) == 20, "a mark has no padding");

/* So many of a file's first bytes hold its mark. No marked file is shorter. */
enum { LARDER_MARKED_HEAD_SIZE = 84 };

/* False if the file that starts with these bytes has none. */
static inline bool larder_read_image_mark(const uint8_t *head, size_t size, larder_image_mark *mark)
{
    if (size < LARDER_MARKED_HEAD_SIZE) {
        return false;
    }
    const bool is_png = memcmp(head, LARDER_PNG_SIGNATURE, 8) == 0;
    memcpy(mark, head + (is_png ? 41 : 64), sizeof *mark);
    return (is_png || memcmp(head, LARDER_PVR_SIGNATURE, 4) == 0) &&
           memcmp(head + (is_png ? 37 : 52), LARDER_MARK_TAG, 4) == 0;
}

#endif
