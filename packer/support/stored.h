/* What one pack or patch stores: its container, its files' records, and their blocks. */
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

static inline bool cli_is_loose(const larder_file *file)
{
    return (file->flags & LARDER_FILE_LOOSE) != 0;
}

#endif
