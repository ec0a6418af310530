/* Reads the size of an image from its header. */
#include "image.h"

#define ZLIB_CONST
#include <zlib.h>

#include "../../../common/bytes.h"
#include "../text/slices.h"

enum { FIXED_HEADER_SIZE = 128, CCZ_HEADER_SIZE = 16, MAX_SIDE = 1 << 20 };

/* The start of a file, padded with zeroes so that fixed fields need no test of its length. */
typedef struct header {
    uint8_t at[FIXED_HEADER_SIZE];
    larder_name file;
} header;

typedef struct shape {
    uint32_t width;
    uint32_t height;
    uint32_t bits; /* a pixel, in the texture; GPUs pad a decoded image to 32 */
} shape;

static uint32_t big16(const uint8_t *at)
{
    return (uint32_t)at[0] << 8 | at[1];
}

static uint32_t big32(const uint8_t *at)
{
    return big16(at) << 16 | big16(at + 2);
}

static shape measure_png(const header *start)
{
    const bool has_header = memcmp(start->at + 12, "IHDR", 4) == 0; /* Xcode puts a chunk first */
    return has_header ? (shape){big32(start->at + 16), big32(start->at + 20), 32} : (shape){0};
}

static shape measure_jpeg(const header *start)
{
    const uint8_t *bytes = (const uint8_t *)start->file.text;
    for (size_t at = 2; at + 9 <= start->file.length && bytes[at] == 0xFF;) {
        const uint8_t marker = bytes[at + 1];
        if ((marker & 0xF0) == 0xC0 && marker != 0xC4 && marker != 0xC8 && marker != 0xCC) {
            return (shape){big16(bytes + at + 7), big16(bytes + at + 5), 32};
        }
        at += marker == 0xFF ? 1 : 2 + big16(bytes + at + 2);
    }
    return (shape){0};
}

static shape measure_gif(const header *start)
{
    return (shape){larder_get16(start->at + 6), larder_get16(start->at + 8), 32};
}

static shape measure_bmp(const header *start)
{
    const uint32_t height = larder_get32(start->at + 22); /* negative if the top row is first */
    return (shape){larder_get32(start->at + 18), height > INT32_MAX ? 0 - height : height, 32};
}

static shape measure_webp(const header *start)
{
    const uint8_t *at = start->at;
    if (at[15] == 'X') {
        return (shape){(larder_get32(at + 24) & 0xFFFFFF) + 1,
                       (larder_get32(at + 27) & 0xFFFFFF) + 1, 32};
    }
    if (at[15] == 'L') {
        const uint32_t sides = larder_get32(at + 21);
        return (shape){(sides & 0x3FFF) + 1, (sides >> 14 & 0x3FFF) + 1, 32};
    }
    return (shape){larder_get16(at + 26) & 0x3FFFU, larder_get16(at + 28) & 0x3FFFU, 32};
}

static shape measure_pvr2(const header *start)
{
    return (shape){larder_get32(start->at + 8), larder_get32(start->at + 4), start->at[24]};
}

static shape measure_pvr3(const header *start)
{
    /* PVRTC, PVRTC-II, ETC1, DXT1. The later formats mostly take 8 bits. */
    static const uint8_t compressed_bits[] = {2, 2, 4, 4, 2, 4, 4, 4};
    const uint8_t *at = start->at;
    uint32_t bits = (uint32_t)at[12] + at[13] + at[14] + at[15]; /* of the four channels */
    if (bits == 0) {
        bits = at[8] < sizeof compressed_bits ? compressed_bits[at[8]] : 8;
    }
    return (shape){larder_get32(at + 28), larder_get32(at + 24), bits};
}

static shape measure_pkm(const header *start)
{
    enum { ETC2_RGBA = 3 };
    const uint32_t bits = big16(start->at + 6) == ETC2_RGBA ? 8 : 4;
    return (shape){big16(start->at + 12), big16(start->at + 14), bits};
}

static shape measure_ktx(const header *start)
{
    enum { ATC_RGB = 0x8C92, ETC1_RGB = 0x8D64, ETC2_RGB = 0x9274 };
    const uint32_t format = larder_get32(start->at + 28);
    uint32_t bits = format == ATC_RGB || format == ETC1_RGB || format == ETC2_RGB ? 4 : 8;
    if (larder_get32(start->at + 16) != 0) { /* a pixel type, so not compressed */
        bits = 32;
    }
    return (shape){larder_get32(start->at + 36), larder_get32(start->at + 40), bits};
}

