/* The pack format's constants and its trailer. docs/internals/format.md specifies the bytes.
 *
 * A pack is a zip of two stored members. The first holds the blocks. The second holds the index and
 * ends with the trailer, which a reader finds from the end of the file. */
#ifndef LARDER_COMMON_FORMAT_FORMAT_H
#define LARDER_COMMON_FORMAT_FORMAT_H

#include <larder/larder.h>

#define LARDER_DATA_MEMBER "larder.data"
#define LARDER_INDEX_MEMBER "larder.index"
#define LARDER_ZIP_END_MAGIC "PK\5\6"

enum {
    LARDER_FORMAT_VERSION = 1,
    LARDER_MAX_FILES = 4000000,
    LARDER_MAX_BLOCK = 256 * 1024, /* decoded bytes */
    LARDER_STORE_ALIGNMENT = 16,   /* of a file kept raw on request, from the pack's start */
    LARDER_INDEX_ALIGNMENT = 64,   /* likewise; it only makes lookups faster */

    LARDER_TRAILER_SIZE = 176,
    LARDER_TAIL_SIZE = 1024, /* the trailer lies within this many bytes of the end */
    LARDER_ZIP_END_SIZE = 22,

    LARDER_DIGEST_SIZE = 32,    /* BLAKE2b-256 */
    LARDER_SIGNATURE_SIZE = 64, /* Ed25519 */
    LARDER_SIGNED_SIZE = 96 + LARDER_DIGEST_SIZE,
    LARDER_NONCE_SIZE = 24,
    LARDER_CIPHER_OVERHEAD =
        LARDER_NONCE_SIZE + 16 /* XChaCha20-Poly1305: a nonce before, a tag after */
};

typedef enum larder_feature {
    LARDER_FEATURE_PATCH = 1,
    LARDER_FEATURE_SIGNED = 2,
    LARDER_FEATURE_ENCRYPTED = 4,
    LARDER_FEATURE_DELTA = 8,  /* a patch that is folded, not mounted; see delta.h */
    LARDER_FEATURE_FOLDED = 16 /* a patch that a device made of others; it is no zip */
} larder_feature;

typedef struct larder_trailer {
    uint64_t index_offset; /* from the pack's start; the trailer follows the index at once */
    uint64_t index_size;   /* as stored, so encrypted if the pack is */
    uint64_t index_hash;   /* likewise */
    unsigned features;
    uint8_t signature[LARDER_SIGNATURE_SIZE];
} larder_trailer;

void larder_trailer_encode(const larder_trailer *trailer, uint8_t bytes[LARDER_TRAILER_SIZE]);
/* What is signed: the trailer up to its signature, then the digest of the stored index. */
void larder_trailer_signed_bytes(const larder_trailer *trailer,
                                 const uint8_t index_digest[LARDER_DIGEST_SIZE],
                                 uint8_t bytes[LARDER_SIGNED_SIZE]);
/* Finds the trailer in a pack's last bytes. LARDER_NOT_A_PACK, undescribed, if there is none. */
larder_status larder_trailer_find(const uint8_t *tail, size_t tail_size, uint64_t pack_size,
                                  const char *label, larder_trailer *trailer, larder_error *error);

enum { LARDER_HEAD_SIZE = 30 + sizeof LARDER_DATA_MEMBER - 1 };

/* Whether a file's first bytes, LARDER_HEAD_SIZE or all it has, are those of a pack. */
bool larder_starts_like_pack(const uint8_t *head, size_t size);
bool larder_ends_like_zip(const uint8_t *tail, size_t size);

#endif
