/* Replaying a patch that lists whole files: one merge of its records with the older files. */
#include "replay.h"

#include "../../common/hash.h"

larder_status larder_patch_replay_begin(larder_replay *replay, larder_patch_replay *patch,
                                        larder_error *error)
{
    larder_patched *const patched = replay->patched;
    larder_pack *const pack = patched->newest;
    larder_digest_table_release(&patch->table);
    *patch = (larder_patch_replay){.first_placed = larder_placed_block_count(patched)};
    larder_buffer_append(&patched->holders, &pack, sizeof(larder_pack *));
    if (patched->holders.failed) {
        return LARDER_OUT_OF_MEMORY(error, pack->label);
    }
    (void)larder_pack_retain(pack);

    /* A folded patch lists all spellings. Any other adds some, and removes none. */
    patched->may_have_stale_spellings = !larder_pack_has(pack, LARDER_FEATURE_FOLDED);
    if (larder_pack_has(pack, LARDER_FEATURE_FOLDED)) {
        patched->maps[LARDER_SPELLINGS].size = 0;
        memcpy(patched->signature, pack->trailer.signature, sizeof patched->signature);
        if (patched->options.needs_digests) {
            patch->table = larder_digest_table_of(pack);
        }
    }
    larder_status status = larder_patched_add_blocks(patched, pack->index.block_count, error);
    for (int map = 0; map < LARDER_MAPS && status == LARDER_OK; map++) {
        status = larder_patched_add_pairs(patched, pack, (larder_map)map, error);
    }
    return status;
}

static const larder_placed_file *stored_older(const larder_replay *replay, uint64_t number)
{
    return number < replay->older_count && !larder_placed_file_is_loose(&replay->older[number])
               ? &replay->older[number]
               : NULL;
}

static bool follow_into_older(const larder_replay *replay, const larder_block *wanted,
                              larder_placed_block *placed)
{
    const larder_placed_file *const item = stored_older(replay, wanted->offset >> 32);
    const uint32_t nth = (uint32_t)wanted->offset;
    if (item == NULL || nth >= item->file.block_count ||
        larder_patched_block(replay->patched, item, nth, placed, NULL) != LARDER_OK) {
        return false;
    }
    placed->block.start = wanted->start;
    placed->is_kept = false;
    return placed->block.size == wanted->size && placed->block.hash == wanted->hash;
}

/* The placed blocks mirror the patch's table of blocks, so that copies go on sharing theirs. */
static bool take_carried(const larder_replay *replay, const larder_patch_replay *patch,
                         larder_placed_file *item)
{
    const larder_pack *const pack = replay->patched->newest;
    uint64_t size = 0;
    for (uint32_t nth = 0; nth < item->file.block_count; nth++) {
        const uint32_t number = item->file.first_block + nth;
        larder_block block;
        if (!larder_index_block(&pack->index, number, &block) || block.start != size) {
            return false;
        }
        larder_placed_block placed = {.block = block,
                                      .pack = pack,
                                      .number = number,
                                      .is_kept = block.codec == LARDER_CODEC_KEPT};
        if (block.codec == LARDER_CODEC_BASE && !follow_into_older(replay, &block, &placed)) {
            return false;
        }
        const uint8_t *const digest = larder_known_digest(pack, number, &block);
        if (digest != NULL) {
            placed.has_digest = true;
            memcpy(placed.digest, digest, sizeof placed.digest);
        }
        *larder_placed_block_numbered(replay->patched, patch->first_placed + number) = placed;
        size += block.size;
    }
    item->holding = LARDER_HELD_IN_BLOCKS;
    item->file.first_block += patch->first_placed;
    item->file.flags &= LARDER_FILE_LOOSE;
    return size == item->file.size;
}

static bool take_record(const larder_replay *replay, const larder_patch_replay *patch,
                        const larder_file *record, larder_placed_file *item)
{
    if ((record->flags & LARDER_FILE_CARRIED) != 0) {
        *item = (larder_placed_file){.file = *record};
        return take_carried(replay, patch, item);
    }
    const larder_placed_file *const twin = stored_older(replay, record->first_block);
    if (record->flags != 0 || twin == NULL ||
        !larder_hash_equal(&twin->file.content, &record->content)) {
        return false;
    }
    *item = *twin;
    item->file.path = record->path;
    item->file.path_length = record->path_length;
    return true;
}

static larder_status add_item(const larder_replay *replay, larder_patch_replay *patch,
                              larder_placed_file item, larder_error *error)
{
    if (patch->table.patch != NULL) {
        const larder_status status = larder_digest_table_read(
            &patch->table, larder_placed_file_count(&replay->patched->files), &item.digest, error);
        if (status != LARDER_OK) {
            return status;
        }
        item.has_digest = true;
    }
    return larder_patched_add(replay->patched, &item, 1, error);
}

larder_status larder_patch_replay_next(larder_replay *replay, larder_patch_replay *patch,
                                       larder_error *error)
{
    const larder_index *const index = &replay->patched->newest->index;
    const bool has_older = replay->passed < replay->older_count;
    if (patch->next_record == index->file_count) {
        replay->is_done = !has_older;
        return has_older ? add_item(replay, patch, replay->older[replay->passed++], error)
                         : LARDER_OK;
    }
    larder_file record;
    if (!larder_index_file(index, patch->next_record, &record)) {
        return larder_patched_damaged(replay->patched, error);
    }
    const int order = has_older ? strcmp(replay->older[replay->passed].file.path, record.path) : 1;
    if (order < 0) {
        return add_item(replay, patch, replay->older[replay->passed++], error);
    }
    replay->passed += order == 0;
    patch->next_record++;
    if ((record.flags & LARDER_FILE_REMOVED) != 0) {
        return LARDER_OK;
    }
    larder_placed_file item;
    return take_record(replay, patch, &record, &item)
               ? add_item(replay, patch, item, error)
               : larder_patched_damaged(replay->patched, error);
}
