/* Searching an index and its changes as one. */
#include "catalog.h"

#include "../../common/hash.h"

static const larder_listed unlisted = {NULL, {NULL, 0}};

bool larder_listed_record(larder_listed file, larder_file *record)
{
    return file.entry.head != NULL &&
           larder_index_file(file.index,
                             larder_get32(file.entry.head + ENTRY_FILE) & ENTRY_FILE_MASK, record);
}

/* ---- Ignoring case, in a few binary searches ------------------------------------------------- */

/* Gives the first text that is not before `bound` and was not given before, if there is one. */
typedef bool (*leap_fn)(void *texts, larder_name bound, larder_name *text);

static char to_upper(char letter)
{
    return (char)(letter >= 'a' && letter <= 'z' ? letter - 'a' + 'A' : letter);
}

/* Capitals sort first, so this is the first spelling that starts with path[0..start). */
static void first_case(larder_path *path, size_t start)
{
    for (size_t i = start; i < path->length; i++) {
        path->text[i] = to_upper(path->text[i]);
    }
}

/* Moves on to the first spelling that sorts after `other`, with which it shares `shared` bytes when
 * case is folded. False if there is none. */
static bool next_case(larder_path *path, larder_name other, size_t shared)
{
    memcpy(path->text, other.text, shared);
    for (size_t at = shared < path->length ? shared + 1 : shared; at-- > 0;) {
        const int floor = at < other.length ? (unsigned char)other.text[at] : -1;
        const char upper = to_upper(path->text[at]);
        const char lower = larder_fold(upper);
        if ((unsigned char)lower > floor) {
            path->text[at] = (char)((unsigned char)upper > floor ? upper : lower);
            first_case(path, at + 1);
            return true;
        }
    }
    return false;
}

/* Rewrites `path` as the first text that equals it, or starts with it, when case is ignored. If
 * there is none, its case is left at random. */
static bool find_folded(leap_fn leap, void *texts, larder_path *path, bool as_prefix)
{
    first_case(path, 0);
    larder_name other;
    while (leap(texts, larder_name_of_path(path), &other)) {
        size_t shared = 0;
        while (shared < path->length && shared < other.length &&
               larder_fold(other.text[shared]) == larder_fold(path->text[shared])) {
            shared++;
        }
        if (shared == path->length && (as_prefix || shared == other.length)) {
            memcpy(path->text, other.text, shared);
            return true;
        }
        if (!next_case(path, other, shared)) {
            break;
        }
    }
    return false;
}

/* ---- Texts in byte order: an index's paths, or the names in one of its maps -------------------
 */

typedef struct sorted_texts {
    const larder_index *index;
    bool are_paths;
    larder_map map; /* otherwise */
    uint32_t next;
} sorted_texts;

static uint32_t text_count(const sorted_texts *texts)
{
    if (texts->index == NULL) {
        return 0;
    }
    return texts->are_paths ? texts->index->file_count : texts->index->map_sizes[texts->map];
}

/* Empty for a damaged record. */
static larder_name sorted_text(const sorted_texts *texts, uint32_t number)
{
    if (texts->are_paths) {
        const larder_index_entry entry = larder_index_file_entry(texts->index, number);
        return (larder_name){entry.head != NULL ? larder_entry_name(entry) : "", entry.length};
    }
    larder_alias pair;
    return larder_name_of(larder_index_pair(texts->index, texts->map, number, &pair) ? pair.name
                                                                                     : "");
}

static uint32_t first_text_from(const sorted_texts *texts, larder_name bound)
{
    uint32_t first = texts->next;
    uint32_t end = text_count(texts);
    while (first < end) {
        const uint32_t middle = first + (end - first) / 2;
        if (larder_name_compare(sorted_text(texts, middle), bound) < 0) {
            first = middle + 1;
        } else {
            end = middle;
        }
    }
    return first;
}

static bool leap_in_map(void *user, larder_name bound, larder_name *text)
{
    sorted_texts *const texts = user;
    texts->next = first_text_from(texts, bound);
    if (texts->next >= text_count(texts)) {
        return false;
    }
    *text = sorted_text(texts, texts->next++);
    return true;
}

/* ---- Cursors --------------------------------------------------------------------------------- */

static larder_listed sound_file_from(const larder_index *index, uint32_t *number)
{
    for (; index != NULL && *number < index->file_count; ++*number) {
        const larder_index_entry entry = larder_index_file_entry(index, *number);
        if (entry.head != NULL) {
            return (larder_listed){index, entry};
        }
    }
    return unlisted;
}

larder_listed larder_cursor_next(larder_cursor *cursor)
{
    larder_listed file;
    do {
        const larder_listed kept = sound_file_from(cursor->catalog.index, &cursor->in_index);
        const larder_listed changed = sound_file_from(cursor->catalog.changes, &cursor->in_changes);
        const int order =
            kept.index != NULL && changed.index != NULL
                ? larder_name_compare(larder_listed_path(kept), larder_listed_path(changed))
                : (changed.index != NULL) - (kept.index != NULL);
        cursor->in_index += kept.index != NULL && order <= 0;
        cursor->in_changes += changed.index != NULL && order >= 0;
        file = order < 0 ? kept : changed;
    } while (larder_entry_has(file.entry, LARDER_FILE_REMOVED));
    return file;
}

void larder_cursor_seek(larder_cursor *cursor, larder_name bound)
{
    sorted_texts paths = {.index = cursor->catalog.index, .are_paths = true};
    paths.next = cursor->in_index;
    cursor->in_index = first_text_from(&paths, bound);
    paths.index = cursor->catalog.changes;
    paths.next = cursor->in_changes;
    cursor->in_changes = first_text_from(&paths, bound);
}

