/* One merge of the patched pack's files with the base's gives the patch's records. Its blocks are
 * raw, since a game has no compressor. Where a key is trusted, the same pass gathers the digest of
 * every file, so that the patch can be checked against the release's signature at each mount. */
#include "folded.h"

#include "../../common/format/joined.h"
#include "../../common/hash.h"
#include "spellings.h"

larder_folded larder_folded_begin(larder_patched *patched, larder_spool *output)
{
    const larder_buffer empty = {.allocator = patched->options.packs.allocator};
    return (larder_folded){.patched = patched,
                           .output = output,
                           .records = empty,
                           .blocks = empty,
                           .block_digests = empty,
                           .file_digests = empty};
}

void larder_folded_release(larder_folded *folded)
{
    larder_buffer_release(&folded->records);
    larder_buffer_release(&folded->blocks);
    larder_buffer_release(&folded->block_digests);
    larder_buffer_release(&folded->file_digests);
}

static uint32_t block_count(const larder_folded *folded)
{
    return (uint32_t)(folded->blocks.size / sizeof(larder_block));
}

/* ---- Blocks ---------------------------------------------------------------------------------- */

static larder_status find_digest(larder_patched *patched, larder_placed_block *placed,
                                 const char *path, larder_error *error)
{
    if (placed->has_digest) {
        return LARDER_OK;
    }
    placed->has_digest = true;
    const uint8_t *bytes = placed->pack != NULL
                               ? larder_known_digest(placed->pack, placed->number, &placed->block)
                               : NULL;
    if (bytes != NULL) {
        memcpy(placed->digest, bytes, sizeof placed->digest);
        return LARDER_OK;
    }
    const larder_status status = larder_patched_load(patched, placed, path, &bytes, error);
    if (status == LARDER_OK) {
        patched->options.packs.keyring->digest(bytes, placed->block.size, placed->digest);
    }
    return status;
}

static void record_block(larder_folded *folded, larder_placed_block *placed)
{
    larder_block block = placed->block;
    if (placed->pack != NULL) {
        block.codec = LARDER_CODEC_BASE;
        block.offset = placed->base_place;
        block.stored_size = 0;
    } else {
        block.codec = placed->is_kept ? LARDER_CODEC_KEPT : LARDER_CODEC_RAW;
    }
    larder_buffer_append(&folded->blocks, &block, sizeof block);
    larder_buffer_append(&folded->block_digests, placed->digest, sizeof placed->digest);
    placed->record = block_count(folded);
}

static larder_status carry_placed(larder_folded *folded, larder_placed_block *placed,
                                  const char *path, larder_error *error)
{
    larder_patched *const patched = folded->patched;
    larder_status status = LARDER_OK;
    if (placed->pack != patched->base && placed->spool != folded->output) {
        const uint8_t *bytes;
        status = larder_patched_load(patched, placed, path, &bytes, error);
        if (status == LARDER_OK) {
            status = larder_patched_store(patched, placed, bytes, folded->output, error);
        }
    }
    record_block(folded, placed);
    return status;
}

/* ---- Files ----------------------------------------------------------------------------------- */

/* Whether the base's file at the same path serves. A loose file that a patch has carried stays
 * carried, since a base that was downloaded has no loose files beside it. */
static bool is_unchanged(const larder_patched *patched, const larder_placed_file *item,
                         const larder_placed_file *in_base)
{
    if (larder_placed_file_is_loose(item)) {
        return item->holding == LARDER_HELD_ON_DISK;
    }
    return !larder_placed_file_is_loose(in_base) &&
           larder_hash_equal(&item->file.content, &in_base->file.content) &&
           (item->holding == LARDER_HELD_BY_BASE || !larder_placed_file_is_kept(patched, item) ||
            larder_placed_file_is_kept(patched, in_base));
}

static bool lacks_digest(const larder_patched *patched, const larder_placed_file *item)
{
    return patched->options.needs_digests && !item->has_digest &&
           !larder_placed_file_is_loose(item);
}

static larder_status visit_placed(larder_folded *folded, const larder_placed_file *item,
                                  bool is_carried, larder_error *error)
{
    larder_patched *const patched = folded->patched;
    const uint32_t nth = folded->next_placed++;
    larder_placed_block placed;
    larder_status status = larder_patched_block(patched, item, nth, &placed, error);
    if (status == LARDER_OK && patched->options.needs_digests) {
        status = find_digest(patched, &placed, item->file.path, error);
        larder_file_digest_add(&folded->digest, &placed.block, placed.digest,
                               patched->options.packs.keyring->digest);
    }
    /* A copy of an earlier file has that one's placed blocks, and shares its records. */
    if (status == LARDER_OK && is_carried && placed.record == 0) {
        status = carry_placed(folded, &placed, item->file.path, error);
        *larder_placed_block_numbered(patched, item->file.first_block + nth) = placed;
    }
    return status;
}

