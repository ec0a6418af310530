/* Opening what a command reads, as its options describe it. */
#ifndef LARDER_PACKER_SUPPORT_INPUT_H
#define LARDER_PACKER_SUPPORT_INPUT_H

#include <larder/plist.h>

#include "../../runtime/crypto/keys.h"
#include "../../runtime/storage/pack.h"
#include "allocate.h"
#include "url.h"

/* The paths of key files. */
typedef struct key_options {
    const char *sign;
    larder_strings trusts;
    larder_strings ciphers; /* each may decrypt */
} key_options;

/* The cipher key that encrypts, which is the last; or NULL. */
static inline const char *cli_cipher_key(const key_options *keys)
{
    return keys->ciphers.count > 0 ? keys->ciphers.items[keys->ciphers.count - 1] : NULL;
}

typedef struct rule_options {
    larder_strings search_paths;
    larder_strings resolutions;
    const char *aliases; /* the path of a lookup dictionary */
    bool ignore_case;
} rule_options;

typedef struct input_options {
    rule_options rules;
    larder_strings mounts;
    larder_strings later_sources; /* one tree with the INPUT, as in `pack A B` */
    const char *root;
    key_options keys;
} input_options;

/* An INPUT, with the rules, --mount, --root, --trust and --key applied.
 *
 * A directory is the root and the live layer. A pack is mounted, with its own directory as the root
 * and the live fallback off, so that only its loose files are read from there. With --root, either
 * is a layer in front of that live directory. The root of a pack at a URL is the working directory.
 */
typedef struct cli_input {
    larder_context *context;
    larder_keyring *keyring; /* NULL without --trust and --key */
    bool is_pack;
    cli_remote *remotes;
    larder_layer *later_sources;
    size_t later_source_count;
} cli_input;

/* After a failure there is nothing to close. */
larder_status cli_input_open(const input_options *options, const char *path, cli_input *input,
                             larder_error *error);
/* One more --mount. */
larder_status cli_input_mount(cli_input *input, const char *path, larder_error *error);
void cli_input_close(cli_input *input);
/* Whether a layer is one tree with that behind it, so that the rules choose between their files. */
bool cli_is_later_source(const cli_input *input, larder_layer layer);

/* One pack or patch on its own, with --trust and --key applied. */
typedef struct cli_pack {
    larder_pack *pack;
    larder_keyring *keyring;
    cli_input of_url; /* through which it is read, if it is at one */
} cli_pack;

larder_status cli_pack_open(const key_options *keys, const char *path, cli_pack *pack,
                            larder_error *error);
void cli_pack_close(cli_pack *pack); /* zeroes are fine */
/* The same with a keyring that is open already, or NULL. larder_pack_prove must follow. */
larder_status cli_pack_open_unproven(const larder_keyring *keyring, const char *path,
                                     larder_pack **pack, larder_error *error);

/* Fails if the pack is a patch. `advice` tells the user what to do instead. */
larder_status cli_refuse_patch(const larder_pack *pack, const char *advice, larder_error *error);

/* Of --trust and --key; NULL without either. */
larder_status cli_keyring_open(const key_options *keys, larder_keyring **keyring,
                               larder_error *error);
/* Wipe the key after use. */
larder_status cli_read_key(const char *path, larder_key_kind kind, larder_key *key,
                           larder_error *error);
/* Release them with larder_plist_free_aliases. */
larder_status cli_read_aliases(const char *path, larder_alias_list *aliases, larder_error *error);

#endif
