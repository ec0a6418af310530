/* Answers the engine's questions about files and directories. */
#include "fileutils_state.h"

#include <larder/inspect.h>

#include "../../common/hash.h"
#include "../context/context.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

/* ---- Names ----------------------------------------------------------------------------------- */

static bool holds_pair(larder_name name, char first, char second)
{
    for (size_t i = 1; i < name.length; i++) {
        if (name.text[i - 1] == first && name.text[i] == second) {
            return true;
        }
    }
    return false;
}

/* True only if no "./", "../", "//" or backslash is in the name. */
static bool is_collapsed(larder_name name)
{
    return !holds_pair(name, '.', '/') && !holds_pair(name, '/', '/') &&
           !memchr(name.text, '\\', name.length);
}

/* Saves and downloads are the engine's business, unless their names need collapsing. */
static bool is_plain_outside(const larder_fileutils *files, larder_name name)
{
    larder_name path;
    return !larder_fileutils_in_root(files, name, &path) && is_collapsed(name);
}

/* The stock class also climbs out of the root, and folds case beyond ASCII where the disk does. */
static bool engine_may_find(const larder_fileutils *files, larder_name name)
{
    const larder_name target = larder_fileutils_target_of(files, name);
    return files->lost_track || holds_pair(target, '.', '.') ||
           (files->options.ignore_case && !larder_name_is_ascii(target));
}

/* ---- Files ----------------------------------------------------------------------------------- */

/* On Windows the engine takes a name with one leading slash for a relative one. */
static LARDER_NOINLINE larder_name without_slash(const larder_fileutils *files, larder_name name)
{
    const bool is_alias = larder_fileutils_target_of(files, name).text != name.text;
    return is_alias ? name : larder_name_from(name, 1);
}

/* Lookups pass no error, because filling one in would slow every miss. */
static LARDER_NOINLINE void log_failure(larder_fileutils *files, larder_name name)
{
    larder_asset asset;
    larder_error error;
    larder_fileutils_check(
        files, larder_resolve_n(files->context, name.text, name.length, &asset, &error), &error);
}

larder_fileutils_answer larder_fileutils_find(larder_fileutils *files, larder_name name,
                                              bool absolute, larder_asset *asset)
{
    if (absolute && is_plain_outside(files, name)) {
        return LARDER_FILEUTILS_ASK_ENGINE;
    }
    if (!absolute && name.length > 1 && larder_is_separator(name.text[0])) {
        name = without_slash(files, name);
    }
    const larder_status status =
        larder_resolve_n(files->context, name.text, name.length, asset, NULL);
    if (status == LARDER_NOT_FOUND) {
        return absolute || engine_may_find(files, name) ? LARDER_FILEUTILS_ASK_ENGINE
                                                        : LARDER_FILEUTILS_MISSING;
    }
    if (status != LARDER_OK) {
        log_failure(files, name);
        return LARDER_FILEUTILS_ASK_ENGINE;
    }
    if (files->ignores_case) {
        larder_fileutils_check_case(files, name, absolute, asset);
    }
    return asset->origin == LARDER_ORIGIN_PACKED ? LARDER_FILEUTILS_PACKED
                                                 : LARDER_FILEUTILS_ON_DISK;
}

typedef struct peek {
    const larder_context *context;
    larder_path *path;
} peek;

static void take_winner(void *user, const larder_candidate *candidate)
{
    const peek *into = user;
    if (candidate->verdict == LARDER_WINS) {
        larder_full_path(into->context, candidate->asset, into->path);
    }
}

void larder_fileutils_peek(larder_fileutils *files, const char *name, larder_path *path)
{
    larder_path_cut(path, 0);
    larder_each_candidate(files->context, name, take_winner, &(peek){files->context, path}, NULL);
}

/* ---- Paths ----------------------------------------------------------------------------------- */

/* The engine's players, web views, SQLite, minizip and JavaScript compiler go round FileUtils, and
 * need a path that is really there. */

/* How the engine gets at a kind of file. */
typedef enum engine_access {
    THROUGH_FILEUTILS,
    BY_STREAM_OR_PATH, /* by path, unless the engine has streams */
    SCRIPT,            /* by path, but not on Android; unlike a sound, it belongs in the pack */
    BY_PATH,
    BY_PATH_WITH_COMPANIONS /* a copy would lose the files beside it */
} engine_access;

#define LETTERS(a, b, c, d) ((uint32_t)(a) << 24 | (uint32_t)(b) << 16 | (uint32_t)(c) << 8 | (d))

