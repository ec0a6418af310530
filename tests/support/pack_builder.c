/* Builds packs in memory as blocks, then an index, then a trailer. */
#include "pack_builder.h"

#include "common/hash.h"
#include "common/memory.h"

#include <stdlib.h>
#include <string.h>

static void *zeroed_array(size_t count, size_t size)
{
    void *memory = calloc(count ? count : 1, size);
    if (!memory) {
        abort();
    }
    return memory;
}

larder_hash content_hash_of(const void *data, size_t size)
{
    larder_hasher hasher;
    larder_hasher_begin(&hasher);
    larder_hasher_add(&hasher, data, size);
    return larder_hasher_end(&hasher);
}

larder_bytes seal_pack(larder_bytes blocks, larder_bytes index, unsigned features)
{
    const larder_trailer trailer = {.index_offset = blocks.size,
                                    .index_size = index.size,
                                    .index_hash = larder_hash64(index.data, index.size),
                                    .features = features};
    const size_t size = blocks.size + index.size + LARDER_TRAILER_SIZE;
    char *data = zeroed_array(size, 1);
    if (blocks.size > 0) {
        memcpy(data, blocks.data, blocks.size);
    }
    memcpy(data + blocks.size, index.data, index.size);
    larder_trailer_encode(&trailer, (uint8_t *)data + blocks.size + index.size);
    return (larder_bytes){data, size};
}

larder_status build_pack_from_plan(const larder_index_plan *plan, larder_bytes blocks,
                                   larder_bytes *pack, larder_error *error)
{
    const larder_allocator *allocator = &larder_malloc_allocator;
    uint8_t *index = NULL;
    size_t size = 0;
    const larder_status status = larder_index_build(plan, allocator, "built", &index, &size, error);
    if (status == LARDER_OK) {
        *pack = seal_pack(blocks, (larder_bytes){(char *)index, size},
                          plan->is_patch ? LARDER_FEATURE_PATCH : 0);
        larder_release(allocator, index);
    }
    return status;
}

static int by_path(const void *a, const void *b)
{
    return strcmp(((const larder_file *)a)->path, ((const larder_file *)b)->path);
}

/* Appends the file's contents to `data` as its one block. */
static larder_block store(larder_file *file, const char *place, larder_buffer *data)
{
    const size_t offset = data->size;
    larder_buffer_append_text(data, place);
    larder_buffer_append_text(data, ":");
    larder_buffer_append_text(data, file->path);
    if (data->failed) {
        abort();
    }
    const char *contents = (const char *)data->data + offset;
    const uint32_t size = (uint32_t)(data->size - offset);
    file->path_length = (uint32_t)strlen(file->path);
    file->size = size;
    file->content = content_hash_of(contents, size);
    file->block_count = 1;
    return (larder_block){
        .offset = offset, .hash = larder_hash64(contents, size), .stored_size = size, .size = size};
}

larder_status build_pack(const pack_recipe *recipe, larder_bytes *pack, larder_error *error)
{
    const size_t count = recipe->paths.count;
    larder_file *files = zeroed_array(count, sizeof *files);
    for (size_t i = 0; i < count; i++) {
        files[i].path = recipe->paths.items[i];
    }
    qsort(files, count, sizeof *files, by_path);

    larder_block *blocks = zeroed_array(count, sizeof *blocks);
    larder_buffer data = {.allocator = &larder_malloc_allocator};
    for (size_t i = 0; i < count; i++) {
        files[i].first_block = (uint32_t)i;
        blocks[i] = store(&files[i], recipe->place, &data);
    }

    const size_t alias_count = recipe->aliases.count / 2;
    larder_alias *aliases = zeroed_array(alias_count, sizeof *aliases);
    for (size_t i = 0; i < alias_count; i++) {
        aliases[i] = (larder_alias){recipe->aliases.items[2 * i], recipe->aliases.items[2 * i + 1]};
    }

    const larder_index_plan plan = {.files = files,
                                    .file_count = count,
                                    .blocks = blocks,
                                    .block_count = count,
                                    .search_paths = recipe->search_paths,
                                    .resolutions = recipe->resolutions,
                                    .ignore_case = recipe->ignore_case,
                                    .maps[LARDER_ALIASES] = aliases,
                                    .map_sizes[LARDER_ALIASES] = alias_count};
    const larder_status status =
        build_pack_from_plan(&plan, (larder_bytes){data.data, data.size}, pack, error);
    larder_buffer_release(&data);
    free(aliases);
    free(blocks);
    free(files);
    return status;
}
