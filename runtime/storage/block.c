/* Reading one block of a pack: get its bytes, check its digest, decrypt, decompress, check its
 * hash. */
#include "pack.h"

#include "../../common/compiler.h"
#include "../../common/format/keyring.h"
#include "../../common/format/lz.h"
#include "../../common/hash.h"
#include "../../common/memory.h"

#include <string.h>

#define ZSTD_STATIC_LINKING_ONLY /* for a decoder in memory that we allocate */
#include <zstd.h>

enum { SCRATCH_SIZE = LARDER_MAX_BLOCK + LARDER_CIPHER_OVERHEAD };

void larder_decoder_release(larder_decoder *decoder)
{
    larder_release(decoder->allocator, decoder->zstd_memory);
    larder_release(decoder->allocator, decoder->stored);
    larder_release(decoder->allocator, decoder->plain);
    larder_release(decoder->allocator, decoder->literals);
    *decoder = (larder_decoder){.allocator = decoder->allocator};
}

static bool ready_scratch(const larder_decoder *decoder, uint8_t **scratch)
{
    if (*scratch == NULL) {
        *scratch = larder_allocate(decoder->allocator, SCRATCH_SIZE);
    }
    return *scratch != NULL;
}

static bool ready_zstd(larder_decoder *decoder)
{
    if (decoder->zstd_memory == NULL) {
        const size_t size = ZSTD_estimateDCtxSize();
        decoder->zstd_memory = larder_allocate(decoder->allocator, size);
        if (decoder->zstd_memory != NULL) {
            decoder->zstd = ZSTD_initStaticDCtx(decoder->zstd_memory, size);
        }
    }
    return decoder->zstd != NULL;
}

larder_status larder_file_block(const larder_pack *pack, const larder_file *file, uint32_t nth,
                                larder_block_ref *ref, larder_error *error)
{
    ref->pack = pack;
    ref->number = file->first_block + nth;
    ref->path = file->path;
    const bool sound = larder_index_block(&pack->index, ref->number, &ref->block) &&
                       ref->block.start <= file->size &&
                       ref->block.size <= file->size - ref->block.start;
    return sound ? LARDER_OK : larder_pack_damaged(pack, error);
}

larder_status larder_file_block_at(const larder_pack *pack, const larder_file *file,
                                   uint64_t position, larder_block_ref *ref, larder_error *error)
{
    for (uint32_t first = 0, end = file->block_count; first < end;) {
        const uint32_t middle = first + (end - first) / 2;
        const larder_status status = larder_file_block(pack, file, middle, ref, error);
        if (status != LARDER_OK || position - ref->block.start < ref->block.size) {
            return status;
        }
        if (position < ref->block.start) {
            end = middle;
        } else {
            first = middle + 1;
        }
    }
    return larder_pack_damaged(pack, error);
}

larder_status larder_block_damaged(const larder_block_ref *ref, larder_error *error)
{
    larder_source_mark_damaged(&ref->pack->source);
    return LARDER_FAIL(error, LARDER_DAMAGED, ref->pack->label,
                       "the data of %s is damaged, at offset %llu%s", ref->path,
                       (unsigned long long)ref->block.offset,
                       larder_source_was_written(&ref->pack->source)
                           ? "; the file has been written over, so mount it again"
                           : "");
}

bool larder_block_lies_in_pack(const larder_block_ref *ref)
{
    const uint64_t end = ref->pack->trailer.index_offset;
    return ref->block.codec != LARDER_CODEC_BASE && ref->block.offset <= end &&
           ref->block.stored_size <= end - ref->block.offset;
}

bool larder_block_follow(const larder_pack *base, larder_block_ref *ref)
{
    const larder_block wanted = ref->block;
    const uint32_t nth = (uint32_t)wanted.offset;
    larder_file file;
    if (!larder_index_file(&base->index, (uint32_t)(wanted.offset >> 32), &file) ||
        nth >= file.block_count) {
        return false;
    }
    ref->pack = base;
    ref->number = file.first_block + nth;
    if (!larder_index_block(&base->index, ref->number, &ref->block)) {
        return false;
    }
    ref->block.start = wanted.start;
    return ref->block.size == wanted.size && ref->block.hash == wanted.hash;
}

