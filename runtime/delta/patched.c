/* A patched pack's lists, and reading its files wherever they are. */
#include "patched.h"

#include "../../common/hash.h"

#include <stdlib.h>

enum { TEXT_PAGE_SIZE = 32 * 1024, WORK_OF_ITEM = 64 };

larder_status larder_patched_open(larder_patched *patched, const larder_patched_options *options,
                                  larder_pack *base, larder_error *error)
{
    const larder_allocator *const allocator = options->packs.allocator;
    const larder_buffer empty = {.allocator = allocator};
    *patched = (larder_patched){
        .options = *options,
        .base = larder_pack_retain(base),
        .newest = larder_pack_retain(base),
        .files = empty,
        .placed_blocks = empty,
        .maps = {empty, empty},
        .holders = empty,
        .text_pages = empty,
        .decoder = {.allocator = allocator},
        .sealed = larder_allocate(allocator, 2 * LARDER_MAX_BLOCK + LARDER_CIPHER_OVERHEAD)};
    if (patched->sealed == NULL) {
        return LARDER_OUT_OF_MEMORY(error, base->label);
    }
    patched->cache = patched->sealed + LARDER_MAX_BLOCK + LARDER_CIPHER_OVERHEAD;
    return larder_patched_add_pairs(patched, base, LARDER_SPELLINGS, error);
}

static void close_loose(larder_patched *patched)
{
    if (patched->loose_path != NULL) {
        larder_source_close(&patched->loose);
        patched->loose_path = NULL;
    }
}

void larder_patched_release(larder_patched *patched)
{
    const larder_allocator *const allocator = patched->options.packs.allocator;
    close_loose(patched);
    for (size_t i = 0; i < patched->holders.size / sizeof(larder_pack *); i++) {
        larder_pack_release(((larder_pack **)patched->holders.data)[i]);
    }
    for (size_t i = 0; i < patched->text_pages.size / sizeof(char *); i++) {
        larder_release(allocator, ((char **)patched->text_pages.data)[i]);
    }
    larder_buffer_release(&patched->holders);
    larder_buffer_release(&patched->text_pages);
    larder_buffer_release(&patched->files);
    larder_buffer_release(&patched->placed_blocks);
    larder_buffer_release(&patched->maps[LARDER_ALIASES]);
    larder_buffer_release(&patched->maps[LARDER_SPELLINGS]);
    larder_decoder_release(&patched->decoder);
    larder_release(allocator, patched->sealed);
    larder_pack_release(patched->newest);
    larder_pack_release(patched->base);
    *patched = (larder_patched){0};
}

/* ---- The lists ------------------------------------------------------------------------------- */

larder_status larder_patched_damaged(const larder_patched *patched, larder_error *error)
{
    return LARDER_FAIL(error, LARDER_DAMAGED, patched->newest->label, "its list of %s is damaged",
                       patched->newest == patched->base ? "files" : "changes");
}

larder_status larder_patched_misses_id(const larder_patched *patched, larder_error *error)
{
    return LARDER_FAIL(error, LARDER_DAMAGED, patched->newest->label,
                       "joined to %s, it does not give the pack that it was made from",
                       patched->base->label);
}

static bool may_follow(const larder_buffer *files, const larder_file *file)
{
    const uint32_t count = larder_placed_file_count(files);
    const larder_name path = larder_name_of(file->path);
    return path.length == file->path_length && larder_is_path(path) &&
           larder_anchor_length(path) == 0 &&
           (count == 0 ||
            strcmp(((const larder_placed_file *)files->data)[count - 1].file.path, file->path) < 0);
}

larder_status larder_patched_add(larder_patched *patched, const larder_placed_file *files,
                                 uint32_t count, larder_error *error)
{
    if (count == 0) {
        return LARDER_OK;
    }
    if (count > LARDER_MAX_FILES - larder_placed_file_count(&patched->files) ||
        !may_follow(&patched->files, &files->file)) {
        return larder_patched_damaged(patched, error);
    }
    patched->work += (uint64_t)count * WORK_OF_ITEM;
    larder_buffer_append(&patched->files, files, count * sizeof *files);
    return patched->files.failed ? LARDER_OUT_OF_MEMORY(error, patched->newest->label) : LARDER_OK;
}

larder_status larder_patched_add_blocks(larder_patched *patched, uint32_t count,
                                        larder_error *error)
{
    const uint64_t size = (uint64_t)count * sizeof(larder_placed_block);
    const bool fits =
        count < UINT32_MAX - larder_placed_block_count(patched) && size == (size_t)size;
    void *const placed_blocks =
        fits ? larder_buffer_extend(&patched->placed_blocks, (size_t)size) : NULL;
    if (placed_blocks == NULL) {
        return LARDER_OUT_OF_MEMORY(error, patched->newest->label);
    }
    memset(placed_blocks, 0, (size_t)size);
    return LARDER_OK;
}

