/* Names that a game builds: fixed text with holes in it. */
#ifndef LARDER_PACKER_REFERENCES_TEXT_HOLES_H
#define LARDER_PACKER_REFERENCES_TEXT_HOLES_H

#include <larder/larder.h>

/* No name holds a control character, so these can stand in one. */
#define HOLE_TEXT "\x01"
#define HOLE_NUMBER "\x02"
#define HOLES HOLE_TEXT HOLE_NUMBER

static inline bool is_hole(char letter)
{
    return letter == *HOLE_TEXT || letter == *HOLE_NUMBER;
}

/* Each of these two returns a copy, to release with free(). */

/* Makes a hole of each "%02d", "{}", "$name" and "*", and of bytes that are not UTF-8. */
char *pattern_of(const char *text);
/* As a message shows it: "walk_*.png". */
char *pattern_in_words(const char *pattern);

bool is_pattern(const char *text);
/* Whether it ends in a dot and a few fixed letters. */
bool has_fixed_extension(const char *text);

/* Whether the pattern gives the path from any folder on. One that has no extension may leave the
 * path's out; if it has no folder either, its holes stay within the last part. */
bool pattern_matches(const char *pattern, const char *path);

#endif
