/* Reading a zip's member at any offset. Deflated bytes only come in order, so going back starts
 * them again.
 *
 * Players overwrite their mods while a game runs. The CRC tells that only at a member's end, so a
 * read of a part also looks at the file's time. For a coarse clock or a game's reader, it looks at
 * the records before and after the member's bytes too: a new zip that has reached those bytes has
 * changed the first, or has cut off or changed the second. */
#include "member.h"

#include "../../common/bytes.h"

#include <zlib.h>

enum {
    MEMBER_HEADER_SIZE = 30,
    MEMBER_INPUT_SIZE = 64 * 1024,
    MEMBER_STEP_SIZE = 1024 * 1024,
    MEMBER_SKIP_SIZE = 4096
};

typedef struct zip_member {
    larder_mounted *owner;
    const larder_zip *zip;
    const char *path;
    larder_zip_entry entry;
    uint8_t header[MEMBER_HEADER_SIZE];
    uint64_t data_start;

    uint64_t position; /* the bytes that have come in order from the start */
    uint32_t crc;      /* of those */

    z_stream stream;
    uint64_t input_taken;
    size_t input_size;
    uint8_t input[];
} zip_member;

static larder_status member_damaged(const zip_member *member, const char *cause,
                                    larder_error *error)
{
    return LARDER_FAIL(error, LARDER_DAMAGED, member->zip->label,
                       "%s is damaged, or the zip was overwritten: %s", member->path, cause);
}

static larder_status read_from_zip(const zip_member *member, uint64_t offset, void *buffer,
                                   size_t size, larder_error *error)
{
    return larder_source_read(&member->zip->source, member->zip->label, offset, buffer, size,
                              error);
}

static larder_status expect_in_zip(const zip_member *member, uint64_t offset,
                                   const uint8_t *expected, size_t size, larder_error *error)
{
    uint8_t found[LARDER_ZIP_RECORD_SIZE];
    const larder_status status = read_from_zip(member, offset, found, size, error);
    return status == LARDER_OK && memcmp(found, expected, size) != 0
               ? member_damaged(member, "its record has changed", error)
               : status;
}

static larder_status check_unchanged(const zip_member *member, larder_error *error)
{
    const larder_zip *const zip = member->zip;
    const larder_zip_entry *const entry = &member->entry;
    if (larder_source_was_written(&zip->source)) {
        return member_damaged(member, "the zip's time has changed", error);
    }
    const larder_status status =
        expect_in_zip(member, entry->header_start, member->header, MEMBER_HEADER_SIZE, error);
    return status == LARDER_OK
               ? expect_in_zip(member, zip->directory_start + entry->at, zip->directory + entry->at,
                               LARDER_ZIP_RECORD_SIZE, error)
               : status;
}

static void rewind_member(zip_member *member)
{
    member->position = member->input_taken = 0;
    member->crc = 0;
    if (member->entry.method == LARDER_ZIP_DEFLATED) {
        member->stream.avail_in = 0;
        (void)inflateReset(&member->stream);
    }
}

/* Takes the bytes that come next into the CRC. */
static larder_status count_bytes(zip_member *member, const uint8_t *bytes, size_t size,
                                 larder_error *error)
{
    for (size_t done = 0; done < size; done += MEMBER_STEP_SIZE) {
        member->crc = (uint32_t)crc32(member->crc, bytes + done,
                                      (unsigned)larder_least(size - done, MEMBER_STEP_SIZE));
    }
    member->position += size;
    return member->position == member->entry.size && member->crc != member->entry.crc
               ? member_damaged(member, "its CRC is wrong", error)
               : LARDER_OK;
}

static larder_status read_stored(zip_member *member, uint64_t offset, uint8_t *buffer, size_t size,
                                 larder_error *error)
{
    const larder_status status =
        read_from_zip(member, member->data_start + offset, buffer, size, error);
    return status == LARDER_OK && offset == member->position
               ? count_bytes(member, buffer, size, error)
               : status;
}

/* ---- Inflating ------------------------------------------------------------------------------- */

/* Fills the buffer, unless the deflated bytes end first; `avail_out` then tells by how much. */
static larder_status run_inflater(zip_member *member, uint8_t *buffer, size_t size,
                                  larder_error *error)
{
    z_stream *const stream = &member->stream;
    stream->next_out = buffer;
    stream->avail_out = (unsigned)size;
    int result = Z_OK;
    while (result == Z_OK && stream->avail_out > 0) {
        if (stream->avail_in == 0) {
            const size_t more =
                larder_least(member->entry.stored_size - member->input_taken, member->input_size);
            const larder_status status = read_from_zip(
                member, member->data_start + member->input_taken, member->input, more, error);
            if (status != LARDER_OK) {
                return status;
            }
            member->input_taken += more;
            stream->next_in = member->input;
            stream->avail_in = (unsigned)more;
        }
        result = inflate(stream, Z_NO_FLUSH);
    }
    if (result == Z_MEM_ERROR) {
        return LARDER_OUT_OF_MEMORY(error, member->path);
    }
    return result == Z_DATA_ERROR ? member_damaged(member, "it cannot be inflated", error)
                                  : LARDER_OK;
}

