/* Larder finds and reads a game's assets by the names that its code already uses.
 *
 * A context holds a stack of layers (packs and directories) over a root directory, and the rules
 * that turn a name into a path. A name is sought in each layer, front to back; under each search
 * path; in each resolution directory. The first file wins. Every name that reaches a file gives
 * the same path and the same key, so a cache keyed on either cannot hold the file twice.
 *
 *     larder_context *assets;
 *     larder_bytes logo;
 *     larder_open(NULL, &assets, NULL);
 *     larder_mount(assets, "game.lpak", NULL, NULL, NULL);
 *     larder_load(assets, "ui/logo.png", &logo, NULL);
 *
 * Text      is UTF-8 on every platform.
 * Errors    are returned. The last argument may be NULL; otherwise a failure fills it, and after a
 *           success it means nothing. After a failure, results that would need freeing are NULL,
 *           and so is an asset's path.
 * Threads   may call anything at any time, and see the old state or the new one. Only larder_close
 *           needs the context to itself. A stream belongs to one thread at a time. Callbacks run
 *           on the calling thread, so on several at once. Those that are told of results may call
 *           Larder, but for larder_close; readers, virtual roots and allocators may not.
 * Lent      pointers (assets, views, rules) last until larder_reclaim, even if their layer is
 *           unmounted. Where another thread may reclaim, get and use them under larder_pin.
 * Options   start as zeroes, which mean the defaults. `struct_size`, there and in progress
 *           structs, is sizeof the struct, or zero for the struct as version 1.2 has it. */
#ifndef LARDER_LARDER_H
#define LARDER_LARDER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define LARDER_VERSION "1.2.0"
#define LARDER_VERSION_MAJOR 1
#define LARDER_VERSION_MINOR 2
#define LARDER_VERSION_PATCH 0

#if defined(_WIN32) && defined(LARDER_BUILDING_SHARED)
#define LARDER_API __declspec(dllexport)
#elif defined(__GNUC__) && defined(LARDER_BUILDING_SHARED)
#define LARDER_API __attribute__((visibility("default")))
#else
#define LARDER_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

enum {
    LARDER_MAX_NAME = 1024,        /* bytes in a name, or in a path from the root */
    LARDER_MAX_FULL_PATH = 4096,   /* bytes in an absolute path, with its terminator */
    LARDER_MAX_SEARCH_PATHS = 256, /* besides "" */
    LARDER_MAX_RESOLUTIONS = 64    /* likewise */
};

/* The LARDER_VERSION of the library that is running. */
LARDER_API const char *larder_version(void);

/* ---- Errors ---------------------------------------------------------------------------------- */

typedef enum larder_status {
    LARDER_OK = 0,
    LARDER_NOT_FOUND = 1,
    LARDER_INVALID_ARGUMENT = 2,
    LARDER_NO_MEMORY = 3,
    LARDER_IO_ERROR = 4,
    LARDER_DISK_FULL = 5,
    LARDER_NOT_DURABLE = 6, /* the write is in place, but a power cut could still undo it */
    LARDER_OVER_LIMIT = 7,
    LARDER_BUFFER_TOO_SMALL = 8,
    LARDER_NOT_RAW = 9, /* the asset cannot be used where it lies; read or stream it */
    LARDER_NOT_A_PACK = 10,
    LARDER_TRUNCATED = 11,
    LARDER_DAMAGED = 12,
    LARDER_UNSUPPORTED = 13, /* a newer format, or something that this platform lacks */
    LARDER_WRONG_BASE = 14,  /* a patch whose base pack is not mounted */
    LARDER_UNTRUSTED = 15,   /* unsigned, signed by another key, or altered since */
    LARDER_WRONG_KEY = 16,   /* encrypted, and the key is missing or another */
    LARDER_BAD_SYNTAX = 17,
    LARDER_BAD_ENCODING = 18,
    LARDER_WRONG_TYPE = 19,
    LARDER_UNAVAILABLE = 20, /* a server or the network failed; another try may help */
    LARDER_CANCELLED = 21,
    LARDER_BUSY = 22,      /* another program is using it */
    LARDER_NOT_READY = 23, /* its bytes have not arrived, and this thread may not wait */
    LARDER_REPLACED = 24   /* the server now has another pack under that name */
} larder_status;