/* The first four letters of the extension in lower case, so that one switch can tell the kind. */
static uint32_t extension_of(larder_name path)
{
    uint32_t letters = 0;
    for (size_t i = path.length; i > 0 && path.text[i - 1] != '/'; i--) {
        if (path.text[i - 1] == '.') {
            return letters;
        }
        letters = letters >> 8 | (uint32_t)(unsigned char)larder_fold(path.text[i - 1]) << 24;
    }
    return 0;
}

/* The packer's cocos2d-x preset leaves these out of a pack, all but zips and scripts. */
static engine_access access_to(larder_name path)
{
    switch (extension_of(path)) {
    case LETTERS('a', 'a', 'c', 0):
    case LETTERS('a', 'c', '3', 0):
    case LETTERS('a', 'i', 'f', 0):
    case LETTERS('a', 'i', 'f', 'c'):
    case LETTERS('a', 'i', 'f', 'f'):
    case LETTERS('a', 'm', 'r', 0):
    case LETTERS('c', 'a', 'f', 0):
    case LETTERS('f', 'l', 'a', 'c'):
    case LETTERS('m', '4', 'a', 0):
    case LETTERS('m', 'i', 'd', 0):
    case LETTERS('m', 'i', 'd', 'i'):
    case LETTERS('m', 'p', '2', 0):
    case LETTERS('m', 'p', '3', 0):
    case LETTERS('o', 'g', 'a', 0):
    case LETTERS('o', 'g', 'g', 0):
    case LETTERS('o', 'p', 'u', 's'):
    case LETTERS('w', 'a', 'v', 0):
    case LETTERS('w', 'm', 'a', 0):
    case LETTERS('z', 'i', 'p', 0):
        return BY_STREAM_OR_PATH;
    case LETTERS('j', 's', 0, 0):
        return SCRIPT;
    case LETTERS('3', 'g', 'p', 0):
    case LETTERS('a', 'v', 'i', 0):
    case LETTERS('d', 'b', 0, 0):
    case LETTERS('d', 'b', '3', 0):
    case LETTERS('f', 'l', 'v', 0):
    case LETTERS('m', '4', 'v', 0):
    case LETTERS('m', 'k', 'v', 0):
    case LETTERS('m', 'o', 'v', 0):
    case LETTERS('m', 'p', '4', 0):
    case LETTERS('m', 'p', 'e', 'g'):
    case LETTERS('m', 'p', 'g', 0):
    case LETTERS('o', 'g', 'v', 0):
    case LETTERS('s', 'q', 'l', 'i'):
    case LETTERS('w', 'e', 'b', 'm'):
    case LETTERS('w', 'm', 'v', 0):
        return BY_PATH;
    case LETTERS('h', 't', 'm', 0):
    case LETTERS('h', 't', 'm', 'l'):
    case LETTERS('x', 'h', 't', 'm'):
        return BY_PATH_WITH_COMPANIONS;
    default:
        return THROUGH_FILEUTILS;
    }
}

static bool needs_real_path(const larder_fileutils *files, engine_access kind)
{
    if (kind == SCRIPT) {
        return !files->virtual_root && !files->options.has_streams;
    }
    return kind != THROUGH_FILEUTILS && (kind != BY_STREAM_OR_PATH || !files->options.has_streams);
}

/* Whether the file's full path is that of a copy in the cache. */
static bool is_copied(const larder_fileutils *files, const larder_asset *asset)
{
    return asset->origin == LARDER_ORIGIN_PACKED &&
           needs_real_path(files, access_to((larder_name){asset->path, asset->path_length}));
}

/* False if the file could not be copied, and has only its full path. */
static bool find_disk_path(larder_fileutils *files, const larder_asset *asset, larder_path *path)
{
    /* Beyond ASCII, a file's spelling on disk may not be its path's. The stock class reads inside
     * an APK by itself. */
    const bool unmounted = asset->origin == LARDER_ORIGIN_LOOSE || asset->layer == 0;
    const bool at_full_path =
        unmounted && (files->virtual_root ||
                      larder_name_is_ascii((larder_name){asset->path, asset->path_length}));
    larder_error error;
    if (at_full_path ||
        larder_fileutils_check(files, larder_real_path(files->context, asset, path, &error),
                               &error) != LARDER_OK) {
        larder_full_path(files->context, asset, path);
        return at_full_path;
    }
    return true;
}

void larder_fileutils_disk_path(larder_fileutils *files, const larder_asset *asset,
                                larder_path *path)
{
    (void)find_disk_path(files, asset, path);
}

