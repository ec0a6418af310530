/* The loop and the tally that `verify` and `unpack` share. */
#include "file_pass.h"

file_pass file_pass_begin(const cli_arguments *arguments)
{
    return (file_pass){.arguments = arguments, .loose = json_array(), .errors = json_array()};
}

void file_pass_fail(file_pass *self, const larder_error *error)
{
    const cli_exit result = cli_fail(error);
    self->worst = result > self->worst ? result : self->worst;
    json_array_append_new(self->errors, cli_json_text(error->message));
}

static bool is_stored(const larder_pack *pack, const larder_file *file)
{
    return larder_pack_has(pack, LARDER_FEATURE_PATCH) ? (file->flags & LARDER_FILE_CARRIED) != 0
                                                       : (file->flags & LARDER_FILE_LOOSE) == 0;
}

static void skip_loose(file_pass *self, const larder_file *file)
{
    json_array_append_new(self->loose, cli_json_text(file->path));
    if (!self->arguments->json && !self->arguments->quiet) {
        cli_note("%s: skipped, since it is a loose file and not in the pack", file->path);
    }
}

void file_pass_run(file_pass *self, const larder_pack *pack, const char *activity,
                   file_pass_fn visit, void *user)
{
    file_reader reader = file_reader_open(pack, NULL);
    reader.activity = activity;
    for (uint32_t i = 0; i < pack->index.file_count && self->worst != CLI_FAILED; i++) {
        larder_file file;
        larder_error error;
        if (stored_file(pack, i, &file, &error) != LARDER_OK ||
            (is_stored(pack, &file) && visit(user, &reader, i, &file, &error) != LARDER_OK)) {
            file_pass_fail(self, &error);
        } else if (is_stored(pack, &file)) {
            self->file_count++;
            self->bytes += file.size;
        } else if (file.flags == LARDER_FILE_LOOSE) {
            skip_loose(self, &file);
        }
    }
    file_reader_close(&reader);
}

json_t *file_pass_json(const file_pass *self)
{
    return json_pack("{sb so so sO sO}", "ok", self->worst == CLI_FINE, "files",
                     cli_json_number(self->file_count), "bytes", cli_json_number(self->bytes),
                     "loose", self->loose, "errors", self->errors);
}

cli_exit file_pass_end(file_pass *self)
{
    json_decref(self->loose);
    json_decref(self->errors);
    return self->worst;
}

cli_exit file_pass_refuse(file_pass *self, const larder_error *error)
{
    file_pass_fail(self, error);
    if (self->arguments->json) {
        cli_print_json(file_pass_json(self));
    }
    return file_pass_end(self);
}
