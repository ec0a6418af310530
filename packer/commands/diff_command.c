/* larder diff: the files, aliases and rules that differ between two packs. */
#include <string.h>

#include "../patch/changes.h"
#include "../support/json_output.h"
#include "commands.h"

static const char *storage_of(const compared_pack *side, const larder_file *file)
{
    return cli_is_loose(file) ? "loose" : cli_is_kept(side, file) ? "raw" : "packed";
}

static void print_changed(const cli_versions *versions, const cli_change *change)
{
    const char *const storage = storage_of(&versions->after, change->after);
    const bool stays = strcmp(storage, storage_of(&versions->before, change->before)) == 0;
    cli_print_line("changed  %s  (%s -> %s%s%s)", change->path, cli_size(change->before->size).text,
                   cli_size(change->after->size).text, stays ? "" : ", now ", stays ? "" : storage);
}

static void print_file(const cli_versions *versions, const cli_change *change)
{
    const larder_file *const file = change->kind == CLI_REMOVED ? change->before : change->after;
    if (change->kind == CLI_CHANGED) {
        print_changed(versions, change);
    } else if (change->kind == CLI_MOVED) {
        cli_print_line("moved    %s -> %s  (%s)", change->before->path, change->path,
                       cli_size(file->size).text);
    } else if (change->kind != CLI_VACATED) {
        cli_print_line("%-8s %s  (%s)", cli_change_name(change->kind), change->path,
                       cli_size(file->size).text);
    }
}

/* Null for a rule that is the same in both. Takes the two values over. */
static json_t *rule_json(bool changed, json_t *before, json_t *after)
{
    json_t *const rule = json_pack("{s:o, s:o}", "old", before, "new", after);
    if (changed) {
        return rule;
    }
    json_decref(rule);
    return json_null();
}

static json_t *rules_json(const cli_versions *versions, const cli_changes *changes)
{
    const compared_pack *const before = &versions->before;
    const compared_pack *const after = &versions->after;
    return json_pack("{s:o, s:o, s:o}", "search_paths",
                     rule_json(changes->search_paths, cli_json_texts(before->search_paths),
                               cli_json_texts(after->search_paths)),
                     "resolutions",
                     rule_json(changes->resolutions, cli_json_texts(before->resolutions),
                               cli_json_texts(after->resolutions)),
                     "ignore_case",
                     rule_json(changes->ignore_case, json_boolean(before->pack->index.ignore_case),
                               json_boolean(after->pack->index.ignore_case)));
}

/* JSON is also the plainest way to show a list that holds "". */
static void print_rules(json_t *rules)
{
    const char *name;
    json_t *rule;
    json_object_foreach(rules, name, rule)
    {
        if (!json_is_null(rule)) {
            char *const before = json_dumps(json_object_get(rule, "old"), JSON_ENCODE_ANY);
            char *const after = json_dumps(json_object_get(rule, "new"), JSON_ENCODE_ANY);
            cli_print_line("rule     %s  (%s -> %s)", name, before, after);
            free(before);
            free(after);
        }
    }
    json_decref(rules);
}

static void print_text(const cli_versions *versions, const cli_changes *changes)
{
    for (size_t i = 0; i < changes->file_count; i++) {
        print_file(versions, &changes->files[i]);
    }
    for (size_t i = 0; i < changes->pair_counts[LARDER_ALIASES]; i++) {
        const cli_pair_change *const alias = &changes->pairs[LARDER_ALIASES][i];
        cli_print_line("alias    %s  (%s -> %s)", alias->name,
                       alias->before != NULL ? alias->before : "none",
                       alias->after != NULL ? alias->after : "none");
    }
    print_rules(rules_json(versions, changes));
    char *const summary = cli_summarise_changes(changes);
    cli_print_line("%s", summary);
    free(summary);
}

static json_t *file_json(const cli_versions *versions, const cli_change *change)
{
    const bool remains = change->after != NULL;
    const larder_file *const file = remains ? change->after : change->before;
    json_t *const entry = json_pack(
        "{s:o, s:o, s:s}", "path", cli_json_text(change->path), "size", cli_json_number(file->size),
        "storage", storage_of(remains ? &versions->after : &versions->before, file));
    if (change->kind == CLI_CHANGED) {
        json_object_set_new(entry, "old_size", cli_json_number(change->before->size));
    } else if (change->kind == CLI_MOVED) {
        json_object_set_new(entry, "old_path", cli_json_text(change->before->path));
    }
    return entry;
}

static void print_json(const cli_versions *versions, const cli_changes *changes)
{
    json_t *const result =
        json_pack("{s:o, s:o}", "old_id", cli_json_hash(&versions->before.pack->index.id), "new_id",
                  cli_json_hash(&versions->after.pack->index.id));
    for (cli_change_kind kind = CLI_ADDED; kind < CLI_VACATED; kind++) {
        json_t *const files = json_array();
        for (size_t i = 0; i < changes->file_count; i++) {
            if (changes->files[i].kind == kind) {
                json_array_append_new(files, file_json(versions, &changes->files[i]));
            }
        }
        json_object_set_new(result, cli_change_name(kind), files);
    }
    json_t *const aliases = json_array();
    for (size_t i = 0; i < changes->pair_counts[LARDER_ALIASES]; i++) {
        const cli_pair_change *const alias = &changes->pairs[LARDER_ALIASES][i];
        json_array_append_new(
            aliases, json_pack("{s:o, s:o, s:o}", "name", cli_json_text(alias->name), "old",
                               cli_json_text(alias->before), "new", cli_json_text(alias->after)));
    }
    json_object_set_new(result, "aliases", aliases);
    json_object_set_new(result, "rules", rules_json(versions, changes));
    cli_print_json(result);
}

cli_exit command_diff(const cli_arguments *arguments)
{
    larder_error error;
    const patch_options options = cli_patch_options(arguments);
    cli_versions versions;
    const larder_status status = cli_versions_open(&options, &versions, &error);
    if (status == LARDER_OK) {
        cli_changes changes = cli_find_changes(&versions);
        (arguments->json ? print_json : print_text)(&versions, &changes);
        cli_release_changes(&changes);
    }
    cli_versions_close(&versions);
    return status == LARDER_OK ? CLI_FINE : cli_fail(&error);
}
