/* Gathering a game's roots, walking from them, and saying what went unread on the way. */
#include "usage.h"

#include <larder/inspect.h>

#include "../../common/names.h"
#include "../references/graph/mentions.h"
#include "../references/graph/walk.h"
#include "../references/syntax/language.h"
#include "../references/text/holes.h"
#include "../references/text/slices.h"
#include "../support/message.h"
#include "../support/pattern.h"
#include "result.h"

/* ---- Mentions that should find something, and do not ----------------------------------------- */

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
    name_request asked = request_for_mention(&check->graph, said);
    asked.target.form = NAME_PATTERN;
    if (is_frame) {
        LIST_ADD(check->roots.frame_requests, asked);
    } else {
        add_use(&check->graph, first_device(&check->graph), &asked,
                (device_answer){in_other_case == NO_FILE ? ANSWER_MISSING : ANSWER_WRONG_CASE,
                                in_other_case, NULL});
    }
}

/* Built names that match nothing, or only in another case. */
static void judge_built_names(check_result *check)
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
    name_request asked =
        game_request(check_text(check, "%s", target.name.text), FROM_CODE, said->place);
    const larder_name top = text_before(larder_name_of(asked.target.name), '/');
    const bool may_be_native =
        top.text[top.length]
            ? !guess_is_folder(&check->graph.guess,
                               check_text(check, "%.*s", (int)top.length, top.text))
            : !most_are_scripts;
    asked.target.on_miss = may_be_native ? MISS_EXPECTED : MISS_FATAL;
    asked.module = said->text;
    add_use(&check->graph, first_device(&check->graph), &asked,
            (device_answer){ANSWER_MISSING, NO_FILE, NULL});
}

/* Lua modules. The miss is expected where the module may well be native. */
static void judge_modules(check_result *check)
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

/* ---- Files that need no name ----------------------------------------------------------------- */

static void add_entry_points(check_result *check)
{
    static const char *const names[] = {
        "main.lua",     "main.luac", "src/main.lua", "src/main.luac", "conf.lua",
        "config.json",  "main.js",   "main.jsc",     "game.js",       "index.html",
        "project.json", "game.json", "package.json"};
    for (size_t i = 0; i < LARDER_COUNT(names); i++) {
        const device_answer got = look_up(first_device(&check->graph), names[i], false);
        if (got.kind == ANSWER_FOUND) {
            name_request asked = game_request(names[i], FROM_OUTSIDE,
                                              asset_place(check_file(check, got.file)->path, 0));
            asked.reach = REACH_MAYBE;
            asked.target.on_miss = MISS_EXPECTED;
            LIST_ADD(check->roots.requests, asked);
        }
    }
}

static void add_opening(check_result *check, size_t file, const char *reason)
{
    const char *path = check_file(check, file)->path;
    name_request asked = game_request(path, FROM_OUTSIDE, asset_place(path, 0));
    asked.target.on_miss = MISS_EXPECTED;
    asked.reason = reason;
    LIST_ADD(check->roots.openings, (use){asked, .got.file = file});
}

/* Older projects keep their icons and launch images among the assets, and services their settings.
 */
static bool is_opened_by_others(const char *path)
{
    static const char *const names[] = {"Info.plist",
                                        "Icon" HOLE_TEXT ".png",
                                        "Default" HOLE_TEXT ".png",
                                        HOLE_TEXT ".icns",
                                        HOLE_TEXT ".storyboard",
                                        HOLE_TEXT ".xib",
                                        HOLE_TEXT ".xcprivacy",
                                        "favicon.ico",
                                        HOLE_TEXT ".webmanifest",
                                        "sdkbox_config.json",
                                        "google-services" HOLE_TEXT ".json",
                                        "GoogleService-Info.plist",
                                        "agconnect-services.json",
                                        "steam_appid.txt",
                                        "gamecontrollerdb.txt",
                                        "cacert.pem",
                                        "alsoft.ini",
                                        "imgui.ini"};
    const char *slash = strchr(path, '/');
    const bool is_near_top = !slash || !strchr(slash + 1, '/');
    for (size_t i = 0; i < LARDER_COUNT(names) && is_near_top; i++) {
        if (pattern_matches(names[i], slash ? slash + 1 : path)) {
            return true;
        }
    }
    return is_program_path(path);
}

