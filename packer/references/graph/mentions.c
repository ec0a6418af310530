/* From strings and patterns to the files that they may stand for. */
#include "mentions.h"

#include "../syntax/language.h"
#include "../text/holes.h"
#include "../text/slices.h"

/* A pattern that fixes only its folder and matches over half of so many files says little. */
enum { FEWEST_IN_WIDE_MATCH = 20 };

/* A pattern that could give almost any name. Its holes are filled with the game's own words. */
typedef struct vague_pattern {
    mention said;
    number_list files;
    bool is_explained; /* those words spell some of the files */
} vague_pattern;

/* A lone word of a data file, and a file that is called after it. */
typedef struct loose_word {
    mention said;
    size_t file;
} loose_word;

static bool is_wanted(const game_graph *graph, size_t file)
{
    return file != NO_FILE && graph->facts[file].usage == USAGE_UNUSED;
}

name_request request_for_mention(game_graph *graph, const mention *said)
{
    char *words = pattern_in_words(said->text);
    name_request asked = game_request(graph_text(graph, "%s", words),
                                      said->place.is_asset ? FROM_ASSET : FROM_CODE, said->place);
    free(words);
    asked.reach = REACH_MAYBE;
    asked.target.on_miss = MISS_SURVIVED;
    asked.referrer =
        said->place.is_asset ? inventory_find(graph->assets, said->place.file) : NO_FILE;
    asked.parent = said->parent;
    return asked;
}

static const char *reason_for(game_graph *graph, const mention *said, const char *what,
                              const char *name)
{
    const game_place place = said->place;
    if (said->kind == MENTION_UNSEEN) {
        return graph_text(graph, "%s, whose names could not be read", place.file);
    }
    if (said->kind == MENTION_BYTES) {
        return graph_text(graph, "the bytes of %s, whose format went unread", place.file);
    }
    if (!what) {
        return graph_text(graph, "strings in %s", place.file);
    }
    return graph_text(graph, "%s \"%s\" in %s", what, name, place_in_words(graph, place));
}

void reach_file(game_graph *graph, const mention *said, size_t file, const char *what)
{
    if (!is_wanted(graph, file) || strcmp(graph_file(graph, file)->path, said->place.file) == 0) {
        return;
    }
    name_request asked = request_for_mention(graph, said);
    asked.target.on_miss = MISS_EXPECTED;
    asked.reason = reason_for(graph, said, what, asked.target.name);
    asked.target.name =
        said->kind == MENTION_BYTES ? shortest_name(first_device(graph), file) : asked.target.name;
    add_guessed_use(graph, first_device(graph), asked, file);
}

static bool is_in_data(const mention *said)
{
    return said->place.is_asset && language_of(said->place.file) == LANGUAGE_NONE;
}

/* ---- Patterns -------------------------------------------------------------------------------- */

static void reach_subjects(game_graph *graph, const mention *said, const number_list *subjects)
{
    for (size_t i = 0; i < subjects->count; i++) {
        reach_file(graph, said, graph->guess.subjects.items[subjects->items[i]].file,
                   "the built name");
    }
}

static void add_vague(mention_search *search, const mention *said, const number_list *subjects)
{
    vague_pattern added = {.said = *said};
    for (size_t i = 0; i < subjects->count; i++) {
        const size_t file = search->graph->guess.subjects.items[subjects->items[i]].file;
        if (file != NO_FILE) {
            LIST_ADD(added.files, file);
        }
    }
    LIST_ADD(search->vague, added);
}

static bool is_wide(const mention_search *search, const char *pattern, const number_list *subjects)
{
    const game_graph *graph = search->graph;
    size_t files = 0;
    for (size_t i = 0; i < subjects->count; i++) {
        files += graph->guess.subjects.items[subjects->items[i]].file != NO_FILE;
    }
    const char *base = pattern + larder_base_start(larder_name_of(pattern));
    return !search->roots->lists_folders && is_vague(base) && files >= FEWEST_IN_WIDE_MATCH &&
           2 * files > graph->assets->files.count;
}

