/* A zip that Windows made has its names in the code page of the maker's country, and does not say
 * which. The format prescribes CP437, but any bytes pass for that. So it is believed only where it
 * gives words with a few accents, which names in GBK, Shift-JIS, Big5 or CP866 do not. */
#include "code_page.h"

#include "../mods/unicode_forms.h"

/* The Latin-1 letter that a byte from 0x80 up is in CP437, or 0. */
static uint8_t accented_letter(uint8_t byte)
{
    static const uint8_t letters[] = {0xC7, 0xFC, 0xE9, 0xE2, 0xE4, 0xE0, 0xE5, 0xE7, 0xEA, 0xEB,
                                      0xE8, 0xEF, 0xEE, 0xEC, 0xC4, 0xC5, 0xC9, 0xE6, 0xC6, 0xF4,
                                      0xF6, 0xF2, 0xFB, 0xF9, 0xFF, 0xD6, 0xDC, 0,    0,    0,
                                      0,    0,    0xE1, 0xED, 0xF3, 0xFA, 0xF1, 0xD1};
    if (byte == 0xE1) {
        return 0xDF; /* sharp s */
    }
    return byte - 0x80U < sizeof letters ? letters[byte - 0x80] : 0;
}

static bool is_ascii_letter(uint8_t byte)
{
    return larder_fold((char)byte) >= 'a' && larder_fold((char)byte) <= 'z';
}

/* In the two-byte encodings, a byte from 0x80 up takes the next one with it, if that is from 0x40
 * up. A word is Latin if it has as many letters outside such pairs as it has accents, or if it
 * ends in an accent that no such encoding would leave alone. */
static bool reads_as_cp437(larder_name name)
{
    const uint8_t *const bytes = (const uint8_t *)name.text;
    size_t plain = 0;
    size_t accents = 0;
    size_t run = 0;
    bool is_lead = false;
    for (size_t i = 0; i <= name.length; i++) {
        const uint8_t byte = i < name.length ? bytes[i] : 0;
        run = byte >= 0x80 ? run + 1 : 0;
        if (byte >= 0x80) {
            if (accented_letter(byte) == 0 || run > 2) {
                return false;
            }
            accents++;
            is_lead = !is_lead;
        } else if (is_ascii_letter(byte)) {
            plain += !is_lead;
            is_lead = false;
        } else if (is_lead ? byte == '\\' || (byte >= 0x40 && plain < 2) : plain < accents) {
            return false;
        } else {
            plain = accents = 0;
            is_lead = false;
        }
    }
    return true;
}

/* One Chinese or Korean letter in eight is UTF-8 by chance, for one from Latin to Arabic. This
 * seeks what no such letter has: a low second byte, a third byte, or an ASCII letter beside it. */
static bool shows_utf8(larder_name name)
{
    const uint8_t *const bytes = (const uint8_t *)name.text;
    for (size_t i = 0; i < name.length; i++) {
        if (bytes[i] >= 0x80 &&
            (bytes[i] <= 0xA0 || bytes[i] >= 0xE0 || (i > 0 && is_ascii_letter(bytes[i - 1])) ||
             (i + 1 < name.length && is_ascii_letter(bytes[i + 1])))) {
            return true;
        }
    }
    return false;
}

larder_code_page larder_zip_code_page(const larder_zip *zip)
{
    bool are_utf8 = true;
    bool are_cp437 = true;
    bool is_shown = false;
    larder_zip_entry entry;
    for (uint32_t at = 0; larder_zip_entry_at(zip, at, &entry); at = entry.next) {
        if (!entry.says_utf8 && !larder_name_is_ascii(entry.name)) {
            are_utf8 = are_utf8 && larder_is_utf8(entry.name);
            is_shown = is_shown || !entry.is_from_windows || shows_utf8(entry.name);
            are_cp437 = are_cp437 && reads_as_cp437(entry.name);
        }
    }
    if (are_utf8 && is_shown) {
        return LARDER_PAGE_UTF8;
    }
    return are_cp437 ? LARDER_PAGE_CP437 : LARDER_PAGE_UNKNOWN;
}

void larder_zip_decode_name(const larder_zip_entry *entry, larder_code_page page, larder_path *name)
{
    page = entry->says_utf8 ? LARDER_PAGE_UTF8 : page;
    size_t length = 0;
    bool is_lead = false;
    for (size_t i = 0; i < entry->name.length; i++) {
        uint8_t byte = (uint8_t)entry->name.text[i];
        if (page == LARDER_PAGE_CP437 && byte >= 0x80) {
            name->text[length++] = (char)0xC3;
            byte = (uint8_t)(accented_letter(byte) - 0x40);
        } else if (page == LARDER_PAGE_UNKNOWN) {
            const bool is_trail = is_lead;
            is_lead = !is_trail && byte >= 0x80;
            if (is_trail && (byte & 0xC0) == 0x80) {
                name->text[length++] = (char)0xFF; /* or it could pass for UTF-8 */
            }
            byte = is_trail && byte == '\\' ? 0xFF : byte; /* half a letter, and no separator */
        }
        name->text[length++] = (char)byte;
    }
    larder_path_cut(name, length);
}