typedef struct larder_error {
    larder_status status;
    int32_t system_code; /* errno or GetLastError(), or 0 */
    char file[512];      /* the end of the name, if it is longer */
    char message[1024];  /* "file: cause", ready to print */
} larder_error;

/* A few words for a status, such as "not found". */
LARDER_API const char *larder_status_text(larder_status status);

/* ---- Contexts -------------------------------------------------------------------------------- */

typedef struct larder_context larder_context;
typedef struct larder_keyring larder_keyring; /* from <larder/crypto.h> */

typedef struct larder_allocator {
    void *(*allocate)(void *user, size_t size); /* aligned as malloc aligns; NULL on failure */
    void (*release)(void *user, void *memory);
    void *user;
} larder_allocator;

/* Bytes that the game serves. `read` gives all `size` bytes or fails; `close` may be NULL. */
typedef struct larder_reader {
    uint64_t size;
    larder_status (*read)(void *user, uint64_t offset, void *buffer, size_t size);
    void (*close)(void *user);
    void *user;
} larder_reader;

typedef enum larder_kind { LARDER_FILE = 1, LARDER_DIRECTORY = 2 } larder_kind;

typedef larder_status (*larder_entry_fn)(void *sink, const char *name, larder_kind kind);

/* A root that is not on disk, such as Android's "assets/". Paths come from the root, "" being the
 * root itself, and one that is not there is LARDER_NOT_FOUND. `list` calls `add` for each entry and
 * returns the first status that is not LARDER_OK. `test` finds LARDER_FILE in `*kind` when only a
 * file is of use, and may then call a directory not found. */
typedef struct larder_virtual_root {
    larder_status (*test)(void *user, const char *path, larder_kind *kind, uint64_t *size);
    larder_status (*open)(void *user, const char *path, larder_reader *reader);
    larder_status (*list)(void *user, const char *path, larder_entry_fn add, void *sink);
    void *user;
} larder_virtual_root;

/* Where the root directory stands among the layers. First, an edited file beats a stale pack. */
typedef enum larder_live {
    LARDER_LIVE_LAST = 0,
    LARDER_LIVE_FIRST = 1,
    LARDER_LIVE_OFF = 2
} larder_live;

typedef struct larder_options {
    size_t struct_size;
    const char *root; /* default: the executable's directory, or the app bundle's resources */
    larder_live live;
    bool skip_checks;               /* trust the storage: hash neither index nor blocks */
    const char *app_name;           /* names the next two; default: the executable's name */
    const char *writable_directory; /* default: the platform's; Android and the web have none */
    const char *cache_directory;    /* for extracted files; likewise */
    const larder_virtual_root *virtual_root; /* copied; `root` is then only its name */
    const larder_allocator *allocator;       /* copied; default: malloc */
    const larder_keyring *keyring;           /* must outlive the context */
} larder_options;

/* A relative root starts at the working directory; every other relative path, at the root. */
LARDER_API larder_status larder_open(const larder_options *options, larder_context **context,
                                     larder_error *error);
/* Close streams and free loaded bytes and listings first. NULL is fine. */
LARDER_API void larder_close(larder_context *context);

typedef uint32_t larder_ticket;

/* What is lent after larder_pin lasts until its larder_unpin, on any thread. Pins nest, and never
 * wait or fail. A call that neither lends nor takes a loan, such as larder_load, needs none. */
