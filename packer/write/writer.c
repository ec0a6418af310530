/* The pack writer. libarchive frames the two members, whose sizes are not known in advance, and its
 * output goes to a draft. */
#include "writer.h"

#include <archive.h>
#include <archive_entry.h>
#include <string.h>

#include "../../common/error.h"
#include "../../common/format/index_build.h"
#include "../../common/hash.h"
#include "../../common/memory.h"
#include "../../common/platform/platform.h"
#include "../../runtime/crypto/seal.h"
#include "../support/allocate.h"
#include "../support/files.h"
#include "../support/interrupt.h"

/* ---- The index on its way into the pack ------------------------------------------------------ */

/* An index must be whole in memory to be hashed and encrypted, but what it is made from is about as
 * large. A temporary file between the two halves the packer's peak. */
typedef struct staged_index {
    larder_os_draft draft;
    larder_error failure; /* the first one sticks */
    size_t buffered;
    uint8_t buffer[256 * 1024];
} staged_index;

static void write_staged(staged_index *self, const void *bytes, size_t size)
{
    if (self->failure.status == LARDER_OK) {
        (void)larder_os_draft_write(&self->draft, bytes, size, &self->failure);
    }
}

static void flush_staged(staged_index *self)
{
    write_staged(self, self->buffer, self->buffered);
    self->buffered = 0;
}

static bool begin_staged(void *user, uint64_t size)
{
    (void)user;
    return size <= (uint64_t)PTRDIFF_MAX;
}

static void put_staged(void *user, const void *bytes, size_t size)
{
    staged_index *const self = user;
    if (size > sizeof self->buffer - self->buffered) {
        flush_staged(self);
        write_staged(self, bytes, size);
    } else {
        memcpy(self->buffer + self->buffered, bytes, size);
        self->buffered += size;
    }
}

/* Writes the plan's index beside `output`, which must outlive it. Close it either way. */
static larder_status staged_index_open(const larder_index_plan *plan, const char *output,
                                       staged_index **staged, larder_error *error)
{
    staged_index *const self = cli_allocate(1, sizeof *self);
    larder_status status = larder_os_draft_begin(&self->draft, output, LARDER_DRAFT_PRIVATE, error);
    if (status != LARDER_OK) {
        free(self);
        return status;
    }
    *staged = self;
    const larder_index_sink sink = {begin_staged, put_staged, self};
    status = larder_index_write(plan, &cli_allocator, output, &sink, error);
    flush_staged(self);
    if (status == LARDER_OK && self->failure.status != LARDER_OK) {
        *error = self->failure;
        status = error->status;
    }
    return status;
}

static void staged_index_close(staged_index *staged)
{
    if (staged != NULL) {
        larder_os_draft_discard(&staged->draft);
        free(staged);
    }
}

static size_t staged_index_size(const staged_index *staged)
{
    return (size_t)staged->draft.file.size;
}

static larder_status staged_index_read(const staged_index *staged, uint8_t *bytes,
                                       larder_error *error)
{
    return larder_os_read(&staged->draft.file, staged->draft.target, 0, bytes,
                          staged_index_size(staged), error);
}

/* ---- The writer ------------------------------------------------------------------------------ */

/* Whole, aligned pieces of this size let Linux cache the file in large pages. */
enum { BUFFER_SIZE = 2 * 1024 * 1024 };

struct cli_writer {
    const char *path;
    larder_os_draft draft;
    bool drafting;
    struct archive *zip;
    larder_error failure; /* the first one sticks, so that a run of writes needs one test */

    uint8_t buffer[BUFFER_SIZE]; /* libarchive makes a system call of each write */
    size_t buffered;

    larder_buffer blocks;
    larder_buffer digests;
    staged_index *index;

    unsigned features;
    larder_key secret;
    larder_cipher cipher;
    uint8_t sealed[LARDER_MAX_BLOCK + LARDER_CIPHER_OVERHEAD];
};

/* ---- The zip --------------------------------------------------------------------------------- */

static bool is_sound(const cli_writer *writer)
{
    return writer->failure.status == LARDER_OK;
}

static larder_status report(const cli_writer *writer, larder_error *error)
{
    if (!is_sound(writer)) {
        *error = writer->failure;
        return error->status;
    }
    return cli_check_interrupt(writer->path, error);
}

static la_ssize_t write_to_draft(struct archive *zip, void *user, const void *data, size_t size)
{
    (void)zip;
    cli_writer *const writer = user;
    /* After a discard, libarchive still has to write its ending to let go of its memory. */
    if (writer->drafting && is_sound(writer)) {
        (void)larder_os_draft_write(&writer->draft, data, size, &writer->failure);
    }
    return (la_ssize_t)size;
}

