/* Gives the game a keyring made from key files. It needs larder::crypto. */
#ifndef LARDER_TESTS_KEYS_H
#define LARDER_TESTS_KEYS_H

#include "expect.h"

#include <larder/crypto.h>

/* Reopens the game. The files are fixtures, and either may be NULL; with both NULL, the keyring is
 * closed, as it must be before the test ends. */
static inline void use_keys(const char *public_file, const char *key_file)
{
    close_game();
    larder_keyring_close((larder_keyring *)game.options.keyring);
    larder_keyring *keyring = NULL;
    if (public_file || key_file) {
        const char *trusted = public_file ? file_bytes(fixture_path(public_file)).data : NULL;
        const larder_keyring_options options = {
            .trusted = {&trusted, trusted ? 1 : 0},
            .key = key_file ? file_bytes(fixture_path(key_file)).data : NULL};
        expect_ok(larder_keyring_open(&options, &keyring, &game.error));
    }
    game.options.keyring = keyring;
    reopen_game();
}

#endif
