/* excluded-target: --exclude silences findings, but `pack` leaves those files out, and the game
 * will miss them. */
#include "findings.h"

void find_excluded_targets(check_result *check)
{
    table uses_by_path = {0};
    for (size_t i = 0; i < check->graph.uses.count; i++) {
        const use *one = &check->graph.uses.items[i];
        if (one->asked.reach == REACH_SURE && one->asked.target.on_miss != MISS_EXPECTED &&
            one->got.file != NO_FILE && check_file(check, one->got.file)->excluded) {
            table_add(&uses_by_path, check_file(check, one->got.file)->path, i);
        }
    }
    for (size_t i = 0; i < uses_by_path.rows.count; i++) {
        const table_row *target = &uses_by_path.rows.items[i];
        finding *found = finding_begin(check, CODE_EXCLUDED_TARGET, LEVEL_NOTE);
        for (size_t j = 0; j < target->numbers.count; j++) {
            finding_add_use(check, found, &check->graph.uses.items[target->numbers.items[j]]);
        }
        LIST_ADD(found->paths, check_text(check, "%s", target->key));
        found->message = check_text(
            check, "the game loads %s, which --exclude leaves out of a pack", target->key);
        found->advice = "Ship it. If it ships in another way, give --allow excluded-target.";
    }
    table_release(&uses_by_path);
}
