/* Opening a pack: finding its index, and deciding whether to believe it. */
#include "pack.h"

#include "../../common/error.h"
#include "../../common/format/keyring.h"
#include "../../common/hash.h"
#include "../../common/memory.h"

#include <string.h>

/* A file without a trailer is either a pack that lost it, or something else altogether. */
static larder_status blame_missing_trailer(const larder_pack *pack, bool ends_like_zip,
                                           larder_error *error)
{
    uint8_t head[LARDER_HEAD_SIZE] = {0};
    const size_t size = larder_least(pack->source.size, sizeof head);
    const larder_status status =
        larder_source_read(&pack->source, pack->label, 0, head, size, error);
    if (status != LARDER_OK) {
        return status;
    }
    if (!larder_starts_like_pack(head, size)) {
        return LARDER_FAIL(error, LARDER_NOT_A_PACK, pack->label, "not a Larder pack");
    }
    if (ends_like_zip) {
        return LARDER_FAIL(error, LARDER_DAMAGED, pack->label,
                           "its index cannot be found: it is damaged, or a zip tool rewrote it");
    }
    return LARDER_FAIL(error, LARDER_TRUNCATED, pack->label,
                       "it is cut short, or was added to: its %llu bytes do not end as a pack does",
                       (unsigned long long)pack->source.size);
}

static larder_status read_trailer(larder_pack *pack, larder_error *error)
{
    uint8_t tail[LARDER_TAIL_SIZE];
    const uint64_t pack_size = pack->source.size;
    const size_t size = larder_least(pack_size, sizeof tail);
    larder_status status =
        larder_source_read(&pack->source, pack->label, pack_size - size, tail, size, error);
    if (status != LARDER_OK) {
        return status;
    }
    status = larder_trailer_find(tail, size, pack_size, pack->label, &pack->trailer, error);
    return status == LARDER_NOT_A_PACK
               ? blame_missing_trailer(pack, larder_ends_like_zip(tail, size), error)
               : status;
}

/* Settles which checks apply, and refuses early what the keyring could never accept. */
static larder_status apply_keyring(larder_pack *pack, larder_error *error)
{
    const larder_keyring *const keyring = pack->settings.keyring;
    const bool encrypted = larder_pack_has(pack, LARDER_FEATURE_ENCRYPTED);
    pack->check_digests = larder_keyring_trusts(keyring);
    if (pack->check_digests && !larder_pack_has(pack, LARDER_FEATURE_SIGNED)) {
        return LARDER_FAIL(error, LARDER_UNTRUSTED, pack->label,
                           "it is not signed, and only signed packs are trusted");
    }
    if (encrypted && (keyring == NULL || keyring->decrypt == NULL)) {
        return LARDER_FAIL(error, LARDER_WRONG_KEY, pack->label,
                           "it is encrypted, and no key was given");
    }
    if (pack->check_digests || encrypted) {
        pack->settings.skip_checks = false;
    }
    return LARDER_OK;
}

static larder_status load_index(larder_pack *pack, larder_error *error)
{
    const larder_trailer *const trailer = &pack->trailer;
    const bool is_encrypted = larder_pack_has(pack, LARDER_FEATURE_ENCRYPTED);
    /* A signed index is always copied, so that it cannot change once it has been checked. */
    if (pack->source.memory != NULL && !pack->check_digests && !is_encrypted) {
        pack->stored_index = pack->source.memory + trailer->index_offset;
        return LARDER_OK;
    }
    pack->index_copy =
        larder_allocate(pack->settings.allocator, trailer->index_size + LARDER_INDEX_ALIGNMENT);
    if (pack->index_copy == NULL) {
        return LARDER_OUT_OF_MEMORY(error, pack->label);
    }
    /* Each bucket then lies in one cache line. */
    const uintptr_t plain = (uintptr_t)pack->index_copy + (is_encrypted ? LARDER_NONCE_SIZE : 0);
    uint8_t *const room = pack->index_copy + (0 - plain) % LARDER_INDEX_ALIGNMENT;
    pack->stored_index = room;
    larder_os_prepare_memory(room, (size_t)trailer->index_size);
    return larder_source_read(&pack->source, pack->label, trailer->index_offset, room,
                              (size_t)trailer->index_size, error);
}

static bool awaits_proof(const larder_pack *pack)
{
    return pack->check_digests && larder_pack_has(pack, LARDER_FEATURE_FOLDED);
}

static larder_status check_index(const larder_pack *pack, const uint8_t *bytes, size_t size,
                                 larder_error *error)
{
    if (!pack->settings.skip_checks && larder_hash64(bytes, size) != pack->trailer.index_hash) {
        return larder_pack_damaged(pack, error);
    }
    if (pack->check_digests && !awaits_proof(pack)) {
        const larder_keyring *const keyring = pack->settings.keyring;
        uint8_t digest[LARDER_DIGEST_SIZE];
        uint8_t message[LARDER_SIGNED_SIZE];
        keyring->digest(bytes, size, digest);
        larder_trailer_signed_bytes(&pack->trailer, digest, message);
        if (!keyring->verify(keyring, message, pack->trailer.signature)) {
            return LARDER_FAIL(error, LARDER_UNTRUSTED, pack->label,
                               "its signature is not from a trusted key, or it has been altered");
        }
    }
    return LARDER_OK;
}

