/* Text files: from their bytes to UTF-8, and from that to lines. */
#ifndef LARDER_PACKER_SUPPORT_TEXT_H
#define LARDER_PACKER_SUPPORT_TEXT_H

#include "../../common/names.h"

/* The encoding is that of a byte order mark, or else `encoding`, as iconv names it, or UTF-8 if
 * that is NULL. Nothing is guessed: bytes that do not decode, and zeroes before the end, are
 * LARDER_BAD_ENCODING, in an error that names `label` and the line. The text has no mark, and is
 * terminated. Release `text->data` with free(). Any thread may call it. */
larder_status cli_decode_text(larder_name bytes, const char *encoding, const char *label,
                              larder_bytes *text, larder_error *error);
/* cli_read_file, and then the same. */
larder_status cli_read_text(const char *path, larder_bytes *text, larder_error *error);

/* Without the white space at both ends. */
larder_name cli_trim(larder_name text);

/* Starts as {.rest = text}. A line may end in LF, CRLF or CR. */
typedef struct cli_lines {
    larder_name rest;
    larder_name whole; /* without its ending */
    larder_name line;  /* the same, trimmed */
    uint32_t number;
} cli_lines;

bool cli_next_line(cli_lines *lines);

/* The name that a line of a list gives, without blanks, quotes or a comment. It may be empty.
 *
 * A comment starts at a '#' that begins the line, or stands apart behind the name. But a name runs
 * on to its extension, so "Track #1.ogg" and "Take # 2.ogg" are whole. Quotes settle all else. */
larder_name cli_listed_name(larder_name line);

#endif
