/* duplicate-key: one file asked for under several names, and what that costs the stock engine. */
#include "../caches.h"
#include "findings.h"

/* What is said of a cache that holds the file once, and around how often it does otherwise. */
typedef struct cache_wording {
    const char *once;
    const char *before;
    const char *after;
} cache_wording;

static const char font_once[] = "the engine's font cache holds it only once";

static const cache_wording verdicts[CACHE_KINDS] = {
    [CACHE_NONE] = {.once = "the engine caches no file of this kind, though the game may"},
    [CACHE_TEXTURES] = {"they give one full path, so the engine's texture cache holds it only once",
                        "the engine's texture cache, keyed on the full path, holds it", ""},
    [CACHE_SHEETS] = {.once = "the engine's sprite-sheet cache parses it for each name, but holds "
                              "each frame only once"},
    [CACHE_BITMAP_FONTS] = {font_once, "the engine's font cache, keyed on the name, holds it", ""},
    [CACHE_OUTLINE_FONTS] = {font_once, "the engine's font cache, keyed on the name, holds it",
                             ", besides an atlas for each size that the names share"},
    [CACHE_SOUNDS] = {"the engine's sound cache holds it only once",
                      "on Windows and Apple's systems the engine's sound cache, keyed on the name, "
                      "holds it",
                      ""},
    [CACHE_MODELS] = {"the engine's model cache holds it only once",
                      "the engine's model cache, keyed on the name, holds it", ""},
    [CACHE_MODULES] = {"`require` runs it only once",
                       "`require`, keyed on the module's name, runs it",
                       ", and each run has variables of its own"},
};

/* How many different ones a file's uses have. */
typedef struct spellings {
    size_t names; /* that somebody chose, after their aliases */
    size_t engine_paths;
    size_t keys;
} spellings;

/* A guess about code is no evidence, but an asset asks whether or not the game loads it. */
static bool counts(const check_result *check, const use *one)
{
    const name_request *asked = &one->asked;
    return one->got.engine_path && !check_file(check, one->got.file)->excluded &&
           (asked->reach == REACH_SURE ||
            (asked->origin == FROM_ASSET && asked->target.on_miss != MISS_EXPECTED));
}

static size_t count_distinct(text_list *texts)
{
    text_list_sort(texts);
    free(texts->items);
    return texts->count;
}

static spellings spellings_of(const check_result *check, cache_kind cache, const number_list *uses)
{
    text_list names = {0};
    text_list engine_paths = {0};
    text_list keys = {0};
    for (size_t i = 0; i < uses->count; i++) {
        const use *one = &check->graph.uses.items[uses->items[i]];
        const char *key = cache_key(check, cache, one);
        LIST_ADD(engine_paths, one->got.engine_path);
        if (is_spelled(&one->asked)) {
            LIST_ADD(names, unaliased(&check->devices.names, one->asked.target.name, false));
        }
        if (key) {
            LIST_ADD(keys, key);
        }
    }
    return (spellings){count_distinct(&names), count_distinct(&engine_paths),
                       count_distinct(&keys)};
}

static void add_asker(check_result *check, finding *found, use one)
{
    one.asked.target.name = one.asked.module ? one.asked.module : one.asked.target.name;
    finding_add_use(check, found, &one);
}

/* The first use of each name leads, so that a shortened list of places shows every name. */
static void add_uses(check_result *check, finding *found, const number_list *uses)
{
    table led = {0};
    for (size_t i = 0; i < uses->count; i++) {
        const use *one = &check->graph.uses.items[uses->items[i]];
        if (table_insert(&led, one->asked.module ? one->asked.module : one->asked.target.name)) {
            add_asker(check, found, *one);
        }
    }
    table_release(&led);
    for (size_t i = 0; i < uses->count; i++) {
        add_asker(check, found, check->graph.uses.items[uses->items[i]]);
    }
    text_list_sort(&found->names);
}

static void report(check_result *check, const inventory_file *file, const number_list *uses,
                   size_t keys)
{
    finding *found = finding_begin(check, CODE_DUPLICATE_KEY, LEVEL_WARNING);
    LIST_ADD(found->paths, file->path);
    add_uses(check, found, uses);
    const char *names = list_in_words(check, &found->names, "\"");
    const cache_wording *words = &verdicts[cache_of(file)];
    const bool knows_cache = check->is_on_cocos || cache_of(file) == CACHE_MODULES; /* Lua's own */
    found->is_idle = keys <= 1 || !knows_cache;
    if (!knows_cache) {
        found->message = check_text(check, "%s is asked for as %s", file->path, names);
        found->advice =
            "Use one name everywhere: a cache that is keyed on names would hold it twice.";
        return;
    }
    if (found->is_idle) {
        found->message = check_text(check, "%s is asked for as %s, which costs no memory: %s",
                                    file->path, names, words->once);
        found->advice = "One name is tidier, and matters only to a cache of the game's own.";
        return;
    }
    found->bytes = found->memory = cache_entry_size(check, file) * (keys - 1);
    found->message =
        check_text(check, "%s is asked for as %s; %s %s and loses %s%s", file->path, names,
                   words->before, keys == 2 ? "twice" : check_text(check, "%zu times", keys),
                   cli_size(found->memory).text, words->after);
    found->advice = "Use one name everywhere, or key caches on the path that Larder resolves.";
}

void find_duplicate_keys(check_result *check)
{
    table by_file = {0};
    for (size_t i = 0; i < check->graph.uses.count; i++) {
        const use *one = &check->graph.uses.items[i];
        if (counts(check, one)) {
            table_add(&by_file, check_file(check, one->got.file)->path, i);
        }
    }
    table families = {0}; /* a device loads one variant, so the first stands for all */
    for (size_t i = 0; i < by_file.rows.count; i++) {
        const number_list *uses = &by_file.rows.items[i].numbers;
        const size_t number = check->graph.uses.items[uses->items[0]].got.file;
        const inventory_file *file = check_file(check, number);
        const spellings all = spellings_of(check, cache_of(file), uses);
        if ((all.names > 1 || all.engine_paths > 1 || all.keys > 1) &&
            table_insert(&families, check_variant(check, number)->family)) {
            report(check, file, uses, all.keys);
        }
    }
    table_release(&families);
    table_release(&by_file);
}