static void expect(cli_writer *writer, bool succeeded)
{
    if (!succeeded && is_sound(writer)) {
        const char *const cause = archive_error_string(writer->zip);
        larder_describe(&writer->failure, LARDER_IO_ERROR, writer->path, "cannot write the zip: %s",
                        cause != NULL ? cause : "libarchive failed");
    }
}

static void flush(cli_writer *writer)
{
    if (writer->buffered > 0) {
        const la_ssize_t count = archive_write_data(writer->zip, writer->buffer, writer->buffered);
        expect(writer, count == (la_ssize_t)writer->buffered);
        writer->buffered = 0;
    }
}

static uint64_t position(const cli_writer *writer)
{
    return writer->draft.file.size + writer->buffered;
}

static void put(cli_writer *writer, const uint8_t *data, size_t size)
{
    while (size > 0) {
        const size_t room =
            BUFFER_SIZE - (size_t)(writer->draft.file.size % BUFFER_SIZE) - writer->buffered;
        const size_t count = size < room ? size : room;
        memcpy(writer->buffer + writer->buffered, data, count);
        writer->buffered += count;
        data += count;
        size -= count;
        if (count == room) {
            flush(writer);
        }
    }
}

static void align(cli_writer *writer, unsigned alignment)
{
    static const uint8_t zeroes[LARDER_INDEX_ALIGNMENT] = {0};
    put(writer, zeroes, (size_t)((alignment - position(writer) % alignment) % alignment));
}

/* With no time in it, or the bytes would depend on the clock and the time zone. */
static void begin_member(cli_writer *writer, const char *name)
{
    flush(writer);
    struct archive_entry *const entry = cli_require(archive_entry_new());
    archive_entry_set_pathname(entry, name);
    archive_entry_set_filetype(entry, AE_IFREG);
    archive_entry_set_perm(entry, 0644);
    expect(writer, archive_write_header(writer->zip, entry) == ARCHIVE_OK);
    archive_entry_free(entry);
}

static void begin_zip(cli_writer *writer)
{
    struct archive *const zip = writer->zip = cli_require(archive_write_new());
    expect(writer, archive_write_set_format_zip(zip) == ARCHIVE_OK &&
                       archive_write_zip_set_compression_store(zip) == ARCHIVE_OK &&
                       archive_write_set_bytes_per_block(zip, 0) == ARCHIVE_OK &&
                       archive_write_open(zip, writer, NULL, write_to_draft, NULL) == ARCHIVE_OK);
    begin_member(writer, LARDER_DATA_MEMBER);
}

/* ---- Blocks ---------------------------------------------------------------------------------- */

static larder_status read_keys(cli_writer *writer, const key_options *keys, larder_error *error)
{
    larder_status status = LARDER_OK;
    if (keys->sign != NULL) {
        writer->features |= LARDER_FEATURE_SIGNED;
        status = cli_read_key(keys->sign, LARDER_KEY_SECRET, &writer->secret, error);
    }
    if (status == LARDER_OK && cli_cipher_key(keys) != NULL) {
        writer->features |= LARDER_FEATURE_ENCRYPTED;
        larder_key key;
        status = cli_read_key(cli_cipher_key(keys), LARDER_KEY_CIPHER, &key, error);
        if (status == LARDER_OK) {
            larder_cipher_derive(&writer->cipher, &key);
        }
        larder_wipe(&key, sizeof key);
    }
    return status;
}

larder_status cli_writer_begin(const char *output, const key_options *keys, cli_writer **result,
                               larder_error *error)
{
    cli_writer *const writer = cli_allocate(1, sizeof *writer);
    writer->path = output;
    writer->blocks.allocator = writer->digests.allocator = &cli_allocator;
    larder_os_catch_interrupts();

    larder_status status = read_keys(writer, keys, error);
    if (status == LARDER_OK) {
        /* A running game may have the earlier pack mounted. */
        status = cli_begin_draft(&writer->draft, writer->path, LARDER_DRAFT_DISPLACE, error);
    }
    if (status == LARDER_OK) {
        writer->drafting = true;
        begin_zip(writer);
        status = report(writer, error);
    }
    *result = status == LARDER_OK ? writer : NULL;
    if (status != LARDER_OK) {
        cli_writer_close(writer);
    }
    return status;
}

void cli_writer_add_features(cli_writer *writer, unsigned features)
{
    writer->features |= features;
}

uint32_t cli_writer_block_count(const cli_writer *writer)
{
    return (uint32_t)(writer->blocks.size / sizeof(larder_block));
}

