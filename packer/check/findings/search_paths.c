/* What the rules do to names, used or not: shadowed and overlapping-search-paths. */
#include <larder/inspect.h>

#include "findings.h"

/* Selects the next device that has every resolution. The others add no search path. */
static bool select_next_variant(survey *game, size_t *next)
{
    while (*next < game->devices.count && game->devices.items[*next].first_resolution != 0) {
        ++*next;
    }
    if (*next == game->devices.count) {
        return false;
    }
    device_select(game, (*next)++);
    return true;
}

/* ---- shadowed -------------------------------------------------------------------------------- */

typedef struct shadow_search {
    survey *game;
    table told; /* the hidden files, and the aliases, reported so far */
    size_t winner;
    const char *winning_search_path;
    number_list hidden;
} shadow_search;

static void note_candidate(void *user, const larder_candidate *candidate)
{
    shadow_search *search = user;
    survey *game = search->game;
    const size_t file =
        candidate->asset ? inventory_find(game->assets, candidate->asset->path) : NO_FILE;
    if (file == NO_FILE || survey_file(game, file)->excluded) {
        return;
    }
    if (candidate->verdict == LARDER_WINS) {
        search->winner = file;
        search->winning_search_path = survey_text(game, "%s", candidate->search_path);
    } else if (search->winner != NO_FILE &&
               strcmp(candidate->search_path, search->winning_search_path) != 0 &&
               strcmp(game->facts[file].family, game->facts[search->winner].family) != 0 &&
               !have_same_content(survey_file(game, file), survey_file(game, search->winner)) &&
               table_insert(&search->told, survey_text(game, "/%zu", file))) {
        LIST_ADD(search->hidden, file);
    }
}

static finding *begin_shadow(survey *game, const char *name, const number_list *hidden)
{
    finding *found = finding_begin(game, CODE_SHADOWED, LEVEL_NOTE);
    LIST_ADD(found->names, survey_text(game, "%s", name));
    for (size_t i = 0; i < hidden->count; i++) {
        finding_add_file(found, survey_file(game, hidden->items[i])->path, NULL);
        found->bytes += survey_file(game, hidden->items[i])->size;
    }
    return found;
}

static void check_name(shadow_search *search, const char *name)
{
    survey *game = search->game;
    search->winner = NO_FILE;
    search->hidden.count = 0;
    (void)larder_each_candidate(game->context, name, note_candidate, search, NULL);
    if (search->hidden.count > 0) {
        const char *winner = survey_file(game, search->winner)->path;
        finding *found = begin_shadow(game, name, &search->hidden);
        found->message = survey_text(game, "\"%s\" finds %s and hides %s", name, winner,
                                     list_in_words(game, &found->paths, ""));
        found->advice = "Rename or delete one; or, if these folders are sizes, name them with "
                        "--variants.";
        LIST_ADD(found->paths, winner);
    }
}

static void check_alias(shadow_search *search, const table_row *named, const char *target)
{
    survey *game = search->game;
    const size_t winner = look_up(game, named->key, false).file;
    search->hidden.count = 0;
    for (size_t i = 0; i < named->numbers.count; i++) {
        const size_t file = named->numbers.items[i];
        if (winner == NO_FILE ||
            strcmp(game->facts[file].family, game->facts[winner].family) != 0) {
            LIST_ADD(search->hidden, file);
        }
    }
    if (search->hidden.count > 0 && table_insert(&search->told, named->key)) {
        finding *found = begin_shadow(game, named->key, &search->hidden);
        found->message = survey_text(game, "the alias from \"%s\" to \"%s\" hides %s", named->key,
                                     target, list_in_words(game, &found->paths, ""));
        found->advice = "Leave the hidden file out of this build, or remove the alias.";
        if (winner != NO_FILE) {
            LIST_ADD(found->paths, survey_file(game, winner)->path);
        }
    }
}

void find_shadows(survey *game)
{
    shadow_search search = {.game = game};
    for (size_t next = 0; select_next_variant(game, &next);) {
        table files_by_name = {0};
        for (size_t i = 0; i < game->assets->files.count; i++) {
            if (!survey_file(game, i)->excluded) {
                add_names_of(game, i, &files_by_name);
            }
        }
        for (size_t i = 0; i < files_by_name.rows.count; i++) {
            const table_row *named = &files_by_name.rows.items[i];
            const char *target = larder_alias_target(game->context, named->key);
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

/* ---- overlapping-search-paths ---------------------------------------------------------------- */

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

static void report_overlap(survey *game, const table_row *pair)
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
    for (size_t next = 0; select_next_variant(game, &next);) {
        for (size_t i = 0; i < game->assets->files.count; i++) {
            add_overlaps(game, i, &pairs);
        }
    }
    for (size_t i = 0; i < pairs.rows.count; i++) {
        report_overlap(game, &pairs.rows.items[i]);
    }
    table_release(&pairs);
}
