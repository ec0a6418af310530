/* Narrowing a source's list, and reading its files. */
#include "pack_source.h"

#include <stdio.h>

#include "../../common/error.h"
#include "../../common/hash.h"
#include "../../common/names.h"
#include "../support/files.h"
#include "../support/interrupt.h"
#include "../support/message.h"
#include "archive_tree.h"

enum { CHUNK_SIZE = 1024 * 1024 };

/* Zero for every path under the directory. */
static int compare_directory(const void *directory, const void *file)
{
    const char *const path = ((const source_file *)file)->path;
    const size_t length = strlen(directory);
    const int order = strncmp(directory, path, length);
    return order != 0 ? order : '/' - (unsigned char)path[length];
}

const source_file *source_file_under(const pack_source *source, const char *directory)
{
    return source->count > 0 ? bsearch(directory, source->files, source->count,
                                       sizeof *source->files, compare_directory)
                             : NULL;
}

static cli_words identity_of(uint64_t device, uint64_t inode)
{
    cli_words words;
    (void)snprintf(words.text, sizeof words.text, "%llx:%llx", (unsigned long long)device,
                   (unsigned long long)inode);
    return words;
}

void source_note_directory(pack_source *source, const larder_os_entry *directory)
{
    (void)table_insert(&source->directories, identity_of(directory->device, directory->inode).text);
}

bool source_holds(const pack_source *source, const char *path_on_disk)
{
    char *const parent = cli_parent(path_on_disk);
    larder_os_info info;
    const bool holds = larder_os_stat(parent, &info, NULL) == LARDER_OK &&
                       table_find(&source->directories, identity_of(info.device, info.inode).text);
    free(parent);
    return holds;
}

file_tally source_narrow(pack_source *source, const bool *kept)
{
    file_tally dropped = {0};
    for (size_t i = 0; i < source->count; i++) {
        if (kept[i]) {
            source->files[i - dropped.count] = source->files[i];
        } else {
            tally_add(&dropped, source->files[i].size);
        }
    }
    source->count -= (size_t)dropped.count;
    return dropped;
}

void source_drop_list(pack_source *source)
{
    free(source->files);
    source->files = NULL;
    source->count = source->capacity = 0;
}

void source_close(pack_source *source)
{
    source_drop_list(source);
    if (source->replacements != NULL) {
        larder_os_draft_discard(source->replacements);
        free(source->replacements);
    }
    for (size_t i = 0; i < source->trees.count; i++) {
        archive_tree_close(source->trees.items[i].archive);
    }
    free(source->trees.items);
    table_release(&source->directories);
    free(source->exclude_matched);
    cli_arena_release(&source->strings);
}

larder_status source_full_path(const pack_source *source, const source_file *file,
                               larder_path *path, larder_error *error)
{
    if (larder_path_set(path, larder_name_of(source->trees.items[file->tree].label)) &&
        larder_path_end_directory(path) &&
        larder_path_append(path, larder_name_of(file->spelled))) {
        return LARDER_OK;
    }
    return LARDER_FAIL(error, LARDER_OVER_LIMIT, file->spelled,
                       "its full path is over the limit of %d bytes", LARDER_MAX_FULL_PATH - 1);
}

char *source_shown_path(const pack_source *source, const source_file *file, size_t length)
{
    char *const start = cli_copy_n(file->path, length);
    char *const shown =
        cli_join(source->trees.count > 1 ? source->trees.items[file->tree].label : "", start);
    free(start);
    return shown;
}

larder_status source_changed(const pack_source *source, const source_file *file,
                             larder_error *error)
{
    larder_path path;
    (void)source_full_path(source, file, &path, NULL);
    return LARDER_FAIL(
        error, LARDER_IO_ERROR, path.text,
        "changed while it was being packed; pack again once nothing is writing to it");
}

larder_status source_replace(pack_source *source, source_file *file, const char *output,
                             const void *bytes, size_t size, larder_error *error)
{
    if (source->replacements == NULL) {
        larder_os_draft *const draft = cli_allocate(1, sizeof *draft);
        const larder_status status =
            larder_os_draft_begin(draft, output, LARDER_DRAFT_PRIVATE, error);
        if (status != LARDER_OK) {
            free(draft);
            return status;
        }
        source->replacements = draft;
    }
    file->is_replaced = true;
    file->size = size;
    file->stamp = source->replacements->file.size;
    return larder_os_draft_write(source->replacements, bytes, size, error);
}

static larder_status read_unchanged(const char *path, const source_file *file, uint64_t offset,
                                    void *buffer, size_t size, larder_error *error)
{
    larder_os_file opened;
    larder_status status = larder_os_open(path, &opened, error);
    if (status != LARDER_OK) {
        return status;
    }
    larder_os_entry now;
    status = larder_os_read(&opened, path, offset, buffer, size, error);
    if (status == LARDER_OK) {
        status = larder_os_examine(&opened, path, &now, error);
    }
    larder_os_close(&opened);
    if (status == LARDER_OK && (now.size != file->size || now.stamp != file->stamp)) {
        return LARDER_NOT_FOUND; /* the file that the walk saw is gone */
    }
    return status;
}

larder_status source_read(const pack_source *source, const source_file *file, uint64_t offset,
                          void *buffer, size_t size, larder_error *error)
{
    if (file->is_replaced) {
        return larder_os_read(&source->replacements->file, source->replacements->target,
                              file->stamp + offset, buffer, size, error);
    }
    const archive_tree *const archive = source->trees.items[file->tree].archive;
    if (archive != NULL) {
        return archive_tree_read(archive, file->stamp + offset, buffer, size, error);
    }
    larder_path path;
    larder_status status = source_full_path(source, file, &path, error);
    if (status == LARDER_OK) {
        status = read_unchanged(path.text, file, offset, buffer, size, error);
    }
    if (status == LARDER_NOT_FOUND || status == LARDER_TRUNCATED) {
        return source_changed(source, file, error);
    }
    return status;
}

larder_status source_hash(const pack_source *source, const source_file *file, const char *output,
                          larder_os_draft *copy, larder_hash *content, larder_error *error)
{
    uint8_t *const chunk = cli_require(malloc(larder_least(file->size, CHUNK_SIZE) + 1));
    larder_hasher hasher;
    larder_hasher_begin(&hasher);
    larder_status status = LARDER_OK;
    for (uint64_t offset = 0; status == LARDER_OK && offset < file->size; offset += CHUNK_SIZE) {
        const size_t size = larder_least(file->size - offset, CHUNK_SIZE);
        status = cli_check_interrupt(output, error);
        if (status == LARDER_OK) {
            status = source_read(source, file, offset, chunk, size, error);
        }
        if (status == LARDER_OK) {
            larder_hasher_add(&hasher, chunk, size);
            status = copy != NULL ? larder_os_draft_write(copy, chunk, size, error) : LARDER_OK;
        }
    }
    *content = larder_hasher_end(&hasher);
    free(chunk);
    return status;
}