larder_status cli_writer_append(cli_writer *writer, const larder_block *block, const void *stored,
                                size_t size, larder_error *error)
{
    larder_block placed = *block;
    uint8_t digest[LARDER_DIGEST_SIZE] = {0};
    if (block->codec != LARDER_CODEC_BASE) {
        if (writer->features & LARDER_FEATURE_ENCRYPTED) {
            larder_encrypt(&writer->cipher, stored, size, writer->sealed);
            stored = writer->sealed;
            size += LARDER_CIPHER_OVERHEAD;
        }
        if (writer->features & LARDER_FEATURE_SIGNED) {
            larder_digest(stored, size, digest);
        }
        if (block->codec == LARDER_CODEC_KEPT && block->start == 0) {
            align(writer, LARDER_STORE_ALIGNMENT);
        }
        placed.offset = position(writer);
        placed.stored_size = (uint32_t)size;
        put(writer, stored, size);
    }
    larder_buffer_append(&writer->blocks, &placed, sizeof placed);
    if (writer->features & LARDER_FEATURE_SIGNED) {
        larder_buffer_append(&writer->digests, digest, sizeof digest);
    }
    return report(writer, error);
}

/* ---- The index ------------------------------------------------------------------------------- */

static void put_index(cli_writer *writer, const uint8_t *stored, size_t size)
{
    begin_member(writer, LARDER_INDEX_MEMBER);
    align(writer, LARDER_INDEX_ALIGNMENT);
    larder_trailer trailer = {
        .index_offset = position(writer),
        .index_size = size,
        .index_hash = larder_hash64(stored, size),
        .features = writer->features,
    };
    if (writer->features & LARDER_FEATURE_SIGNED) {
        uint8_t digest[LARDER_DIGEST_SIZE];
        uint8_t message[LARDER_SIGNED_SIZE];
        larder_digest(stored, size, digest);
        larder_trailer_signed_bytes(&trailer, digest, message);
        larder_sign(&writer->secret, message, trailer.signature);
    }
    uint8_t encoded[LARDER_TRAILER_SIZE];
    larder_trailer_encode(&trailer, encoded);
    put(writer, stored, size);
    put(writer, encoded, sizeof encoded);
    flush(writer);
    expect(writer, archive_write_close(writer->zip) == ARCHIVE_OK);
}

larder_status cli_writer_index(cli_writer *writer, const larder_index_plan *plan,
                               larder_error *error)
{
    static const uint8_t no_digests[1] = {0}; /* NULL would say that the pack is not signed */
    larder_index_plan whole = *plan;
    whole.blocks = writer->blocks.data;
    whole.block_count = cli_writer_block_count(writer);
    whole.digests = NULL;
    if (writer->features & LARDER_FEATURE_SIGNED) {
        whole.digests = whole.block_count > 0 ? writer->digests.data : no_digests;
    }
    writer->features |= plan->is_patch ? LARDER_FEATURE_PATCH : 0;
    const larder_status status = staged_index_open(&whole, writer->path, &writer->index, error);
    larder_buffer_release(&writer->blocks);
    larder_buffer_release(&writer->digests);
    return status;
}

larder_status cli_writer_seal(cli_writer *writer, cli_written *written, larder_error *error)
{
    size_t size = staged_index_size(writer->index);
    uint8_t *const bytes = cli_allocate(size + LARDER_CIPHER_OVERHEAD, 1);
    const larder_status status = staged_index_read(writer->index, bytes, error);
    if (status != LARDER_OK) {
        free(bytes);
        return status;
    }
    larder_index index = {0};
    (void)larder_index_open(&index, bytes, size);
    if (writer->features & LARDER_FEATURE_ENCRYPTED) {
        larder_encrypt_in_place(&writer->cipher, bytes, size);
        size += LARDER_CIPHER_OVERHEAD;
    }
    put_index(writer, bytes, size);
    free(bytes);

    *written = (cli_written){position(writer), index.name_count, index.id};
    return report(writer, error);
}

larder_status cli_writer_commit(cli_writer *writer, larder_error *error)
{
    writer->drafting = false;
    return larder_os_draft_commit(&writer->draft, error);
}

larder_status cli_writer_finish(cli_writer *writer, cli_written *written, larder_error *error)
{
    const larder_status status = cli_writer_seal(writer, written, error);
    return status == LARDER_OK ? cli_writer_commit(writer, error) : status;
}

void cli_writer_close(cli_writer *writer)
{
    if (writer == NULL) {
        return;
    }
    if (writer->drafting) {
        writer->drafting = false;
        larder_os_draft_discard(&writer->draft);
    }
    (void)archive_write_free(writer->zip);
    staged_index_close(writer->index);
    larder_buffer_release(&writer->blocks);
    larder_buffer_release(&writer->digests);
    larder_wipe(&writer->secret, sizeof writer->secret);
    larder_wipe(&writer->cipher, sizeof writer->cipher);
    free(writer);
}
