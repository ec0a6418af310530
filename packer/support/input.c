/* From options to an open context or pack. */
#include "input.h"

#include <larder/delta.h>
#include <larder/zip.h>

#include "../../common/error.h"
#include "../../runtime/mods/fitted_layer.h"
#include "../../runtime/mount/mount.h"
#include "files.h"

larder_status cli_read_key(const char *path, larder_key_kind kind, larder_key *key,
                           larder_error *error)
{
    larder_bytes text;
    larder_status status = cli_read_file(path, &text, error);
    if (status == LARDER_OK) {
        status = larder_key_parse(text.data, text.size, kind, path, key, error);
        larder_wipe(text.data, text.size);
        free(text.data);
    }
    return status;
}

larder_status cli_read_aliases(const char *path, larder_alias_list *aliases, larder_error *error)
{
    larder_bytes text;
    larder_status status = cli_read_file(path, &text, error);
    if (status == LARDER_OK) {
        status = larder_plist_parse_aliases(text.data, text.size, path, aliases, error);
        free(text.data);
    }
    /* To cli_fail, that status would mean a foreign pack. */
    return status == LARDER_UNSUPPORTED ? (error->status = LARDER_BAD_SYNTAX) : status;
}

static larder_status read_keys(larder_strings paths, larder_key_kind kind, larder_key *keys,
                               larder_error *error)
{
    larder_status status = LARDER_OK;
    for (size_t i = 0; status == LARDER_OK && i < paths.count; i++) {
        status = cli_read_key(paths.items[i], kind, &keys[i], error);
    }
    return status;
}

larder_status cli_keyring_open(const key_options *keys, larder_keyring **keyring,
                               larder_error *error)
{
    *keyring = NULL;
    const size_t count = keys->trusts.count + keys->ciphers.count;
    larder_key *const trusted = cli_allocate(count, sizeof *trusted);
    larder_key *const ciphers = trusted + keys->trusts.count;
    larder_status status = read_keys(keys->trusts, LARDER_KEY_PUBLIC, trusted, error);
    if (status == LARDER_OK) {
        status = read_keys(keys->ciphers, LARDER_KEY_CIPHER, ciphers, error);
    }
    if (status == LARDER_OK && count > 0) {
        status = larder_keyring_of_keys((larder_key_list){trusted, keys->trusts.count},
                                        (larder_key_list){ciphers, keys->ciphers.count},
                                        &cli_allocator, keyring, error);
    }
    larder_wipe(trusted, count * sizeof *trusted);
    free(trusted);
    return status;
}

/* ---- A context ------------------------------------------------------------------------------- */

/* With `fit`, a zip or a directory is taken as a player's mod would be. */
static larder_status mount(cli_input *input, const char *path, larder_fit_fn fit,
                           larder_layer *layer, larder_error *error)
{
    larder_context *const context = input->context;
    if (cli_is_url(path)) {
        const larder_status status = cli_remote_open(context, path, &input->remotes, error);
        return status == LARDER_OK ? larder_remote_mount(input->remotes->remote, NULL, layer, error)
                                   : status;
    }
    /* The runtime would take a relative path from the root, but the user typed it from here. */
    larder_path absolute;
    const larder_status status = cli_absolute(path, &absolute, error);
    /* Whoever types a directory or a zip here means it. */
    const larder_mount_options options = {.struct_size = sizeof options,
                                          .allow_unsigned_directory = true,
                                          .allow_unsigned_zip = true};
    return status == LARDER_OK ? larder_mount_mod(context, absolute.text, &options,
                                                  &(larder_mod_terms){.fit = fit}, layer, error)
                               : status;
}

larder_status cli_input_mount(cli_input *input, const char *path, larder_error *error)
{
    return mount(input, path, larder_fit_layer, NULL, error);
}

static larder_status open_layers(const input_options *options, const char *path, cli_input *input,
                                 larder_error *error)
{
    const bool is_layer = input->is_pack || options->root != NULL;
    char *const own_root = cli_is_url(path) ? cli_copy(".")
                           : input->is_pack ? cli_parent(path)
                                            : cli_copy(path);
    larder_path root;
    larder_status status =
        cli_absolute(options->root != NULL ? options->root : own_root, &root, error);
    free(own_root);

    const larder_options settings = {
        .struct_size = sizeof settings,
        .root = root.text,
        .live = input->is_pack && options->root == NULL ? LARDER_LIVE_OFF : LARDER_LIVE_LAST,
        .keyring = input->keyring,
    };
    if (status == LARDER_OK) {
        status = larder_open(&settings, &input->context, error);
    }
    if (status == LARDER_OK) {
        larder_accept_deltas(input->context);
    }
    if (status == LARDER_OK && is_layer) {
        status = mount(input, path, NULL, NULL, error);
    }
    if (status == LARDER_WRONG_BASE) {
        char *const shown = cli_shown_input(path);
        larder_describe(error, status, shown,
                        "is a patch; give its base pack in its place, and add --mount %s", shown);
        free(shown);
    }
    if (status == LARDER_OK) {
        larder_accept_zips(input->context);
    }
    const larder_strings later = options->later_sources;
    input->later_sources = cli_allocate(later.count, sizeof *input->later_sources);
    input->later_source_count = later.count;
    for (size_t i = 0; status == LARDER_OK && i < later.count; i++) {
        status = mount(input, later.items[i], NULL, &input->later_sources[i], error);
    }
    return status;
}

