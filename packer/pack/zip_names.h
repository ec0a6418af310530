/* What a zip's directory tells and libarchive hides: which names do not state their encoding. */
#ifndef LARDER_PACKER_PACK_ZIP_NAMES_H
#define LARDER_PACKER_PACK_ZIP_NAMES_H

#include "../../runtime/zip/archive.h"
#include "../support/table.h"

/* Starts as zeroes. */
typedef struct zip_names {
    larder_zip zip;
    LIST_OF(larder_zip_entry) entries; /* in the order of their data, in which libarchive goes */
} zip_names;

/* Refuses a member that only other programs can read, and, unless `has_charset`, a name that
 * Windows wrote in its code page. It leaves a damaged zip to libarchive, with no entries. */
larder_status zip_names_open(zip_names *names, const larder_source *source, const char *label,
                             bool has_charset, larder_error *error);
void zip_names_close(zip_names *names);

/* The entry of that number if its name is neither ASCII nor marked as UTF-8, or else NULL. */
const larder_zip_entry *zip_names_unmarked(const zip_names *names, size_t number);

#endif
