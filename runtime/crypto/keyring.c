/* The keyring that a game hands to the core. */
#include "../../common/format/keyring.h"
#include "../../common/error.h"
#include "../../common/memory.h"
#include "../context/options.h"
#include "release.h"
#include "seal.h"

#include <stdio.h>
#include <string.h>

/* The keyring as it is set to one cipher key. A pack keeps the view that opened its index, so that
 * no block has to try the others. The game holds the first. */
typedef struct key_view {
    larder_keyring calls;
    struct ring *ring;
    larder_cipher cipher;
} key_view;

typedef struct ring {
    larder_allocator allocator;
    larder_key *trusted; /* after the views */
    size_t trusted_count;
    size_t view_count; /* one, even without a cipher key */
    key_view views[];
} ring;

static const key_view *view_of(const larder_keyring *keyring)
{
    return (const key_view *)keyring;
}

static bool verify(const larder_keyring *keyring, const uint8_t message[LARDER_SIGNED_SIZE],
                   const uint8_t signature[LARDER_SIGNATURE_SIZE])
{
    const ring *const self = view_of(keyring)->ring;
    for (size_t i = 0; i < self->trusted_count; i++) {
        if (larder_verify(&self->trusted[i], message, signature)) {
            return true;
        }
    }
    return false;
}

/* The last key is not tried: the decryption that follows tells whether it fits. */
static const larder_keyring *choose_key(const larder_keyring *keyring, const uint8_t *sealed,
                                        size_t size)
{
    const ring *const self = view_of(keyring)->ring;
    size_t i = 0;
    while (i + 1 < self->view_count &&
           !larder_decrypt(&self->views[i].cipher, sealed, size, NULL)) {
        i++;
    }
    return &self->views[i].calls;
}

static bool decrypt_block(const larder_keyring *keyring, const uint8_t *sealed, size_t size,
                          uint8_t *plain)
{
    return larder_decrypt(&view_of(keyring)->cipher, sealed, size, plain);
}

static void encrypt_block(const larder_keyring *keyring, const uint8_t *plain, size_t size,
                          uint8_t *sealed)
{
    larder_encrypt(&view_of(keyring)->cipher, plain, size, sealed);
}

/* The caller fills in the keys. */
static ring *new_ring(size_t trusted_count, size_t cipher_count, const larder_allocator *allocator)
{
    const size_t view_count = cipher_count > 0 ? cipher_count : 1;
    ring *const self =
        larder_allocate_zeroed(allocator, sizeof(ring) + (uint64_t)view_count * sizeof(key_view) +
                                              (uint64_t)trusted_count * sizeof(larder_key));
    if (self == NULL) {
        return NULL;
    }
    self->allocator = *allocator;
    self->trusted = (larder_key *)(self->views + view_count);
    self->trusted_count = trusted_count;
    self->view_count = view_count;
    for (size_t i = 0; i < view_count; i++) {
        key_view *const view = &self->views[i];
        view->ring = self;
        view->calls.digest = larder_digest;
        view->calls.verify = trusted_count > 0 ? verify : NULL;
        view->calls.verify_folded = larder_verify_folded;
        if (i < cipher_count) {
            view->calls.choose_key = choose_key;
            view->calls.decrypt = decrypt_block;
            view->calls.encrypt = encrypt_block;
        }
    }
    return self;
}

larder_status larder_keyring_of_keys(larder_key_list trusted, larder_key_list ciphers,
                                     const larder_allocator *allocator, larder_keyring **keyring,
                                     larder_error *error)
{
    *keyring = NULL;
    ring *const self = new_ring(trusted.count, ciphers.count, allocator);
    if (self == NULL) {
        return LARDER_OUT_OF_MEMORY(error, NULL);
    }
    for (size_t i = 0; i < trusted.count; i++) {
        self->trusted[i] = trusted.items[i];
    }
    for (size_t i = 0; i < ciphers.count; i++) {
        larder_cipher_derive(&self->views[i].cipher, &ciphers.items[i]);
    }
    *keyring = &self->views[0].calls;
    return LARDER_OK;
}

