/* dangling-alias: an alias whose target finds no file on any device. */
#include "findings.h"

static void report(check_result *check, const larder_alias *alias, const table_row *uses,
                   const near_index *near)
{
    finding *found = finding_begin(check, CODE_DANGLING_ALIAS, LEVEL_WARNING);
    for (size_t i = 0; uses && i < uses->numbers.count; i++) {
        const use *one = &check->graph.uses.items[uses->numbers.items[i]];
        found->level = one->asked.reach == REACH_SURE ? LEVEL_ERROR : found->level;
        finding_add_use(check, found, one);
    }
    found->message =
        check_text(check, "the alias \"%s\" leads to \"%s\", which finds no file%s", alias->name,
                   alias->target, near_suggestion(near, check, alias->target));
    found->advice = "Add the file, or correct or remove the alias.";
    LIST_ADD(found->names, alias->name);
    LIST_ADD(found->paths, check_clean(check, "", alias->target));
    LIST_ADD(found->places, alias_place(check, "defines the alias"));
}

static bool dangles(check_result *check, const larder_alias *alias)
{
    const size_t length = strlen(alias->name);
    const bool is_for_folder = length == 0 || alias->name[length - 1] == '/';
    const answer_kind kind = look_up(first_device(&check->graph), alias->name, false).kind;
    return !is_for_folder && !table_find(&check->graph.bare_aliases, alias->name) &&
           !is_excluded(check, alias->target) &&
           (kind == ANSWER_MISSING || kind == ANSWER_WRONG_CASE);
}

void find_dangling_aliases(check_result *check)
{
    table uses_by_name = {0};
    for (size_t i = 0; check->aliases.count > 0 && i < check->graph.uses.count; i++) {
        const use *one = &check->graph.uses.items[i];
        if (one->got.kind != ANSWER_FOUND && one->asked.target.form != NAME_PATH) {
            table_add(&uses_by_name, one->asked.target.name, i);
        }
    }
    near_index near = {0};
    for (size_t i = 0; i < check->aliases.count; i++) {
        if (dangles(check, &check->aliases.items[i])) {
            near_want(&near, check->aliases.items[i].target);
        }
    }
    near_build(&near, check);
    for (size_t i = 0; i < check->aliases.count; i++) {
        const larder_alias *alias = &check->aliases.items[i];
        const table_row *uses = table_find(&uses_by_name, alias->name);
        const bool is_case_mismatch =
            uses && check->graph.uses.items[uses->numbers.items[0]].got.kind == ANSWER_WRONG_CASE;
        if (dangles(check, alias) && !is_case_mismatch) {
            report(check, alias, uses, &near);
        }
    }
    near_release(&near);
    table_release(&uses_by_name);
}
