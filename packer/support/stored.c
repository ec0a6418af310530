/* Checking a pack's container, and finding its files and their blocks. */
#include "stored.h"

#include <archive_entry.h>

#include "../../common/error.h"
#include "../../common/format/index_probe.h"
#include "../../common/names.h"
#include "allocate.h"
#include "archive_reader.h"
#include "message.h"

#define DAMAGED_ZIP "the zip container is damaged"

static larder_status check_member(archive_reader *reader, const char *name, larder_error *error)
{
    struct archive_entry *entry = NULL;
    if (archive_read_next_header(reader->archive, &entry) != ARCHIVE_OK) {
        return archive_reader_fail(reader, LARDER_DAMAGED, DAMAGED_ZIP, error);
    }
    const char *const found = archive_entry_pathname(entry);
    if (found == NULL || strcmp(found, name) != 0 || archive_entry_filetype(entry) != AE_IFREG) {
        return LARDER_FAIL(error, LARDER_DAMAGED, reader->label, DAMAGED_ZIP ": it lacks %s", name);
    }
    for (;;) {
        const void *data = NULL;
        size_t size = 0;
        la_int64_t offset = 0;
        const int result = archive_read_data_block(reader->archive, &data, &size, &offset);
        if (result != ARCHIVE_OK) {
            return result == ARCHIVE_EOF
                       ? LARDER_OK
                       : archive_reader_fail(reader, LARDER_DAMAGED, DAMAGED_ZIP, error);
        }
        cli_progress("checking the zip", reader->position, reader->source->size);
    }
}

larder_status stored_check_container(const larder_pack *pack, larder_error *error)
{
    if (larder_pack_has(pack, LARDER_FEATURE_FOLDED)) {
        return LARDER_OK;
    }
    archive_reader *const reader = archive_reader_new(&pack->source, pack->label);
    (void)archive_read_support_format_zip_seekable(reader->archive);
    larder_status status = archive_reader_open(reader)
                               ? check_member(reader, LARDER_DATA_MEMBER, error)
                               : archive_reader_fail(reader, LARDER_DAMAGED, DAMAGED_ZIP, error);
    if (status == LARDER_OK) {
        status = check_member(reader, LARDER_INDEX_MEMBER, error);
    }
    struct archive_entry *entry = NULL;
    if (status == LARDER_OK && archive_read_next_header(reader->archive, &entry) != ARCHIVE_EOF) {
        status = LARDER_FAIL(error, LARDER_DAMAGED, pack->label,
                             DAMAGED_ZIP ": something follows the index");
    }
    archive_reader_free(reader);
    return status;
}

larder_status stored_file(const larder_pack *pack, uint32_t number, larder_file *file,
                          larder_error *error)
{
    if (!larder_index_file(&pack->index, number, file)) {
        return LARDER_FAIL(error, LARDER_DAMAGED, pack->label, "the record of file %lu is damaged",
                           (unsigned long)number);
    }
    const larder_name path = larder_name_of(file->path);
    if (path.length != file->path_length || !larder_is_path(path) ||
        larder_anchor_length(path) > 0) {
        return LARDER_FAIL(error, LARDER_DAMAGED, pack->label,
                           "'%s' is not a path that a pack can hold", file->path);
    }
    return LARDER_OK;
}

bool stored_find(const larder_pack *pack, const char *path, larder_file *file)
{
    const larder_index_entry entry = larder_index_find_file(&pack->index, larder_name_of(path));
    return entry.head != NULL &&
           larder_index_file(&pack->index, larder_get32(entry.head + ENTRY_FILE) & ENTRY_FILE_MASK,
                             file);
}

bool stored_read_start(const larder_pack *pack, const larder_file *file, larder_decoder *decoder,
                       uint8_t *bytes, size_t size)
{
    size_t done = 0;
    bool is_sound = !larder_pack_has(pack, LARDER_FEATURE_PATCH);
    for (uint32_t i = 0; is_sound && done < size && i < file->block_count; i++) {
        larder_block_ref ref;
        if (larder_file_block(pack, file, i, &ref, NULL) != LARDER_OK || ref.block.start != done) {
            return false;
        }
        const size_t wanted = larder_least(ref.block.size, size - done);
        uint8_t *const whole = wanted < ref.block.size ? cli_allocate(ref.block.size, 1) : NULL;
        is_sound = larder_block_read(&ref, decoder, whole != NULL ? whole : bytes + done, NULL) ==
                   LARDER_OK;
        if (whole != NULL) {
            memcpy(bytes + done, whole, wanted);
            free(whole);
        }
        done += wanted;
    }
    return is_sound && done == size;
}
