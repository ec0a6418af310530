/* Reading an archive's members through libarchive. Nothing is allocated by a size that the archive
 * claims, and no member's name reaches the disk. */
#include "archive_members.h"

#include <archive_entry.h>

#include "../../common/error.h"
#include "../../common/format/format.h"
#include "../../common/names.h"
#include "../../runtime/zip/archive.h"
#include "../support/archive_reader.h"
#include "../support/files.h"
#include "../support/interrupt.h"
#include "../support/message.h"
#include "../support/table.h"
#include "../support/text.h"
#include "../support/unicode.h"
#include "file_limit.h"

/* ---- Which of a zip's names do not state their encoding, which libarchive hides -------------- */

/* Starts as zeroes. */
typedef struct zip_names {
    larder_zip zip;
    LIST_OF(larder_zip_entry) entries; /* in the order of their data, in which libarchive goes */
} zip_names;

enum { METHOD_DEFLATE64 = 9, LONGEST_NAME_SHOWN = LARDER_MAX_NAME / 4 };

static bool is_unmarked(const larder_zip_entry *entry)
{
    return !entry->says_utf8 && !larder_name_is_ascii(entry->name);
}

static larder_status check_entry(const char *label, const larder_zip_entry *entry, bool has_charset,
                                 larder_error *error)
{
    const int length = (int)larder_least(entry->name.length, LONGEST_NAME_SHOWN);
    if (entry->has_password || entry->method == METHOD_DEFLATE64) {
        return LARDER_FAIL(
            error, LARDER_INVALID_ARGUMENT, label,
            "'%.*s' %s; extract the zip first, and pack the folder", length, entry->name.text,
            entry->has_password ? "has a password"
                                : "is compressed with Deflate64, as Windows does for large files");
    }
    if (entry->is_from_windows && is_unmarked(entry) && !has_charset) {
        return LARDER_FAIL(error, LARDER_BAD_ENCODING, label,
                           "the name '%.*s' was written on Windows, and the zip does not say in "
                           "which encoding; give it with --charset, such as CP437, CP850, GBK, "
                           "CP932 or UTF-8",
                           length, entry->name.text);
    }
    return LARDER_OK;
}

static int compare_places(const void *left, const void *right)
{
    const uint64_t a = ((const larder_zip_entry *)left)->header_start;
    const uint64_t b = ((const larder_zip_entry *)right)->header_start;
    return (a > b) - (a < b);
}

/* Refuses a member that only other programs can read, and, unless `has_charset`, a name that
 * Windows wrote in its code page. It leaves a damaged zip to libarchive, with no entries. */
static larder_status zip_names_open(zip_names *names, const larder_source *source,
                                    const char *label, bool has_charset, larder_error *error)
{
    names->zip = (larder_zip){.source = *source, .label = label, .allocator = &cli_allocator};
    larder_error ignored;
    if (larder_zip_read_directory(&names->zip, &ignored) != LARDER_OK) {
        return LARDER_OK;
    }
    larder_zip_entry entry = {0};
    while (entry.next < names->zip.directory_size) {
        if (!larder_zip_entry_at(&names->zip, entry.next, &entry)) {
            names->entries.count = 0;
            break;
        }
        const larder_status status = check_entry(label, &entry, has_charset, error);
        if (status != LARDER_OK) {
            return status;
        }
        if (has_charset) {
            LIST_ADD(names->entries, entry);
        }
    }
    if (names->entries.count > 0) {
        qsort(names->entries.items, names->entries.count, sizeof entry, compare_places);
    }
    return LARDER_OK;
}

static void zip_names_close(zip_names *names)
{
    free(names->zip.directory);
    free(names->entries.items);
}

/* The entry of that number if its name is neither ASCII nor marked as UTF-8, or else NULL. */
static const larder_zip_entry *zip_names_unmarked(const zip_names *names, size_t number)
{
    return number < names->entries.count && is_unmarked(&names->entries.items[number])
               ? &names->entries.items[number]
               : NULL;
}

/* ---- Reading the members --------------------------------------------------------------------- */

typedef struct extractor {
    archive_reader *reader;
    const char *charset;
    zip_names zip;
    size_t header_count; /* before the one in hand */
    larder_os_draft *scratch;
    archive_members *members;
    uint64_t room; /* on the scratch file's disk */
    size_t file_count;
    uint8_t buffer[ARCHIVE_READER_CHUNK];
    size_t buffered;
} extractor;

