/* Delta patches, and chains of patches. Link larder::delta. The conventions are those of
 * <larder/larder.h>.
 *
 * A delta is small because it says how to make the new files from the old ones. A game *folds* it,
 * with the patch that is mounted, into one new patch over its base, and mounts that from then on:
 *
 *     larder_fold_options options = {sizeof options, .patches = {paths, count}, .output = next};
 *     larder_folding *fold;
 *     larder_fold_progress progress = {0};
 *     larder_status status = larder_fold_begin(assets, &options, &fold, &error);
 *     while (status == LARDER_OK && !progress.finished) {
 *         status = larder_fold_step(fold, &progress, &error);
 *     }
 *     larder_fold_close(fold);
 *     if (status == LARDER_OK) { larder_mount(assets, next, NULL, NULL, &error); }
 *
 * A folded patch needs only the core to mount. Where the context trusts a key, it holds the
 * publisher's signature of the release, and is checked as any signed patch is. */
#ifndef LARDER_DELTA_H
#define LARDER_DELTA_H

#include <larder/larder.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct larder_folding larder_folding;

typedef struct larder_fold_options {
    size_t struct_size;
    /* Files of any kind of patch, oldest first. The first fits a mounted pack, or what that is
     * patched to. Where a key is trusted, the last must be a delta. */
    larder_strings patches;
    const char *output; /* appears in one step, durably, once all has been checked */
} larder_fold_options;

typedef struct larder_fold_progress {
    size_t struct_size;
    uint64_t done; /* of `total`, for a progress bar; neither counts bytes */
    uint64_t total;
    bool finished;
    larder_hash id; /* of the result, once finished */
} larder_fold_progress;

/* Copies the options, and touches no file. A fold never changes the context, and belongs to one
 * thread at a time. It outlasts larder_unmount and larder_reclaim, but not larder_close. */
LARDER_API larder_status larder_fold_begin(larder_context *context,
                                           const larder_fold_options *options,
                                           larder_folding **fold, larder_error *error);
/* Does about 256 KiB of work. A few steps go through the list of files, and the last waits for the
 * disk, so use a thread where there is one. After a failure, only close the fold. */
LARDER_API larder_status larder_fold_step(larder_folding *fold, larder_fold_progress *progress,
                                          larder_error *error);
/* An unfinished fold leaves nothing behind. NULL is fine. */
LARDER_API void larder_fold_close(larder_folding *fold);

/* From now on, larder_mount and its kin take a delta too, for the version that is mounted. They
 * fold it into memory all at once, which takes as much as the changed blocks, again at each start.
 */
LARDER_API void larder_accept_deltas(larder_context *context);

#ifdef __cplusplus
}
#endif

#endif