static larder_status apply_aliases(const char *path, larder_context *context, larder_error *error)
{
    larder_alias_list aliases;
    larder_status status = cli_read_aliases(path, &aliases, error);
    if (status == LARDER_OK) {
        status = larder_set_aliases(context, aliases.items, aliases.count, error);
        larder_plist_free_aliases(&aliases);
    }
    return status;
}

static larder_status apply_rules(const rule_options *rules, larder_context *context,
                                 larder_error *error)
{
    const larder_strings paths = rules->search_paths;
    const larder_strings resolutions = rules->resolutions;
    larder_status status = LARDER_OK;
    if (paths.count > 0) {
        status = larder_set_search_paths(context, paths.items, paths.count, error);
    }
    if (status == LARDER_OK && resolutions.count > 0) {
        status = larder_set_resolutions(context, resolutions.items, resolutions.count, error);
    }
    if (status == LARDER_OK && rules->aliases != NULL) {
        status = apply_aliases(rules->aliases, context, error);
    }
    if (status == LARDER_OK && rules->ignore_case) {
        status = larder_set_ignore_case(context, true, error);
    }
    return status;
}

larder_status cli_input_open(const input_options *options, const char *path, cli_input *input,
                             larder_error *error)
{
    *input = (cli_input){0};
    larder_os_info info = {.kind = LARDER_FILE};
    larder_status status = cli_is_url(path) ? LARDER_OK : larder_os_stat(path, &info, error);
    if (status == LARDER_OK) {
        input->is_pack = info.kind == LARDER_FILE;
        status = cli_keyring_open(&options->keys, &input->keyring, error);
    }
    if (status == LARDER_OK) {
        status = open_layers(options, path, input, error);
    }
    if (status == LARDER_OK) {
        status = apply_rules(&options->rules, input->context, error);
    }
    for (size_t i = 0; status == LARDER_OK && i < options->mounts.count; i++) {
        status = cli_input_mount(input, options->mounts.items[i], error);
    }
    if (status != LARDER_OK) {
        cli_input_close(input);
    }
    return status;
}

void cli_input_close(cli_input *input)
{
    cli_remotes_close(input->remotes);
    larder_close(input->context);
    larder_keyring_close(input->keyring);
    free(input->later_sources);
    *input = (cli_input){0};
}

bool cli_is_later_source(const cli_input *input, larder_layer layer)
{
    size_t i = 0;
    while (i < input->later_source_count && input->later_sources[i] != layer) {
        i++;
    }
    return i < input->later_source_count;
}

/* ---- A pack on its own ----------------------------------------------------------------------- */

larder_status cli_pack_open_unproven(const larder_keyring *keyring, const char *path,
                                     larder_pack **pack, larder_error *error)
{
    *pack = NULL;
    larder_source source;
    const larder_status status = larder_source_open(&source, path, error);
    if (status != LARDER_OK) {
        return status;
    }
    const larder_pack_settings settings = {&cli_allocator, keyring, false};
    return larder_pack_open_unproven(&source, path, &settings, pack, error);
}

static larder_status open_pack_at_url(const char *url, cli_pack *pack, larder_error *error)
{
    cli_input *const input = &pack->of_url;
    const larder_options options = {
        .struct_size = sizeof options, .live = LARDER_LIVE_OFF, .keyring = pack->keyring};
    larder_status status = larder_open(&options, &input->context, error);
    if (status == LARDER_OK) {
        status = cli_remote_open(input->context, url, &input->remotes, error);
    }
    return status == LARDER_OK ? larder_remote_pack(input->remotes->remote, &pack->pack, error)
                               : status;
}

larder_status cli_pack_open(const key_options *keys, const char *path, cli_pack *pack,
                            larder_error *error)
{
    *pack = (cli_pack){0};
    larder_status status = cli_keyring_open(keys, &pack->keyring, error);
    if (status == LARDER_OK && cli_is_url(path)) {
        status = open_pack_at_url(path, pack, error);
    } else if (status == LARDER_OK) {
        status = cli_pack_open_unproven(pack->keyring, path, &pack->pack, error);
        status = status == LARDER_OK ? larder_pack_prove(pack->pack, NULL, error) : status;
    }
    if (status != LARDER_OK) {
        cli_pack_close(pack);
    }
    return status;
}

void cli_pack_close(cli_pack *pack)
{
    larder_pack_release(pack->pack);
    cli_input_close(&pack->of_url);
    larder_keyring_close(pack->keyring);
    *pack = (cli_pack){0};
}

larder_status cli_refuse_patch(const larder_pack *pack, const char *advice, larder_error *error)
{
    return larder_pack_has(pack, LARDER_FEATURE_PATCH)
               ? LARDER_FAIL(error, LARDER_INVALID_ARGUMENT, pack->label, "is a patch; %s", advice)
               : LARDER_OK;
}
