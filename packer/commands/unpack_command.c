/* larder unpack: every stored file, written under one directory and nowhere else. */
#include <string.h>

#include "../../common/error.h"
#include "../support/files.h"
#include "../support/outputs.h"
#include "commands.h"
#include "file_pass.h"

typedef struct unpacker {
    output_folder folder;
    size_t next; /* among its files */
} unpacker;

/* A damaged record is left for the sweep to report. */
static larder_status plan(output_folder *folder, const larder_pack *pack, larder_error *error)
{
    for (uint32_t i = 0; i < pack->index.file_count; i++) {
        larder_file file;
        if (stored_file(pack, i, &file, NULL) != LARDER_OK || (file.flags & LARDER_FILE_LOOSE)) {
            continue;
        }
        if (LARDER_OS_HAS_DRIVES && strchr(file.path, ':') != NULL) {
            return LARDER_FAIL(error, LARDER_IO_ERROR, file.path,
                               "Windows allows no ':' in a name");
        }
        output_folder_plan(folder, &file, i);
        cli_progress("comparing", i, pack->index.file_count);
    }
    return output_folder_approve(folder, error);
}

// NOLINTNEXTLINE(readability-non-const-parameter): the type is file_block_fn
static larder_status write_block(void *draft, const larder_block_ref *ref, uint8_t *bytes,
                                 larder_error *error)
{
    return larder_os_draft_write(draft, bytes, ref->block.size, error);
}

/* Not all or none, as loose files are: of a damaged pack, the sound files are worth having. */
static larder_status unpack_file(void *user, file_reader *reader, uint32_t number,
                                 const larder_file *file, larder_error *error)
{
    unpacker *const self = user;
    if (self->next == self->folder.files.count ||
        self->folder.files.items[self->next].number != number) {
        return file_reader_each_block(reader, file, NULL, NULL, error); /* it is there already */
    }
    larder_os_draft draft;
    const larder_status status =
        cli_begin_draft(&draft, self->folder.files.items[self->next++].target, 0, error);
    return status == LARDER_OK
               ? cli_end_draft(&draft,
                               file_reader_each_block(reader, file, write_block, &draft, error),
                               error)
               : status;
}

static larder_status prepare(const cli_arguments *arguments, cli_pack *pack, output_folder *folder,
                             larder_error *error)
{
    larder_status status =
        cli_pack_open(&arguments->input.keys, arguments->operands.items[0], pack, error);
    if (status == LARDER_OK) {
        status = cli_refuse_patch(pack->pack,
                                  "read its files with 'larder cat BASE NAME --mount PATCH', or "
                                  "use 'larder apply' first",
                                  error);
    }
    if (status == LARDER_OK) {
        status = plan(folder, pack->pack, error);
    }
    return status == LARDER_OK ? larder_os_make_directories(arguments->output, error) : status;
}

cli_exit command_unpack(const cli_arguments *arguments)
{
    cli_pack pack;
    larder_error error;
    file_pass result = file_pass_begin(arguments);
    /* A link that is already in the folder could lead out of it. */
    unpacker self = {.folder = {.directory = arguments->output,
                                .guard = &arguments->guard,
                                .refuses_links = true}};
    if (prepare(arguments, &pack, &self.folder, &error) != LARDER_OK) {
        output_folder_close(&self.folder, true);
        cli_pack_close(&pack);
        return file_pass_refuse(&result, &error);
    }
    file_pass_run(&result, pack.pack, "unpacking", unpack_file, &self);
    output_folder_close(&self.folder, true);
    if (arguments->json) {
        cli_print_json(file_pass_json(&result));
    } else if (!arguments->quiet) {
        cli_print_line("%s: wrote %s, %s", arguments->output,
                       cli_count(result.file_count, "file").text, cli_size(result.bytes).text);
    }
    cli_pack_close(&pack);
    return file_pass_end(&result);
}
