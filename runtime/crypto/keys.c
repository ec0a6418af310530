/* A key file is "larder-KIND-1:" and then, in hex, the key and a check that catches a slip in
 * copying it. The check covers the kind, so that a secret cannot pass as public by an edit. */
#include "keys.h"

#include "../../common/error.h"

#include <sodium.h>
#include <stdio.h>
#include <string.h>

#define PREFIX "larder-"
#define VERSION "1:"
#define SPACES " \t\r\n"

enum { CHECK_SIZE = 4, PAYLOAD_SIZE = LARDER_KEY_SIZE + CHECK_SIZE };

static const struct {
    const char *name;
    const char *description;
} kinds[LARDER_KEY_KINDS] = {
    [LARDER_KEY_SECRET] = {"secret", "a secret signing key"},
    [LARDER_KEY_PUBLIC] = {"public", "a public key"},
    [LARDER_KEY_CIPHER] = {"key", "an encryption key"},
};

const char *larder_key_kind_name(larder_key_kind kind)
{
    return kinds[kind].name;
}

void larder_wipe(void *memory, size_t size)
{
    sodium_memzero(memory, size);
}

static larder_status start_sodium(larder_error *error)
{
    if (sodium_init() < 0) {
        return LARDER_FAIL(error, LARDER_UNSUPPORTED, NULL, "libsodium cannot start");
    }
    return LARDER_OK;
}

static void compute_check(const uint8_t key[LARDER_KEY_SIZE], larder_key_kind kind,
                          uint8_t check[CHECK_SIZE])
{
    uint8_t digest[crypto_generichash_blake2b_BYTES];
    const char *const name = kinds[kind].name;
    crypto_generichash_blake2b(digest, sizeof digest, (const uint8_t *)name, strlen(name), key,
                               LARDER_KEY_SIZE);
    memcpy(check, digest, CHECK_SIZE);
}

void larder_key_format(const larder_key *key, larder_key_kind kind, char text[LARDER_KEY_TEXT_SIZE])
{
    uint8_t payload[PAYLOAD_SIZE];
    char hex[2 * PAYLOAD_SIZE + 1];
    memcpy(payload, key->bytes, LARDER_KEY_SIZE);
    compute_check(key->bytes, kind, payload + LARDER_KEY_SIZE);
    sodium_bin2hex(hex, sizeof hex, payload, sizeof payload);
    (void)snprintf(text, LARDER_KEY_TEXT_SIZE, PREFIX "%s-" VERSION "%s\n", kinds[kind].name, hex);
    larder_wipe(payload, sizeof payload);
    larder_wipe(hex, sizeof hex);
}

/* Moves past `word`, if the text starts with it. */
static bool take(larder_name *text, const char *word)
{
    const size_t length = strlen(word);
    if (text->length < length || memcmp(text->text, word, length) != 0) {
        return false;
    }
    text->text += length;
    text->length -= length;
    return true;
}

/* Moves past "larder-KIND-". LARDER_KEY_KINDS if that is not there. */
static larder_key_kind take_kind(larder_name *text)
{
    (void)take(text, "\xEF\xBB\xBF");
    while (take(text, " ") || take(text, "\t") || take(text, "\r") || take(text, "\n")) {
    }
    if (take(text, PREFIX)) {
        for (int kind = 0; kind < LARDER_KEY_KINDS; kind++) {
            larder_name rest = *text;
            if (take(&rest, kinds[kind].name) && take(&rest, "-")) {
                *text = rest;
                return (larder_key_kind)kind;
            }
        }
    }
    return LARDER_KEY_KINDS;
}

static bool decode(larder_name hex, larder_key_kind kind, larder_key *key)
{
    uint8_t payload[PAYLOAD_SIZE];
    uint8_t check[CHECK_SIZE];
    size_t size = 0;
    bool whole =
        sodium_hex2bin(payload, sizeof payload, hex.text, hex.length, SPACES, &size, NULL) == 0 &&
        size == sizeof payload;
    if (whole) {
        compute_check(payload, kind, check);
        whole = sodium_memcmp(check, payload + LARDER_KEY_SIZE, CHECK_SIZE) == 0;
    }
    if (whole) {
        memcpy(key->bytes, payload, LARDER_KEY_SIZE);
    }
    larder_wipe(payload, sizeof payload);
    return whole;
}

larder_status larder_key_parse(const char *text, size_t size, larder_key_kind kind,
                               const char *label, larder_key *key, larder_error *error)
{
    const larder_status status = start_sodium(error);
    if (status != LARDER_OK) {
        return status;
    }
    larder_name rest = {text, size};
    if (take(&rest, "\xFF\xFE") || take(&rest, "\xFE\xFF")) {
        return LARDER_FAIL(error, LARDER_BAD_ENCODING, label, "is UTF-16; save it as UTF-8");
    }
    const larder_key_kind found = take_kind(&rest);
    if (found == LARDER_KEY_KINDS) {
        return LARDER_FAIL(error, LARDER_BAD_SYNTAX, label,
                           "is not a key: NAME.%s from `larder keygen` starts with \"" PREFIX
                           "%s-\"",
                           kinds[kind].name, kinds[kind].name);
    }
    if (found != kind) {
        return LARDER_FAIL(
            error, LARDER_WRONG_TYPE, label, "is %s (NAME.%s), where %s (NAME.%s) is needed",
            kinds[found].description, kinds[found].name, kinds[kind].description, kinds[kind].name);
    }
    if (!take(&rest, VERSION)) {
        return LARDER_FAIL(error, LARDER_UNSUPPORTED, label,
                           "is a key of another version; this Larder reads version 1");
    }
    if (!decode(rest, kind, key)) {
        return LARDER_FAIL(error, LARDER_BAD_SYNTAX, label,
                           "the key is cut short, mistyped or followed by other text");
    }
    return LARDER_OK;
}

larder_key larder_public_key_of(const larder_key *secret)
{
    larder_key public_key;
    uint8_t expanded[crypto_sign_ed25519_SECRETKEYBYTES];
    crypto_sign_ed25519_seed_keypair(public_key.bytes, expanded, secret->bytes);
    larder_wipe(expanded, sizeof expanded);
    return public_key;
}

larder_status larder_keys_generate(larder_key keys[LARDER_KEY_KINDS], larder_error *error)
{
    const larder_status status = start_sodium(error);
    if (status == LARDER_OK) {
        randombytes_buf(keys[LARDER_KEY_SECRET].bytes, LARDER_KEY_SIZE);
        randombytes_buf(keys[LARDER_KEY_CIPHER].bytes, LARDER_KEY_SIZE);
        keys[LARDER_KEY_PUBLIC] = larder_public_key_of(&keys[LARDER_KEY_SECRET]);
    }
    return status;
}
