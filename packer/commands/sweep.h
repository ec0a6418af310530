/* Going through every file that a pack stores, for `verify` and `unpack`. A damaged file is
 * reported and passed over, so that one run names them all and saves the rest. */
#ifndef LARDER_PACKER_COMMANDS_SWEEP_H
#define LARDER_PACKER_COMMANDS_SWEEP_H

#include "../cli/arguments.h"
#include "../patch/file_reader.h"
#include "../support/json.h"
#include "../support/message.h"

typedef struct sweep {
    const cli_arguments *arguments;
    uint64_t file_count; /* that went well */
    uint64_t bytes;
    json_t *loose;
    json_t *errors;
    cli_exit worst;
} sweep;

typedef larder_status (*sweep_fn)(void *user, file_reader *reader, uint32_t number,
                                  const larder_file *file, larder_error *error);

sweep sweep_begin(const cli_arguments *arguments);
void sweep_files(sweep *self, const larder_pack *pack, const char *activity, sweep_fn visit,
                 void *user);
/* Prints the error, and counts it. */
void sweep_fail(sweep *self, const larder_error *error);
/* A new object with what the two commands both report. */
json_t *sweep_json(const sweep *self);
cli_exit sweep_end(sweep *self);
/* Fails and ends a sweep that could not start. */
cli_exit sweep_refuse(sweep *self, const larder_error *error);

#endif
