/* Writing and reading the manifest. */
#include "manifest.h"

#include "../../common/bytes.h"
#include "../../common/error.h"

#include <stdio.h>

enum {
    VERSION = 1,
    SIGNED_FLAG = 1,

    AT_VERSION = 8,
    AT_FLAGS = 12,
    AT_RELEASE = 16,
    AT_EXPIRES = 24,
    AT_ID = 32,
    AT_CHANNEL = 48,
    AT_PACK = 112,
    AT_LOOSE = 136,
    AT_HISTORY = 160,
    AT_STEP_COUNT = 184,
    AT_REPLACES = 188,
    AT_SECRECY = 189,
    AT_KEY_CHECK = 190,
    HEADER_SIZE = 192,

    HASH_SIZE = sizeof(larder_hash),
    STEP_SIZE = HASH_SIZE + 8 + HASH_SIZE,
    CHECK_SIZE = LARDER_MANIFEST_END - LARDER_SIGNATURE_SIZE
};

size_t larder_manifest_size(uint32_t step_count)
{
    return HEADER_SIZE + (size_t)step_count * STEP_SIZE + LARDER_MANIFEST_END;
}

/* ---- Writing --------------------------------------------------------------------------------- */

static void put_file(uint8_t *at, const larder_published *file)
{
    larder_put64(at, file->size);
    memcpy(at + 8, file->hash.bytes, HASH_SIZE);
}

void larder_manifest_encode(const larder_manifest *manifest, const larder_step *steps,
                            uint8_t *bytes)
{
    memset(bytes, 0, HEADER_SIZE);
    memcpy(bytes, LARDER_MANIFEST_MAGIC, AT_VERSION);
    larder_put32(bytes + AT_VERSION, VERSION);
    larder_put32(bytes + AT_FLAGS, manifest->is_signed ? SIGNED_FLAG : 0);
    larder_put64(bytes + AT_RELEASE, manifest->release);
    larder_put64(bytes + AT_EXPIRES, manifest->expires);
    memcpy(bytes + AT_ID, manifest->id.bytes, HASH_SIZE);
    memcpy(bytes + AT_CHANNEL, manifest->channel, strlen(manifest->channel) + 1);
    put_file(bytes + AT_PACK, &manifest->pack);
    put_file(bytes + AT_LOOSE, &manifest->loose);
    put_file(bytes + AT_HISTORY, &manifest->history);
    larder_put32(bytes + AT_STEP_COUNT, manifest->step_count);
    bytes[AT_REPLACES] = (uint8_t)manifest->replaces;
    bytes[AT_SECRECY] = (uint8_t)manifest->secrecy;
    memcpy(bytes + AT_KEY_CHECK, manifest->key_check, sizeof manifest->key_check);
    for (size_t i = 0; i < manifest->step_count; i++) {
        uint8_t *const at = bytes + HEADER_SIZE + i * STEP_SIZE;
        memcpy(at, steps[i].from.bytes, HASH_SIZE);
        put_file(at + HASH_SIZE, &steps[i].delta);
    }
}

/* The tag keeps it apart from all else that the same key signs. */
void larder_manifest_message(const uint8_t digest[LARDER_DIGEST_SIZE],
                             uint8_t message[LARDER_SIGNED_SIZE])
{
    static const char tag[LARDER_SIGNED_SIZE - LARDER_DIGEST_SIZE] = "larder manifest 1";
    memcpy(message, tag, sizeof tag);
    memcpy(message + sizeof tag, digest, LARDER_DIGEST_SIZE);
}

void larder_manifest_finish(uint8_t *bytes, size_t size, const uint8_t *signature)
{
    static const uint8_t none[LARDER_SIGNATURE_SIZE] = {0};
    memcpy(bytes + size - LARDER_MANIFEST_END, signature != NULL ? signature : none, sizeof none);
    larder_put64(bytes + size - CHECK_SIZE, larder_hash64(bytes, size - CHECK_SIZE));
}

/* ---- Reading --------------------------------------------------------------------------------- */

static larder_hash get_hash(const uint8_t *at)
{
    larder_hash hash;
    memcpy(hash.bytes, at, HASH_SIZE);
    return hash;
}

static larder_published get_file(const uint8_t *at)
{
    return (larder_published){larder_get64(at), get_hash(at + 8)};
}

larder_step larder_manifest_step(const larder_manifest *manifest, uint32_t number)
{
    const uint8_t *const at = manifest->steps + (size_t)number * STEP_SIZE;
    return (larder_step){get_hash(at), get_file(at + HASH_SIZE)};
}

static larder_status check_frame(const uint8_t *bytes, size_t size, const char *label,
                                 larder_error *error)
{
    if (size < AT_VERSION || memcmp(bytes, LARDER_MANIFEST_MAGIC, AT_VERSION) != 0) {
        return LARDER_FAIL(error, LARDER_DAMAGED, label,
                           "is not a manifest, or was copied as if it were text");
    }
    if (size < HEADER_SIZE) {
        return LARDER_FAIL(error, LARDER_TRUNCATED, label, "is cut short");
    }
    if (larder_get32(bytes + AT_VERSION) != VERSION ||
        larder_get32(bytes + AT_FLAGS) > SIGNED_FLAG) {
        return LARDER_FAIL(error, LARDER_UNSUPPORTED, label,
                           "needs a newer Larder than " LARDER_VERSION);
    }
    const uint32_t step_count = larder_get32(bytes + AT_STEP_COUNT);
    if (step_count > LARDER_MAX_STEPS || size != larder_manifest_size(step_count) ||
        larder_get64(bytes + size - CHECK_SIZE) != larder_hash64(bytes, size - CHECK_SIZE)) {
        return LARDER_FAIL(error, LARDER_DAMAGED, label, "is damaged or cut short");
    }
    return LARDER_OK;
}