static larder_status check_digest(const larder_block_ref *ref, const uint8_t *data, size_t size,
                                  larder_error *error)
{
    const larder_pack *const pack = ref->pack;
    if (!pack->check_digests) {
        return LARDER_OK;
    }
    uint8_t digest[LARDER_DIGEST_SIZE];
    pack->settings.keyring->digest(data, size, digest);
    if (pack->index.digests == NULL ||
        memcmp(digest, pack->index.digests + ref->number * sizeof digest, sizeof digest) != 0) {
        larder_source_mark_damaged(&pack->source);
        return LARDER_FAIL(error, LARDER_UNTRUSTED, pack->label,
                           "the data of %s is not what was signed", ref->path);
    }
    return LARDER_OK;
}

static larder_status check_hash(const larder_block_ref *ref, const uint8_t *decoded,
                                larder_error *error)
{
    const bool sound = ref->pack->settings.skip_checks ||
                       larder_hash64(decoded, ref->block.size) == ref->block.hash;
    return sound ? LARDER_OK : larder_block_damaged(ref, error);
}

static larder_status check_plain(const larder_block_ref *ref, const uint8_t *data,
                                 larder_error *error)
{
    const larder_status status = check_digest(ref, data, ref->block.size, error);
    return status == LARDER_OK ? check_hash(ref, data, error) : status;
}

static larder_status get_stored(const larder_block_ref *ref, larder_decoder *decoder,
                                const uint8_t **data, larder_error *error)
{
    const larder_pack *const pack = ref->pack;
    if (!larder_block_lies_in_pack(ref)) {
        return larder_pack_damaged(pack, error);
    }
    /* Signed bytes are copied first, so that what is used is what was checked. */
    if (pack->source.memory != NULL && !pack->check_digests) {
        *data = pack->source.memory + ref->block.offset;
        return LARDER_OK;
    }
    if (!ready_scratch(decoder, &decoder->stored)) {
        return LARDER_OUT_OF_MEMORY(error, ref->path);
    }
    *data = decoder->stored;
    return larder_source_read(&pack->source, pack->label, ref->block.offset, decoder->stored,
                              ref->block.stored_size, error);
}

/* Checks the digest of the stored bytes at `*data`, and decrypts them. A folded patch's digests are
 * of the decrypted bytes, since one signature serves under any key. */
static larder_status unseal_stored(const larder_block_ref *ref, larder_decoder *decoder,
                                   const uint8_t **data, size_t *size, larder_error *error)
{
    *size = ref->block.stored_size;
    if (!larder_pack_has(ref->pack, LARDER_FEATURE_ENCRYPTED)) {
        return check_digest(ref, *data, *size, error);
    }
    const bool is_folded = larder_pack_has(ref->pack, LARDER_FEATURE_FOLDED);
    const larder_status status = is_folded ? LARDER_OK : check_digest(ref, *data, *size, error);
    if (status != LARDER_OK) {
        return status;
    }
    if (!ready_scratch(decoder, &decoder->plain)) {
        return LARDER_OUT_OF_MEMORY(error, ref->path);
    }
    const larder_keyring *const keyring = ref->pack->settings.keyring;
    if (*size < LARDER_CIPHER_OVERHEAD ||
        !keyring->decrypt(keyring, *data, *size, decoder->plain)) {
        return larder_block_damaged(ref, error);
    }
    *data = decoder->plain;
    *size -= LARDER_CIPHER_OVERHEAD;
    return is_folded ? check_digest(ref, *data, *size, error) : LARDER_OK;
}

larder_status larder_block_read_stored(const larder_block_ref *ref, larder_decoder *decoder,
                                       const uint8_t **data, size_t *size, larder_error *error)
{
    const larder_status status = get_stored(ref, decoder, data, error);
    return status == LARDER_OK ? unseal_stored(ref, decoder, data, size, error) : status;
}

bool larder_block_is_plain(const larder_block_ref *ref)
{
    return !larder_is_compressed(ref->block.codec) && ref->block.stored_size == ref->block.size &&
           !larder_pack_has(ref->pack, LARDER_FEATURE_ENCRYPTED) && larder_block_lies_in_pack(ref);
}

