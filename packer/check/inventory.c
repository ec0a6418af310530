/* Listing the files of an INPUT. */
#include "inventory.h"

#include <string.h>

#include "../../common/hash.h"
#include "../pattern.h"
#include "../unicode.h"
#include "contents.h"

static const char *keep(inventory *assets, const char *text)
{
    return cli_arena_copy(&assets->strings, text, strlen(text));
}

/* ---- Listing --------------------------------------------------------------------------------- */

static void add_file(inventory *assets, const char *path)
{
    larder_context *context = assets->input.context;
    inventory_file file = {.path = keep(assets, path)};
    char *full_path = cli_format("%s%s", larder_root(context), path);
    larder_error error;
    const larder_status status = larder_resolve(context, full_path, &file.asset, &error);
    free(full_path);
    if (status == LARDER_OK && !strchr(path, '\\')) {
        file.size = file.stored_size = file.asset.size;
        /* A live file under another Unicode form of a packed path is that same asset. */
        file.path = keep(assets, file.asset.path);
    } else {
        file.asset.path = NULL;
        if (status != LARDER_OK && status != LARDER_NOT_FOUND) {
            set_fault(&file, &error);
        }
    }
    LIST_ADD(assets->files, file);
}

/* `folder` is empty or ends in '/'. If it cannot be walked, each folder in it is tried alone, so
 * that one which cannot be read hides no other. */
static larder_status add_folder(inventory *assets, const char *folder, larder_error *error)
{
    larder_context *context = assets->input.context;
    char *full_path = cli_format("%s%s", larder_root(context), folder);
    larder_listing listing = {0};
    const larder_status walked = larder_walk(context, full_path, &listing, NULL);
    const bool is_whole = walked == LARDER_OK || walked == LARDER_NOT_FOUND;
    const larder_status status =
        is_whole ? LARDER_OK : larder_list(context, full_path, &listing, error);
    free(full_path);

    for (size_t i = 0; i < listing.count; i++) {
        const bool is_file = listing.entries[i].kind == LARDER_FILE;
        char *path = cli_format("%s%s%s", folder, listing.entries[i].name, is_file ? "" : "/");
        const bool is_wanted = !cli_is_junk(path);
        if (is_wanted && is_file) {
            add_file(assets, path);
        } else if (is_wanted && !is_whole && add_folder(assets, path, error) != LARDER_OK) {
            inventory_file unlisted = {.path = keep(assets, path)};
            set_fault(&unlisted, error);
            LIST_ADD(assets->files, unlisted);
        }
        free(path);
    }
    larder_free(context, listing.entries);
    return status;
}

static int compare_files(const void *a, const void *b)
{
    return strcmp(((const inventory_file *)a)->path, ((const inventory_file *)b)->path);
}

static void index_files(inventory *assets, larder_strings excludes)
{
    if (assets->files.count > 1) {
        qsort(assets->files.items, assets->files.count, sizeof(inventory_file), compare_files);
    }
    size_t count = 0;
    for (size_t i = 0; i < assets->files.count; i++) {
        inventory_file file = assets->files.items[i];
        if (table_insert(&assets->by_path, file.path)) {
            char *folded = cli_fold_case(file.path);
            table_add(&assets->by_folded_path, folded, count);
            free(folded);
            file.excluded = cli_any_glob_matches(excludes, file.path);
            assets->files.items[count++] = file;
        } else {
            free(file.fault);
        }
    }
    assets->files.count = count;
}

size_t inventory_find(const inventory *assets, const char *path)
{
    const table_row *row = table_find(&assets->by_path, path);
    return row ? (size_t)(row - assets->by_path.rows.items) : NO_FILE;
}

/* ---- Opening --------------------------------------------------------------------------------- */

static uint64_t stored_size_of(const larder_index *index, const larder_file *file)
{
    uint64_t size = 0;
    larder_block block;
    for (uint32_t i = 0;
         i < file->block_count && larder_index_block(index, file->first_block + i, &block); i++) {
        size += block.stored_size;
    }
    return size;
}

static larder_status read_stored_sizes(const cli_arguments *arguments, inventory *assets,
                                       larder_error *error)
{
    cli_pack opened;
    const larder_status status =
        cli_pack_open(arguments, arguments->operands.items[0], &opened, error);
    if (status != LARDER_OK) {
        return status;
    }
    larder_file packed;
    for (uint32_t i = 0; larder_index_file(&opened.pack->index, i, &packed); i++) {
        const size_t number = inventory_find(assets, packed.path);
        inventory_file *file = number == NO_FILE ? NULL : &assets->files.items[number];
        if (file && file->asset.origin == LARDER_ORIGIN_PACKED &&
            larder_hash_equal(&file->content, &packed.content)) {
            file->stored_size = stored_size_of(&opened.pack->index, &packed);
        }
    }
    cli_pack_close(&opened);
    return LARDER_OK;
}

larder_status inventory_open(const cli_arguments *arguments, inventory *assets, larder_error *error)
{
    *assets = (inventory){0};
    cli_input input;
    larder_status status = cli_input_open(arguments, arguments->operands.items[0], &input, error);
    if (status == LARDER_OK) {
        assets->input = input;
        status = add_folder(assets, "", error);
    }
    if (status != LARDER_OK) {
        return status;
    }
    index_files(assets, arguments->excludes);
    examine_contents(arguments, assets);
    return input.is_pack ? read_stored_sizes(arguments, assets, error) : LARDER_OK;
}

void inventory_close(inventory *assets)
{
    for (size_t i = 0; i < assets->files.count; i++) {
        free(assets->files.items[i].fault);
        document_release(&assets->files.items[i].document);
    }
    free(assets->files.items);
    table_release(&assets->by_path);
    table_release(&assets->by_folded_path);
    cli_arena_release(&assets->strings);
    if (assets->input.context) {
        cli_input_close(&assets->input);
    }
    *assets = (inventory){0};
}
