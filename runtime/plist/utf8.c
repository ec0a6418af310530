/* Telling UTF-8 from other bytes. Games do not link a Unicode library. */
#include "guard.h"

/* The length of the character at `bytes`, or 0. */
static size_t character_length(const uint8_t *bytes, size_t available)
{
    static const uint32_t smallest[] = {0, 1, 0x80, 0x800, 0x10000};
    const uint8_t lead = bytes[0];
    if (lead < 0x80) {
        return lead != 0;
    }
    const size_t length = lead >= 0xF0 ? 4 : lead >= 0xE0 ? 3 : 2;
    if (lead < 0xC0 || lead > 0xF4 || length > available) {
        return 0;
    }
    uint32_t code = lead & (0x7FU >> length);
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xC0) != 0x80) {
            return 0;
        }
        code = code << 6 | (bytes[i] & 0x3FU);
    }
    return code >= smallest[length] && larder_is_character(code) ? length : 0;
}

size_t larder_utf8_span(larder_name text)
{
    size_t span = 0;
    while (span < text.length) {
        const size_t length =
            character_length((const uint8_t *)text.text + span, text.length - span);
        if (length == 0) {
            break;
        }
        span += length;
    }
    return span;
}
