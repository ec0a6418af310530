/* The rules that a pack carries, and the other Unicode spellings of its paths. */
#ifndef LARDER_PACKER_PACK_PACK_RULES_H
#define LARDER_PACKER_PACK_PACK_RULES_H

#include <larder/plist.h>

#include "../../common/format/index_build.h"
#include "../support/table.h"
#include "pack_source.h"

typedef struct pack_rules {
    larder_index_plan plan; /* with no files yet. Its directories are collapsed, and NFC. */
    text_list variants;     /* likewise; they are not stored */
    larder_alias_list aliases;
    larder_alias *spellings;
    size_t spelling_capacity;
    cli_arena strings;
} pack_rules;

/* Refuses wrong rules now, before any file is read. Release them after a failure too. */
larder_status rules_read(const pack_options *options, pack_rules *rules, larder_error *error);
void rules_add_spellings(pack_rules *rules, const pack_source *source);
void rules_release(pack_rules *rules);

#endif