/* Not "all": that takes an empty file for an archive, and many a text file for an mtree listing. */
static void enable_formats(struct archive *archive, const char *charset)
{
    static const int formats[] = {ARCHIVE_FORMAT_7ZIP, ARCHIVE_FORMAT_AR,      ARCHIVE_FORMAT_CAB,
                                  ARCHIVE_FORMAT_CPIO, ARCHIVE_FORMAT_ISO9660, ARCHIVE_FORMAT_LHA,
                                  ARCHIVE_FORMAT_RAR,  ARCHIVE_FORMAT_RAR_V5,  ARCHIVE_FORMAT_TAR,
                                  ARCHIVE_FORMAT_XAR,  ARCHIVE_FORMAT_ZIP};
    for (size_t i = 0; i < LARDER_COUNT(formats); i++) {
        (void)archive_read_support_format_by_code(archive, formats[i]);
    }
    (void)archive_read_support_format_warc(archive);
    (void)archive_read_support_filter_all(archive);
    /* On macOS it would fold "._" members into others, and the zip's entries would be out of step.
     */
    (void)archive_read_set_format_option(archive, "zip", "mac-ext", NULL);
#if defined(_WIN32)
    /* Here libarchive gives no name as bare bytes, but converts with the system's code pages. Left
     * alone it would take the OEM one, and differ from Linux. */
    if (charset == NULL ||
        archive_read_set_format_option(archive, NULL, "hdrcharset", charset) != ARCHIVE_OK) {
        (void)archive_read_set_format_option(archive, NULL, "hdrcharset", "UTF-8");
    }
#else
    (void)charset;
#endif
}

static uint64_t extracted_size(const extractor *self)
{
    return self->scratch->file.size + self->buffered;
}

static larder_status flush(extractor *self, larder_error *error)
{
    const size_t size = self->buffered;
    self->buffered = 0;
    return larder_os_draft_write(self->scratch, self->buffer, size, error);
}

static larder_status fail_member(const extractor *self, const archive_member *member,
                                 larder_error *error)
{
    char *const what = cli_format("cannot read '%s'", member->path);
    const larder_status status = archive_reader_fail(self->reader, LARDER_IO_ERROR, what, error);
    free(what);
    return status;
}

static larder_status copy_data(extractor *self, struct archive_entry *entry, archive_member *member,
                               larder_error *error)
{
    archive_reader *const reader = self->reader;
    const uint64_t claimed = (uint64_t)archive_entry_size(entry);
    const bool has_claim = archive_entry_size_is_set(entry) != 0;
    member->offset = extracted_size(self);
    if (has_claim && (claimed > self->room || member->offset > self->room - claimed)) {
        return LARDER_FAIL(error, LARDER_DISK_FULL, reader->label,
                           "'%s' claims a size of %s, and the output's disk has only %s free for "
                           "unpacking the archive",
                           member->path, cli_size(claimed).text, cli_size(self->room).text);
    }
    for (;;) {
        const la_ssize_t count = archive_read_data(reader->archive, self->buffer + self->buffered,
                                                   sizeof self->buffer - self->buffered);
        member->size += count > 0 ? (uint64_t)count : 0;
        if (count < 0 ||
            (has_claim && (count > 0 ? member->size > claimed : member->size < claimed))) {
            return fail_member(self, member, error);
        }
        self->buffered += (size_t)count;
        cli_progress("reading the archive", reader->position, reader->source->size);
        larder_status status = cli_check_interrupt(self->scratch->target, error);
        if (status == LARDER_OK && self->buffered == sizeof self->buffer) {
            status = flush(self, error);
        }
        if (status != LARDER_OK || count == 0) {
            return status;
        }
    }
}

/* From --charset, into NFC as libarchive gives other names. Release the text with free(). */
static larder_status decode_name(const extractor *self, larder_name bytes, char **text,
                                 larder_error *error)
{
    larder_bytes decoded;
    if (cli_decode_text(bytes, self->charset, "", &decoded, NULL) != LARDER_OK) {
        return LARDER_FAIL(error, LARDER_BAD_ENCODING, self->reader->label,
                           "the name '%.*s' does not fit --charset %s",
                           (int)larder_least(bytes.length, 100), bytes.text, self->charset);
    }
    *text = cli_nfc(decoded.data);
    free(decoded.data);
    return LARDER_OK;
}

/* Of a name or a link, in the two forms that libarchive has; NULL if it has neither. Without
 * --charset, bytes that are not UTF-8 pass, for the walk to refuse by name. */
static larder_status text_of(const extractor *self, const char *utf8, const char *bytes,
                             char **text, larder_error *error)
{
    const int format = archive_format(self->reader->archive);
    const int family = format & ARCHIVE_FORMAT_BASE_MASK;
    const bool states_none =
        family == ARCHIVE_FORMAT_CPIO ||
        (family == ARCHIVE_FORMAT_TAR && format != ARCHIVE_FORMAT_TAR_PAX_INTERCHANGE);
    const bool is_bare = !LARDER_OS_HAS_DRIVES && bytes != NULL && (utf8 == NULL || states_none);
    if (self->charset != NULL && is_bare) {
        return decode_name(self, larder_name_of(bytes), text, error);
    }
    const char *const given = utf8 != NULL ? utf8 : bytes;
    *text = given != NULL ? cli_copy(given) : NULL;
    return LARDER_OK;
}

