/* The state directory of one base and one channel. It lies inside the directory that the game has
 * named, which other updaters and other people's files may share.
 *
 * A file is complete before the ledger names it, and removed only after it has ceased to, so the
 * ledger on disk is true whenever the game is killed. */
#ifndef LARDER_RUNTIME_UPDATE_STATE_DIRECTORY_H
#define LARDER_RUNTIME_UPDATE_STATE_DIRECTORY_H

#include "../../common/platform/platform.h"
#include "ledger.h"
#include "manifest.h"

#define LARDER_INSTALLED_SUFFIX ".lpak"
#define LARDER_DOWNLOAD_SUFFIX ".part"

enum {
    LARDER_UPDATE_DIR_ROOM = 192, /* for its own name and that of any file in it */
    LARDER_MAX_SEEN = 3 * 1024    /* enough for LARDER_RECENT_STEPS, and little for a stack */
};

/* The caller fills in the first five fields. Nothing changes once it is found. */
typedef struct larder_update_dir {
    larder_context *context;
    const larder_keyring *keyring; /* that releases are checked with */
    char channel[LARDER_CHANNEL_SIZE];
    larder_path base_path;
    larder_hash base;

    /* These end in '/'. */
    larder_path path;
    larder_path parent;
    larder_path old_path; /* where version 1.1 kept its state, which may be `path` */
} larder_update_dir;

/* `name` is the option `state`. */
larder_status larder_update_dir_find(larder_update_dir *dir, const char *name, larder_error *error);
/* Returns `path->text`. */
const char *larder_update_dir_file(const larder_update_dir *dir, const larder_hash *name,
                                   const char *suffix, larder_path *path);
/* The installed file of that name if there is one, which is then true; or else the download. */
bool larder_update_dir_locate(const larder_update_dir *dir, const larder_hash *name,
                              larder_path *path, uint64_t *size);

/* Reads the ledger, and records the events in it. If that fails, `*ledger` is still what the next
 * start would read, or else as it was: some events are recorded even on a full disk. */
larder_status larder_update_dir_record(const larder_update_dir *dir,
                                       const larder_ledger_event *events, size_t count,
                                       larder_ledger *ledger, larder_error *error);

/* The manifest with the highest number so far, which lies in `bytes`. LARDER_UNTRUSTED if its key
 * no longer is. */
larder_status larder_update_dir_read_seen(const larder_update_dir *dir,
                                          uint8_t bytes[LARDER_MAX_SEEN], size_t *size,
                                          larder_manifest *seen);

/* Says that a copy of the game has this base at this path, so that the directory is not absorbed.
 */
void larder_update_dir_list_base(const larder_update_dir *dir);

/* Makes the directory. Until `lock` is closed, no other copy of the game adds or removes a file.
 * The calls that follow need it. */
larder_status larder_update_dir_lock(const larder_update_dir *dir, larder_os_file *lock,
                                     larder_error *error);
void larder_update_dir_write_seen(const larder_update_dir *dir, const void *bytes, size_t size);
/* Takes over the directories of bases from the manifest's line that a store has since replaced. */
void larder_update_dir_absorb(const larder_update_dir *dir, const larder_manifest *manifest);

typedef bool (*larder_keep_fn)(const void *user, const larder_hash *name);

/* Removes the releases and downloads that are not to be kept. */
void larder_update_dir_sweep(const larder_update_dir *dir, larder_keep_fn keep, const void *user);

#endif
