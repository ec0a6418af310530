/* The bytes of one pack's files, whether they are stored or loose, with every check there is. */
#ifndef LARDER_PACKER_PATCH_FILE_READER_H
#define LARDER_PACKER_PATCH_FILE_READER_H

#include "../support/stored.h"

typedef struct file_reader {
    const larder_pack *pack;
    char *root;           /* of its loose files */
    const char *activity; /* for the progress line; NULL for none */
    larder_decoder decoder;
    uint8_t *bytes;
} file_reader;

/* A `root` of NULL is the pack's own directory. */
file_reader file_reader_open(const larder_pack *pack, const char *root);
void file_reader_close(file_reader *reader);

/* Of a loose file's block, the pack is NULL, and only the start, size and hash are set. The bytes
 * may be overwritten. */
typedef larder_status (*file_block_fn)(void *user, const larder_block_ref *ref, uint8_t *bytes,
                                       larder_error *error);

/* Visits a file's decoded blocks, and checks its content hash at the end. A loose file is cut as
 * `pack` would have done. Of a patch's file, it has only the blocks that the patch carries. `visit`
 * may be NULL. */
larder_status file_reader_each_block(file_reader *reader, const larder_file *file,
                                     file_block_fn visit, void *user, larder_error *error);
/* The range lies within the file. A loose file's bytes are not checked. */
larder_status file_reader_range(file_reader *reader, const larder_file *file, uint64_t offset,
                                uint8_t *out, size_t size, larder_error *error);

#endif
