/* Hot reload: a running game hears of edits to the files that it has looked up. The conventions are
 * those of <larder/larder.h>.
 *
 *     larder_watch(assets, true, NULL);                       before the first lookup
 *     larder_poll_changes(assets, forget, cache, &error);     once a frame */
#ifndef LARDER_WATCH_H
#define LARDER_WATCH_H

#include <larder/larder.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Watches each name that is looked up from now on, or stops and forgets them. Meanwhile lookups are
 * slower, and a thread of Larder's asks the disk. It calls nothing of the game's.
 *
 * This call and the next belong to one thread at a time, and `on_change` may call neither. */
LARDER_API larder_status larder_watch(larder_context *context, bool on, larder_error *error);

/* Tells the path of each file that has other bytes, is gone or has given way to a better variant,
 * and of each that a name now finds after a miss. A file is told once, when it has stopped
 * changing. From then on, lookups give the new answer.
 *
 * A pack, patch or zip that was mounted by its path and has been replaced or written over is
 * mounted again. If that fails, the old one stays, and the failure is returned once. What else has
 * changed is still told. While watching is off, it does nothing. */
LARDER_API larder_status larder_poll_changes(larder_context *context, larder_path_fn on_change,
                                             void *user, larder_error *error);

#ifdef __cplusplus
}
#endif

#endif
