/* Listing files under their names, and looking names up in that list. */
#include "finder.h"

#include "../../../common/names.h"
#include "../../support/unicode.h"

static void add_folder(folder_list *list, const char *given)
{
    larder_path clean;
    if (larder_path_clean(&clean, larder_name_of(given)) &&
        table_insert(&list->folders, clean.text)) {
        char *folded = fold_name(clean.text);
        table_add(&list->by_folded, folded, list->folders.rows.count - 1);
        free(folded);
    }
}

static void add_folders(folder_list *list, larder_strings given)
{
    for (size_t i = 0; i < given.count; i++) {
        add_folder(list, given.items[i]);
    }
    add_folder(list, "");
}

/* ---- From a file to its names ---------------------------------------------------------------- */

/* A path, cut into a search path, a name's directory, a resolution and the name's base. */
typedef struct path_parts {
    const number_list *search_paths;
    const number_list *resolutions;
    const char *name;
} path_parts;

typedef void (*cut_fn)(void *user, const path_parts *parts);

/* The rules that are spelt like path[start, end), which is empty or ends in '/'. */
static const number_list *rules_at(const folder_list *list, const char *path, size_t start,
                                   size_t end)
{
    const table_row *row = find_folded(
        &list->by_folded, (larder_name){path + start, end > start ? end - start - 1 : 0});
    return row ? &row->numbers : NULL;
}

static size_t next_part(const char *path, size_t start)
{
    return start + strcspn(path + start, "/") + 1;
}

static void each_cut(const finder *names, const char *path, cut_fn visit, void *user)
{
    const size_t base = larder_base_start(larder_name_of(path));
    for (size_t end = 0; end <= base; end = next_part(path, end)) {
        const number_list *resolutions = rules_at(&names->resolutions, path, end, base);
        for (size_t start = 0; resolutions && start <= end; start = next_part(path, start)) {
            const number_list *search_paths = rules_at(&names->search_paths, path, 0, start);
            larder_path name;
            if (search_paths && larder_path_set(&name, (larder_name){path + start, end - start}) &&
                larder_path_append(&name, larder_name_of(path + base))) {
                visit(user, &(path_parts){search_paths, resolutions, name.text});
            }
        }
    }
}

typedef struct file_in_finder {
    finder *names;
    size_t file;
} file_in_finder;

static void file_under_name(void *user, const path_parts *parts)
{
    const file_in_finder *work = user;
    finder *names = work->names;
    for (size_t i = 0; i < parts->search_paths->count; i++) {
        for (size_t j = 0; j < parts->resolutions->count; j++) {
            table_add(&names->names, parts->name, names->entries.count);
            LIST_ADD(names->entries, (finder_match){.file = work->file,
                                                    .search_path = parts->search_paths->items[i],
                                                    .resolution = parts->resolutions->items[j]});
        }
    }
}

typedef struct name_collector {
    cli_arena *strings;
    text_list *list;
} name_collector;

static void keep_name(void *user, const path_parts *parts)
{
    const name_collector *work = user;
    LIST_ADD(*work->list, cli_arena_copy(work->strings, parts->name, strlen(parts->name)));
}

void finder_names_of(const finder *names, size_t file, cli_arena *strings, text_list *list)
{
    each_cut(names, names->assets->files.items[file].path, keep_name,
             &(name_collector){strings, list});
}

void finder_open(finder *names, const inventory *assets, const name_rules *rules)
{
    *names = (finder){.assets = assets, .rules = *rules};
    add_folders(&names->search_paths, rules->search_paths);
    add_folders(&names->resolutions, rules->resolutions);
    for (size_t i = 0; i < rules->alias_count; i++) {
        table_add(&names->aliases, rules->aliases[i].name, i);
    }
    for (size_t i = 0; i < assets->by_folded_path.rows.count; i++) {
        const table_row *row = &assets->by_folded_path.rows.items[i];
        for (size_t j = 0; j < row->numbers.count; j++) {
            each_cut(names, row->key, file_under_name,
                     &(file_in_finder){names, row->numbers.items[j]});
        }
    }
}

void finder_close(finder *names)
{
    table_release(&names->search_paths.folders);
    table_release(&names->search_paths.by_folded);
    table_release(&names->resolutions.folders);
    table_release(&names->resolutions.by_folded);
    table_release(&names->aliases);
    table_release(&names->names);
    free(names->entries.items);
    table_release(&names->asked[false]);
    table_release(&names->asked[true]);
    free(names->known.items);
    *names = (finder){0};
}

/* ---- From a name to its files ---------------------------------------------------------------- */

const char *finder_alias(const finder *names, const char *name)
{
    const table_row *row = table_find(&names->aliases, name);
    return row ? names->rules.aliases[row->numbers.items[row->numbers.count - 1]].target : NULL;
}

const char *unaliased(const finder *names, const char *name, bool is_full_path)
{
    const char *target = is_full_path ? NULL : finder_alias(names, name);
    return target ? target : name;
}

