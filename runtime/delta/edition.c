/* An edition's lists, and reading its files wherever they are. */
#include "edition.h"

#include "../../common/hash.h"

#include <stdlib.h>

enum { TEXT_PAGE_SIZE = 32 * 1024, WORK_OF_ITEM = 64 };

larder_status larder_edition_open(larder_edition *edition, const larder_edition_options *options,
                                  larder_pack *base, larder_error *error)
{
    const larder_allocator *const allocator = options->packs.allocator;
    const larder_buffer empty = {.allocator = allocator};
    *edition = (larder_edition){
        .options = *options,
        .base = larder_pack_retain(base),
        .newest = larder_pack_retain(base),
        .items = empty,
        .pieces = empty,
        .maps = {empty, empty},
        .holders = empty,
        .text_pages = empty,
        .decoder = {.allocator = allocator},
        .sealed = larder_allocate(allocator, 2 * LARDER_MAX_BLOCK + LARDER_CIPHER_OVERHEAD)};
    if (edition->sealed == NULL) {
        return LARDER_OUT_OF_MEMORY(error, base->label);
    }
    edition->cache = edition->sealed + LARDER_MAX_BLOCK + LARDER_CIPHER_OVERHEAD;
    return larder_edition_add_pairs(edition, base, LARDER_SPELLINGS, error);
}

static void close_loose(larder_edition *edition)
{
    if (edition->loose_path != NULL) {
        larder_source_close(&edition->loose);
        edition->loose_path = NULL;
    }
}

void larder_edition_release(larder_edition *edition)
{
    const larder_allocator *const allocator = edition->options.packs.allocator;
    close_loose(edition);
    for (size_t i = 0; i < edition->holders.size / sizeof(larder_pack *); i++) {
        larder_pack_release(((larder_pack **)edition->holders.data)[i]);
    }
    for (size_t i = 0; i < edition->text_pages.size / sizeof(char *); i++) {
        larder_release(allocator, ((char **)edition->text_pages.data)[i]);
    }
    larder_buffer_release(&edition->holders);
    larder_buffer_release(&edition->text_pages);
    larder_buffer_release(&edition->items);
    larder_buffer_release(&edition->pieces);
    larder_buffer_release(&edition->maps[LARDER_ALIASES]);
    larder_buffer_release(&edition->maps[LARDER_SPELLINGS]);
    larder_decoder_release(&edition->decoder);
    larder_release(allocator, edition->sealed);
    larder_pack_release(edition->newest);
    larder_pack_release(edition->base);
    *edition = (larder_edition){0};
}

/* ---- The lists ------------------------------------------------------------------------------- */

larder_status larder_edition_damaged(const larder_edition *edition, larder_error *error)
{
    return LARDER_FAIL(error, LARDER_DAMAGED, edition->newest->label, "its list of %s is damaged",
                       edition->newest == edition->base ? "files" : "changes");
}

larder_status larder_edition_misses_id(const larder_edition *edition, larder_error *error)
{
    return LARDER_FAIL(error, LARDER_DAMAGED, edition->newest->label,
                       "joined to %s, it does not give the pack that it was made from",
                       edition->base->label);
}

static bool may_follow(const larder_buffer *items, const larder_file *file)
{
    const uint32_t count = larder_item_count(items);
    const larder_name path = larder_name_of(file->path);
    return path.length == file->path_length && larder_is_path(path) &&
           larder_anchor_length(path) == 0 &&
           (count == 0 ||
            strcmp(((const larder_item *)items->data)[count - 1].file.path, file->path) < 0);
}

larder_status larder_edition_add(larder_edition *edition, const larder_item *items, uint32_t count,
                                 larder_error *error)
{
    if (count == 0) {
        return LARDER_OK;
    }
    if (count > LARDER_MAX_FILES - larder_item_count(&edition->items) ||
        !may_follow(&edition->items, &items->file)) {
        return larder_edition_damaged(edition, error);
    }
    edition->work += (uint64_t)count * WORK_OF_ITEM;
    larder_buffer_append(&edition->items, items, count * sizeof *items);
    return edition->items.failed ? LARDER_OUT_OF_MEMORY(error, edition->newest->label) : LARDER_OK;
}

larder_status larder_edition_add_pieces(larder_edition *edition, uint32_t count,
                                        larder_error *error)
{
    const uint64_t size = (uint64_t)count * sizeof(larder_piece);
    const bool fits = count < UINT32_MAX - larder_piece_count(edition) && size == (size_t)size;
    void *const pieces = fits ? larder_buffer_extend(&edition->pieces, (size_t)size) : NULL;
    if (pieces == NULL) {
        return LARDER_OUT_OF_MEMORY(error, edition->newest->label);
    }
    memset(pieces, 0, (size_t)size);
    return LARDER_OK;
}

