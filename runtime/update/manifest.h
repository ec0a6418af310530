/* The manifest of a published folder. docs/internals/update-format.md specifies the bytes. */
#ifndef LARDER_RUNTIME_UPDATE_MANIFEST_H
#define LARDER_RUNTIME_UPDATE_MANIFEST_H

#include "../../common/format/keyring.h"
#include "../../common/hash.h"

#define LARDER_MANIFEST_NAME "manifest.lman"
#define LARDER_FILES_DIRECTORY "files"
#define LARDER_MANIFEST_MAGIC "\x89Lman\r\n\x1A"

enum {
    LARDER_CHANNEL_SIZE = 64,        /* with its terminator */
    LARDER_RECENT_STEPS = 64,        /* that the manifest lists; its history has them all */
    LARDER_MAX_STEPS = 100000,       /* in a history */
    LARDER_MAX_MANIFEST = 8 * 1024,  /* bytes, unless it is a history */
    LARDER_PUBLISHED_NAME_SIZE = 48, /* with its terminator */
    LARDER_MANIFEST_END = LARDER_SIGNATURE_SIZE + 8
};

/* A file of the folder, which is named by its hash. A size of 0 is none. */
typedef struct larder_published {
    uint64_t size;
    larder_hash hash;
} larder_published;

/* Sizes this small add up without overflow. */
#define LARDER_MOST_PUBLISHED_SIZE (UINT64_C(1) << 44)

/* The delta from a release to the next. */
typedef struct larder_step {
    larder_hash from;
    larder_published delta;
} larder_step;

/* A step that only says that a release came earlier. Its size sends any reader to the whole pack.
 */
static inline larder_step larder_step_without_delta(const larder_hash *from)
{
    return (larder_step){*from, {.size = LARDER_MOST_PUBLISHED_SIZE}};
}

static inline bool larder_step_has_delta(const larder_step *step)
{
    return step->delta.size < LARDER_MOST_PUBLISHED_SIZE;
}

/* Which bases a release is newer than. Version 1.1 left this and the next unsaid. */
typedef enum larder_replaces {
    LARDER_REPLACES_UNSAID,
    LARDER_REPLACES_LISTED,
    LARDER_REPLACES_ANY
} larder_replaces;

typedef enum larder_secrecy {
    LARDER_SECRECY_UNSAID,
    LARDER_SECRECY_CLEAR,
    LARDER_SECRECY_ENCRYPTED
} larder_secrecy;

typedef struct larder_manifest {
    uint64_t release;
    uint64_t expires; /* seconds since 1970, or 0 */
    larder_hash id;
    char channel[LARDER_CHANNEL_SIZE];
    larder_published pack;
    larder_published loose;   /* a patch of the pack, which carries its loose files */
    larder_published history; /* this manifest again, with all the steps */
    bool is_signed;
    larder_replaces replaces;
    larder_secrecy secrecy;
    uint8_t key_check[2]; /* enough to tell `publish` that it was given the wrong cipher key */
    uint32_t step_count;
    const uint8_t *steps; /* once decoded; they lie in the manifest's bytes */
} larder_manifest;

size_t larder_manifest_size(uint32_t step_count);
/* Writes all but the last LARDER_MANIFEST_END bytes. The steps go oldest first. */
void larder_manifest_encode(const larder_manifest *manifest, const larder_step *steps,
                            uint8_t *bytes);
/* What is signed, given the digest of those bytes. */
void larder_manifest_message(const uint8_t digest[LARDER_DIGEST_SIZE],
                             uint8_t message[LARDER_SIGNED_SIZE]);
/* Writes the end. `signature` is NULL unless the manifest says that it is signed. */
void larder_manifest_finish(uint8_t *bytes, size_t size, const uint8_t *signature);

/* `keyring` may be NULL. If it trusts a key, that must have signed the manifest. */
larder_status larder_manifest_decode(const uint8_t *bytes, size_t size, const char *label,
                                     const larder_keyring *keyring, larder_manifest *manifest,
                                     larder_error *error);
larder_step larder_manifest_step(const larder_manifest *manifest, uint32_t number);
/* Whether the id is that of its release or of one of its steps. */
bool larder_manifest_lists(const larder_manifest *manifest, const larder_hash *id);
bool larder_manifest_names_file(const larder_manifest *manifest, const larder_hash *hash);
/* Whether it replaces a base that it does not list. It must have all its steps. */
bool larder_manifest_replaces_any(const larder_manifest *manifest);

typedef enum larder_published_kind {
    LARDER_PUBLISHED_PACK,
    LARDER_PUBLISHED_HISTORY
} larder_published_kind;

/* From the folder: "files/HASH.lpak" or "files/HASH.lman". */
void larder_published_name(const larder_published *file, larder_published_kind kind,
                           char name[LARDER_PUBLISHED_NAME_SIZE]);
/* Whether a file's name is a hash in hex, and then `suffix`. */
bool larder_read_hashed_name(const char *name, const char *suffix, larder_hash *hash);

#endif
