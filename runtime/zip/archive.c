/* Reading a zip's central directory. No offset or size in it is trusted. */
#include "archive.h"

#include "../../common/bytes.h"
#include "../../common/error.h"
#include "../../common/memory.h"

#include <string.h>
#include <time.h>
#include <zlib.h>

enum {
    ZIP_FOOTER_SIZE = 22,
    ZIP_LONGEST_COMMENT = 0xFFFF,
    ZIP_WIDE_FOOTER_SIZE = 56,
    ZIP_WIDE_LOCATOR_SIZE = 20,
    ZIP_WIDE_SIZE = ZIP_WIDE_FOOTER_SIZE + ZIP_WIDE_LOCATOR_SIZE,

    ZIP_FLAG_PASSWORD = 1,
    ZIP_FLAG_UTF8 = 1 << 11,
    ZIP_FIELD_WIDE = 1,
    ZIP_FIELD_TIME = 0x5455,
    ZIP_FIELD_UTF8_NAME = 0x7075,

    ZIP_SYSTEM_UNIX = 3,
    ZIP_WINDOWS_SYSTEMS = 1 << 0 | 1 << 6 | 1 << 10 | 1 << 11 | 1 << 14,
    ZIP_UNIX_TYPE_MASK = 0170000,
    ZIP_UNIX_LINK = 0120000
};

/* ---- The directory --------------------------------------------------------------------------- */

typedef struct zip_footer {
    uint64_t start; /* which is where the directory ends */
    uint64_t directory_size;
    uint64_t directory_offset;
    bool is_split;
} zip_footer;

/* `tail` starts at `tail_start` in the source, and has a footer's signature at `at`. */
static zip_footer footer_at(const uint8_t *tail, uint64_t tail_start, size_t at)
{
    if (at >= ZIP_WIDE_SIZE && memcmp(tail + at - ZIP_WIDE_LOCATOR_SIZE, "PK\6\7", 4) == 0 &&
        memcmp(tail + at - ZIP_WIDE_SIZE, "PK\6\6", 4) == 0) {
        const uint8_t *const wide = tail + at - ZIP_WIDE_SIZE;
        return (zip_footer){tail_start + at - ZIP_WIDE_SIZE, larder_get64(wide + 40),
                            larder_get64(wide + 48), larder_get32(wide + 16) != 0};
    }
    return (zip_footer){tail_start + at, larder_get32(tail + at + 12), larder_get32(tail + at + 16),
                        larder_get16(tail + at + 4) != 0};
}

/* A comment may hold a footer's signature, so the footer whose comment ends the file comes first.
 * Failing that, something was appended, and it is the last one that is possible. */
static bool find_footer(const uint8_t *tail, uint64_t tail_start, size_t size, zip_footer *found)
{
    bool has_one = false;
    for (size_t end = size; end >= ZIP_FOOTER_SIZE; end--) {
        const size_t at = end - ZIP_FOOTER_SIZE;
        if (memcmp(tail + at, "PK\5\6", 4) != 0) {
            continue;
        }
        const zip_footer footer = footer_at(tail, tail_start, at);
        const bool ends_the_file = larder_get16(tail + at + 20) == size - end;
        const bool is_possible = footer.directory_size <= footer.start &&
                                 footer.directory_offset <= footer.start - footer.directory_size;
        if (ends_the_file ? is_possible || footer.is_split : is_possible && !has_one) {
            *found = footer;
            has_one = true;
            if (ends_the_file) {
                break;
            }
        }
    }
    return has_one;
}

static larder_status blame_no_zip(const larder_zip *zip, larder_error *error)
{
    char head[4] = {0};
    const larder_status status = larder_source_read(
        &zip->source, zip->label, 0, head, larder_least(zip->source.size, sizeof head), error);
    if (status != LARDER_OK) {
        return status;
    }
    const bool is_rar = memcmp(head, "Rar!", 4) == 0;
    if (is_rar || memcmp(head, "7z\xBC\xAF", 4) == 0) {
        return LARDER_FAIL(error, LARDER_NOT_A_PACK, zip->label,
                           "it is a %s archive, not a zip; extract it", is_rar ? "RAR" : "7z");
    }
    return LARDER_FAIL(error, LARDER_NOT_A_PACK, zip->label,
                       "it is neither a pack nor a zip, or else it was cut short");
}

static larder_status read_footer(const larder_zip *zip, zip_footer *footer, larder_error *error)
{
    const size_t size =
        larder_least(zip->source.size, ZIP_WIDE_SIZE + ZIP_FOOTER_SIZE + ZIP_LONGEST_COMMENT);
    const uint64_t start = zip->source.size - size;
    uint8_t *const tail = larder_allocate(zip->allocator, size);
    if (tail == NULL) {
        return LARDER_OUT_OF_MEMORY(error, zip->label);
    }
    larder_status status = larder_source_read(&zip->source, zip->label, start, tail, size, error);
    if (status == LARDER_OK && !find_footer(tail, start, size, footer)) {
        status = blame_no_zip(zip, error);
    }
    larder_release(zip->allocator, tail);
    return status;
}