larder_status larder_keyring_extend(const larder_keyring *keyring, larder_key_list trusted,
                                    const larder_allocator *allocator, larder_keyring **extended,
                                    larder_error *error)
{
    *extended = NULL;
    static const ring empty = {0};
    const ring *const old = keyring != NULL ? view_of(keyring)->ring : &empty;
    const size_t cipher_count = keyring != NULL && keyring->decrypt != NULL ? old->view_count : 0;
    ring *const self = new_ring(trusted.count + old->trusted_count, cipher_count, allocator);
    if (self == NULL) {
        return LARDER_OUT_OF_MEMORY(error, NULL);
    }
    for (size_t i = 0; i < trusted.count; i++) {
        self->trusted[i] = trusted.items[i];
    }
    for (size_t i = 0; keyring != NULL && i < old->trusted_count; i++) {
        self->trusted[trusted.count + i] = old->trusted[i];
    }
    for (size_t i = 0; i < cipher_count; i++) {
        self->views[i].cipher = old->views[i].cipher;
    }
    *extended = &self->views[0].calls;
    return LARDER_OK;
}

static larder_status parse(const char *text, larder_key_kind kind, const char *label,
                           larder_key *key, larder_error *error)
{
    if (text == NULL) {
        return LARDER_FAIL(error, LARDER_INVALID_ARGUMENT, label, "is NULL");
    }
    return larder_key_parse(text, strlen(text), kind, label, key, error);
}

static larder_status parse_list(larder_strings texts, larder_key_kind kind, const char *noun,
                                larder_key *keys, larder_error *error)
{
    larder_status status = LARDER_OK;
    for (size_t i = 0; i < texts.count && status == LARDER_OK; i++) {
        char label[48];
        (void)snprintf(label, sizeof label, "%s %u", noun, (unsigned)(i + 1));
        status = parse(texts.items != NULL ? texts.items[i] : NULL, kind, label, &keys[i], error);
    }
    return status;
}

/* `keys` has room for the trusted keys, `more_keys` and `key`. */
static larder_status open_parsed(const larder_keyring_options *options, larder_key *keys,
                                 larder_keyring **keyring, larder_error *error)
{
    larder_key *const ciphers = keys + options->trusted.count;
    size_t cipher_count = options->more_keys.count;
    larder_status status =
        parse_list(options->trusted, LARDER_KEY_PUBLIC, "trusted key", keys, error);
    if (status == LARDER_OK && options->key != NULL) {
        status = parse(options->key, LARDER_KEY_CIPHER, "decryption key", &ciphers[cipher_count++],
                       error);
    }
    if (status == LARDER_OK) {
        status = parse_list(options->more_keys, LARDER_KEY_CIPHER, "further key", ciphers, error);
    }
    return status == LARDER_OK
               ? larder_keyring_of_keys((larder_key_list){keys, options->trusted.count},
                                        (larder_key_list){ciphers, cipher_count},
                                        options->allocator, keyring, error)
               : status;
}

static larder_status read_options(larder_keyring_options *options,
                                  const larder_keyring_options *given, larder_error *error)
{
    const larder_status status = larder_read_options(
        options, LARDER_LAYOUT(larder_keyring_options, more_keys), given, error);
    if (status != LARDER_OK) {
        return status;
    }
    /* An empty keyring would check nothing, while the game believed otherwise. */
    if (options->trusted.count == 0 && options->key == NULL && options->more_keys.count == 0) {
        return LARDER_FAIL(error, LARDER_INVALID_ARGUMENT, NULL, "a keyring needs a key");
    }
    return larder_choose_allocator(&options->allocator, error);
}

larder_status larder_keyring_open(const larder_keyring_options *options, larder_keyring **keyring,
                                  larder_error *error)
{
    *keyring = NULL;
    larder_keyring_options chosen;
    larder_status status = read_options(&chosen, options, error);
    if (status != LARDER_OK) {
        return status;
    }
    const uint64_t size =
        ((uint64_t)chosen.trusted.count + chosen.more_keys.count + 1) * sizeof(larder_key);
    larder_key *const keys = larder_allocate(chosen.allocator, size);
    if (keys == NULL) {
        return LARDER_OUT_OF_MEMORY(error, NULL);
    }
    status = open_parsed(&chosen, keys, keyring, error);
    larder_wipe(keys, (size_t)size);
    larder_release(chosen.allocator, keys);
    return status;
}

void larder_keyring_close(larder_keyring *keyring)
{
    if (keyring != NULL) {
        ring *const self = view_of(keyring)->ring;
        const larder_allocator allocator = self->allocator;
        larder_wipe(self->views, self->view_count * sizeof(key_view));
        larder_release(&allocator, self);
    }
}
