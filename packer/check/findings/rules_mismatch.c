/* rules-mismatch: the code sets other search paths or resolutions than the check was given. With no
 * rules given, the summary has the options that the code implies. */
#include "../../../common/names.h"
#include "findings.h"

static const char *const options[LARDER_RULE_KINDS] = {"--search-path", "--resolution"};

typedef struct rule_comparison {
    check_result *check;
    larder_rule_kind kind;
    const text_list *given;
    implied_list implied; /* without the folders that hold no file */
    table names;          /* a name to the implied folders under which it finds a file */
} rule_comparison;

static const char *in_words(const rule_comparison *rules, const char *folder)
{
    return *folder || rules->kind == LARDER_SEARCH_PATHS ? folder_in_words(folder)
                                                         : "no resolution";
}

static size_t place_among(const text_list *list, const char *folder)
{
    return larder_rules_find((larder_strings){list->items, list->count}, folder);
}

static void index_names(rule_comparison *rules)
{
    check_result *check = rules->check;
    const implied_list *all = &check->code.implied[rules->kind];
    for (size_t i = 0; i < all->count; i++) {
        const char *folder = all->items[i].folder;
        bool has_files = false;
        for (size_t j = 0; j < check->assets.files.count; j++) {
            const char *name = rules->kind == LARDER_SEARCH_PATHS
                                   ? path_inside(folder, check_variant(check, j)->plain_path)
                               : *folder ? without_resolution(&check->graph.strings,
                                                              check_file(check, j)->path, folder)
                                         : check_file(check, j)->path;
            if (name) {
                has_files = true;
                table_add(&rules->names, name, rules->implied.count);
            }
        }
        if (has_files) {
            LIST_ADD(rules->implied, all->items[i]);
        }
    }
}

/* A name that finds a file under both, or NULL. */
static const char *shared_name(const rule_comparison *rules, size_t first, size_t second)
{
    for (size_t i = 0; i < rules->names.rows.count; i++) {
        const number_list *folders = &rules->names.rows.items[i].numbers;
        size_t found = 0;
        for (size_t j = 0; folders->count > 1 && j < folders->count; j++) {
            found += folders->items[j] == first || folders->items[j] == second;
        }
        if (found == 2) {
            return rules->names.rows.items[i].key;
        }
    }
    return NULL;
}

/* Search paths that are set in branches, and hold files of the same names, are sizes. */
static bool is_variant(const rule_comparison *rules, size_t folder)
{
    const implied_folder *folders = rules->implied.items;
    const bool can_be = rules->kind == LARDER_SEARCH_PATHS && folders[folder].is_conditional;
    for (size_t i = 0; can_be && i < rules->implied.count; i++) {
        if (i != folder && folders[i].is_conditional && shared_name(rules, i, folder)) {
            return true;
        }
    }
    return false;
}

static void add_options(const rule_comparison *rules, text_list *implied)
{
    check_result *check = rules->check;
    const char *variants = NULL;
    for (size_t i = 0; i < rules->implied.count; i++) {
        const char *folder = rules->implied.items[i].folder;
        const bool is_size = is_variant(rules, i);
        const bool goes_without_saying = !*folder && i + 1 == rules->implied.count;
        if (!goes_without_saying && !(is_size && variants)) {
            LIST_ADD(*implied, options[rules->kind]);
            LIST_ADD(*implied, *folder ? folder : ".");
        }
        if (is_size) {
            variants = variants ? check_text(check, "%s,%s", variants, folder) : folder;
        }
    }
    if (variants) {
        LIST_ADD(*implied, "--variants");
        LIST_ADD(*implied, variants);
    }
}

static finding *begin(const rule_comparison *rules, finding_level level, const implied_folder *rule)
{
    finding *found = finding_begin(rules->check, CODE_RULES_MISMATCH, level);
    found->advice = "Check and pack with the rules that the game runs under.";
    LIST_ADD(found->paths, *rule->folder ? rule->folder : ".");
    LIST_ADD(found->places, rule->place);
    return found;
}

