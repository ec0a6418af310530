/* Listing the files of an INPUT, and getting at them. */
#include "inventory.h"

#include <larder/inspect.h>

#include "../../common/names.h"

#include "../support/message.h"
#include "../support/pattern.h"
#include "../support/unicode.h"
#include "../support/url.h"
#include "../support/workers.h"

enum { FILES_PER_JOB = 32 };

static const char *keep(inventory *assets, const char *text)
{
    return cli_arena_copy(&assets->strings, text, strlen(text));
}

char *fold_name(const char *name)
{
    if (!larder_name_is_ascii(larder_name_of(name))) {
        return cli_fold_case(name);
    }
    char *folded = cli_copy(name);
    for (char *at = folded; *at; at++) {
        *at = larder_fold(*at);
    }
    return folded;
}

const table_row *find_folded(const table *in, larder_name name)
{
    char plain[LARDER_MAX_NAME];
    if (name.length <= sizeof plain && larder_name_is_ascii(name)) {
        for (size_t i = 0; i < name.length; i++) {
            plain[i] = larder_fold(name.text[i]);
        }
        return table_find_n(in, plain, name.length);
    }
    char *copy = cli_copy_n(name.text, name.length);
    char *folded = fold_name(copy);
    const table_row *row = table_find(in, folded);
    free(folded);
    free(copy);
    return row;
}

void set_fault(inventory_file *file, const larder_error *error)
{
    const char *name = error->file[0] ? strstr(error->message, error->file) : NULL;
    const char *rest = name ? name + strlen(error->file) : "";
    file->fault = cli_copy(strncmp(rest, ": ", 2) == 0 ? rest + 2 : error->message);
}

/* ---- Listing --------------------------------------------------------------------------------- */

static void resolve_file(void *user, size_t number, size_t thread)
{
    (void)thread;
    const inventory *assets = user;
    inventory_file *file = &assets->files.items[number];
    if (file->fault) {
        return;
    }
    larder_context *context = assets->input.context;
    char *full_path = cli_format("%s%s", larder_root(context), file->path);
    larder_error error;
    const larder_status status = larder_resolve(context, full_path, &file->asset, &error);
    free(full_path);
    if (status == LARDER_OK && !strchr(file->path, '\\')) {
        file->size = file->asset.size;
        /* A live file under another Unicode form of a packed path is that same asset. */
        file->path = file->asset.path;
    } else {
        file->asset.path = NULL;
        if (status != LARDER_OK && status != LARDER_NOT_FOUND) {
            set_fault(file, &error);
        }
    }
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
        if (is_file && strncmp(path + larder_base_start(larder_name_of(path)), "._", 2) == 0) {
            LIST_ADD(assets->companions, keep(assets, path));
        } else if (is_wanted && is_file) {
            LIST_ADD(assets->files, (inventory_file){.path = keep(assets, path)});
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
            char *folded = fold_name(file.path);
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

/* ---- Reading --------------------------------------------------------------------------------- */

larder_status inventory_read(const inventory *assets, const inventory_file *file, size_t limit,
                             larder_bytes *bytes, larder_error *error)
{
    larder_context *context = assets->input.context;
    const size_t size = file->size < limit ? (size_t)file->size : limit;
    *bytes = (larder_bytes){cli_allocate(size + 1, 1), 0};
    larder_status status = LARDER_OK;
    if (size > 0 && assets->listed.read) {
        bytes->size = size;
        status = assets->listed.read(assets->listed.user, (size_t)(file - assets->files.items),
                                     bytes->data, size, error);
    } else if (size > 0) {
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

typedef struct file_walk {
    size_t count;
    const char *activity;
    inventory_file_fn visit;
    void *user;
} file_walk;

static larder_status visit_some(void *user, const cli_job *job, larder_error *error)
{
    (void)error;
    const file_walk *walk = user;
    const size_t first = job->number * FILES_PER_JOB;
    for (size_t i = first; i < first + FILES_PER_JOB && i < walk->count; i++) {
        walk->visit(walk->user, i, job->thread);
    }
    return LARDER_OK;
}

static larder_status show_progress(void *user, const cli_job *job, larder_error *error)
{
    (void)error;
    const file_walk *walk = user;
    cli_progress(walk->activity, job->number * FILES_PER_JOB, walk->count);
    return LARDER_OK;
}

void inventory_each_file(const inventory *assets, const char *activity, size_t thread_count,
                         inventory_file_fn visit, void *user)
{
    file_walk walk = {assets->files.count, activity, visit, user};
    const cli_work jobs = {.job_count = (walk.count + FILES_PER_JOB - 1) / FILES_PER_JOB,
                           .thread_count = thread_count,
                           .run = visit_some,
                           .take = show_progress,
                           .user = &walk};
    (void)cli_run_jobs(&jobs, NULL); /* no job fails */
    cli_progress_end();
}

/* ---- Opening --------------------------------------------------------------------------------- */

static void pass_layer(void *user, const larder_layer_info *info)
{
    inventory *assets = user;
    for (size_t i = 0; i < assets->files.count; i++) {
        inventory_file *file = &assets->files.items[i];
        file->depth = file->asset.layer == info->layer ? assets->layer_count : file->depth;
    }
    assets->layer_count += !cli_is_later_source(&assets->input, info->layer);
}

static void parse_file(void *user, size_t file, size_t thread)
{
    (void)thread;
    inventory *assets = user;
    inventory_parse(assets, &assets->files.items[file]);
}

larder_status inventory_open(const inventory_options *options, inventory *assets,
                             larder_error *error)
{
    *assets = (inventory){.knows_root = options->input->root != NULL, .jobs = options->jobs};
    cli_input input;
    larder_status status = cli_input_open(options->input, options->path, &input, error);
    if (status == LARDER_OK) {
        assets->input = input;
        cli_remotes_fetch_ahead(input.remotes);
        status = add_folder(assets, "", error);
    }
    if (status != LARDER_OK) {
        return status;
    }
    inventory_each_file(assets, "listing", options->jobs, resolve_file, assets);
    index_files(assets, options->excludes);
    larder_each_layer(input.context, pass_layer, assets);
    pass_layer(assets, &(larder_layer_info){.layer = 0}); /* the root comes last */
    inventory_each_file(assets, "reading", options->jobs, parse_file, assets);
    return LARDER_OK;
}

void inventory_of_listing(const file_listing *listed, inventory *assets)
{
    *assets = (inventory){.listed = *listed};
    for (size_t i = 0; i < listed->count; i++) {
        const listed_file *file = &listed->files[i];
        LIST_ADD(
            assets->files,
            (inventory_file){.path = file->path, .asset.path = file->path, .size = file->size});
    }
    index_files(assets, (larder_strings){0});
}

void inventory_close(inventory *assets)
{
    for (size_t i = 0; i < assets->files.count; i++) {
        free(assets->files.items[i].fault);
        document_release(&assets->files.items[i].document);
        strings_release(&assets->files.items[i].strings);
    }
    free(assets->files.items);
    free(assets->companions.items);
    table_release(&assets->by_path);
    table_release(&assets->by_folded_path);
    cli_arena_release(&assets->strings);
    if (assets->input.context) {
        cli_input_close(&assets->input);
    }
    *assets = (inventory){0};
}