larder_status larder_edition_add_pairs(larder_edition *edition, const larder_pack *pack,
                                       larder_map map, larder_error *error)
{
    for (uint32_t i = 0; i < pack->index.map_sizes[map]; i++) {
        larder_alias pair;
        if (!larder_index_pair(&pack->index, map, i, &pair)) {
            return larder_pack_damaged(pack, error);
        }
        larder_buffer_append(&edition->maps[map], &pair, sizeof pair);
    }
    return edition->maps[map].failed ? LARDER_OUT_OF_MEMORY(error, pack->label) : LARDER_OK;
}

char *larder_edition_text(larder_edition *edition, size_t length)
{
    larder_buffer *const pages = &edition->text_pages;
    if (edition->text_room <= length) {
        char *const page = larder_buffer_reserve(pages, sizeof page)
                               ? larder_allocate(pages->allocator, TEXT_PAGE_SIZE)
                               : NULL;
        if (page == NULL) {
            return NULL;
        }
        larder_buffer_append(pages, &page, sizeof page);
        edition->text_room = TEXT_PAGE_SIZE;
    }
    edition->text_room -= length + 1;
    char *const text = ((char **)pages->data)[pages->size / sizeof text - 1] + edition->text_room;
    text[length] = '\0';
    return text;
}

larder_index_plan larder_edition_plan(const larder_edition *edition,
                                      const char *rules[LARDER_RULE_KINDS][LARDER_MOST_RULES])
{
    const larder_index *const newest = &edition->newest->index;
    larder_index_plan plan = {
        .search_paths = larder_index_rules(newest, LARDER_SEARCH_PATHS, rules[LARDER_SEARCH_PATHS]),
        .resolutions = larder_index_rules(newest, LARDER_RESOLUTIONS, rules[LARDER_RESOLUTIONS]),
        .ignore_case = newest->ignore_case,
        .zstd_version = newest->zstd_version,
        .level = newest->level};
    for (size_t map = 0; map < LARDER_MAPS; map++) {
        plan.maps[map] = edition->maps[map].data;
        plan.map_sizes[map] = edition->maps[map].size / sizeof(larder_alias);
    }
    return plan;
}

/* ---- Contents -------------------------------------------------------------------------------- */

larder_status larder_edition_piece(const larder_edition *edition, const larder_item *item,
                                   uint32_t nth, larder_piece *piece, larder_error *error)
{
    const uint32_t number = item->file.first_block + nth;
    if (item->holding == LARDER_HELD_IN_PIECES) {
        *piece = *larder_piece_numbered(edition, number);
        return LARDER_OK;
    }
    *piece = (larder_piece){.pack = edition->base,
                            .number = number,
                            .base_place = (uint64_t)item->base_number << 32 | nth};
    if (!larder_index_block(&edition->base->index, number, &piece->block)) {
        return larder_pack_damaged(edition->base, error);
    }
    piece->is_kept = piece->block.codec == LARDER_CODEC_KEPT;
    return LARDER_OK;
}

bool larder_item_is_kept(const larder_edition *edition, const larder_item *item)
{
    larder_piece first;
    return item->file.block_count > 0 &&
           larder_edition_piece(edition, item, 0, &first, NULL) == LARDER_OK && first.is_kept;
}

static int compare_with_piece(const void *position, const void *piece)
{
    const uint64_t at = *(const uint64_t *)position;
    const larder_block *const block = &((const larder_piece *)piece)->block;
    return at < block->start ? -1 : at - block->start >= block->size;
}

larder_status larder_edition_piece_at(const larder_edition *edition, const larder_item *item,
                                      uint64_t position, larder_piece *piece, larder_error *error)
{
    const larder_file *const file = &item->file;
    if (item->holding != LARDER_HELD_IN_PIECES) {
        larder_block_ref ref;
        const larder_status status =
            larder_file_block_at(edition->base, file, position, &ref, error);
        return status == LARDER_OK
                   ? larder_edition_piece(edition, item, ref.number - file->first_block, piece,
                                          error)
                   : status;
    }
    const larder_piece *const found =
        file->block_count > 0
            ? bsearch(&position, larder_piece_numbered(edition, file->first_block),
                      file->block_count, sizeof *found, compare_with_piece)
            : NULL;
    if (found == NULL) {
        return larder_pack_damaged(edition->base, error);
    }
    *piece = *found;
    return LARDER_OK;
}

static larder_status read_spooled(larder_edition *edition, const larder_piece *piece,
                                  const char *path, larder_error *error)
{
    const larder_block *const block = &piece->block;
    const larder_keyring *const key = piece->key;
    const larder_status status = larder_spool_read(piece->spool, block->offset,
                                                   key != NULL ? edition->sealed : edition->cache,
                                                   block->stored_size, error);
    if (status == LARDER_OK &&
        ((key != NULL && !key->decrypt(key, edition->sealed, block->stored_size, edition->cache)) ||
         larder_hash64(edition->cache, block->size) != block->hash)) {
        return LARDER_FAIL(error, LARDER_IO_ERROR, piece->spool->label,
                           "the disk does not give back what was written of %s", path);
    }
    return status;
}