static void compare_order(const rule_comparison *rules, size_t first, size_t second)
{
    const implied_folder *a = &rules->implied.items[first];
    const implied_folder *b = &rules->implied.items[second];
    const size_t place = place_among(rules->given, a->folder);
    const text_list *variants = &rules->check->devices.variants;
    const bool has_order = !(a->is_conditional && b->is_conditional) &&
                           place_among(variants, a->folder) == variants->count;
    const char *name =
        has_order && place < rules->given->count && place_among(rules->given, b->folder) < place
            ? shared_name(rules, first, second)
            : NULL;
    if (name) {
        finding *found = begin(rules, LEVEL_WARNING, b->place.file ? b : a);
        LIST_ADD(found->names, check_text(rules->check, "%s", name));
        found->message = check_text(rules->check,
                                    "the code puts %s first, before %s, but the rules put it "
                                    "after; so \"%s\" finds another "
                                    "file in the game",
                                    in_words(rules, a->folder), in_words(rules, b->folder), name);
    }
}

static void compare(const rule_comparison *rules)
{
    check_result *check = rules->check;
    for (size_t i = 0; i < rules->implied.count; i++) {
        const implied_folder *rule = &rules->implied.items[i];
        if (rule->place.file && place_among(rules->given, rule->folder) == rules->given->count) {
            begin(rules, LEVEL_NOTE, rule)->message =
                check_text(check, "the code adds %s, but the rules have no %s %s", rule->folder,
                           options[rules->kind], rule->folder);
        }
        for (size_t j = i + 1; j < rules->implied.count; j++) {
            compare_order(rules, i, j);
        }
    }
}

static void report_extra_rules(const rule_comparison *rules)
{
    check_result *check = rules->check;
    const implied_list *all = &check->code.implied[rules->kind];
    const text_list *variants = &check->devices.variants;
    text_list known = {0};
    const implied_folder *first = NULL;
    for (size_t i = 0; i < all->count; i++) {
        LIST_ADD(known, all->items[i].folder);
        first = first || !all->items[i].place.file ? first : &all->items[i];
    }
    for (size_t i = 0; first && i < rules->given->count; i++) {
        const implied_folder extra = {.folder = rules->given->items[i], .place = first->place};
        /* The code may well build the name of a variant, such as a language's. */
        if (place_among(&known, extra.folder) == known.count &&
            place_among(variants, extra.folder) == variants->count) {
            begin(rules, LEVEL_NOTE, &extra)->message =
                check_text(check, "the rules have %s %s, which no literal in the code sets",
                           options[rules->kind], extra.folder);
        }
    }
    free(known.items);
}

static void print_options(check_result *check)
{
    check_summary *summary = &check->summary;
    const char *line = "";
    for (size_t i = 0; i < summary->implied_options.count; i++) {
        const char *option = summary->implied_options.items[i];
        const char *quote = strchr(option, ' ') ? "\"" : "";
        line = check_text(check, "%s %s%s%s", line, quote, option, quote);
    }
    if (*line) {
        LIST_ADD(summary->unchecked,
                 check_text(check, "No rules were given. The code implies these:%s", line));
    }
}

void find_rules_mismatches(check_result *check)
{
    const bool has_rules =
        check->devices.search_paths.count > 1 || check->devices.resolutions.count > 1;
    for (larder_rule_kind kind = 0; kind < LARDER_RULE_KINDS; kind++) {
        rule_comparison rules = {check, kind,
                                 .given = kind == LARDER_SEARCH_PATHS
                                              ? &check->devices.search_paths
                                              : &check->devices.resolutions};
        index_names(&rules);
        add_options(&rules, &check->summary.implied_options);
        if (has_rules) {
            compare(&rules);
            report_extra_rules(&rules);
        }
        free(rules.implied.items);
        table_release(&rules.names);
    }
    if (!has_rules) {
        print_options(check);
    }
}
