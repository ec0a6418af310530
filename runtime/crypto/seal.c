/* BLAKE2b, Ed25519 and XChaCha20-Poly1305, from libsodium. */
#include "seal.h"

#include <sodium.h>
#include <string.h>

enum { TAG_SIZE = crypto_aead_xchacha20poly1305_ietf_ABYTES, DATA_SUBKEY = 1, NONCE_SUBKEY = 2 };

_Static_assert(LARDER_NONCE_SIZE == crypto_aead_xchacha20poly1305_ietf_NPUBBYTES &&
                   LARDER_NONCE_SIZE + TAG_SIZE == LARDER_CIPHER_OVERHEAD,
               "the format's cipher");
_Static_assert(crypto_sign_ed25519_BYTES == LARDER_SIGNATURE_SIZE, "the format's signature");

void larder_digest(const void *data, size_t size, uint8_t digest[LARDER_DIGEST_SIZE])
{
    crypto_generichash_blake2b(digest, LARDER_DIGEST_SIZE, data, size, NULL, 0);
}

void larder_sign(const larder_key *secret, const uint8_t message[LARDER_SIGNED_SIZE],
                 uint8_t signature[LARDER_SIGNATURE_SIZE])
{
    uint8_t public_key[crypto_sign_ed25519_PUBLICKEYBYTES];
    uint8_t expanded[crypto_sign_ed25519_SECRETKEYBYTES];
    crypto_sign_ed25519_seed_keypair(public_key, expanded, secret->bytes);
    crypto_sign_ed25519_detached(signature, NULL, message, LARDER_SIGNED_SIZE, expanded);
    larder_wipe(expanded, sizeof expanded);
}

bool larder_verify(const larder_key *public_key, const uint8_t message[LARDER_SIGNED_SIZE],
                   const uint8_t signature[LARDER_SIGNATURE_SIZE])
{
    return crypto_sign_ed25519_verify_detached(signature, message, LARDER_SIGNED_SIZE,
                                               public_key->bytes) == 0;
}

void larder_cipher_derive(larder_cipher *cipher, const larder_key *key)
{
    static const char context[] = "larderv1";
    crypto_kdf_blake2b_derive_from_key(cipher->data_key, sizeof cipher->data_key, DATA_SUBKEY,
                                       context, key->bytes);
    crypto_kdf_blake2b_derive_from_key(cipher->nonce_key, sizeof cipher->nonce_key, NONCE_SUBKEY,
                                       context, key->bytes);
}

void larder_encrypt(const larder_cipher *cipher, const void *plain, size_t size, uint8_t *sealed)
{
    /* A nonce that is a keyed hash of the bytes repeats only when they do. */
    uint8_t *const nonce = sealed;
    crypto_generichash_blake2b(nonce, LARDER_NONCE_SIZE, plain, size, cipher->nonce_key,
                               sizeof cipher->nonce_key);
    crypto_aead_xchacha20poly1305_ietf_encrypt(sealed + LARDER_NONCE_SIZE, NULL, plain, size, NULL,
                                               0, NULL, nonce, cipher->data_key);
}

void larder_encrypt_in_place(const larder_cipher *cipher, uint8_t *bytes, size_t size)
{
    /* libsodium allows the one overlap where each byte replaces itself. */
    larder_encrypt(cipher, memmove(bytes + LARDER_NONCE_SIZE, bytes, size), size, bytes);
}

bool larder_decrypt(const larder_cipher *cipher, const uint8_t *sealed, size_t size, uint8_t *plain)
{
    return size >= LARDER_CIPHER_OVERHEAD &&
           crypto_aead_xchacha20poly1305_ietf_decrypt(plain, NULL, NULL, sealed + LARDER_NONCE_SIZE,
                                                      size - LARDER_NONCE_SIZE, NULL, 0, sealed,
                                                      cipher->data_key) == 0;
}
