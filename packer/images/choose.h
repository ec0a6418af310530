/* The forms in which a pack can store a PNG, and which of them a picture gets. */
#ifndef LARDER_PACKER_IMAGES_CHOOSE_H
#define LARDER_PACKER_IMAGES_CHOOSE_H

#include "write.h"

enum { IMAGE_DEFAULT_GROWTH = 5 };

/* Marks hold these numbers. */
typedef enum image_form { IMAGE_KEEP, IMAGE_PNG, IMAGE_PVR, IMAGE_FORMS } image_form;

typedef struct image_choice {
    image_form form;
    image_obstacle obstacle; /* if the form is IMAGE_KEEP */
    image_file file;         /* otherwise */
} image_choice;

/* As --images spells it. */
const char *image_form_name(image_form form);

/* `growth` is how many percent more of the pack the picture may take than its PNG would. */
larder_image_mark image_mark_for(const uint8_t *bytes, size_t size, image_form asked,
                                 uint8_t growth);
/* The form of a file that bears the mark. */
image_form image_form_of(const uint8_t *bytes, const larder_image_mark *mark);

/* The form that the mark asks for, or the first of its fallbacks that suits the picture. */
image_choice image_choose(const uint8_t *bytes, size_t size, const larder_image_mark *mark);
/* The most that this allocates for a file of that size and shape, and the file itself. */
uint64_t image_memory_needed(uint64_t size, const image_shape *shape);

#endif
