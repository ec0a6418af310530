/* The encoding of a zip's names. */
#ifndef LARDER_RUNTIME_ZIP_CODE_PAGE_H
#define LARDER_RUNTIME_ZIP_CODE_PAGE_H

#include "archive.h"

typedef enum larder_code_page {
    LARDER_PAGE_UTF8,
    LARDER_PAGE_CP437,
    LARDER_PAGE_UNKNOWN
} larder_code_page;

/* That of all the names which the zip does not mark as UTF-8. */
larder_code_page larder_zip_code_page(const larder_zip *zip);
/* Gives UTF-8, or for an unknown page bytes that are not. The name is within LARDER_MAX_NAME. */
void larder_zip_decode_name(const larder_zip_entry *entry, larder_code_page page,
                            larder_path *name);

#endif
