/* Keys, and the one line of text that a key file holds. */
#ifndef LARDER_RUNTIME_CRYPTO_KEYS_H
#define LARDER_RUNTIME_CRYPTO_KEYS_H

#include <larder/crypto.h>

enum {
    LARDER_KEY_SIZE = 32,
    LARDER_KEY_TEXT_SIZE = 96 /* room for the line and its terminator */
};

typedef enum larder_key_kind {
    LARDER_KEY_SECRET, /* NAME.secret signs */
    LARDER_KEY_PUBLIC, /* NAME.public checks signatures */
    LARDER_KEY_CIPHER, /* NAME.key encrypts and decrypts */
    LARDER_KEY_KINDS
} larder_key_kind;

/* Every key comes from larder_key_parse or larder_keys_generate, which start libsodium. */
typedef struct larder_key {
    uint8_t bytes[LARDER_KEY_SIZE];
} larder_key;

/* "secret", "public" or "key": the file's extension. */
const char *larder_key_kind_name(larder_key_kind kind);

/* Reads a key file's contents. `label` names it in messages, which never quote the text. */
larder_status larder_key_parse(const char *text, size_t size, larder_key_kind kind,
                               const char *label, larder_key *key, larder_error *error);
/* The line, with its newline. */
void larder_key_format(const larder_key *key, larder_key_kind kind,
                       char text[LARDER_KEY_TEXT_SIZE]);

/* A new signing pair and a new cipher key, by larder_key_kind. */
larder_status larder_keys_generate(larder_key keys[LARDER_KEY_KINDS], larder_error *error);

larder_key larder_public_key_of(const larder_key *secret);

/* Zeroes a key or its text in a way that the compiler keeps. */
void larder_wipe(void *memory, size_t size);

typedef struct larder_key_list {
    const larder_key *items;
    size_t count;
} larder_key_list;

/* larder_keyring_open for parsed keys. */
larder_status larder_keyring_of_keys(larder_key_list trusted, larder_key_list ciphers,
                                     const larder_allocator *allocator, larder_keyring **keyring,
                                     larder_error *error);
/* A new keyring with the keys of `keyring`, which may be NULL, that trusts these as well. */
larder_status larder_keyring_extend(const larder_keyring *keyring, larder_key_list trusted,
                                    const larder_allocator *allocator, larder_keyring **extended,
                                    larder_error *error);

#endif
