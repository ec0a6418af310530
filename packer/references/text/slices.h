/* Cutting up text that has a length and no terminator. */
#ifndef LARDER_PACKER_REFERENCES_TEXT_SLICES_H
#define LARDER_PACKER_REFERENCES_TEXT_SLICES_H

#include "../../../common/memory.h"
#include "../../support/allocate.h"
#include "../../support/text.h"

bool text_is(larder_name text, const char *literal);
/* `literals` ends with NULL. */
bool text_is_any(larder_name text, const char *const *literals);
bool text_starts(larder_name text, const char *literal);
/* These four ignore ASCII case. */
bool text_is_any_folded(larder_name text, const char *const *literals);
bool text_starts_folded(larder_name text, const char *literal);
bool text_has_extension(larder_name name, const char *extension);
/* `extensions` ends with NULL. */
bool text_has_any_extension(larder_name name, const char *const *extensions);
/* Up to the last dot, or all of it. */
larder_name text_without_extension(larder_name name);

/* Where the literal first starts, or the text's length. */
size_t text_find(larder_name text, const char *literal);
bool text_contains(larder_name text, const char *literal);
/* Up to the first `stop`, or all of it. */
larder_name text_before(larder_name text, char stop);
/* What follows the literal; empty if it is not there. */
larder_name text_after(larder_name text, const char *literal);
uint32_t text_count_newlines(larder_name text);
/* Stands in for text that is dropped, so that what follows keeps its line. */
void text_append_newlines(larder_buffer *buffer, larder_name text);

/* What the engine reads of a text file: from behind a byte order mark, up to a zero byte. */
larder_name text_of_file(larder_name bytes);
bool text_is_utf16(larder_name bytes);
/* Whether it starts with a tag, and not with the marks of a merge conflict. */
bool text_is_markup(larder_name text);

/* Whether the text starts with a scheme, such as "https:" or "data:". */
bool text_is_url(larder_name text);
/* With each "%20" undone. Release it with free(). */
char *text_of_uri(larder_name uri);
bool text_is_utf8(larder_name text);

/* These two texts last as long as the arena. */
const char *keep_text(cli_arena *strings, const char *format, ...) LARDER_PRINTF(2, 3);
const char *keep_text_list(cli_arena *strings, const char *format, va_list values)
    LARDER_PRINTF(2, 0);
/* The name, collapsed, inside a directory. Likewise. */
const char *keep_clean(cli_arena *strings, const char *directory, const char *name);
/* What follows a directory in a path, or NULL if the path is not in it. "" holds every path. */
const char *path_inside(const char *directory, const char *path);

#endif