LARDER_API larder_ticket larder_pin(const larder_context *context);
LARDER_API void larder_unpin(const larder_context *context, larder_ticket ticket);
/* Ends every loan that is not pinned, and frees what changes have left behind. It never waits: what
 * a pin may reach is left for a later call. */
LARDER_API void larder_reclaim(larder_context *context);

/* Forgets what live directories answered. Call it after something else has changed them. */
LARDER_API void larder_refresh(larder_context *context);
/* Grows whenever an answer may have changed. */
LARDER_API uint64_t larder_generation(const larder_context *context);

/* ---- Layers ---------------------------------------------------------------------------------- */

typedef uint32_t larder_layer; /* 0 is no mounted layer */

/* Told each path that a change of layers brought, changed or took away, once that is in force. If
 * it changes rules or aliases, also each path that a name has moved from or to. */
typedef void (*larder_path_fn)(void *user, const char *path);

typedef struct larder_mount_options {
    size_t struct_size;
    bool behind;                   /* behind the mounted layers, not in front of them */
    bool allow_unsigned_directory; /* a context that trusts a key refuses directories otherwise */
    const char *label;             /* the pack's name in messages; default: its path */
    larder_path_fn on_change;
    void *user;
    const char *mount_point; /* its files appear under this path, such as "mods/hats" */
    larder_layer replace;    /* takes that layer's place and number, in one step */
    bool verify; /* first check every block; for a patch, also those that it takes from its base */
    bool allow_unsigned_zip; /* as for directories; see <larder/zip.h> */
    bool map; /* the game promises that nothing writes into the file, so it may be mapped */
} larder_mount_options;

/* Mounts a pack, a patch or a directory; a relative path starts at the root. A patch joins the
 * layer of its base, and replaces an earlier patch in one step. A failure changes nothing.
 * If the file is written over later, its assets give their old bytes or an error. `options`,
 * `layer` and `on_change` may be NULL, here and below. */
LARDER_API larder_status larder_mount(larder_context *context, const char *path,
                                      const larder_mount_options *options, larder_layer *layer,
                                      larder_error *error);
/* The bytes are not copied: keep them until the layer is unmounted and reclaimed. */
LARDER_API larder_status larder_mount_memory(larder_context *context, const void *data, size_t size,
                                             const larder_mount_options *options,
                                             larder_layer *layer, larder_error *error);

typedef struct larder_range {
    int descriptor;
    uint64_t offset;
    uint64_t size;
} larder_range;

/* The descriptor is duplicated, so the caller may close its own. */
LARDER_API larder_status larder_mount_range(larder_context *context, const larder_range *range,
                                            const larder_mount_options *options,
                                            larder_layer *layer, larder_error *error);
/* Takes the reader over, and closes it even if the mount fails. */
LARDER_API larder_status larder_mount_reader(larder_context *context, const larder_reader *reader,
                                             const larder_mount_options *options,
                                             larder_layer *layer, larder_error *error);
LARDER_API larder_status larder_unmount(larder_context *context, larder_layer layer,
                                        larder_path_fn on_change, void *user, larder_error *error);
/* Rolls a layer back to its base pack. One without a patch stays as it is. */
LARDER_API larder_status larder_remove_patch(larder_context *context, larder_layer layer,
                                             larder_path_fn on_change, void *user,
                                             larder_error *error);

/* ---- Rules -----------------------------------------------------------------------------------
 * Each kind comes from the mounted packs until the game sets it or adds to it, and is the game's
 * from then on. Setting a list appends "" (the root; no resolution) unless it is there. Strings are
 * copied, and setting what is set costs no memory. */

typedef enum larder_end { LARDER_BACK = 0, LARDER_FRONT = 1 } larder_end;

typedef struct larder_alias {
    const char *name;
    const char *target;
} larder_alias;

typedef struct larder_strings {
    const char *const *items;
    size_t count;
} larder_strings;

LARDER_API larder_status larder_set_search_paths(larder_context *context, const char *const *paths,
                                                 size_t count, larder_error *error);
