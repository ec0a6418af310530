/* It goes file by file, so that a message can name the one that is damaged. */
#include "verify.h"

#include "../../common/hash.h"
#include "../../common/memory.h"

static larder_status verify_block(larder_verifier *verifier, const larder_block_ref *ref,
                                  larder_error *error)
{
    const larder_status status = larder_block_read(ref, &verifier->decoder, verifier->block, error);
    if (status == LARDER_OK && ref->pack->settings.skip_checks &&
        larder_hash64(verifier->block, ref->block.size) != ref->block.hash) {
        return larder_block_damaged(ref, error);
    }
    return status;
}

/* `file` is a record of `holder`, which is the pack or its base. */
static larder_status verify_next_block(larder_verifier *verifier, const larder_pack *holder,
                                       const larder_file *file, larder_error *error)
{
    larder_block_ref ref = {
        .pack = holder, .number = file->first_block + verifier->next_block++, .path = file->path};
    if (!larder_index_block(&holder->index, ref.number, &ref.block)) {
        return larder_pack_damaged(holder, error);
    }
    if (holder == verifier->pack) {
        uint8_t *const seen = &verifier->seen[ref.number / 8];
        const uint8_t bit = (uint8_t)(1U << ref.number % 8);
        if ((*seen & bit) != 0 || (ref.block.codec == LARDER_CODEC_BASE && verifier->base == NULL &&
                                   larder_pack_has(holder, LARDER_FEATURE_PATCH))) {
            return LARDER_OK;
        }
        *seen |= bit;
    }
    if (ref.block.codec == LARDER_CODEC_BASE &&
        (verifier->base == NULL || !larder_block_follow(verifier->base, &ref))) {
        return larder_pack_damaged(holder, error);
    }
    return verify_block(verifier, &ref, error);
}

static larder_status begin_verifying(larder_verifier *verifier, larder_error *error)
{
    const larder_pack *const pack = verifier->pack;
    if (pack->settings.skip_checks &&
        larder_hash64(pack->stored_index, (size_t)pack->trailer.index_size) !=
            pack->trailer.index_hash) {
        return larder_pack_damaged(pack, error);
    }
    verifier->decoder.allocator = pack->settings.allocator;
    verifier->block = larder_allocate_zeroed(pack->settings.allocator,
                                             LARDER_MAX_BLOCK + pack->index.block_count / 8 + 1);
    if (verifier->block == NULL) {
        return LARDER_OUT_OF_MEMORY(error, pack->label);
    }
    verifier->seen = verifier->block + LARDER_MAX_BLOCK;
    return LARDER_OK;
}

larder_status larder_verifier_step(larder_verifier *verifier, larder_error *error)
{
    const larder_pack *holder = verifier->pack;
    if (verifier->block == NULL) {
        return begin_verifying(verifier, error);
    }
    verifier->is_done = verifier->next_file == holder->index.file_count;
    if (verifier->is_done) {
        return LARDER_OK;
    }
    larder_file file;
    bool is_sound = larder_index_file(&holder->index, verifier->next_file, &file);
    if (is_sound && verifier->base != NULL && file.flags == 0) {
        holder = verifier->base;
        is_sound = larder_index_file(&holder->index, file.first_block, &file);
    }
    if (!is_sound) {
        return larder_pack_damaged(verifier->pack, error);
    }
    const larder_status status = verifier->next_block < file.block_count
                                     ? verify_next_block(verifier, holder, &file, error)
                                     : LARDER_OK;
    if (verifier->next_block == file.block_count) {
        verifier->next_file++;
        verifier->next_block = 0;
    }
    return status;
}

void larder_verifier_release(larder_verifier *verifier)
{
    larder_release(verifier->decoder.allocator, verifier->block);
    larder_decoder_release(&verifier->decoder);
    verifier->block = NULL;
}

larder_status larder_pack_verify(const larder_pack *pack, const larder_pack *base,
                                 larder_error *error)
{
    larder_verifier verifier = {.pack = pack, .base = base};
    larder_status status = LARDER_OK;
    while (status == LARDER_OK && !verifier.is_done) {
        status = larder_verifier_step(&verifier, error);
    }
    larder_verifier_release(&verifier);
    return status;
}
