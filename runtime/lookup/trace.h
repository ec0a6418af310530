/* Telling the game's observer and the recorder about lookups. */
#ifndef LARDER_RUNTIME_LOOKUP_TRACE_H
#define LARDER_RUNTIME_LOOKUP_TRACE_H

#include "../context/context.h"

void larder_tell_observers(larder_context *context, const larder_settings *settings,
                           const larder_lookup *lookup, larder_asset *asset);

#endif
