/* Finding files by their last parts, and by patterns. */
#include "guess.h"

#include <ctype.h>

#include "../syntax/language.h"
#include "../text/holes.h"
#include "../text/slices.h"

enum { LONGEST_BASE = 128, SHORTEST_FIXED_TEXT = 3 };

/* ---- The index ------------------------------------------------------------------------------- */

static void add_base(guesser *guess, larder_name stem, const char *extension, size_t file)
{
    larder_path key;
    if (larder_path_set(&key, stem) && larder_path_append(&key, larder_name_of(extension))) {
        table_add(&guess->by_base, key.text, file);
    }
}

/* Engines add these to a name themselves. */
static larder_name without_size_suffix(larder_name stem)
{
    for (size_t i = 0; size_suffixes[i] != NULL; i++) {
        if (text_has_extension(stem, size_suffixes[i])) {
            stem.length -= strlen(size_suffixes[i]);
        }
    }
    return stem;
}

static void add_bases(guesser *guess, const char *path, size_t file)
{
    static const char *const folder_modules[] = {"init.lua", "index.js", NULL};
    const size_t start = larder_base_start(larder_name_of(path));
    const char *base = path + start;
    table_add(&guess->by_base, base, file);
    for (const char *dot = strchr(base + (*base == '.'), '.'); dot; dot = strchr(dot + 1, '.')) {
        const larder_name stem = {base, (size_t)(dot - base)};
        add_base(guess, stem, "", file);
        if (without_size_suffix(stem).length < stem.length) {
            add_base(guess, without_size_suffix(stem), "", file);
            add_base(guess, without_size_suffix(stem), dot, file);
        }
    }
    if (is_compiled_script(base)) {
        add_base(guess, (larder_name){base, strlen(base) - 1}, "", file);
    } else if (start > 0 && text_is_any(larder_name_of(base), folder_modules)) {
        const larder_name folder = {path, start - 1};
        add_base(guess, larder_name_from(folder, larder_base_start(folder)), "", file);
    }
    table_insert(&guess->extensions, larder_extension(base));
    guess->has_underscores |= *base == '_';
}

static void add_folders(guesser *guess, const char *path)
{
    for (const char *end = strchr(path, '/'); end; path = end + 1, end = strchr(path, '/')) {
        table_row_for_n(&guess->folders, path, (size_t)(end - path));
    }
}

static letter_pairs pairs_in(const char *text)
{
    letter_pairs pairs = {0};
    for (const char *at = text; at[0] && at[1]; at++) {
        if (!is_hole(at[0]) && !is_hole(at[1])) {
            const unsigned bit = ((unsigned char)at[0] * 29U + (unsigned char)at[1]) % 128;
            pairs.bits[bit / 64] |= UINT64_C(1) << bit % 64;
        }
    }
    return pairs;
}

void guesser_add_subject(guesser *guess, const char *text, size_t file)
{
    char *folded = fold_name(text);
    const char *kept = cli_arena_copy(&guess->strings, folded, strlen(folded));
    LIST_ADD(guess->subjects, (subject){text, kept, file, pairs_in(kept)});
    free(folded);
}

static void add_file(guesser *guess, const finder *names, size_t file)
{
    const char *path = guess->assets->files.items[file].path;
    char *folded = fold_name(path);
    add_bases(guess, folded, file);
    add_folders(guess, folded);
    free(folded);

    guesser_add_subject(guess, path, file);
    text_list others = {0};
    if (names->resolutions.folders.rows.count > 1) {
        finder_names_of(names, file, &guess->strings, &others);
    }
    for (size_t i = 0; i < others.count; i++) {
        if (!text_has_extension(larder_name_of(path), others.items[i])) {
            guesser_add_subject(guess, others.items[i], file); /* less its resolution */
        }
    }
    free(others.items);
}

void guesser_open(guesser *guess, finder *names)
{
    *guess = (guesser){.assets = names->assets};
    for (size_t i = 0; i < guess->assets->files.count; i++) {
        add_file(guess, names, i);
    }
    for (size_t i = 0; i < names->aliases.rows.count; i++) {
        const char *alias = names->aliases.rows.items[i].key;
        const match_list *matches = finder_matches(names, alias, false);
        char *folded = fold_name(alias);
        for (size_t j = 0; j < matches->count; j++) {
            guesser_add_subject(guess, alias, matches->items[j].file);
            add_bases(guess, folded, matches->items[j].file);
        }
        free(folded);
    }
}

void guesser_close(guesser *guess)
{
    table_release(&guess->by_base);
    table_release(&guess->folders);
    table_release(&guess->extensions);
    free(guess->subjects.items);
    cli_arena_release(&guess->strings);
    free(guess->found.items);
    *guess = (guesser){0};
}

/* ---- By name --------------------------------------------------------------------------------- */

static bool add_files_called(guesser *guess, larder_name base, bool scripts_only)
{
    const table_row *row = table_find_n(&guess->by_base, base.text, base.length);
    for (size_t i = 0; row && i < row->numbers.count; i++) {
        const char *path = guess->assets->files.items[row->numbers.items[i]].path;
        if (!scripts_only || language_of(path) != LANGUAGE_NONE || is_compiled_script(path)) {
            LIST_ADD(guess->found, row->numbers.items[i]);
        }
    }
    return row != NULL;
}