LARDER_API larder_status larder_add_search_path(larder_context *context, const char *path,
                                                larder_end end, larder_error *error);
LARDER_API larder_status larder_set_resolutions(larder_context *context,
                                                const char *const *directories, size_t count,
                                                larder_error *error);
LARDER_API larder_status larder_add_resolution(larder_context *context, const char *directory,
                                               larder_end end, larder_error *error);
/* Replaces all aliases. Of two with one name, the later holds. */
LARDER_API larder_status larder_set_aliases(larder_context *context, const larder_alias *aliases,
                                            size_t count, larder_error *error);
LARDER_API larder_status larder_set_ignore_case(larder_context *context, bool ignore,
                                                larder_error *error);
LARDER_API larder_status larder_set_live_fallback(larder_context *context, larder_live live,
                                                  larder_error *error);
/* Relative search paths move with the root; mounted layers stay. NULL gives the default. */
LARDER_API larder_status larder_set_root(larder_context *context, const char *root,
                                         larder_error *error);

/* The rules in force, lent. Lists hold each entry once, cleaned and without a final '/'. */
LARDER_API larder_strings larder_search_paths(const larder_context *context);
LARDER_API larder_strings larder_resolutions(const larder_context *context);
/* NULL for a name that is no alias. */
LARDER_API const char *larder_alias_target(const larder_context *context, const char *name);
LARDER_API bool larder_ignores_case(const larder_context *context);
LARDER_API larder_live larder_live_fallback(const larder_context *context);
LARDER_API const char *larder_root(const larder_context *context); /* ends in '/' */

/* ---- Finding --------------------------------------------------------------------------------- */

typedef enum larder_origin {
    LARDER_ORIGIN_PACKED = 1, /* stored in a pack, or in a zip */
    LARDER_ORIGIN_LOOSE = 2,  /* indexed by a pack, but a file of its own */
    LARDER_ORIGIN_LIVE = 3,   /* found in the root or in a mounted directory */
    LARDER_ORIGIN_OUTSIDE = 4 /* found outside the root; its path is absolute */
} larder_origin;

/* A resolved file. It is lent, and may be copied. Where `path` is NULL, the rest means nothing. */
typedef struct larder_asset {
    const char *path;       /* from the root, such as "res/ui/hd/logo.png" */
    const char *resolution; /* the resolution directory that won, or "" */
    uint64_t key;           /* XXH3-64 of the path: the same on every platform */
    uint64_t size;
    uint32_t path_length;
    larder_layer layer; /* 0 for the root directory, and outside it */
    larder_origin origin;
    const void *private_place;
} larder_asset;

typedef struct larder_name {
    const char *text; /* needs no terminator */
    size_t length;
} larder_name;

typedef struct larder_path {
    size_t length;
    char text[LARDER_MAX_FULL_PATH];
} larder_path;

/* Unless it has to ask a live directory, a lookup takes no lock, allocates nothing and makes no
 * system call. */
LARDER_API larder_status larder_resolve(larder_context *context, const char *name,
                                        larder_asset *asset, larder_error *error);
LARDER_API larder_status larder_resolve_n(larder_context *context, const char *name, size_t length,
                                          larder_asset *asset, larder_error *error);
/* Faster than a loop on a large index. A miss is no failure here: its asset has a NULL path. */
LARDER_API larder_status larder_resolve_many(larder_context *context, const larder_name *names,
                                             size_t count, larder_asset *assets,
                                             larder_error *error);
/* False for a miss and for a failure alike; `error` tells which. */
LARDER_API bool larder_exists(larder_context *context, const char *name, larder_error *error);
LARDER_API larder_status larder_size(larder_context *context, const char *name, uint64_t *size,
                                     larder_error *error);

/* An absolute name that resolves to the same asset: the root plus the path, or where a loose file
 * is. To open a file yourself, use larder_real_path. */