static bool leap_in_paths(void *cursor, larder_name bound, larder_name *path)
{
    larder_cursor_seek(cursor, bound);
    const larder_listed file = larder_cursor_next(cursor);
    if (file.entry.head != NULL) {
        *path = larder_listed_path(file);
    }
    return file.entry.head != NULL;
}

/* ---- Aliases and spellings ------------------------------------------------------------------- */

const char *larder_catalog_value(const larder_catalog *catalog, larder_map map, larder_name name,
                                 uint64_t hash)
{
    if (catalog->changes != NULL && catalog->changes->map_sizes[map] > 0) {
        const larder_index_entry entry = larder_index_probe(catalog->changes, name, hash);
        if (larder_entry_has(entry, larder_map_flag(map))) {
            return larder_entry_value(catalog->changes, entry, map);
        }
    }
    return catalog->index->map_sizes[map] > 0
               ? larder_entry_value(catalog->index, larder_index_probe(catalog->index, name, hash),
                                    map)
               : NULL;
}

static const char *value_of(const larder_catalog *catalog, larder_map map, larder_name name)
{
    return larder_catalog_value(catalog, map, name, larder_hash64(name.text, name.length));
}

bool larder_catalog_next_alias(const larder_catalog *catalog, size_t *position, larder_alias *alias)
{
    while (*position < larder_catalog_pair_count(catalog, LARDER_ALIASES)) {
        const size_t own_count = catalog->index->map_sizes[LARDER_ALIASES];
        const bool is_own = *position < own_count;
        const uint32_t number = (uint32_t)((*position)++ - (is_own ? 0 : own_count));
        if (larder_index_pair(is_own ? catalog->index : catalog->changes, LARDER_ALIASES, number,
                              alias) &&
            alias->target != NULL &&
            alias->target == value_of(catalog, LARDER_ALIASES, larder_name_of(alias->name))) {
            return true;
        }
    }
    return false;
}

static bool index_has_alias_under(const larder_index *index, larder_name prefix)
{
    sorted_texts names = {.index = index, .map = LARDER_ALIASES};
    larder_name first;
    return leap_in_map(&names, prefix, &first) && larder_name_starts_with(first, prefix);
}

bool larder_catalog_has_alias_under(const larder_catalog *catalog, larder_name prefix)
{
    return index_has_alias_under(catalog->index, prefix) ||
           index_has_alias_under(catalog->changes, prefix);
}

static LARDER_NOINLINE const char *packed_form_folded(const larder_catalog *catalog,
                                                      larder_name part)
{
    sorted_texts own = {.index = catalog->index, .map = LARDER_SPELLINGS};
    sorted_texts added = {.index = catalog->changes, .map = LARDER_SPELLINGS};
    larder_path cased;
    return larder_path_set(&cased, part) && (find_folded(leap_in_map, &own, &cased, false) ||
                                             find_folded(leap_in_map, &added, &cased, false))
               ? value_of(catalog, LARDER_SPELLINGS, larder_name_of_path(&cased))
               : NULL;
}

void larder_catalog_respell(const larder_catalog *catalog, larder_path *path, bool fold_case)
{
    if (larder_catalog_pair_count(catalog, LARDER_SPELLINGS) == 0 ||
        larder_name_is_ascii(larder_name_of_path(path))) {
        return;
    }
    for (size_t start = 0; start < path->length;) {
        const larder_name part = larder_part_at(larder_name_of_path(path), start);
        const char *form = value_of(catalog, LARDER_SPELLINGS, part);
        if (form == NULL && fold_case) {
            form = packed_form_folded(catalog, part);
        }
        size_t length = part.length;
        if (form != NULL && path->length - length + strlen(form) < sizeof path->text) {
            const size_t rest = path->length - start - part.length;
            length = strlen(form);
            memmove(path->text + start + length, part.text + part.length, rest);
            memcpy(path->text + start, form, length);
            larder_path_cut(path, start + length + rest);
        }
        start += length + 1;
    }
}

/* ---- Finding --------------------------------------------------------------------------------- */

static larder_listed file_in(const larder_index *index, larder_name path, uint64_t hash)
{
    const larder_listed file = {index, larder_index_probe(index, path, hash)};
    return larder_entry_has(file.entry, ENTRY_IS_FILE) ? file : unlisted;
}

larder_listed larder_catalog_file(const larder_catalog *catalog, larder_name path, uint64_t hash)
{
    const larder_listed changed =
        catalog->changes != NULL ? file_in(catalog->changes, path, hash) : unlisted;
    if (changed.entry.head == NULL) {
        return file_in(catalog->index, path, hash);
    }
    return larder_entry_has(changed.entry, LARDER_FILE_REMOVED) ? unlisted : changed;
}

larder_listed larder_catalog_find(const larder_catalog *catalog, larder_path *path, bool fold_case)
{
    larder_catalog_respell(catalog, path, fold_case);
    larder_cursor cursor = {.catalog = *catalog};
    if (fold_case && !find_folded(leap_in_paths, &cursor, path, false)) {
        return unlisted;
    }
    return larder_catalog_file(catalog, larder_name_of_path(path),
                               larder_hash64(path->text, path->length));
}

bool larder_catalog_find_directory(const larder_catalog *catalog, larder_path *path, bool fold_case)
{
    if (path->length == 0) {
        return true;
    }
    larder_catalog_respell(catalog, path, fold_case);
    if (!larder_path_end_directory(path)) {
        return false;
    }
    larder_cursor cursor = {.catalog = *catalog};
    if (fold_case) {
        return find_folded(leap_in_paths, &cursor, path, true);
    }
    larder_name first;
    return leap_in_paths(&cursor, larder_name_of_path(path), &first) &&
           larder_name_starts_with(first, larder_name_of_path(path));
}
