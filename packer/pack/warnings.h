/* What is allowed in a pack, but is probably a mistake. */
#ifndef LARDER_PACKER_PACK_WARNINGS_H
#define LARDER_PACKER_PACK_WARNINGS_H

#include "../../common/format/index_build.h"
#include "pack_source.h"

/* Rules and globs that match nothing in the whole source, of which a bundle may be a small part. */
void warn_about_options(const pack_options *options, const pack_source *source,
                        const larder_index_plan *rules);
/* Among the files to pack: paths that differ only in case, and loose files that the game would not
 * find under their spelling on disk. */
void warn_about_paths(const pack_options *options, const pack_source *source);
/* Aliases that find nothing. It asks the runtime, so the pack must have been written. */
void warn_about_aliases(const pack_options *options);

#endif
