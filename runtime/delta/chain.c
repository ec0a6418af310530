/* Leading a patched pack through its patches. */
#include "chain.h"

#include "../../common/hash.h"

larder_status larder_chain_open(larder_chain *chain, const larder_patched_options *options,
                                larder_pack *base, larder_error *error)
{
    *chain = (larder_chain){
        .older = {.allocator = options->packs.allocator},
        .replay = {.patched = &chain->patched, .older_count = base->index.file_count}};
    const larder_status status = larder_patched_open(&chain->patched, options, base, error);
    (void)larder_buffer_reserve(&chain->patched.files,
                                base->index.file_count * sizeof(larder_placed_file));
    return status;
}

void larder_chain_release(larder_chain *chain)
{
    larder_delta_replay_free(chain->delta);
    larder_digest_table_release(&chain->patch.table);
    larder_buffer_release(&chain->older);
    larder_patched_release(&chain->patched);
    *chain = (larder_chain){0};
}

static larder_status check_fit(const larder_patched *patched, const larder_pack *patch,
                               larder_error *error)
{
    if (!larder_pack_has(patch, LARDER_FEATURE_PATCH)) {
        return LARDER_FAIL(error, LARDER_INVALID_ARGUMENT, patch->label,
                           "it is a whole pack, not a patch");
    }
    if (!larder_patch_fits(patch, patched->newest)) {
        char wanted[LARDER_HASH_HEX_SIZE];
        char found[LARDER_HASH_HEX_SIZE];
        larder_hash_hex(&patch->index.base_id, wanted);
        larder_hash_hex(&patched->newest->index.id, found);
        return LARDER_FAIL(error, LARDER_WRONG_BASE, patch->label,
                           "it is a patch for another base: it needs the id %s, and %s gives %s",
                           wanted, patched->newest->label, found);
    }
    return larder_pack_prove(patch, patched->base, error);
}

larder_status larder_chain_add(larder_chain *chain, larder_pack *patch, larder_spool *spool,
                               larder_error *error)
{
    larder_patched *const patched = &chain->patched;
    const larder_status status = check_fit(patched, patch, error);
    if (status != LARDER_OK) {
        return status;
    }
    larder_pack_release(patched->newest);
    patched->newest = larder_pack_retain(patch);

    const larder_buffer spare = chain->older;
    chain->older = patched->files;
    patched->files = spare;
    patched->files.size = 0;
    (void)larder_buffer_reserve(&patched->files, chain->older.size);
    chain->replay = (larder_replay){.patched = patched,
                                    .older = chain->older.data,
                                    .older_count = larder_placed_file_count(&chain->older),
                                    .spool = spool};
    if (!larder_pack_has(patch, LARDER_FEATURE_DELTA)) {
        return larder_patch_replay_begin(&chain->replay, &chain->patch, error);
    }
    if (chain->delta == NULL) {
        chain->delta = larder_delta_replay_new(&chain->replay);
    }
    return chain->delta != NULL ? larder_delta_replay_begin(chain->delta, error)
                                : LARDER_OUT_OF_MEMORY(error, patch->label);
}

static larder_status list_base_file(larder_replay *replay, larder_error *error)
{
    replay->is_done = replay->passed == replay->older_count;
    if (replay->is_done) {
        return LARDER_OK;
    }
    larder_placed_file item = {.base_number = replay->passed++};
    if (!larder_index_file(&replay->patched->base->index, item.base_number, &item.file) ||
        (item.file.flags & ~(uint32_t)LARDER_FILE_LOOSE) != 0) {
        return larder_patched_damaged(replay->patched, error);
    }
    item.holding = larder_placed_file_is_loose(&item) ? LARDER_HELD_ON_DISK : LARDER_HELD_BY_BASE;
    return larder_patched_add(replay->patched, &item, 1, error);
}

larder_status larder_chain_turn(larder_chain *chain, larder_error *error)
{
    const larder_pack *const newest = chain->patched.newest;
    if (newest == chain->patched.base) {
        return list_base_file(&chain->replay, error);
    }
    return larder_pack_has(newest, LARDER_FEATURE_DELTA)
               ? larder_delta_replay_next(chain->delta, error)
               : larder_patch_replay_next(&chain->replay, &chain->patch, error);
}
