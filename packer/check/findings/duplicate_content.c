/* duplicate-content: one finding for each group of identical files. */
#include "../../../common/hash.h"
#include "findings.h"

static void report(survey *game, const number_list *copies)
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
            report(game, &by_content.rows.items[i].numbers);
        }
    }
    table_release(&by_content);
}
