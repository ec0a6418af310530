/* A published folder: its manifest, and the files that are named by their hashes. */
#ifndef LARDER_PACKER_PUBLISH_FOLDER_H
#define LARDER_PACKER_PUBLISH_FOLDER_H

#include "../../runtime/update/manifest.h"
#include "../support/input.h"

/* A manifest with all its steps, oldest first. Release `steps` with free(). */
typedef struct published_line {
    larder_manifest manifest; /* its release is 0 in a new folder */
    larder_step *steps;
} published_line;

/* Makes the folder if it is new, and locks it. One that has lost its manifest is refused, unless
 * nothing is left in it and the caller `has_number` to go on from. */
larder_status published_lock(const char *folder, bool has_number, larder_os_file *lock,
                             larder_error *error);
/* The lock file remembers the last number, which tells a manifest that an older one has replaced.
 * It is 0 if unknown. */
uint64_t published_last_number(const larder_os_file *lock);
void published_keep_number(larder_os_file *lock, uint64_t number);

/* A signed manifest must be the work of --sign or of a --trust key, since what it says is about to
 * be signed again. If its history is lost, that is LARDER_NOT_FOUND, with the recent steps. */
larder_status published_read(const char *folder, const key_options *keys, published_line *contents,
                             larder_error *error);
/* Writes the history if there must be one, and then replaces the manifest. */
larder_status published_write(const char *folder, const key_options *keys, published_line *contents,
                              larder_error *error);

/* Release it with free(). */
char *published_path(const char *folder, const larder_published *file, larder_published_kind kind);
bool published_holds(const char *folder, const larder_published *pack);
/* Moves a finished pack or patch to its place. */
larder_status published_add(const char *folder, const char *path, larder_published *file,
                            larder_error *error);
/* Removes the files that neither manifest names. Players who have just read the older one, or whose
 * CDN still serves it, need its files. */
void published_sweep(const char *folder, const published_line *older, const published_line *newer);

#endif
