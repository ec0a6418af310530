/* Ranking files and folders by size. A folder is a run of the sorted files. */
#include "largest_parts.h"

#include <string.h>

enum { PERCENT_THAT_IS_NEARLY_ALL = 90 };

typedef struct size_ranking {
    const larder_file *files;
    const uint64_t *sizes;
    size_t count;
    size_t next;
    largest_parts *parts;
} size_ranking;

static void offer(largest_paths *list, const char *path, size_t length, uint64_t bytes)
{
    size_t place = list->count;
    while (place > 0 && list->items[place - 1].bytes < bytes) {
        place--;
    }
    if (place == MOST_LARGEST || bytes == 0) {
        return;
    }
    list->count += list->count < MOST_LARGEST;
    large_path *const item = &list->items[place];
    memmove(item + 1, item, (list->count - 1 - place) * sizeof *item);
    memcpy(item->path, path, length);
    item->path[length] = '\0';
    item->bytes = bytes;
}

/* Takes the files of the folder that is the first `length` bytes of `folder`, and gives their sum.
 */
static uint64_t rank_folder(size_ranking *self, const char *folder, size_t length)
{
    uint64_t total = 0;
    uint64_t largest_inside = 0;
    while (self->next < self->count && strncmp(self->files[self->next].path, folder, length) == 0) {
        const char *const path = self->files[self->next].path;
        const size_t end = length + strcspn(path + length, "/");
        if (path[end] == '/') {
            const uint64_t bytes = rank_folder(self, path, end + 1);
            largest_inside = bytes > largest_inside ? bytes : largest_inside;
            total += bytes;
        } else {
            offer(&self->parts->files, path, end, self->sizes[self->next]);
            total += self->sizes[self->next++];
        }
    }
    if (length > 0 && largest_inside * 100 < total * PERCENT_THAT_IS_NEARLY_ALL) {
        offer(&self->parts->folders, folder, length, total);
    }
    return total;
}

void largest_find(const larder_file *files, const uint64_t *sizes, size_t count,
                  largest_parts *parts)
{
    size_ranking self = {files, sizes, count, 0, parts};
    parts->files.count = parts->folders.count = 0;
    (void)rank_folder(&self, "", 0);
}
