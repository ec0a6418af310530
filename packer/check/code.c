/* Turning the literals under --code into requests. A literal is sure to be loaded only if nothing
 * around it suggests a sprite frame, a fragment, a message or a file to be written. */
#include "../../common/names.h"
#include "../../common/platform/platform.h"
#include "../message.h"
#include "../pattern.h"
#include "findings/findings.h"
#include "formats/image.h"
#include "literals.h"
#include "text_file.h"

enum { SHORTEST_PIECE = 3 };

typedef struct code_reader {
    survey *game;
    table seen;    /* the identities of the files and folders read, so that links cannot loop */
    table folders; /* literals that may name a folder */
    const char *path;
    language syntax;
} code_reader;

/* ---- Judging a literal ----------------------------------------------------------------------- */

static bool contains_folded(larder_name text, const char *word)
{
    const larder_name sought = larder_name_of(word);
    for (size_t at = 0; at + sought.length <= text.length; at++) {
        if (larder_name_equal_folded((larder_name){text.text + at, sought.length}, sought)) {
            return true;
        }
    }
    return false;
}

typedef enum purpose {
    PURPOSE_LOAD,
    PURPOSE_SHEET, /* a second argument is the texture */
    PURPOSE_PROBE, /* the file need not be there */
    PURPOSE_PIECE, /* a name is built from it */
    PURPOSE_NO_FILE
} purpose;

static purpose purpose_of(larder_name callee)
{
    /* The first word that the callee's name holds decides. */
    static const struct {
        const char *word;
        purpose meant;
    } words[] = {
        {"SpriteFramesWithFile", PURPOSE_SHEET},
        {"addSpriteFrames", PURPOSE_SHEET},
        {"SpriteFramesFromFile", PURPOSE_PROBE},
        {"SpriteFrameName", PURPOSE_NO_FILE},
        {"FrameByName", PURPOSE_NO_FILE},
        {"etSpriteFrame", PURPOSE_NO_FILE},
        {"newSpriteFrame", PURPOSE_NO_FILE},
        {"ChildByName", PURPOSE_NO_FILE},
        {"assert", PURPOSE_NO_FILE},
        {"cclog", PURPOSE_NO_FILE},
        {"exist", PURPOSE_PROBE},
        {"remove", PURPOSE_PROBE},
        {"rename", PURPOSE_PROBE},
        {"save", PURPOSE_PROBE},
        {"writ", PURPOSE_PROBE},
        {"capture", PURPOSE_PROBE},
        {"print", PURPOSE_PIECE},
        {"format", PURPOSE_PIECE},
        {"append", PURPOSE_PIECE},
        {"concat", PURPOSE_PIECE},
        {"strcat", PURPOSE_PIECE},
        {"join", PURPOSE_PIECE},
        {"cmp", PURPOSE_PIECE},
        {"compare", PURPOSE_PIECE},
    };
    for (size_t i = 0; i < LARDER_COUNT(words); i++) {
        if (contains_folded(callee, words[i].word)) {
            return words[i].meant;
        }
    }
    return larder_name_equal_folded(callee, larder_name_of("log")) ? PURPOSE_NO_FILE : PURPOSE_LOAD;
}

/* Whether finding nothing under this text is worth a warning. */
static bool looks_like_asset(const char *text)
{
    static const char *const extensions[] = {".ccbi", ".c3b", ".obj", ".skel", ".ttf", ".otf",
                                             ".mp3",  ".ogg", ".wav", ".m4a",  ".caf", ".aac",
                                             ".mp4",  ".vsh", ".fsh", ".vert", ".frag"};
    const char *extension = larder_extension(text);
    const char *base = text + larder_base_start(larder_name_of(text));
    const bool is_sentence = base == text && strchr(text, ' ') != strrchr(text, ' ');
    if (is_sentence || strpbrk(text, "%*?<>|\"{}$:,=") || strchr("._-@ ", *base) ||
        larder_is_separator(*text)) {
        return false;
    }
    bool is_known = format_is_known(text) || is_image_path(text);
    for (size_t i = 0; i < LARDER_COUNT(extensions) && !is_known; i++) {
        is_known =
            larder_name_equal_folded(larder_name_of(extension), larder_name_of(extensions[i]));
    }
    return is_known;
}

