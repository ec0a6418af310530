/* What the files behind <larder/fileutils.h> share. */
#ifndef LARDER_ADAPTERS_FILEUTILS_STATE_H
#define LARDER_ADAPTERS_FILEUTILS_STATE_H

#include <larder/fileutils.h>

#include "../../common/atomic.h"
#include "../../common/compiler.h"
#include "../../common/memory.h"
#include "../../common/root.h"
#include "../watch/name_set.h"

enum { LARDER_FILEUTILS_MARKS = 1 << 15 };

typedef struct larder_logged_line {
    struct larder_logged_line *next;
    char text[];
} larder_logged_line;

struct larder_fileutils {
    larder_context *context;
    larder_allocator allocator;
    larder_fileutils_options options; /* its strings are copies */
    larder_live live;                 /* as the game asked, or first once it overwrote a file */
    larder_layer layer;
    bool virtual_root;
    bool lost_track;   /* the engine's lists were refused, so a miss proves nothing */
    bool is_patched;   /* any of its layers */
    bool ignores_case; /* when it last followed */
    bool sources_mounted;
    bool saw_loose_file;
    larder_logged_line *logged;
    larder_buffer changes;

    larder_name_set answers; /* the full path of each name that has been found */
    uint64_t answers_generation;
    const char *last_name;                     /* one of theirs, or NULL */
    larder_path found;                         /* the newest answer */
    larder_word marks[LARDER_FILEUTILS_MARKS]; /* of full paths; read without the engine's lock */

    /* For `diagnose`, each made when it is first needed. */
    larder_context *sources;
    bool sources_checked; /* they cannot be opened, or have been found to differ */
    larder_listing every_path;

    uint64_t generation;                         /* of the context, when it last followed */
    bool is_packed[LARDER_MAX_SEARCH_PATHS + 1]; /* whether a layer has each search path */
};

/* Logs a line, unless it has been logged before. */
void larder_fileutils_log(larder_fileutils *files, const char *format, ...) LARDER_PRINTF(2, 3);

/* Passes a status through, and logs a failure other than "not found". */
larder_status larder_fileutils_check(larder_fileutils *files, larder_status status,
                                     const larder_error *error);

/* The alias's target, or the name itself. */
static inline larder_name larder_fileutils_target_of(const larder_fileutils *files,
                                                     larder_name name)
{
    larder_path terminated;
    const char *target = larder_path_set(&terminated, name)
                             ? larder_alias_target(files->context, terminated.text)
                             : NULL;
    return target ? larder_name_of(target) : name;
}

/* Logs a name that found this file only because case is ignored. */
void larder_fileutils_check_case(larder_fileutils *files, larder_name name, bool absolute,
                                 const larder_asset *asset);

static inline bool larder_fileutils_in_root(const larder_fileutils *files, larder_name full_path,
                                            larder_name *path)
{
    return larder_lies_within(full_path, larder_name_of(larder_root(files->context)), path);
}

#endif
