/* Pictures of duplicated images, within an allowance that keeps the page small and quick to make.
 * Findings come worst first, so the groups that waste most are served first. */
#include "report.h"

#include <sodium.h>
#include <string.h>

#include "../../common/format/image_mark.h"
#include "../references/formats/image.h"
#include "../support/json_output.h"

#define PNG_TYPE "image/png"

enum {
    LARGE_SIDE = 256, /* until half the allowance is spent */
    SMALL_SIDE = 96,
    SMALL_FILE = 4 * 1024, /* is not worth shrinking */
    LARGEST_THUMBNAIL = 288 * 1024,
    MOST_PIXELS = 4096 * 4096,
    LARGEST_FILE = 8 * MOST_PIXELS,   /* which --images may have left without compression */
    BYTE_ALLOWANCE = 3 * 1024 * 1024, /* a third more as base64 */
    PIXEL_ALLOWANCE = 16 * MOST_PIXELS
};

typedef struct allowance {
    size_t bytes;
    uint64_t pixels; /* to decode */
} allowance;

static json_t *data_url(const char *media_type, const void *data, size_t size, allowance *left)
{
    if (size > LARGEST_THUMBNAIL || size > left->bytes) {
        return json_null();
    }
    left->bytes -= size;
    const size_t room = sodium_base64_encoded_len(size, sodium_base64_VARIANT_ORIGINAL);
    char *base64 = cli_allocate(room, 1);
    sodium_bin2base64(base64, room, data, size, sodium_base64_VARIANT_ORIGINAL);
    json_t *url = json_sprintf("data:%s;base64,%s", media_type, base64);
    free(base64);
    return url;
}

static json_t *picture_of(larder_bytes file, const image_info *image, allowance *left)
{
    const uint64_t pixels = (uint64_t)image->width * image->height;
    larder_image_mark mark;
    const char *const media_type =
        larder_read_image_mark((const uint8_t *)file.data, file.size, &mark) ? PNG_TYPE
                                                                             : image->media_type;
    if (media_type == NULL || pixels > MOST_PIXELS || pixels > left->pixels) {
        return json_null();
    }
    left->pixels -= pixels;
    if (strcmp(media_type, PNG_TYPE) == 0 &&
        (file.size > SMALL_FILE || image->media_type == NULL)) {
        larder_buffer small = {.allocator = &cli_allocator};
        const uint32_t side = left->bytes > BYTE_ALLOWANCE / 2 ? LARGE_SIDE : SMALL_SIDE;
        json_t *url = report_shrink_png(file, side, &small)
                          ? data_url(PNG_TYPE, small.data, small.size, left)
                          : json_null();
        larder_buffer_release(&small);
        return url;
    }
    return data_url(image->media_type, file.data, file.size, left);
}

static void add_thumbnail(json_t *thumbnails, const inventory *assets, const inventory_file *file,
                          allowance *left)
{
    const bool affordable = left->bytes >= SMALL_FILE && file->size <= LARGEST_FILE;
    larder_bytes bytes;
    if (inventory_read(assets, file, affordable ? LARGEST_FILE : IMAGE_HEADER_SIZE, &bytes, NULL) !=
        LARDER_OK) {
        return;
    }
    image_info image;
    if (image_measure(bytes.data, bytes.size, &image)) {
        json_t *source = affordable ? picture_of(bytes, &image, left) : json_null();
        json_array_append_new(thumbnails,
                              json_pack("{so so so so}", "path", cli_json_text(file->path), "width",
                                        cli_json_number(image.width), "height",
                                        cli_json_number(image.height), "source", source));
    }
    free(bytes.data);
}

json_t *report_thumbnails(const check_result *result)
{
    json_t *thumbnails = json_array();
    allowance left = {BYTE_ALLOWANCE, PIXEL_ALLOWANCE};
    for (size_t i = 0; i < result->findings.count; i++) {
        const finding *group = &result->findings.items[i];
        if (group->code != CODE_DUPLICATE_CONTENT || !is_image_path(group->paths.items[0])) {
            continue;
        }
        const size_t number = inventory_find(&result->assets, group->paths.items[0]);
        if (number != NO_FILE) {
            add_thumbnail(thumbnails, &result->assets, &result->assets.files.items[number], &left);
        }
    }
    return thumbnails;
}
