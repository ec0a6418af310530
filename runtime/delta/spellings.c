/* A release's signature covers its spellings, so the list must not depend on the route to it. A
 * delta says which are gone. Another patch does not, so then those go that no path needs. */
#include "spellings.h"

#include <stdlib.h>

typedef struct listed_spelling {
    larder_alias pair;
    size_t order;
    bool is_needed;
} listed_spelling;

static int by_name_then_order(const void *left, const void *right)
{
    const listed_spelling *const a = left;
    const listed_spelling *const b = right;
    const int order = strcmp(a->pair.name, b->pair.name);
    return order != 0 ? order : (a->order > b->order) - (a->order < b->order);
}

static int by_target(const void *left, const void *right)
{
    return strcmp(((const listed_spelling *)left)->pair.target,
                  ((const listed_spelling *)right)->pair.target);
}

static int compare_part_with_target(const void *part, const void *item)
{
    return larder_name_compare(*(const larder_name *)part,
                               larder_name_of(((const listed_spelling *)item)->pair.target));
}

static size_t keep_latest(listed_spelling *list, size_t count)
{
    qsort(list, count, sizeof *list, by_name_then_order);
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        if (list[i].pair.target != NULL &&
            (i + 1 == count || strcmp(list[i].pair.name, list[i + 1].pair.name) != 0)) {
            list[kept++] = list[i];
        }
    }
    return kept;
}

static void mark_target(listed_spelling *list, size_t count, larder_name part)
{
    listed_spelling *found = bsearch(&part, list, count, sizeof *list, compare_part_with_target);
    while (found != NULL && found > list && by_target(found - 1, found) == 0) {
        found--;
    }
    for (; found != NULL && found < list + count && compare_part_with_target(&part, found) == 0;
         found++) {
        found->is_needed = true;
    }
}

static void mark_needed(const larder_patched *patched, listed_spelling *list, size_t count)
{
    qsort(list, count, sizeof *list, by_target);
    const larder_placed_file *const files = patched->files.data;
    for (uint32_t i = 0; i < larder_placed_file_count(&patched->files); i++) {
        const larder_name path = larder_name_of(files[i].file.path);
        for (size_t start = 0; start < path.length;) {
            const larder_name part = larder_part_at(path, start);
            mark_target(list, count, part);
            start += part.length + 1;
        }
    }
}

larder_status larder_settle_spellings(larder_patched *patched, larder_error *error)
{
    larder_buffer *const map = &patched->maps[LARDER_SPELLINGS];
    larder_alias *const pairs = map->data;
    size_t count = map->size / sizeof *pairs;
    if (count == 0) {
        return LARDER_OK;
    }
    listed_spelling *const list = larder_allocate(map->allocator, (uint64_t)count * sizeof *list);
    if (list == NULL) {
        return LARDER_OUT_OF_MEMORY(error, patched->newest->label);
    }
    for (size_t i = 0; i < count; i++) {
        list[i] = (listed_spelling){pairs[i], i, !patched->may_have_stale_spellings};
    }
    count = keep_latest(list, count);
    if (patched->may_have_stale_spellings) {
        mark_needed(patched, list, count);
    }
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        if (list[i].is_needed) {
            pairs[kept++] = list[i].pair;
        }
    }
    map->size = kept * sizeof *pairs;
    larder_release(map->allocator, list);
    return LARDER_OK;
}