static request request_at(const code_reader *reader, const literal *found, const char *name)
{
    const finding_place place = {.file = reader->path, .line = found->line};
    request asked = game_request(name, FROM_CODE, place);
    asked.may_miss = asked.takes_hints = true;
    return asked;
}

/* The engine tries "a/b.luac" and "a/b.lua" for "a.b". It may be a native module, so may miss. */
static void add_module(const code_reader *reader, const literal *found)
{
    survey *game = reader->game;
    char *module = cli_copy(found->text);
    char *extension = module + (larder_extension(module) - module);
    if (strcmp(extension, ".lua") == 0 || strcmp(extension, ".luac") == 0) {
        *extension = '\0';
    }
    for (char *dot = strchr(module, '.'); dot; dot = strchr(dot, '.')) {
        *dot = '/';
    }
    static const char *const endings[] = {".luac", ".lua", "/init.lua"};
    for (size_t i = 0; i < LARDER_COUNT(endings); i++) {
        request asked = request_at(reader, found, survey_text(game, "%s%s", module, endings[i]));
        asked.is_spelled = true;
        LIST_ADD(game->requests, asked);
    }
    free(module);
}

static void add_piece(survey *game, const char *text)
{
    char *piece = cli_copy_n(text, strcspn(text, "%{"));
    if (strlen(piece) >= SHORTEST_PIECE) {
        table_add(&game->pieces, piece, game->requests.count - 1);
    }
    free(piece);
}

static void add_literal(void *user, const literal *found)
{
    code_reader *reader = user;
    survey *game = reader->game;
    const char *text = found->text;
    const purpose meant = purpose_of(found->callee);
    if (meant == PURPOSE_NO_FILE || *text == '#' /* a frame, to the script bindings */ ||
        larder_is_absolute(game->context, text)) {
        return;
    }
    if (reader->syntax == LANGUAGE_LUA && !found->is_operand &&
        larder_name_compare(found->callee, larder_name_of("require")) == 0) {
        add_module(reader, found);
        return;
    }
    const bool is_piece = found->is_operand || meant == PURPOSE_PIECE || strpbrk(text, "%{");
    const bool is_alias = larder_alias_target(game->context, text) != NULL;
    const bool is_word = !strpbrk(text, "./\\") && !is_alias;
    if (!*larder_extension(text)) {
        table_insert(&reader->folders, survey_clean(game, "", text));
    }
    /* "Credits" is far more often a caption than a misspelt file called "credits". */
    if (is_word && !is_piece && look_up(game, text, false).kind != ANSWER_FOUND) {
        return;
    }
    request asked = request_at(reader, found, survey_text(game, "%s", text));
    if (is_piece || meant == PURPOSE_PROBE || table_find(&game->frames, text)) {
        asked.reach = REACH_MAYBE;
    } else {
        asked.is_spelled = true;
        asked.may_miss = !is_alias && !looks_like_asset(text);
    }
    asked.brings_texture = meant == PURPOSE_SHEET && found->more_arguments;
    LIST_ADD(game->requests, asked);
    if (is_piece) {
        add_piece(game, text);
    }
}

/* Code that mentions a folder may join names to it, or make it a search path. */
static void add_hints(const code_reader *reader, size_t file)
{
    survey *game = reader->game;
    const char *path = game->facts[file].plain_path;
    for (const char *end = strchr(path, '/'); end; end = strchr(end + 1, '/')) {
        for (const char *start = path; start < end; start = strchr(start, '/') + 1) {
            if (table_find_n(&reader->folders, start, (size_t)(end - start))) {
                table_add(&game->hints, end + 1, file);
            }
        }
    }
}