static void take_pattern(mention_search *search, const mention *said, const char *whole)
{
    game_graph *graph = search->graph;
    const char *pattern = guess_inside_root(&graph->guess, whole);
    /* In a + "/" + b, an operand has the extension, and so is a mention of its own. Data has too
     * many words with holes for each to be sought; code's patterns are filled with them instead. */
    const bool is_bare = !has_fixed_extension(pattern) && !strchr(pattern, '/');
    const bool says_nothing =
        (is_vague(pattern) && !has_fixed_extension(pattern)) || (is_bare && is_in_data(said));
    if (says_nothing || strstr(whole, "://") || !table_insert(&search->taken, pattern)) {
        return;
    }
    const number_list *subjects = guess_subjects(&graph->guess, pattern);
    if (is_vague(pattern) || is_wide(search, pattern, subjects)) {
        add_vague(search, said, subjects);
    } else {
        reach_subjects(graph, said, subjects);
    }
}

/* The root itself may be listed, under a name that no folder inside it has. */
static void take_listing(game_graph *graph, const mention *said, const char *folder)
{
    const char *clean = keep_clean(&graph->strings, "", folder);
    const char *root = larder_root(graph->assets->input.context); /* only code lists folders */
    const char *last = clean + larder_base_start(larder_name_of(clean));
    const bool is_root = (!*clean && *folder != '/') ||
                         text_has_extension(larder_name_of(root), graph_text(graph, "/%s/", last));
    const char *pattern =
        guess_inside_root(&graph->guess, graph_text(graph, "%s/" HOLE_TEXT, clean));
    if (is_root || !is_vague(pattern)) {
        reach_subjects(graph, said, guess_subjects(&graph->guess, is_root ? HOLE_TEXT : pattern));
    }
}

static void fill_vague_patterns(mention_search *search)
{
    game_graph *graph = search->graph;
    enum { UNTRIED, SPELT, NOT_SPELT };
    unsigned char *verdicts = cli_allocate(graph->assets->files.count, 1);
    for (size_t i = 0; i < search->vague.count; i++) {
        vague_pattern *vague = &search->vague.items[i];
        for (size_t j = 0; j < vague->files.count; j++) {
            const size_t file = vague->files.items[j];
            if (vague->is_explained && !is_wanted(graph, file)) {
                continue;
            }
            if (verdicts[file] == UNTRIED) {
                verdicts[file] =
                    vocabulary_spells(&search->words, shortest_name(first_device(graph), file))
                        ? SPELT
                        : NOT_SPELT;
            }
            if (verdicts[file] == SPELT) {
                vague->is_explained = true;
                reach_file(graph, &vague->said, file, "the game's own strings, put into");
            }
        }
    }
    free(verdicts);
}

void widen_unexplained_patterns(mention_search *search)
{
    game_graph *graph = search->graph;
    for (size_t i = 0; i < search->vague.count; i++) {
        vague_pattern *vague = &search->vague.items[i];
        for (size_t j = 0; !vague->is_explained && j < vague->files.count; j++) {
            reach_file(graph, &vague->said, vague->files.items[j], "the built name");
        }
        vague->is_explained = true;
    }
}

/* ---- Whole strings --------------------------------------------------------------------------- */

/* A name that finds a file may find its namesake too, if the code knows the folders that differ. */
static bool may_stand_in(const mention_search *search, const char *name, size_t found, size_t other)
{
    game_graph *graph = search->graph;
    const char *path = graph_file(graph, other)->path;
    const char *found_path = graph_text(graph, "/%s", graph_file(graph, found)->path);
    const size_t base = larder_base_start(larder_name_of(path));
    const larder_name own_folders = {name, larder_base_start(larder_name_of(name))};
    if (!strstr(path, graph_text(graph, "%.*s", (int)own_folders.length, name))) {
        return false;
    }
    bool differs = false;
    for (size_t start = 0; start < base;) {
        const larder_name folder = larder_part_at(larder_name_of(path), start);
        if (!strstr(found_path, graph_text(graph, "/%.*s/", (int)folder.length, folder.text))) {
            differs = true;
            if (!vocabulary_has_folder(&search->words, folder)) {
                return false;
            }
        }
        start += folder.length + 1;
    }
    const bool is_beside =
        strncmp(found_path + 1, path, base) == 0 && !strchr(found_path + 1 + base, '/');
    return differs || is_beside || search->roots->sets_search_paths;
}

static void take_as_pattern(mention_search *search, const mention *said, const char *before,
                            const char *text, const char *after)
{
    char *pattern = cli_format("%s%s%s", before, text, after);
    take_pattern(search, said, pattern);
    free(pattern);
}