/* Takes the longest name around the dot. */
static void add_name_around(guesser *guess, const char *text, const char *dot, bool is_binary)
{
    const char *first = dot;
    while (first > text && dot - first < LONGEST_BASE && !larder_is_separator(first[-1])) {
        first--;
    }
    for (size_t length = strspn(dot + 1, "abcdefghijklmnopqrstuvwxyz0123456789") + 1; length > 1;
         length--) {
        for (const char *start = first;
             start < dot && table_find_n(&guess->extensions, dot, length); start++) {
            const bool can_start = is_binary || start == text ||
                                   !(isalnum((unsigned char)start[-1]) || start[-1] == '_');
            if (can_start &&
                add_files_called(guess, (larder_name){start, (size_t)(dot - start) + length},
                                 false)) {
                return;
            }
        }
    }
}

static const number_list *search_text(guesser *guess, const char *text, bool is_binary)
{
    guess->found.count = 0;
    char *folded = fold_name(text);
    for (char *at = folded; *at; at++) {
        *at = larder_fold(*at); /* bytes that are not UTF-8 have kept it from being folded */
    }
    const char *base = folded + larder_base_start(larder_name_of(folded));
    const bool is_base = add_files_called(guess, larder_name_of(base), false);
    const char *last = larder_extension(base);
    if (*last && !table_find(&guess->extensions, last)) {
        add_files_called(guess, larder_name_of(last + 1), true); /* "app.views.menu" */
    }
    for (const char *dot = strchr(folded, '.'); dot; dot = strchr(dot + 1, '.')) {
        if (!is_base || dot < base) {
            add_name_around(guess, folded, dot, is_binary);
        }
    }
    free(folded);
    return &guess->found;
}

const number_list *guess_files(guesser *guess, const char *text)
{
    return search_text(guess, text, false);
}

const number_list *guess_files_in_bytes(guesser *guess, const char *bytes)
{
    return search_text(guess, bytes, true);
}

bool guess_has_tail(guesser *guess, const char *name)
{
    larder_path clean;
    if (!larder_path_clean(&clean, larder_name_of(name))) {
        return false;
    }
    const char *tail = clean.text;
    while (strncmp(tail, "../", 3) == 0) {
        tail += 3;
    }
    const number_list *files = guess_files(guess, name);
    for (size_t i = 0; i < files->count; i++) {
        const char *path = guess->assets->files.items[files->items[i]].path;
        /* What climbs out of the root may come back in through folders of any name. */
        if (pattern_matches(tail, path) || (tail != clean.text && pattern_matches(path, tail))) {
            return true;
        }
    }
    return false;
}

/* ---- By pattern ------------------------------------------------------------------------------ */

const number_list *guess_subjects(guesser *guess, const char *pattern)
{
    guess->found.count = 0;
    char *folded = fold_name(pattern);
    const letter_pairs needed = pairs_in(folded);
    for (size_t i = 0; i < guess->subjects.count; i++) {
        const subject *one = &guess->subjects.items[i];
        const uint64_t lacking =
            (needed.bits[0] & ~one->pairs.bits[0]) | (needed.bits[1] & ~one->pairs.bits[1]);
        if (lacking == 0 && pattern_matches(folded, one->folded)) {
            LIST_ADD(guess->found, i);
        }
    }
    free(folded);
    return &guess->found;
}

/* ---- Judging text ---------------------------------------------------------------------------- */

const char *guess_inside_root(const guesser *guess, const char *pattern)
{
    for (;;) {
        const size_t length = strcspn(pattern, "/" HOLES);
        if (pattern[length] != '/' ||
            find_folded(&guess->folders, (larder_name){pattern, length})) {
            return pattern;
        }
        pattern += length + 1;
    }
}

bool guess_is_folder(const guesser *guess, const char *text)
{
    larder_name name = larder_name_of(text);
    name.length -= name.length > 0 && text[name.length - 1] == '/';
    return find_folded(&guess->folders, larder_name_from(name, larder_base_start(name))) != NULL;
}

bool looks_like_asset(const guesser *guess, const char *text)
{
    static const char *const extensions[] = {".ccbi", ".fbx", ".dae", ".skel",
                                             ".xml",  ".csv", ".pu",  NULL};
    const char *base = text + larder_base_start(larder_name_of(text));
    const bool is_sentence = base == text && strchr(text, ' ') != strrchr(text, ' ');
    if (is_sentence || strpbrk(text, "%*?<>|\"{}$:,=;") ||
        strchr(guess->has_underscores ? ".-@ " : "._-@ ", *base) || larder_is_separator(*text) ||
        !has_fixed_extension(text)) {
        return false;
    }
    const bool is_in_game =
        find_folded(&guess->extensions, larder_name_of(larder_extension(text))) != NULL;
    return is_media_path(text) || format_is_known(text) || is_shader_path(text) ||
           text_has_any_extension(larder_name_of(text), extensions) ||
           (is_in_game && language_of(text) != LANGUAGE_C && !is_program_path(text));
}

bool is_vague(const char *pattern)
{
    const bool has_extension = has_fixed_extension(pattern);
    const char *end = has_extension ? larder_extension(pattern) : pattern + strlen(pattern);
    size_t fixed = 0;
    for (const char *at = pattern; at < end; at++) {
        fixed += !strchr(HOLES "/.", *at);
    }
    const bool has_folder =
        strspn(pattern, HOLES "/.") < larder_base_start(larder_name_of(pattern));
    const size_t enough = has_extension || has_folder ? 1 : SHORTEST_FIXED_TEXT;
    return fixed < enough && (strchr(pattern, *HOLE_TEXT) || (!has_extension && fixed == 0));
}
