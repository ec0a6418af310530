/* The findings that are about files alone: unreadable, duplicate-content and unused. */
#include "../../../common/hash.h"
#include "../../../common/names.h"
#include "findings.h"

/* ---- unreadable ------------------------------------------------------------------------------ */

static void report_unreadable(survey *game, size_t number)
{
    const inventory_file *file = survey_file(game, number);
    const file_facts *facts = &game->facts[number];
    const bool is_reached = facts->reach == REACH_SURE;
    const bool is_error = file->is_lfs_pointer || (is_reached && !file->is_over_limit);
    finding *found = finding_begin(game, CODE_UNREADABLE, is_error ? LEVEL_ERROR : LEVEL_WARNING);
    found->message = survey_text(game, "%s cannot be read: %s", file->path, file->fault);
    found->advice = file->is_lfs_pointer
                        ? "Run `git lfs pull`."
                        : "Mend it or export it again; or, if the game reads it in "
                          "a way of its own, --exclude it.";
    found->bytes = file->size;
    LIST_ADD(found->paths, file->path);
    LIST_ADD(found->places, (finding_place){file->path, file->fault_line, true, "is at fault"});
    if (is_reached) {
        finding_place place = game->uses.items[facts->first_use].asked.place;
        place.note = "loads it";
        LIST_ADD(found->places, place);
    }
}

void find_unreadable_files(survey *game)
{
    for (size_t i = 0; i < game->assets->files.count; i++) {
        if (survey_file(game, i)->fault && !survey_file(game, i)->excluded) {
            report_unreadable(game, i);
        }
    }
}

/* ---- duplicate-content ----------------------------------------------------------------------- */

static void report_copies(survey *game, const number_list *copies)
{
    finding *found = finding_begin(game, CODE_DUPLICATE_CONTENT, LEVEL_WARNING);
    for (size_t i = 0; i < copies->count; i++) {
        finding_add_file(found, survey_file(game, copies->items[i])->path, NULL);
    }
    found->bytes = survey_file(game, copies->items[0])->size * (copies->count - 1);
    found->message =
        survey_text(game, "%s are identical, which wastes %s",
                    list_in_words(game, &found->paths, ""), cli_size(found->bytes).text);
    found->advice = "Keep one. A pack stores them once, but each is loaded and cached on its own.";
}

void find_duplicate_contents(survey *game)
{
    table by_content = {0};
    for (size_t i = 0; i < game->assets->files.count; i++) {
        const inventory_file *file = survey_file(game, i);
        if (file->has_content && file->size > 0 && !file->is_lfs_pointer) {
            char hex[LARDER_HASH_HEX_SIZE];
            larder_hash_hex(&file->content, hex);
            table_add(&by_content, hex, i);
        }
    }
    for (size_t i = 0; i < by_content.rows.count; i++) {
        if (by_content.rows.items[i].numbers.count > 1) {
            report_copies(game, &by_content.rows.items[i].numbers);
        }
    }
    table_release(&by_content);
}

/* ---- unused ---------------------------------------------------------------------------------- */

/* Without code or a trace, all that can be said is that no asset names a file. */
static bool is_used(const survey *game, size_t file)
{
    const check_summary *summary = &game->result->summary;
    const bool knows_game = summary->source_files > 0 || summary->traced_names > 0;
    const file_facts *facts = &game->facts[file];
    return knows_game ? facts->reach != REACH_NONE : facts->first_use != NO_USE;
}

/* The engine loads "a.pkm@alpha" with "a.pkm". */
static const char *owner_of(survey *game, size_t file)
{
    const char *family = game->facts[file].family;
    const char *suffix = strrchr(family, '@');
    return suffix && strcmp(suffix, "@alpha") == 0
               ? survey_text(game, "%.*s", (int)(suffix - family), family)
               : family;
}

static void report_unused(survey *game, const table_row *folder)
{
    finding *found = finding_begin(game, CODE_UNUSED, LEVEL_NOTE);
    for (size_t i = 0; i < folder->numbers.count; i++) {
        const inventory_file *file = survey_file(game, folder->numbers.items[i]);
        finding_add_file(found, file->path, NULL);
        found->bytes += file->size;
    }
    found->message = survey_text(game, "nothing seems to ask for %s in %s (%s)",
                                 cli_count(folder->numbers.count, "file").text,
                                 folder_in_words(folder->key), cli_size(found->bytes).text);
    found->advice = "Look before you delete: code may build these names at run time.";
}

void find_unused_files(survey *game)
{
    const size_t count = game->arguments->unused ? game->assets->files.count : 0;
    table used = {0};
    table by_folder = {0};
    for (size_t i = 0; i < count; i++) {
        if (is_used(game, i)) {
            table_insert(&used, game->facts[i].family);
        }
    }
    for (size_t i = 0; i < count; i++) {
        const inventory_file *file = survey_file(game, i);
        if (!file->excluded && !table_find(&used, owner_of(game, i))) {
            const size_t base = larder_base_start(larder_name_of(file->path));
            table_add(&by_folder, survey_text(game, "%.*s", (int)base, file->path), i);
        }
    }
    for (size_t i = 0; i < by_folder.rows.count; i++) {
        report_unused(game, &by_folder.rows.items[i]);
    }
    table_release(&used);
    table_release(&by_folder);
}