static shape measure_dds(const header *start)
{
    const uint8_t *compression = start->at + 84;
    uint32_t bits = memcmp(compression, "DXT1", 4) == 0 ? 4 : 8;
    if (compression[0] == 0) {
        bits = start->at[88];
    }
    return (shape){larder_get32(start->at + 16), larder_get32(start->at + 12), bits};
}

static shape measure_astc(const header *start)
{
    const uint8_t *at = start->at;
    const uint32_t block = (uint32_t)at[4] * at[5]; /* pixels in 128 bits */
    return (shape){larder_get32(at + 7) & 0xFFFFFF, larder_get32(at + 10) & 0xFFFFFF,
                   block > 0 ? (128 + block - 1) / block : 0};
}

/* It has no signature, so its fields must make sense: true colour or grey, packed or not. */
static shape measure_tga(const header *start)
{
    const uint8_t *at = start->at;
    const bool fits = at[1] == 0 && (at[2] & ~9) == 2 && at[16] % 8 == 0 && at[16] <= 32;
    return (shape){larder_get16(at + 12), larder_get16(at + 14), fits ? at[16] : 0};
}

typedef struct image_format {
    size_t offset;
    const char *signature;
    shape (*measure)(const header *start);
    const char *media_type;
} image_format;

static const image_format formats[] = {
    {0, "\x89PNG\r\n\x1A\n", measure_png, "image/png"},
    {0, "\xFF\xD8", measure_jpeg, "image/jpeg"},
    {0, "GIF8", measure_gif, "image/gif"},
    {0, "BM", measure_bmp, "image/bmp"},
    {8, "WEBPVP8", measure_webp, "image/webp"},
    {44, "PVR!", measure_pvr2, NULL},
    {0, "PVR\x03", measure_pvr3, NULL},
    {0, "PKM ", measure_pkm, NULL},
    {0, "\xABKTX 11", measure_ktx, NULL},
    {0, "DDS ", measure_dds, NULL},
    {0, "\x13\xAB\xA1\x5C", measure_astc, NULL},
    {0, "", measure_tga, NULL},
};

static bool measure(larder_name file, image_info *info)
{
    header start = {.file = file};
    memcpy(start.at, file.text, file.length < sizeof start.at ? file.length : sizeof start.at);

    const image_format *format = formats;
    while (memcmp(start.at + format->offset, format->signature, strlen(format->signature)) != 0) {
        format++;
    }
    const shape image = format->measure(&start);
    if (image.width == 0 || image.width > MAX_SIDE || image.height == 0 ||
        image.height > MAX_SIDE || image.bits == 0) {
        return false;
    }
    *info = (image_info){image.width, image.height,
                         (uint64_t)image.width * image.height * image.bits / 8, format->media_type};
    return true;
}

static bool measure_compressed(larder_name stream, image_info *info)
{
    enum { ZLIB_OR_GZIP = 32 };
    char inflated[FIXED_HEADER_SIZE];
    z_stream inflater = {
        .next_in = (const Bytef *)stream.text,
        .avail_in = (uInt)(stream.length < IMAGE_HEADER_SIZE ? stream.length : IMAGE_HEADER_SIZE),
        .next_out = (Bytef *)inflated,
        .avail_out = sizeof inflated,
    };
    if (inflateInit2(&inflater, MAX_WBITS + ZLIB_OR_GZIP) != Z_OK) {
        return false;
    }
    (void)inflate(&inflater, Z_SYNC_FLUSH);
    (void)inflateEnd(&inflater);
    if (!measure((larder_name){inflated, sizeof inflated - inflater.avail_out}, info)) {
        return false;
    }
    info->media_type = NULL;
    return true;
}

bool image_measure(const void *data, size_t size, image_info *info)
{
    const larder_name file = {data, size};
    if (size > CCZ_HEADER_SIZE && text_starts(file, "CCZ!")) {
        return measure_compressed(larder_name_from(file, CCZ_HEADER_SIZE), info);
    }
    return size > 0 &&
           (text_starts(file, "\x1F\x8B") ? measure_compressed(file, info) : measure(file, info));
}

bool is_image_path(const char *path)
{
    static const char *const extensions[] = {
        ".png", ".jpg", ".jpeg", ".gif", ".bmp", ".webp",   ".tga",  ".tif", ".tiff",
        ".pvr", ".ccz", ".pkm",  ".ktx", ".dds", ".pvr.gz", ".astc", NULL,
    };
    return text_has_any_extension(larder_name_of(path), extensions);
}
