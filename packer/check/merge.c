/* Choosing which copies an alias can stand in for. Whatever a name found before, it must find the
 * same bytes afterwards, on every device. */
#include "merge.h"

#include "../../common/names.h"
#include "../references/text/slices.h"
#include "../support/files.h"
#include "../support/json_output.h"
#include "../support/merges.h"
#include "../support/unicode.h"
#include "caches.h"
#include "content_hashes.h"
#include "links.h"
#include "output.h"
#include "size_marks.h"

typedef struct copy_facts {
    bool is_loaded; /* for sure, and by the rules that were given */
    bool is_pinned; /* something reaches it in a way that no alias can change */
} copy_facts;

typedef struct merger {
    check_result *check;
    file_links *links;
    copy_facts *copies; /* for each file */
    table bare_names;   /* an alias with such a key would bend a sheet's or a font's reference */
    table sizeless;     /* a path less all that looks like a size, to its files */
    merge_plan plan;
} merger;

/* ---- What is known of each file -------------------------------------------------------------- */

static void note_files(merger *work)
{
    check_result *check = work->check;
    for (size_t i = 0; i < check->assets.files.count; i++) {
        const char *size = NULL;
        table_add(&work->sizeless, without_size(check, i, &size), i);
        const document *held = &check_file(check, i)->document;
        for (size_t j = 0; j < held->reference_count; j++) {
            if (held->references[j].flags & REFERENCE_BARE_ALIAS) {
                table_insert(&work->bare_names, held->references[j].text);
            }
        }
    }
}

/* The game may spell a name in ways that the rules would not, such as "./a.png". */
static void note_uses(merger *work)
{
    const check_result *check = work->check;
    for (size_t i = 0; i < check->graph.uses.count; i++) {
        const name_request *asked = &check->graph.uses.items[i].asked;
        const size_t file = check->graph.uses.items[i].got.file;
        if (file == NO_FILE) {
            continue;
        }
        if (asked->target.form == NAME_PATH ||
            check->graph.uses.items[i].got.kind == ANSWER_WRONG_CASE) {
            work->copies[file].is_pinned = true;
        } else if (asked->target.route != ROUTE_GUESS) {
            LIST_ADD(work->links[file].names, asked->target.name);
        }
        work->copies[file].is_loaded |=
            asked->reach == REACH_SURE && asked->target.route != ROUTE_GUESS;
    }
}

static bool is_variant(merger *work, size_t file)
{
    check_result *check = work->check;
    const char *size = NULL;
    return strcmp(check_variant(check, file)->family, check_file(check, file)->path) != 0 ||
           table_find(&work->sizeless, without_size(check, file, &size))->numbers.count > 1;
}

/* An ETC1 texture names its alpha channel by its own path. */
static bool names_others(check_result *check, const inventory_file *file)
{
    return file->document.reference_count > 0 ||
           inventory_find(&check->assets, check_text(check, "%s@alpha", file->path)) != NO_FILE;
}

/* The engine picks a sound's decoder by the extension, and cuts up a ".9.png". */
static const char *treatment_of(const char *path)
{
    static const char nine_patch[] = ".9.png";
    return text_has_extension(larder_name_of(path), nine_patch) ? nine_patch
                                                                : larder_extension(path);
}

/* ---- Names ----------------------------------------------------------------------------------- */

/* Whether a dictionary can hold the name, and every device finds this file under it. */
static bool is_firm(check_result *check, const char *name, size_t file)
{
    char *printable = cli_printable(name);
    bool firm = strcmp(printable, name) == 0;
    free(printable);
    for (size_t i = 0; i < check->devices.all.count && firm; i++) {
        firm = look_up(&check->devices.all.items[i], name, false).file == file;
    }
    return firm;
}

/* The longest, which leans least on the search paths; NULL if no name will do. An alias takes only
 * one step, so its target cannot be another. */
