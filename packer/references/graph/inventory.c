/* Listing the files of an INPUT, and getting at them. */
#include "inventory.h"

#include <larder/inspect.h>

#include "../../../common/names.h"

#include "../../support/files.h"
#include "../../support/message.h"
#include "../../support/pattern.h"
#include "../../support/unicode.h"
#include "../../support/url.h"
#include "../../support/workers.h"
#include "../text/slices.h"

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

void set_fault(inventory_file *file, fault_kind kind, const char *cause)
{
    if (file->fault == FAULT_NONE) {
        file->fault = kind;
        file->fault_text = cause ? cli_copy(cause) : NULL;
    }
}

/* Keeps the cause alone, since a finding names the file itself. */
void set_read_fault(inventory_file *file, const larder_error *error)
{
    const char *name = error->file[0] ? strstr(error->message, error->file) : NULL;
    const char *rest = name ? name + strlen(error->file) : "";
    set_fault(file, FAULT_BROKEN, strncmp(rest, ": ", 2) == 0 ? rest + 2 : error->message);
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
            set_read_fault(file, &error);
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
            set_read_fault(&unlisted, error);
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
            free(file.fault_text);
        }
    }
    assets->files.count = count;
}

size_t inventory_find(const inventory *assets, const char *path)
{
    const table_row *row = table_find(&assets->by_path, path);
    return row ? (size_t)(row - assets->by_path.rows.items) : NO_FILE;
}

size_t inventory_first_from(const inventory *assets, const char *text)
{
    size_t low = 0;
    for (size_t high = assets->files.count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (strcmp(assets->files.items[middle].path, text) < 0) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

const char *inventory_path_of(const inventory *assets, const char *typed, cli_arena *strings)
{
    const larder_name root = larder_name_of(larder_root(assets->input.context));
    larder_path absolute;
    larder_path clean;
    return !assets->input.is_pack && cli_absolute(typed, &absolute, NULL) == LARDER_OK &&
                   larder_path_clean(&clean, larder_name_of_path(&absolute)) &&
                   larder_name_starts_with(larder_name_of_path(&clean), root)
               ? keep_text(strings, "%s", clean.text + root.length)
               : NULL;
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

bool inventory_read_asset(const inventory *assets, inventory_file *file, size_t limit,
                          larder_bytes *bytes)
{
    larder_error error;
    const larder_status status = inventory_read(assets, file, limit, bytes, &error);
    if (status == LARDER_NOT_FOUND && file->asset.origin == LARDER_ORIGIN_LOOSE &&
        !assets->knows_root) {
        set_fault(file, FAULT_OUT_OF_REACH, NULL);
    } else if (status != LARDER_OK) {
        set_read_fault(file, &error);
    } else if (is_lfs_pointer(bytes->data, bytes->size)) {
        set_fault(file, FAULT_LFS_POINTER, "it is a Git LFS pointer, not the asset");
    }
    return status == LARDER_OK && file->fault != FAULT_LFS_POINTER;
}

static void parse(inventory_file *file, const char *name, const char *data, uint64_t size)
{
    format_error error;
    const larder_status status = format_read(name, data, size, &file->document, &error);
    if (status != LARDER_OK) {
        set_fault(file,
                  error.is_utf16                  ? FAULT_UTF16
                  : status == LARDER_OVER_LIMIT   ? FAULT_OVER_LIMIT
                  : status == LARDER_BAD_ENCODING ? FAULT_UNDECODED
                                                  : FAULT_BROKEN,
                  error.cause);
        file->fault_line = error.line;
    }
}

static void parse_by_name(const inventory *assets, inventory_file *file)
{
    larder_bytes bytes = {0};
    if (!file->asset.path || file->excluded || !format_is_known(file->path)) {
        return;
    }
    if (file->size > FORMAT_MAX_SIZE && !format_names_come_first(file->path)) {
        parse(file, file->path, NULL, file->size);
    } else if (inventory_read_asset(assets, file, FORMAT_MAX_SIZE, &bytes)) {
        parse(file, file->path, bytes.data, bytes.size);
    }
    free(bytes.data);
}

/* The readers of other kinds leave no name behind. A map has properties, a scene its own data. */
static bool may_name_more(document_kind kind)
{
    return kind == DOCUMENT_FOREIGN || kind == DOCUMENT_MAP || kind == DOCUMENT_TILESET ||
           kind == DOCUMENT_TEMPLATE || kind == DOCUMENT_WORLD || kind == DOCUMENT_SCENE;
}

static void take_strings(inventory_file *file, larder_name bytes)
{
    const char *extension = format_is_known(file->path) ? NULL : format_by_content(bytes);
    if (extension && !file->fault) {
        parse(file, extension, bytes.text, file->size);
    }
    for (size_t i = 0; i < file->document.reference_count; i++) {
        table_insert(&file->strings.seen, file->document.references[i].text);
    }
    strings_read(file->path, bytes, &file->strings);
}

const inventory_file *inventory_examine(const inventory *assets, size_t number)
{
    inventory_file *file = &assets->files.items[number];
    if (file->is_examined) {
        return file;
    }
    file->is_examined = true;
    if (assets->listed.read) {
        parse_by_name(assets, file);
    }
    larder_bytes bytes = {0};
    if (file->asset.path && !file->excluded && may_hold_names(file->path) &&
        may_name_more(file->document.kind) &&
        inventory_read_asset(assets, file, FORMAT_MAX_SIZE, &bytes)) {
        take_strings(file, (larder_name){bytes.data, bytes.size});
    }
    free(bytes.data);
    return file;
}

const char *unread_cause(const inventory_file *file)
{
    static const char *const causes[] = {[STRINGS_OF_UNDECODED] = "it is not UTF-8",
                                         [STRINGS_OF_BINARY] =
                                             "it is binary, or UTF-16 with no byte order mark",
                                         [STRINGS_OF_COMPRESSED] = "it is compressed"};
    if (!may_hold_names(file->path) || file->document.kind != DOCUMENT_FOREIGN) {
        return NULL;
    }
    if (file->fault && file->strings.source != STRINGS_OF_COMPRESSED) {
        return file->fault_text ? file->fault_text : "it is not beside its pack";
    }
    return file->excluded                   ? "it is excluded"
           : is_compiled_script(file->path) ? "it is compiled"
           : file->size > FORMAT_MAX_SIZE   ? "it is too large"
                                            : causes[file->strings.source];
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
    parse_by_name(assets, &assets->files.items[file]);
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
        free(assets->files.items[i].fault_text);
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
