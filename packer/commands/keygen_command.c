/* larder keygen: a new signing pair and cipher key, as three files. */
#include "../../common/error.h"
#include "../../common/names.h"
#include "../../runtime/crypto/keys.h"
#include "../platform/tool.h"
#include "../support/files.h"
#include "commands.h"

static larder_status check_vacant(const char *name, char *const paths[LARDER_KEY_KINDS],
                                  larder_error *error)
{
    if (!larder_can_name_file(larder_name_of(name))) {
        return LARDER_FAIL(error, LARDER_INVALID_ARGUMENT, name,
                           "-o takes a name for the keys, such as keys/release");
    }
    for (larder_key_kind kind = 0; kind < LARDER_KEY_KINDS; kind++) {
        larder_os_info info;
        if (larder_os_stat(paths[kind], &info, NULL) == LARDER_OK ||
            larder_os_is_link(paths[kind])) {
            return LARDER_FAIL(error, LARDER_INVALID_ARGUMENT, paths[kind],
                               "exists already, and keys are never overwritten");
        }
    }
    return LARDER_OK;
}

static larder_status write_key(const char *path, const larder_key *key, larder_key_kind kind,
                               larder_error *error)
{
    larder_os_draft draft;
    larder_status status = larder_os_draft_begin(
        &draft, path, LARDER_DRAFT_DURABLE | LARDER_DRAFT_PRIVATE | LARDER_DRAFT_NEW, error);
    if (status != LARDER_OK) {
        return status;
    }
    char text[LARDER_KEY_TEXT_SIZE];
    larder_key_format(key, kind, text);
    status = larder_os_draft_write(&draft, text, strlen(text), error);
    larder_wipe(text, sizeof text);
    status = cli_end_draft(&draft, status, error);
    if (status == LARDER_NOT_DURABLE) {
        cli_warning("%s", error->message);
        return LARDER_OK;
    }
    return status;
}

/* All three or none: a part of a set would only be in the way of the next try. */
static larder_status write_keys(char *const paths[LARDER_KEY_KINDS], larder_error *error)
{
    larder_key keys[LARDER_KEY_KINDS];
    larder_status status = larder_keys_generate(keys, error);
    larder_key_kind written = 0;
    while (status == LARDER_OK && written < LARDER_KEY_KINDS) {
        status = write_key(paths[written], &keys[written], written, error);
        if (status == LARDER_OK) {
            written++;
        }
    }
    larder_wipe(keys, sizeof keys);
    for (larder_key_kind kind = 0; status != LARDER_OK && kind < written; kind++) {
        (void)larder_os_remove(paths[kind], NULL);
    }
    return status;
}

cli_exit command_keygen(const cli_arguments *arguments)
{
    static const char *const uses[LARDER_KEY_KINDS] = {
        [LARDER_KEY_SECRET] = "for --sign; back it up, and keep it out of the game and its sources",
        [LARDER_KEY_PUBLIC] = "for --trust, and for the game",
        [LARDER_KEY_CIPHER] = "for --key, and for the game, if you encrypt",
    };
    char *paths[LARDER_KEY_KINDS];
    for (larder_key_kind kind = 0; kind < LARDER_KEY_KINDS; kind++) {
        paths[kind] = cli_format("%s.%s", arguments->output, larder_key_kind_name(kind));
    }
    larder_error error;
    larder_status status = check_vacant(arguments->output, paths, &error);
    if (status == LARDER_OK) {
        status = cli_make_parents(arguments->output, &error);
    }
    if (status == LARDER_OK) {
        status = write_keys(paths, &error);
    }
    for (larder_key_kind kind = 0; kind < LARDER_KEY_KINDS; kind++) {
        if (status == LARDER_OK && !arguments->quiet) {
            cli_print_line("%s: %s", paths[kind], uses[kind]);
        }
        free(paths[kind]);
    }
    return status == LARDER_OK ? CLI_FINE : cli_fail(&error);
}
