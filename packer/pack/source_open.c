/* Walking each tree, laying them over one another, and checking that the paths can share a pack. */
#include "source_open.h"

#include "../../common/error.h"
#include "../../common/names.h"
#include "archive_tree.h"
#include "loose.h"
#include "walk.h"

static int compare_files(const void *left, const void *right)
{
    const source_file *const a = left;
    const source_file *const b = right;
    const int order = strcmp(a->path, b->path);
    if (order != 0 || a->tree != b->tree) {
        return order != 0 ? order : a->tree < b->tree ? -1 : 1;
    }
    return strcmp(a->spelled, b->spelled);
}

static larder_status refuse_twins(const pack_source *source, const source_file *a,
                                  const source_file *b, larder_error *error)
{
    const char *const label = source->trees.items[a->tree].label;
    if (strcmp(a->spelled, b->spelled) == 0) {
        /* libarchive normalizes names, so it hides which of the two happened. */
        return LARDER_FAIL(error, LARDER_INVALID_ARGUMENT, label,
                           "holds '%s' twice%s; keep only one", a->path,
                           larder_name_is_ascii(larder_name_of(a->path))
                               ? ""
                               : ", or under names that differ only in Unicode form");
    }
    return LARDER_FAIL(error, LARDER_INVALID_ARGUMENT, label,
                       "'%s' and '%s' differ only in Unicode form, so a game cannot tell them "
                       "apart; rename or remove one",
                       a->spelled, b->spelled);
}

/* Of the files at one path, keeps that of the last tree. */
static larder_status overlay(pack_source *source, larder_error *error)
{
    size_t count = 0;
    for (size_t i = 0; i < source->count; i++) {
        const source_file *const file = &source->files[i];
        const bool is_hidden = i + 1 < source->count && strcmp(file->path, file[1].path) == 0;
        if (is_hidden && file->tree == file[1].tree) {
            return refuse_twins(source, file, file + 1, error);
        }
        if (!is_hidden) {
            source->files[count++] = *file;
        }
    }
    source->hidden_count = source->count - count;
    source->count = count;
    return LARDER_OK;
}

/* Even from a later tree: to drop a whole folder for one file would hardly be meant. */
static larder_status refuse_files_over_folders(const pack_source *source, larder_error *error)
{
    for (size_t i = 0; i + 1 < source->count; i++) {
        const source_file *const file = &source->files[i];
        const source_file *const under = strncmp(file->path, file[1].path, strlen(file->path)) == 0
                                             ? source_file_under(source, file->path)
                                             : NULL;
        if (under != NULL) {
            larder_path as_file;
            larder_path as_folder;
            (void)source_full_path(source, file, &as_file, NULL);
            (void)source_full_path(source, under, &as_folder, NULL);
            return LARDER_FAIL(error, LARDER_INVALID_ARGUMENT, as_file.text,
                               "'%s' is both a file and a directory, which holds %s; rename one",
                               file->path, as_folder.text);
        }
    }
    return LARDER_OK;
}

/* Drops the files that lie in the --loose-to folder. They must be the earlier pack's copies, or the
 * pack would lose assets. */
static larder_status drop_copies(const pack_options *options, const char *copies,
                                 pack_source *source, larder_error *error)
{
    output_folder folder = loose_folder(options);
    const size_t length = strlen(copies);
    bool *const kept = cli_allocate(source->count, sizeof *kept);
    const source_file *asset = NULL;
    for (size_t i = 0; i < source->count; i++) {
        const source_file *const file = &source->files[i];
        larder_file earlier;
        kept[i] = file->tree + 1 != source->trees.count || strncmp(file->path, copies, length) != 0;
        if (!kept[i] && !output_folder_had(&folder, file->path + length, &earlier) &&
            (asset == NULL || strcmp(file->path, asset->path) < 0)) {
            asset = file;
        }
    }
    larder_status status = LARDER_OK;
    if (asset != NULL) {
        larder_path path;
        (void)source_full_path(source, asset, &path, NULL);
        status = LARDER_FAIL(error, LARDER_INVALID_ARGUMENT, path.text,
                             "is in the --loose-to folder, but is no copy that was made for this "
                             "pack; give --loose-to a folder outside the source, or leave that "
                             "folder out with --exclude '/%s'",
                             copies);
    }
    (void)source_narrow(source, kept);
    free(kept);
    output_folder_close(&folder, false);
    return status;
}

static const char *keep(pack_source *source, char *text)
{
    const char *const kept = cli_arena_copy(&source->strings, text, strlen(text));
    free(text);
    return kept;
}

static larder_status open_archive(const pack_options *options, pack_source *source,
                                  source_tree *tree, larder_os_entry *top, larder_error *error)
{
    const larder_status status = archive_tree_open(options, tree->label, &tree->archive, error);
    *top = archive_tree_top;
    if (status != LARDER_OK || options->folder == NULL) {
        return status;
    }
    if (!archive_tree_find(tree->archive, options->folder, top)) {
        return LARDER_FAIL(error, LARDER_INVALID_ARGUMENT, tree->label,
                           "holds no folder '%s' for --folder", options->folder);
    }
    tree->label = keep(source, cli_format("%s/%s", tree->label, options->folder));
    return LARDER_OK;
}

static larder_status add_tree(const pack_options *options, const char *path, pack_source *source,
                              larder_error *error)
{
    LIST_ADD(source->trees, (source_tree){.label = path});
    source_tree *const tree = &source->trees.items[source->trees.count - 1];
    larder_os_info info;
    larder_status status = larder_os_stat(path, &info, error);
    if (status != LARDER_OK) {
        return status;
    }
    larder_os_entry top = {.type = LARDER_OS_DIRECTORY, .device = info.device, .inode = info.inode};
    if (info.kind == LARDER_FILE) {
        status = open_archive(options, source, tree, &top, error);
    }
    source->label = source->label != NULL
                        ? keep(source, cli_format("%s + %s", source->label, tree->label))
                        : tree->label;
    const char *copies = NULL;
    if (status == LARDER_OK) {
        status = walk_source(options, &top, source, &copies, error);
    }
    if (tree->archive != NULL) {
        archive_tree_forget_names(tree->archive);
    }
    return status == LARDER_OK && copies != NULL ? drop_copies(options, copies, source, error)
                                                 : status;
}

larder_status source_check_operands(const pack_options *options, larder_error *error)
{
    bool has_archive = false;
    for (size_t i = 0; i < options->sources.count; i++) {
        larder_os_info info;
        const larder_status status = larder_os_stat(options->sources.items[i], &info, error);
        if (status != LARDER_OK) {
            return status;
        }
        has_archive = has_archive || info.kind == LARDER_FILE;
    }
    return options->folder != NULL && !has_archive
               ? LARDER_FAIL(error, LARDER_INVALID_ARGUMENT, options->sources.items[0],
                             "--folder is for archives; give that folder itself as the source")
               : LARDER_OK;
}

larder_status source_open(const pack_options *options, pack_source *source, larder_error *error)
{
    *source = (pack_source){.exclude_matched = cli_allocate(options->excludes.count, sizeof(bool))};
    larder_status status = LARDER_OK;
    for (size_t i = 0; status == LARDER_OK && i < options->sources.count; i++) {
        status = add_tree(options, options->sources.items[i], source, error);
    }
    if (status != LARDER_OK || source->count == 0) {
        return status;
    }
    qsort(source->files, source->count, sizeof *source->files, compare_files);
    status = overlay(source, error);
    return status == LARDER_OK ? refuse_files_over_folders(source, error) : status;
}
