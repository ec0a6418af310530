/* larder ls: a directory as the game sees it. */
#include <inttypes.h>
#include <stdio.h>

#include "../../runtime/read/content.h"
#include "../support/files.h"
#include "../support/input.h"
#include "../support/json_output.h"
#include "commands.h"

#define UNKNOWN UINT64_MAX

typedef struct file_sizes {
    uint64_t raw;
    uint64_t stored; /* UNKNOWN unless a pack stores it */
} file_sizes;

static larder_status add_up_blocks(larder_context *context, const larder_asset *asset,
                                   uint64_t *stored, larder_error *error)
{
    larder_content content;
    larder_status status = larder_content_open(context, asset, &content, error);
    if (status != LARDER_OK) {
        return status;
    }
    *stored = content.base != NULL || asset->size == 0 ? 0 : UNKNOWN;
    for (uint32_t i = 0; status == LARDER_OK && i < content.block_count; i++) {
        larder_block_ref ref;
        status = larder_content_block(&content, i, &ref, error);
        *stored += status == LARDER_OK ? ref.block.stored_size : 0;
    }
    larder_content_close(&content);
    return status;
}

static larder_status measure(larder_context *context, const char *name, file_sizes *sizes,
                             larder_error *error)
{
    larder_asset asset;
    const larder_status status = larder_resolve(context, name, &asset, error);
    if (status != LARDER_OK) {
        return status == LARDER_NOT_FOUND ? LARDER_OK : status; /* no name can reach it */
    }
    sizes->raw = asset.size;
    return asset.origin == LARDER_ORIGIN_PACKED
               ? add_up_blocks(context, &asset, &sizes->stored, error)
               : LARDER_OK;
}

static larder_status measure_all(larder_context *context, const char *directory,
                                 const larder_listing *listing, file_sizes *sizes,
                                 larder_error *error)
{
    /* Neither plays a part in a listing, so each entry must mean its own file. */
    larder_status status = larder_set_resolutions(context, NULL, 0, error);
    if (status == LARDER_OK) {
        status = larder_set_aliases(context, NULL, 0, error);
    }
    for (size_t i = 0; status == LARDER_OK && i < listing->count; i++) {
        sizes[i] = (file_sizes){UNKNOWN, UNKNOWN};
        if (listing->entries[i].kind == LARDER_FILE) {
            char *const name = cli_join(directory, listing->entries[i].name);
            status = measure(context, name, &sizes[i], error);
            free(name);
        }
    }
    return status;
}

static cli_words column(uint64_t size)
{
    cli_words words = {"-"};
    if (size != UNKNOWN) {
        (void)snprintf(words.text, sizeof words.text, "%" PRIu64, size);
    }
    return words;
}

/* `sizes` is NULL without --long. */
static void print_text(const larder_listing *listing, const file_sizes *sizes)
{
    for (size_t i = 0; i < listing->count; i++) {
        const larder_entry *const entry = &listing->entries[i];
        const char *const ending = entry->kind == LARDER_DIRECTORY ? "/" : "";
        if (sizes != NULL) {
            cli_print_line("%11s %11s  %s%s", column(sizes[i].raw).text,
                           column(sizes[i].stored).text, entry->name, ending);
        } else {
            cli_print_line("%s%s", entry->name, ending);
        }
    }
}

static json_t *json_size(uint64_t size)
{
    return size != UNKNOWN ? cli_json_number(size) : json_null();
}

static void print_json(const larder_listing *listing, const file_sizes *sizes)
{
    json_t *const entries = json_array();
    for (size_t i = 0; i < listing->count; i++) {
        const larder_entry *const entry = &listing->entries[i];
        const char *const kind = entry->kind == LARDER_DIRECTORY ? "directory" : "file";
        json_t *const json = json_pack("{soss}", "name", cli_json_text(entry->name), "kind", kind);
        if (sizes != NULL) {
            json_object_set_new(json, "size", json_size(sizes[i].raw));
            json_object_set_new(json, "stored_size", json_size(sizes[i].stored));
        }
        json_array_append_new(entries, json);
    }
    cli_print_json(json_pack("{so}", "entries", entries));
}

static larder_status print_listing(const cli_arguments *arguments, larder_context *context,
                                   const char *directory, const larder_listing *listing,
                                   larder_error *error)
{
    file_sizes *const sizes =
        arguments->long_listing ? cli_allocate(listing->count, sizeof *sizes) : NULL;
    const larder_status status =
        sizes != NULL ? measure_all(context, directory, listing, sizes, error) : LARDER_OK;
    if (status == LARDER_OK) {
        (arguments->json ? print_json : print_text)(listing, sizes);
    }
    free(sizes);
    return status;
}

cli_exit command_ls(const cli_arguments *arguments)
{
    cli_input input;
    larder_error error;
    if (cli_input_open(&arguments->input, arguments->operands.items[0], &input, &error) !=
        LARDER_OK) {
        return cli_fail(&error);
    }
    const char *const directory = arguments->operands.count > 1 ? arguments->operands.items[1] : "";
    larder_listing listing;
    larder_status status = arguments->recursive
                               ? larder_walk(input.context, directory, &listing, &error)
                               : larder_list(input.context, directory, &listing, &error);
    if (status == LARDER_OK) {
        status = print_listing(arguments, input.context, directory, &listing, &error);
        larder_free(input.context, listing.entries);
    }
    cli_input_close(&input);
    return status == LARDER_OK ? CLI_FINE : cli_fail_lookup(&error);
}
