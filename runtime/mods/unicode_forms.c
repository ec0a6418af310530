/* Composing and decomposing letters: Hangul by its arithmetic, and the rest by a table. */
#include "unicode_forms.h"

#include "../../common/compiler.h"
#include "compositions.h"

#include <stdlib.h>

enum {
    HANGUL_FIRST = 0xAC00,
    HANGUL_LEAD = 0x1100,
    HANGUL_VOWEL = 0x1161,
    HANGUL_TAIL = 0x11A7, /* stands for no tail */
    HANGUL_LEADS = 19,
    HANGUL_VOWELS = 21,
    HANGUL_TAILS = 28,
    HANGUL_COUNT = HANGUL_LEADS * HANGUL_VOWELS * HANGUL_TAILS
};

/* Moves past a character. Gives 0 for bytes that are none. */
static uint32_t take_code_point(larder_name text, size_t *at)
{
    static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    const uint8_t lead = (uint8_t)text.text[(*at)++];
    if (lead < 0xC0 || lead > 0xF4) {
        return lead < 0x80 ? lead : 0;
    }
    const size_t length = lead >= 0xF0 ? 4 : lead >= 0xE0 ? 3 : 2;
    uint32_t code = lead & (0x7FU >> length);
    for (size_t i = 1; i < length; i++) {
        if (*at == text.length || ((uint8_t)text.text[*at] & 0xC0) != 0x80) {
            return 0;
        }
        code = code << 6 | ((uint8_t)text.text[(*at)++] & 0x3FU);
    }
    return code >= smallest[length] && code <= 0x10FFFF && code >> 11 != 0xD800 >> 11 ? code : 0;
}

static void put_code_point(larder_path *result, uint32_t code)
{
    static const uint8_t leads[] = {0, 0, 0xC0, 0xE0, 0xF0};
    const size_t length = code < 0x80 ? 1 : code < 0x800 ? 2 : code < 0x10000 ? 3 : 4;
    char bytes[4];
    for (size_t i = length - 1; i > 0; i--, code >>= 6) {
        bytes[i] = (char)(0x80 | (code & 0x3F));
    }
    bytes[0] = (char)(leads[length] | code);
    (void)larder_path_append(result, (larder_name){bytes, length}); /* it grows threefold at most */
}

bool larder_is_utf8(larder_name text)
{
    for (size_t at = 0; at < text.length;) {
        if (take_code_point(text, &at) == 0) {
            return false;
        }
    }
    return true;
}

void larder_make_printable(larder_path *text)
{
    if (larder_is_utf8(larder_name_of_path(text))) {
        return;
    }
    for (size_t i = 0; i < text->length; i++) {
        if ((uint8_t)text->text[i] >= 0x80) {
            text->text[i] = '?';
        }
    }
}

/* 0 if the two make no letter. */
static uint32_t composed_letter(uint32_t base, uint32_t mark)
{
    if (base - HANGUL_LEAD < HANGUL_LEADS && mark - HANGUL_VOWEL < HANGUL_VOWELS) {
        return HANGUL_FIRST +
               ((base - HANGUL_LEAD) * HANGUL_VOWELS + mark - HANGUL_VOWEL) * HANGUL_TAILS;
    }
    if (base - HANGUL_FIRST < HANGUL_COUNT && (base - HANGUL_FIRST) % HANGUL_TAILS == 0 &&
        mark - (HANGUL_TAIL + 1) < HANGUL_TAILS - 1) {
        return base + mark - HANGUL_TAIL;
    }
    const bool may_be_mark = (mark >= 0x300 && mark <= 0x345) || (mark >= 0x653 && mark <= 0x655) ||
                             (mark >= 0x93C && mark <= 0xDDF) || mark == 0x102E || mark == 0x1B35 ||
                             mark == 0x3099 || mark == 0x309A;
    for (size_t i = 0; may_be_mark && i < LARDER_COUNT(larder_compositions); i++) {
        if (larder_compositions[i].base == base && larder_compositions[i].mark == mark) {
            return larder_compositions[i].letter;
        }
    }
    return 0;
}

void larder_compose(larder_name text, larder_path *result)
{
    uint32_t held = 0;
    for (size_t at = 0; at < text.length;) {
        const uint32_t code = take_code_point(text, &at);
        const uint32_t letter = composed_letter(held, code);
        if (letter == 0 && held != 0) {
            put_code_point(result, held);
        }
        held = letter != 0 ? letter : code;
    }
    if (held != 0) {
        put_code_point(result, held);
    }
}

static int compare_with_letter(const void *code, const void *composition)
{
    return (int)*(const uint32_t *)code - ((const larder_composition *)composition)->letter;
}

static void put_decomposed(larder_path *result, uint32_t code)
{
    const uint32_t syllable = code - HANGUL_FIRST;
    if (syllable < HANGUL_COUNT) {
        put_code_point(result, HANGUL_LEAD + syllable / HANGUL_TAILS / HANGUL_VOWELS);
        put_code_point(result, HANGUL_VOWEL + syllable / HANGUL_TAILS % HANGUL_VOWELS);
        if (syllable % HANGUL_TAILS != 0) {
            put_code_point(result, HANGUL_TAIL + syllable % HANGUL_TAILS);
        }
        return;
    }
    const larder_composition *const parts =
        bsearch(&code, larder_compositions, LARDER_COUNT(larder_compositions), sizeof *parts,
                compare_with_letter);
    if (parts != NULL) {
        put_decomposed(result, parts->base);
    }
    put_code_point(result, parts != NULL ? parts->mark : code);
}

void larder_decompose(larder_name text, larder_path *result)
{
    for (size_t at = 0; at < text.length;) {
        put_decomposed(result, take_code_point(text, &at));
    }
}
