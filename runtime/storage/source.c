/* Bytes that can be read at any offset. */
#include "source.h"

#include "../../common/compiler.h"
#include "../../common/error.h"

#include <string.h>

larder_source larder_source_of_memory(const void *data, size_t size)
{
    return (larder_source){.memory = data, .size = size};
}

larder_source larder_source_of_reader(const larder_reader *reader)
{
    return (larder_source){.reader = *reader, .size = reader->size};
}

larder_status larder_source_open(larder_source *source, const char *path, larder_error *error)
{
    larder_os_file file;
    const larder_status status = larder_os_open(path, &file, error);
    if (status == LARDER_OK) {
        *source = (larder_source){.size = file.size, .has_file = true, .file = file};
    }
    return status;
}

larder_status larder_source_open_range(larder_source *source, const larder_range *range,
                                       const char *label, larder_error *error)
{
    larder_os_file file;
    const larder_status status = larder_os_adopt(range->descriptor, label, &file, error);
    if (status != LARDER_OK) {
        return status;
    }
    if (range->offset > file.size || range->size > file.size - range->offset) {
        larder_os_close(&file);
        return LARDER_FAIL(error, LARDER_TRUNCATED, label, "the file ends before the range does");
    }
    *source = (larder_source){
        .size = range->size, .has_file = true, .file = file, .file_offset = range->offset};
    return LARDER_OK;
}

void larder_source_map(larder_source *source)
{
    larder_os_mapping mapping;
    if (source->has_file && source->memory == NULL && source->size > 0 &&
        larder_os_map(&source->file, source->file_offset, source->size, &mapping)) {
        source->mapping = mapping;
        source->memory = mapping.data;
    }
}

void larder_source_close(const larder_source *source)
{
    if (source->mapping.data != NULL) {
        larder_os_unmap(&source->mapping);
    }
    if (source->has_file) {
        larder_os_close(&source->file);
    }
    if (source->reader.close != NULL) {
        source->reader.close(source->reader.user);
    }
}

void larder_source_warm(const larder_source *source, uint64_t offset, size_t size)
{
    if (source->memory != NULL && offset <= source->size && size <= source->size - offset) {
        larder_prefetch_range(source->memory + offset, size);
    }
}

/* Callers act on these: they look elsewhere, grow a buffer or take another route. From a reader
 * they can only mean that it could not read. */
static bool is_about_the_asset(larder_status status)
{
    return status == LARDER_NOT_FOUND || status == LARDER_BUFFER_TOO_SMALL ||
           status == LARDER_NOT_RAW || status == LARDER_NOT_A_PACK || status == LARDER_WRONG_BASE;
}

larder_status larder_source_read(const larder_source *source, const char *label, uint64_t offset,
                                 void *buffer, size_t size, larder_error *error)
{
    if (size == 0) {
        return LARDER_OK;
    }
    if (source->memory != NULL) {
        memcpy(buffer, source->memory + offset, size);
        return LARDER_OK;
    }
    if (source->has_file) {
        const larder_status status =
            larder_os_read(&source->file, label, source->file_offset + offset, buffer, size, error);
        if (status == LARDER_TRUNCATED) {
            larder_source_mark_damaged(source);
        }
        return status;
    }
    if (source->read_or_explain != NULL) {
        return source->read_or_explain(source->reader.user, offset, buffer, size, error);
    }
    const larder_status said = source->reader.read(source->reader.user, offset, buffer, size);
    if (said == LARDER_OK) {
        return LARDER_OK;
    }
    const larder_status status = is_about_the_asset(said) ? LARDER_IO_ERROR : said;
    return LARDER_FAIL(error, status, label, "its reader failed: %s", larder_status_text(said));
}