static larder_status name_of(const extractor *self, struct archive_entry *entry, char **name,
                             larder_error *error)
{
    const larder_zip_entry *const unmarked = zip_names_unmarked(&self->zip, self->header_count);
    if (unmarked == NULL) {
        return text_of(self, archive_entry_pathname_utf8(entry), archive_entry_pathname(entry),
                       name, error);
    }
    const larder_status status = decode_name(self, unmarked->name, name, error);
    for (char *at = *name; status == LARDER_OK && unmarked->is_from_windows && *at != '\0'; at++) {
        if (*at == '\\') {
            *at = '/';
        }
    }
    return status;
}

/* Collapses a name as text. */
static larder_status clean_name(const extractor *self, const char *name, larder_path *path,
                                larder_error *error)
{
    const char *const label = self->reader->label;
    const larder_name text = larder_name_of(name);
    if (text.length >= LARDER_MAX_FULL_PATH - 1 || !larder_path_clean(path, text)) {
        return LARDER_FAIL(error, LARDER_OVER_LIMIT, label,
                           "the path of '%.100s...' is over the limit of %s", name,
                           cli_count(LARDER_MAX_NAME, "byte").text);
    }
    if (larder_anchor_length(text) > 0 || larder_climbs_out(larder_name_of_path(path))) {
        return LARDER_FAIL(error, LARDER_INVALID_ARGUMENT, label,
                           "the member '%s' climbs out of the archive", name);
    }
    if (strchr(name, '\\') != NULL) {
        return LARDER_FAIL(error, LARDER_BAD_ENCODING, label,
                           "the name of '%s' holds a backslash; make the archive with '/' between "
                           "its folders",
                           name);
    }
    return LARDER_OK;
}

static larder_status read_link(extractor *self, struct archive_entry *entry, archive_member *member,
                               larder_error *error)
{
    char *link = NULL;
    larder_status status = text_of(self, archive_entry_hardlink_utf8(entry),
                                   archive_entry_hardlink(entry), &link, error);
    cli_arena *const strings = &self->members->strings;
    member->is_hard_link = link != NULL;
    if (member->is_hard_link) {
        larder_path path;
        status = clean_name(self, link, &path, error);
        member->link = status == LARDER_OK ? cli_arena_copy(strings, path.text, path.length) : "";
    } else if (status == LARDER_OK && archive_entry_filetype(entry) == AE_IFLNK) {
        status = text_of(self, archive_entry_symlink_utf8(entry), archive_entry_symlink(entry),
                         &link, error);
        member->link = link != NULL ? cli_arena_copy(strings, link, strlen(link)) : "";
    }
    free(link);
    return status;
}

static larder_status add_member(extractor *self, struct archive_entry *entry, const char *name,
                                larder_error *error)
{
    const bool ends_as_folder = *name != '\0' && name[strlen(name) - 1] == '/';
    const unsigned type = ends_as_folder ? AE_IFDIR : archive_entry_filetype(entry);
    if (type == AE_IFDIR && strcmp(name, "/") == 0) {
        return LARDER_OK; /* the top, as Dropbox names it */
    }
    larder_path path;
    larder_status status = clean_name(self, name, &path, error);
    if (status != LARDER_OK || path.length == 0) {
        return status;
    }
    if (type == AE_IFDIR) {
        (void)larder_path_end_directory(&path);
    } else if (++self->file_count > LARDER_MAX_FILES) {
        return refuse_too_many_files(self->reader->label, error);
    }
    archive_members *const members = self->members;
    archive_member member = {.path = cli_arena_copy(&members->strings, path.text, path.length)};
    status = read_link(self, entry, &member, error);
    member.is_special = type != AE_IFREG && type != AE_IFDIR && member.link == NULL;
    if (status == LARDER_OK && type == AE_IFREG) {
        status = copy_data(self, entry, &member, error);
    }
    members->items =
        cli_grow(members->items, &members->capacity, members->count + 1, sizeof member);
    members->items[members->count++] = member;
    return status;
}

static larder_status read_member(extractor *self, struct archive_entry *entry, larder_error *error)
{
    const archive_reader *const reader = self->reader;
    /* Only a header shows what kind of archive it is. */
    const bool starts_zip =
        self->header_count == 0 &&
        (archive_format(reader->archive) & ARCHIVE_FORMAT_BASE_MASK) == ARCHIVE_FORMAT_ZIP;
    larder_status status = starts_zip ? zip_names_open(&self->zip, reader->source, reader->label,
                                                       self->charset != NULL, error)
                                      : LARDER_OK;
    char *name = NULL;
    if (status == LARDER_OK) {
        status = name_of(self, entry, &name, error);
    }
    if (status == LARDER_OK) {
        status = name != NULL ? add_member(self, entry, name, error)
                              : archive_reader_fail(reader, LARDER_BAD_ENCODING,
                                                    "a member's name is not UTF-8; give its "
                                                    "encoding with --charset",
                                                    error);
    }
    free(name);
    self->header_count++;
    return status;
}