/* The engine's players fail in silence. One file shows that the pack has been moved without them,
 * and spares the other lookups the disk. */
static LARDER_NOINLINE void check_loose_file(larder_fileutils *files, const larder_asset *asset)
{
    larder_stream *stream;
    larder_error error;
    if (larder_stream_open(files->context, asset, &stream, &error) != LARDER_OK) {
        larder_fileutils_log(files, "%s", error.message);
    }
    larder_stream_close(stream);
    files->saw_loose_file = true;
}

/* False if a copy failed, so that a later try may do better. */
static bool try_full_path(larder_fileutils *files, const larder_asset *asset, larder_path *path)
{
    const engine_access kind = access_to((larder_name){asset->path, asset->path_length});
    const bool packed = asset->origin == LARDER_ORIGIN_PACKED;
    const bool useless_copy = packed && kind == BY_PATH_WITH_COMPANIONS;
    if (asset->origin == LARDER_ORIGIN_LOOSE && !files->saw_loose_file) {
        check_loose_file(files, asset);
    }
    if (packed && kind != SCRIPT && needs_real_path(files, kind)) {
        larder_fileutils_log(files,
                             "%s is packed, but the engine opens it by path, so it %s; leave it "
                             "out with --preset cocos2d-x or --loose",
                             asset->path, useless_copy ? "will fail" : "gets a copy in the cache");
    }
    if (needs_real_path(files, kind) && !useless_copy) {
        return find_disk_path(files, asset, path);
    }
    larder_full_path(files->context, asset, path);
    return true;
}

void larder_fileutils_full_path(larder_fileutils *files, const larder_asset *asset,
                                larder_path *path)
{
    (void)try_full_path(files, asset, path);
}

/* ---- Remembered answers ---------------------------------------------------------------------- */

/* The stock class caches the answers of fullPathForFilename, and finding a file and spelling its
 * full path anew would lose to that. These last until the context changes. */

typedef struct found_name {
    larder_set_member member;
    larder_fileutils_answer answer;
    size_t length;
    char path[];
} found_name;

/* The same as larder_hash64, but most names take no call. */
LARDER_INLINE uint64_t quick_hash(larder_name name)
{
    return name.length <= LARDER_QUICK_HASH_SIZE ? XXH3_64bits(name.text, name.length)
                                                 : larder_hash64(name.text, name.length);
}

/* The engine's loaders pass each answer straight back, and the stock class returns it unread. To
 * match that without the lock, an answer leaves a mark in one of a pair of slots. A mark that is
 * pushed out only costs a lookup. One path in two billion has another's mark, and comes back
 * unchanged, as it would from the stock class. */

static size_t first_slot(uint64_t hash)
{
    return (size_t)hash % (LARDER_FILEUTILS_MARKS / 2) * 2;
}

/* The generation is part of a mark, so that a change voids them all. */
static uint32_t mark_of(uint64_t hash, uint64_t generation)
{
    return (uint32_t)((hash >> 32) + generation);
}

LARDER_INLINE bool is_marked(const larder_fileutils *files, uint64_t hash, uint64_t generation)
{
    const larder_word *const pair = &files->marks[first_slot(hash)];
    const uint32_t mark = mark_of(hash, generation);
    return larder_word_load(&pair[0]) == mark || larder_word_load(&pair[1]) == mark;
}

static void leave_mark(larder_fileutils *files, larder_name full_path)
{
    const uint64_t hash = larder_hash64(full_path.text, full_path.length);
    if (!is_marked(files, hash, files->answers_generation)) {
        larder_word *const pair = &files->marks[first_slot(hash)];
        larder_word_store(&pair[1], larder_word_load(&pair[0]));
        larder_word_store(&pair[0], mark_of(hash, files->answers_generation));
    }
}

bool larder_fileutils_is_own_answer(const larder_fileutils *files, larder_name full_path)
{
    return is_marked(files, quick_hash(full_path),
                     larder_counter_load(&files->context->generation));
}

static const found_name *remember(larder_fileutils *files, larder_name name,
                                  larder_fileutils_answer answer, larder_name path)
{
    leave_mark(files, path);
    found_name *const kept = larder_name_set_add(&files->answers, name, sizeof *kept + path.length);
    if (kept) {
        kept->answer = answer;
        kept->length = path.length;
        memcpy(kept->path, path.text, path.length);
    }
    return kept;
}

