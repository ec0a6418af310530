/* Each file of a mod is judged by what the runtime answers for the names that reach it. */
#include "review.h"

#include "../../common/hash.h"
#include "../../common/reach.h"
#include "../../runtime/mods/fitted_layer.h"
#include "../../runtime/mods/wrapping.h"
#include "../../runtime/mount/mount.h"
#include "../support/files.h"
#include "../support/message.h"
#include "../support/unicode.h"

/* The files behind a mod, by the ways in which a modder misses one. Each maps a key to a path. */
typedef enum miss_kind { MISSED_CASE, MISSED_EXTENSION, MISSED_FOLDER, MISS_KINDS } miss_kind;

typedef struct mod_review {
    larder_context *context;
    json_t *behind[MISS_KINDS];
    const larder_mounted *mod;
    json_t *files;
} mod_review;

static const char *last_part_of(const char *path)
{
    return path + larder_base_start(larder_name_of(path));
}

static char *miss_key(miss_kind kind, const char *path)
{
    char *const key = cli_fold_case(kind == MISSED_FOLDER ? last_part_of(path) : path);
    char *const base = key + larder_base_start(larder_name_of(key));
    if (kind == MISSED_EXTENSION && base[0] != '\0') {
        base[1 + strcspn(base + 1, ".")] = '\0'; /* also the "a.png.png" of hidden extensions */
    }
    return key;
}

static const char *missed_file(const mod_review *review, miss_kind kind, const char *path)
{
    char *const key = miss_key(kind, path);
    const char *const found = json_string_value(json_object_get(review->behind[kind], key));
    free(key);
    return found;
}

static larder_status list_layer_files(const larder_mounted *layer, larder_listing *listing,
                                      larder_error *error)
{
    larder_lister lister = {.depth = LARDER_ALL_LEVELS, .entries = {.allocator = &cli_allocator}};
    const larder_status status = layer->kind->list(layer, &lister, error);
    (void)larder_entries_list(&lister.entries, listing); /* this allocator does not fail */
    larder_buffer_release(&lister.entries);
    larder_listing_sort(listing);
    return status;
}

static void remember_behind(mod_review *review, const char *path)
{
    for (miss_kind kind = MISSED_CASE; kind < MISS_KINDS; kind++) {
        char *const key = miss_key(kind, path);
        if (json_object_get(review->behind[kind], key) == NULL) {
            json_object_set_new_nocheck(review->behind[kind], key, cli_json_text(path));
        }
        free(key);
    }
}

/* ---- One file -------------------------------------------------------------------------------- */

/* Takes `reason` over. It and `other` may be NULL. */
static void tell(const mod_review *review, const char *path, const char *effect, const char *other,
                 char *reason)
{
    json_array_append_new(review->files, json_pack("{s:o,s:s,s:o,s:o}", "path", cli_json_text(path),
                                                   "effect", effect, "other", cli_json_text(other),
                                                   "reason", cli_json_text(reason)));
    free(reason);
}

/* What one name finds in front of a mod's file, and behind the mod. The texts are its own. */
typedef struct rivals {
    const larder_mounted *mod;
    const char *path;
    bool has_passed_mod;
    char *other_mod; /* in front */
    char *own_file;  /* likewise, under an earlier search path */
    char *replaced;
    const char *own_resolution;
} rivals;

static void note_rival(void *user, const larder_candidate *candidate)
{
    rivals *const found = user;
    if (candidate->asset == NULL || candidate->ignoring_case) {
        return;
    }
    if (candidate->asset->layer == found->mod->id) {
        const bool is_itself = strcmp(candidate->path, found->path) == 0;
        if (!found->has_passed_mod && !is_itself) {
            found->own_file = cli_copy(candidate->path);
            found->own_resolution = candidate->resolution;
        } else if (is_itself && found->own_file != NULL &&
                   strcmp(found->own_resolution, candidate->resolution) != 0) {
            free(found->own_file); /* each is for its own devices */
            found->own_file = NULL;
        }
        found->has_passed_mod = true;
    } else if (!found->has_passed_mod && found->other_mod == NULL) {
        found->other_mod = cli_copy(candidate->place);
    } else if (found->has_passed_mod &&
               (found->replaced == NULL || strcmp(candidate->path, found->path) == 0)) {
        free(found->replaced);
        found->replaced = cli_copy(candidate->path);
    }
}

/* The shortest name that reaches a path, which is the one that a game asks for. */
static char *plainest_name(const larder_state *state, const char *path)
{
    char room[LARDER_MAX_NAME];
    char *plainest = cli_copy(path);
    larder_reach reach = larder_reach_of(state->settings.rules, larder_name_of(path));
    while (larder_next_reach(&reach)) {
        const larder_name name = larder_reach_name(&reach, room);
        if (name.length < strlen(plainest)) {
            memcpy(plainest, name.text, name.length);
            plainest[name.length] = '\0';
        }
    }
    return plainest;
}

