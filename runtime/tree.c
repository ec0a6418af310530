/* A pack's paths seen as a tree. */
#include "tree.h"

#include "../common/hash.h"

larder_name larder_tree_path(const larder_index *index, uint32_t number)
{
    const larder_index_entry entry = larder_index_file_entry(index, number);
    return (larder_name){entry.head != NULL ? larder_entry_name(entry) : "", entry.length};
}

uint32_t larder_tree_seek(const larder_index *index, uint32_t first, larder_name bound)
{
    uint32_t end = index->file_count;
    while (first < end) {
        const uint32_t middle = first + (end - first) / 2;
        if (larder_name_compare(larder_tree_path(index, middle), bound) < 0) {
            first = middle + 1;
        } else {
            end = middle;
        }
    }
    return first;
}

void larder_tree_respell(const larder_index *index, larder_path *path)
{
    if (index->map_sizes[LARDER_SPELLINGS] == 0 ||
        larder_name_is_ascii(larder_name_of_path(path))) {
        return;
    }
    for (size_t start = 0; start < path->length;) {
        const larder_name part = larder_part_at(larder_name_of_path(path), start);
        const char *const spelling = larder_index_map_value(index, LARDER_SPELLINGS, part,
                                                            larder_hash64(part.text, part.length));
        size_t length = part.length;
        if (spelling != NULL && path->length - length + strlen(spelling) < sizeof path->text) {
            const size_t rest = path->length - start - part.length;
            length = strlen(spelling);
            memmove(path->text + start + length, part.text + part.length, rest);
            memcpy(path->text + start, spelling, length);
            larder_path_cut(path, start + length + rest);
        }
        start += length + 1;
    }
}

static char to_upper(char letter)
{
    return (char)(letter >= 'a' && letter <= 'z' ? letter - 'a' + 'A' : letter);
}

/* Capitals sort first, so this is the first spelling that starts with path[0..start). */
static void first_spelling(larder_path *path, size_t start)
{
    for (size_t i = start; i < path->length; i++) {
        path->text[i] = to_upper(path->text[i]);
    }
}

/* Moves on to the first spelling that sorts after `other`, with which it shares `shared` bytes when
 * case is folded. False if there is none. */
static bool next_spelling(larder_path *path, larder_name other, size_t shared)
{
    memcpy(path->text, other.text, shared);
    for (size_t at = shared < path->length ? shared + 1 : shared; at-- > 0;) {
        const int floor = at < other.length ? (unsigned char)other.text[at] : -1;
        const char upper = to_upper(path->text[at]);
        const char lower = larder_fold(upper);
        if ((unsigned char)lower > floor) {
            path->text[at] = (char)((unsigned char)upper > floor ? upper : lower);
            first_spelling(path, at + 1);
            return true;
        }
    }
    return false;
}

/* Leaps between two sorted lists, the paths and the spellings of `path`, until they meet. */
static bool find_folded(const larder_index *index, larder_path *path, bool as_prefix)
{
    first_spelling(path, 0);
    for (uint32_t number = 0;; number++) {
        number = larder_tree_seek(index, number, larder_name_of_path(path));
        if (number >= index->file_count) {
            return false;
        }
        const larder_name other = larder_tree_path(index, number);
        size_t shared = 0;
        while (shared < path->length && shared < other.length &&
               larder_fold(other.text[shared]) == larder_fold(path->text[shared])) {
            shared++;
        }
        if (shared == path->length && (as_prefix || shared == other.length)) {
            memcpy(path->text, other.text, shared);
            return true;
        }
        if (!next_spelling(path, other, shared)) {
            return false;
        }
    }
}

larder_index_entry larder_tree_find_file(const larder_index *index, larder_path *path,
                                         bool fold_case)
{
    larder_tree_respell(index, path);
    if (fold_case && !find_folded(index, path, false)) {
        return (larder_index_entry){NULL, 0};
    }
    return larder_index_find_file(index, larder_name_of_path(path));
}

bool larder_tree_find_directory(const larder_index *index, larder_path *path, bool fold_case)
{
    if (path->length == 0) {
        return true;
    }
    larder_tree_respell(index, path);
    if (!larder_path_end_directory(path)) {
        return false;
    }
    if (fold_case) {
        return find_folded(index, path, true);
    }
    const larder_name prefix = larder_name_of_path(path);
    return larder_name_starts_with(larder_tree_path(index, larder_tree_seek(index, 0, prefix)),
                                   prefix);
}
