/* Reading a PNG that a pack may store in another form: its chunks, and its pixels. */
#ifndef LARDER_PACKER_IMAGES_DECODE_H
#define LARDER_PACKER_IMAGES_DECODE_H

#include <larder/larder.h>

enum {
    IMAGE_MOST_PIXELS = 8192 * 4096,
    IMAGE_HEAD_SIZE = 33, /* the signature and IHDR */
    IMAGE_CHUNK_OVERHEAD = 12
};

/* Why a file stays as it is. */
typedef enum image_obstacle {
    IMAGE_NO_OBSTACLE,
    IMAGE_NOT_A_PNG,
    IMAGE_DAMAGED,
    IMAGE_ANIMATED,
    IMAGE_TOO_LARGE,
    IMAGE_WOULD_GROW,
    IMAGE_DECODED_ALREADY,
    IMAGE_NOT_COMPRESSED, /* by the pack: it is loose, or stored */
    IMAGE_OBSTACLES
} image_obstacle;

typedef struct image_shape {
    uint32_t width;
    uint32_t height;
    unsigned pixel_bits;
    size_t row_size;
} image_shape;

/* A PNG whose chunks are whole and in order. */
typedef struct image_source {
    const uint8_t *bytes;
    size_t size;
    image_shape shape;
    bool has_colour;
    bool has_game_data; /* a private chunk that no known tool wrote, or bytes after IEND */
    size_t end;         /* of IEND */
} image_source;

typedef struct image_chunk {
    const uint8_t *start;
    size_t size; /* with its length, type and CRC */
} image_chunk;

typedef enum image_samples {
    IMAGE_AS_STORED, /* in the file's colour type and depth */
    IMAGE_EIGHT_BITS /* and with the palette and tRNS expanded, as engines ask of libpng */
} image_samples;

typedef struct image_pixels {
    image_shape shape;
    uint8_t *rows; /* end to end, and not interlaced; release them with free() */
} image_pixels;

/* From a file's first IMAGE_HEAD_SIZE bytes, or all that it has. */
image_obstacle image_read_shape(const uint8_t *head, size_t size, image_shape *shape);
/* The bytes must outlive the source. */
image_obstacle image_open(const uint8_t *bytes, size_t size, image_source *source);

/* The chunk that starts at an offset below the source's `end`. */
image_chunk image_chunk_at(const image_source *source, size_t offset);
bool image_chunk_is(image_chunk chunk, const char type[4]);

/* False at the least fault, even one that libpng would pass over: other decoders may not. */
bool image_decode(const image_source *source, image_samples samples, image_pixels *pixels);

#endif
