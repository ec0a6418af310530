/* larder verify: decodes every block, and checks it, its file and the zip around them. */
#include "../../common/hash.h"
#include "../support/input.h"
#include "commands.h"
#include "file_pass.h"

static bool has_same_blocks(const larder_file *a, const larder_file *b)
{
    return a->block_count == b->block_count && a->size == b->size &&
           larder_hash_equal(&a->content, &b->content);
}

/* `user` holds, for each block, 1 + the number of a sound file that starts there. Copies share
 * their blocks, which need reading only once. */
static larder_status verify_file(void *user, file_reader *reader, uint32_t number,
                                 const larder_file *file, larder_error *error)
{
    const larder_index *const index = &reader->pack->index;
    if (file->block_count == 0 || file->first_block >= index->block_count) {
        return file_reader_each_block(reader, file, NULL, NULL, error);
    }
    uint32_t *const sound = (uint32_t *)user + file->first_block;
    larder_file earlier;
    if (*sound != 0 && larder_index_file(index, *sound - 1, &earlier) &&
        has_same_blocks(file, &earlier)) {
        return LARDER_OK;
    }
    const larder_status status = file_reader_each_block(reader, file, NULL, NULL, error);
    *sound = status == LARDER_OK ? number + 1 : 0;
    return status;
}

static void print_text(const larder_pack *pack, const file_pass *result, bool is_trusted)
{
    const bool is_patch = larder_pack_has(pack, LARDER_FEATURE_PATCH);
    const bool is_signed = larder_pack_has(pack, LARDER_FEATURE_SIGNED);
    const char *const signature = is_trusted  ? ", signed by a trusted key"
                                  : is_signed ? ", signed (--trust checks by whom)"
                                              : "";
    char id[LARDER_HASH_HEX_SIZE];
    larder_hash_hex(&pack->index.id, id);
    char *const contents =
        larder_pack_has(pack, LARDER_FEATURE_DELTA)
            ? cli_copy("a delta")
            : cli_format("%s%s, %s", is_patch ? "a patch that carries " : "",
                         cli_count(result->file_count, "file").text, cli_size(result->bytes).text);
    cli_print_line("%s: ok, %s%s%s", pack->label, contents,
                   larder_pack_has(pack, LARDER_FEATURE_ENCRYPTED) ? ", encrypted" : "", signature);
    free(contents);
    cli_print_line("  id    %s", id);
    if (is_patch) {
        larder_hash_hex(&pack->index.base_id, id);
        cli_print_line("  base  %s", id);
    }
}

static void print_json(const larder_pack *pack, const file_pass *result, bool is_trusted)
{
    const bool is_patch = larder_pack_has(pack, LARDER_FEATURE_PATCH);
    json_t *const json = file_pass_json(result);
    json_object_set_new(json, "id", cli_json_hash(&pack->index.id));
    json_object_set_new(json, "base_id",
                        is_patch ? cli_json_hash(&pack->index.base_id) : json_null());
    json_object_set_new(json, "delta", json_boolean(larder_pack_has(pack, LARDER_FEATURE_DELTA)));
    json_object_set_new(json, "signed", json_boolean(larder_pack_has(pack, LARDER_FEATURE_SIGNED)));
    json_object_set_new(json, "trusted", json_boolean(is_trusted));
    json_object_set_new(json, "encrypted",
                        json_boolean(larder_pack_has(pack, LARDER_FEATURE_ENCRYPTED)));
    cli_print_json(json);
}

cli_exit command_verify(const cli_arguments *arguments)
{
    cli_pack pack;
    larder_error error;
    file_pass result = file_pass_begin(arguments);
    if (cli_pack_open(&arguments->input.keys, arguments->operands.items[0], &pack, &error) !=
        LARDER_OK) {
        return file_pass_refuse(&result, &error);
    }
    uint32_t *const sound = cli_allocate(pack.pack->index.block_count, sizeof *sound);
    file_pass_run(&result, pack.pack, "verifying", verify_file, sound);
    free(sound);
    if (result.worst == CLI_FINE && stored_check_container(pack.pack, &error) != LARDER_OK) {
        file_pass_fail(&result, &error);
    }

    const bool is_trusted = arguments->input.keys.trusts.count > 0;
    if (arguments->json) {
        print_json(pack.pack, &result, is_trusted);
    } else if (result.worst == CLI_FINE && !arguments->quiet) {
        print_text(pack.pack, &result, is_trusted);
    }
    cli_pack_close(&pack);
    return file_pass_end(&result);
}