static bool hash_in_layer(larder_context *context, const larder_mounted *layer, const char *path,
                          larder_hash *hash)
{
    larder_attempt attempt = {.fold_case = false};
    larder_asset asset;
    return larder_path_set(&attempt.path, larder_name_of(path)) &&
           layer->kind->find(layer, &attempt, &asset, NULL) == LARDER_OK &&
           larder_content_hash(context, &asset, hash, NULL) == LARDER_OK;
}

static bool is_as_before(const mod_review *review, const char *path)
{
    const larder_state *const state = larder_current(review->context);
    const larder_live live = state->settings.live;
    larder_hash own;
    larder_hash former;
    for (size_t i = 0; i < larder_state_depth(state, live); i++) {
        const larder_mounted *const layer = larder_state_layer(state, live, i);
        if (layer->order < review->mod->order &&
            hash_in_layer(review->context, layer, path, &former)) {
            return hash_in_layer(review->context, review->mod, path, &own) &&
                   larder_hash_equal(&own, &former);
        }
    }
    return false;
}

static bool is_in_known_folder(const mod_review *review, const char *path)
{
    char *const folder = cli_format("%.*s", (int)(last_part_of(path) - path), path);
    const bool is_known = folder[0] != '\0' && missed_file(review, MISSED_CASE, folder) != NULL;
    free(folder);
    return is_known;
}

static void judge_new_file(const mod_review *review, const char *path)
{
    const char *other = missed_file(review, MISSED_CASE, path);
    if (other != NULL) {
        tell(review, path, "none", other, cli_format("the game spells it %s", other));
        return;
    }
    other = missed_file(review, MISSED_EXTENSION, path);
    if (other == NULL && !is_in_known_folder(review, path)) {
        other = missed_file(review, MISSED_FOLDER, path);
    }
    tell(review, path, "adds", other,
         other != NULL ? cli_format("to replace %s, give it that path", other) : NULL);
}

static void judge_file(const mod_review *review, const char *path)
{
    char *const name = plainest_name(larder_current(review->context), path);
    const char *const target = larder_alias_target(review->context, name);
    char *const unaliased = cli_format("./%s", name);
    rivals found = {.mod = review->mod, .path = path};
    (void)larder_each_candidate(review->context, unaliased, note_rival, &found, NULL);
    const bool has_its_path = found.replaced != NULL && strcmp(found.replaced, path) == 0;

    if (target != NULL && strcmp(target, name) != 0 && strcmp(target, path) != 0) {
        tell(review, path, "none", target,
             cli_format("%s is an alias, for which the game loads %s", name, target));
    } else if (found.other_mod != NULL) {
        tell(review, path, "none", NULL, cli_format("%s hides it", found.other_mod));
    } else if (found.own_file != NULL && !has_its_path) {
        tell(review, path, "none", found.own_file,
             cli_format("the mod's own %s is found first", found.own_file));
    } else if (has_its_path && is_as_before(review, path)) {
        tell(review, path, "none", path, cli_copy("it is the same as the file that it replaces"));
    } else if (found.replaced != NULL) {
        tell(review, path, "replaces", found.replaced, NULL);
    } else {
        judge_new_file(review, path);
    }
    free(found.other_mod);
    free(found.own_file);
    free(found.replaced);
    free(unaliased);
    free(name);
}

/* ---- One mod --------------------------------------------------------------------------------- */

/* Junk is no news, and neither is a README beside the mod. */
static void tell_left_out(const mod_review *review, const larder_fit *fit)
{
    for (size_t i = 0; i < fit->count; i++) {
        const larder_mod_file *const file = &fit->files[i];
        if (file->fate == LARDER_MOD_OUTSIDE &&
            !larder_is_for_people(larder_name_of(last_part_of(file->own)))) {
            tell(review, file->own, "none", NULL,
                 cli_format("it lies outside %.*s, where the mod starts", (int)fit->wrapping.length,
                            fit->wrapping.text));
        } else if (file->fate == LARDER_MOD_UNREADABLE) {
            tell(review, file->own, "none", NULL, cli_copy("its name is in an unknown encoding"));
        } else if (file->fate == LARDER_MOD_TWICE) {
            tell(review, file->own, "none", file->path,
                 cli_format("the mod has %s in another spelling too", file->path));
        }
    }
}

static json_t *review_mod(mod_review *review, const larder_mounted *mod, larder_listing files)
{
    review->mod = mod;
    review->files = json_array();
    for (size_t i = 0; i < files.count; i++) {
        if (files.entries[i].kind == LARDER_FILE) {
            judge_file(review, files.entries[i].name);
        }
    }
    const larder_fit *const fit = larder_fit_of(mod);
    const larder_name wrapping = fit != NULL ? fit->wrapping : larder_name_of("");
    if (fit != NULL) {
        tell_left_out(review, fit);
    }
    char *const folder = cli_format("%.*s", (int)wrapping.length, wrapping.text);
    json_t *const result =
        json_pack("{s:o,s:o,s:o,s:o}", "mod", cli_json_text(mod->place.label), "folder",
                  cli_json_text(folder), "warning",
                  cli_json_text(fit != NULL ? fit->warning : NULL), "files", review->files);
    free(folder);
    return result;
}