/* A lone word is taken for a folder only if the game could list it as it stands. */
static bool may_be_folder(const mention_search *search, const mention *said, const char *text)
{
    const game_graph *graph = search->graph;
    if (!guess_is_folder(&graph->guess, text)) {
        return false;
    }
    if (strchr(text, '/')) {
        return true;
    }
    for (size_t i = 0;
         search->roots->lists_folders && !said->place.is_asset && i < graph->assets->files.count;
         i++) {
        if (path_inside(text, shortest_name(first_device(graph), i))) {
            return true;
        }
    }
    return false;
}

static void take_string(mention_search *search, const mention *said, const char *text)
{
    game_graph *graph = search->graph;
    const number_list *files = guess_files(&graph->guess, text);
    const size_t found =
        files->count > 0 ? look_up(first_device(graph), text, false).file : NO_FILE;
    reach_file(graph, said, found, NULL);
    for (size_t i = 0; i < files->count; i++) {
        if (is_wanted(graph, files->items[i]) &&
            (found == NO_FILE ||
             may_stand_in(search, keep_clean(&graph->strings, "", text), found, files->items[i]))) {
            reach_file(graph, said, files->items[i], NULL);
        }
    }
    /* A fragment that the code joins to others in some way that went unseen. */
    const char last = text[strlen(text) - 1];
    char *extension = said->place.is_asset ? NULL : cli_format(".%s", text);
    const bool has_extension = has_fixed_extension(text);
    if (last != '/' && may_be_folder(search, said, text)) {
        take_as_pattern(search, said, "", text, "/" HOLE_TEXT);
    } else if (strchr("/_-", last) || (strchr(text, '/') && !has_extension && files->count == 0)) {
        take_as_pattern(search, said, "", text, HOLE_TEXT);
    } else if (strchr("._-@", *text) && has_extension) {
        take_as_pattern(search, said, HOLE_TEXT, text, "");
    } else if (extension && table_find(&graph->guess.extensions, extension)) {
        take_as_pattern(search, said, HOLE_TEXT, extension, "");
    }
    free(extension);
}

/* "app.views." .. name */
static void take_as_module(mention_search *search, const mention *said, char *pattern)
{
    const bool is_open = pattern[strlen(pattern) - 1] == '.';
    if (strchr(pattern, '.') && (is_open || is_pattern(pattern)) && !is_vague(pattern) &&
        table_find(&search->graph->guess.extensions, ".lua") &&
        !looks_like_asset(&search->graph->guess, pattern)) {
        for (char *dot = strchr(pattern, '.'); dot; dot = strchr(dot, '.')) {
            *dot = '/';
        }
        take_as_pattern(search, said, "", pattern, is_open ? HOLE_TEXT ".lua" : ".lua");
    }
}

static void reach_files(game_graph *graph, const mention *said, const number_list *files)
{
    for (size_t i = 0; i < files->count; i++) {
        reach_file(graph, said, files->items[i], NULL);
    }
}

static void take_built(mention_search *search, const mention *said, const char *pattern)
{
    game_graph *graph = search->graph;
    take_pattern(search, said, pattern);
    if (looks_like_asset(&graph->guess, pattern)) {
        return;
    }
    /* It may be markup with names in it, or end in a module's name. */
    reach_files(graph, said, guess_files(&graph->guess, pattern));
    for (const char *at = strpbrk(pattern, "\"'("); at; at = strpbrk(at + 1, "\"'(")) {
        char *field = cli_copy_n(at + 1, strcspn(at + 1, "\"'()"));
        if (is_pattern(field) && has_fixed_extension(field)) {
            take_pattern(search, said, field);
        }
        free(field);
    }
}

/* ---- Lone words of data ---------------------------------------------------------------------- */

static void take_loose_word(mention_search *search, const mention *said, const char *word)
{
    if (table_insert(&search->data_words, word)) {
        const number_list *files = guess_files(&search->graph->guess, word);
        for (size_t i = 0; i < files->count; i++) {
            LIST_ADD(search->loose, (loose_word){*said, files->items[i]});
        }
    }
}

static larder_name folder_of(const char *name)
{
    const size_t base = larder_base_start(larder_name_of(name));
    return (larder_name){name, base > 0 ? base - 1 : 0};
}