bool larder_block_may_be_lent(const larder_block_ref *ref)
{
    return ref->pack->source.memory != NULL && !ref->pack->check_digests &&
           larder_block_is_plain(ref);
}

larder_status larder_block_view(const larder_block_ref *ref, const uint8_t **data,
                                larder_error *error)
{
    *data = ref->pack->source.memory + ref->block.offset;
    return check_plain(ref, *data, error);
}

/* These give LARDER_NO_MEMORY or LARDER_DAMAGED without describing it. */
static larder_status decode_zstd(larder_decoder *decoder, const uint8_t *data, size_t *size,
                                 uint8_t *out, size_t capacity)
{
    if (!ready_zstd(decoder)) {
        return LARDER_NO_MEMORY;
    }
    larder_prefetch_range(data, *size); /* zstd reads backwards, and at several places at once */
    *size = ZSTD_decompressDCtx(decoder->zstd, out, capacity, data, *size);
    return *size <= capacity ? LARDER_OK : LARDER_DAMAGED;
}

static larder_status decode_lz(larder_decoder *decoder, const uint8_t *data, size_t size,
                               uint8_t *out, size_t out_size)
{
    larder_lz_parts parts;
    if (!larder_lz_split(data, size, &parts)) {
        return LARDER_DAMAGED;
    }
    larder_prefetch_range(parts.records, parts.records_size < LARDER_READ_AHEAD
                                             ? parts.records_size
                                             : LARDER_READ_AHEAD);
    if (parts.literals_are_zstd) {
        const larder_status status =
            ready_scratch(decoder, &decoder->literals)
                ? decode_zstd(decoder, parts.literals, &parts.literals_size, decoder->literals,
                              SCRATCH_SIZE)
                : LARDER_NO_MEMORY;
        if (status != LARDER_OK) {
            return status;
        }
        parts.literals = decoder->literals;
    }
    return larder_lz_decode(&parts, out, out_size) ? LARDER_OK : LARDER_DAMAGED;
}

static larder_status decode(const larder_block *block, larder_decoder *decoder, const uint8_t *data,
                            size_t size, uint8_t *out)
{
    larder_status status = LARDER_OK;
    if (block->codec == LARDER_CODEC_LZ) {
        return decode_lz(decoder, data, size, out, block->size);
    }
    if (block->codec == LARDER_CODEC_ZSTD) {
        status = decode_zstd(decoder, data, &size, out, block->size);
    } else if (size == block->size) {
        memcpy(out, data, size);
    }
    return status == LARDER_OK && size != block->size ? LARDER_DAMAGED : status;
}

static larder_status read_plain(const larder_block_ref *ref, uint8_t *out, larder_error *error)
{
    const larder_pack *const pack = ref->pack;
    const larder_status status = larder_source_read(&pack->source, pack->label, ref->block.offset,
                                                    out, ref->block.size, error);
    return status == LARDER_OK ? check_plain(ref, out, error) : status;
}

larder_status larder_block_decode(const larder_block_ref *ref, const uint8_t *stored,
                                  larder_decoder *decoder, uint8_t *out, larder_error *error)
{
    if (larder_block_is_plain(ref)) {
        if (stored != out) {
            memcpy(out, stored, ref->block.size);
        }
        return check_plain(ref, out, error);
    }
    size_t size;
    larder_status status = unseal_stored(ref, decoder, &stored, &size, error);
    if (status != LARDER_OK) {
        return status;
    }
    status = decode(&ref->block, decoder, stored, size, out);
    if (status == LARDER_NO_MEMORY) {
        return LARDER_OUT_OF_MEMORY(error, ref->path);
    }
    return status == LARDER_OK ? check_hash(ref, out, error) : larder_block_damaged(ref, error);
}

larder_status larder_block_read(const larder_block_ref *ref, larder_decoder *decoder, uint8_t *out,
                                larder_error *error)
{
    if (larder_block_is_plain(ref)) {
        return read_plain(ref, out, error);
    }
    const uint8_t *stored = NULL;
    const larder_status status = get_stored(ref, decoder, &stored, error);
    return status == LARDER_OK ? larder_block_decode(ref, stored, decoder, out, error) : status;
}