static name_difference compare_spellings(const char *asked, const char *real)
{
    if (strcmp(asked, real) == 0) {
        return SPELLED_EXACTLY;
    }
    char *left = cli_nfc(asked);
    char *right = cli_nfc(real);
    name_difference spelled = SPELLED_IN_OTHER_CASE;
    if (strcmp(left, right) == 0) {
        spelled = SPELLED_IN_OTHER_FORM;
    } else if (larder_name_equal_folded(larder_name_of(left), larder_name_of(right))) {
        spelled = SPELLED_IN_ASCII_CASE;
    }
    free(left);
    free(right);
    return spelled;
}

static bool candidate_of(const finder *names, const char *name, finder_match where,
                         larder_path *path)
{
    return larder_candidate_path(
        path, larder_name_of(folder_at(&names->search_paths, where.search_path)),
        larder_name_of(name), larder_name_of(folder_at(&names->resolutions, where.resolution)));
}

static void add_match(finder *names, const char *name, finder_match one)
{
    const inventory_file *file = &names->assets->files.items[one.file];
    larder_path candidate;
    if (file->asset.path && candidate_of(names, name, one, &candidate)) {
        one.spelled = compare_spellings(candidate.text, file->path);
        LIST_ADD(names->known, one);
    }
}

static const number_list *numbers_under(const table *in, const char *text)
{
    static const number_list none = {0};
    const table_row *row = find_folded(in, larder_name_of(text));
    return row ? &row->numbers : &none;
}

static void try_candidate(finder *names, const char *name, finder_match where)
{
    larder_path candidate;
    if (candidate_of(names, name, where, &candidate)) {
        const number_list *files = numbers_under(&names->assets->by_folded_path, candidate.text);
        for (size_t i = 0; i < files->count; i++) {
            where.file = files->items[i];
            add_match(names, name, where);
        }
    }
}

static size_t number_of_none(const folder_list *list)
{
    return (size_t)(table_find(&list->folders, "") - list->folders.rows.items);
}

static void add_matches(finder *names, const char *name, bool is_full_path)
{
    const char *target = is_full_path ? NULL : finder_alias(names, name);
    const larder_name sought = larder_name_of(target ? target : name);
    const bool is_elsewhere = !target && !is_full_path && larder_anchor_length(sought) > 0;
    larder_path clean;
    larder_path_cut(&clean, 0);
    if (is_elsewhere || !larder_can_name_file(sought) || !larder_path_descend(&clean, sought)) {
        return;
    }
    if (is_full_path) {
        try_candidate(names, clean.text,
                      (finder_match){.search_path = number_of_none(&names->search_paths),
                                     .resolution = number_of_none(&names->resolutions)});
    } else if (larder_climbs_out(larder_name_of_path(&clean))) {
        /* Its ".." eats the search path, so no cut of a path gives this name. */
        for (size_t i = 0; i < names->search_paths.folders.rows.count; i++) {
            for (size_t j = 0; j < names->resolutions.folders.rows.count; j++) {
                try_candidate(names, clean.text, (finder_match){.search_path = i, .resolution = j});
            }
        }
    } else {
        const number_list *entries = numbers_under(&names->names, clean.text);
        for (size_t i = 0; i < entries->count; i++) {
            add_match(names, clean.text, names->entries.items[entries->items[i]]);
        }
    }
}

const match_list *finder_matches(finder *names, const char *name, bool is_full_path)
{
    number_list *bounds = &table_row_for(&names->asked[is_full_path], name)->numbers;
    if (bounds->count == 0) {
        LIST_ADD(*bounds, names->known.count);
        add_matches(names, name, is_full_path);
        LIST_ADD(*bounds, names->known.count);
    }
    const size_t count = bounds->items[1] - bounds->items[0];
    names->found = (match_list){count > 0 ? names->known.items + bounds->items[0] : NULL, count, 0};
    return &names->found;
}

bool match_is_found(const finder *names, finder_match one)
{
    return one.spelled <=
           (names->rules.ignore_case ? SPELLED_IN_ASCII_CASE : SPELLED_IN_OTHER_FORM);
}

bool match_precedes(const finder *names, finder_match a, finder_match b)
{
    const inventory_file *files = names->assets->files.items;
    const size_t left[] = {a.spelled > SPELLED_IN_OTHER_FORM, files[a.file].depth, a.search_path,
                           a.resolution, a.spelled};
    const size_t right[] = {b.spelled > SPELLED_IN_OTHER_FORM, files[b.file].depth, b.search_path,
                            b.resolution, b.spelled};
    for (size_t i = 0; i < LARDER_COUNT(left); i++) {
        if (left[i] != right[i]) {
            return left[i] < right[i];
        }
    }
    return a.file < b.file;
}

static const finder_match *finder_best(const finder *names, const match_list *matches)
{
    const finder_match *best = NULL;
    for (size_t i = 0; i < matches->count; i++) {
        if (!best || match_precedes(names, matches->items[i], *best)) {
            best = &matches->items[i];
        }
    }
    return best;
}

size_t finder_winner(finder *names, const char *name, bool is_full_path)
{
    const finder_match *best = finder_best(names, finder_matches(names, name, is_full_path));
    return best && match_is_found(names, *best) ? best->file : NO_FILE;
}
