/* The platform seam: all that the runtime asks of an operating system.
 *
 * Paths are UTF-8 with '/' between parts, shorter than LARDER_MAX_FULL_PATH. Nothing here calls an
 * allocator. A failure fills `error`, which may be NULL, with the path and the system's reason. A
 * path that cannot name a file (absent, through a file, too long, a link loop, characters that the
 * system forbids) is LARDER_NOT_FOUND, and a full disk or quota is LARDER_DISK_FULL. */
#ifndef LARDER_COMMON_PLATFORM_H
#define LARDER_COMMON_PLATFORM_H

#include <larder/larder.h>

/* ---- Looking --------------------------------------------------------------------------------- */

typedef struct larder_os_info {
    larder_kind kind;
    uint64_t size;
    uint64_t device; /* with `inode`, tells a directory that is met twice */
    uint64_t inode;
    int64_t modified; /* nanoseconds since 1970, as finely as the disk keeps them */
    int64_t changed;  /* the same, but no program can set it back; on Windows it is `modified` */
} larder_os_info;

/* Times that nanoseconds cannot count, before 1678 or after 2261, become the nearest that they can.
 */
static inline int64_t larder_os_time(int64_t seconds, int64_t nanoseconds)
{
    const int64_t billion = 1000000000;
    const int64_t most = INT64_MAX / billion - 1;
    return (seconds > most ? most : seconds < -most ? -most : seconds) * billion + nanoseconds;
}

/* Follows links. What is neither a regular file nor a directory is not found. */
larder_status larder_os_stat(const char *path, larder_os_info *info, larder_error *error);
/* For a path that exists: LARDER_NOT_FOUND if, after its first `trusted` bytes, the disk spells it
 * in another case, or reached it through a short name or a trailing dot. */
larder_status larder_os_check_spelling(const char *path, size_t trusted, larder_error *error);
/* Calls `add` for each file and directory, links followed, in any order, without "." and "..".
 * Stops at the first status from `add` that is not LARDER_OK, and returns it undescribed. */
larder_status larder_os_list(const char *path, larder_entry_fn add, void *sink,
                             larder_error *error);

/* ---- Reading --------------------------------------------------------------------------------- */

typedef struct larder_os_file {
    intptr_t handle;
    uint64_t size;    /* when it was opened */
    int64_t modified; /* likewise, by larder_os_open and larder_os_adopt */
} larder_os_file;

/* Opens a regular file, which others may still replace or remove. A directory is not found. */
larder_status larder_os_open(const char *path, larder_os_file *file, larder_error *error);
/* Duplicates a C library descriptor. `label` names it in messages, here and below. */
larder_status larder_os_adopt(int descriptor, const char *label, larder_os_file *file,
                              larder_error *error);
/* The reverse: a new C library descriptor for the same file. */
larder_status larder_os_share(const larder_os_file *file, const char *label, int *descriptor,
                              larder_error *error);
/* Reads all `size` bytes, from any thread. A file that ends sooner is LARDER_TRUNCATED. */
larder_status larder_os_read(const larder_os_file *file, const char *label, uint64_t offset,
                             void *buffer, size_t size, larder_error *error);
/* Whether its time says that it has been written to since it was opened. */
bool larder_os_was_written(const larder_os_file *file);
void larder_os_read_ahead(const larder_os_file *file, uint64_t offset, uint64_t size);
void larder_os_close(const larder_os_file *file);

typedef struct larder_os_mapping {
    const uint8_t *data; /* the byte at the offset that was asked for */
    void *base;
    size_t size;
} larder_os_mapping;

/* Maps read-only at any offset. False where that cannot be done; the caller then reads. */
bool larder_os_map(const larder_os_file *file, uint64_t offset, uint64_t size,
                   larder_os_mapping *mapping);
void larder_os_unmap(const larder_os_mapping *mapping);

/* A hint that all of this memory is about to be written, and then read here and there. */
void larder_os_prepare_memory(void *memory, size_t size);

