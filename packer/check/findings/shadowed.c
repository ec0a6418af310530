/* shadowed: a file that its name does not find, since an earlier search path or an alias wins. */
#include "../../../common/hash.h"
#include "findings.h"

typedef struct shadow_search {
    check_result *check;
    const device *on;
    table told; /* the hidden files, and the aliases, reported so far */
    size_t winner;
    number_list hidden;
} shadow_search;

/* Adds the file under each name that the search paths of this device may give it. */
static void add_names_of(const device *on, size_t file, table *files_by_name)
{
    const text_list *search_paths = &on->search_paths;
    for (size_t i = 0; i < search_paths->count; i++) {
        const char *name = path_inside(search_paths->items[i], on->set->files[file].plain_path);
        if (name) {
            table_add(files_by_name, name, file);
        }
    }
}

static bool have_same_content(const inventory_file *a, const inventory_file *b)
{
    return a->size == b->size && a->has_content && b->has_content &&
           larder_hash_equal(&a->content, &b->content);
}

static void find_hidden(shadow_search *search, const char *name)
{
    check_result *check = search->check;
    const match_list *matches = finder_matches(&check->devices.names, name, false);
    match_list here = {0};
    finder_match best = {.file = NO_FILE};
    for (size_t i = 0; i < matches->count; i++) {
        finder_match one = matches->items[i];
        if (one.spelled == SPELLED_EXACTLY && device_ranks(search->on, &one)) {
            LIST_ADD(here, one);
            best = best.file == NO_FILE || match_precedes(&check->devices.names, one, best) ? one
                                                                                            : best;
        }
    }
    search->winner = best.file;
    search->hidden.count = 0;
    for (size_t i = 0; i < here.count && !check_file(check, best.file)->excluded; i++) {
        const size_t file = here.items[i].file;
        if (here.items[i].search_path != best.search_path && !check_file(check, file)->excluded &&
            strcmp(check_variant(check, file)->family, check_variant(check, best.file)->family) !=
                0 &&
            !have_same_content(check_file(check, file), check_file(check, best.file)) &&
            table_insert(&search->told, check_text(check, "/%zu", file))) {
            LIST_ADD(search->hidden, file);
        }
    }
    free(here.items);
}

static finding *begin_shadow(check_result *check, const char *name, const number_list *hidden)
{
    finding *found = finding_begin(check, CODE_SHADOWED, LEVEL_NOTE);
    LIST_ADD(found->names, check_text(check, "%s", name));
    for (size_t i = 0; i < hidden->count; i++) {
        finding_add_file(found, check_file(check, hidden->items[i])->path, NULL);
        found->bytes += check_file(check, hidden->items[i])->size;
    }
    return found;
}

static void check_name(shadow_search *search, const char *name)
{
    check_result *check = search->check;
    find_hidden(search, name);
    if (search->hidden.count > 0) {
        const char *winner = check_file(check, search->winner)->path;
        finding *found = begin_shadow(check, name, &search->hidden);
        found->message = check_text(check, "\"%s\" finds %s and hides %s", name, winner,
                                    list_in_words(check, &found->paths, ""));
        found->advice =
            "Rename or delete one; or, if the game picks one of these folders, name them with "
            "--variants.";
        LIST_ADD(found->paths, winner);
    }
}

static void check_alias(shadow_search *search, const table_row *named, const char *target)
{
    check_result *check = search->check;
    const size_t winner = look_up(search->on, named->key, false).file;
    search->hidden.count = 0;
    for (size_t i = 0; i < named->numbers.count; i++) {
        const size_t file = named->numbers.items[i];
        if (winner == NO_FILE ||
            strcmp(check_variant(check, file)->family, check_variant(check, winner)->family) != 0) {
            LIST_ADD(search->hidden, file);
        }
    }
    if (search->hidden.count > 0 && table_insert(&search->told, named->key)) {
        finding *found = begin_shadow(check, named->key, &search->hidden);
        found->message = check_text(check, "the alias from \"%s\" to \"%s\" hides %s", named->key,
                                    target, list_in_words(check, &found->paths, ""));
        found->advice = "Leave the hidden file out of this build, or remove the alias.";
        if (winner != NO_FILE) {
            LIST_ADD(found->paths, check_file(check, winner)->path);
        }
    }
}

void find_shadows(check_result *check)
{
    shadow_search search = {.check = check};
    for (size_t next = 0; next < check->devices.all.count; next++) {
        search.on = &check->devices.all.items[next];
        table files_by_name = {0};
        for (size_t i = 0; search.on->first_resolution == 0 && i < check->assets.files.count; i++) {
            if (!check_file(check, i)->excluded) {
                add_names_of(search.on, i, &files_by_name);
            }
        }
        for (size_t i = 0; i < files_by_name.rows.count; i++) {
            const table_row *named = &files_by_name.rows.items[i];
            const char *target = finder_alias(&check->devices.names, named->key);
            if (target) {
                check_alias(&search, named, target);
            } else if (named->numbers.count > 1) {
                check_name(&search, named->key);
            }
        }
        table_release(&files_by_name);
    }
    table_release(&search.told);
    free(search.hidden.items);
}