/* Where libarchive converts, it goes on with a question mark, and has no code for that warning. */
static bool has_garbled_name(const extractor *self)
{
    struct archive *const archive = self->reader->archive;
    const char *const warning = archive_error_string(archive);
    return warning != NULL && strstr(warning, "be converted") != NULL && self->charset != NULL &&
           (archive_format(archive) & ARCHIVE_FORMAT_BASE_MASK) != ARCHIVE_FORMAT_ZIP;
}

static larder_status finish(extractor *self, larder_error *error)
{
    const size_t listed = self->zip.entries.count;
    return listed == 0 || listed == self->header_count
               ? flush(self, error)
               : LARDER_FAIL(error, LARDER_IO_ERROR, self->reader->label,
                             "the archive is damaged: its directory does not match its members");
}

static larder_status read_members(extractor *self, larder_error *error)
{
    larder_bytes nothing;
    if (cli_decode_text(larder_name_of(""), self->charset, "", &nothing, NULL) != LARDER_OK) {
        return LARDER_FAIL(
            error, LARDER_INVALID_ARGUMENT, "--charset",
            "'%s' is no encoding that this system knows; try one such as CP437 or GBK",
            self->charset);
    }
    free(nothing.data);
    enable_formats(self->reader->archive, self->charset);
    if (!archive_reader_open(self->reader)) {
        return archive_reader_fail(self->reader, LARDER_IO_ERROR,
                                   "is neither a directory nor an archive that can be read", error);
    }
    for (;;) {
        struct archive_entry *entry = NULL;
        const int result = archive_read_next_header(self->reader->archive, &entry);
        if (result == ARCHIVE_EOF) {
            return finish(self, error);
        }
        /* A warning is about the encoding of a name, or about attributes that a pack drops. */
        if (result != ARCHIVE_OK && result != ARCHIVE_WARN) {
            return archive_reader_fail(self->reader, LARDER_IO_ERROR, "the archive is damaged",
                                       error);
        }
        if (result == ARCHIVE_WARN && has_garbled_name(self)) {
            return archive_reader_fail(self->reader, LARDER_BAD_ENCODING,
                                       "a member's name does not fit --charset", error);
        }
        larder_status status = cli_check_interrupt(self->scratch->target, error);
        if (status == LARDER_OK) {
            status = read_member(self, entry, error);
        }
        if (status != LARDER_OK) {
            return status;
        }
    }
}

static larder_status refuse_pack(const larder_source *source, const char *path, larder_error *error)
{
    uint8_t head[LARDER_HEAD_SIZE];
    const size_t size = source->size < sizeof head ? (size_t)source->size : sizeof head;
    const larder_status status = larder_source_read(source, path, 0, head, size, error);
    if (status == LARDER_OK && size == sizeof head && larder_starts_like_pack(head, size)) {
        return LARDER_FAIL(error, LARDER_INVALID_ARGUMENT, path,
                           "is a pack already; 'larder unpack' gives its files back");
    }
    return status;
}

static larder_status extract_source(extractor *self, const larder_source *source, const char *path,
                                    larder_error *error)
{
    larder_os_entry before;
    larder_os_entry after;
    larder_status status = larder_os_examine(&source->file, path, &before, error);
    if (status != LARDER_OK) {
        return status;
    }
    self->reader = archive_reader_new(source, path);
    status = read_members(self, error);
    zip_names_close(&self->zip);
    archive_reader_free(self->reader);
    if (larder_os_examine(&source->file, path, &after, NULL) == LARDER_OK &&
        after.stamp != before.stamp) {
        return LARDER_FAIL(error, LARDER_IO_ERROR, path, "changed while it was being packed");
    }
    return status;
}

larder_status archive_members_extract(const char *path, const char *charset,
                                      larder_os_draft *scratch, archive_members *members,
                                      larder_error *error)
{
    larder_source source;
    larder_status status = larder_source_open(&source, path, error);
    if (status != LARDER_OK) {
        return status;
    }
    status = refuse_pack(&source, path, error);
    if (status == LARDER_OK) {
        char *const directory = cli_parent(scratch->target);
        extractor *const self = cli_allocate(1, sizeof *self);
        self->charset = charset;
        self->scratch = scratch;
        self->members = members;
        self->room = larder_os_free_space(directory);
        status = extract_source(self, &source, path, error);
        free(self);
        free(directory);
    }
    larder_source_close(&source);
    return status;
}
