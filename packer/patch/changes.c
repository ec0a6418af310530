/* Comparing two catalogs. Both are sorted, so each comparison is one merge. */
#include "changes.h"

#include <string.h>

/* NULL, the end of a list, comes last. */
static int compare_next(const char *a, const char *b)
{
    return a == NULL ? 1 : b == NULL ? -1 : strcmp(a, b);
}

static const char *path_at(const compared_pack *side, uint32_t number)
{
    return number < side->file_count ? side->files[number].path : NULL;
}

static bool is_unchanged(const cli_versions *versions, const larder_file *before,
                         const larder_file *after)
{
    return cli_compare_contents(before, after) == 0 &&
           !(versions->lacks_loose && cli_is_loose(after)) &&
           (cli_is_kept(&versions->before, before) || !cli_is_kept(&versions->after, after));
}

static void compare_files(const cli_versions *versions, cli_changes *changes)
{
    const compared_pack *const older = &versions->before;
    const compared_pack *const newer = &versions->after;
    changes->files =
        cli_allocate((size_t)older->file_count + newer->file_count, sizeof *changes->files);
    for (uint32_t i = 0, j = 0; i < older->file_count || j < newer->file_count;) {
        const int order = compare_next(path_at(older, i), path_at(newer, j));
        const larder_file *const before = &older->files[i];
        const larder_file *const after = &newer->files[j];
        cli_change *const next = &changes->files[changes->file_count++];
        if (order < 0) {
            *next = (cli_change){CLI_REMOVED, before->path, before, NULL};
        } else if (order > 0) {
            *next = (cli_change){CLI_ADDED, after->path, NULL, after};
        } else if (!is_unchanged(versions, before, after)) {
            *next = (cli_change){CLI_CHANGED, after->path, before, after};
        } else {
            changes->file_count--;
        }
        i += order <= 0;
        j += order >= 0;
    }
}

static const larder_file *file_of(const cli_change *change)
{
    return change->after != NULL ? change->after : change->before;
}

static int by_content_then_path(const void *left, const void *right)
{
    const cli_change *const a = *(cli_change *const *)left;
    const cli_change *const b = *(cli_change *const *)right;
    const int order = cli_compare_contents(file_of(a), file_of(b));
    return order != 0 ? order : strcmp(a->path, b->path);
}

/* Empty files are all alike, so none is said to move. */
static cli_change **movable(const cli_changes *changes, cli_change_kind kind, size_t *count)
{
    cli_change **const list = cli_allocate(changes->file_count, sizeof(cli_change *));
    *count = 0;
    for (size_t i = 0; i < changes->file_count; i++) {
        if (changes->files[i].kind == kind && file_of(&changes->files[i])->size > 0) {
            list[(*count)++] = &changes->files[i];
        }
    }
    qsort(list, *count, sizeof(cli_change *), by_content_then_path);
    return list;
}

static void pair_moves(cli_changes *changes)
{
    size_t removed_count;
    size_t added_count;
    cli_change **const removed = movable(changes, CLI_REMOVED, &removed_count);
    cli_change **const added = movable(changes, CLI_ADDED, &added_count);
    for (size_t i = 0, j = 0; i < removed_count && j < added_count;) {
        const int order = cli_compare_contents(removed[i]->before, added[j]->after);
        if (order == 0) {
            removed[i]->kind = CLI_VACATED;
            added[j]->kind = CLI_MOVED;
            added[j]->before = removed[i]->before;
        }
        i += order <= 0;
        j += order >= 0;
    }
    free(removed);
    free(added);
}

static larder_alias pair_at(const compared_pack *side, larder_map map, uint32_t number)
{
    return number < side->pack->index.map_sizes[map] ? side->maps[map][number] : (larder_alias){0};
}

static void compare_maps(const cli_versions *versions, larder_map map, cli_changes *changes)
{
    size_t capacity = 0;
    for (uint32_t i = 0, j = 0;;) {
        const larder_alias before = pair_at(&versions->before, map, i);
        const larder_alias after = pair_at(&versions->after, map, j);
        if (before.name == NULL && after.name == NULL) {
            return;
        }
        const int order = compare_next(before.name, after.name);
        if (order != 0 || compare_next(before.target, after.target) != 0) {
            const size_t count = ++changes->pair_counts[map];
            changes->pairs[map] =
                cli_grow(changes->pairs[map], &capacity, count, sizeof(cli_pair_change));
            changes->pairs[map][count - 1] = (cli_pair_change){
                order <= 0 ? before.name : after.name, order <= 0 ? before.target : NULL,
                order >= 0 ? after.target : NULL};
        }
        i += order <= 0;
        j += order >= 0;
    }
}

static bool lists_differ(larder_strings a, larder_strings b)
{
    bool differ = a.count != b.count;
    for (size_t i = 0; i < a.count && !differ; i++) {
        differ = strcmp(a.items[i], b.items[i]) != 0;
    }
    return differ;
}

cli_changes cli_find_changes(const cli_versions *versions)
{
    const compared_pack *const before = &versions->before;
    const compared_pack *const after = &versions->after;
    cli_changes changes = {
        .search_paths = lists_differ(before->search_paths, after->search_paths),
        .resolutions = lists_differ(before->resolutions, after->resolutions),
        .ignore_case = before->pack->index.ignore_case != after->pack->index.ignore_case,
    };
    compare_files(versions, &changes);
    pair_moves(&changes);
    for (size_t i = 0; i < changes.file_count; i++) {
        changes.counts[changes.files[i].kind]++;
    }
    compare_maps(versions, LARDER_ALIASES, &changes);
    compare_maps(versions, LARDER_SPELLINGS, &changes);
    return changes;
}

void cli_release_changes(cli_changes *changes)
{
    free(changes->files);
    free(changes->pairs[LARDER_ALIASES]);
    free(changes->pairs[LARDER_SPELLINGS]);
}

const char *cli_change_name(cli_change_kind kind)
{
    static const char *const names[CLI_CHANGE_KINDS] = {"added", "changed", "removed", "moved",
                                                        "vacated"};
    return names[kind];
}

/* Takes `clause` over. */
static void add_clause(char **summary, char *clause)
{
    char *const longer =
        *summary != NULL ? cli_format("%s, %s", *summary, clause) : cli_copy(clause);
    free(*summary);
    free(clause);
    *summary = longer;
}

char *cli_summarise_changes(const cli_changes *changes)
{
    char *summary = NULL;
    for (cli_change_kind kind = CLI_ADDED; kind < CLI_VACATED; kind++) {
        if (changes->counts[kind] > 0) {
            add_clause(&summary, cli_format("%s %s", cli_count(changes->counts[kind], "file").text,
                                            cli_change_name(kind)));
        }
    }
    if (changes->pair_counts[LARDER_ALIASES] > 0) {
        add_clause(&summary, cli_copy("aliases changed"));
    }
    if (changes->search_paths || changes->resolutions || changes->ignore_case) {
        add_clause(&summary, cli_copy("rules changed"));
    }
    return summary != NULL ? summary : cli_copy("no differences");
}