static larder_status read_next_step(zip_member *member, uint8_t *buffer, size_t size,
                                    larder_error *error)
{
    larder_status status = run_inflater(member, buffer, size, error);
    bool has_its_size = member->stream.avail_out == 0;
    if (status == LARDER_OK && has_its_size && member->position + size == member->entry.size) {
        uint8_t beyond;
        status = run_inflater(member, &beyond, 1, error);
        has_its_size = member->stream.avail_out == 1;
    }
    if (status == LARDER_OK && !has_its_size) {
        return LARDER_FAIL(error, LARDER_DAMAGED, member->zip->label,
                           "%s is damaged: it does not have the %llu bytes that the zip declares",
                           member->path, (unsigned long long)member->entry.size);
    }
    return status == LARDER_OK ? count_bytes(member, buffer, size, error) : status;
}

static larder_status read_deflated(zip_member *member, uint64_t offset, uint8_t *buffer,
                                   size_t size, larder_error *error)
{
    uint8_t skipped[MEMBER_SKIP_SIZE];
    larder_status status = LARDER_OK;
    if (offset < member->position) {
        rewind_member(member);
    }
    while (status == LARDER_OK && member->position < offset) {
        status = read_next_step(member, skipped,
                                larder_least(offset - member->position, sizeof skipped), error);
    }
    for (size_t done = 0; status == LARDER_OK && done < size; done += MEMBER_STEP_SIZE) {
        status = read_next_step(member, buffer + done, larder_least(size - done, MEMBER_STEP_SIZE),
                                error);
    }
    return status;
}

static void *allocate_for_zlib(void *allocator, unsigned count, unsigned size)
{
    return larder_allocate(allocator, (uint64_t)count * size);
}

static void release_for_zlib(void *allocator, void *memory)
{
    larder_release(allocator, memory);
}

/* ---- The source ------------------------------------------------------------------------------ */

static larder_status read_member(void *user, uint64_t offset, void *buffer, size_t size,
                                 larder_error *error)
{
    zip_member *const member = user;
    if (offset == 0) {
        rewind_member(member);
    }
    const uint64_t position = member->position;
    const uint32_t crc = member->crc;
    larder_status status = member->entry.method == LARDER_ZIP_STORED
                               ? read_stored(member, offset, buffer, size, error)
                               : read_deflated(member, offset, buffer, size, error);
    if (status == LARDER_OK && size < member->entry.size) {
        status = check_unchanged(member, error);
    }
    if (status != LARDER_OK && member->entry.method == LARDER_ZIP_STORED) {
        member->position = position; /* so that another try meets the CRC again */
        member->crc = crc;
    } else if (status != LARDER_OK) {
        rewind_member(member);
    }
    return status;
}

static void close_member(void *user)
{
    zip_member *const member = user;
    larder_mounted *const owner = member->owner;
    (void)inflateEnd(&member->stream); /* which passes over a stream that was never started */
    larder_release(member->zip->allocator, member);
    larder_layer_release(owner);
}

static larder_status find_member_data(zip_member *member, larder_error *error)
{
    const uint64_t start = member->entry.header_start;
    const uint64_t room = member->zip->directory_start - start;
    /* A record follows, so the source has this much. */
    const larder_status status =
        read_from_zip(member, start, member->header, MEMBER_HEADER_SIZE, error);
    if (status != LARDER_OK) {
        return status;
    }
    const uint64_t header_size = (uint64_t)MEMBER_HEADER_SIZE + larder_get16(member->header + 26) +
                                 larder_get16(member->header + 28);
    member->data_start = start + header_size;
    /* A zip that was written to a pipe has its CRC only after the bytes. */
    const uint32_t crc = (member->header[6] & 8) == 0 ? larder_get32(member->header + 14) : 0;
    return memcmp(member->header, "PK\3\4", 4) != 0 || header_size > room ||
                   member->entry.stored_size > room - header_size ||
                   (crc != 0 && crc != member->entry.crc)
               ? member_damaged(member, "its header or CRC is not as the list has it", error)
               : LARDER_OK;
}

larder_status larder_zip_member_open(const larder_mounted *owner, const larder_zip *zip,
                                     uint32_t at, const char *path, larder_source *source,
                                     larder_error *error)
{
    larder_zip_entry entry = {0};
    (void)larder_zip_entry_at(zip, at, &entry); /* it did at the mount */
    const bool is_deflated = entry.method == LARDER_ZIP_DEFLATED;
    const size_t input_size = is_deflated ? larder_least(entry.stored_size, MEMBER_INPUT_SIZE) : 0;
    zip_member *const member = larder_allocate(zip->allocator, sizeof *member + input_size);
    if (member == NULL) {
        return LARDER_OUT_OF_MEMORY(error, path);
    }
    *member = (zip_member){.owner = larder_layer_retain(owner),
                           .zip = zip,
                           .path = path,
                           .entry = entry,
                           .stream = {.zalloc = allocate_for_zlib,
                                      .zfree = release_for_zlib,
                                      .opaque = (void *)zip->allocator},
                           .input_size = input_size};
    larder_status status = find_member_data(member, error);
    if (status == LARDER_OK && is_deflated && inflateInit2(&member->stream, -MAX_WBITS) != Z_OK) {
        status = LARDER_OUT_OF_MEMORY(error, path);
    }
    if (status != LARDER_OK) {
        close_member(member);
        return status;
    }
    *source = larder_source_of_reader(&(larder_reader){entry.size, NULL, close_member, member});
    source->read_or_explain = read_member;
    return LARDER_OK;
}
