/* Reads a file of tab-separated rows. */
#ifndef LARDER_TESTS_TABLE_H
#define LARDER_TESTS_TABLE_H

#include <string.h>

/* Cuts the next field from the text, in place. */
static inline const char *next_field(char **text)
{
    char *field = *text;
    char *end = field + strcspn(field, "\t\n");
    *text = *end ? end + 1 : end;
    *end = '\0';
    return field;
}

#endif
