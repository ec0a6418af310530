/* One open pack or patch: its checked index, and its blocks. It never changes once open, so any
 * number of threads may read it, each with a decoder of its own. */
#ifndef LARDER_RUNTIME_STORAGE_PACK_H
#define LARDER_RUNTIME_STORAGE_PACK_H

#include "../../common/atomic.h"
#include "../../common/error.h"
#include "../../common/format/index.h"
#include "source.h"

typedef struct larder_pack_settings {
    const larder_allocator *allocator; /* must outlive the pack, as must the keyring */
    const larder_keyring *keyring;     /* may be NULL */
    bool skip_checks;                  /* ignored once a key is trusted or used */
} larder_pack_settings;

typedef struct larder_pack {
    larder_index index;
    larder_trailer trailer;
    larder_source source;
    larder_pack_settings settings;
    bool check_digests;
    const uint8_t *stored_index;
    uint8_t *index_copy; /* the allocation that holds it, unless it is used in place */
    larder_counter references;
    larder_os_mutex view_lock;
    larder_os_mapping view_mapping; /* made for the first view; no read goes through it */
    char *label;
} larder_pack;

/* Takes the source over, and closes it on failure. Unless the source is in memory, the index is
 * copied, and its hashes then tell any block that is no longer what it was. */
larder_status larder_pack_open(const larder_source *source, const char *label,
                               const larder_pack_settings *settings, larder_pack **pack,
                               larder_error *error);
/* The same in two steps, for a caller that can find a patch's base. The signature of a folded patch
 * is checked by the second, so use nothing of it but its base's id before that. */
larder_status larder_pack_open_unproven(const larder_source *source, const char *label,
                                        const larder_pack_settings *settings, larder_pack **pack,
                                        larder_error *error);
larder_status larder_pack_prove(const larder_pack *pack, const larder_pack *base,
                                larder_error *error);
larder_pack *larder_pack_retain(larder_pack *pack);
void larder_pack_release(larder_pack *pack); /* NULL is fine */

/* The whole pack as it lies in memory, for views. NULL if it is not there and cannot be mapped. */
const uint8_t *larder_pack_view(const larder_pack *pack);

static inline bool larder_pack_has(const larder_pack *pack, larder_feature feature)
{
    return (pack->trailer.features & feature) != 0;
}

/* Whether the patch was made for the version that `pack` is or gives. That may be NULL. */
bool larder_patch_fits(const larder_pack *patch, const larder_pack *pack);

static inline larder_status larder_pack_damaged(const larder_pack *pack, larder_error *error)
{
    larder_source_mark_damaged(&pack->source);
    return LARDER_FAIL(error, LARDER_DAMAGED, pack->label, "its index is damaged");
}

/* Working memory for reading blocks, allocated on first need. Starts as {.allocator = ...}. */
typedef struct larder_decoder {
    const larder_allocator *allocator;
    void *zstd_memory;
    struct ZSTD_DCtx_s *zstd;
    uint8_t *stored;
    uint8_t *plain;
    uint8_t *literals;
} larder_decoder;

void larder_decoder_release(larder_decoder *decoder);

/* A block to read. It is not of LARDER_CODEC_BASE. */
typedef struct larder_block_ref {
    const larder_pack *pack;
    uint32_t number;
    larder_block block;
    const char *path; /* of its file, for messages */
} larder_block_ref;

/* A file's nth block, and the one that holds the byte at `position`. In a patch, either may still
 * have to be followed into the base. */
larder_status larder_file_block(const larder_pack *pack, const larder_file *file, uint32_t nth,
                                larder_block_ref *ref, larder_error *error);
larder_status larder_file_block_at(const larder_pack *pack, const larder_file *file,
                                   uint64_t position, larder_block_ref *ref, larder_error *error);

larder_status larder_block_damaged(const larder_block_ref *ref, larder_error *error);
/* Turns a reference to a LARDER_CODEC_BASE block into one to the base's. False if that is not it.
 */
bool larder_block_follow(const larder_pack *base, larder_block_ref *ref);

/* Lends a block's stored bytes, decrypted but still compressed, until the decoder's next use. Its
 * digest is checked, but not its hash. */
larder_status larder_block_read_stored(const larder_block_ref *ref, larder_decoder *decoder,
                                       const uint8_t **data, size_t *size, larder_error *error);
/* Reads, checks and decodes a block into `block.size` bytes. A plain one needs no decoder. */
larder_status larder_block_read(const larder_block_ref *ref, larder_decoder *decoder, uint8_t *out,
                                larder_error *error);
/* The same for stored bytes that the caller has read into memory of its own, which for a plain
 * block may be `out` itself. */
larder_status larder_block_decode(const larder_block_ref *ref, const uint8_t *stored,
                                  larder_decoder *decoder, uint8_t *out, larder_error *error);

/* Whether it has stored bytes, and they lie inside the pack. */
bool larder_block_lies_in_pack(const larder_block_ref *ref);
/* Whether the block's stored bytes are the file's own, and lie inside the pack. */
bool larder_block_is_plain(const larder_block_ref *ref);
/* Whether it is plain, in memory, and free of a signature: signed bytes are copied before they are
 * checked, so that they cannot change afterwards. */
bool larder_block_may_be_lent(const larder_block_ref *ref);
/* Checks a plain block of a pack that is in memory, and lends it for the pack's lifetime. */
larder_status larder_block_view(const larder_block_ref *ref, const uint8_t **data,
                                larder_error *error);

#endif
