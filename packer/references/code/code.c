/* Turning the strings under --code into requests and mentions. A string is sure to be loaded only
 * if nothing around it suggests a sprite frame, a fragment, a message or a file to be written. */
#include "code.h"

#include "../../../common/hash.h"
#include "../../support/unicode.h"
#include "../text/holes.h"
#include "../text/slices.h"
#include "phrases.h"

typedef struct code_reader {
    game_graph *graph;
    graph_roots *roots;
    code_facts *facts;
    phrase_book book;
    rule_reader rules;
    language syntax;
    table folders;  /* strings that may name a folder */
    table optional; /* a name to the phrases that write it, or test for it */
} code_reader;

static name_request request_for(const phrase *said, const char *name)
{
    name_request asked = game_request(name, FROM_CODE, said->place);
    asked.target.on_miss = MISS_EXPECTED;
    return asked;
}

static void mention_as(const code_reader *reader, const phrase *said, const char *text,
                       mention_kind kind)
{
    LIST_ADD(reader->roots->mentions, (mention){text, said->place, kind, NO_USE});
}

/* ---- Each kind of phrase --------------------------------------------------------------------- */

/* Any of the names may miss. Whether all may is for check/usage.c to say. */
static void add_module(const code_reader *reader, const phrase *said)
{
    game_graph *graph = reader->graph;
    const file_string module = {.text = said->text, .kind = STRING_MODULE};
    string_target target;
    for (size_t turn = 0; string_target_at("", &module, turn, &target); turn++) {
        name_request asked = request_for(said, graph_text(graph, "%s", target.name.text));
        asked.target.form = NAME_WRITTEN;
        asked.module = said->text;
        LIST_ADD(reader->roots->requests, asked);
    }
}

/* The game writes it somewhere, or this source tests for it. */
static bool is_optional(const code_reader *reader, const phrase *said)
{
    const table_row *row = table_find(&reader->optional, said->text);
    for (size_t i = 0; row && i < row->numbers.count; i++) {
        const phrase *other = &reader->book.phrases.items[row->numbers.items[i]];
        if (other->meant == PURPOSE_WRITE || other->place.file == said->place.file) {
            return true;
        }
    }
    return false;
}

static void add_name(const code_reader *reader, const phrase *said)
{
    game_graph *graph = reader->graph;
    const char *text = said->text;
    const bool is_alias = finder_alias(&graph->devices->names, text) != NULL;
    /* "Credits" is far more often a caption than a misspelt file called "credits". */
    if (!strpbrk(text, "./\\") && !is_alias &&
        look_up(first_device(graph), text, false).kind != ANSWER_FOUND) {
        return;
    }
    name_request asked = request_for(said, text);
    if (said->is_fragment || is_optional(reader, said) ||
        (said->meant != PURPOSE_TEXTURE && table_find(&graph->frames, text))) {
        asked.reach = REACH_MAYBE;
    } else {
        asked.target.form = NAME_WRITTEN;
        /* To a script, "../a.png" may start at the script's own folder. */
        const bool is_beside =
            said->syntax != LANGUAGE_C && *text == '.' && guess_has_tail(&graph->guess, text);
        if (is_alias || (!is_beside && looks_like_asset(&graph->guess, text))) {
            asked.target.on_miss = MISS_FATAL;
        }
        if (said->is_left_over) {
            asked.reach = REACH_MAYBE;
            asked.reason =
                graph_text(graph, "constants in %s that nothing mentions", said->place.file);
        }
    }
    asked.target.brings_texture = said->meant == PURPOSE_SHEET && said->more_arguments;
    LIST_ADD(reader->roots->requests, asked);
}

/* A bundler takes `import "../assets/a.png"` from the source's own folder. */
static void add_import(const code_reader *reader, const phrase *said)
{
    game_graph *graph = reader->graph;
    const char *path = inventory_path_of(
        graph->assets,
        graph_text(graph, "%.*s%s", (int)larder_base_start(larder_name_of(said->place.file)),
                   said->place.file, said->text),
        &graph->strings);
    if (path && *said->text == '.') {
        name_request asked = request_for(said, path);
        asked.target.form = NAME_PATH;
        /* Scripts that ship are followed from there. */
        if (language_of(path) == LANGUAGE_NONE && looks_like_asset(&graph->guess, path)) {
            asked.target.on_miss = MISS_FATAL;
        }
        asked.reach = REACH_MAYBE;
        LIST_ADD(reader->roots->requests, asked);
    }
}

