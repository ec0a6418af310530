/* Reading two packs' indexes into arrays. */
#include "compared.h"

#include <string.h>

#include "../../common/names.h"

int cli_compare_contents(const larder_file *a, const larder_file *b)
{
    if (a->size != b->size) {
        return a->size < b->size ? -1 : 1;
    }
    const int order = memcmp(a->content.bytes, b->content.bytes, sizeof a->content.bytes);
    return order != 0 ? order : (int)cli_is_loose(a) - (int)cli_is_loose(b);
}

static int by_content_then_path(const void *left, const void *right)
{
    const larder_file *const a = *(const larder_file *const *)left;
    const larder_file *const b = *(const larder_file *const *)right;
    const int order = cli_compare_contents(a, b);
    return order != 0 ? order : (a > b) - (a < b);
}

const larder_file *cli_find_content(const compared_pack *side, const larder_file *like)
{
    uint32_t low = 0;
    uint32_t high = side->file_count;
    while (low < high) {
        const uint32_t middle = low + (high - low) / 2;
        if (cli_compare_contents(side->by_content[middle], like) < 0) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    const bool found =
        low < side->file_count && cli_compare_contents(side->by_content[low], like) == 0;
    return found ? side->by_content[low] : NULL;
}

bool cli_is_kept(const compared_pack *side, const larder_file *file)
{
    larder_block_ref first;
    return file->block_count > 0 &&
           larder_file_block(side->pack, file, 0, &first, NULL) == LARDER_OK &&
           first.block.codec == LARDER_CODEC_KEPT;
}

bool cli_must_stay_whole(const patch_options *options, const compared_pack *side,
                         const larder_file *file)
{
    return cli_cipher_key(&options->keys) == NULL && cli_is_kept(side, file);
}

bool cli_may_share_blocks(const patch_options *options, const cli_versions *versions,
                          const larder_file *before, const larder_file *after)
{
    return !cli_is_loose(before) && !cli_is_loose(after) &&
           (!cli_must_stay_whole(options, &versions->after, after) ||
            cli_is_kept(&versions->before, before));
}

static bool load_files(compared_pack *side, const larder_index *index)
{
    side->file_count = index->file_count;
    side->files = cli_allocate(index->file_count, sizeof(larder_file));
    side->by_content = cli_allocate(index->file_count, sizeof(const larder_file *));
    for (uint32_t i = 0; i < index->file_count; i++) {
        larder_file *const file = &side->files[i];
        if (!larder_index_file(index, i, file) || !larder_is_path(larder_name_of(file->path)) ||
            (i > 0 && strcmp(file[-1].path, file->path) >= 0)) {
            return false;
        }
        side->by_content[i] = file;
    }
    qsort(side->by_content, index->file_count, sizeof(const larder_file *), by_content_then_path);
    return true;
}

static bool load_map(compared_pack *side, const larder_index *index, larder_map map)
{
    larder_alias *const pairs = cli_allocate(index->map_sizes[map], sizeof *pairs);
    side->maps[map] = pairs;
    for (uint32_t i = 0; i < index->map_sizes[map]; i++) {
        if (!larder_index_pair(index, map, i, &pairs[i]) || pairs[i].target == NULL) {
            return false;
        }
    }
    return true;
}

static larder_status open_compared(const patch_options *options, const char *path,
                                   compared_pack *side, larder_error *error)
{
    larder_status status = cli_pack_open(&options->keys, path, &side->opened, error);
    if (status == LARDER_OK) {
        side->pack = side->opened.pack;
        status = cli_refuse_patch(
            side->pack, "OLD and NEW are whole packs, which `larder apply` makes of patches",
            error);
    }
    if (status != LARDER_OK) {
        return status;
    }
    const larder_index *const index = &side->pack->index;
    if (!load_files(side, index) || !load_map(side, index, LARDER_ALIASES) ||
        !load_map(side, index, LARDER_SPELLINGS)) {
        return larder_pack_damaged(side->pack, error);
    }
    side->search_paths =
        larder_index_rules(index, LARDER_SEARCH_PATHS, side->rules[LARDER_SEARCH_PATHS]);
    side->resolutions =
        larder_index_rules(index, LARDER_RESOLUTIONS, side->rules[LARDER_RESOLUTIONS]);
    return LARDER_OK;
}

static void close_compared(compared_pack *side)
{
    free(side->files);
    free(side->by_content);
    free(side->maps[LARDER_ALIASES]);
    free(side->maps[LARDER_SPELLINGS]);
    cli_pack_close(&side->opened);
}

larder_status cli_versions_open(const patch_options *options, cli_versions *versions,
                                larder_error *error)
{
    *versions = (cli_versions){.lacks_loose = options->all_loose};
    const larder_status status =
        open_compared(options, options->old_pack, &versions->before, error);
    return status == LARDER_OK ? open_compared(options, options->new_pack, &versions->after, error)
                               : status;
}

void cli_versions_close(cli_versions *versions)
{
    close_compared(&versions->before);
    close_compared(&versions->after);
}
