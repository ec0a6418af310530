/* A block that the base has whole, in whichever file, is one copy. Any other is matched against the
 * file's source. */
#include "delta_blocks.h"

#include "../../common/hash.h"

larder_status delta_blocks_open(delta_blocks *blocks, const patch_options *options,
                                const cli_versions *versions, delta_parts *parts,
                                larder_error *error)
{
    *blocks = (delta_blocks){.parts = parts,
                             .older = file_reader_open(versions->before.pack, options->old_root),
                             .newer = file_reader_open(versions->after.pack, options->root),
                             .matcher = {.reader = &blocks->older}};
    return cli_base_blocks_open(&blocks->base, &versions->before, error);
}

void delta_blocks_close(delta_blocks *blocks)
{
    cli_matcher_release(&blocks->matcher);
    cli_base_blocks_close(&blocks->base);
    file_reader_close(&blocks->older);
    file_reader_close(&blocks->newer);
}

static void put_copy(delta_blocks *self, const larder_file *from, cli_match match,
                     const larder_block *block)
{
    const bool switches = from != self->copied;
    delta_put_number(self->parts, switches ? cli_file_number(self->base.base, from) + 1U : 0);
    delta_put_number(self->parts, larder_zigzag(switches ? 0 : self->copied_to, match.offset));
    self->copied = from;
    self->copied_to = match.offset + match.size;
    const bool runs_to_an_end =
        self->copied_to == from->size || match.at + match.size == block->size;
    delta_put_number(self->parts, runs_to_an_end ? 0 : match.size);
}

static larder_status put_matches(delta_blocks *self, const larder_file *from,
                                 const cli_match *matches, size_t count, const larder_block *block,
                                 const uint8_t *bytes, larder_error *error)
{
    larder_status status = LARDER_OK;
    for (size_t i = 0, at = 0; at < block->size && status == LARDER_OK; i++) {
        const size_t end = i < count ? matches[i].at : block->size;
        delta_put_number(self->parts, end - at);
        status = delta_put_literals(self->parts, bytes + at, end - at, error);
        at = end;
        if (i < count) {
            put_copy(self, from, matches[i], block);
            at += matches[i].size;
        }
    }
    if (from == self->source && count > 0) {
        self->shift = matches[count - 1].offset - (block->start + matches[count - 1].at);
    }
    return status;
}

/* `from` stays NULL if the base lacks the block. */
static larder_status find_whole(delta_blocks *self, const larder_block *block, const uint8_t *bytes,
                                const larder_file **from, uint64_t *offset, larder_error *error)
{
    const compared_pack *const base = self->base.base;
    larder_block found = *block;
    larder_status status = cli_refer_to_base(&self->base, bytes, &found, error);
    if (status != LARDER_OK || found.codec != LARDER_CODEC_BASE) {
        return status;
    }
    /* Of equal blocks, the one in line is cheapest to name, and keeps the matcher on its track. */
    larder_block_ref ref;
    if (self->source != NULL &&
        larder_file_block_at(base->pack, self->source, block->start + self->shift, &ref, NULL) ==
            LARDER_OK &&
        ref.block.hash == block->hash && ref.block.size == block->size) {
        *from = self->source;
    } else {
        *from = &base->files[found.offset >> 32];
        status = larder_file_block(base->pack, *from, (uint32_t)found.offset, &ref, error);
    }
    *offset = ref.block.start;
    return status;
}

static larder_status put_block(void *user, const larder_block_ref *ref, uint8_t *bytes,
                               larder_error *error)
{
    delta_blocks *const self = user;
    const larder_block *const block = &ref->block;
    if (self->file->size - block->start >= LARDER_MAX_BLOCK) {
        delta_put_number(self->parts, block->size);
    }
    const larder_file *from = self->is_copy ? self->source : NULL;
    cli_match whole = {.offset = block->start, .size = block->size};
    larder_status status =
        from != NULL ? LARDER_OK : find_whole(self, block, bytes, &from, &whole.offset, error);
    if (status != LARDER_OK) {
        return status;
    }
    if (from != NULL || self->source == NULL) {
        return put_matches(self, from, &whole, from != NULL, block, bytes, error);
    }
    cli_matcher *const matcher = &self->matcher;
    status = cli_find_matches(matcher, self->source, block->start + self->shift, bytes, block->size,
                              error);
    return status == LARDER_OK ? put_matches(self, self->source, matcher->matches, matcher->count,
                                             block, bytes, error)
                               : status;
}

larder_status delta_put_blocks(delta_blocks *blocks, const larder_file *file,
                               const larder_file *source, larder_error *error)
{
    blocks->file = file;
    blocks->source = blocks->copied = source;
    blocks->is_copy = source != NULL && larder_hash_equal(&source->content, &file->content);
    blocks->shift = blocks->copied_to = 0;
    larder_error ignored;
    if (source != NULL && cli_is_loose(source) && !blocks->is_copy &&
        file_reader_each_block(&blocks->older, source, NULL, NULL, &ignored) != LARDER_OK) {
        blocks->first_absent = blocks->absent_count++ == 0 ? source->path : blocks->first_absent;
        blocks->source = NULL;
    }
    return file_reader_each_block(&blocks->newer, file, put_block, blocks, error);
}
