/* Copying loose files. */
#include "loose_copies.h"

#include "../../common/error.h"
#include "../../common/hash.h"
#include "../support/files.h"

output_folder loose_folder(const pack_options *options)
{
    return (output_folder){.directory = options->loose_to,
                           .guard = &options->guard,
                           .earlier = options->output,
                           .ciphers = options->keys.ciphers};
}

/* The earlier pack lists an original just as it lists a copy, so it cannot tell them apart. */
static larder_status spare_sources(const loose_copies *copies, larder_error *error)
{
    for (size_t i = 0; i < copies->folder.files.count; i++) {
        const output_file *const file = &copies->folder.files.items[i];
        if (file->replaces && source_holds(copies->source, file->target)) {
            return LARDER_FAIL(error, LARDER_INVALID_ARGUMENT, file->target,
                               "is a file of the source, and a loose file would replace it; give "
                               "--loose-to a folder outside the source");
        }
    }
    return LARDER_OK;
}

larder_status loose_plan(const pack_options *options, const pack_source *source,
                         const larder_file *files, loose_copies *copies, larder_error *error)
{
    *copies = (loose_copies){.options = options, .source = source, .folder = loose_folder(options)};
    for (size_t i = 0; options->loose_to != NULL && i < source->count; i++) {
        if (files[i].flags & LARDER_FILE_LOOSE) {
            output_folder_plan(&copies->folder, &files[i], copies->files.count);
            LIST_ADD(copies->files, (loose_file){source->files[i], files[i].content});
        }
    }
    const larder_status status = spare_sources(copies, error);
    return status == LARDER_OK ? output_folder_approve(&copies->folder, error) : status;
}

static larder_status copy_file(void *user, size_t number, larder_os_draft *draft,
                               larder_error *error)
{
    const loose_copies *const copies = user;
    const loose_file *const file = &copies->files.items[number];
    larder_hash copied;
    const larder_status status =
        source_hash(copies->source, &file->from, copies->options->output, draft, &copied, error);
    return status == LARDER_OK && !larder_hash_equal(&copied, &file->content)
               ? source_changed(copies->source, &file->from, error)
               : status;
}

larder_status loose_copy(loose_copies *copies, larder_error *error)
{
    if (copies->folder.directory == NULL) {
        return LARDER_OK;
    }
    larder_status status = larder_os_make_directories(copies->folder.directory, error);
    if (status == LARDER_OK) {
        status = output_folder_write(&copies->folder, copy_file, copies, error);
    }
    return status == LARDER_OK ? output_folder_swap(&copies->folder, error) : status;
}

void loose_close(loose_copies *copies, bool keep)
{
    output_folder_close(&copies->folder, keep);
    free(copies->files.items);
}
