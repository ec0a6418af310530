/* The records of a zip, as PKWARE's APPNOTE.TXT 4.3 lays them out. */
#ifndef LARDER_RUNTIME_ZIP_ARCHIVE_H
#define LARDER_RUNTIME_ZIP_ARCHIVE_H

#include "../storage/source.h"

enum { LARDER_ZIP_RECORD_SIZE = 46, LARDER_ZIP_STORED = 0, LARDER_ZIP_DEFLATED = 8 };

/* Its central directory is kept in memory and never changes, so any thread may use it. */
typedef struct larder_zip {
    larder_source source;
    const char *label;
    const larder_allocator *allocator;

    uint8_t *directory; /* release it through the allocator */
    uint32_t directory_size;
    uint64_t directory_start; /* in the source */
    uint64_t lead;            /* bytes before the zip that its offsets do not count */
} larder_zip;

/* One record of the directory. It points into that. */
typedef struct larder_zip_entry {
    uint32_t at; /* in the directory */
    uint32_t next;
    larder_name name;
    bool says_utf8;
    bool is_from_windows;
    bool is_link;
    bool has_password;
    uint16_t method;
    uint32_t crc;
    uint64_t size;
    uint64_t stored_size;
    uint64_t header_start; /* of its local header, in the source */
} larder_zip_entry;

/* Finds and reads the directory. The first three fields are set, and the rest are zero. */
larder_status larder_zip_read_directory(larder_zip *zip, larder_error *error);
/* The first is at 0, and the last one's `next` is the directory's size. False for damage. */
bool larder_zip_entry_at(const larder_zip *zip, uint32_t at, larder_zip_entry *entry);
/* In seconds since 1970. */
int64_t larder_zip_entry_time(const larder_zip *zip, uint32_t at);

#endif
