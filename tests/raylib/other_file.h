/* A second source file of the game, which shares the adapter with the first. */
#ifndef LARDER_TESTS_OTHER_FILE_H
#define LARDER_TESTS_OTHER_FILE_H

#include <stdbool.h>

bool exists_for_other_file(const char *name);

#endif