LARDER_INLINE larder_fileutils_answer recall(larder_fileutils *files, const found_name *known,
                                             bool absolute, larder_name *path)
{
    if (path) {
        *path = (larder_name){known->path, known->length};
        if (absolute) {
            leave_mark(files, *path);
        } else {
            files->last_name = known->member.name.text;
        }
    }
    return known->answer;
}

static LARDER_NOINLINE larder_fileutils_answer find_anew(larder_fileutils *files, larder_name name,
                                                         bool absolute, larder_name *path)
{
    larder_asset asset;
    const larder_fileutils_answer answer = larder_fileutils_find(files, name, absolute, &asset);
    if (absolute && answer == LARDER_FILEUTILS_ASK_ENGINE && is_collapsed(name)) {
        leave_mark(files, name); /* the engine hands it back */
    }
    if ((answer != LARDER_FILEUTILS_PACKED && answer != LARDER_FILEUTILS_ON_DISK) ||
        (!path && is_copied(files, &asset))) {
        return answer;
    }
    const found_name *const kept =
        try_full_path(files, &asset, &files->found)
            ? remember(files, name, answer, larder_name_of_path(&files->found))
            : NULL;
    if (path) {
        *path = larder_name_of_path(&files->found);
    }
    return kept ? recall(files, kept, absolute, path) : answer;
}

larder_fileutils_answer larder_fileutils_find_path(larder_fileutils *files, larder_name name,
                                                   bool absolute, larder_name *path)
{
    const uint64_t generation = larder_counter_load(&files->context->generation);
    if (generation != files->answers_generation) {
        larder_name_set_clear(&files->answers);
        files->answers_generation = generation;
        files->last_name = NULL;
    }
    const found_name *const known =
        larder_name_set_find_hashed(&files->answers, name, quick_hash(name));
    return known ? recall(files, known, absolute, path) : find_anew(files, name, absolute, path);
}

const char *larder_fileutils_last_name(const larder_fileutils *files)
{
    return files->last_name ? files->last_name : "";
}

/* ---- Directories ----------------------------------------------------------------------------- */

static bool is_directory(larder_fileutils *files, larder_path *path)
{
    return larder_path_end_directory(path) && larder_is_directory(files->context, path->text, NULL);
}

/* The resolution goes into the name at byte `cut`. */
static bool directory_candidate(const larder_fileutils *files, const char *search_path,
                                const char *resolution, larder_name name, size_t cut,
                                larder_path *path)
{
    const bool outside = larder_is_absolute(files->context, search_path);
    return larder_path_clean(path,
                             larder_name_of(outside ? search_path : larder_root(files->context))) &&
           larder_path_descend(path, larder_name_of(outside ? "" : search_path)) &&
           larder_path_descend(path, (larder_name){name.text, cut}) &&
           larder_path_descend(path, larder_name_of(resolution)) &&
           larder_path_descend(path, larder_name_from(name, cut));
}

bool larder_fileutils_directory(larder_fileutils *files, larder_name name,
                                larder_fileutils_form form, larder_path *path)
{
    larder_name rest;
    if (form == LARDER_FILEUTILS_ABSOLUTE) {
        return larder_path_clean(path, name) &&
               larder_fileutils_in_root(files, larder_name_of_path(path), &rest) &&
               is_directory(files, path);
    }
    const bool as_file = form == LARDER_FILEUTILS_AS_A_FILE;
    larder_path key; /* an alias for a directory ends in '/' */
    if (name.length == 0 || !larder_path_set(&key, name) ||
        (!as_file && !larder_path_end_directory(&key))) {
        return false;
    }
    const larder_name target = larder_fileutils_target_of(files, larder_name_of_path(&key));
    const size_t cut = as_file ? larder_base_start(target) : 0;
    const larder_strings search_paths = larder_search_paths(files->context);
    const larder_strings resolutions = larder_resolutions(files->context);
    for (size_t s = 0; s < search_paths.count; s++) {
        for (size_t r = 0; r < resolutions.count; r++) {
            if (directory_candidate(files, search_paths.items[s], resolutions.items[r], target, cut,
                                    path) &&
                is_directory(files, path)) {
                return true;
            }
        }
    }
    return false;
}

bool larder_fileutils_list(larder_fileutils *files, const char *directory, bool recursive,
                           larder_listing *listing)
{
    larder_name rest;
    if (!larder_fileutils_in_root(files, larder_name_of(directory), &rest)) {
        return false;
    }
    larder_error error;
    const larder_status status = recursive
                                     ? larder_walk(files->context, directory, listing, &error)
                                     : larder_list(files->context, directory, listing, &error);
    return larder_fileutils_check(files, status, &error) == LARDER_OK;
}
