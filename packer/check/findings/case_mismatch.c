/* case-mismatch: a file that is asked for in another case, which only some disks forgive. */
#include "findings.h"

static bool is_mismatch(answer_kind kind)
{
    return kind == ANSWER_WRONG_CASE || kind == ANSWER_IGNORED_CASE;
}

static finding_level level_of(const use *one)
{
    if (one->got.kind == ANSWER_IGNORED_CASE) {
        return LEVEL_NOTE;
    }
    return one->asked.reach == REACH_SURE ? LEVEL_ERROR : LEVEL_WARNING;
}

static void report(check_result *check, const number_list *uses)
{
    const use *worst = &check->graph.uses.items[uses->items[0]];
    for (size_t i = 1; i < uses->count; i++) {
        const use *one = &check->graph.uses.items[uses->items[i]];
        worst = level_of(one) < level_of(worst) ? one : worst;
    }
    finding *found = finding_begin(check, CODE_CASE_MISMATCH, level_of(worst));
    finding_add_use(check, found, worst);
    for (size_t i = 0; i < uses->count; i++) {
        const use *one = &check->graph.uses.items[uses->items[i]];
        finding_add_use(check, found, one);
        LIST_ADD(found->paths, check_file(check, one->got.file)->path);
    }
    const name_request *asked = &worst->asked;
    const char *target =
        unaliased(&check->devices.names, asked->target.name, asked->target.form == NAME_PATH);
    found->message =
        check_text(check, "\"%s\" differs in case from the file %s, %s", target,
                   check_file(check, worst->got.file)->path,
                   found->level == LEVEL_NOTE ? "and is found only because case is ignored"
                                              : "so it works on Windows and fails on phones");
    found->advice = target == asked->target.name
                        ? "Spell the name as the file is spelt, or rename the file."
                        : "Correct the alias's target, or rename the file.";
}

void find_case_mismatches(check_result *check)
{
    table by_family = {0};
    for (size_t i = 0; i < check->graph.uses.count; i++) {
        const device_answer *got = &check->graph.uses.items[i].got;
        if (is_mismatch(got->kind) && !check_file(check, got->file)->excluded) {
            table_add(&by_family, check_variant(check, got->file)->family, i);
        }
    }
    for (size_t i = 0; i < by_family.rows.count; i++) {
        report(check, &by_family.rows.items[i].numbers);
    }
    table_release(&by_family);
}