/* Their terms oblige a game to ship these, wherever they lie. */
static bool is_legal_notice(const char *path)
{
    static const char *const starts[] = {"licens",    "licenc", "copying",
                                         "copyright", "notice", "ofl"};
    static const char *const endings[] = {"", ".txt", ".md", ".html", ".rtf", ".pdf", NULL};
    const char *base = path + larder_base_start(larder_name_of(path));
    for (size_t i = 0; i < LARDER_COUNT(starts); i++) {
        if (text_starts_folded(larder_name_of(base), starts[i])) {
            return text_is_any_folded(larder_name_of(larder_extension(base)), endings);
        }
    }
    return false;
}

/* No game loads these, so they are here to build it, whether or not --code names them. */
static bool is_for_the_build(const char *path)
{
    static const char *const names[] = {
        "CMakeLists.txt", "CMakePresets.json", "Makefile",   "meson.build",
        "vcpkg.json",     "conanfile.txt",     "Cargo.toml", NULL};
    static const char *const endings[] = {
        ".cmake", ".mk", ".gradle", ".sln", ".vcxproj", ".pbxproj", ".options", ".sh",    ".bat",
        ".py",    ".rs", ".go",     ".zig", ".cs",      ".java",    ".kt",      ".swift", NULL};
    const larder_name base = larder_name_of(path + larder_base_start(larder_name_of(path)));
    return language_of(path) == LANGUAGE_C || text_is_any_folded(base, names) ||
           text_has_any_extension(base, endings);
}

static void add_openings(check_result *check)
{
    const larder_strings globs = check->options->used;
    for (size_t i = 0; i < globs.count; i++) {
        const size_t before = check->roots.openings.count;
        for (size_t file = 0; file < check->assets.files.count; file++) {
            if (cli_glob_matches(globs.items[i], check_file(check, file)->path)) {
                add_opening(check, file, NULL);
            }
        }
        if (check->roots.openings.count == before) {
            cli_warning("--used '%s' matches nothing", globs.items[i]);
        }
    }
    for (size_t file = 0; file < check->assets.files.count; file++) {
        if (is_opened_by_others(check_file(check, file)->path)) {
            add_opening(check, file, "the system or a library, which open files of such names");
        } else if (is_legal_notice(check_file(check, file)->path)) {
            add_opening(check, file, "a licence, whose terms may oblige the game to ship it");
        }
    }
}

/* The game and the pack are built from these, though nothing need name them. */
static void keep_inputs(check_result *check)
{
    const char *aliases = check->options->input.rules.aliases;
    const char *path =
        aliases ? inventory_path_of(&check->assets, aliases, &check->graph.strings) : NULL;
    const size_t file = path ? inventory_find(&check->assets, path) : NO_FILE;
    if (file != NO_FILE) {
        check->graph.facts[file].usage = USAGE_CERTAIN;
    }
    for (size_t i = 0; i < check->code.own_files.count; i++) {
        check->graph.facts[check->code.own_files.items[i]].usage = USAGE_CERTAIN;
    }
    /* With code among the assets, the root is the whole project. */
    for (size_t i = 0; check->code.own_files.count > 0 && i < check->assets.files.count; i++) {
        if (is_for_the_build(check_file(check, i)->path)) {
            check->graph.facts[i].usage = USAGE_CERTAIN;
        }
    }
}

/* ---- What is known --------------------------------------------------------------------------- */

/* The code tells, if there is any. Other engines read some of these formats, but few games on them
 * have such files. */
static bool is_on_cocos(const check_result *check)
{
    bool has_own_format = check->options->input.rules.aliases != NULL;
    for (size_t i = 0; i < check->assets.files.count; i++) {
        const document_kind kind = check_file(check, i)->document.kind;
        has_own_format |= kind == DOCUMENT_SHEET || kind == DOCUMENT_ANIMATIONS ||
                          kind == DOCUMENT_ARMATURE || kind == DOCUMENT_SCENE;
    }
    return check->code.source_files > 0 ? check->code.uses_cocos : has_own_format;
}

