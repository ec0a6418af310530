/* A picture gets the form that loads soonest among those in which it hardly grows the pack. */
#include "choose.h"

#include "../../common/hash.h"
#include "../support/allocate.h"
#include "estimate.h"

enum {
    /* Raise it whenever a picture comes to be stored otherwise, or a repack would keep the old. */
    IMAGES_REVISION = 2,

    PERCENT_FOR_NO_FILTER = 5, /* of growth, that it is worth to spare the filter Up */
    ENTRY_SIZE = 100           /* about what any file takes in the index */
};

typedef struct image_job {
    image_source source;
    const larder_image_mark *mark;
    uint64_t room; /* the most that the picture may take in the pack */
} image_job;

/* Makes the file, or tells why not. Only the reason of the last form tried is told to the user. */
typedef image_obstacle (*form_maker)(const image_job *job, image_file *file);

static uint64_t grown(uint64_t size, unsigned percent)
{
    return size * (100 + percent) / 100;
}

static uint64_t estimate_png(const image_job *job, const image_pixels *pixels, image_filter filter)
{
    const image_file file = image_write_png(&job->source, pixels, filter, job->mark);
    const uint64_t size = estimate_packed_size(file.bytes, file.size);
    free(file.bytes);
    return size;
}

/* Between the two quickest, the pixels decide, since zstd takes longer over more bytes. So a
 * picture that another tool has saved mostly keeps its filter, and its patch stays small. */
static bool choose_filter(const image_job *job, const image_pixels *pixels, image_filter *filter)
{
    static const image_filter slower[] = {IMAGE_FILTER_SUB, IMAGE_FILTER_ANY_BUT_PAETH,
                                          IMAGE_FILTER_ANY};
    const uint64_t plain = estimate_png(job, pixels, IMAGE_FILTER_NONE);
    uint64_t size = estimate_png(job, pixels, IMAGE_FILTER_UP);
    *filter = IMAGE_FILTER_UP;
    if (plain <= job->room && plain <= grown(size, PERCENT_FOR_NO_FILTER)) {
        *filter = IMAGE_FILTER_NONE;
        return true;
    }
    /* Where Up does harm, as in small sprites, the slower filters do too. */
    const size_t tries = size < plain ? LARDER_COUNT(slower) : 0;
    for (size_t i = 0; size > job->room && i < tries; i++) {
        *filter = slower[i];
        size = estimate_png(job, pixels, *filter);
    }
    return size <= job->room;
}

static image_obstacle make_png(const image_job *job, image_file *file)
{
    image_pixels pixels;
    if (!image_decode(&job->source, IMAGE_AS_STORED, &pixels)) {
        return IMAGE_DAMAGED;
    }
    image_filter filter;
    const bool fits = choose_filter(job, &pixels, &filter);
    if (fits) {
        *file = image_write_png(&job->source, &pixels, filter, job->mark);
    }
    free(pixels.rows);
    return fits ? IMAGE_NO_OBSTACLE : IMAGE_WOULD_GROW;
}

static image_obstacle make_pvr(const image_job *job, image_file *file)
{
    /* Engines differ in how they hold grey, and a PVR has no place for a game's own chunks. */
    if (!job->source.has_colour || job->source.has_game_data) {
        return IMAGE_WOULD_GROW;
    }
    image_pixels pixels;
    if (!image_decode(&job->source, IMAGE_EIGHT_BITS, &pixels)) {
        return IMAGE_DAMAGED;
    }
    *file = image_write_pvr(&pixels, job->mark);
    free(pixels.rows);
    if (estimate_packed_size(file->bytes, file->size) > job->room) {
        free(file->bytes);
        return IMAGE_WOULD_GROW;
    }
    return IMAGE_NO_OBSTACLE;
}

static const struct {
    const char *name;
    const char *signature;
    form_maker make;
    image_form fallback;
} forms[IMAGE_FORMS] = {
    [IMAGE_KEEP] = {"keep", "", NULL, IMAGE_KEEP},
    [IMAGE_PNG] = {"png", LARDER_PNG_SIGNATURE, make_png, IMAGE_KEEP},
    [IMAGE_PVR] = {"pvr", LARDER_PVR_SIGNATURE, make_pvr, IMAGE_PNG},
};

const char *image_form_name(image_form form)
{
    return forms[form].name;
}

larder_image_mark image_mark_for(const uint8_t *bytes, size_t size, image_form asked,
                                 uint8_t growth)
{
    larder_hasher hasher;
    larder_hasher_begin(&hasher);
    larder_hasher_add(&hasher, bytes, size);
    return (larder_image_mark){IMAGES_REVISION, (uint8_t)asked, growth, 0,
                               larder_hasher_end(&hasher)};
}

image_form image_form_of(const uint8_t *bytes, const larder_image_mark *mark)
{
    image_form form = (image_form)mark->asked_form;
    while (memcmp(bytes, forms[form].signature, strlen(forms[form].signature)) != 0) {
        form = forms[form].fallback;
    }
    return form;
}

/* As is one that came out of such a pack, unless a tool has deflated it since. */
static bool is_decoded_already(const image_source *source, const larder_image_mark *wanted)
{
    larder_image_mark mark;
    return larder_read_image_mark(source->bytes, source->size, &mark) &&
           mark.asked_form == wanted->asked_form &&
           source->size > LARDER_MARKED_HEAD_SIZE + source->shape.row_size * source->shape.height;
}

image_choice image_choose(const uint8_t *bytes, size_t size, const larder_image_mark *mark)
{
    image_job job = {.mark = mark};
    image_choice choice = {.obstacle = image_open(bytes, size, &job.source)};
    if (choice.obstacle == IMAGE_NO_OBSTACLE && is_decoded_already(&job.source, mark)) {
        choice.obstacle = IMAGE_DECODED_ALREADY;
    }
    if (choice.obstacle != IMAGE_NO_OBSTACLE) {
        return choice;
    }
    job.room = grown(estimate_packed_size(bytes, size) + ENTRY_SIZE, mark->growth) - ENTRY_SIZE;
    for (image_form form = (image_form)mark->asked_form; form != IMAGE_KEEP;
         form = forms[form].fallback) {
        image_file file;
        choice.obstacle = forms[form].make(&job, &file);
        if (choice.obstacle == IMAGE_NO_OBSTACLE) {
            return (image_choice){.form = form, .file = file};
        }
    }
    return choice;
}

uint64_t image_memory_needed(uint64_t size, const image_shape *shape)
{
    const uint64_t as_rgba = (uint64_t)shape->width * 4;
    const uint64_t row_size = 1 + (shape->row_size > as_rgba ? shape->row_size : as_rgba);
    return 2 * size + 3 * row_size * (shape->height + 1);
}
