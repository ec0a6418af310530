/* Listing the files of an INPUT, and reading no more of them than the findings need. */
#include "inventory.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "../../common/hash.h"
#include "../message.h"
#include "../pattern.h"
#include "../unicode.h"

/* A pointer holds a version line, a SHA-256 in hex and a size; few have more. */
enum { SHORTEST_LFS_POINTER = 100, LONGEST_USUAL_LFS_POINTER = 400 };

static const char *keep(inventory *assets, const char *text)
{
    return cli_arena_copy(&assets->strings, text, strlen(text));
}

/* Keeps the cause alone: a finding names the file itself. */
static void set_fault(inventory *assets, inventory_file *file, const larder_error *error)
{
    const char *name = error->file[0] ? strstr(error->message, error->file) : NULL;
    const char *rest = name ? name + strlen(error->file) : "";
    file->fault = keep(assets, strncmp(rest, ": ", 2) == 0 ? rest + 2 : error->message);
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
            set_fault(assets, &file, &error);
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
            set_fault(assets, &unlisted, error);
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
        }
    }
    assets->files.count = count;
}

size_t inventory_find(const inventory *assets, const char *path)
{
    const table_row *row = table_find(&assets->by_path, path);
    return row ? (size_t)(row - assets->by_path.rows.items) : NO_FILE;
}

/* ---- Reading --------------------------------------------------------------------------------- */

larder_status inventory_read(const inventory *assets, const inventory_file *file, size_t limit,
                             larder_bytes *bytes, larder_error *error)
{
    larder_context *context = assets->input.context;
    const size_t size = file->size < limit ? (size_t)file->size : limit;
    *bytes = (larder_bytes){cli_allocate(size + 1, 1), 0};
    larder_status status = LARDER_OK;
    if (size > 0) {
        larder_stream *stream = NULL;
        status = larder_stream_open(context, &file->asset, &stream, error);
        if (status == LARDER_OK) {
            status = larder_stream_read(stream, bytes->data, size, &bytes->size, error);
            larder_stream_close(stream);
        }
    }
    if (status != LARDER_OK) {
        free(bytes->data);
        *bytes = (larder_bytes){0};
    }
    return status;
}

static bool can_read(const inventory_file *file)
{
    return file->asset.path && !file->excluded && !file->fault;
}

static void parse(inventory *assets, inventory_file *file, const char *data, uint64_t size)
{
    format_error fault;
    const larder_status status = format_read(file->path, data, size, &file->document, &fault);
    if (status != LARDER_OK) {
        file->fault = keep(assets, fault.cause);
        file->fault_line = fault.line;
        file->is_over_limit = status == LARDER_OVER_LIMIT;
    }
}

static void examine(inventory *assets, inventory_file *file)
{
    const bool is_known = format_is_known(file->path);
    if (!is_known &&
        (file->size < SHORTEST_LFS_POINTER || file->size > LONGEST_USUAL_LFS_POINTER)) {
        return;
    }
    larder_bytes bytes = {0};
    larder_error error;
    const bool fits = file->size <= FORMAT_MAX_SIZE;
    if (fits && inventory_read(assets, file, FORMAT_MAX_SIZE, &bytes, &error) != LARDER_OK) {
        set_fault(assets, file, &error);
    } else if (fits && is_lfs_pointer(bytes.data, bytes.size)) {
        file->is_lfs_pointer = true;
        file->fault = "it is a Git LFS pointer, not the asset";
    } else if (is_known) {
        parse(assets, file, bytes.data, fits ? bytes.size : file->size);
    }
    free(bytes.data);
}

static void hash_file(inventory *assets, inventory_file *file)
{
    larder_error error;
    file->has_content = larder_content_hash(assets->input.context, &file->asset, &file->content,
                                            &error) == LARDER_OK;
    if (!file->has_content && !file->fault) {
        set_fault(assets, file, &error);
    }
}

/* A pack knows its hashes. A live file is read for one only if another file has its size. */
static void hash_files(inventory *assets)
{
    table by_size = {0};
    for (size_t i = 0; i < assets->files.count; i++) {
        const inventory_file *file = &assets->files.items[i];
        if (file->asset.path && !file->excluded) {
            char size[24];
            (void)snprintf(size, sizeof size, "%" PRIu64, file->size);
            table_add(&by_size, size, i);
        }
    }
    for (size_t i = 0; i < by_size.rows.count; i++) {
        const number_list *same_size = &by_size.rows.items[i].numbers;
        for (size_t j = 0; j < same_size->count; j++) {
            inventory_file *file = &assets->files.items[same_size->items[j]];
            if (same_size->count > 1 || file->asset.origin != LARDER_LIVE) {
                hash_file(assets, file);
            }
        }
        cli_progress("comparing", i, by_size.rows.count);
    }
    table_release(&by_size);
}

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
        if (file && file->asset.origin == LARDER_PACKED &&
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
    for (size_t i = 0; i < assets->files.count; i++) {
        if (can_read(&assets->files.items[i])) {
            examine(assets, &assets->files.items[i]);
        }
        cli_progress("reading", i, assets->files.count);
    }
    hash_files(assets);
    cli_progress_end();
    return input.is_pack ? read_stored_sizes(arguments, assets, error) : LARDER_OK;
}

void inventory_close(inventory *assets)
{
    for (size_t i = 0; i < assets->files.count; i++) {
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