larder_status larder_patched_add_pairs(larder_patched *patched, const larder_pack *pack,
                                       larder_map map, larder_error *error)
{
    for (uint32_t i = 0; i < pack->index.map_sizes[map]; i++) {
        larder_alias pair;
        if (!larder_index_pair(&pack->index, map, i, &pair)) {
            return larder_pack_damaged(pack, error);
        }
        larder_buffer_append(&patched->maps[map], &pair, sizeof pair);
    }
    return patched->maps[map].failed ? LARDER_OUT_OF_MEMORY(error, pack->label) : LARDER_OK;
}

char *larder_patched_text(larder_patched *patched, size_t length)
{
    larder_buffer *const pages = &patched->text_pages;
    if (patched->text_room <= length) {
        char *const page = larder_buffer_reserve(pages, sizeof page)
                               ? larder_allocate(pages->allocator, TEXT_PAGE_SIZE)
                               : NULL;
        if (page == NULL) {
            return NULL;
        }
        larder_buffer_append(pages, &page, sizeof page);
        patched->text_room = TEXT_PAGE_SIZE;
    }
    patched->text_room -= length + 1;
    char *const text = ((char **)pages->data)[pages->size / sizeof text - 1] + patched->text_room;
    text[length] = '\0';
    return text;
}

larder_index_plan larder_patched_plan(const larder_patched *patched,
                                      const char *rules[LARDER_RULE_KINDS][LARDER_MOST_RULES])
{
    const larder_index *const newest = &patched->newest->index;
    larder_index_plan plan = {
        .search_paths = larder_index_rules(newest, LARDER_SEARCH_PATHS, rules[LARDER_SEARCH_PATHS]),
        .resolutions = larder_index_rules(newest, LARDER_RESOLUTIONS, rules[LARDER_RESOLUTIONS]),
        .ignore_case = newest->ignore_case,
        .zstd_version = newest->zstd_version,
        .level = newest->level};
    for (size_t map = 0; map < LARDER_MAPS; map++) {
        plan.maps[map] = patched->maps[map].data;
        plan.map_sizes[map] = patched->maps[map].size / sizeof(larder_alias);
    }
    return plan;
}

/* ---- Contents -------------------------------------------------------------------------------- */

larder_status larder_patched_block(const larder_patched *patched, const larder_placed_file *item,
                                   uint32_t nth, larder_placed_block *placed, larder_error *error)
{
    const uint32_t number = item->file.first_block + nth;
    if (item->holding == LARDER_HELD_IN_BLOCKS) {
        *placed = *larder_placed_block_numbered(patched, number);
        return LARDER_OK;
    }
    *placed = (larder_placed_block){.pack = patched->base,
                                    .number = number,
                                    .base_place = (uint64_t)item->base_number << 32 | nth};
    if (!larder_index_block(&patched->base->index, number, &placed->block)) {
        return larder_pack_damaged(patched->base, error);
    }
    placed->is_kept = placed->block.codec == LARDER_CODEC_KEPT;
    return LARDER_OK;
}

bool larder_placed_file_is_kept(const larder_patched *patched, const larder_placed_file *item)
{
    larder_placed_block first;
    return item->file.block_count > 0 &&
           larder_patched_block(patched, item, 0, &first, NULL) == LARDER_OK && first.is_kept;
}

static int compare_with_placed(const void *position, const void *placed)
{
    const uint64_t at = *(const uint64_t *)position;
    const larder_block *const block = &((const larder_placed_block *)placed)->block;
    return at < block->start ? -1 : at - block->start >= block->size;
}

larder_status larder_patched_block_at(const larder_patched *patched, const larder_placed_file *item,
                                      uint64_t position, larder_placed_block *placed,
                                      larder_error *error)
{
    const larder_file *const file = &item->file;
    if (item->holding != LARDER_HELD_IN_BLOCKS) {
        larder_block_ref ref;
        const larder_status status =
            larder_file_block_at(patched->base, file, position, &ref, error);
        return status == LARDER_OK
                   ? larder_patched_block(patched, item, ref.number - file->first_block, placed,
                                          error)
                   : status;
    }
    const larder_placed_block *const found =
        file->block_count > 0
            ? bsearch(&position, larder_placed_block_numbered(patched, file->first_block),
                      file->block_count, sizeof *found, compare_with_placed)
            : NULL;
    if (found == NULL) {
        return larder_pack_damaged(patched->base, error);
    }
    *placed = *found;
    return LARDER_OK;
}

static larder_status read_spooled(larder_patched *patched, const larder_placed_block *placed,
                                  const char *path, larder_error *error)
{
    const larder_block *const block = &placed->block;
    const larder_keyring *const key = placed->key;
    const larder_status status = larder_spool_read(placed->spool, block->offset,
                                                   key != NULL ? patched->sealed : patched->cache,
                                                   block->stored_size, error);
    if (status == LARDER_OK &&
        ((key != NULL && !key->decrypt(key, patched->sealed, block->stored_size, patched->cache)) ||
         larder_hash64(patched->cache, block->size) != block->hash)) {
        return LARDER_FAIL(error, LARDER_IO_ERROR, placed->spool->label,
                           "the disk does not give back what was written of %s", path);
    }
    return status;
}

