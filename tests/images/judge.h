/* Holds what the packer makes of a file to its promises, by reading both as a game would. */
#ifndef LARDER_TESTS_IMAGES_JUDGE_H
#define LARDER_TESTS_IMAGES_JUDGE_H

#include "packer/images/choose.h"

/* NULL, or the promise that is broken. */
const char *judge_image(const uint8_t *source, size_t size, image_form form, image_file made);

#endif