static void record_item(larder_folded *folded, const larder_placed_file *item)
{
    larder_file record = item->file;
    record.data_hint = 0;
    if (item->holding == LARDER_HELD_BY_BASE) {
        record.first_block = item->base_number;
        record.block_count = 0;
    } else {
        record.flags |= LARDER_FILE_CARRIED;
        record.first_block =
            record.block_count > 0
                ? larder_placed_block_numbered(folded->patched, record.first_block)->record - 1
                : 0;
    }
    larder_buffer_append(&folded->records, &record, sizeof record);
}

static void end_item(larder_folded *folded, const larder_placed_file *item)
{
    if (folded->patched->options.needs_digests) {
        larder_buffer_append(&folded->file_digests,
                             lacks_digest(folded->patched, item) ? &folded->digest : &item->digest,
                             sizeof item->digest);
    }
    folded->digest = (larder_file_digest){{0}};
    folded->next_placed = 0;
    folded->next_item++;
}

static larder_status merge_next(larder_folded *folded, larder_error *error)
{
    const larder_patched *const patched = folded->patched;
    larder_placed_file in_base = {.holding = LARDER_HELD_BY_BASE};
    const bool has_base = folded->next_in_base < patched->base->index.file_count;
    if (has_base &&
        !larder_index_file(&patched->base->index, folded->next_in_base, &in_base.file)) {
        return larder_pack_damaged(patched->base, error);
    }
    const larder_placed_file *const item =
        folded->next_item < larder_placed_file_count(&patched->files)
            ? (const larder_placed_file *)patched->files.data + folded->next_item
            : NULL;
    const int order = item == NULL ? -1 : has_base ? strcmp(in_base.file.path, item->file.path) : 1;
    if (order < 0) {
        const larder_file removed = {.path = in_base.file.path,
                                     .path_length = in_base.file.path_length,
                                     .flags = LARDER_FILE_REMOVED};
        larder_buffer_append(&folded->records, &removed, sizeof removed);
        folded->next_in_base++;
        return LARDER_OK;
    }
    const bool differs = order > 0 || !is_unchanged(patched, item, &in_base);
    const bool is_carried = differs && item->holding == LARDER_HELD_IN_BLOCKS;
    if ((is_carried || lacks_digest(patched, item)) &&
        folded->next_placed < item->file.block_count) {
        return visit_placed(folded, item, is_carried, error);
    }
    if (differs) {
        record_item(folded, item);
    }
    end_item(folded, item);
    folded->next_in_base += order == 0;
    return LARDER_OK;
}

static larder_status write_table_part(larder_folded *folded, larder_error *error)
{
    const uint8_t *const bytes = (const uint8_t *)folded->file_digests.data + folded->table_written;
    const size_t size =
        larder_least(folded->file_digests.size - folded->table_written, LARDER_MAX_BLOCK);
    larder_placed_block placed = {.block = {.start = folded->table_written,
                                            .hash = larder_hash64(bytes, size),
                                            .size = (uint32_t)size}};
    folded->patched->options.packs.keyring->digest(bytes, size, placed.digest);
    folded->table_written += size;
    const larder_status status =
        larder_patched_store(folded->patched, &placed, bytes, folded->output, error);
    record_block(folded, &placed);
    return status;
}

/* ---- The index ------------------------------------------------------------------------------- */

static larder_status build_index(const larder_folded *folded, uint8_t **bytes, size_t *size,
                                 larder_error *error)
{
    static const uint8_t no_digests[1] = {0}; /* NULL would say that the patch is not signed */
    const larder_patched *const patched = folded->patched;
    const char *rules[LARDER_RULE_KINDS][LARDER_MOST_RULES];
    larder_index_plan plan = larder_patched_plan(patched, rules);
    plan.files = folded->records.data;
    plan.file_count = folded->records.size / sizeof(larder_file);
    plan.blocks = folded->blocks.data;
    plan.block_count = block_count(folded);
    plan.is_patch = true;
    plan.base_id = patched->base->index.id;
    plan.patched_id = patched->newest->index.id;
    if (patched->options.needs_digests) {
        plan.digests = plan.block_count > 0 ? folded->block_digests.data : no_digests;
    }
    return larder_index_build(&plan, patched->options.packs.allocator, patched->newest->label,
                              bytes, size, error);
}