static void find_doubt(check_result *check)
{
    text_list *unread = &check->summary.unread_files;
    const char *cause = NULL;
    for (size_t i = 0; i < check->code.unread.count; i++) {
        LIST_ADD(*unread, check->code.unread.items[i].file);
    }
    for (size_t i = 0; i < check->assets.files.count; i++) {
        if (check->graph.facts[i].unread) {
            cause = unread->count == 0 ? check->graph.facts[i].unread : cause;
            LIST_ADD(*unread, check_file(check, i)->path);
        }
    }
    if (unread->count > 0) {
        check->doubt = check_text(
            check, "%s%s%s%s%s could not be read", unread->items[0], cause ? " (" : "",
            cause ? cause : "", cause ? ")" : "",
            unread->count > 1
                ? check_text(check, " and %s", cli_count(unread->count - 1, "other file").text)
                : "");
    } else if (check->code.source_files == 0) {
        check->doubt = "the code was not read, and a trace shows only what was played";
    }
}

file_verdict verdict_of(const check_result *check, size_t file)
{
    const file_usage usage = check->graph.facts[file].usage;
    if (usage == USAGE_UNUSED) {
        return check->doubt ? VERDICT_NO_REFERENCE : VERDICT_UNUSED;
    }
    return usage == USAGE_PERHAPS ? VERDICT_PERHAPS_USED : VERDICT_USED;
}

const char *verdict_reason(const check_result *check, size_t file)
{
    switch (verdict_of(check, file)) {
    case VERDICT_UNUSED:
        return "nothing in the code or the assets leads to it";
    case VERDICT_NO_REFERENCE:
        return check->doubt;
    case VERDICT_PERHAPS_USED: {
        const name_request *asked =
            &check->graph.uses.items[check->graph.facts[file].best_use].asked;
        return asked->reason ? asked->reason : "a built name that differs from it in case";
    }
    default:
        return "";
    }
}

/* ---- The graph ------------------------------------------------------------------------------- */

static void add_alias(void *user, const larder_alias *alias)
{
    check_result *check = user;
    LIST_ADD(check->aliases, *alias);
}

static void warn_of_empty_variants(const check_result *check)
{
    const text_list *variants = &check->devices.variants;
    for (size_t variant = 0; variant < variants->count; variant++) {
        bool has_files = !*variants->items[variant];
        for (size_t i = 0; !has_files && i < check->assets.files.count; i++) {
            has_files = check_variant(check, i)->variant == variant;
        }
        if (!has_files) {
            cli_warning("--variants: no file is under %s; variants are paths from the root",
                        variants->items[variant]);
        }
    }
}

static larder_status open_graph(check_result *check, larder_error *error)
{
    larder_context *context = check->assets.input.context;
    larder_each_alias(context, add_alias, check);
    const name_rules rules = {larder_search_paths(context), larder_resolutions(context),
                              check->aliases.items, check->aliases.count,
                              larder_ignores_case(context)};
    const larder_status status =
        devices_open(&check->assets, &rules, check->options->variants, &check->devices, error);
    if (status == LARDER_OK) {
        warn_of_empty_variants(check);
        graph_open(&check->graph, &check->devices);
        graph_index(&check->graph);
    }
    return status;
}

larder_status find_usage(check_result *check, larder_error *error)
{
    const check_options *options = check->options;
    larder_status status = open_graph(check, error);
    if (status == LARDER_OK) {
        status = read_code(&(code_options){options->code, options->excludes}, &check->graph,
                           &check->roots, &check->code, error);
    }
    check->summary.source_files = check->code.source_files;
    for (size_t i = 0; i < options->traces.count && status == LARDER_OK; i++) {
        status = roots_add_trace(&check->roots, &check->graph, options->traces.items[i],
                                 &check->summary.traced_names, error);
    }
    if (status != LARDER_OK) {
        return status;
    }
    if (knows_game(check)) {
        add_entry_points(check);
        add_openings(check);
    }
    graph_walk(&check->graph, &check->roots, WALK_EVERY_FILE);
    judge_built_names(check);
    judge_modules(check);
    keep_inputs(check);
    check->is_on_cocos = is_on_cocos(check);
    find_doubt(check);
    return LARDER_OK;
}
