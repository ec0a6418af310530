/* Reading a pack's files, from its blocks or from its root. */
#include "file_reader.h"

#include <string.h>

#include "../../common/error.h"
#include "../../common/hash.h"
#include "../../common/names.h"
#include "../support/allocate.h"
#include "../support/files.h"
#include "../support/message.h"
#include "../write/cut.h"

file_reader file_reader_open(const larder_pack *pack, const char *root)
{
    return (file_reader){.pack = pack,
                         .root = root != NULL ? cli_copy(root) : cli_parent(pack->label),
                         .decoder = {.allocator = &cli_allocator},
                         .bytes = cli_allocate(LARDER_MAX_BLOCK, 1)};
}

void file_reader_close(file_reader *reader)
{
    larder_decoder_release(&reader->decoder);
    free(reader->root);
    free(reader->bytes);
}

/* A patch carries its loose files. */
static bool is_on_disk(const larder_file *file)
{
    return cli_is_loose(file) && !(file->flags & LARDER_FILE_CARRIED);
}

static larder_status mismatch(const file_reader *reader, const larder_file *file,
                              larder_error *error)
{
    return LARDER_FAIL(error, LARDER_DAMAGED, reader->pack->label,
                       "%s is damaged: its blocks do not match its size and hash", file->path);
}

static larder_status each_stored_block(file_reader *reader, const larder_file *file,
                                       file_block_fn visit, void *user, larder_error *error)
{
    const larder_pack *const pack = reader->pack;
    larder_hasher hasher;
    larder_hasher_begin(&hasher);
    bool is_whole = true;
    uint64_t size = 0;
    for (uint32_t nth = 0; nth < file->block_count; nth++) {
        larder_block_ref ref;
        if (larder_file_block(pack, file, nth, &ref, NULL) != LARDER_OK ||
            ref.block.start != size) {
            return mismatch(reader, file, error);
        }
        size += ref.block.size;
        if (ref.block.codec == LARDER_CODEC_BASE) {
            is_whole = false;
            continue;
        }
        larder_status status = larder_block_read(&ref, &reader->decoder, reader->bytes, error);
        if (status == LARDER_OK) {
            larder_hasher_add(&hasher, reader->bytes, ref.block.size);
            status = visit != NULL ? visit(user, &ref, reader->bytes, error) : LARDER_OK;
        }
        if (status != LARDER_OK) {
            return status;
        }
        if (reader->activity != NULL) {
            cli_progress(reader->activity, ref.number, pack->index.block_count);
        }
    }
    const larder_hash content = larder_hasher_end(&hasher);
    const bool matches = is_whole ? larder_hash_equal(&content, &file->content)
                                  : larder_pack_has(pack, LARDER_FEATURE_PATCH);
    return matches && size == file->size ? LARDER_OK : mismatch(reader, file, error);
}

static larder_status not_the_file(const file_reader *reader, const char *path, larder_error *error)
{
    return LARDER_FAIL(error, LARDER_INVALID_ARGUMENT, path,
                       "is not the loose file that %s was made with; check --root",
                       reader->pack->label);
}

static larder_status open_loose(const file_reader *reader, const larder_file *file,
                                const char *path, larder_os_file *opened, larder_error *error)
{
    const larder_status status = larder_os_open(path, opened, error);
    if (status == LARDER_NOT_FOUND) {
        return LARDER_FAIL(error, LARDER_NOT_FOUND, path,
                           "not found; give --root the folder that holds the loose files of %s",
                           reader->pack->label);
    }
    if (status == LARDER_OK && opened->size != file->size) {
        larder_os_close(opened);
        return not_the_file(reader, path, error);
    }
    return status;
}

static larder_status each_loose_block(file_reader *reader, const larder_file *file,
                                      const char *path, file_block_fn visit, void *user,
                                      larder_error *error)
{
    larder_os_file opened;
    larder_status status = open_loose(reader, file, path, &opened, error);
    if (status != LARDER_OK) {
        return status;
    }
    larder_hasher hasher;
    larder_hasher_begin(&hasher);
    for (uint64_t start = 0; start < file->size && status == LARDER_OK;) {
        size_t size = larder_least(file->size - start, LARDER_MAX_BLOCK);
        status = larder_os_read(&opened, path, start, reader->bytes, size, error);
        size = visit != NULL ? larder_cut_block(reader->bytes, size) : size;
        larder_hasher_add(&hasher, reader->bytes, size);
        if (status == LARDER_OK && visit != NULL) {
            const larder_block_ref ref = {.block = {.start = start,
                                                    .hash = larder_hash64(reader->bytes, size),
                                                    .size = (uint32_t)size},
                                          .path = file->path};
            status = visit(user, &ref, reader->bytes, error);
        }
        start += size;
    }
    larder_os_close(&opened);
    const larder_hash content = larder_hasher_end(&hasher);
    return status == LARDER_OK && !larder_hash_equal(&content, &file->content)
               ? not_the_file(reader, path, error)
               : status;
}

larder_status file_reader_each_block(file_reader *reader, const larder_file *file,
                                     file_block_fn visit, void *user, larder_error *error)
{
    if (!is_on_disk(file)) {
        return each_stored_block(reader, file, visit, user, error);
    }
    char *const path = cli_format("%s/%s", reader->root, file->path);
    const larder_status status = each_loose_block(reader, file, path, visit, user, error);
    free(path);
    return status;
}

static larder_status read_loose_range(const file_reader *reader, const larder_file *file,
                                      uint64_t offset, uint8_t *out, size_t size,
                                      larder_error *error)
{
    char *const path = cli_format("%s/%s", reader->root, file->path);
    larder_os_file opened;
    larder_status status = open_loose(reader, file, path, &opened, error);
    if (status == LARDER_OK) {
        status = larder_os_read(&opened, path, offset, out, size, error);
        larder_os_close(&opened);
    }
    free(path);
    return status;
}

larder_status file_reader_range(file_reader *reader, const larder_file *file, uint64_t offset,
                                uint8_t *out, size_t size, larder_error *error)
{
    if (is_on_disk(file)) {
        return read_loose_range(reader, file, offset, out, size, error);
    }
    while (size > 0) {
        larder_block_ref ref;
        if (larder_file_block_at(reader->pack, file, offset, &ref, NULL) != LARDER_OK) {
            return larder_pack_damaged(reader->pack, error);
        }
        const larder_status status =
            larder_block_read(&ref, &reader->decoder, reader->bytes, error);
        if (status != LARDER_OK) {
            return status;
        }
        const size_t skipped = (size_t)(offset - ref.block.start);
        const size_t count = larder_least(ref.block.size - skipped, size);
        memcpy(out, reader->bytes + skipped, count);
        out += count;
        offset += count;
        size -= count;
    }
    return LARDER_OK;
}
