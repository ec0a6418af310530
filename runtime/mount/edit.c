/* Adding, replacing and removing a layer. */
#include "edit.h"

#include "../../common/hash.h"
#include "../../common/reach.h"
#include "../context/state.h"
#include "../lookup/search.h"

/* ---- Telling a game which paths an edit has touched ------------------------------------------ */

typedef struct change_report {
    const larder_state *before;
    const larder_state *after;
    larder_layer_edit edit;
    larder_catalog old_files; /* of the layer that went; either may have no index */
    larder_catalog new_files;
    larder_path_fn tell;
    void *user;
} change_report;

/* ---- Files ----------------------------------------------------------------------------------- */

static bool record_at_path(const larder_catalog *catalog, larder_name path, larder_file *record)
{
    return catalog->index != NULL &&
           larder_listed_record(
               larder_catalog_file(catalog, path, larder_hash64(path.text, path.length)), record);
}

static bool differs_at(const change_report *report, larder_name path)
{
    larder_file old_file;
    larder_file new_file;
    const bool had = record_at_path(&report->old_files, path, &old_file);
    const bool has = record_at_path(&report->new_files, path, &new_file);
    return had && has ? !larder_hash_equal(&old_file.content, &new_file.content) ||
                            ((old_file.flags ^ new_file.flags) & LARDER_FILE_LOOSE) != 0
                      : had != has;
}

/* Goes through the paths of some indexes together, in order and each once. */
static void tell_files_of(const change_report *report, const larder_index *const *indexes,
                          size_t count)
{
    uint32_t numbers[4] = {0};
    for (;;) {
        const char *paths[4];
        const char *first = NULL;
        for (size_t i = 0; i < count; i++) {
            larder_file file;
            paths[i] = indexes[i] != NULL && larder_index_file(indexes[i], numbers[i], &file)
                           ? file.path
                           : NULL;
            first = paths[i] != NULL && (first == NULL || strcmp(paths[i], first) < 0) ? paths[i]
                                                                                       : first;
        }
        if (first == NULL) {
            return;
        }
        for (size_t i = 0; i < count; i++) {
            numbers[i] += paths[i] != NULL && strcmp(paths[i], first) == 0;
        }
        if (differs_at(report, larder_name_of(first))) {
            report->tell(report->user, first);
        }
    }
}

static void tell_files(const change_report *report)
{
    const larder_index *const indexes[] = {report->old_files.changes, report->new_files.changes,
                                           report->old_files.index, report->new_files.index};
    /* Over one base, only what a patch lists can differ. */
    tell_files_of(report, indexes, report->old_files.index == report->new_files.index ? 2 : 4);
}

/* Nothing is known of their contents, so all count as changed. A directory that cannot be listed
 * has no files that the game could have loaded. */
static void tell_live_files(const change_report *report, const larder_mounted *layer)
{
    if (layer == NULL || !larder_layer_is_live(layer)) {
        return;
    }
    const larder_allocator *const allocator = layer->place.allocator;
    larder_lister lister = {.depth = LARDER_ALL_LEVELS, .entries = {.allocator = allocator}};
    larder_listing listing;
    (void)layer->kind->list(layer, &lister, NULL);
    if (larder_entries_list(&lister.entries, &listing)) {
        for (size_t i = 0; i < listing.count; i++) {
            if (listing.entries[i].kind == LARDER_FILE) {
                report->tell(report->user, listing.entries[i].name);
            }
        }
        larder_release(allocator, listing.entries);
    }
    larder_buffer_release(&lister.entries);
}

/* ---- Names ----------------------------------------------------------------------------------- */

static void tell_if_moved(const change_report *report, larder_name name)
{
    const larder_query query = {.name = name, .hash = larder_hash64(name.text, name.length)};
    const larder_state *const states[] = {report->before, report->after};
    larder_attempt attempts[2];
    const char *paths[2];
    for (size_t i = 0; i < 2; i++) {
        larder_memo_answer answer;
        const larder_status status =
            larder_search_state(states[i], &query, &attempts[i], &answer, NULL);
        paths[i] = status == LARDER_OK ? answer.asset.path : NULL;
    }
    /* A name that only comes or goes leaves nothing in a cache that it could be mistaken for. */
    if (paths[0] != NULL && paths[1] != NULL && strcmp(paths[0], paths[1]) != 0) {
        report->tell(report->user, paths[0]);
        report->tell(report->user, paths[1]);
    }
}

static void tell_moved_files(const change_report *report)
{
    char room[LARDER_MAX_NAME];
    const larder_state *const before = report->before;
    for (size_t i = 0; i < before->stack.count; i++) {
        larder_cursor cursor = {.catalog = before->stack.layers[i]->catalog};
        for (larder_listed file; (file = larder_cursor_next(&cursor)).entry.head != NULL;) {
            larder_reach reach = larder_reach_of(before->settings.rules, larder_listed_path(file));
            while (larder_next_reach(&reach)) {
                tell_if_moved(report, larder_reach_name(&reach, room));
            }
        }
    }
}

static void tell_moved_aliases(const change_report *report, const larder_catalog *catalog)
{
    const bool has_one_base = report->old_files.index == report->new_files.index;
    const larder_index *const indexes[] = {catalog->changes, has_one_base ? NULL : catalog->index};
    larder_alias alias;
    for (size_t i = 0; i < LARDER_COUNT(indexes); i++) {
        for (uint32_t number = 0;
             indexes[i] != NULL && larder_index_pair(indexes[i], LARDER_ALIASES, number, &alias);
             number++) {
            tell_if_moved(report, larder_name_of(alias.name));
        }
    }
}