static void add_frame(const code_reader *reader, const phrase *said, const char *name)
{
    char *pattern = pattern_of(name);
    mention_as(reader, said, name, said->is_fragment ? MENTION_WORD : MENTION_FRAME);
    if (!is_pattern(pattern) && !said->is_fragment) {
        LIST_ADD(reader->roots->frame_requests, request_for(said, name));
    }
    free(pattern);
}

/* Remembers the folders that a string names, or starts with. */
static void note_folders(code_reader *reader, const char *pattern)
{
    const size_t fixed = strcspn(pattern, HOLES "?");
    size_t length = *larder_extension(pattern) ? 0 : fixed;
    if (pattern[fixed]) {
        length = larder_base_start((larder_name){pattern, fixed});
    }
    larder_path folder;
    larder_path_cut(&folder, 0);
    if (length > 0 && larder_path_descend(&folder, (larder_name){pattern, length})) {
        table_insert(&reader->folders, folder.text);
    }
}

static bool is_rule(const code_reader *reader, const phrase *said)
{
    for (size_t kind = 0; kind < LARDER_RULE_KINDS; kind++) {
        for (size_t i = 0; i < reader->facts->implied[kind].count; i++) {
            const implied_folder *rule = &reader->facts->implied[kind].items[i];
            if (rule->place.file == said->place.file && rule->place.line == said->place.line &&
                !has_fixed_extension(said->text)) {
                return true;
            }
        }
    }
    return false;
}

static void add_loaded(code_reader *reader, const phrase *said, bool has_holes)
{
    game_graph *graph = reader->graph;
    const bool must_match = !said->is_fragment && !is_optional(reader, said);
    if (has_holes) {
        mention_as(reader, said, said->text, must_match ? MENTION_BUILT_NAME : MENTION_WORD);
    } else if (said->meant == PURPOSE_FRAGMENT && !said->is_fragment &&
               looks_like_asset(&graph->guess, said->text)) {
        /* join(folder, "a.png") */
        mention_as(reader, said, graph_text(graph, HOLE_TEXT "%s", said->text), MENTION_BUILT_NAME);
    } else {
        mention_as(reader, said, said->text, MENTION_WORD);
        if (said->meant != PURPOSE_FRAGMENT &&
            larder_anchor_length(larder_name_of(said->text)) == 0) {
            add_name(reader, said);
        }
    }
}

static void add_phrase(code_reader *reader, const phrase *said)
{
    game_graph *graph = reader->graph;
    char *pattern = pattern_of(said->text);
    const bool has_holes = is_pattern(pattern) && cli_is_utf8(said->text);
    note_folders(reader, pattern);
    free(pattern);
    if (said->is_spent || said->meant == PURPOSE_MESSAGE || is_rule(reader, said)) {
        return;
    }
    const bool is_hashed = *said->text == '#' && looks_like_asset(&graph->guess, said->text + 1);
    if (is_hashed || said->meant == PURPOSE_FRAME) {
        add_frame(reader, said, said->text + (*said->text == '#')); /* as the script bindings do */
    } else if (said->meant == PURPOSE_LIST && !said->is_fragment) {
        mention_as(reader, said, said->text, MENTION_LISTING);
    } else if (said->meant == PURPOSE_NEW_FRAME) {
        mention_as(reader, said, said->text, MENTION_NEW_FRAME);
    } else if (said->meant == PURPOSE_MODULE && said->syntax == LANGUAGE_LUA && !has_holes) {
        add_module(reader, said);
        mention_as(reader, said, said->text, said->is_fragment ? MENTION_WORD : MENTION_MODULE);
    } else if (said->meant == PURPOSE_MODULE || said->meant == PURPOSE_IMPORT) {
        if (!has_holes) {
            add_import(reader, said);
        }
        mention_as(reader, said, said->text, MENTION_WORD);
    } else if (said->meant == PURPOSE_EDIT) {
        mention_as(reader, said, graph_text(graph, HOLE_TEXT "%s" HOLE_TEXT, said->text),
                   MENTION_WORD);
    } else if (said->meant == PURPOSE_KEY) {
        mention_as(reader, said, said->text, MENTION_WORD);
    } else {
        add_loaded(reader, said, has_holes);
    }
}