larder_status larder_zip_read_directory(larder_zip *zip, larder_error *error)
{
    zip_footer footer = {0};
    const larder_status status = read_footer(zip, &footer, error);
    if (status != LARDER_OK) {
        return status;
    }
    if (footer.is_split) {
        return LARDER_FAIL(error, LARDER_UNSUPPORTED, zip->label,
                           "it is one part of a split zip; extract it");
    }
    if (footer.directory_size > INT32_MAX) {
        return LARDER_FAIL(error, LARDER_OVER_LIMIT, zip->label,
                           "its list of entries is over the limit of 2 GiB");
    }
    /* Found by its size and not its offset, which is wrong in a zip behind a program's bytes. */
    zip->directory_size = (uint32_t)footer.directory_size;
    zip->directory_start = footer.start - footer.directory_size;
    zip->lead = zip->directory_start - footer.directory_offset;
    zip->directory = larder_allocate(zip->allocator, zip->directory_size);
    return zip->directory != NULL
               ? larder_source_read(&zip->source, zip->label, zip->directory_start, zip->directory,
                                    zip->directory_size, error)
               : LARDER_OUT_OF_MEMORY(error, zip->label);
}

/* ---- Its records ----------------------------------------------------------------------------- */

typedef struct zip_field {
    const uint8_t *data;
    size_t size; /* 0 if the record has no such field */
} zip_field;

static zip_field extra_field(const uint8_t *record, uint16_t id)
{
    const uint8_t *field = record + LARDER_ZIP_RECORD_SIZE + larder_get16(record + 28);
    size_t left = larder_get16(record + 30);
    while (left >= 4 && larder_get16(field + 2) <= left - 4) {
        const size_t size = larder_get16(field + 2);
        if (larder_get16(field) == id) {
            return (zip_field){field + 4, size};
        }
        field += 4 + size;
        left -= 4 + size;
    }
    return (zip_field){record, 0};
}

/* A number that 32 bits cannot hold is the next one in the zip64 field. */
static uint64_t widened(const uint8_t *narrow, zip_field *wide)
{
    if (larder_get32(narrow) != UINT32_MAX || wide->size < 8) {
        return larder_get32(narrow);
    }
    *wide = (zip_field){wide->data + 8, wide->size - 8};
    return larder_get64(wide->data - 8);
}

/* The field has the plain name's CRC, which tells if a tool has changed that name since. */
static void take_utf8_name(const uint8_t *record, larder_zip_entry *entry)
{
    const zip_field field = extra_field(record, ZIP_FIELD_UTF8_NAME);
    if (field.size > 5 && field.data[0] == 1 &&
        larder_get32(field.data + 1) ==
            crc32(0, record + LARDER_ZIP_RECORD_SIZE, (unsigned)entry->name.length)) {
        entry->name = (larder_name){(const char *)field.data + 5, field.size - 5};
        entry->says_utf8 = true;
    }
}

bool larder_zip_entry_at(const larder_zip *zip, uint32_t at, larder_zip_entry *entry)
{
    const uint8_t *const record = zip->directory + at;
    if (zip->directory_size - at < LARDER_ZIP_RECORD_SIZE || memcmp(record, "PK\1\2", 4) != 0) {
        return false;
    }
    const uint32_t next = at + LARDER_ZIP_RECORD_SIZE + larder_get16(record + 28) +
                          larder_get16(record + 30) + larder_get16(record + 32);
    if (next > zip->directory_size) {
        return false;
    }
    const unsigned system = record[5];
    *entry = (larder_zip_entry){
        .at = at,
        .next = next,
        .name = {(const char *)record + LARDER_ZIP_RECORD_SIZE, larder_get16(record + 28)},
        .says_utf8 = (larder_get16(record + 8) & ZIP_FLAG_UTF8) != 0,
        .is_from_windows = system < 16 && (ZIP_WINDOWS_SYSTEMS >> system & 1) != 0,
        .is_link = system == ZIP_SYSTEM_UNIX &&
                   (larder_get16(record + 40) & ZIP_UNIX_TYPE_MASK) == ZIP_UNIX_LINK,
        .has_password = (larder_get16(record + 8) & ZIP_FLAG_PASSWORD) != 0,
        .method = larder_get16(record + 10),
        .crc = larder_get32(record + 16)};
    zip_field wide = extra_field(record, ZIP_FIELD_WIDE);
    entry->size = widened(record + 24, &wide);
    entry->stored_size = widened(record + 20, &wide);
    const uint64_t offset = widened(record + 42, &wide);
    entry->header_start = zip->lead + offset;
    take_utf8_name(record, entry);
    return offset < zip->directory_start - zip->lead;
}

/* The time that every record has is local, to two seconds. Many also have the exact one. */
int64_t larder_zip_entry_time(const larder_zip *zip, uint32_t at)
{
    const uint8_t *const record = zip->directory + at;
    const zip_field exact = extra_field(record, ZIP_FIELD_TIME);
    if (exact.size >= 5 && (exact.data[0] & 1) != 0) {
        return larder_get32(exact.data + 1);
    }
    const int time_of_day = larder_get16(record + 12);
    const int date = larder_get16(record + 14);
    struct tm parts = {.tm_sec = (time_of_day & 31) * 2,
                       .tm_min = time_of_day >> 5 & 63,
                       .tm_hour = time_of_day >> 11,
                       .tm_mday = date & 31,
                       .tm_mon = (date >> 5 & 15) - 1,
                       .tm_year = (date >> 9) + 80,
                       .tm_isdst = -1};
    return mktime(&parts);
}
