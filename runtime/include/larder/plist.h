/* Property lists, XML or binary, as libplist's own plist_t. Link larder::plist. The conventions are
 * those of <larder/larder.h>, except that this library allocates with malloc, as libplist does.
 *
 * Reading fails with   LARDER_BAD_SYNTAX     broken text (the message has its line) or structure
 *                      LARDER_BAD_ENCODING   text that is not UTF-8
 *                      LARDER_WRONG_TYPE     another root than the one asked for
 *                      LARDER_OVER_LIMIT     one of the limits below
 *
 * No call depends on the locale, or changes it. */
#ifndef LARDER_PLIST_H
#define LARDER_PLIST_H

#include <larder/larder.h>

#include <plist/plist.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A binary plist may refer to one value many times, and each reference counts as a copy. */
enum {
    LARDER_PLIST_MAX_SIZE = 64 * 1024 * 1024, /* of the file, and of its strings and data */
    LARDER_PLIST_MAX_DEPTH = 256,             /* dictionaries and arrays inside one another */
    LARDER_PLIST_MAX_VALUES = 10000000,
    LARDER_PLIST_MAX_GROWTH = 250000 /* values beyond the file's size in bytes */
};

typedef enum larder_plist_root {
    LARDER_PLIST_ANY = 0,
    LARDER_PLIST_DICTIONARY = 1,
    LARDER_PLIST_ARRAY = 2
} larder_plist_root;

typedef enum larder_plist_format {
    LARDER_PLIST_XML = 0,
    LARDER_PLIST_BINARY = 1
} larder_plist_format;

/* Resolves a name and reads the file. Free the result, NULL after a failure, with plist_free. */
LARDER_API larder_status larder_plist_load(larder_context *context, const char *name,
                                           larder_plist_root root, plist_t *plist,
                                           larder_error *error);
/* The same for bytes in memory. `label` names them in messages, and may be NULL. */
LARDER_API larder_status larder_plist_parse(const void *data, size_t size, const char *label,
                                            larder_plist_root root, plist_t *plist,
                                            larder_error *error);
/* Writes as larder_write does: atomically. What could not be read back is refused. */
LARDER_API larder_status larder_plist_write(larder_context *context, const char *name,
                                            plist_t plist, larder_plist_format format,
                                            larder_error *error);

/* ---- Lookup dictionaries ---------------------------------------------------------------------
 * The format of cocos2d-x: "metadata" holds a "version" of 1, and "filenames" maps each name to its
 * target. Another version is LARDER_UNSUPPORTED, and another shape LARDER_WRONG_TYPE. */

typedef struct larder_alias_list {
    larder_alias *items;
    size_t count;
} larder_alias_list;

/* Replaces the context's aliases with those of a file. A failure keeps the old ones. */
LARDER_API larder_status larder_plist_load_aliases(larder_context *context, const char *name,
                                                   larder_error *error);
/* The pairs, in the file's order. A failure leaves the list empty. */
LARDER_API larder_status larder_plist_parse_aliases(const void *data, size_t size,
                                                    const char *label, larder_alias_list *aliases,
                                                    larder_error *error);
LARDER_API void larder_plist_free_aliases(larder_alias_list *aliases);

#ifdef __cplusplus
}
#endif

#endif
