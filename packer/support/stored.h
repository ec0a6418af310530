/* Reading back what one pack or patch stores, with every check there is. */
#ifndef LARDER_PACKER_SUPPORT_STORED_H
#define LARDER_PACKER_SUPPORT_STORED_H

#include "../../runtime/storage/pack.h"

/* Whether the zip around the blocks and the index is whole, and both members match their CRCs. This
 * also covers the bytes that no hash does: padding, and the slack in a zstd frame. A folded
 * patch has no zip. */
larder_status stored_check_container(const larder_pack *pack, larder_error *error);

/* A file's record, whose path is safe to join to a directory. */
larder_status stored_file(const larder_pack *pack, uint32_t number, larder_file *file,
                          larder_error *error);

/* False if the pack has no sound record at that path. */
bool stored_find(const larder_pack *pack, const char *path, larder_file *file);
/* Decodes a file's first bytes, from any thread. False if it has no such sound blocks. */
bool stored_read_start(const larder_pack *pack, const larder_file *file, larder_decoder *decoder,
                       uint8_t *bytes, size_t size);

/* Starts as {.pack = ..., .activity = ...}. */
typedef struct stored_reader {
    const larder_pack *pack;
    const char *activity; /* for the progress line */
    larder_decoder decoder;
    uint8_t *block;
} stored_reader;

/* Decodes a file, checks it against its content hash, and writes it to `copy` unless that is NULL.
 * Of a patch's file, only the blocks that the patch carries can be checked. */
larder_status stored_read(stored_reader *reader, const larder_file *file, larder_os_draft *copy,
                          larder_error *error);
void stored_reader_release(stored_reader *reader);

#endif
