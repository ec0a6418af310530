/* Any bytes, as source code in each language: the scanner ends, and gives only sound literals. */
#include <stdlib.h>
#include <string.h>

#include "fuzz.h"
#include "packer/references/syntax/purpose.h"
#include "packer/references/text/holes.h"

typedef struct source {
    const char *text;
    size_t size;
} source;

static void check_text(const source *scanned, larder_name word)
{
    REQUIRE(word.length == 0 || (word.text >= scanned->text &&
                                 word.text + word.length <= scanned->text + scanned->size));
}

static void check_word(void *user, const source_word *word)
{
    check_text(user, word->text);
    check_text(user, word->callee);
    check_text(user, word->assigns);
}

static void check_literal(void *user, const literal *found)
{
    const source *scanned = user;
    const size_t length = strlen(found->text);
    REQUIRE(length > 0 && length <= LARDER_MAX_NAME);
    char *plain = without_constants(found->text);
    char *pattern = pattern_of(plain);
    for (const char *at = pattern; *at; at++) {
        REQUIRE((unsigned char)*at >= ' ' || strchr(HOLES, *at));
    }
    char *words = pattern_in_words(pattern);
    REQUIRE(is_pattern(pattern) || pattern_matches(pattern, words));
    free(words);
    free(pattern);
    free(plain);
    REQUIRE(found->line >= 1 && found->line <= scanned->size);
    check_text(scanned, found->callee);
    check_text(scanned, found->receiver);
    check_text(scanned, found->key);
    (void)purpose_of(found);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    for (language syntax = LANGUAGE_C; size > 0 && syntax <= LANGUAGE_JAVASCRIPT; syntax++) {
        source scanned = {(const char *)data, size};
        scan_literals(syntax, scanned.text, size,
                      (literal_visitor){check_literal, check_word, &scanned});
    }
    return 0;
}
