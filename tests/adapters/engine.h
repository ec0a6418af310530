/* Plays the engine's part towards <larder/fileutils.h>, with the game's options and files. */
#ifndef LARDER_TESTS_ENGINE_H
#define LARDER_TESTS_ENGINE_H

#include "common/names.h"
#include "support/suite.h"

#include <larder/fileutils.h>

typedef struct test_engine {
    larder_fileutils *files;
    const char *root; /* both end in '/' */
    const char *writable_path;
    const char *log; /* a line for each message */
} test_engine;

extern test_engine engine;

/* Starts with the engine's first lists. A test that starts it stops it. */
void start_engine(larder_fileutils_options options);
void stop_engine(void);

/* Expands the lists as the engine's setters do: the root in front, a final '/', defaults last. */
void follow(larder_strings search_paths, larder_strings resolutions);

larder_fileutils_answer find(const char *name, larder_asset *asset);
/* What fullPathForFilename gives, without the root; or "missing", or "ask the engine". */
const char *full_path_of(const char *name);

#endif