static const char *target_for(merger *work, size_t file)
{
    const text_list *names = &work->links[file].names;
    const char *target = NULL;
    for (size_t i = 0; i < names->count; i++) {
        const char *name = names->items[i];
        if (!finder_alias(&work->check->devices.names, name) &&
            larder_is_path(larder_name_of(name)) && (!target || strlen(name) > strlen(target)) &&
            is_firm(work->check, name, file)) {
            target = name;
        }
    }
    return target;
}

static bool can_redirect(merger *work, size_t file)
{
    const text_list *names = &work->links[file].names;
    bool can = !work->copies[file].is_pinned && names->count > 0;
    for (size_t i = 0; i < names->count && can; i++) {
        can = !table_find(&work->bare_names, names->items[i]) &&
              is_firm(work->check, names->items[i], file);
    }
    return can;
}

/* ---- Groups ---------------------------------------------------------------------------------- */

/* Best is one that must stay anyway, and then one that the game loads. NO_FILE if none will do. */
static size_t choose_keeper(merger *work, const number_list *group)
{
    size_t keeper = NO_FILE;
    int best = -1;
    for (size_t i = 0; i < group->count; i++) {
        const size_t file = group->items[i];
        const int merit = (can_redirect(work, file) ? 0 : 2) + work->copies[file].is_loaded;
        if (merit > best && target_for(work, file)) {
            best = merit;
            keeper = file;
        }
    }
    return keeper;
}

static void merge_group(merger *work, const number_list *group)
{
    const size_t keeper = group->count > 1 ? choose_keeper(work, group) : NO_FILE;
    if (keeper == NO_FILE) {
        return;
    }
    merge_plan *plan = &work->plan;
    const char *target = target_for(work, keeper);
    size_t merged = 0;
    size_t loaded = work->copies[keeper].is_loaded;
    for (size_t i = 0; i < group->count; i++) {
        const size_t file = group->items[i];
        if (file != keeper && can_redirect(work, file)) {
            const text_list *names = &work->links[file].names;
            for (size_t j = 0; j < names->count; j++) {
                LIST_ADD(plan->aliases, (larder_alias){names->items[j], target});
            }
            LIST_ADD(plan->merged, check_file(work->check, file)->path);
            merged++;
            loaded += work->copies[file].is_loaded;
        }
    }
    const inventory_file *kept = check_file(work->check, keeper);
    const uint64_t size = merged > 0 ? cache_entry_size(work->check, kept) : 0;
    plan->left -= merged;
    plan->memory += loaded > 1 ? size * (loaded - 1) : 0;
    plan->most_memory += size * merged;
    plan->most_sound_memory += cache_of(kept) == CACHE_SOUNDS ? size * merged : 0;
}

static void merge_identical(merger *work, const number_list *identical)
{
    table groups = {0};
    size_t count = 0;
    for (size_t i = 0; i < identical->count; i++) {
        const size_t number = identical->items[i];
        const inventory_file *file = check_file(work->check, number);
        if (cache_of(file) != CACHE_TEXTURES && cache_of(file) != CACHE_SOUNDS) {
            continue;
        }
        count++;
        if (!file->fault && !is_variant(work, number) && !names_others(work->check, file)) {
            char *treatment = cli_fold_case(treatment_of(file->path));
            table_add(&groups, treatment, number);
            free(treatment);
            text_list_sort(&work->links[number].names);
        }
    }
    work->plan.left += count > 0 ? count - 1 : 0;
    for (size_t i = 0; i < groups.rows.count; i++) {
        merge_group(work, &groups.rows.items[i].numbers);
    }
    table_release(&groups);
}

merge_plan plan_merge(check_result *result)
{
    const size_t count = result->assets.files.count;
    merger work = {.check = result,
                   .links = links_of_files(result),
                   .copies = cli_allocate(count, sizeof(copy_facts))};
    note_files(&work);
    note_uses(&work);
    table by_content = files_by_content(&result->assets);
    for (size_t i = 0; i < by_content.rows.count; i++) {
        if (by_content.rows.items[i].numbers.count > 1) {
            merge_identical(&work, &by_content.rows.items[i].numbers);
        }
    }
    text_list_sort(&work.plan.merged);
    table_release(&by_content);
    table_release(&work.sizeless);
    table_release(&work.bare_names);
    free(work.copies);
    links_release(work.links, count);
    return work.plan;
}