/* ---- Writing --------------------------------------------------------------------------------- */

#define LARDER_DRAFT_SUFFIX ".larder-draft"

typedef enum larder_draft_flags {
    LARDER_DRAFT_DURABLE = 1, /* flush the file and its directory */
    LARDER_DRAFT_PRIVATE = 2, /* only its owner may read it */
    LARDER_DRAFT_NEW = 4,     /* fail rather than replace a file */
    LARDER_DRAFT_DISPLACE = 8 /* on Windows, move aside a file in use, which takes a second step */
} larder_draft_flags;

/* A file that is being written, and takes its target's place in one step. Until then it has no
 * name, or one beside the target that ends in LARDER_DRAFT_SUFFIX. */
typedef struct larder_os_draft {
    larder_os_file file; /* readable too; `size` counts what was written */
    const char *target;  /* the caller keeps it alive */
    unsigned flags;
    char name[LARDER_MAX_FULL_PATH];
} larder_os_draft;

/* A draft replaces a link itself. To replace what it points to, which need not exist on POSIX, put
 * the path through this first. One that is no link stays as it is. */
larder_status larder_os_follow_links(larder_path *path, larder_error *error);

larder_status larder_os_draft_begin(larder_os_draft *draft, const char *target, unsigned flags,
                                    larder_error *error);
larder_status larder_os_draft_write(larder_os_draft *draft, const void *data, size_t size,
                                    larder_error *error);
/* Ends the draft either way. Only LARDER_OK and LARDER_NOT_DURABLE have replaced the target. */
larder_status larder_os_draft_commit(larder_os_draft *draft, larder_error *error);
void larder_os_draft_discard(larder_os_draft *draft);

/* Makes the directories above it too, durably. One that exists is fine. */
larder_status larder_os_make_directories(const char *path, larder_error *error);
/* Replaces a file at `to`, durably. */
larder_status larder_os_rename(const char *from, const char *to, larder_error *error);
larder_status larder_os_remove(const char *path, larder_error *error);
/* Removes links, never what they point to. */
larder_status larder_os_remove_tree(const char *path, larder_error *error);

/* ---- Places ---------------------------------------------------------------------------------- */

typedef enum larder_os_place {
    LARDER_OS_WORKING,
    LARDER_OS_RESOURCES, /* the executable's directory, or the app bundle's resources */
    LARDER_OS_SAVES,
    LARDER_OS_CACHE
} larder_os_place;

#if defined(__ANDROID__)
#define LARDER_OS_IS_ANDROID 1
#else
#define LARDER_OS_IS_ANDROID 0
#endif

/* Whether nothing can write into the resources. A Mac's bundle is an ordinary folder. */
#if defined(__ENVIRONMENT_IPHONE_OS_VERSION_MIN_REQUIRED__) ||                                     \
    defined(__ENVIRONMENT_TV_OS_VERSION_MIN_REQUIRED__)
#define LARDER_OS_SEALS_RESOURCES 1
#else
#define LARDER_OS_SEALS_RESOURCES 0
#endif

/* An absolute directory, which may not exist yet. Saves and cache end in `app_name`, or in the
 * executable's name if that is NULL; they are LARDER_UNSUPPORTED where the app must give them. */
larder_status larder_os_find_place(larder_os_place place, const char *app_name, larder_path *path,
                                   larder_error *error);

/* Marks a directory as not worth backing up, on a system that has such a mark. */
void larder_os_skip_backup(const char *directory);

/* ---- Locking --------------------------------------------------------------------------------- */

/* Not recursive. The storage is large enough for every system's own type. */
typedef struct larder_os_mutex {
    uint64_t storage[8];
} larder_os_mutex;

void larder_os_mutex_init(larder_os_mutex *mutex);
void larder_os_mutex_destroy(larder_os_mutex *mutex);
void larder_os_lock(larder_os_mutex *mutex);
void larder_os_unlock(larder_os_mutex *mutex);

#endif
