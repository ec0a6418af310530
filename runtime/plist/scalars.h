/* The text of numbers, dates and data. libplist makes some value of any text; these append the
 * spelling that it reads rightly in every locale, or return false. The text comes trimmed. */
#ifndef LARDER_RUNTIME_PLIST_SCALARS_H
#define LARDER_RUNTIME_PLIST_SCALARS_H

#include "../../common/memory.h"

static inline bool larder_is_xml_space(char letter)
{
    return letter == ' ' || letter == '\t' || letter == '\r' || letter == '\n';
}

/* One or more digits of base 10 or 16, and nothing else, that fit 64 bits. */
bool larder_read_digits(larder_name text, unsigned base, uint64_t *value);

bool larder_spell_integer(larder_name text, larder_buffer *out);
bool larder_spell_real(larder_name text, larder_buffer *out);
bool larder_spell_date(larder_name text, larder_buffer *out);
bool larder_spell_data(larder_name text, larder_buffer *out);
bool larder_spell_nothing(larder_name text, larder_buffer *out);

#endif
