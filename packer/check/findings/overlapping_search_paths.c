/* overlapping-search-paths: two search paths that give the same files two names, used or not. */
#include "findings.h"

/* Keyed on both search paths, the outer one first, with a line break between them. */
static void add_overlaps(survey *game, size_t file, table *pairs)
{
    const text_list *search_paths = &game->devices.items[game->device].search_paths;
    const char *path = game->facts[file].plain_path;
    if (shortest_name(game, file) == path || survey_file(game, file)->excluded) {
        return;
    }
    text_list reaching = {0};
    for (size_t i = 0; i < search_paths->count; i++) {
        const char *name = path_inside(search_paths->items[i], path);
        if (name && look_up(game, name, false).file == file) {
            LIST_ADD(reaching, search_paths->items[i]);
        }
    }
    text_list_sort(&reaching);
    for (size_t i = 0; i < reaching.count; i++) {
        for (size_t j = i + 1; j < reaching.count; j++) {
            char *key = cli_format("%s\n%s", reaching.items[i], reaching.items[j]);
            table_add(pairs, key, file);
            free(key);
        }
    }
    free(reaching.items);
}

static void report(survey *game, const table_row *pair)
{
    const size_t length = strcspn(pair->key, "\n");
    const char *outer = survey_text(game, "%.*s", (int)length, pair->key);
    const char *inner = pair->key + length + 1;
    const size_t example = pair->numbers.items[0];
    const char *path = game->facts[example].plain_path;

    finding *found = finding_begin(game, CODE_OVERLAPPING_SEARCH_PATHS, LEVEL_NOTE);
    finding_add_file(found, survey_file(game, example)->path, NULL);
    for (size_t i = 0; i < pair->numbers.count; i++) {
        const char *other = game->facts[pair->numbers.items[i]].plain_path;
        LIST_ADD(found->paths, survey_file(game, pair->numbers.items[i])->path);
        LIST_ADD(found->names, path_inside(inner, other));
        LIST_ADD(found->names, path_inside(outer, other));
    }
    text_list_sort(&found->paths);
    found->message = survey_text(
        game, "searching both %s and %s gives two names to %s, such as \"%s\" and \"%s\"", inner,
        folder_in_words(outer), cli_count(found->paths.count, "file").text,
        path_inside(inner, path), path_inside(outer, path));
    found->advice = "Keep to one of the two forms; duplicate-key tells where both are used.";
}

void find_overlapping_search_paths(survey *game)
{
    table pairs = {0};
    for (size_t next = 0; device_select_next_variant(game, &next);) {
        for (size_t i = 0; i < game->assets->files.count; i++) {
            add_overlaps(game, i, &pairs);
        }
    }
    for (size_t i = 0; i < pairs.rows.count; i++) {
        report(game, &pairs.rows.items[i]);
    }
    table_release(&pairs);
}