/* ---- Reading the sources --------------------------------------------------------------------- */

static void report_unreadable(survey *game, const char *path, const char *cause)
{
    finding *found = finding_begin(game, CODE_UNREADABLE, LEVEL_WARNING);
    found->message = survey_text(game, "names in the code went unchecked: %s", cause);
    found->advice = "Make it readable, or leave it out with --exclude.";
    LIST_ADD(found->paths, path);
    LIST_ADD(found->places, (finding_place){.file = path});
}

static void read_source(code_reader *reader, const char *path)
{
    reader->syntax = language_of(path);
    larder_bytes source;
    larder_error error;
    if (read_text_file(path, &source, &error) != LARDER_OK) {
        report_unreadable(reader->game, path, error.message);
        return;
    }
    /* Tiled shares ".tsx" with TypeScript. */
    if (source.data[strspn(source.data, " \t\r\n")] != '<') {
        reader->path = path;
        scan_literals(reader->syntax, source.data, source.size, add_literal, reader);
        cli_progress("scanning code", ++reader->game->result->summary.source_files, 0);
    }
    free(source.data);
}

static larder_status add_entry(void *sink, const char *name, larder_kind kind)
{
    text_list *names = sink;
    if (!cli_is_junk(name) && strcmp(name, "node_modules") != 0 &&
        (kind == LARDER_DIRECTORY || language_of(name) != LANGUAGE_NONE)) {
        LIST_ADD(*names, cli_copy(name));
    }
    return LARDER_OK;
}

/* Globs see the path from byte `top` on. */
static larder_status read_tree(code_reader *reader, const char *path, size_t top,
                               larder_error *error)
{
    survey *game = reader->game;
    larder_os_info info;
    larder_status status = larder_os_stat(path, &info, error);
    if (status != LARDER_OK) {
        return status;
    }
    const bool is_file = info.kind == LARDER_FILE;
    const char *inner = strlen(path) > top ? path + top : "";
    if (cli_any_glob_matches(game->arguments->excludes,
                             survey_text(game, "%s%s", inner, is_file ? "" : "/")) ||
        !table_insert(&reader->seen, survey_text(game, "%llu:%llu", (unsigned long long)info.device,
                                                 (unsigned long long)info.inode))) {
        return LARDER_OK;
    }
    if (is_file) {
        if (language_of(path) != LANGUAGE_NONE) {
            read_source(reader, path);
        }
        return LARDER_OK;
    }
    text_list names = {0};
    status = larder_os_list(path, add_entry, &names, error);
    text_list_sort(&names);
    for (size_t i = 0; i < names.count; i++) {
        const char *child = survey_text(game, "%s/%s", path, names.items[i]);
        larder_error fault;
        if (read_tree(reader, child, top, &fault) != LARDER_OK) {
            report_unreadable(game, child, fault.message);
        }
        free((char *)names.items[i]);
    }
    free(names.items);
    return status;
}

larder_status read_code(survey *game, larder_error *error)
{
    code_reader reader = {.game = game};
    larder_status status = LARDER_OK;
    for (size_t i = 0; i < game->arguments->code.count && status == LARDER_OK; i++) {
        const char *given = game->arguments->code.items[i];
        size_t length = strlen(given);
        while (length > 1 && given[length - 1] == '/') {
            length--;
        }
        status =
            read_tree(&reader, survey_text(game, "%.*s", (int)length, given), length + 1, error);
    }
    cli_progress_end();
    if (status == LARDER_OK && game->arguments->code.count > 0 &&
        game->result->summary.source_files == 0) {
        cli_warning("--code: found no C, C++, Objective-C, Lua, JavaScript or TypeScript source");
    }
    for (size_t i = 0; reader.folders.rows.count > 0 && i < game->assets->files.count; i++) {
        add_hints(&reader, i);
    }
    table_release(&reader.seen);
    table_release(&reader.folders);
    return status;
}
