/* duplicate-content: one finding for each group of identical files. */
#include "../caches.h"
#include "../content_hashes.h"
#include "../size_marks.h"
#include "findings.h"

/* The most copies that one device asks for with at least this certainty. It has one variant, and
 * loads one size of a file. */
static size_t count_loaded(check_result *check, const number_list *copies, certainty reach)
{
    size_t most = 0;
    for (size_t variant = 0; variant == 0 || variant < check->devices.variants.count; variant++) {
        table loaded = {0};
        for (size_t i = 0; i < copies->count; i++) {
            const size_t own = check_variant(check, copies->items[i])->variant;
            if (check->graph.facts[copies->items[i]].reach >= reach &&
                (own == NO_VARIANT || own == variant)) {
                const char *size = NULL;
                table_insert(&loaded, without_size(check, copies->items[i], &size));
            }
        }
        most = loaded.rows.count > most ? loaded.rows.count : most;
        table_release(&loaded);
    }
    return most;
}

/* Sets the memory that is sure to be lost, and returns the words for the loads. */
static const char *weigh(check_result *check, finding *found, const number_list *copies)
{
    const size_t sure = count_loaded(check, copies, REACH_SURE);
    const size_t loaded = sure > 1 ? sure : count_loaded(check, copies, REACH_MAYBE);
    found->loads = sure;
    found->is_idle = loaded <= 1;
    if (found->is_idle) {
        return knows_game(check) ? "; at most one is seen to be loaded" : "";
    }
    const char *words =
        check_text(check, "; the game %s %zu of them", sure > 1 ? "loads" : "may load", loaded);
    const uint64_t cost =
        cache_entry_size(check, check_file(check, copies->items[0])) * (loaded - 1);
    found->memory = sure > 1 ? cost : 0;
    return cost == 0
               ? words
               : check_text(check, "%s, at a cost of %s of memory", words, cli_size(cost).text);
}

/* Two copies that stand for one file on different devices, or seem to; both NO_FILE if none do. */
typedef struct twins {
    size_t first;
    size_t second;
} twins;

static twins find_twins(check_result *check, const number_list *copies)
{
    twins pair = {NO_FILE, NO_FILE};
    table families = {0};
    for (size_t i = 0; i < copies->count && pair.first == NO_FILE; i++) {
        const char *size = NULL;
        const char *family = without_size(check, copies->items[i], &size);
        const table_row *earlier = table_find(&families, family);
        if (earlier) {
            pair = (twins){earlier->numbers.items[0], copies->items[i]};
        }
        table_add(&families, family, copies->items[i]);
    }
    table_release(&families);
    return pair;
}

static const char *wrong_size_words(check_result *check, twins pair, size_t count)
{
    const bool is_declared = strcmp(check_variant(check, pair.first)->family,
                                    check_variant(check, pair.second)->family) == 0;
    return check_text(check, "%s is identical to %s, so one %s the wrong size%s",
                      check_file(check, pair.second)->path, check_file(check, pair.first)->path,
                      is_declared ? "has" : "seems to have",
                      count > 2 ? check_text(check, "; %zu files are alike", count) : "");
}

static void report(check_result *check, const number_list *copies)
{
    finding *found = finding_begin(check, CODE_DUPLICATE_CONTENT, LEVEL_WARNING);
    for (size_t i = 0; i < copies->count; i++) {
        finding_add_file(found, check_file(check, copies->items[i])->path, NULL);
    }
    const inventory_file *first = check_file(check, copies->items[0]);
    const cache_kind cache = cache_of(first);
    const char *paths = list_in_words(check, &found->paths, "");
    const char *cost = weigh(check, found, copies);
    found->bytes = first->size * (copies->count - 1);

    const twins pair = find_twins(check, copies);
    const bool has_variants = pair.first != NO_FILE;
    if (has_variants && differ_in_size(check, pair.first, pair.second) &&
        (cache == CACHE_TEXTURES || cache == CACHE_SHEETS || cache == CACHE_BITMAP_FONTS)) {
        found->is_idle = false;
        found->message = check_text(check, "%s%s", wrong_size_words(check, pair, copies->count),
                                    found->memory > 0 ? cost : "");
        found->advice = "Export it at each size. Deleting one may leave its devices without it.";
        return;
    }
    found->message = check_text(check, "%s are identical, which wastes %s%s", paths,
                                cli_size(found->bytes).text, cost);
    if (has_variants) {
        found->advice = "Every variant needs its own, unless one goes where all of them look.";
    } else if (cache == CACHE_TEXTURES || cache == CACHE_SOUNDS) {
        found->advice = "Keep one, or let --merge-copies send their names to one. A pack stores "
                        "them once, but each is loaded on its own.";
    } else {
        found->advice = "Keep one. A pack stores them once, but each is loaded on its own.";
    }
}

void find_duplicate_contents(check_result *check)
{
    table by_content = files_by_content(&check->assets);
    for (size_t i = 0; i < by_content.rows.count; i++) {
        if (by_content.rows.items[i].numbers.count > 1) {
            report(check, &by_content.rows.items[i].numbers);
        }
    }
    table_release(&by_content);
}