/* ---- Hints ----------------------------------------------------------------------------------- */

/* Code that mentions a folder may join names to it, or make it a search path. */
static void add_hints(const code_reader *reader, const char *path, size_t file)
{
    for (const char *end = strchr(path, '/'); end; end = strchr(end + 1, '/')) {
        for (const char *start = path; start < end; start = strchr(start, '/') + 1) {
            if (table_find_n(&reader->folders, start, (size_t)(end - start))) {
                table_add(&reader->roots->hints, end + 1, file);
            }
        }
    }
}

/* The code's resolutions may be missing from the rules. */
static void add_resolution_hints(const code_reader *reader, size_t file)
{
    game_graph *graph = reader->graph;
    const implied_list *resolutions = &reader->facts->implied[LARDER_RESOLUTIONS];
    for (size_t i = 0; i < resolutions->count; i++) {
        const char *plain = without_resolution(
            &graph->strings, graph->devices->files[file].plain_path, resolutions->items[i].folder);
        if (plain) {
            table_add(&reader->roots->hints, plain, file);
            add_hints(reader, plain, file);
            guesser_add_subject(&graph->guess, plain, file);
        }
    }
}

/* ---- Reading --------------------------------------------------------------------------------- */

static void take_literal(void *user, const literal *found)
{
    code_reader *reader = user;
    rule_calls_take_literal(&reader->rules, found);
    phrases_add(&reader->book, found, reader->rules.path, reader->syntax);
}

static void take_word(void *user, const source_word *word)
{
    code_reader *reader = user;
    const size_t known = reader->book.words.rows.count;
    phrases_count_word(&reader->book, word);
    rule_calls_take_word(&reader->rules, word);
    if (reader->book.words.rows.count > known) {
        reader->roots->lists_folders |= lists_folders(word->text);
    }
    /* A script can turn the keys of a table into strings. */
    if (reader->syntax != LANGUAGE_C && word->is_assigned) {
        table_row_for_n(&reader->roots->words, word->text.text, word->text.length);
    }
}

static bool contains_any(larder_name text, const char *const *literals)
{
    while (*literals != NULL && !text_contains(text, *literals)) {
        literals++;
    }
    return *literals != NULL;
}

/* A page, data that is built into the game, or a source in a language that is not parsed. */
static void mention_names_in(const code_reader *reader, const char *path, larder_name bytes)
{
    file_strings strings = {0};
    strings_read(path, bytes, &strings);
    const bool is_data = strings.source == STRINGS_PARSED;
    /* Of Python, Rust, C#, Java, Go and Godot. */
    static const char *const listers[] = {
        "listdir(",        "scandir(",  "iterdir(",        "glob(",  "os.walk(",   "read_dir(",
        "load_folder(",    "GetFiles(", "EnumerateFiles(", ".list(", "listFiles(", "ReadDir(",
        "list_dir_begin(", NULL};
    reader->roots->lists_folders |=
        strings.source == STRINGS_OF_TEXT && contains_any(bytes, listers);
    for (size_t i = 0; i < strings.list.count; i++) {
        const file_string *string = &strings.list.items[i];
        const mention_kind kind = string->kind == STRING_BYTES  ? MENTION_BYTES
                                  : string->kind == STRING_BARE ? MENTION_TEXT
                                                                : MENTION_WORD;
        if (strchr(string->text, '.') || (kind == MENTION_WORD && !is_data)) {
            LIST_ADD(reader->roots->mentions,
                     (mention){graph_text(reader->graph, "%s", string->text),
                               {.file = path, .line = string->line},
                               kind,
                               NO_USE});
        }
    }
    strings_release(&strings);
}

