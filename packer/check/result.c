/* The texts of a check. */
#include "result.h"

#include "../references/text/slices.h"

const char *check_text(check_result *check, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    const char *kept = keep_text_list(&check->graph.strings, format, values);
    va_end(values);
    return kept;
}

const char *check_clean(check_result *check, const char *directory, const char *name)
{
    return keep_clean(&check->graph.strings, directory, name);
}

bool is_first_sight(table *seen, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    char *key = cli_format_list(format, values);
    va_end(values);
    const bool is_new = table_insert(seen, key);
    free(key);
    return is_new;
}
