/* What a FileUtils class needs from Larder: the logic behind <larder/cocos.hpp> and
 * <larder/axmol.hpp>. Games use those two; this is for forks of the engine and for bindings.
 *
 * The engine keeps its root, search paths, resolutions and aliases, and reports them here. Larder
 * reads packed files; every other file is left to the engine's stock class. Failures go to the log,
 * each once, and the game carries on. Calls on one object must not overlap. If another thread may
 * call larder_reclaim on its context, make them under larder_pin. */
#ifndef LARDER_FILEUTILS_H
#define LARDER_FILEUTILS_H

#include <larder/larder.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct larder_fileutils larder_fileutils;

typedef struct larder_fileutils_options {
    size_t struct_size;
    const larder_options *context; /* may be NULL */
    const char *pack;              /* NULL: loose files only */
    const char *patch;             /* from the writable path; it need not exist */
    bool ignore_case;              /* the stock class ignores case here */
    bool has_streams;              /* sounds and zips are read through FileUtils, as in axmol */
    void (*log)(void *user, const char *line);
    /* Mounts the pack in place of larder_mount: from an APK, or through an updater. */
    larder_status (*mount)(void *user, larder_context *context, const char *pack,
                           larder_layer *layer, larder_error *error);
    void *user;
    const char *sources; /* the folder that was packed; default: the root */
    bool reload;         /* watch, with the sources in front of the pack */
    bool diagnose;       /* look into misses and stale packs, which takes time */
} larder_fileutils_options;

/* Call larder_fileutils_follow before the first lookup. */
LARDER_API larder_status larder_fileutils_open(const larder_fileutils_options *options,
                                               larder_fileutils **files, larder_error *error);
LARDER_API void larder_fileutils_close(larder_fileutils *files); /* NULL is fine */
LARDER_API larder_context *larder_fileutils_context(const larder_fileutils *files);
/* The pack's layer, or 0 until the pack has been found. */
LARDER_API larder_layer larder_fileutils_layer(const larder_fileutils *files);

/* ---- Following the engine -------------------------------------------------------------------- */

/* Takes the engine's lists as it holds them, and forgets what the disk answered. Until the pack is
 * mounted, it also looks for it: in the root, then in each search path. The pack stands for the
 * directory that holds it, even if the engine's root moves later. */
LARDER_API void larder_fileutils_follow(larder_fileutils *files, const char *root,
                                        const char *writable_path, larder_strings search_paths,
                                        larder_strings resolutions);
LARDER_API void larder_fileutils_set_aliases(larder_fileutils *files, const larder_alias *aliases,
                                             size_t count);
/* The game has written this file. If a pack holds it too, the disk comes first from now on. */
LARDER_API void larder_fileutils_wrote(larder_fileutils *files, larder_name full_path);

/* ---- Changes ---------------------------------------------------------------------------------
 * They are gathered here, so that no callback of the engine's runs below C. */

/* As larder_mount, larder_unmount and larder_poll_changes. They gather the paths whose contents
 * change, for directories too. For a patch, `layer` gets 0. */
LARDER_API larder_status larder_fileutils_mount(larder_fileutils *files, const char *path,
                                                larder_layer *layer, larder_error *error);
LARDER_API larder_status larder_fileutils_unmount(larder_fileutils *files, larder_layer layer,
                                                  larder_error *error);
LARDER_API void larder_fileutils_poll(larder_fileutils *files);
/* A larder_path_fn for any other change; its `user` is the larder_fileutils. */
LARDER_API void larder_fileutils_gather(void *user, const char *path);
/* The full paths gathered since the last call, each ending in a zero byte. They are lent until more
 * are gathered. */
LARDER_API larder_name larder_fileutils_take_changes(larder_fileutils *files);

/* ---- Files -----------------------------------------------------------------------------------
 * `absolute` is the engine's opinion of the name. */

typedef enum larder_fileutils_answer {
    LARDER_FILEUTILS_MISSING = 0,
    LARDER_FILEUTILS_ASK_ENGINE = 1, /* not found here, but the stock class may find it */
    LARDER_FILEUTILS_ON_DISK = 2,
    LARDER_FILEUTILS_PACKED = 3
} larder_fileutils_answer;

/* The last two answers fill `asset`. The size of a file on disk may have changed since. */
LARDER_API larder_fileutils_answer larder_fileutils_find(larder_fileutils *files, larder_name name,
                                                         bool absolute, larder_asset *asset);
/* The answer of fullPathForFilename: the file's one full path, or a real path where the engine
 * opens that kind of file by itself. */
LARDER_API void larder_fileutils_full_path(larder_fileutils *files, const larder_asset *asset,
                                           larder_path *path);
/* Both of those calls in one, and faster for a name that was asked for before. A file's path is
 * lent until the next call. If `path` is NULL, no file is copied to the cache. */
LARDER_API larder_fileutils_answer larder_fileutils_find_path(larder_fileutils *files,
                                                              larder_name name, bool absolute,
                                                              larder_name *path);
/* The last relative name whose path that call gave, or "". It is lent in the same way. */
LARDER_API const char *larder_fileutils_last_name(const larder_fileutils *files);
/* A path that the stock class can read. A packed file is copied to the cache for it. */
LARDER_API void larder_fileutils_disk_path(larder_fileutils *files, const larder_asset *asset,
                                           larder_path *path);

/* The full path of a name that the engine has not asked for, or "". It stays out of a trace. */
LARDER_API void larder_fileutils_peek(larder_fileutils *files, const char *name, larder_path *path);

/* A short cut for fullPathForFilename: true if this absolute name is known to be its own answer.
 * Unlike the other calls, it may be made at any time, from any thread. */
LARDER_API bool larder_fileutils_is_own_answer(const larder_fileutils *files,
                                               larder_name full_path);

/* With `diagnose`: logs that the pack is stale, if this packed file's source differs from it. */
LARDER_API void larder_fileutils_check_source(larder_fileutils *files, const larder_asset *asset);
/* With `diagnose`: logs the file that a name misses only by its case. */
LARDER_API void larder_fileutils_explain_miss(larder_fileutils *files, larder_name name);

/* ---- Pictures -------------------------------------------------------------------------------- */

/* Whether these are the bytes of a PNG that `larder pack --images pvr` has premultiplied. */
LARDER_API bool larder_fileutils_is_premultiplied(const void *file, size_t size);
/* Gives such a file the PNG's own pixels, for an engine that is set not to premultiply. `flagged`
 * is whether the engine takes them for premultiplied all the same. Other files stay as they are. */
LARDER_API void larder_fileutils_unpremultiply(void *file, size_t size, bool flagged);

/* ---- Directories ----------------------------------------------------------------------------- */

/* Where a directory's name takes the resolution. */
typedef enum larder_fileutils_form {
    LARDER_FILEUTILS_ABSOLUTE = 0, /* nowhere */
    LARDER_FILEUTILS_IN_FRONT = 1, /* as in fullPathForDirectory */
    LARDER_FILEUTILS_AS_A_FILE = 2 /* behind its last '/', as in fullPathForFilename */
} larder_fileutils_form;

/* The first directory of that name, in the engine's order, ending in '/'. An absolute name is found
 * only inside the root. */
LARDER_API bool larder_fileutils_directory(larder_fileutils *files, larder_name name,
                                           larder_fileutils_form form, larder_path *path);
/* Lists a directory that the call above gave. False if it lies outside the root, or on a failure.
 * Free the entries with larder_free. */
LARDER_API bool larder_fileutils_list(larder_fileutils *files, const char *directory,
                                      bool recursive, larder_listing *listing);

#ifdef __cplusplus
}
#endif

#endif
