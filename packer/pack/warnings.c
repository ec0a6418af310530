/* The packer's warnings about paths and rules. */
#include "warnings.h"

#include <larder/inspect.h>

#include "../../common/hash.h"
#include "../../common/names.h"
#include "../support/files.h"
#include "../support/input.h"
#include "../support/message.h"
#include "../support/pattern.h"
#include "../support/unicode.h"
#include "treatment.h"

/* ---- Rules ----------------------------------------------------------------------------------- */

static bool is_variant(const char *path, larder_name resolution)
{
    const size_t base = larder_base_start(larder_name_of(path));
    if (base <= resolution.length) {
        return false;
    }
    const size_t start = base - 1 - resolution.length;
    return (start == 0 || path[start - 1] == '/') &&
           memcmp(path + start, resolution.text, resolution.length) == 0;
}

static bool has_variants(const pack_source *source, const char *resolution)
{
    const larder_name name = larder_name_of(resolution);
    for (size_t i = 0; i < source->count; i++) {
        if (is_variant(source->files[i].path, name)) {
            return true;
        }
    }
    return false;
}

/* The search path may lie deeper, as when someone has zipped a folder and not its contents. */
static char *advise_on_search_path(const pack_source *source, const char *search_path)
{
    char *const sought = cli_format("/%s/", search_path);
    const source_file *file = NULL;
    size_t length = SIZE_MAX;
    for (size_t i = 0; i < source->count; i++) {
        const char *const path = source->files[i].path;
        const char *const found = strstr(path, sought);
        if (found != NULL && (size_t)(found - path) < length) {
            file = &source->files[i];
            length = (size_t)(found - path);
        }
    }
    free(sought);
    if (file == NULL) {
        return cli_copy("");
    }
    char *const folder = source_shown_path(source, file, length);
    char *const advice =
        cli_format(", but its folder '%s' has; to pack what that holds, %s", folder,
                   source->trees.items[file->tree].archive != NULL ? "name it with --folder"
                                                                   : "make it the source");
    free(folder);
    return advice;
}

static void warn_about_directories(const pack_source *source, const larder_index_plan *rules)
{
    for (size_t i = 0; i < rules->search_paths.count; i++) {
        const char *const path = rules->search_paths.items[i];
        if (*path != '\0' && source_file_under(source, path) == NULL) {
            char *const advice = advise_on_search_path(source, path);
            cli_warning("the search path '%s' matches nothing: %s has no files under it%s", path,
                        source->label, advice);
            free(advice);
        }
    }
    for (size_t i = 0; i < rules->resolutions.count; i++) {
        const char *const resolution = rules->resolutions.items[i];
        if (*resolution != '\0' && !has_variants(source, resolution)) {
            cli_warning("the resolution '%s' matches nothing: %s has no files in a folder of that "
                        "name",
                        resolution, source->label);
        }
    }
}

static void warn_if_dangling(void *context, const larder_alias *alias)
{
    larder_asset asset;
    if (larder_resolve(context, alias->name, &asset, NULL) == LARDER_NOT_FOUND) {
        cli_warning("the alias '%s' leads to nothing: no file is found for '%s'", alias->name,
                    alias->target);
    }
}

void warn_about_aliases(const pack_options *options)
{
    const input_options as_packed = {.keys.ciphers = options->keys.ciphers};
    cli_input input;
    larder_error error;
    if (cli_input_open(&as_packed, options->output, &input, &error) != LARDER_OK) {
        cli_warning("the aliases went unchecked: %s", error.message);
        return;
    }
    larder_each_alias(input.context, warn_if_dangling, input.context);
    cli_input_close(&input);
}

/* ---- Globs ----------------------------------------------------------------------------------- */

static void warn_about_glob(const pack_source *source, const char *option, const char *glob)
{
    cli_warning("%s '%s' matches nothing: %s has no such path, or it is left out already", option,
                glob, source->label);
}

static void warn_about_file_globs(const pack_source *source, const char *option,
                                  larder_strings globs)
{
    for (size_t i = 0; i < globs.count; i++) {
        size_t file = 0;
        while (file < source->count &&
               !cli_glob_matches(globs.items[i], source->files[file].path)) {
            file++;
        }
        if (file == source->count) {
            warn_about_glob(source, option, globs.items[i]);
        }
    }
}