static void tell_everything(const change_report *report)
{
    tell_files(report);
    tell_live_files(report, report->edit.remove);
    tell_live_files(report, report->edit.add);
    if (!larder_rules_equal(report->before->settings.rules, report->after->settings.rules)) {
        tell_moved_files(report);
    }
    tell_moved_aliases(report, &report->old_files);
    tell_moved_aliases(report, &report->new_files);
}

static void gather_path(void *entries, const char *path)
{
    larder_entries_add(entries, larder_name_of(path), LARDER_FILE);
}

/* The edit led from `before` to `after`. Each path is told once, unless memory runs out. */
static void report_edit(const larder_state *before, const larder_state *after,
                        larder_layer_edit edit, larder_path_fn on_change, void *user)
{
    const larder_catalog none = {NULL, NULL};
    larder_entries gathered = {.allocator = before->root->place.allocator};
    change_report report = {.before = before,
                            .after = after,
                            .edit = edit,
                            .old_files = edit.remove != NULL ? edit.remove->catalog : none,
                            .new_files = edit.add != NULL ? edit.add->catalog : none,
                            .tell = gather_path,
                            .user = &gathered};
    tell_everything(&report);
    larder_listing paths;
    if (larder_entries_list(&gathered, &paths)) {
        larder_listing_sort(&paths);
        for (size_t i = 0; i < paths.count; i++) {
            on_change(user, paths.entries[i].name);
        }
    } else { /* The change is in force, so the game must hear of it, if need be twice. */
        report.tell = on_change;
        report.user = user;
        tell_everything(&report);
    }
    larder_release(gathered.allocator, paths.entries);
    larder_buffer_release(&gathered);
}

/* ---- The edit -------------------------------------------------------------------------------- */

static larder_status place_layer(larder_context *context, const larder_mount_options *options,
                                 const larder_pack *base, larder_layer_edit *edit,
                                 larder_error *error)
{
    if (options->replace != 0 || edit->add == NULL) {
        edit->remove = larder_stack_find(&larder_current(context)->stack, options->replace);
        if (edit->remove == NULL) {
            return larder_not_mounted(options->replace, error);
        }
        if (base != NULL && larder_layer_packs(edit->remove).base != base) {
            return LARDER_FAIL(error, LARDER_WRONG_BASE, base->label, "it has just been replaced");
        }
        if (options->behind && edit->add != NULL && edit->remove->order > 0) {
            return LARDER_FAIL(error, LARDER_INVALID_ARGUMENT, edit->remove->place.label,
                               "it is in front, so what patches or replaces it cannot be `behind`");
        }
    }
    if (edit->add == NULL) {
        return LARDER_OK;
    }
    if (context->last_serial == LARDER_MOST_MOUNTS - 2) {
        return LARDER_FAIL(error, LARDER_OVER_LIMIT, edit->add->place.label,
                           "over the limit of 2^30 mounts in one context");
    }
    const larder_tier tier = options->behind                  ? LARDER_TIER_BEHIND
                             : larder_layer_is_mod(edit->add) ? LARDER_TIER_MODS
                                                              : LARDER_TIER_FRONT;
    edit->add->serial = ++context->last_serial;
    edit->add->id = edit->remove != NULL ? edit->remove->id : ++context->last_layer;
    edit->add->order =
        edit->remove != NULL ? edit->remove->order : larder_order_of(tier, edit->add->id);
    edit->add->is_held = edit->remove != NULL ? larder_word_load(&edit->remove->is_held) : 0;
    return LARDER_OK;
}

void larder_hold_layer(larder_context *context, larder_layer id)
{
    larder_os_lock(&context->lock);
    larder_mounted *const layer = larder_stack_find(&larder_current(context)->stack, id);
    if (layer != NULL) {
        larder_word_store(&layer->is_held, 1);
    }
    larder_os_unlock(&context->lock);
}

larder_status larder_edit_layers(larder_context *context, larder_mounted *add,
                                 const larder_mount_options *options, const larder_pack *base,
                                 larder_layer *id, larder_error *error)
{
    larder_layer_edit edit = {.add = add};
    const larder_ticket ticket = larder_pin(context);
    larder_os_lock(&context->lock);
    const larder_state *const before = larder_current(context);
    larder_status status = place_layer(context, options, base, &edit, error);
    if (status == LARDER_OK) {
        status = larder_publish(context, &before->settings, edit, error);
    }
    const larder_state *const after = larder_current(context);
    larder_os_unlock(&context->lock);

    if (status != LARDER_OK) {
        larder_layer_release(add);
    } else if (id != NULL) {
        *id = add->id;
    }
    if (status == LARDER_OK && options->on_change != NULL) {
        report_edit(before, after, edit, options->on_change, options->user);
    }
    larder_unpin(context, ticket);
    return status;
}

larder_status larder_unmount(larder_context *context, larder_layer layer, larder_path_fn on_change,
                             void *user, larder_error *error)
{
    const larder_mount_options options = {.on_change = on_change, .user = user, .replace = layer};
    return larder_edit_layers(context, NULL, &options, NULL, NULL, error);
}
