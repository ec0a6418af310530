/* Checking and respelling the values of an XML plist that are not strings. */
#include "scalars.h"

#include "../../common/compiler.h"
#include "../../common/names.h"

#include <inttypes.h>
#include <stdio.h>

static bool is_digit(char letter)
{
    return letter >= '0' && letter <= '9';
}

static bool is_letter(char letter)
{
    return larder_fold(letter) >= 'a' && larder_fold(letter) <= 'z';
}

/* Moves past a letter of either case, if the text starts with it. */
static bool take(larder_name *text, char letter)
{
    if (text->length == 0 || larder_fold(text->text[0]) != letter) {
        return false;
    }
    *text = larder_name_from(*text, 1);
    return true;
}

/* True for a minus. */
static bool take_sign(larder_name *text)
{
    return !take(text, '+') && take(text, '-');
}

static larder_name take_digits(larder_name *text)
{
    larder_name digits = {text->text, 0};
    while (digits.length < text->length && is_digit(text->text[digits.length])) {
        digits.length++;
    }
    *text = larder_name_from(*text, digits.length);
    return digits;
}

bool larder_read_digits(larder_name text, unsigned base, uint64_t *value)
{
    *value = 0;
    for (size_t i = 0; i < text.length; i++) {
        const char letter = larder_fold(text.text[i]);
        const unsigned digit = is_digit(letter)    ? (unsigned)(letter - '0')
                               : is_letter(letter) ? (unsigned)(letter - 'a' + 10)
                                                   : base;
        if (digit >= base || *value > (UINT64_MAX - digit) / base) {
            return false;
        }
        *value = *value * base + digit;
    }
    return text.length > 0;
}

/* Plain decimal, because libplist takes a leading zero for octal. */
bool larder_spell_integer(larder_name text, larder_buffer *out)
{
    const bool negative = take_sign(&text);
    larder_name hex = text;
    const bool is_hex = take(&hex, '0') && take(&hex, 'x');
    uint64_t value;
    if (!larder_read_digits(is_hex ? hex : text, is_hex ? 16 : 10, &value) ||
        (negative && value > (uint64_t)INT64_MAX + 1)) {
        return false;
    }
    char spelling[24];
    (void)snprintf(spelling, sizeof spelling, "%s%" PRIu64, negative ? "-" : "", value);
    larder_buffer_append_text(out, spelling);
    return true;
}

static bool spell_special_real(larder_name text, larder_buffer *out)
{
    static const char *const words[] = {"nan", "inf", "infinity"};
    for (size_t i = 0; i < LARDER_COUNT(words); i++) {
        if (larder_name_equal_folded(text, larder_name_of(words[i]))) {
            larder_buffer_append_text(out, words[i]);
            return true;
        }
    }
    return false;
}

/* 1.5 becomes 15e-1: without a decimal point, no locale can read it wrongly. */
bool larder_spell_real(larder_name text, larder_buffer *out)
{
    larder_buffer_append_text(out, take_sign(&text) ? "-" : "");
    if (spell_special_real(text, out)) {
        return true;
    }
    const larder_name whole = take_digits(&text);
    const larder_name fraction = take(&text, '.') ? take_digits(&text) : larder_name_of("");
    int64_t exponent = 0;
    if (take(&text, 'e')) {
        const bool negative = take_sign(&text);
        uint64_t digits;
        if (!larder_read_digits(take_digits(&text), 10, &digits) || digits > INT32_MAX) {
            return false;
        }
        exponent = negative ? -(int64_t)digits : (int64_t)digits;
    }
    char power[24];
    (void)snprintf(power, sizeof power, "e%" PRId64, exponent - (int64_t)fraction.length);
    larder_buffer_append(out, whole.text, whole.length);
    larder_buffer_append(out, fraction.text, fraction.length);
    larder_buffer_append_text(out, power);
    return text.length == 0 && whole.length + fraction.length > 0;
}

static uint64_t days_in(uint64_t year, uint64_t month)
{
    static const uint8_t days[] = {31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
    const bool is_leap = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
    return month == 2 && is_leap ? 29 : days[month - 1];
}

bool larder_spell_date(larder_name text, larder_buffer *out)
{
    static const struct {
        size_t digits;
        uint64_t least;
        uint64_t most;
        char end;
    } fields[] = {{4, 0, 9999, '-'}, {2, 1, 12, '-'}, {2, 1, 31, 't'},
                  {2, 0, 23, ':'},   {2, 0, 59, ':'}, {2, 0, 60, 'z'}};
    uint64_t values[LARDER_COUNT(fields)];
    for (size_t i = 0; i < LARDER_COUNT(fields); i++) {
        const larder_name digits = take_digits(&text);
        if (digits.length != fields[i].digits || !larder_read_digits(digits, 10, &values[i]) ||
            values[i] < fields[i].least || values[i] > fields[i].most ||
            !take(&text, fields[i].end)) {
            return false;
        }
        larder_buffer_append(out, digits.text, digits.length);
        larder_buffer_append(out, &"--T::Z"[i], 1);
    }
    return text.length == 0 && values[2] <= days_in(values[0], values[1]);
}

bool larder_spell_data(larder_name text, larder_buffer *out)
{
    size_t digits = 0;
    bool padded = false;
    for (size_t i = 0; i < text.length; i++) {
        const char letter = text.text[i];
        if (letter == '=') {
            padded = true;
        } else if (!larder_is_xml_space(letter)) {
            if (padded ||
                !(is_digit(letter) || is_letter(letter) || letter == '+' || letter == '/')) {
                return false;
            }
            larder_buffer_append(out, &letter, 1);
            digits++;
        }
    }
    /* libplist drops a last group that lacks its padding. */
    larder_buffer_append(out, "===", (4 - digits % 4) % 4);
    return digits % 4 != 1;
}

bool larder_spell_nothing(larder_name text, larder_buffer *out)
{
    (void)out;
    return text.length == 0;
}
