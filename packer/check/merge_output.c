/* What --merge-copies writes, and what it says of that. */
#include "merge_output.h"

#include "../support/files.h"
#include "../support/json.h"
#include "../support/merges.h"
#include "output.h"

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