/* Data is full of ordinary words. One leads to a file only if the game can come by its folder. */
static void settle_loose_words(mention_search *search)
{
    game_graph *graph = search->graph;
    for (; search->loose.count > 0 && search->next_use < graph->uses.count; search->next_use++) {
        const use *one = &graph->uses.items[search->next_use];
        if (one->got.file != NO_FILE && one->asked.reach != REACH_NONE) {
            const larder_name folder = folder_of(shortest_name(first_device(graph), one->got.file));
            table_row_for_n(&search->used_folders, folder.text, folder.length);
        }
    }
    size_t kept = 0;
    for (size_t i = 0; i < search->loose.count; i++) {
        const loose_word word = search->loose.items[i];
        const larder_name folder = folder_of(shortest_name(first_device(graph), word.file));
        if (folder.length == 0 || table_find_n(&search->used_folders, folder.text, folder.length) ||
            vocabulary_has_folder(&search->words,
                                  larder_name_from(folder, larder_base_start(folder)))) {
            reach_file(graph, &word.said, word.file, NULL);
        } else if (is_wanted(graph, word.file)) {
            search->loose.items[kept++] = word;
        }
    }
    search->loose.count = kept;
}

/* ---- Every mention --------------------------------------------------------------------------- */

static void take_mention(mention_search *search, const mention *said)
{
    game_graph *graph = search->graph;
    if (said->kind == MENTION_BYTES || said->kind == MENTION_TEXT) {
        reach_files(graph, said,
                    (said->kind == MENTION_TEXT ? guess_files : guess_files_in_bytes)(&graph->guess,
                                                                                      said->text));
        return;
    }
    char *pattern = pattern_of(said->text);
    if (said->kind == MENTION_LISTING) {
        take_listing(graph, said, pattern);
    } else if (said->kind == MENTION_UNSEEN) {
        reach_subjects(graph, said, guess_subjects(&graph->guess, pattern));
    } else if (is_pattern(pattern)) {
        take_built(search, said, pattern);
        take_as_module(search, said, pattern);
    } else if (search->roots->has_code && is_in_data(said) && !strpbrk(pattern, "./") &&
               !text_has_extension(larder_name_of(pattern), "_")) {
        take_loose_word(search, said, pattern);
    } else if (*pattern && table_insert(&search->taken, pattern)) {
        take_string(search, said, pattern);
        take_as_module(search, said, pattern);
    }
    free(pattern);
}

void take_new_mentions(mention_search *search)
{
    game_graph *graph = search->graph;
    for (size_t i = 0; i < search->waiting.count; i++) {
        if (search->waiting.items[i].kind == MENTION_BYTES ||
            search->waiting.items[i].kind == MENTION_TEXT) {
            continue;
        }
        char *pattern = pattern_of(search->waiting.items[i].text);
        const size_t found = has_fixed_extension(pattern)
                                 ? look_up(first_device(graph), pattern, false).file
                                 : NO_FILE;
        if (found == NO_FILE) {
            vocabulary_add(&search->words, pattern);
        } else {
            vocabulary_add_found(&search->words, shortest_name(first_device(graph), found));
        }
        free(pattern);
    }
    for (size_t i = 0; i < search->waiting.count; i++) {
        take_mention(search, &search->waiting.items[i]);
    }
    search->waiting.count = 0;
    settle_loose_words(search);
    fill_vague_patterns(search);
}

void mentions_add(mention_search *search, mention said)
{
    LIST_ADD(search->waiting, said);
}

void mentions_open(mention_search *search, game_graph *graph, const graph_roots *roots)
{
    *search = (mention_search){.graph = graph, .roots = roots};
    for (size_t i = 0; i < roots->words.rows.count; i++) {
        vocabulary_add(&search->words, roots->words.rows.items[i].key);
    }
    for (size_t i = 0; i < roots->mentions.count; i++) {
        mentions_add(search, roots->mentions.items[i]);
    }
}

void mentions_close(mention_search *search)
{
    for (size_t i = 0; i < search->vague.count; i++) {
        free(search->vague.items[i].files.items);
    }
    free(search->vague.items);
    vocabulary_release(&search->words);
    table_release(&search->taken);
    table_release(&search->data_words);
    table_release(&search->used_folders);
    free(search->loose.items);
    free(search->waiting.items);
}