static larder_status decrypt_index(larder_pack *pack, const uint8_t **bytes, size_t *size,
                                   larder_error *error)
{
    if (*size < LARDER_CIPHER_OVERHEAD) {
        return larder_pack_damaged(pack, error);
    }
    uint8_t *const sealed = pack->index_copy + (pack->stored_index - pack->index_copy);
    uint8_t *const plain = sealed + LARDER_NONCE_SIZE;
    const larder_keyring *const keyring =
        pack->settings.keyring->choose_key(pack->settings.keyring, sealed, *size);
    pack->settings.keyring = keyring;
    const bool opened = keyring->decrypt(keyring, sealed, *size, plain);
    *bytes = plain;
    *size -= LARDER_CIPHER_OVERHEAD;
    return opened ? LARDER_OK
                  : LARDER_FAIL(error, LARDER_WRONG_KEY, pack->label,
                                "it is encrypted with another key");
}

static larder_status open_index(larder_pack *pack, larder_error *error)
{
    size_t size = (size_t)pack->trailer.index_size;
    larder_status status = load_index(pack, error);
    const uint8_t *bytes = pack->stored_index;
    if (status == LARDER_OK) {
        status = check_index(pack, bytes, size, error);
    }
    if (status == LARDER_OK && larder_pack_has(pack, LARDER_FEATURE_ENCRYPTED)) {
        status = decrypt_index(pack, &bytes, &size, error);
    }
    if (status == LARDER_OK && !larder_index_open(&pack->index, bytes, size)) {
        status = larder_pack_damaged(pack, error);
    }
    return status;
}

larder_status larder_pack_open_unproven(const larder_source *source, const char *label,
                                        const larder_pack_settings *settings, larder_pack **pack,
                                        larder_error *error)
{
    *pack = NULL;
    const size_t label_size = strlen(label) + 1;
    larder_pack *const opened = larder_allocate(settings->allocator, sizeof *opened + label_size);
    if (opened == NULL) {
        larder_source_close(source);
        return LARDER_OUT_OF_MEMORY(error, label);
    }
    *opened = (larder_pack){.source = *source,
                            .settings = *settings,
                            .references = 1,
                            .label = memcpy(opened + 1, label, label_size)};
    larder_os_mutex_init(&opened->view_lock);

    larder_status status = read_trailer(opened, error);
    if (status == LARDER_OK) {
        status = apply_keyring(opened, error);
    }
    if (status == LARDER_OK) {
        status = open_index(opened, error);
    }
    if (status == LARDER_OK) {
        *pack = opened;
    } else {
        larder_pack_release(opened);
    }
    return status;
}

larder_status larder_pack_prove(const larder_pack *pack, const larder_pack *base,
                                larder_error *error)
{
    if (!awaits_proof(pack)) {
        return LARDER_OK;
    }
    if (base == NULL || !larder_pack_has(pack, LARDER_FEATURE_PATCH) ||
        larder_pack_has(pack, LARDER_FEATURE_DELTA)) {
        return LARDER_FAIL(
            error, LARDER_UNTRUSTED, pack->label,
            "it is a folded patch, whose signature can only be checked over its base");
    }
    return pack->settings.keyring->verify_folded(base, pack, error);
}

larder_status larder_pack_open(const larder_source *source, const char *label,
                               const larder_pack_settings *settings, larder_pack **pack,
                               larder_error *error)
{
    larder_status status = larder_pack_open_unproven(source, label, settings, pack, error);
    if (status == LARDER_OK) {
        status = larder_pack_prove(*pack, NULL, error);
    }
    if (status != LARDER_OK) {
        larder_pack_release(*pack);
        *pack = NULL;
    }
    return status;
}

bool larder_patch_fits(const larder_pack *patch, const larder_pack *pack)
{
    return pack != NULL && larder_hash_equal(&patch->index.base_id, &pack->index.id);
}

const uint8_t *larder_pack_view(const larder_pack *pack)
{
    const larder_source *const source = &pack->source;
    if (source->memory != NULL || !source->has_file) {
        return source->memory;
    }
    larder_pack *const shared = (larder_pack *)pack;
    larder_os_lock(&shared->view_lock);
    if (pack->view_mapping.data == NULL) {
        (void)larder_os_map(&source->file, source->file_offset, source->size,
                            &shared->view_mapping);
    }
    const uint8_t *const data = pack->view_mapping.data;
    larder_os_unlock(&shared->view_lock);
    return data;
}

larder_pack *larder_pack_retain(larder_pack *pack)
{
    if (pack != NULL) {
        (void)larder_counter_add(&pack->references, 1);
    }
    return pack;
}

void larder_pack_release(larder_pack *pack)
{
    if (pack != NULL && larder_counter_add(&pack->references, -1) == 0) {
        larder_os_unmap(&pack->view_mapping);
        larder_os_mutex_destroy(&pack->view_lock);
        larder_source_close(&pack->source);
        larder_release(pack->settings.allocator, pack->index_copy);
        larder_release(pack->settings.allocator, pack);
    }
}