static larder_status write_ending(larder_folded *folded, const uint8_t *index, size_t size,
                                  larder_error *error)
{
    const larder_patched *const patched = folded->patched;
    larder_status status = larder_spool_align(folded->output, LARDER_INDEX_ALIGNMENT, error);
    larder_trailer trailer = {.index_offset = larder_spool_size(folded->output),
                              .index_size = size,
                              .index_hash = larder_hash64(index, size),
                              .features =
                                  LARDER_FEATURE_PATCH | LARDER_FEATURE_FOLDED |
                                  (patched->newest->trailer.features & LARDER_FEATURE_ENCRYPTED)};
    if (patched->options.needs_digests) {
        trailer.features |= LARDER_FEATURE_SIGNED;
        memcpy(trailer.signature, patched->signature, sizeof trailer.signature);
    }
    uint8_t ending[LARDER_TRAILER_SIZE + LARDER_ZIP_END_SIZE] = {0};
    larder_trailer_encode(&trailer, ending);
    memcpy(ending + LARDER_TRAILER_SIZE, LARDER_ZIP_END_MAGIC, sizeof LARDER_ZIP_END_MAGIC);
    if (status == LARDER_OK) {
        status = larder_spool_write(folded->output, index, size, error);
    }
    return status == LARDER_OK ? larder_spool_write(folded->output, ending, sizeof ending, error)
                               : status;
}

static larder_status write_index(larder_folded *folded, larder_error *error)
{
    const larder_pack *const newest = folded->patched->newest;
    const larder_allocator *const allocator = newest->settings.allocator;
    uint8_t *index = NULL;
    size_t size = 0;
    larder_status status = build_index(folded, &index, &size, error);
    if (status == LARDER_OK && larder_pack_has(newest, LARDER_FEATURE_ENCRYPTED)) {
        uint8_t *const sealed = larder_allocate(allocator, size + LARDER_CIPHER_OVERHEAD);
        if (sealed != NULL) {
            newest->settings.keyring->encrypt(newest->settings.keyring, index, size, sealed);
        }
        larder_release(allocator, index);
        index = sealed;
        size += LARDER_CIPHER_OVERHEAD;
        status = sealed != NULL ? LARDER_OK : LARDER_OUT_OF_MEMORY(error, newest->label);
    }
    if (status == LARDER_OK) {
        status = write_ending(folded, index, size, error);
    }
    larder_release(allocator, index);
    return status;
}

/* ---- Checking the result --------------------------------------------------------------------- */

static larder_status read_output(void *spool, uint64_t offset, void *buffer, size_t size)
{
    return larder_spool_read(spool, offset, buffer, size, NULL);
}

static void add_to_hash(void *hasher, const void *bytes, size_t size)
{
    larder_hasher_add(hasher, bytes, size);
}

static bool gives_its_id(const larder_pack *base, const larder_pack *patch)
{
    larder_hasher hasher;
    larder_hasher_begin(&hasher);
    const larder_byte_sink sink = {add_to_hash, &hasher};
    const bool is_sound =
        larder_joined_list(&(larder_joined){.base = &base->index, .patch = &patch->index}, &sink);
    const larder_hash id = larder_hasher_end(&hasher);
    return is_sound && larder_hash_equal(&id, &patch->index.id);
}

/* The patch is opened as a mount would open it. */
static larder_status check_output(const larder_folded *folded, larder_error *error)
{
    const larder_patched *const patched = folded->patched;
    const larder_reader reader = {
        .size = larder_spool_size(folded->output), .read = read_output, .user = folded->output};
    const larder_source source = larder_source_of_reader(&reader);
    larder_pack *patch;
    larder_status status = larder_pack_open_unproven(&source, patched->newest->label,
                                                     &patched->options.packs, &patch, error);
    if (status == LARDER_OK && !gives_its_id(patched->base, patch)) {
        status = larder_patched_misses_id(patched, error);
    }
    if (status == LARDER_OK) {
        status = larder_pack_prove(patch, patched->base, error);
    }
    larder_pack_release(patch);
    return status;
}

larder_status larder_folded_turn(larder_folded *folded, larder_error *error)
{
    larder_patched *const patched = folded->patched;
    if (folded->records.failed || folded->blocks.failed || folded->block_digests.failed ||
        folded->file_digests.failed) {
        return LARDER_OUT_OF_MEMORY(error, folded->output->label);
    }
    if (folded->next_item < larder_placed_file_count(&patched->files) ||
        folded->next_in_base < patched->base->index.file_count) {
        return merge_next(folded, error);
    }
    if (folded->table_written < folded->file_digests.size) {
        return write_table_part(folded, error);
    }
    larder_status status = larder_settle_spellings(patched, error);
    if (status == LARDER_OK) {
        status = write_index(folded, error);
    }
    if (status == LARDER_OK) {
        status = check_output(folded, error);
    }
    folded->is_done = status == LARDER_OK;
    return status;
}