static void warn_about_globs(const pack_options *options, const pack_source *source)
{
    for (size_t i = 0; i < options->excludes.count; i++) {
        /* The walk skips junk before it tries the globs. */
        if (!source->exclude_matched[i] && !cli_is_junk(options->excludes.items[i])) {
            warn_about_glob(source, "--exclude", options->excludes.items[i]);
        }
    }
    warn_about_file_globs(source, "--include", options->includes);
    warn_about_file_globs(source, "--ship", options->ships);
    warn_about_file_globs(source, "--store", options->stores);
    warn_about_file_globs(source, "--loose", options->looses);
}

/* ---- Case ------------------------------------------------------------------------------------ */

/* A file or a directory: the start of a file's path. Its hash has only its last part folded, so
 * that two folders give one warning, and not one for each file that they both hold. */
typedef struct node {
    uint64_t hash;
    uint32_t file;
    uint32_t length;
} node;

static uint64_t folded_hash(larder_name path)
{
    const size_t base = larder_base_start(path);
    char text[LARDER_MAX_NAME + 1];
    size_t length = path.length - base;
    for (size_t i = 0; i < length; i++) {
        text[i] = larder_fold(path.text[base + i]);
    }
    text[length] = '\0';
    const uint64_t above = larder_hash64(path.text, base) * 31;
    if (larder_name_is_ascii((larder_name){text, length})) {
        return above + larder_hash64(text, length);
    }
    char *const folded = cli_fold_case(text);
    const uint64_t hash = above + larder_hash64(folded, strlen(folded));
    free(folded);
    return hash;
}

static int compare_nodes(const void *left, const void *right)
{
    const node *const a = left;
    const node *const b = right;
    if (a->hash != b->hash) {
        return a->hash < b->hash ? -1 : 1;
    }
    return (a->file > b->file) - (a->file < b->file);
}

static node *list_nodes(const pack_source *source, size_t *count)
{
    size_t capacity = 0;
    node *nodes = cli_grow(NULL, &capacity, source->count, sizeof *nodes);
    const char *previous = "";
    for (uint32_t i = 0; i < source->count; i++) {
        const char *const path = source->files[i].path;
        size_t length = cli_shared_directories(path, previous);
        do {
            length += strcspn(path + length, "/");
            nodes = cli_grow(nodes, &capacity, *count + 1, sizeof *nodes);
            nodes[(*count)++] =
                (node){folded_hash((larder_name){path, length}), i, (uint32_t)length};
        } while (path[length++] != '\0');
        previous = path;
    }
    return nodes;
}

static void warn_about_case(const pack_source *source)
{
    size_t count = 0;
    node *const nodes = list_nodes(source, &count);
    qsort(nodes, count, sizeof *nodes, compare_nodes);
    for (size_t i = 1; i < count; i++) {
        const node *const a = &nodes[i - 1];
        const node *const b = &nodes[i];
        if (a->hash == b->hash) {
            char *const first = source_shown_path(source, &source->files[a->file], a->length);
            char *const second = source_shown_path(source, &source->files[b->file], b->length);
            cli_warning("'%s' and '%s' differ only in case, and are one on Windows and macOS",
                        first, second);
            free(second);
            free(first);
        }
    }
    free(nodes);
}

/* ---- All together ---------------------------------------------------------------------------- */

static void warn_about_loose_spellings(const pack_options *options, const pack_source *source)
{
    for (size_t i = 0; i < source->count; i++) {
        const source_file *const file = &source->files[i];
        if (file->spelled != file->path && treatment_of(options, file->path) == TREAT_LEAVE_LOOSE) {
            cli_warning("the name of the loose file '%s' is not in Unicode form NFC, in which the "
                        "game will open it; rename it, or copy it with --loose-to",
                        file->spelled);
        }
    }
}

void warn_about_options(const pack_options *options, const pack_source *source,
                        const larder_index_plan *rules)
{
    if (source->count == 0) {
        cli_warning("%s: holds no files to pack", source->label);
    }
    warn_about_directories(source, rules);
    warn_about_globs(options, source);
}

void warn_about_paths(const pack_options *options, const pack_source *source)
{
    warn_about_case(source);
    if (options->loose_to == NULL) {
        warn_about_loose_spellings(options, source);
    }
}
