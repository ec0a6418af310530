/* Fitting a mod to the game: the path that each of its files has there. Players' tools add folders
 * and files, and spell names in their own ways. */
#ifndef LARDER_RUNTIME_MODS_FIT_H
#define LARDER_RUNTIME_MODS_FIT_H

#include "../context/state.h"

typedef enum larder_mod_fate {
    LARDER_MOD_USED,
    LARDER_MOD_JUNK,       /* an operating system or a version control system left it */
    LARDER_MOD_OUTSIDE,    /* it lies beside the wrapping folder */
    LARDER_MOD_UNREADABLE, /* its name is in an unknown encoding */
    LARDER_MOD_TWICE       /* another file is the same path in another spelling */
} larder_mod_fate;

typedef struct larder_mod_file {
    const char *own;  /* as the mod has it */
    const char *path; /* in the game, if it is used */
    larder_mod_fate fate;
} larder_mod_file;

typedef struct larder_fit {
    larder_mod_file *files; /* in the byte order of `own` */
    size_t count;
    larder_name wrapping; /* the folder that is taken off, with its '/'; it may be empty */
    char *warning;        /* why the mod may not work, ready to print; or NULL */

    larder_listing listing; /* holds the mod's own paths */
    larder_buffer paths;    /* holds the others */
} larder_fit;

/* A layer that is no player's mod keeps its wrapping folder. Release the fit also after a failure.
 */
larder_status larder_plan_fit(const larder_state *state, const larder_mounted *layer,
                              larder_fit *fit, larder_error *error);
void larder_fit_release(larder_fit *fit, const larder_allocator *allocator);

/* As larder_is_junk, and also the "._" files in which a Mac keeps attributes on other disks. */
bool larder_is_junk_in_mod(larder_name path);

#endif