LARDER_API void larder_full_path(const larder_context *context, const larder_asset *asset,
                                 larder_path *path);
/* The key of a path, such as one that `on_change` gives. */
LARDER_API uint64_t larder_key_of(const char *path);
/* The name of a file that `file` refers to: its directory, then `name` or that alias's target. */
LARDER_API larder_status larder_relative_name(const larder_context *context, const char *name,
                                              const char *file, larder_path *result,
                                              larder_error *error);
LARDER_API bool larder_is_absolute(const larder_context *context, const char *name);
/* Points into `name`, at the last dot of its last part, or at its end. */
LARDER_API const char *larder_extension(const char *name);

/* ---- Reading --------------------------------------------------------------------------------- */

/* Allocated bytes, followed by a zero byte so that text is a C string. larder_free `data`. */
typedef struct larder_bytes {
    char *data;
    size_t size;
} larder_bytes;

typedef struct larder_hash {
    uint8_t bytes[16];
} larder_hash;

/* Returns room for `size` bytes, or NULL. For a size of 0 its result is not used. */
typedef void *(*larder_grow_fn)(void *user, size_t size);

/* Resolves a name and reads the file into a new allocation. */
LARDER_API larder_status larder_load(larder_context *context, const char *name, larder_bytes *bytes,
                                     larder_error *error);
LARDER_API larder_status larder_load_asset(larder_context *context, const larder_asset *asset,
                                           larder_bytes *bytes, larder_error *error);
LARDER_API void larder_free(larder_context *context, void *memory); /* NULL is fine */
/* Reads a whole file. `size`, unless NULL, gets its size, also when the buffer is too small. */
LARDER_API larder_status larder_read(larder_context *context, const larder_asset *asset,
                                     void *buffer, size_t capacity, size_t *size,
                                     larder_error *error);
/* Reads a whole file into the room that `grow` gives. It is called once. */
LARDER_API larder_status larder_read_into(larder_context *context, const larder_asset *asset,
                                          larder_grow_fn grow, void *user, larder_error *error);
/* Checks a raw asset, and lends its `asset->size` bytes where they lie, by mapping its pack. As
 * with `map`, nothing may write into the file during the loan. `pack --store` keeps files raw, at a
 * multiple of 16 bytes from the pack's start. */
LARDER_API larder_status larder_view(larder_context *context, const larder_asset *asset,
                                     const void **data, larder_error *error);
/* For players that take a descriptor: a raw asset of a pack file, or a file on disk. The caller
 * closes the descriptor, and reads it by offset, since others may share its position. */
LARDER_API larder_status larder_open_range(larder_context *context, const larder_asset *asset,
                                           larder_range *range, larder_error *error);
/* For players that take a path: the file on disk, or else a copy extracted once to the cache. */
LARDER_API larder_status larder_real_path(larder_context *context, const larder_asset *asset,
                                          larder_path *path, larder_error *error);
/* XXH3-128 of the contents. A pack knows it; a live file is read for it. */
LARDER_API larder_status larder_content_hash(larder_context *context, const larder_asset *asset,
                                             larder_hash *hash, larder_error *error);
/* When the file was last changed, in seconds since 1970. A file on disk or in a zip has a time; for
 * any other this is LARDER_UNSUPPORTED. */
LARDER_API larder_status larder_file_time(larder_context *context, const larder_asset *asset,
                                          int64_t *seconds, larder_error *error);
/* Asks the system to read these in the background. Assets with a NULL path are passed over. */
LARDER_API void larder_prefetch(larder_context *context, const larder_asset *assets, size_t count);

/* ---- Streams ---------------------------------------------------------------------------------
 * Buffered. A stream outlasts larder_unmount and larder_reclaim, but not larder_close. */

typedef struct larder_stream larder_stream;