static larder_status check_signature(const uint8_t *bytes, size_t size, const char *label,
                                     const larder_keyring *keyring, larder_error *error)
{
    if (larder_get32(bytes + AT_FLAGS) != SIGNED_FLAG) {
        return LARDER_FAIL(error, LARDER_UNTRUSTED, label, "is not signed");
    }
    uint8_t digest[LARDER_DIGEST_SIZE];
    uint8_t message[LARDER_SIGNED_SIZE];
    keyring->digest(bytes, size - LARDER_MANIFEST_END, digest);
    larder_manifest_message(digest, message);
    return keyring->verify(keyring, message, bytes + size - LARDER_MANIFEST_END)
               ? LARDER_OK
               : LARDER_FAIL(error, LARDER_UNTRUSTED, label,
                             "was not signed by a trusted key, or has been altered");
}

static bool is_file(larder_published file)
{
    return file.size > 0 && file.size <= LARDER_MOST_PUBLISHED_SIZE;
}

static bool makes_sense(const larder_manifest *manifest)
{
    for (uint32_t i = 0; i < manifest->step_count; i++) {
        if (!is_file(larder_manifest_step(manifest, i).delta)) {
            return false;
        }
    }
    return manifest->release > 0 && manifest->channel[LARDER_CHANNEL_SIZE - 1] == '\0' &&
           is_file(manifest->pack) && manifest->loose.size <= LARDER_MOST_PUBLISHED_SIZE &&
           manifest->history.size <= larder_manifest_size(LARDER_MAX_STEPS);
}

larder_status larder_manifest_decode(const uint8_t *bytes, size_t size, const char *label,
                                     const larder_keyring *keyring, larder_manifest *manifest,
                                     larder_error *error)
{
    larder_status status = check_frame(bytes, size, label, error);
    if (status == LARDER_OK && larder_keyring_trusts(keyring)) {
        status = check_signature(bytes, size, label, keyring, error);
    }
    if (status != LARDER_OK) {
        return status;
    }
    *manifest = (larder_manifest){.release = larder_get64(bytes + AT_RELEASE),
                                  .expires = larder_get64(bytes + AT_EXPIRES),
                                  .id = get_hash(bytes + AT_ID),
                                  .pack = get_file(bytes + AT_PACK),
                                  .loose = get_file(bytes + AT_LOOSE),
                                  .history = get_file(bytes + AT_HISTORY),
                                  .is_signed = larder_get32(bytes + AT_FLAGS) == SIGNED_FLAG,
                                  .replaces = (larder_replaces)bytes[AT_REPLACES],
                                  .secrecy = (larder_secrecy)bytes[AT_SECRECY],
                                  .step_count = larder_get32(bytes + AT_STEP_COUNT),
                                  .steps = bytes + HEADER_SIZE};
    memcpy(manifest->channel, bytes + AT_CHANNEL, LARDER_CHANNEL_SIZE);
    memcpy(manifest->key_check, bytes + AT_KEY_CHECK, sizeof manifest->key_check);
    return makes_sense(manifest) ? LARDER_OK
                                 : LARDER_FAIL(error, LARDER_DAMAGED, label, "is damaged");
}

bool larder_manifest_lists(const larder_manifest *manifest, const larder_hash *id)
{
    bool is_listed = larder_hash_equal(id, &manifest->id);
    for (uint32_t i = 0; i < manifest->step_count && !is_listed; i++) {
        const larder_step step = larder_manifest_step(manifest, i);
        is_listed = larder_hash_equal(id, &step.from);
    }
    return is_listed;
}

bool larder_manifest_names_file(const larder_manifest *manifest, const larder_hash *hash)
{
    bool is_named = larder_hash_equal(hash, &manifest->pack.hash) ||
                    larder_hash_equal(hash, &manifest->loose.hash) ||
                    larder_hash_equal(hash, &manifest->history.hash);
    for (uint32_t i = 0; i < manifest->step_count && !is_named; i++) {
        const larder_step step = larder_manifest_step(manifest, i);
        is_named = larder_hash_equal(hash, &step.delta.hash);
    }
    return is_named;
}

/* Version 1.1 forgot the releases whose deltas it dropped, and promised them the whole pack. */
bool larder_manifest_replaces_any(const larder_manifest *manifest)
{
    return manifest->replaces == LARDER_REPLACES_UNSAID
               ? manifest->release - 1 > manifest->step_count
               : manifest->replaces == LARDER_REPLACES_ANY;
}

/* ---- Names ----------------------------------------------------------------------------------- */

void larder_published_name(const larder_published *file, larder_published_kind kind,
                           char name[LARDER_PUBLISHED_NAME_SIZE])
{
    char hex[LARDER_HASH_HEX_SIZE];
    larder_hash_hex(&file->hash, hex);
    (void)snprintf(name, LARDER_PUBLISHED_NAME_SIZE, LARDER_FILES_DIRECTORY "/%s.%s", hex,
                   kind == LARDER_PUBLISHED_PACK ? "lpak" : "lman");
}

bool larder_read_hashed_name(const char *name, const char *suffix, larder_hash *hash)
{
    static const char digits[] = "0123456789abcdef";
    if (strspn(name, digits) != 2 * HASH_SIZE || strcmp(name + 2 * HASH_SIZE, suffix) != 0) {
        return false;
    }
    for (size_t i = 0; i < HASH_SIZE; i++) {
        hash->bytes[i] = (uint8_t)((strchr(digits, name[2 * i]) - digits) << 4 |
                                   (strchr(digits, name[2 * i + 1]) - digits));
    }
    return true;
}
