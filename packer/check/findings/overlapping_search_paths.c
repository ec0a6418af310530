/* overlapping-search-paths: two search paths that give the same files two names, used or not. */
#include "../../../common/names.h"
#include "findings.h"

static bool is_variant_folder(const check_result *check, const char *folder)
{
    const text_list *variants = &check->devices.variants;
    return larder_rules_find((larder_strings){variants->items, variants->count}, folder) <
           variants->count;
}

/* Keyed on both search paths, the outer one first, with a line break between them. */
static void add_overlaps(check_result *check, const device *on, size_t file, table *pairs)
{
    const text_list *search_paths = &on->search_paths;
    const char *path = check_variant(check, file)->plain_path;
    if (shortest_name(on, file) == path || check_file(check, file)->excluded) {
        return;
    }
    text_list reaching = {0};
    for (size_t i = 0; i < search_paths->count; i++) {
        const char *name = path_inside(search_paths->items[i], path);
        /* Variants are there to give their files a second name. */
        if (name && !is_variant_folder(check, search_paths->items[i]) &&
            look_up(on, name, false).file == file) {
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

static void report(check_result *check, const table_row *pair)
{
    const size_t length = strcspn(pair->key, "\n");
    const char *outer = check_text(check, "%.*s", (int)length, pair->key);
    const char *inner = pair->key + length + 1;
    const size_t example = pair->numbers.items[0];
    const char *path = check_variant(check, example)->plain_path;

    finding *found = finding_begin(check, CODE_OVERLAPPING_SEARCH_PATHS, LEVEL_NOTE);
    finding_add_file(found, check_file(check, example)->path, NULL);
    for (size_t i = 0; i < pair->numbers.count; i++) {
        const char *other = check_variant(check, pair->numbers.items[i])->plain_path;
        LIST_ADD(found->paths, check_file(check, pair->numbers.items[i])->path);
        LIST_ADD(found->names, path_inside(inner, other));
        LIST_ADD(found->names, path_inside(outer, other));
    }
    text_list_sort(&found->paths);
    found->message = check_text(
        check, "searching both %s and %s gives two names to %s, such as \"%s\" and \"%s\"", inner,
        folder_in_words(outer), cli_count(found->paths.count, "file").text,
        path_inside(inner, path), path_inside(outer, path));
    found->advice = "Keep to one of the two forms; duplicate-key tells where both are used.";
}

void find_overlapping_search_paths(check_result *check)
{
    table pairs = {0};
    for (size_t next = 0; next < check->devices.all.count; next++) {
        const device *on = &check->devices.all.items[next];
        for (size_t i = 0; on->first_resolution == 0 && i < check->assets.files.count; i++) {
            add_overlaps(check, on, i, &pairs);
        }
    }
    for (size_t i = 0; i < pairs.rows.count; i++) {
        report(check, &pairs.rows.items[i]);
    }
    table_release(&pairs);
}