static bool is_same_piece(const larder_piece *a, const larder_piece *b)
{
    return a->pack == b->pack && a->spool == b->spool && a->block.offset == b->block.offset &&
           a->block.size == b->block.size && a->block.hash == b->block.hash;
}

larder_status larder_edition_load(larder_edition *edition, const larder_piece *piece,
                                  const char *path, const uint8_t **bytes, larder_error *error)
{
    *bytes = edition->cache;
    if (is_same_piece(piece, &edition->cached)) {
        return LARDER_OK;
    }
    const larder_block_ref ref = {
        .pack = piece->pack, .number = piece->number, .block = piece->block, .path = path};
    const larder_status status =
        piece->pack != NULL ? larder_block_read(&ref, &edition->decoder, edition->cache, error)
                            : read_spooled(edition, piece, path, error);
    edition->cached = status == LARDER_OK ? *piece : (larder_piece){0};
    edition->work += piece->block.size;
    return status;
}

larder_status larder_edition_blame_loose(const larder_edition *edition, const char *path,
                                         larder_error *error)
{
    return LARDER_FAIL(error, LARDER_DAMAGED, path,
                       "the copy in %s is not the loose file that %s was made with",
                       edition->options.root, edition->base->label);
}

static bool join_path(const char *directory, const char *name, larder_path *path)
{
    return larder_path_set(path, larder_name_of(directory)) &&
           larder_path_append(path, larder_name_of(name));
}

static bool lies_beside(const larder_edition_options *options, const larder_file *file,
                        larder_path *path)
{
    larder_os_info info;
    return options->beside != NULL && join_path(options->beside, file->path, path) &&
           larder_disk_stat(options->disk, path->text, &info, NULL) == LARDER_OK &&
           info.size == file->size;
}

static larder_status open_loose(larder_edition *edition, const larder_file *file,
                                larder_error *error)
{
    close_loose(edition);
    larder_path path;
    if (!lies_beside(&edition->options, file, &path) &&
        !join_path(edition->options.root, file->path, &path)) {
        return LARDER_FAIL(error, LARDER_OVER_LIMIT, file->path, "its full path is too long");
    }
    const larder_status status =
        larder_disk_open(edition->options.disk, path.text, &edition->loose, error);
    if (status == LARDER_NOT_FOUND) {
        return LARDER_FAIL(error, LARDER_NOT_FOUND, path.text,
                           "not found; %s leaves this file loose, and it is needed to patch it",
                           edition->base->label);
    }
    if (status != LARDER_OK) {
        return status;
    }
    edition->loose_path = file->path;
    return edition->loose.size == file->size
               ? LARDER_OK
               : larder_edition_blame_loose(edition, file->path, error);
}

larder_status larder_edition_read(larder_edition *edition, const larder_item *item, uint64_t offset,
                                  uint8_t *out, size_t size, larder_error *error)
{
    const char *const path = item->file.path;
    if (item->holding == LARDER_HELD_ON_DISK) {
        const larder_status status =
            edition->loose_path == path ? LARDER_OK : open_loose(edition, &item->file, error);
        edition->work += size;
        return status == LARDER_OK
                   ? larder_source_read(&edition->loose, path, offset, out, size, error)
                   : status;
    }
    while (size > 0) {
        larder_piece piece;
        const uint8_t *bytes = NULL;
        larder_status status = larder_edition_piece_at(edition, item, offset, &piece, error);
        if (status == LARDER_OK) {
            status = larder_edition_load(edition, &piece, path, &bytes, error);
        }
        if (status != LARDER_OK) {
            return status;
        }
        const size_t skipped = (size_t)(offset - piece.block.start);
        const size_t count = larder_least(piece.block.size - skipped, size);
        memcpy(out, bytes + skipped, count);
        out += count;
        offset += count;
        size -= count;
    }
    return LARDER_OK;
}

larder_status larder_edition_store(larder_edition *edition, larder_piece *piece,
                                   const uint8_t *bytes, larder_spool *spool, larder_error *error)
{
    larder_block *const block = &piece->block;
    if (piece->is_kept && block->start == 0) {
        const larder_status status = larder_spool_align(spool, LARDER_STORE_ALIGNMENT, error);
        if (status != LARDER_OK) {
            return status;
        }
    }
    piece->pack = NULL;
    piece->spool = spool;
    piece->key = NULL;
    block->offset = larder_spool_size(spool);
    block->stored_size = block->size;
    block->codec = piece->is_kept ? LARDER_CODEC_KEPT : LARDER_CODEC_RAW;
    if (larder_pack_has(edition->newest, LARDER_FEATURE_ENCRYPTED)) {
        piece->key = edition->newest->settings.keyring;
        piece->key->encrypt(piece->key, bytes, block->size, edition->sealed);
        block->stored_size += LARDER_CIPHER_OVERHEAD;
        bytes = edition->sealed;
    }
    edition->work += block->size;
    return larder_spool_write(spool, bytes, block->stored_size, error);
}