static bool is_same_placed(const larder_placed_block *a, const larder_placed_block *b)
{
    return a->pack == b->pack && a->spool == b->spool && a->block.offset == b->block.offset &&
           a->block.size == b->block.size && a->block.hash == b->block.hash;
}

larder_status larder_patched_load(larder_patched *patched, const larder_placed_block *placed,
                                  const char *path, const uint8_t **bytes, larder_error *error)
{
    *bytes = patched->cache;
    if (is_same_placed(placed, &patched->cached)) {
        return LARDER_OK;
    }
    const larder_block_ref ref = {
        .pack = placed->pack, .number = placed->number, .block = placed->block, .path = path};
    const larder_status status =
        placed->pack != NULL ? larder_block_read(&ref, &patched->decoder, patched->cache, error)
                             : read_spooled(patched, placed, path, error);
    patched->cached = status == LARDER_OK ? *placed : (larder_placed_block){0};
    patched->work += placed->block.size;
    return status;
}

larder_status larder_patched_blame_loose(const larder_patched *patched, const char *path,
                                         larder_error *error)
{
    return LARDER_FAIL(error, LARDER_DAMAGED, path,
                       "the copy in %s is not the loose file that %s was made with",
                       patched->options.root, patched->base->label);
}

static bool join_path(const char *directory, const char *name, larder_path *path)
{
    return larder_path_set(path, larder_name_of(directory)) &&
           larder_path_append(path, larder_name_of(name));
}

static bool lies_beside(const larder_patched_options *options, const larder_file *file,
                        larder_path *path)
{
    larder_os_info info;
    return options->beside != NULL && join_path(options->beside, file->path, path) &&
           larder_disk_stat(options->disk, path->text, &info, NULL) == LARDER_OK &&
           info.size == file->size;
}

static larder_status open_loose(larder_patched *patched, const larder_file *file,
                                larder_error *error)
{
    close_loose(patched);
    larder_path path;
    if (!lies_beside(&patched->options, file, &path) &&
        !join_path(patched->options.root, file->path, &path)) {
        return LARDER_FAIL(error, LARDER_OVER_LIMIT, file->path, "its full path is too long");
    }
    const larder_status status =
        larder_disk_open(patched->options.disk, path.text, &patched->loose, error);
    if (status == LARDER_NOT_FOUND) {
        return LARDER_FAIL(error, LARDER_NOT_FOUND, path.text,
                           "not found; %s leaves this file loose, and it is needed to patch it",
                           patched->base->label);
    }
    if (status != LARDER_OK) {
        return status;
    }
    patched->loose_path = file->path;
    return patched->loose.size == file->size
               ? LARDER_OK
               : larder_patched_blame_loose(patched, file->path, error);
}

larder_status larder_patched_read(larder_patched *patched, const larder_placed_file *item,
                                  uint64_t offset, uint8_t *out, size_t size, larder_error *error)
{
    const char *const path = item->file.path;
    if (item->holding == LARDER_HELD_ON_DISK) {
        const larder_status status =
            patched->loose_path == path ? LARDER_OK : open_loose(patched, &item->file, error);
        patched->work += size;
        return status == LARDER_OK
                   ? larder_source_read(&patched->loose, path, offset, out, size, error)
                   : status;
    }
    while (size > 0) {
        larder_placed_block placed;
        const uint8_t *bytes = NULL;
        larder_status status = larder_patched_block_at(patched, item, offset, &placed, error);
        if (status == LARDER_OK) {
            status = larder_patched_load(patched, &placed, path, &bytes, error);
        }
        if (status != LARDER_OK) {
            return status;
        }
        const size_t skipped = (size_t)(offset - placed.block.start);
        const size_t count = larder_least(placed.block.size - skipped, size);
        memcpy(out, bytes + skipped, count);
        out += count;
        offset += count;
        size -= count;
    }
    return LARDER_OK;
}

larder_status larder_patched_store(larder_patched *patched, larder_placed_block *placed,
                                   const uint8_t *bytes, larder_spool *spool, larder_error *error)
{
    larder_block *const block = &placed->block;
    if (placed->is_kept && block->start == 0) {
        const larder_status status = larder_spool_align(spool, LARDER_STORE_ALIGNMENT, error);
        if (status != LARDER_OK) {
            return status;
        }
    }
    placed->pack = NULL;
    placed->spool = spool;
    placed->key = NULL;
    block->offset = larder_spool_size(spool);
    block->stored_size = block->size;
    block->codec = placed->is_kept ? LARDER_CODEC_KEPT : LARDER_CODEC_RAW;
    if (larder_pack_has(patched->newest, LARDER_FEATURE_ENCRYPTED)) {
        placed->key = patched->newest->settings.keyring;
        placed->key->encrypt(placed->key, bytes, block->size, patched->sealed);
        block->stored_size += LARDER_CIPHER_OVERHEAD;
        bytes = patched->sealed;
    }
    patched->work += block->size;
    return larder_spool_write(spool, bytes, block->stored_size, error);
}
