/* Judging built names and modules, once every file and frame is known. */
#include "misses.h"

#include "../references/graph/mentions.h"
#include "../references/text/holes.h"
#include "../references/text/slices.h"

/* ---- Built names ----------------------------------------------------------------------------- */

static void judge_pattern(check_result *check, const mention *said, const char *pattern)
{
    const bool is_frame = said->kind == MENTION_FRAME;
    larder_path clean;
    if (is_vague(pattern) || strpbrk(said->text, "*") ||
        !(is_frame || looks_like_asset(&check->graph.guess, pattern)) ||
        !larder_path_clean(&clean, larder_name_of(pattern))) {
        return;
    }
    const char *sought = clean.text;
    while (strncmp(sought, "../", 3) == 0) {
        sought += 3;
    }
    const number_list *subjects = guess_subjects(&check->graph.guess, sought);
    size_t in_other_case = NO_FILE;
    for (size_t i = 0; i < subjects->count; i++) {
        const subject *one = &check->graph.guess.subjects.items[subjects->items[i]];
        if (pattern_matches(sought, one->text) && (!is_frame || one->file == NO_FILE)) {
            return;
        }
        in_other_case = in_other_case == NO_FILE ? one->file : in_other_case;
    }
    request asked = request_for_mention(&check->graph, said);
    asked.target.form = NAME_PATTERN;
    if (is_frame) {
        LIST_ADD(check->roots.frame_requests, asked);
    } else {
        add_use(&check->graph, first_device(&check->graph), &asked,
                (answer){in_other_case == NO_FILE ? ANSWER_MISSING : ANSWER_WRONG_CASE,
                         in_other_case, NULL});
    }
}

void judge_built_names(check_result *check)
{
    for (size_t i = 0; i < check->roots.mentions.count; i++) {
        const mention *said = &check->roots.mentions.items[i];
        if (said->kind == MENTION_BUILT_NAME || said->kind == MENTION_FRAME) {
            char *pattern = pattern_of(said->text);
            if (is_pattern(pattern)) {
                judge_pattern(check, said, pattern);
            }
            free(pattern);
        }
    }
}

/* ---- Modules --------------------------------------------------------------------------------- */

/* A game is taken to have no native modules if it has so many scripts for each that is lacking. */
enum { SCRIPTS_FOR_EACH_MISS = 3 };

static bool is_well_known(const char *module)
{
    static const char *const names[] = {
        "string",  "table", "math",  "io",    "os",    "debug",    "coroutine",
        "package", "utf8",  "bit",   "bit32", "ffi",   "jit",      "love",
        "socket",  "mime",  "ltn12", "ssl",   "https", "enet",     "cjson",
        "lfs",     "lpeg",  "zlib",  "pack",  "pb",    "lsqlite3", NULL};
    return text_is_any(text_before(larder_name_of(module), '.'), names);
}

static bool has_script(check_result *check, const char *module)
{
    const file_string string = {.text = module, .kind = STRING_MODULE};
    string_target target;
    for (size_t turn = 0; string_target_at("", &string, turn, &target); turn++) {
        if (look_up(first_device(&check->graph), target.name.text, false).kind != ANSWER_MISSING) {
            return true;
        }
    }
    /* package.path may lead to any folder. */
    for (size_t turn = 0; string_target_at("", &string, turn, &target); turn++) {
        if (guess_has_tail(&check->graph.guess, target.name.text)) {
            return true;
        }
    }
    return false;
}

static void add_miss(check_result *check, const mention *said, bool most_are_scripts)
{
    enum { AS_SOURCE = 1 };
    string_target target;
    if (!string_target_at("", &(file_string){.text = said->text, .kind = STRING_MODULE}, AS_SOURCE,
                          &target)) {
        return;
    }
    request asked = game_request(check_text(check, "%s", target.name.text), FROM_CODE, said->place);
    const larder_name top = text_before(larder_name_of(asked.target.name), '/');
    const bool may_be_native =
        top.text[top.length]
            ? !guess_is_folder(&check->graph.guess,
                               check_text(check, "%.*s", (int)top.length, top.text))
            : !most_are_scripts;
    asked.target.on_miss = may_be_native ? MISS_EXPECTED : MISS_FATAL;
    asked.module = said->text;
    add_use(&check->graph, first_device(&check->graph), &asked,
            (answer){ANSWER_MISSING, NO_FILE, NULL});
}

void judge_modules(check_result *check)
{
    if (!table_find(&check->graph.guess.extensions, ".lua") &&
        !table_find(&check->graph.guess.extensions, ".luac")) {
        return; /* the scripts ship some other way */
    }
    table modules = {0};
    for (size_t i = 0; i < check->roots.mentions.count; i++) {
        const mention *said = &check->roots.mentions.items[i];
        if (said->kind == MENTION_MODULE && !is_well_known(said->text)) {
            table_add(&modules, said->text, i);
        }
    }
    number_list lacking = {0};
    for (size_t i = 0; i < modules.rows.count; i++) {
        if (!has_script(check, modules.rows.items[i].key)) {
            LIST_ADD(lacking, i);
        }
    }
    const bool most_are_scripts =
        modules.rows.count - lacking.count >= SCRIPTS_FOR_EACH_MISS * lacking.count;
    for (size_t i = 0; i < lacking.count; i++) {
        const number_list *mentions = &modules.rows.items[lacking.items[i]].numbers;
        for (size_t j = 0; j < mentions->count; j++) {
            add_miss(check, &check->roots.mentions.items[mentions->items[j]], most_are_scripts);
        }
    }
    free(lacking.items);
    table_release(&modules);
}
