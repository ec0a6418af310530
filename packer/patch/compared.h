/* A whole pack, opened to be compared with another: its files by path and by content. */
#ifndef LARDER_PACKER_PATCH_COMPARED_H
#define LARDER_PACKER_PATCH_COMPARED_H

#include "../support/stored.h"
#include "options.h"

typedef struct compared_pack {
    cli_pack opened;
    const larder_pack *pack;
    larder_file *files; /* by number, and so by path */
    const larder_file **by_content;
    uint32_t file_count;
    larder_alias *maps[LARDER_MAPS]; /* in the order of their names */
    const char *rules[LARDER_RULE_KINDS][LARDER_MOST_RULES];
    larder_strings search_paths;
    larder_strings resolutions;
} compared_pack;

/* The operands OLD and NEW. */
typedef struct cli_versions {
    compared_pack before;
    compared_pack after;
    bool lacks_loose; /* OLD is taken to have none of its loose files */
} cli_versions;

/* Close them after a failure too. A patch is refused. */
larder_status cli_versions_open(const patch_options *options, cli_versions *versions,
                                larder_error *error);
void cli_versions_close(cli_versions *versions);

static inline uint32_t cli_file_number(const compared_pack *side, const larder_file *file)
{
    return (uint32_t)(file - side->files);
}

/* An order in which files are equal if their bytes are, and both are loose or both are stored. */
int cli_compare_contents(const larder_file *a, const larder_file *b);
/* The first file that is equal to `like` in that order, or NULL. */
const larder_file *cli_find_content(const compared_pack *side, const larder_file *like);

/* Whether the pack keeps the file raw on request. */
bool cli_is_kept(const compared_pack *side, const larder_file *file);
/* Whether the file must lie whole in one pack, for larder_view. Nothing encrypted can be viewed. */
bool cli_must_stay_whole(const patch_options *options, const compared_pack *side,
                         const larder_file *file);
/* Whether NEW's file can do with the blocks of OLD's, which has the same bytes. */
bool cli_may_share_blocks(const patch_options *options, const cli_versions *versions,
                          const larder_file *before, const larder_file *after);

#endif
