/* Reading a source zip's directory with the runtime's reader. */
#include "zip_names.h"

#include "../../common/error.h"
#include "../../common/names.h"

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

larder_status zip_names_open(zip_names *names, const larder_source *source, const char *label,
                             bool has_charset, larder_error *error)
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

void zip_names_close(zip_names *names)
{
    free(names->zip.directory);
    free(names->entries.items);
}

const larder_zip_entry *zip_names_unmarked(const zip_names *names, size_t number)
{
    return number < names->entries.count && is_unmarked(&names->entries.items[number])
               ? &names->entries.items[number]
               : NULL;
}