static void scan_source(code_reader *reader, const char *path, larder_name text)
{
    game_graph *graph = reader->graph;
    static const char *const signs[] = {
        "cocos2d",     "USING_NS_CC",  "axmol",          "USING_NS_AX", "cc.Sprite", "cc.Director",
        "cc.director", "cc.FileUtils", "Sprite::create", "FileUtils::", "CCSprite",  NULL};
    reader->facts->uses_cocos = reader->facts->uses_cocos || contains_any(text, signs);
    reader->rules.path = path;
    reader->syntax = language_of(path);
    scan_literals(reader->syntax, text.text, text.length,
                  (literal_visitor){take_literal, take_word, reader});
    phrases_end_source(&reader->book);
    rule_calls_end_source(&reader->rules);
    if (reader->syntax != LANGUAGE_C) {
        /* The game has it as it is, or compiled. */
        const char *const paths[] = {path, graph_text(graph, "%sc", path)};
        for (size_t i = 0; i < LARDER_COUNT(paths); i++) {
            char *key = script_key(paths[i], larder_hash64(text.text, text.length));
            table_insert(&reader->roots->scripts, key);
            free(key);
        }
    }
}

/* A compiler takes a source as bytes, so only UTF-16 is decoded. */
static void take_source(void *user, const char *path, larder_name bytes)
{
    code_reader *reader = user;
    const bool is_parsed = language_of(path) != LANGUAGE_NONE;
    larder_bytes decoded = {0};
    if (is_parsed && text_is_utf16(bytes) &&
        cli_decode_text(bytes, NULL, path, &decoded, NULL) == LARDER_OK) {
        bytes = (larder_name){decoded.data, decoded.size};
    }
    if (is_parsed && text_before(bytes, '\0').length < bytes.length) {
        const char *cause = "it is binary, or UTF-16 with no byte order mark";
        LIST_ADD(
            reader->facts->unread,
            (game_place){.file = path, .note = graph_text(reader->graph, "%s: %s", path, cause)});
    } else if (is_parsed && !text_is_markup(text_of_file(bytes))) {
        scan_source(reader, path, text_of_file(bytes));
    } else {
        mention_names_in(reader, path, bytes);
    }
    free(decoded.data);
}

larder_status read_code(const code_options *options, game_graph *graph, graph_roots *roots,
                        code_facts *facts, larder_error *error)
{
    code_reader reader = {graph, roots, facts, .book.graph = graph,
                          .rules = {.graph = graph, .implied = facts->implied}};
    const larder_status status = each_source(options, graph, facts, take_source, &reader, error);
    phrases_finish(&reader.book);
    for (size_t i = 0; i < reader.book.phrases.count; i++) {
        const phrase *said = &reader.book.phrases.items[i];
        if (said->meant == PURPOSE_WRITE || said->meant == PURPOSE_PROBE) {
            table_add(&reader.optional, said->text, i);
        }
    }
    for (size_t i = 0; i < reader.book.phrases.count; i++) {
        phrase said = reader.book.phrases.items[i];
        if (said.syntax == LANGUAGE_JAVASCRIPT && strstr(said.text, "%20")) {
            char *name = text_of_uri(larder_name_of(said.text));
            said.text = graph_text(graph, "%s", name);
            free(name);
        }
        add_phrase(&reader, &said);
    }
    for (size_t i = 0; i < facts->unread.count; i++) {
        /* Its names go unchecked, but nothing that it may name is unused. */
        const game_place source = {.file = facts->unread.items[i].file};
        if (language_of(source.file) != LANGUAGE_NONE || !*larder_extension(source.file)) {
            LIST_ADD(roots->mentions, (mention){HOLE_TEXT, source, MENTION_UNSEEN, NO_USE});
        }
    }
    for (size_t kind = 0; kind < LARDER_RULE_KINDS; kind++) {
        for (size_t i = 0; i < facts->implied[kind].count; i++) {
            table_insert(&roots->words, facts->implied[kind].items[i].folder);
        }
    }
    roots->has_code = facts->source_files > 0;
    roots->sets_search_paths = facts->implied[LARDER_SEARCH_PATHS].count > 0;
    for (size_t i = 0; reader.folders.rows.count > 0 && i < graph->assets->files.count; i++) {
        add_hints(&reader, graph->devices->files[i].plain_path, i);
        add_resolution_hints(&reader, i);
    }
    phrases_release(&reader.book);
    table_release(&reader.folders);
    table_release(&reader.optional);
    return status;
}

void code_facts_release(code_facts *facts)
{
    free(facts->own_files.items);
    free(facts->unread.items);
    for (size_t kind = 0; kind < LARDER_RULE_KINDS; kind++) {
        free(facts->implied[kind].items);
    }
}
