/* Going through every file that a pack stores, for `verify` and `unpack`. A damaged file is
 * reported and passed over, so that one run names them all and saves the rest. */
#ifndef LARDER_PACKER_COMMANDS_FILE_PASS_H
#define LARDER_PACKER_COMMANDS_FILE_PASS_H

#include "../cli/arguments.h"
#include "../patch/file_reader.h"
#include "../support/json_output.h"
#include "../support/message.h"

typedef struct file_pass {
    const cli_arguments *arguments;
    uint64_t file_count; /* that went well */
    uint64_t bytes;
    json_t *loose;
    json_t *errors;
    cli_exit worst;
} file_pass;

typedef larder_status (*file_pass_fn)(void *user, file_reader *reader, uint32_t number,
                                      const larder_file *file, larder_error *error);

file_pass file_pass_begin(const cli_arguments *arguments);
void file_pass_run(file_pass *self, const larder_pack *pack, const char *activity,
                   file_pass_fn visit, void *user);
/* Prints the error, and counts it. */
void file_pass_fail(file_pass *self, const larder_error *error);
/* A new object with what the two commands both report. */
json_t *file_pass_json(const file_pass *self);
cli_exit file_pass_end(file_pass *self);
/* Fails and ends a pass that could not start. */
cli_exit file_pass_refuse(file_pass *self, const larder_error *error);

#endif