static larder_status review_layers(larder_context *context, json_t *mods, larder_error *error)
{
    const larder_state *const state = larder_current(context);
    const larder_live live = state->settings.live;
    mod_review review = {.context = context,
                         .behind = {json_object(), json_object(), json_object()}};
    larder_status status = LARDER_OK;
    for (size_t i = larder_state_depth(state, live); status == LARDER_OK && i-- > 0;) {
        const larder_mounted *const layer = larder_state_layer(state, live, i);
        larder_listing files;
        larder_error failure; /* a folder of the game's that cannot be listed costs only hints */
        if (list_layer_files(layer, &files, &failure) != LARDER_OK && larder_layer_is_mod(layer)) {
            *error = failure;
            status = failure.status;
        } else if (larder_layer_is_mod(layer)) {
            json_array_append_new(mods, review_mod(&review, layer, files));
        }
        for (size_t file = 0; file < files.count; file++) {
            const larder_entry entry = files.entries[file];
            char *const path = cli_format("%s%s", entry.name, entry.kind == LARDER_FILE ? "" : "/");
            remember_behind(&review, path);
            free(path);
        }
        free(files.entries);
    }
    for (miss_kind kind = MISSED_CASE; kind < MISS_KINDS; kind++) {
        json_decref(review.behind[kind]);
    }
    return status;
}

static larder_status mount_for_review(cli_input *input, const char *path, larder_error *error)
{
    if (cli_is_url(path)) {
        return cli_input_mount(input, path, error);
    }
    larder_path absolute;
    const larder_mount_options options = {.label = path, .verify = true};
    const larder_mod_terms terms = {.fit = larder_fit_layer, .allow_unsigned = true, .folder = 1};
    larder_status status = cli_absolute(path, &absolute, error);
    if (status == LARDER_OK) {
        status = larder_mount_mod(input->context, absolute.text, &options, &terms, NULL, error);
    }
    return status == LARDER_WRONG_TYPE ? cli_input_mount(input, path, error) : status;
}

larder_status mods_review(const input_options *options, const char *path, json_t **mods,
                          larder_error *error)
{
    *mods = json_array();
    input_options game = *options;
    game.mounts.count = 0;
    cli_input input;
    larder_status status = cli_input_open(&game, path, &input, error);
    if (status != LARDER_OK) {
        return status;
    }
    for (size_t i = 0; status == LARDER_OK && i < options->mounts.count; i++) {
        status = mount_for_review(&input, options->mounts.items[i], error);
    }
    if (status == LARDER_OK) {
        status = review_layers(input.context, *mods, error);
    }
    cli_input_close(&input);
    return status;
}

/* ---- Telling --------------------------------------------------------------------------------- */

static const char *text_in(const json_t *object, const char *key)
{
    return json_string_value(json_object_get(object, key));
}

static size_t count_with_effect(const json_t *mod, const char *effect)
{
    const json_t *const files = json_object_get(mod, "files");
    size_t count = 0;
    for (size_t i = 0; i < json_array_size(files); i++) {
        count += strcmp(text_in(json_array_get(files, i), "effect"), effect) == 0;
    }
    return count;
}

static void print_with_effect(const json_t *mod, const char *effect, const char *words)
{
    const json_t *const files = json_object_get(mod, "files");
    for (size_t i = 0; i < json_array_size(files); i++) {
        const json_t *const file = json_array_get(files, i);
        const char *const path = text_in(file, "path");
        const char *const other = text_in(file, "other");
        const char *const reason = text_in(file, "reason");
        if (strcmp(text_in(file, "effect"), effect) != 0) {
            continue;
        }
        if (reason != NULL) {
            cli_print_line("    %-9s  %s: %s", words, path, reason);
        } else if (other != NULL && strcmp(other, path) != 0) {
            cli_print_line("    %-9s  %s, with %s", words, other, path);
        } else {
            cli_print_line("    %-9s  %s", words, path);
        }
    }
}

void mods_print(const json_t *mods)
{
    for (size_t i = 0; i < json_array_size(mods); i++) {
        const json_t *const mod = json_array_get(mods, i);
        const char *const folder = text_in(mod, "folder");
        cli_print_line("%s%s%s: replaces %s and adds %s", text_in(mod, "mod"),
                       folder[0] != '\0' ? ", from its folder " : "", folder,
                       cli_count(count_with_effect(mod, "replaces"), "file").text,
                       cli_count(count_with_effect(mod, "adds"), "file").text);
        print_with_effect(mod, "replaces", "replaces");
        print_with_effect(mod, "adds", "adds");
        print_with_effect(mod, "none", "no effect");
    }
}

void mods_warn(const json_t *mods)
{
    for (size_t i = 0; i < json_array_size(mods); i++) {
        const json_t *const mod = json_array_get(mods, i);
        const size_t idle = count_with_effect(mod, "none");
        if (text_in(mod, "warning") != NULL) {
            cli_note("%s", text_in(mod, "warning"));
        }
        if (idle > 0) {
            cli_warning("%s: %s with no effect", text_in(mod, "mod"), cli_count(idle, "file").text);
        }
    }
}