typedef enum larder_whence {
    LARDER_SEEK_SET = 0,
    LARDER_SEEK_CURRENT = 1,
    LARDER_SEEK_END = 2
} larder_whence;

LARDER_API larder_status larder_stream_open(larder_context *context, const larder_asset *asset,
                                            larder_stream **stream, larder_error *error);
/* `count` gets the bytes read: fewer than `size` only at the end of the file or on a failure. */
LARDER_API larder_status larder_stream_read(larder_stream *stream, void *buffer, size_t size,
                                            size_t *count, larder_error *error);
/* Past the end is allowed, and reads nothing there. */
LARDER_API larder_status larder_stream_seek(larder_stream *stream, int64_t offset,
                                            larder_whence whence, larder_error *error);
LARDER_API uint64_t larder_stream_tell(const larder_stream *stream);
LARDER_API uint64_t larder_stream_size(const larder_stream *stream);
LARDER_API void larder_stream_close(larder_stream *stream); /* NULL is fine */

/* ---- Directories -----------------------------------------------------------------------------
 * A relative directory is merged over all layers and search paths; "" is the top. Resolutions and
 * aliases play no part, and a pack holds no empty directories. */

typedef struct larder_entry {
    const char *name; /* from the listed directory, without a final '/' */
    larder_kind kind;
} larder_entry;

/* In byte order, each entry once. larder_free `entries`, which holds the names too. */
typedef struct larder_listing {
    larder_entry *entries;
    size_t count;
} larder_listing;

/* False for a miss and for a failure alike; `error` tells which. */
LARDER_API bool larder_is_directory(larder_context *context, const char *name, larder_error *error);
LARDER_API larder_status larder_list(larder_context *context, const char *directory,
                                     larder_listing *listing, larder_error *error);
/* Lists at every depth. A link to a directory above itself is listed, but not entered. */
LARDER_API larder_status larder_walk(larder_context *context, const char *directory,
                                     larder_listing *listing, larder_error *error);
/* For libraries that open a file's neighbours by path: a directory on disk, ending in '/', that has
 * at each name below this one the file that the name would load. Unless they lie so already, they
 * are all extracted to the cache once, and compared at each later call. */
LARDER_API larder_status larder_real_directory(larder_context *context, const char *name,
                                               larder_path *path, larder_error *error);

/* ---- Writing ---------------------------------------------------------------------------------
 * A relative name starts at the writable directory and cannot leave it; an absolute one is taken as
 * given. The next lookup sees the change. */

/* The absolute name of a save, to load it by: no packed file hides it under that name. "" gives the
 * directory, ending in '/'. */
LARDER_API larder_status larder_writable_path(larder_context *context, const char *name,
                                              larder_path *path, larder_error *error);
/* A relative directory starts at the root. NULL gives the default. */
LARDER_API larder_status larder_set_writable_directory(larder_context *context,
                                                       const char *directory, larder_error *error);
/* Atomic and durable; makes the directories above it. After LARDER_OK or LARDER_NOT_DURABLE the new
 * file is there, whole. After any other status the old one is. */
LARDER_API larder_status larder_write(larder_context *context, const char *name, const void *data,
                                      size_t size, larder_error *error);
LARDER_API larder_status larder_write_text(larder_context *context, const char *name,
                                           const char *text, larder_error *error);
LARDER_API larder_status larder_make_directory(larder_context *context, const char *name,
                                               larder_error *error);
/* Replaces a file at `to` in one step, and makes the directories above it. */
LARDER_API larder_status larder_rename(larder_context *context, const char *from, const char *to,
                                       larder_error *error);
/* A file or a link, not a directory. */
LARDER_API larder_status larder_remove(larder_context *context, const char *name,
                                       larder_error *error);
/* Removes a link, never what it points to. The writable directory needs its absolute name. */
LARDER_API larder_status larder_remove_tree(larder_context *context, const char *name,
                                            larder_error *error);

#ifdef __cplusplus
}
#endif

#endif
