/* Mounting packs again that have been replaced or written over. */
#ifndef LARDER_RUNTIME_WATCH_REMOUNT_H
#define LARDER_RUNTIME_WATCH_REMOUNT_H

#include "../context/context.h"
#include "scanner.h"

/* Has each layer's file scanned, and mounts those that have settled as another file. It stops
 * at the first failure. A file that is itself at fault is not tried again. The caller holds a pin.
 */
larder_status larder_remount_replaced(larder_context *context, larder_scanner *scanner,
                                      larder_error *error);

#endif