void merge_plan_release(merge_plan *plan)
{
    free(plan->aliases.items);
    free(plan->merged.items);
    *plan = (merge_plan){0};
}

/* ---- Writing the plan, and telling of it ----------------------------------------------------- */

static void set_aliases(plist_t filenames, const larder_alias *aliases, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        plist_dict_set_item(filenames, aliases[i].name, plist_new_string(aliases[i].target));
    }
}

/* Merges that came in through --aliases stay on record, or they would pass for the game's own. */
static plist_t record_of(const check_result *result, const merge_plan *plan)
{
    const char *own_path = result->options->input.rules.aliases;
    plist_t record = own_path ? merges_read(own_path) : NULL;
    record = record ? record : plist_new_dict();
    plist_t own = plist_new_dict();
    set_aliases(own, result->aliases.items, result->aliases.count);
    for (size_t i = 0; i < plan->aliases.count; i++) {
        const char *name = plan->aliases.items[i].name;
        plist_t before = plist_dict_get_item(own, name);
        if (!plist_dict_get_item(record, name)) {
            plist_dict_set_item(record, name, before ? plist_copy(before) : plist_new_string(name));
        }
    }
    plist_free(own);
    return record;
}

static plist_t dictionary_of(const check_result *result, const merge_plan *plan)
{
    plist_t metadata = plist_new_dict();
    plist_dict_set_item(metadata, "version", plist_new_uint(1));
    plist_dict_set_item(metadata, "generator", plist_new_string(MERGES_GENERATOR));
    plist_dict_set_item(metadata, "merged", record_of(result, plan));
    plist_t filenames = plist_new_dict();
    set_aliases(filenames, result->aliases.items, result->aliases.count);
    set_aliases(filenames, plan->aliases.items, plan->aliases.count);
    plist_t root = plist_new_dict();
    plist_dict_set_item(root, "metadata", metadata);
    plist_dict_set_item(root, "filenames", filenames);
    return root;
}

larder_status merge_write(const check_result *result, const merge_plan *plan, larder_error *error)
{
    const char *path = result->options->merge_copies;
    plist_t root = dictionary_of(result, plan);
    char *xml = NULL;
    uint32_t size = 0;
    plist_to_xml(root, &xml, &size);
    plist_free(root);
    const larder_status status = cli_write_file(path, cli_require(xml), size, error);
    larder_plist_release(xml);
    return status;
}

void merge_print(const check_result *result, const merge_plan *plan,
                 void (*say)(const char *format, ...) LARDER_PRINTF(1, 2))
{
    const bool knows_loads = knows_game(result);
    say("%s sends %s of %s to a copy.", result->options->merge_copies,
        cli_count(plan->aliases.count, "name").text, cli_count(plan->merged.count, "file").text);
    if (knows_loads && plan->memory == plan->most_memory) {
        say("That saves %s of memory.", cli_size(plan->memory).text);
    } else if (knows_loads) {
        say("That saves %s of memory, and %s if the game loads every copy.",
            cli_size(plan->memory).text, cli_size(plan->most_memory).text);
    } else {
        say("That saves %s of memory if the game loads every copy.",
            cli_size(plan->most_memory).text);
    }
    if (plan->most_sound_memory > 0) {
        say("Sounds make up %s of that, which the stock engine saves only on Android and Linux.",
            cli_size(plan->most_sound_memory).text);
    }
    if (plan->left > 0) {
        say("It leaves %s alone: variants, and files that an alias cannot safely stand in for.",
            cli_count(plan->left, "identical file").text);
    }
}

json_t *merge_json(const check_result *result, const merge_plan *plan)
{
    return json_pack("{so so so so so so}", "output", cli_json_text(result->options->merge_copies),
                     "paths", texts_json(&plan->merged), "aliases",
                     cli_json_number(plan->aliases.count), "left", cli_json_number(plan->left),
                     "memory", cli_json_number(plan->memory), "most_memory",
                     cli_json_number(plan->most_memory));
}
