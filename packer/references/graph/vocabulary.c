/* Gathering the fragments of strings, and spelling names with them. */
#include "vocabulary.h"

#include "../text/holes.h"
#include "../text/slices.h"
#include "inventory.h"

/* With more, a large game's strings would spell anything. */
enum { MOST_FRAGMENTS = 3, LONGEST_PART = 255 };

void vocabulary_add(vocabulary *words, const char *text)
{
    char *folded = fold_name(text);
    const bool is_file_name = has_fixed_extension(folded) && !is_pattern(folded);
    for (const char *at = folded; *at; at += strspn(at, "/" HOLES)) {
        const larder_name part = {at, strcspn(at, "/" HOLES)};
        table_row_for_n(&words->fragments, part.text, text_before(part, '.').length);
        table_row_for_n(&words->fragments, part.text, part.length);
        if (!is_file_name) {
            table_row_for_n(&words->folders, part.text, part.length);
        }
        at += part.length;
    }
    free(folded);
}

static size_t stem_length(const char *name)
{
    const size_t base = larder_base_start(larder_name_of(name));
    return base + strcspn(name + base, ".");
}

void vocabulary_add_found(vocabulary *words, const char *name)
{
    char *folded = fold_name(name);
    table_row_for_n(&words->found, folded, stem_length(folded));
    free(folded);
}

void vocabulary_release(vocabulary *words)
{
    table_release(&words->found);
    table_release(&words->fragments);
    table_release(&words->folders);
}

bool vocabulary_has_folder(const vocabulary *words, larder_name folder)
{
    return find_folded(&words->folders, folder) != NULL;
}

static bool spells_part(const vocabulary *words, larder_name part)
{
    if (part.length > LONGEST_PART) {
        return true;
    }
    size_t fewest[LONGEST_PART + 1] = {0}; /* the fragments that it takes to get so far */
    for (size_t end = 1; end <= part.length; end++) {
        fewest[end] =
            strchr("0123456789_-. ", part.text[end - 1]) ? fewest[end - 1] : MOST_FRAGMENTS + 1;
        for (size_t start = 0; start < end; start++) {
            if (fewest[start] + 1 < fewest[end] &&
                table_find_n(&words->fragments, part.text + start, end - start)) {
                fewest[end] = fewest[start] + 1;
            }
        }
    }
    return fewest[part.length] <= MOST_FRAGMENTS;
}

bool vocabulary_spells(const vocabulary *words, const char *name)
{
    char *folded = fold_name(name);
    const size_t base = larder_base_start(larder_name_of(folded));
    const larder_name folders = {folded, base > 0 ? base - 1 : 0};
    const bool is_spelt =
        table_find_n(&words->found, folded, stem_length(folded)) ||
        (spells_part(words, text_before(larder_name_of(folded + base), '.')) &&
         spells_part(words, larder_name_from(folders, larder_base_start(folders))));
    free(folded);
    return is_spelt;
}
