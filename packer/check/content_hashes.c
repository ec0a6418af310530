/* What each file of an inventory holds: its hash, or a fault. */
#include "content_hashes.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "../../common/hash.h"

/* A pointer holds a version line, a SHA-256 in hex and a size; few have more. */
enum { SHORTEST_LFS_POINTER = 100, LONGEST_USUAL_LFS_POINTER = 400 };

typedef struct examination {
    inventory *assets;
    bool *needs_hash;
} examination;

static void examine(void *user, size_t number, size_t thread)
{
    (void)thread;
    const examination *work = user;
    inventory_file *file = &work->assets->files.items[number];
    if (!file->asset.path || file->excluded) {
        return;
    }
    if (!format_is_known(file->path) && file->size >= SHORTEST_LFS_POINTER &&
        file->size <= LONGEST_USUAL_LFS_POINTER) {
        larder_bytes bytes;
        (void)inventory_read_asset(work->assets, file, LFS_POINTER_MAX_SIZE, &bytes);
        free(bytes.data);
    }
    if (work->needs_hash[number] || file->asset.origin != LARDER_ORIGIN_LIVE) {
        larder_error error;
        file->has_content = larder_content_hash(work->assets->input.context, &file->asset,
                                                &file->content, &error) == LARDER_OK;
        if (!file->has_content) {
            set_read_fault(file, &error);
        }
    }
}

/* A pack knows its hashes. A live file is read for one only if another file has its size. */
static bool *find_equal_sizes(const inventory *assets)
{
    bool *is_shared = cli_allocate(assets->files.count, sizeof *is_shared);
    table by_size = {0};
    for (size_t i = 0; i < assets->files.count; i++) {
        char size[24];
        (void)snprintf(size, sizeof size, "%" PRIu64, assets->files.items[i].size);
        const table_row *earlier = table_find(&by_size, size);
        if (earlier) {
            is_shared[i] = is_shared[earlier->numbers.items[0]] = true;
        } else {
            table_add(&by_size, size, i);
        }
    }
    table_release(&by_size);
    return is_shared;
}

void examine_contents(const check_options *options, inventory *assets)
{
    examination work = {assets, find_equal_sizes(assets)};
    inventory_each_file(assets, "comparing", (size_t)options->jobs, examine, &work);
    free(work.needs_hash);
}

table files_by_content(const inventory *assets)
{
    table by_content = {0};
    for (size_t i = 0; i < assets->files.count; i++) {
        const inventory_file *file = &assets->files.items[i];
        if (file->has_content && file->size > 0 && file->fault != FAULT_LFS_POINTER) {
            char hex[LARDER_HASH_HEX_SIZE];
            larder_hash_hex(&file->content, hex);
            table_add(&by_content, hex, i);
        }
    }
    return by_content;
}
